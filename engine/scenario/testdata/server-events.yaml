process: Announce
data: { runs: { type: Int, default: 0 } }
activities:
  Sign:
    destinations: [group:board]
    slots: all
    events:
      - set: { runs: "${data.runs + 1}" }
      - { email: { to: "${slot.user}", subject: "For ${slot.user}" }, each: true }
      - { client: Sign, actions: [sign] }
      - email: { to: "${originator.email}", subject: Signed, summary: true }
---
scenario: a server event runs once for an activity, or with each once for a slot
steps:
  - start: { process: Announce, as: ann }
  - expect: { data: { runs: 1 }, mail: [For ben, For cy, For dee] }
  - act: { as: ben, action: sign, comment: Gladly. }
  - act: { as: cy, action: sign }
  - act: { as: dee, action: sign }
  - expect: { data: { runs: 1 }, mail: [{ to: ann@example.com, body: Gladly. }] }
---
process: Book
data: { net: Decimal, gross: Decimal, code: String, seen: String, paid: Boolean }
onError: { do: [{ email: { to: dee, subject: "Failed: ${error.message}" } }] }
activities:
  Price:
    events:
      - { script: 'data.gross = require("./tax.js").gross(data.net)', edit: [gross] }
    lines: [{ to: Book }]
  Book:
    events:
      - http:
          url: https://erp.example.com/bookings
          headers: { Authorization: "Bearer ${secrets.erp}" }
          body: { gross: "${data.gross}" }
          into: { code: booking.code }
      - http: { url: https://erp.example.com/ping }
        onError: { do: [{ set: { seen: "${error.message}" } }], then: continue }
    onError: { then: { goTo: ByHand } }
    lines: [{ to: Pay }]
  ByHand: { destinations: [ben], events: [{ client: Enter, actions: [done] }] }
  Pay:
    events:
      - async: Payment
        do: [{ email: { to: cy, subject: "Pay ${serialNumber}" } }]
        by: [group:robots]
        edit: [paid]
---
scenario: a script, requests and an outside system each do their part
steps:
  - start: { process: Book, as: ann, data: { net: 0.10 } }
  - expect:
      requests: [{ method: POST, url: https://erp.example.com/bookings, headers: { Authorization: Bearer secret-erp }, body: { gross: 0.121 } }]
  - respond: { body: { booking: { code: B secret-erp } } }
  - respond: { status: 404 }
  - expect: { data: { code: "B [secret]", seen: the server answered 404 Not Found }, waits: Payment, mail: [{ to: cy@example.com }] }
  - finish: { as: ann, refused: FORBIDDEN }
  - finish: { as: bot, data: { code: mine }, refused: cannot be edited }
  - finish: { as: bot, data: { paid: true } }
  - expect: { state: COMPLETED, data: { paid: true } }
  - finish: { as: bot, refused: CONFLICT }
---
scenario: an error goes to its activity's handler before the process's
steps:
  - start: { process: Book, as: ann, data: { net: 1 } }
  - respond: { error: the connection failed }
  - expect: { state: ACTIVE, tasks: Enter, mail: [] }
---
scenario: an error that the process's handler leaves is repaired by correcting the data
steps:
  - start: { process: Book, as: ann }
  - expect: { state: ERROR, errors: [{ activity: Price, event: script }], mail: [{ to: dee@example.com }] }
  - update: { as: root, data: { net: 100 } }
  - expect: { state: ERROR }
  - retry: { as: root }
  - expect: { state: ACTIVE, data: { gross: 121 }, path: [Price, Book] }
---
process: Careless
data: { who: User }
onError: { then: continue }
activities:
  Approve: { destinations: ["${data.who}"], events: [{ client: Approve, actions: [approve] }], lines: [{ to: Approved }] }
  Approved: {}
---
scenario: continue never passes over a client event
steps:
  - start: { process: Careless, as: ann }
  - expect: { state: ERROR, path: Approve }
