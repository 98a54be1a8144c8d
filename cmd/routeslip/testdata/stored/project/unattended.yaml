# This work goes on by itself, as soon as a node can reach the ledger and a mail server.
process: Chore
data: { kind: { type: String, required: true }, result: String }
activities:
  Pick:
    lines:
      - { when: data.kind == "timer", to: Sleep }
      - { when: data.kind == "escalation", to: Ignore }
      - { when: data.kind == "request", to: Book }
      - { to: end }
  Sleep:
    events: [{ wait: 45s }, { set: { result: woke } }]
  Ignore:
    destinations: [root]
    events: [{ client: Answer, actions: [done] }]
    escalations: [{ after: 45s, outcome: done, do: [{ set: { result: escalated } }] }]
  Book:
    events:
      - email: { to: books@example.com, subject: Booking }
      - http: { url: "${secrets.ledger}/busy", retry: 1000, into: { result: entry } }
---
schedule: Soon
cron: "@every 45s"
count: 1
---
schedule: Paused
cron: "@yearly"
---
policy: OnSchedule
event: Soon
do: [{ start: { process: Chore, with: { kind: schedule } } }]
---
event: Audited
---
policy: Waiting
event: Audited
retry: 1000
do:
  - http: { url: "${secrets.ledger}/busy" }
  - start: { process: Chore, with: { kind: policy } }
---
policy: Refused
event: Audited
do:
  - http: { url: "${secrets.ledger}/refuse" }
  - start: { process: Chore, with: { kind: dead letter } }
