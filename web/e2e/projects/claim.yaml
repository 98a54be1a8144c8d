process: Claim
label: Expense claim
description: Claim back what you paid on a business trip.
folio: ${data.purpose}
data:
  purpose: { type: String, required: true, indexed: true }
  day: { type: Date, required: true, label: First day, min: 2020-01-01 }
  mode: { type: Enum, values: [TRAIN, CAR, PLANE], default: TRAIN, label: Travelled by }
  km:
    type: Decimal
    label: Distance
    description: In kilometres, at 0.10 each.
    min: 0
    hiddenWhen: data.mode != "CAR"
    requiredWhen: data.mode == "CAR"
  lines:
    type: Object
    list: true
    label: Expenses
    default: []
    fields:
      what: { type: String, required: true }
      amount: { type: Decimal, required: true, min: 0 }
  total: { type: Decimal, indexed: true, computed: "sum(data.lines.map(l, l.amount)) + (data.km == null ? 0.0 : data.km * 0.1)" }
  receipts: { type: File, list: true }
  companion: User
  returned: DateTime
  nights: { type: Int, max: 30 }
  card: { type: Long, label: Card number }
  rate: { type: Float, label: Exchange rate }
  urgent: { type: Boolean, default: false }
  abroad: Boolean
  meals: { type: Enum, list: true, values: [BREAKFAST, LUNCH, DINNER] }
  tags: { type: String, list: true }
  address: { type: Object, fields: { street: { type: String, required: true }, city: { type: String, required: true } } }
  notes: String
  extra: JSON
  invoice: XML
  form: { type: String, label: Form address, pattern: "\\S+" }
  granted: Decimal
checks:
  - { rule: data.total <= 100000, message: A claim may be at most 100000. }
activities:
  Check:
    destinations: [group:claim-checkers]
    events:
      - { client: Check, actions: [pass], due: "${data.urgent ? '1s' : '10d'}" }
    lines: [{ to: Decision }]
  Decision:
    destinations: [group:claim-deciders]
    allow: [sendBack]
    data:
      reason: String
    events:
      - client: Decide
        instructions: Compare "${data.purpose}" with the receipts.
        edit: [granted]
        actions: [approve, { name: reject, require: [reason] }]
        platforms: { WEB: "${data.form}" }
---
directory:
  users:
    clara: { name: Clara Jansen }
    chris: { name: Chris Okafor, groups: [claim-checkers] }
    dora: { name: Dora Lindqvist, groups: [claim-deciders] }
    dirk: { name: Dirk Maas, groups: [claim-deciders] }
    otto: { name: Otto Reyes, title: Controller }
