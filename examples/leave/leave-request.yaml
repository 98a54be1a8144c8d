process: LeaveRequest
description: An employee asks for leave. The manager grants it, or sends it back with a reason.
folio: ${originator.name}, from ${data.firstDay}
access:
  start: [group:staff]
data:
  firstDay: { type: Date, required: true, indexed: true }
  days: { type: Int, required: true, min: 1, max: 60 }
  kind: { type: Enum, values: [HOLIDAY, TRAINING, UNPAID], default: HOLIDAY }
  objection: String
  granted: { type: Boolean, default: false }
activities:
  Decision:
    destinations: ["${originator.manager}"]
    data:
      reason: String
    events:
      - client: Decide
        instructions: ${originator.name} asks for ${data.days} days.
        actions: [grant, { name: object, label: Send back, require: [reason] }]
      - set:
          granted: ${outcome == "grant"}
          objection: ${slots[0].data.reason}
    lines:
      - { outcome: object, to: Rework }
      - { to: end }
  Rework:
    destinations: ["${originator.id}"]
    events:
      - client: Revise
        instructions: ${data.objection}
        edit: [firstDay, days]
        actions: [resubmit, withdraw]
    lines:
      - { outcome: resubmit, to: Decision }
      - { outcome: withdraw, to: end }
