# yaml-language-server: $schema=routeslip.schema.json
process: Expense
label: Expense claim
description: The manager approves a claim, and finance pays it.
folio: ${originator.name}, ${data.amount} for ${data.purpose}
access:
  start: [group:staff]
data:
  purpose: { type: String, required: true, label: What it was for }
  amount: { type: Decimal, required: true, indexed: true, min: 0, label: Amount }
  paid: { type: Boolean, default: false, label: Paid }
activities:
  # The first activity begins. Its lines say where each action leads.
  Approval:
    destinations: ["${originator.manager}"]
    data:
      reason: { type: String, label: Reason }
    events:
      - client: Review
        actions: [approve, { name: reject, require: [reason] }]
        due: 3d
    lines:
      - { outcome: approve, to: Payment }
      - { outcome: reject, to: end }
  Payment:
    destinations: [group:finance]
    exclude: ["${originator.id}"]
    events:
      - { client: Pay, actions: [done] }
      - set: { paid: true }
