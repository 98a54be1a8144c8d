scenario: a small trip is booked
steps:
  - start: { process: TravelRequest, as: alice, data: { destination: Oslo, departure: 2027-03-01, cost: 900 } }
  - expect: { folio: Alice Example to Oslo, slip: [bob, tina, "group:travel-desk", "group:accounting"] }
  - act: { as: bob, action: approve }
  - act: { as: tina, action: approve }
  - act: { as: ledger, action: paid }
  - act: { as: desk, action: booked, data: { bookingCode: X1 } }
  - expect:
      state: COMPLETED
      data: { result: booked }
      mail: [{ to: alice@example.com, subject: Your trip to Oslo is booked, body: The booking code is X1. }]
---
scenario: the manager rejects
steps:
  - start: { process: TravelRequest, as: alice, data: { destination: Oslo, departure: 2027-03-01, cost: 900 } }
  - act: { as: bob, action: reject }
  - expect: { state: COMPLETED, data: { result: rejected }, slip: bob, mail: [] }
---
scenario: the travel manager rejects after the manager was passed over
steps:
  - start: { process: TravelRequest, as: alice, data: { destination: Oslo, departure: 2027-03-01, cost: 900 } }
  - advance: 2d
  - act: { as: tina, action: reject }
  - expect: { data: { result: rejected }, slip: [{ who: bob, status: SKIPPED }, tina] }
---
scenario: nobody answers
steps:
  - start: { process: TravelRequest, as: alice, data: { destination: Oslo, departure: 2027-03-01, cost: 900 } }
  - advance: 4d
  - expect: { state: COMPLETED, data: { result: rejected }, path: [Approval, Rejected] }
---
scenario: the committee carries a large trip
steps:
  - start: { process: TravelRequest, as: alice, data: { destination: Lima, departure: 2027-03-01, cost: 5000.01 } }
  - act: { as: bob, action: approve }
  - act: { as: tina, action: approve }
  - act: { as: fay, action: support }
  - act: { as: cam, action: support }
  - act: { as: desk, action: booked, data: { bookingCode: X2 } }
  - act: { as: ledger, action: paid }
  - expect: { data: { result: booked }, path: [Approval, Committee, Booking, Payment, Done] }
---
scenario: the committee opposes
steps:
  - start: { process: TravelRequest, as: alice, data: { destination: Lima, departure: 2027-03-01, cost: 9000 } }
  - act: { as: bob, action: approve }
  - act: { as: tina, action: approve }
  - act: { as: fay, action: oppose, data: { reason: Too dear } }
  - act: { as: cyd, action: oppose, data: { reason: Too far } }
  - expect: { data: { result: rejected }, path: [Approval, Committee, Rejected] }
---
scenario: the committee lets it lapse
steps:
  - start: { process: TravelRequest, as: alice, data: { destination: Lima, departure: 2027-03-01, cost: 9000 } }
  - act: { as: bob, action: approve }
  - act: { as: tina, action: approve }
  - act: { as: fay, action: support }
  - advance: 5d
  - expect: { state: COMPLETED, data: { result: rejected } }
---
scenario: a request with no manager fails, and is cancelled
steps:
  - start: { process: TravelRequest, as: bob, data: { destination: Oslo, departure: 2027-03-01, cost: 900 } }
  - expect: { state: ERROR, errors: "${originator.manager} is empty" }
  - cancel: { as: root }
  - expect: { state: CANCELLED, data: { result: null } }
