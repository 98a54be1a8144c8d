package definition

import (
	"slices"

	"github.com/routeslip/routeslip/engine/rule"
)

// The targets of a line that are no activity.
const (
	ToEnd  = "end"
	ToStop = "stop"
)

// RouteKind says what sends a branch along a route.
type RouteKind string

// The kinds of route.
const (
	ByStart      RouteKind = "START"
	ByLine       RouteKind = "LINE"
	ByEscalation RouteKind = "ESCALATION"
	ByError      RouteKind = "ERROR"
)

// Move is a way from one activity to another, or to ToEnd or ToStop. From is
// empty for the start, and for a jump of the whole process.
type Move struct {
	Kind     RouteKind
	From, To string
}

// Route is a move that a process can make, with the lines that make it.
type Route struct {
	Move
	Conditions []Condition
}

// Condition is what one line asks. Both parts may be absent.
type Condition struct {
	Outcome string
	When    *rule.Expr
}

// Routes lists each move that the definition names, once, in the order of writing.
func (p *Process) Routes() (routes []*Route) {
	known := map[Move]*Route{}
	add := func(m Move, conditions ...Condition) {
		if known[m] == nil {
			known[m] = &Route{Move: m}
			routes = append(routes, known[m])
		}
		known[m].Conditions = append(known[m].Conditions, conditions...)
	}
	addAll := func(kind RouteKind, from string, targets []*Activity) {
		for _, to := range targets {
			add(Move{kind, from, to.Name})
		}
	}
	addJumps := func(from string, escalations []*Escalation, handler *Handler, events []Event) {
		for _, e := range escalations {
			if e.GoTo != nil {
				add(Move{ByEscalation, from, e.GoTo.Name})
			}
			if e.Do != nil {
				events = slices.Concat(events, e.Do.Events)
			}
		}
		addAll(ByError, from, jumps(nil, handler, events))
	}
	addAll(ByStart, "", p.Start)
	for _, a := range p.Activities {
		if len(a.Lines) == 0 {
			add(Move{ByLine, a.Name, ToEnd})
		}
		for _, line := range a.Lines {
			for _, to := range Targets(line.To, line.Stop) {
				add(Move{ByLine, a.Name, to}, Condition{line.Outcome, line.When})
			}
		}
		addJumps(a.Name, a.Escalations, a.OnError, a.Events)
	}
	addJumps("", p.Escalations, p.OnError, nil)
	return routes
}

// Targets names where a branch goes.
func Targets(to []*Activity, stop bool) []string {
	switch {
	case stop:
		return []string{ToStop}
	case len(to) == 0:
		return []string{ToEnd}
	}
	names := make([]string, len(to))
	for i, a := range to {
		names[i] = a.Name
	}
	return names
}
