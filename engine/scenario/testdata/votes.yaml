process: Vote
data: { reasons: { type: String, list: true } }
activities:
  Board:
    destinations: [{ to: "title:Director", weight: 2 }, group:board]
    slots: all
    allow: [addApprover]
    data: { reason: String }
    events:
      - { client: Vote, actions: [yes, { name: no, require: [reason] }] }
      - set: { reasons: '${slots.filter(s, s.action == "no").map(s, s.data.reason)}' }
    outcomes:
      carried: weights.yes * 2 > weights.total
      lost: weights.no * 2 >= weights.total
    lines: [{ outcome: carried, to: Carried }, { outcome: lost, to: end }]
  Carried: {}
---
scenario: each person votes once, with their highest weight, and an outcome withdraws the rest
steps:
  - start: { process: Vote, as: ann }
  - expect: { tasks: [{ assignees: dee }, { assignees: ben }, { assignees: cy }] }
  - act: { as: dee, action: yes }
  - act: { as: dee, action: yes, refused: CONFLICT }
  - act: { as: dee, for: ben, action: yes, refused: FORBIDDEN }
  - act: { as: ben, action: yes }
  - expect: { state: COMPLETED, path: [Board, Carried], worklists: { cy: [] } }
  - act: { as: cy, action: yes, refused: already WITHDRAWN }
---
scenario: each slot has its own data
steps:
  - start: { process: Vote, as: ann }
  - act: { as: ben, action: no, refused: "reason: is required for no" }
  - act: { as: ben, action: no, data: { reason: dear } }
  - act: { as: cy, action: no, data: { reason: late } }
  - expect: { state: COMPLETED, path: [Board], data: { reasons: [dear, late] } }
---
scenario: an added approver counts in the total
steps:
  - start: { process: Vote, as: ann }
  - addApprover: { as: ben, user: cy, refused: already has a slot }
  - addApprover: { as: ben, user: eve }
  - addApprover: { as: ben, user: ann }
  - act: { as: dee, action: yes }
  - act: { as: ben, action: yes }
  - expect: { state: ACTIVE }
  - act: { as: eve, action: yes }
  - expect: { path: [Board, Carried] }
---
scenario: nobody gets a second slot by a redirect or a delegation
steps:
  - start: { process: Vote, as: ann }
  - redirect: { as: ben, to: cy, refused: already has a slot }
  - delegate: { as: ben, to: cy }
  - act: { as: cy, for: ben, action: yes }
  - expect: { worklists: { cy: [], ben: [Vote] } }
  - act: { as: cy, action: yes, refused: CONFLICT }
  - redirect: { as: dee, to: cy, refused: has already acted }
---
process: Both
activities:
  Sign: { destinations: [ben, cy], slots: all, events: [{ client: Sign, actions: [sign] }] }
---
scenario: a stand-in who has a slot too fills only one of them
steps:
  - outOfOffice: { as: ben, to: cy, until: 7d }
  - start: { process: Both, as: ann }
  - expect: { worklists: { cy: [Sign, Sign] } }
  - act: { as: cy, for: cy, action: sign }
  - act: { as: cy, for: ben, action: sign, refused: already acted }
  - expect: { state: ACTIVE, worklists: { cy: [], ben: [Sign] } }
  - act: { as: ben, action: sign }
  - expect: { state: COMPLETED, slip: [ben, cy] }
---
scenario: a stand-in who fills the other's slot cannot fill their own as well
steps:
  - start: { process: Both, as: ann }
  - outOfOffice: { as: ben, to: cy, until: 7d }
  - act: { as: cy, for: ben, action: sign }
  - act: { as: cy, action: sign, refused: CONFLICT }
  - expect: { state: ACTIVE, worklists: { cy: [], ben: [Sign] } }
---
process: Quorum
activities:
  Sign:
    destinations: [group:board]
    exclude: ["${originator.id}"]
    slots: 2
    events: [{ client: Sign, actions: [sign, veto] }]
    outcomes: { vetoed: votes.veto > 0, signed: votes.sign == votes.total }
    lines: [{ outcome: signed, to: Signed }, { to: end }]
  Signed: {}
---
scenario: any two of three are enough
steps:
  - start: { process: Quorum, as: ann }
  - act: { as: dee, action: sign }
  - act: { as: ben, action: sign }
  - expect: { path: [Sign, Signed], worklists: { cy: [] } }
---
scenario: one veto ends it, and the originator has no say
steps:
  - start: { process: Quorum, as: ben }
  - act: { as: ben, action: sign, refused: FORBIDDEN }
  - delegate: { as: cy, to: ben, refused: is excluded }
  - outOfOffice: { as: cy, to: ben, until: 1d }
  - expect: { worklists: { ben: [] } }
  - act: { as: cy, action: veto }
  - expect: { state: COMPLETED, path: [Sign] }
---
scenario: too few people for the slots is an error that can be retried
steps:
  - directory: { users: { cy: {} } }
  - start: { process: Quorum, as: ben }
  - expect: { state: ERROR, errors: "2 people must act, but the destinations come to 1", tasks: [] }
  - directory: { users: { eve: { groups: [board] } } }
  - retry: { as: ben, refused: FORBIDDEN }
  - retry: { as: root }
  - expect: { state: ACTIVE, errors: [], worklists: { dee: Sign, eve: Sign } }
---
process: Departments
activities:
  Sign: { destinations: [group:desk, group:board], slots: each, events: [{ client: Sign, actions: [sign] }] }
---
scenario: a member of two groups signs for only one
steps:
  - start: { process: Departments, as: ann }
  - expect: { tasks: [{ assignees: "group:desk" }, { assignees: "group:board" }], worklists: { ben: [Sign, Sign] } }
  - act: { as: ben, for: "group:desk", action: sign }
  - act: { as: ben, for: "group:board", action: sign, refused: already acted }
  - expect: { worklists: { ben: [], cy: Sign } }
  - act: { as: cy, action: sign }
  - expect: { state: COMPLETED }
---
process: Route
activities:
  Route:
    destinations: ["${originator.manager}", cy, { to: dee, when: settings.limit < 500 }]
    slots: all
    order: serial
    allow: [addApprover]
    events: [{ client: Approve, actions: [approve, reject] }]
    outcomes: { rejected: votes.reject > 0, approved: pending == 0 && votes.approve > 0 }
    escalations: [{ after: 2d, skip: true }]
    lines: [{ outcome: approved, to: Approved }, { to: end }]
  Approved: {}
---
scenario: a serial route goes from one to the next, each with a clock of their own
steps:
  - start: { process: Route, as: ann }
  - expect: { worklists: { ben: Approve, cy: [] }, slip: [{ who: ben, status: CURRENT }, { who: cy, status: UPCOMING }, dee] }
  - advance: 1d
  - addApprover: { as: ben, user: eve }
  - act: { as: ben, action: approve, comment: Fine. }
  - advance: 47h
  - expect: { worklists: { eve: Approve } }
  - advance: 1h
  - expect:
      slip: [{ who: ben, action: approve, comment: Fine. }, { who: eve, status: SKIPPED }, { who: cy, status: CURRENT }, dee]
  - act: { as: cy, action: reject }
  - expect: { state: COMPLETED, path: Route, slip: [ben, eve, cy] }
---
scenario: a route on which everyone is passed over is no approval
steps:
  - settings: { limit: 500 }
  - start: { process: Route, as: ann }
  - advance: 30d
  - expect: { state: ERROR, errors: everyone was passed over, path: Route }
  - goTo: { as: root, activity: Route }
  - expect: { state: ACTIVE, worklists: { ben: Approve } }
---
scenario: a destination that is empty is an error, not a step less
steps:
  - start: { process: Route, as: eve }
  - expect: { state: ERROR, errors: "${originator.manager} is empty", tasks: [] }
---
scenario: a stand-in who has opened the other's task gives it back by filling their own
steps:
  - start: { process: Both, as: ann }
  - outOfOffice: { as: ben, to: cy, until: 7d }
  - open: { as: cy, for: ben }
  - act: { as: cy, for: cy, action: sign }
  - act: { as: cy, for: ben, action: sign, refused: already acted }
  - expect: { worklists: { cy: [], ben: [{ status: AVAILABLE }] } }
