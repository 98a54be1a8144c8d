package graph_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// The three payments commit together, so all are addressed to the first of the loop's waits.
func TestALoopAroundAWaitGetsEachEventOfABurst(t *testing.T) {
	node := graphtest.Start(t, `{ event: Paid, data: { part: String } }`, `{ event: Booked }`, `
process: Bill
data: { part: String, parts: { type: String, default: "" } }
activities:
  Await:
    events:
      - wait: { event: Paid, into: { part: part } }
      - set: { parts: "${data.parts}${data.part}" }
      - raise: { event: Booked }
    lines: [{ when: data.part != "end", to: Await }, { to: end }]`, `
process: Bank
activities:
  Pay:
    events:
      - raise: { event: Paid, with: { part: a } }
      - raise: { event: Paid, with: { part: b } }
      - raise: { event: Paid, with: { part: end } }`)
	kim := node.As("kim")
	ended := kim.Subscribe(`subscription { billEvents(kinds: [INSTANCE_COMPLETED]) { instance { parts } } }`)
	kim.Get(`mutation { billStart { id } bankStart { id } }`)
	require.Equal(t, "abend", ended.Next().Get("instance.parts").Str)
}
