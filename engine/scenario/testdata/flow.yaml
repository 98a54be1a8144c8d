process: Sides
data: { legal: { type: Boolean, default: true }, rounds: { type: Int, default: 0 } }
activities:
  Draft:
    destinations: [ann]
    events: [{ client: Write, actions: [send] }]
    split: all
    lines: [{ to: Desk }, { when: data.legal, to: Legal }]
  Desk:
    destinations: [group:desk]
    allow: [sendBack, recall]
    events: [{ client: Check, actions: [ok, drop, halt] }]
    lines: [{ outcome: ok, to: Both }, { outcome: drop, to: end }, { outcome: halt, to: stop }]
  Legal:
    destinations: [eve]
    events: [{ client: Advise, actions: [ok] }]
    lines: [{ to: Both }]
  Both:
    join: all
    events: [{ set: { rounds: "${data.rounds + 1}" } }]
    lines: [{ when: data.rounds < 2, to: Draft }, { to: end }]
---
scenario: a join starts once for each time round a loop
steps:
  - start: { process: Sides, as: ann }
  - act: { as: ann, action: send }
  - act: { as: ben, action: ok }
  - expect: { activities: [Legal, Both], waits: join, data: { rounds: 0 } }
  - act: { as: eve, action: ok }
  - act: { as: ann, action: send }
  - act: { as: eve, action: ok }
  - act: { as: cy, action: ok }
  - expect: { state: COMPLETED, path: [Draft, Desk, Legal, Both, Draft, Desk, Legal, Both] }
---
scenario: a join does not wait for a branch that was never taken
steps:
  - start: { process: Sides, as: ann, data: { legal: false } }
  - act: { as: ann, action: send }
  - act: { as: ben, action: ok }
  - expect: { data: { rounds: 1 }, tasks: Write }
---
scenario: a join never passes over a refusal
steps:
  - start: { process: Sides, as: ann }
  - act: { as: ann, action: send }
  - act: { as: ben, action: drop }
  - act: { as: eve, action: ok }
  - expect: { state: ERROR, errors: [{ activity: Both, message: ended elsewhere }], data: { rounds: 0 } }
  - retry: { as: root }
  - expect: { state: ERROR, data: { rounds: 0 } }
  - goTo: { as: root, activity: Both }
  - expect: { state: ACTIVE, data: { rounds: 1 } }
---
scenario: stop withdraws the other branches, and a manager can reopen
steps:
  - start: { process: Sides, as: ann }
  - act: { as: ann, action: send }
  - act: { as: ben, action: halt }
  - expect: { state: COMPLETED, tasks: [] }
  - goTo: { as: ann, activity: Desk, refused: FORBIDDEN }
  - goTo: { as: root, activity: Desk }
  - expect: { state: ACTIVE, tasks: Check }
---
scenario: sending back ends every branch that came from there
steps:
  - start: { process: Sides, as: ann }
  - recall: { as: ann, refused: allows recall }
  - act: { as: ann, action: send }
  - sendBack: { as: eve, refused: does not allow }
  - sendBack: { as: ben, activity: Legal, refused: led to this task }
  - sendBack: { as: ben, comment: More. }
  - expect: { tasks: Write, slip: [ann, { who: ben, action: sendBack, comment: More. }, ann, "group:desk", eve] }
  - act: { as: ann, action: send }
  - recall: { as: ben, refused: FORBIDDEN }
  - recall: { as: ann }
  - expect: { state: CANCELLED, tasks: [] }
---
scenario: a suspended instance is on no worklist, and takes no action
steps:
  - start: { process: Sides, as: ann }
  - suspend: { as: root }
  - expect: { state: SUSPENDED, worklists: { ann: [] } }
  - act: { as: ann, action: send, refused: suspended }
  - resume: { as: root }
  - expect: { state: ACTIVE, worklists: { ann: Write } }
---
process: Remaining
start: [One, Two]
activities:
  One: { destinations: [ben], events: [{ client: One, actions: [on, off] }], lines: [{ outcome: on, to: Last }, { to: end }] }
  Two: { destinations: [cy], events: [{ client: Two, actions: [on] }], lines: [{ to: Last }] }
  Last: { join: remaining }
---
scenario: join remaining goes on with those that came
steps:
  - start: { process: Remaining, as: ann }
  - act: { as: cy, action: on }
  - expect: { path: [One, Two] }
  - act: { as: ben, action: off }
  - expect: { state: COMPLETED, path: [One, Two, Last] }
---
process: Budget
access: { manage: ["group:${data.team}"] }
data:
  team: { type: String, default: desk }
  lines: { type: Decimal, list: true, required: true }
  total: { type: Decimal, computed: sum(data.lines) }
  why: { type: String, requiredWhen: data.total > settings.limit }
  released: { type: Boolean, default: false }
checks: [{ rule: data.total < 1000, message: "${data.total} is too much", field: lines }]
activities:
  Pay: { precede: data.released, destinations: [eve], events: [{ client: Pay, edit: [lines], actions: [pay] }] }
---
scenario: computed fields, conditions and checks hold after every write
steps:
  - start: { process: Budget, as: ann, data: { lines: [100, 0.01] }, refused: "why: is required when" }
  - start: { process: Budget, as: ann, data: { lines: [1], total: 5 }, refused: is computed }
  - start: { process: Budget, as: ann, data: { lines: [0.1, 0.2], released: true } }
  - expect: { data: { total: 0.3, why: null } }
  - act: { as: eve, action: pay, data: { lines: [101] }, refused: "why: is required" }
  - update: { as: root, data: { lines: [1000], why: because }, refused: 1000 is too much }
  - expect: { data: { total: 0.3, why: null }, tasks: Pay }
---
scenario: an activity waits for its precede, and rights follow the data
steps:
  - start: { process: Budget, as: ann, data: { lines: [1] } }
  - expect: { tasks: [], waits: precede, path: [] }
  - update: { as: eve, data: { released: true }, refused: FORBIDDEN }
  - update: { as: ben, data: { team: legal } }
  - update: { as: ben, data: { released: true }, refused: FORBIDDEN }
  - update: { as: eve, data: { released: true } }
  - expect: { tasks: Pay, waits: [] }
---
process: Parent
data: { rounds: Int }
activities:
  Ask:
    events: [{ subprocess: { process: Sides, with: { legal: false, rounds: 1 }, into: { rounds: rounds } } }]
    escalations: [{ after: 3d, goTo: Late }]
  Late: {}
---
scenario: a subprocess gives its data back
steps:
  - start: { process: Parent, as: ann }
  - expect: { waits: Sides }
  - act: { as: ann, action: send }
  - act: { as: ben, action: ok }
  - expect: { state: COMPLETED, data: { rounds: 2 } }
---
scenario: a subprocess ends when its parent no longer waits
steps:
  - start: { process: Parent, as: ann }
  - advance: 3d
  - expect: { state: COMPLETED, path: [Ask, Late] }
  - expect: { process: Sides, state: CANCELLED }
---
scenario: a cancelled subprocess is its parent's error
steps:
  - start: { process: Parent, as: ann }
  - cancel: { as: root, process: Sides }
  - expect: { state: ERROR, errors: was cancelled }
  - retry: { as: root }
  - expect: { state: ACTIVE, worklists: { ann: Write } }
---
process: Endless
data: { way: String }
activities:
  Choose: { lines: [{ when: data.way == "loop", to: Choose }, { when: data.way == "child", to: Child }, { when: data.way == "handler", to: Handler }, { to: Script }] }
  Child: { events: [{ subprocess: { process: Endless, with: { way: child } } }] }
  Handler: { events: [{ script: "throw 'again'" }], onError: { then: { goTo: Handler } } }
  Script: { events: [{ script: "for (;;) {}" }] }
---
scenario: what would never end stops at a limit
steps:
  - start: { process: Endless, as: ann, data: { way: loop } }
  - expect: { state: ERROR, errors: 1000 activities }
  - start: { process: Endless, as: ann, data: { way: handler } }
  - expect: { state: ERROR, errors: again }
  - start: { process: Endless, as: ann, data: { way: script } }
  - expect: { state: ERROR, errors: did not end within 1s }
  - start: { process: Endless, as: ann, data: { way: child } }
  - expect: { process: Endless, state: ERROR, errors: at most 20 deep }
---
process: Rework
start: [Split, Aside]
activities:
  Aside: { destinations: [dee], events: [{ client: Aside, actions: [done] }] }
  Split: { destinations: [ann], events: [{ client: Send, actions: [send] }], lines: [{ to: [Left, Right] }] }
  Left: { destinations: [ben], events: [{ client: Left, actions: [ok, drop] }], lines: [{ outcome: ok, to: Both }, { to: end }] }
  Right: { destinations: [cy], events: [{ client: Right, actions: [ok] }], lines: [{ to: Last }] }
  Last: { destinations: [eve], allow: [sendBack], events: [{ client: Last, actions: [ok] }], lines: [{ to: Both }] }
  Both: { join: all, onError: { then: { goTo: Split } } }
---
scenario: a refusal counts until the work that led to it is done again
steps:
  - start: { process: Rework, as: ann }
  - act: { as: ann, action: send }
  - act: { as: ben, action: drop }
  - act: { as: cy, action: ok }
  - sendBack: { as: eve, activity: Right }
  - act: { as: cy, action: ok }
  - act: { as: eve, action: ok }
  - expect: { tasks: [Aside, Send] }
  - act: { as: ann, action: send }
  - act: { as: ben, action: drop }
  - act: { as: cy, action: ok }
  - sendBack: { as: eve, activity: Split }
  - act: { as: ann, action: send }
  - act: { as: ben, action: ok }
  - act: { as: cy, action: ok }
  - act: { as: eve, action: ok }
  - expect: { state: ACTIVE, tasks: Aside }
---
process: Relaunch
start: [Text, Photo, Drawing]
activities:
  Text: { destinations: [ann], events: [{ client: Write, actions: [done] }], lines: [{ to: Page }] }
  Photo: { destinations: [ann], events: [{ client: Shoot, actions: [done] }], lines: [{ to: Pictures }] }
  Drawing: { destinations: [ann], events: [{ client: Draw, actions: [done] }], lines: [{ to: Pictures }] }
  Pictures: { join: all, lines: [{ to: Page }] }
  Page:
    join: all
    destinations: [ann]
    events: [{ client: Proof, actions: [print, again] }]
    lines: [{ outcome: again, to: [Text, Photo, Drawing] }, { to: end }]
---
scenario: a join waits for the join before it, though a loop leads back to all the branches
steps:
  - start: { process: Relaunch, as: ann }
  - act: { as: ann, task: Write, action: done }
  - expect: { tasks: [Shoot, Draw] }
  - act: { as: ann, task: Shoot, action: done }
  - act: { as: ann, task: Draw, action: done }
  - act: { as: ann, task: Proof, action: again }
  - act: { as: ann, task: Write, action: done }
  - expect: { tasks: [Shoot, Draw] }
