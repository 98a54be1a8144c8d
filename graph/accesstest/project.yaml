process: Claim
folio: ${data.title}
access:
  start: [olga]
  view: [group:viewers, "group:${data.department}"]
  manage: [group:managers, "group:${data.department} heads"]
data:
  title: { type: String, required: true, indexed: true }
  department: { type: String, default: north }
  checkers: { type: String, default: checkers }
  amount: { type: Int, required: true, indexed: true }
  receipt: File
  supplierId: { type: Int, references: { object: Supplier, as: supplier } }
  salary: { type: Int, indexed: true, visibleTo: [group:payroll] }
  notes: { type: String, default: none, onDemand: true, visibleTo: [group:payroll] }
  payslip: { type: File, visibleTo: [group:payroll] }
  rate: { type: Int, computed: 'data.amount == 13 ? {"a": 1}[data.notes] : 0' }
  number: Int
checks:
  - rule: 'data.amount != 14 || {"a": true}[data.notes]'
start: [Check, Await, Divide, LookUp, Parse, Assign, Recompute]
activities:
  Check:
    destinations: ["group:${data.checkers}"]
    data: { remark: { type: String, visibleTo: [group:payroll] } }
    events: [{ client: Check, actions: [done] }]
    lines: [{ to: Review }]
  Review:
    destinations: [group:reviewers]
    exclude: [group:barred]
    allow: [sendBack, addApprover, recall]
    events: [{ client: Review, actions: [approve], edit: [amount], notify: true, instructions: "See ${data.title}" }]
    lines: [{ when: 'data.notes != "secret-rule"', to: Pay }]
  Pay:
    destinations: [nina]
    events: [{ client: Pay, actions: [paid] }]
  Await: { events: [{ async: Transfer, by: [group:bank] }] }
  # These fail, and all but the first could quote a hidden field.
  Divide: { events: [{ set: { number: "${int(1 / (data.amount - data.amount))}" } }] }
  LookUp: { events: [{ set: { number: '${{"a": 1}[data.notes]}' } }] }
  Parse: { events: [{ script: "throw new Error(JSON.stringify(data))" }] }
  Assign: { destinations: ["${data.notes}"], slots: all, events: [{ client: Assign, actions: [done] }] }
  Recompute: { events: [{ set: { amount: 13 } }] }
---
smartobject: Supplier
table: public.suppliers
methods: [read, list, create, update, delete]
columns: { iban: { visibleTo: [group:payroll] } }
associations: { parent: { object: Supplier, on: { parent_id: supplier_id } } }
access:
  view: [group:viewers, { to: group:north, where: { region: { eq: north } } }]
  manage: [group:managers]
---
event: Paid
data: { note: String }
access: { raise: [group:bank], view: [group:viewers] }
---
{ policy: Book, event: Paid, retry: 0, when: "1 / (size(event.name) - 4) > 0", do: [{ raise: { event: Paid } }] }
---
{ schedule: Yearly, cron: "0 3 29 2 *" }
---
settings: { motto: setting-motto }
---
directory:
  users:
    root: { email: root@example.com, groups: [all], admin: true }
    gone: { admin: true }
    olga: { email: olga@example.com, groups: [all] }
    pat: { email: pat@example.com, groups: [all, checkers] }
    fay: { email: fay@example.com, groups: [all, checkers] }
    abe: { email: abe@example.com, groups: [all, reviewers] }
    eve: { email: eve@example.com, groups: [all, reviewers, barred] }
    nina: { email: nina@example.com, groups: [all] }
    sam: { email: sam@example.com, groups: [all, south, south heads] }
    vic: { email: vic@example.com, groups: [all, viewers] }
    dana: { email: dana@example.com, groups: [all, north] }
    dora: { email: dora@example.com, groups: [all, north heads] }
    max: { email: max@example.com, groups: [all, managers] }
    cleo: { email: cleo@example.com, groups: [all, viewers, payroll] }
    carl: { email: carl@example.com, groups: [all, payroll] }
    finn: { email: finn@example.com, groups: [all, bank] }
    spare:
