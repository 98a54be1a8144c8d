# What the read workloads list: one open task for each order.
process: Order
folio: Order ${data.number}
data:
  number: { type: Int, required: true }
  amount: { type: Decimal, required: true, indexed: true }
  region: { type: Enum, values: [r0, r1, r2, r3, r4, r5, r6, r7], required: true, indexed: true }
  customer: { type: String, required: true, indexed: true }
  due: { type: Date, required: true, indexed: true }
  assignee: { type: String, required: true }
access: { manage: [auditor] }
indexes: [[region, amount]]
activities:
  Approval:
    destinations: ["${data.assignee}"]
    events: [{ client: Review, actions: [approve, decline] }]
