process: Light
data:
  number: Int
  party: String
  text: { type: String, onDemand: true, audit: false }
activities:
  Reading: { destinations: [u0], events: [{ client: Read, actions: [done] }] }
---
process: Heavy
data:
  number: Int
  party: String
  text: { type: String, onDemand: true, audit: false }
activities:
  Reading: { destinations: [u0], events: [{ client: Read, actions: [done] }] }
