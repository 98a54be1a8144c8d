process: Queue
data: { note: { type: String, input: true } }
activities:
  Work:
    destinations: [group:desk]
    exclude: [eve]
    data: { grade: Int }
    events:
      - client: Work
        edit: [note]
        actions: [{ name: done, require: [note] }]
        platforms: { Web: "https://forms.example.com/${data.note}" }
---
scenario: a draft changes nothing until its author acts
steps:
  - start: { process: Queue, as: ann }
  - save: { as: ben, data: { grade: high }, refused: "grade: must be a whole number" }
  - save: { as: ben, data: { note: mine }, comment: Nearly. }
  - expect: { data: { note: null }, tasks: [{ status: OPEN, owner: ben }], worklists: { cy: [] } }
  - act: { as: ben, action: done }
  - expect: { data: { note: mine }, slip: [{ comment: Nearly. }] }
---
scenario: a draft does not pass to the next person
steps:
  - start: { process: Queue, as: ann }
  - save: { as: ben, data: { note: mine } }
  - release: { as: ben }
  - act: { as: cy, action: done, refused: "note: is required" }
---
scenario: a sleeping task wakes by itself or when asked
steps:
  - start: { process: Queue, as: ann }
  - sleep: { as: ben, until: 2d }
  - expect: { tasks: [{ status: SLEEPING }], worklists: { ben: [], cy: [] } }
  - advance: 2d
  - expect: { worklists: { ben: Work, cy: Work } }
  - open: { as: cy }
  - sleep: { as: cy, until: 2d }
  - wake: { as: cy }
  - advance: 3d
  - expect: { tasks: [{ status: OPEN, owner: cy }] }
---
scenario: a lease that runs out gives the task back
steps:
  - start: { process: Queue, as: ann }
  - open: { as: ben, lease: 5m }
  - open: { as: cy, lease: 5m, refused: CONFLICT }
  - advance: 5m
  - open: { as: cy, lease: 5m }
  - act: { as: ben, action: done, data: { note: late }, refused: CONFLICT }
---
scenario: a redirect moves a task and a delegation shares it, never with the excluded
steps:
  - start: { process: Queue, as: ann }
  - redirect: { as: ann, to: dee, refused: FORBIDDEN }
  - redirect: { as: ben, to: eve, refused: is excluded }
  - redirect: { as: ben, to: nobody, refused: unknown }
  - delegate: { as: ben, to: ann }
  - expect: { worklists: { ann: Work, ben: Work } }
  - redirect: { as: root, to: dee }
  - expect: { worklists: { ann: [], ben: [], dee: Work } }
---
scenario: whoever leaves the group loses the task that they opened
steps:
  - start: { process: Queue, as: ann }
  - open: { as: ben }
  - directory: { users: { ben: {} } }
  - expect: { tasks: [{ status: AVAILABLE }], worklists: { ben: [], cy: Work } }
---
process: Personal
activities:
  Work: { destinations: ["${originator.manager}"], exclude: ["${originator.id}"], events: [{ client: Sign, actions: [sign] }] }
---
scenario: cover holds for old and new tasks, between its dates
steps:
  - start: { process: Personal, as: ann }
  - outOfOffice: { as: ben, to: ben, until: 3d, refused: another user }
  - outOfOffice: { as: ben, to: cy, from: 1d, until: 3d }
  - expect: { worklists: { cy: [] } }
  - advance: 1d
  - start: { process: Personal, as: ann }
  - expect: { worklists: { cy: [Sign, Sign], ben: [Sign, Sign] } }
  - open: { as: cy }
  - act: { as: cy, action: sign }
  - open: { as: cy }
  - advance: 2d
  - expect: { worklists: { cy: [], ben: Sign } }
  - act: { as: cy, action: sign, refused: FORBIDDEN }
---
scenario: standing in never lets someone approve their own request
steps:
  - outOfOffice: { as: ben, to: ann, until: 3d }
  - start: { process: Personal, as: ann }
  - expect: { worklists: { ann: [] } }
  - act: { as: ann, action: sign, refused: FORBIDDEN }
