directory:
  users:
    eve: {}
    everyone: { groups: [administration, pre-approvers, budget-owners, supervisors, payments] }
---
scenario: a claim passes the budget owner, and is paid
steps:
  - start: { process: Declaration, as: eve, data: { caseId: A, amount: 10 } }
  - act: { as: eve, action: submit, data: { route: ADMINISTRATION } }
  - act: { as: everyone, task: Check, action: approve, data: { needsBudgetOwner: true } }
  - act: { as: everyone, task: Budget, action: approve }
  - act: { as: everyone, task: Supervise, action: approve }
  - act: { as: everyone, task: Request, action: done }
  - act: { as: everyone, task: Payment, action: done }
  - expect: { state: COMPLETED, data: { status: PAID } }
---
scenario: a rejected claim is a draft again
steps:
  - start: { process: Declaration, as: eve, data: { caseId: B, amount: 10 } }
  - act: { as: eve, action: submit, data: { route: PRE_APPROVER } }
  - act: { as: everyone, task: PreCheck, action: reject }
  - act: { as: eve, action: acknowledge }
  - expect: { data: { status: DRAFT, rejections: 1 }, path: [Drafting, PreApproval, Returned, Drafting] }
