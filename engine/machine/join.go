package machine

import (
	"errors"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
)

var errMissed = errors.New("a branch that could have come to this join ended elsewhere")

func (s *step) anyBranch(holds func(b *Branch, at *definition.Activity) bool) bool {
	return slices.ContainsFunc(s.in.Flow.Branches, func(b *Branch) bool { return b.Side == nil && holds(b, s.activity(b)) })
}

// noteMissed records each join that a branch has turned away from while others
// are still bound for it, and forgets those that none is bound for any more,
// or whose error has been handled.
func (s *step) noteMissed(from *Branch, targets []*definition.Activity) {
	flow, at := &s.in.Flow, s.activity(from)
	for _, join := range s.version.Joins {
		leads := func(a *definition.Activity) bool { return a == join || join.WaitsFor(a) }
		others := s.anyBranch(func(b *Branch, at *definition.Activity) bool {
			return at == join && b.Gate == AtJoin || join.WaitsFor(at)
		})
		switch {
		case at == join && from.Gate == AtJoin || !others && !slices.ContainsFunc(targets, leads):
			s.forget(func(m Miss) bool { return m.Join == join.Name })
		case join.Join == definition.JoinAll && join.Expects(at) && !slices.ContainsFunc(targets, leads):
			s.forget(func(m Miss) bool { return m.Join == join.Name && m.At == at.Name })
			flow.Missed = append(flow.Missed, Miss{join.Name, at.Name, from.Trail})
		}
	}
}

func (s *step) forget(which func(Miss) bool) {
	s.in.Flow.Missed = slices.DeleteFunc(s.in.Flow.Missed, which)
}

// join starts one join that has nothing more to wait for, and reports whether there was one.
func (s *step) join() bool {
	b := s.readyJoin()
	if b != nil {
		s.merge(b, s.activity(b))
	}
	return b != nil
}

// readyJoin returns a branch at a join that has nothing more to wait for, or nil.
func (s *step) readyJoin() (first *Branch) {
	var tried []string
	for _, b := range s.in.Flow.Branches {
		if b.Gate != AtJoin || b.Failure != nil || slices.Contains(tried, b.Activity) {
			continue
		}
		tried = append(tried, b.Activity)
		join := s.activity(b)
		if !s.anyBranch(func(_ *Branch, at *definition.Activity) bool { return join.WaitsFor(at) }) {
			return b
		}
		if first == nil {
			first = b
		}
	}
	// In a loop, two joins can each be waiting only for the other.
	if first == nil || s.anyBranch(func(b *Branch, _ *definition.Activity) bool { return b.Gate != AtJoin || b.Failure != nil }) {
		return nil
	}
	return first
}

// merge makes one branch of all that have come to a join.
func (s *step) merge(b *Branch, join *definition.Activity) {
	for _, other := range slices.Clone(s.in.Flow.Branches) {
		if other == b || other.Gate != AtJoin || other.Activity != b.Activity {
			continue
		}
		for _, visit := range other.Trail {
			if !slices.Contains(b.Trail, visit) {
				b.Trail = append(slices.Clip(b.Trail), visit)
			}
		}
		s.remove(other)
	}
	if s.Changed = true; slices.ContainsFunc(s.in.Flow.Missed, func(m Miss) bool { return m.Join == join.Name }) {
		s.raise(b, errMissed)
		return
	}
	if b.Gate = AtPrecede; s.ahead != nil {
		s.ahead.visited[join] = true
	}
}
