package machine

import (
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
)

// FollowPolicy moves a run that has just been read to where its step now stands
// in the policy. If that step is gone, it goes on after those that it has done.
func (f *Flow) FollowPolicy(p *definition.Policy) {
	b, before := f.Branches[0], f.Trigger.Steps
	if f.Trigger.Steps = p.Steps; b.Activity != "do" || b.Event >= len(before) {
		return
	}
	was, now := stepKeys(before, p.Steps), stepKeys(p.Steps, before)
	if at := slices.Index(now, was[b.Event]); at >= 0 {
		b.Event = at
		return
	}
	next := 0
	for _, done := range was[:b.Event] {
		next = max(next, slices.Index(now, done)+1)
	}
	if b.Event, b.Sent = next, 0; b.Wait != nil {
		b.Wait.Void = true
	}
}

// stepKey is the same for a step in two definitions of a policy. One that was
// edited is known by what it is like, and by the last one before it that was not.
type stepKey struct {
	unchanged, like string
	// nth tells apart those that would be equal.
	nth int
}

func stepKeys(steps, others []definition.PolicyStep) (keys []stepKey) {
	var key stepKey
	for _, step := range steps {
		if key.like, key.nth = step.Like, 0; slices.Contains(others, step) {
			key = stepKey{unchanged: step.Digest}
		}
		for slices.Contains(keys, key) {
			key.nth++
		}
		keys = append(keys, key)
	}
	return keys
}
