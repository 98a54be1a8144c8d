event: Paid
data:
  invoice: { type: String, required: true }
  amount: { type: Decimal, min: 0 }
  currency: { type: String, default: EUR }
access: { raise: [bot] }
---
event: Settled
data: { invoice: String }
---
process: Invoice
data: { number: String, amount: Decimal, received: Decimal, by: String }
activities:
  Await:
    events:
      - wait: { event: Paid, match: { invoice: "${data.number}", amount: "${data.amount}" }, into: { received: amount, by: "${event.actor}" } }
      - raise: { event: Settled, with: { invoice: "${data.number}" } }
    escalations: [{ after: 30d, outcome: late }]
---
scenario: an event resumes the instances that match it, once
steps:
  - raise: { event: Paid, as: bot, data: { invoice: A, amount: 10 } }
  - start: { process: Invoice, as: ann, data: { number: A, amount: 10.00 } }
  - raise: { event: Paid, as: ann, data: { invoice: A, amount: 10 }, refused: FORBIDDEN }
  - raise: { event: Paid, as: bot, data: { amount: 10 }, refused: "invoice: is required" }
  - raise: { event: Paid, as: bot, data: { invoice: A, amount: 9 } }
  - raise: { event: Paid, as: bot, data: { invoice: B, amount: 10 } }
  - expect: { waits: Paid, events: [Paid, Paid, Paid] }
  - raise: { event: Paid, as: bot, data: { invoice: A, amount: 10.0 } }
  - expect: { state: COMPLETED, data: { received: 10, by: bot }, events: [{ data: { currency: EUR } }, { event: Settled, data: { invoice: A } }] }
---
scenario: an empty match is an error, not a wait for anything
steps:
  - start: { process: Invoice, as: ann, data: { amount: 1 } }
  - expect: { state: ERROR, errors: the match for invoice is empty }
---
process: Watch
data: { above: Decimal }
activities:
  Await: { events: [{ wait: { event: Paid, match: "${event.data.amount > data.above}" } }] }
---
scenario: a match may be a rule
steps:
  - start: { process: Watch, as: ann, data: { above: 50 } }
  - raise: { event: Paid, data: { invoice: A, amount: 50 } }
  - expect: { state: ACTIVE }
  - raise: { event: Paid, data: { invoice: A, amount: 50.01 } }
  - expect: { state: COMPLETED }
---
policy: LargePayment
event: Paid
when: event.data.amount != null && event.data.amount > 1000
data: { ticket: String }
retry: 2
do:
  - start: { process: Queue, with: { note: "${event.data.invoice}" } }
  - http: { url: https://erp.example.com/large, body: { invoice: "${event.data.invoice}" }, into: { ticket: id } }
  - email: { to: dee, subject: "Ticket ${data.ticket}" }
---
scenario: a policy that fails goes on where it stopped
steps:
  - raise: { event: Paid, as: bot, data: { invoice: A, amount: 1001 } }
  - expect: { data: { note: A }, requests: [{ body: { invoice: A } }] }
  - respond: { status: 503 }
  - expect: { requests: [] }
  - advance: 1s
  - respond: { body: { id: T1 } }
  - expect: { worklists: { ben: Work }, mail: Ticket T1, deadLetters: [] }
---
scenario: a policy with no tries left is a dead letter
steps:
  - raise: { event: Paid, data: { invoice: A, amount: 1001 } }
  - respond: { status: 503 }
  - advance: 1s
  - respond: { status: 503 }
  - advance: 2s
  - respond: { status: 500 }
  - advance: 1d
  - expect: { requests: [], mail: [], deadLetters: [{ policy: LargePayment, error: "500" }] }
---
policy: Thanks
event: INSTANCE_COMPLETED
process: Invoice
when: data.received == null
do: [{ email: { to: "${originator.id}", subject: "${data.number} is late, says ${event.kind}" } }]
---
scenario: a policy on a process has its instance's data
steps:
  - start: { process: Invoice, as: ann, data: { number: A, amount: 1 } }
  - advance: 30d
  - expect: { mail: [{ to: ann@example.com, subject: "A is late, says INSTANCE_COMPLETED" }] }
---
event: Ping
data: { n: Int }
---
policy: Echo
event: Ping
when: event.data.n < 100
do: [{ raise: { event: Ping, with: { n: "${event.data.n + 1}" } } }]
---
scenario: policies that feed each other stop at a depth
steps:
  - raise: { event: Ping, data: { n: 90 } }
  - expect: { deadLetters: [] }
  - raise: { event: Ping, data: { n: 0 } }
  - expect: { deadLetters: [{ policy: Echo, error: 10 policies have set each other off }] }
---
event: Counted
data: { n: Int }
---
process: Counter
activities:
  Count:
    events:
      - raise: { event: Counted, with: { n: 1 } }
      - raise: { event: Counted, with: { n: 10 } }
      - raise: { event: Counted, with: { n: 100 } }
---
process: Tally
start: [Left, Right]
data: { left: { type: Int, default: 0 }, right: { type: Int, default: 0 } }
activities:
  Left:
    events: [{ wait: { event: Counted, into: { left: "${data.left + result.n}" } } }]
    lines: [{ to: Left }]
  Right:
    events: [{ wait: { event: Counted, into: { right: "${data.right + result.n}" } } }]
    lines: [{ when: data.right < 11, to: Right }, { to: end }]
---
scenario: each loop around a wait gets each event of a burst, once
steps:
  - start: { process: Tally, as: ann }
  - start: { process: Counter, as: ann }
  - expect: { process: Tally, data: { left: 111, right: 11 }, waits: Counted }
