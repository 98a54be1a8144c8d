# This work waits for people, so it looks the same on any day.
process: Purchase
folio: ${data.item} for ${originator.name}
data:
  item: { type: String, required: true }
  amount: { type: Decimal, required: true, indexed: true }
  serial: Long
  neededBy: Date
  lines: { type: Object, list: true, fields: { what: String, count: Int } }
  terms: { type: String, onDemand: true }
  quote: File
  margin: { type: Decimal, visibleTo: [group:board] }
  tax: Decimal
  route: String
activities:
  Board:
    destinations: [group:board, { to: cleo, weight: 2 }]
    slots: all
    data: { reason: String }
    events:
      - { client: Vote, actions: [support, oppose], due: P100Y, notify: true }
    outcomes:
      carried: weights.support > 2
      lost: weights.oppose >= 2
    escalations: [{ after: P100Y, outcome: lost }]
    lines:
      - { outcome: carried, to: [Vet, Pay] }
      - { outcome: lost, to: end }
  Vet:
    events: [{ subprocess: { process: Vetting, with: { supplier: "${data.item}" } } }]
    lines: [{ to: Close }]
  Pay:
    events:
      - { async: Transfer, by: [ada] }
      - wait: { event: Delivered, match: { item: "${data.item}" } }
    lines: [{ to: Close }]
  Close:
    join: all
    events:
      - script: data.tax = require("./tax")(data.amount, settings.taxRate)
        edit: [tax]
      - set: { route: "first, ${size(data.terms)} letters" }
---
process: Vetting
data: { supplier: String }
activities:
  Look:
    destinations: [ann, ben]
    slots: all
    order: serial
    events: [{ client: Check, actions: [pass] }]
---
process: Leave
activities:
  Approve:
    destinations: ["${originator.manager}"]
    events: [{ client: Grant, actions: [grant] }]
---
event: Delivered
data: { item: String }
access: { raise: [ada] }
---
settings: { taxRate: 0.1 }
---
directory:
  users:
    ada: { name: Ada, email: ada@example.com }
    ann: { groups: [board] }
    ben: { groups: [board] }
    cleo: { groups: [board], email: cleo@example.com }
    dan: {}
