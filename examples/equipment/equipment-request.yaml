process: EquipmentRequest
description: The manager approves, the budget board votes above a limit, and then ordering and booking run side by side.
folio: ${data.purpose}
access:
  start: [group:staff]
  view: [group:auditors, group:budget-board]
  manage: [title:Office Manager]
data:
  purpose: { type: String, required: true, indexed: true, max: 120, label: What it is for }
  category: { type: Enum, values: [COMPUTERS, FURNITURE, SOFTWARE, OTHER], required: true, indexed: true }
  neededBy: { type: Date, indexed: true }
  items:
    type: Object
    list: true
    required: true
    min: 1
    fields:
      name: { type: String, required: true, label: Item }
      quantity: { type: Int, required: true, min: 1 }
      price: { type: Decimal, required: true, min: 0, label: Price each }
  total: { type: Decimal, indexed: true, computed: "sum(data.items.map(i, i.price * i.quantity))" }
  justification:
    type: String
    description: The budget board reads this.
    requiredWhen: data.total > settings.equipmentLimit
    hiddenWhen: data.total <= settings.equipmentLimit
  quote: { type: File, label: Supplier's quote }
  orderNumber: String
  result: { type: Enum, values: [PENDING, DELIVERED, REJECTED], default: PENDING, indexed: true }
activities:
  Approval:
    label: Manager's approval
    destinations: ["${originator.manager}"]
    allow: [recall, addApprover]
    data:
      reason: String
    events:
      - client: Approve
        instructions: Check that ${originator.name} needs this, and that nothing like it is in stock.
        actions: [approve, { name: reject, require: [reason] }]
        due: 1d
    lines:
      - { outcome: reject, to: Rejected }
      - { when: data.total > settings.equipmentLimit, to: Board }
      - { to: [Ordering, Booking] }
  Board:
    label: Budget board
    destinations: [group:budget-board]
    exclude: ["${originator.id}"]
    slots: all
    events:
      - client: Vote
        instructions: A majority decides.
        actions: [support, oppose]
        due: 5d
    outcomes:
      carried: weights.support * 2 > weights.total
      lost: weights.oppose * 2 >= weights.total
    lines:
      - { outcome: carried, to: [Ordering, Booking] }
      - { outcome: lost, to: Rejected }
  Ordering:
    destinations: [title:Office Manager]
    events:
      - client: Place
        instructions: Order the items, and note the supplier's order number.
        edit: [orderNumber]
        actions: [{ name: ordered, require: [orderNumber] }]
    lines: [{ to: Delivery }]
  Booking:
    destinations: [title:Controller]
    events:
      - client: Book
        instructions: Book ${data.total} on this year's budget.
        actions: [booked]
        notify: true
    lines: [{ to: Delivery }]
  Delivery:
    join: all
    destinations: ["${originator.id}"]
    events:
      - client: Receive
        instructions: Confirm once order ${data.orderNumber} has arrived.
        actions: [received]
        notify: true
      - set: { result: DELIVERED }
  Rejected:
    events:
      - set: { result: REJECTED }
---
settings: { equipmentLimit: 2500 }
