directory:
  users:
    nell: { email: nell@example.com, groups: [signers] }
    nick: { email: nick@example.com, groups: [signers] }
    noor: { groups: [signers] }
    nora: { email: nora@example.com }
---
process: Countersign
folio: Contract
activities:
  Signing:
    destinations: [group:signers]
    slots: all
    order: serial
    events: [{ client: Sign, actions: [signed], instructions: Read it first., notify: true }]
    escalations: [{ after: 2d, redirect: nora }]
---
scenario: each turn and each escalation is mailed to whoever gets the task
steps:
  - start: { process: Countersign, as: nora }
  - expect: { mail: [{ to: nell@example.com, subject: "Sign: Contract", body: "> Read it first." }] }
  - act: { as: nell, action: signed }
  - expect: { mail: [{ to: nick@example.com, body: "signed:\nhttps://routeslip.example/links/signed" }] }
  - act: { as: nick, action: signed }
  - expect: { state: ACTIVE, mail: [] }
  - advance: 2d
  - expect: { mail: [{ to: nora@example.com }] }
