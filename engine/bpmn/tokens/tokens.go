// Package tokens finds out whether the joins of a process act as BPMN's gateways do.
//
// A gateway counts the tokens on its incoming flows, while a join waits until no
// branch can reach it. Compare plays every way through the process. It moves one
// token at a time, and turns to the joins only when all wait there: a token that
// could upset a join has then either reached it or is seen to hold it up.
package tokens

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
)

type activity = definition.Activity

// Jump is the Line of a Way that an escalation or a handler takes.
const Jump = -1

// Way leads from an activity, or with no From from the start, to another.
type Way struct {
	From *activity
	Line int
	To   *activity
}

// Model is a process, with what only its drawing tells.
type Model struct {
	*definition.Process
	// Flow identifies the sequence flow by which a way enters a join.
	Flow func(Way) any
	// Otherwise reports whether a line of a split is taken only if no other is.
	Otherwise func(from *activity, line int) bool
}

// Verdict is what can happen at a join.
type Verdict struct {
	// Flows is how many lead to it.
	Flows int
	// Fires: a token comes on each flow. Doubles: two come on one.
	Fires, Doubles bool
	// Where a parallel gateway would wait for ever, the join Passes, or Halts with an error.
	Passes, Halts bool
	// Lags: a parallel gateway would go on, while the join waits or fails.
	Lags bool
}

// Parallel reports whether a parallel gateway lets the same branches through as the join.
func (v *Verdict) Parallel() bool { return v.Fires && !v.Doubles && !v.Passes && !v.Lags }

// token is at an activity. With a flow, from 1, it waits at that activity's join.
type token struct{ at, flow int }

// miss is a join from which a branch turned away at an activity.
type miss struct{ join, at int }

type state struct {
	tokens []token
	misses []miss
}

// maxWork bounds the tokens in all states together, and with that time and memory.
const maxWork = 1_000_000

type game struct {
	Model
	index    map[*activity]int
	flows    map[*activity]map[any]int
	verdicts map[*activity]*Verdict
	// matters holds the activities from which a join can be reached.
	matters map[*activity]bool
	seen    map[string]bool
	pending []state
	work    int
}

// Compare returns a verdict for each join, or false if there are too many ways to try.
func Compare(m Model) (map[*activity]*Verdict, bool) {
	g := &game{
		Model: m, index: map[*activity]int{}, flows: map[*activity]map[any]int{}, verdicts: map[*activity]*Verdict{},
		matters: map[*activity]bool{}, seen: map[string]bool{},
	}
	for i, a := range m.Activities {
		g.index[a] = i
		g.matters[a] = a.Join != "" || slices.ContainsFunc(m.Joins, func(join *activity) bool { return join.WaitsFor(a) })
	}
	for _, join := range m.Joins {
		g.flows[join], g.verdicts[join] = map[any]int{}, &Verdict{}
	}
	for _, a := range m.Activities {
		for i := range a.Lines {
			g.arrive(state{}, lineOf(a, i)) // which numbers the flows
		}
		g.arrive(state{}, jumps(a))
	}
	var first []Way
	for _, a := range m.Start {
		first = append(first, Way{To: a})
	}
	g.add(g.arrive(state{}, first))
	for _, way := range jumps(&activity{Escalations: m.Escalations, OnError: m.OnError}) {
		g.add(state{tokens: []token{{at: g.index[way.To]}}})
	}
	for len(g.pending) > 0 && g.work < maxWork {
		s := g.pending[len(g.pending)-1]
		g.pending = g.pending[:len(g.pending)-1]
		g.play(s)
	}
	return g.verdicts, g.work < maxWork
}

func lineOf(a *activity, line int) (ways []Way) {
	for _, to := range a.Lines[line].To {
		ways = append(ways, Way{a, line, to})
	}
	return ways
}

func jumps(a *activity) (ways []Way) {
	handlers := []*definition.Handler{a.OnError}
	for _, e := range a.Events {
		handlers = append(handlers, e.Base().OnError)
	}
	for _, e := range a.Escalations {
		handlers = append(handlers, &definition.Handler{GoTo: e.GoTo})
	}
	for _, h := range handlers {
		if h != nil && h.GoTo != nil {
			ways = append(ways, Way{a, Jump, h.GoTo})
		}
	}
	return ways
}

// arrive returns the state with a token at the end of each way. It keeps no third on one spot.
func (g *game) arrive(s state, ways []Way) state {
	s.tokens, s.misses = slices.Clone(s.tokens), slices.Clone(s.misses)
	for _, way := range ways {
		t := token{at: g.index[way.To]}
		if flows := g.flows[way.To]; flows != nil {
			flow := g.Flow(way)
			flows[flow] = cmp.Or(flows[flow], len(flows)+1)
			t.flow, g.verdicts[way.To].Flows = flows[flow], len(flows)
		}
		s.misses = slices.DeleteFunc(s.misses, func(m miss) bool { return m.at == t.at })
		if i := slices.Index(s.tokens, t); g.matters[way.To] && (i < 0 || !slices.Contains(s.tokens[i+1:], t)) {
			s.tokens = append(s.tokens, t)
		}
	}
	return s
}

func (g *game) add(s state) {
	slices.SortFunc(s.tokens, func(a, b token) int { return cmp.Or(a.at-b.at, a.flow-b.flow) })
	slices.SortFunc(s.misses, func(a, b miss) int { return cmp.Or(a.join-b.join, a.at-b.at) })
	s.misses = slices.Compact(s.misses)
	g.work += 1 + len(s.tokens) + len(s.misses)
	if key := fmt.Sprint(s); !g.seen[key] {
		g.seen[key], g.pending = true, append(g.pending, s)
	}
}

func (g *game) play(s state) {
	i := slices.IndexFunc(s.tokens, func(t token) bool { return t.flow == 0 })
	if i < 0 {
		g.join(s)
		return
	}
	from := g.Activities[s.tokens[i].at]
	s.tokens = slices.Delete(s.tokens, i, i+1)
	for _, ways := range g.exits(from) {
		if g.work < maxWork {
			g.add(g.noteMisses(g.arrive(s, ways), from, ways))
		}
	}
}

// noteMisses does as the state machine does when a branch leaves an activity.
func (g *game) noteMisses(s state, from *activity, ways []Way) state {
	for _, join := range g.Joins {
		leads := func(a *activity) bool { return a == join || join.WaitsFor(a) }
		if !join.WaitsFor(from) || slices.ContainsFunc(ways, func(w Way) bool { return leads(w.To) }) {
			continue
		}
		if !slices.ContainsFunc(s.tokens, func(t token) bool { return leads(g.Activities[t.at]) }) {
			s.misses = slices.DeleteFunc(s.misses, func(m miss) bool { return m.join == g.index[join] })
		} else if join.Join == definition.JoinAll && join.Expects(from) {
			s.misses = append(s.misses, miss{g.index[join], g.index[from]})
		}
	}
	return s
}

// join judges a state in which every token waits, and lets one join go on.
func (g *game) join(s state) {
	var ready *activity
	counts := map[*activity]int{}
	for i, t := range s.tokens {
		if join := g.Activities[t.at]; i > 0 && t == s.tokens[i-1] {
			g.verdicts[join].Doubles = true
		} else {
			counts[join]++
		}
	}
	for _, t := range s.tokens {
		join := g.Activities[t.at]
		if !slices.ContainsFunc(s.tokens, func(o token) bool { return join.WaitsFor(g.Activities[o.at]) }) {
			ready = cmp.Or(ready, join)
		} else if v := g.verdicts[join]; counts[join] == v.Flows {
			v.Lags = true
		}
	}
	if len(s.tokens) == 0 {
		return
	}
	ready = cmp.Or(ready, g.Activities[s.tokens[0].at])
	at, v := g.index[ready], g.verdicts[ready]
	full := counts[ready] == v.Flows
	if slices.ContainsFunc(s.misses, func(m miss) bool { return m.join == at }) {
		v.Lags, v.Halts = v.Lags || full, v.Halts || !full
		return
	}
	v.Fires, v.Passes = v.Fires || full, v.Passes || !full
	s.tokens = append(slices.DeleteFunc(s.tokens, func(t token) bool { return t.at == at }), token{at: at})
	g.add(s)
}

// maxFreeLines is the most conditional lines of a split whose every combination is tried.
const maxFreeLines = 8

// exits returns each set of ways by which a token can leave an activity, and not stop the instance.
func (g *game) exits(a *activity) (exits [][]Way) {
	for _, jump := range jumps(a) {
		exits = append(exits, []Way{jump})
	}
	if len(a.Lines) == 0 {
		return append(exits, nil)
	}
	var always []Way
	var free [][]Way
	sure := false
	for i, line := range a.Lines {
		switch {
		case line.Stop:
		case !a.SplitAll || g.Otherwise(a, i):
			exits = append(exits, lineOf(a, i))
		case line.When == nil && line.Outcome == "":
			always, sure = append(always, lineOf(a, i)...), true
		default:
			free = append(free, lineOf(a, i))
		}
	}
	if sure {
		exits = append(exits, always)
	}
	for _, some := range combinations(free) {
		exits = append(exits, slices.Concat(always, some))
	}
	return exits
}

// combinations joins one or more of the lines in every way. Of many lines it takes each alone, and all.
func combinations(lines [][]Way) (all [][]Way) {
	if len(lines) > maxFreeLines {
		return append(lines, slices.Concat(lines...))
	}
	for _, line := range lines {
		for _, earlier := range all {
			all = append(all, slices.Concat(earlier, line))
		}
		all = append(all, line)
	}
	return all
}
