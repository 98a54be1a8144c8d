# yaml-language-server: $schema=routeslip.schema.json
scenario: an approved claim is paid
steps:
  - start: { process: Expense, as: ada, data: { purpose: Train, amount: 84.20 } }
  - expect: { worklists: { max: [Review], finn: [] } }
  - act: { as: ada, action: approve, refused: FORBIDDEN }
  - act: { as: max, action: approve }
  - act: { as: finn, action: done }
  - expect: { state: COMPLETED, data: { paid: true } }
---
# yaml-language-server: $schema=routeslip.schema.json
scenario: a rejection needs a reason
steps:
  - start: { process: Expense, as: ada, data: { purpose: Yacht, amount: 90000 } }
  - act: { as: max, action: reject, refused: BAD_USER_INPUT }
  - act: { as: max, action: reject, data: { reason: Not for work. } }
  - expect: { state: COMPLETED, data: { paid: false } }
