directory:
  users:
    alice: { name: Alice Example, email: alice@example.com, manager: bob, groups: [staff] }
    bob: { name: Bob Example, email: bob@example.com, manager: nadia, groups: [staff, budget-board] }
    nadia: { name: Nadia Example, email: nadia@example.com, title: Head of Operations, groups: [staff, budget-board] }
    oskar: { name: Oskar Example, email: oskar@example.com, title: Office Manager, manager: nadia, groups: [staff] }
    yuki: { name: Yuki Example, email: yuki@example.com, title: Controller, manager: nadia, groups: [staff, budget-board] }
