process: Purchase
description: Serial approval, a vote on large purchases, then ordering and payment side by side.
folio: ${data.item} for ${originator.name}
access:
  view: [group:controllers]
  manage: [group:stewards]
data:
  item: { type: String, required: true, indexed: true }
  neededBy: { type: Date, required: true }
  price: { type: Decimal, required: true, indexed: true, min: 0 }
  parts: { type: Int, default: 1 }
  category: { type: Enum, values: [HARDWARE, SOFTWARE, FURNITURE], default: HARDWARE, indexed: true }
  discount: { type: Decimal, default: 12.5, input: false, visibleTo: [group:stewards] }
  orderCode: { type: String, input: false }
  result: String
activities:
  Approval:
    destinations: ["${originator.manager}", "title:Head Buyer"]
    slots: all
    order: serial
    allow: [recall]
    events:
      - { client: Approve, edit: [price], actions: [approve, reject] }
    outcomes:
      rejected: votes.reject > 0
      approved: pending == 0
    lines:
      - { outcome: rejected, to: Rejected }
      - { when: data.price > 5000, to: Board }
      - { to: [Ordering, Payment] }
  Board:
    destinations: [group:board]
    slots: all
    data:
      reason: String
    events:
      - { client: Vote, actions: [support, { name: oppose, require: [reason] }] }
    outcomes:
      carried: votes.support * 2 > votes.total
      lost: votes.oppose * 2 >= votes.total
    escalations:
      - { after: 5d, goTo: Rejected }
    lines:
      - { outcome: carried, to: [Ordering, Payment] }
      - { outcome: lost, to: Rejected }
  Ordering:
    destinations: [group:purchasing]
    events:
      - { client: Place, edit: [orderCode], actions: [{ name: ordered, require: [orderCode] }] }
    lines: [{ to: Done }]
  Payment:
    destinations: [group:treasury]
    events:
      - { client: Pay, actions: [paid] }
    lines: [{ to: Done }]
  Done:
    join: all
    events:
      - script: if (data.parts < 1) throw new Error("an order needs at least one part")
      - set: { result: ordered }
  Rejected:
    events:
      - set: { result: rejected }
---
directory:
  users:
    pia: { name: Pia Novak, email: pia@example.com, manager: max }
    max: { name: Max Okafor }
    hana: { name: Hana Sato, title: Head Buyer }
    bea: { name: Bea Lind, groups: [board] }
    bo: { name: Bo Chen, groups: [board] }
    bram: { name: Bram Visser, groups: [board] }
    omar: { name: Omar Aziz, groups: [purchasing] }
    tess: { name: Tess Moreau, groups: [treasury] }
    cora: { name: Cora Diaz, groups: [controllers] }
    stan: { name: Stan Weber, groups: [stewards] }
