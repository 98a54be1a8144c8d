# What the write workload runs: start, wait, decide, set a field, complete.
process: Expense
data:
  requester: { type: String, required: true, indexed: true }
  amount: { type: Long, required: true, indexed: true }
  currency: { type: String, required: true }
  reason: { type: String, required: true }
  decision: { type: String, indexed: true }
  reference: String
activities:
  Approval:
    destinations: ["${originator.manager}"]
    events:
      - { client: Review, actions: [approve, decline] }
      - set: { decision: "${outcome}", reference: "PAY-${data.requester}" }
