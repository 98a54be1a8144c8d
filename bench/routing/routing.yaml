process: Timer
data:
  at: { type: DateTime, required: true }
  fired: { type: Int, default: 0 }
activities:
  Waiting:
    events:
      - wait: { until: "${data.at}" }
      - set: { fired: "${data.fired + 1}" }
---
process: Motion
data:
  voters: { type: String, required: true }
activities:
  Voting:
    destinations: ["group:${data.voters}"]
    slots: all
    events:
      - client: Vote
        actions: [support, oppose]
    outcomes:
      lost: votes.oppose * 2 >= votes.total
      carried: pending == 0
