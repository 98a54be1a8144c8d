scenario: an order is approved, but not by its originator
steps:
  - start: { process: OrderApproval, as: bob, data: { orderId: 1, amount: 10 } }
  - expect: { folio: Order 1, worklists: { bob: [], carol: [Review] } }
  - act: { as: carol, action: approve, data: { amount: 9 } }
  - expect: { state: COMPLETED, data: { status: approved, amount: 9 }, path: [Approval, Approved] }
---
scenario: an order is declined
steps:
  - start: { process: OrderApproval, as: alice, data: { orderId: 2, amount: 10 } }
  - act: { as: bob, action: decline }
  - expect: { state: COMPLETED, data: { status: declined } }
---
scenario: leave is sent back, and then granted
steps:
  - start: { process: LeaveRequest, as: alice, data: { firstDay: 2027-02-01, days: 9 } }
  - act: { as: bob, action: object, refused: reason }
  - act: { as: bob, action: object, data: { reason: Too long } }
  - expect: { tasks: [{ task: Revise, instructions: Too long }] }
  - act: { as: alice, action: resubmit, data: { days: 5 } }
  - act: { as: bob, action: grant }
  - expect: { state: COMPLETED, data: { granted: true, days: 5 } }
---
scenario: leave is withdrawn
steps:
  - start: { process: LeaveRequest, as: alice, data: { firstDay: 2027-02-01, days: 9 } }
  - act: { as: bob, action: object, data: { reason: Not then } }
  - act: { as: alice, action: withdraw }
  - expect: { state: COMPLETED, data: { granted: false } }
