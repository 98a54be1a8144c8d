process: Due
data: { within: String }
activities:
  Work:
    destinations: [ben]
    events: [{ client: Work, actions: [done], due: { after: "${data.within}", calendar: office } }]
---
scenario: working time passes over nights, weekends and holidays
steps:
  - clock: 2027-01-08T15:00:00+01:00
  - start: { process: Due, as: ann, data: { within: 1d } }
  - expect: { tasks: [{ due: "2027-01-12T15:00:00+01:00" }] }
  - start: { process: Due, as: ann, data: { within: 4h } }
  - expect: { tasks: [{ due: "2027-01-12T10:00:00+01:00" }] }
  - start: { process: Due, as: ann, data: { within: soon } }
  - expect: { state: ERROR, errors: "is no date, time or duration" }
---
process: Chase
escalations: [{ after: 30d, goTo: Lapsed }]
activities:
  Work:
    destinations: [group:desk]
    events: [{ client: Work, actions: [done, hold], due: 1d }]
    escalations:
      - { after: 1d, repeat: 1, do: [{ email: { to: "group:desk", subject: Reminder } }] }
      - { after: 3d, redirect: "title:Director" }
      - { after: 5d, outcome: expired }
    lines: [{ outcome: expired, to: Expired }, { outcome: hold, to: Hold }, { to: end }]
  Hold: { events: [{ wait: { until: 2028-01-01 } }] }
  Expired: { events: [{ wait: 2h }] }
  Lapsed: {}
---
scenario: reminders, a redirect and an outcome follow each other
steps:
  - start: { process: Chase, as: ann }
  - advance: 71h
  - expect: { mail: [{ subject: Reminder, to: [ben@example.com, cy@example.com] }, Reminder], worklists: { ben: Work } }
  - advance: 1h
  - expect: { mail: [], worklists: { ben: [], dee: Work } }
  - act: { as: ben, action: done, refused: gone to someone else }
  - advance: 2d
  - expect: { tasks: [], waits: [{ name: wait, until: "2027-01-09T11:00:00Z" }] }
  - advance: 2h
  - expect: { state: COMPLETED, path: [Work, Expired] }
---
scenario: an activity's timers end with it, and those of the instance do not
steps:
  - start: { process: Chase, as: ann }
  - act: { as: ben, action: hold }
  - advance: 29d
  - expect: { mail: [], activities: Hold }
  - advance: 1d
  - expect: { state: COMPLETED, path: [Work, Hold, Lapsed] }
---
scenario: a moved deadline takes its escalations along
steps:
  - start: { process: Chase, as: ann }
  - setDue: { as: ben, at: 10d, refused: FORBIDDEN }
  - setDue: { as: root, at: 10d }
  - advance: 9d
  - expect: { mail: [], tasks: [{ due: "2027-01-14T09:00:00Z" }] }
  - advance: 1d
  - expect: { mail: Reminder }
---
scenario: timers wait while an instance is suspended, and come in no burst
steps:
  - start: { process: Chase, as: ann }
  - suspend: { as: root }
  - advance: 60h
  - expect: { mail: [] }
  - resume: { as: root }
  - expect: { mail: Reminder }
---
process: Overdue
data: { way: String }
activities:
  Choose: { lines: [{ when: data.way == "wait", to: Wait }, { to: Escalate }] }
  Wait: { events: [{ wait: { until: 2020-01-01 } }], lines: [{ to: Wait }] }
  Escalate: { events: [{ async: Never }], escalations: [{ at: 2020-01-01, goTo: Escalate }] }
---
scenario: a loop of deadlines that have passed is a loop with no wait
steps:
  - start: { process: Overdue, as: ann, data: { way: wait } }
  - expect: { state: ERROR, errors: 1000 activities }
  - start: { process: Overdue, as: ann }
  - expect: { state: ERROR, errors: 1000 activities }
---
process: Remind
escalations: [{ after: 5d, goTo: Work }]
activities:
  Work:
    destinations: [ann, ben]
    slots: all
    order: serial
    events: [{ client: Work, actions: [done] }]
    escalations:
      - { after: 1d, do: [{ email: { to: "${slot.user}", subject: "Still yours, ${slot.user}" }, each: true }] }
      - { after: 2d, do: [{ http: { url: https://erp.example.com/late } }], outcome: late }
    lines: [{ to: stop }]
---
scenario: a reminder goes to whoever has the task now, and stop ends every timer but no do list
steps:
  - start: { process: Remind, as: ann }
  - redirect: { as: ann, to: cy }
  - advance: 10d
  - expect: { mail: "Still yours, cy", tasks: [], path: Work }
  - respond: { status: 500 }
  - expect: { state: ERROR, errors: "500" }
  - retry: { as: root }
  - respond: {}
  - expect: { state: COMPLETED }
