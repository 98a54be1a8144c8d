directory:
  users:
    ann: { name: Ann, email: ann@example.com, manager: ben, groups: [staff] }
    ben: { email: ben@example.com, manager: dee, groups: [desk, board] }
    cy: { email: cy@example.com, groups: [desk, board] }
    dee: { title: Director, email: dee@example.com, groups: [board] }
    eve: { groups: [legal] }
    bot: { groups: [robots] }
    root: { admin: true }
---
settings: { limit: 100 }
---
calendar: office
timezone: Europe/Amsterdam
hours: { mon-fri: "08:00-17:00" }
holidays: [2027-01-11]
