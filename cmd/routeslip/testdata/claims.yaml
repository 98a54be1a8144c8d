# The project of the fault run, which fills in the words in capitals, and indexes the fields EVEN and ODD in turn.
process: Claim
description: Edition EDITION
data:
  n: { type: Int, required: true, indexed: true }
  amount: { type: Decimal, default: 12.5, label: EVEN }
  receipt: { type: String, label: ODD }
  row: Int
activities:
  Review:
    destinations: [group:managers]
    events: [{ client: Check, actions: [approve] }]
    lines: [{ to: Board }]
  Board:
    destinations: [ada, ben, cy]
    slots: all
    events: [{ client: Vote, actions: [support] }]
    lines: [{ to: [Cool, Pay, Book] }]
  Cool:
    events: [{ wait: 1s }]
    lines: [{ to: Close }]
  Pay:
    events:
      - http: { method: POST, url: BANK, body: { n: "${data.n}" }, into: { receipt: receipt } }
    lines: [{ to: Close }]
  Book:
    events:
      - call: { object: Booking, method: create, with: { n: "${data.n}" }, into: { row: id } }
    lines: [{ to: Close }]
  Close:
    join: all
    events:
      - raise: { event: Closed, with: { n: "${data.n}" } }
---
smartobject: Booking
table: booking
connection: books
methods: [read, create]
---
event: Closed
data: { n: Int }
---
policy: AuditEach
event: Closed
do: [{ start: { process: Audit, with: { n: "${event.data.n}" } } }]
---
process: Audit
data: { n: Int }
activities: { File: {} }
---
directory:
  users: { ann: {}, max: { groups: [managers] }, ada: {}, ben: {}, cy: {}, root: { admin: true } }
