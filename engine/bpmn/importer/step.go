package importer

import (
	"slices"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
)

// step is an activity in the making.
type step struct {
	from *element
	// name is given last. mark is the activity that an export says it belongs to.
	name, mark, label string
	comments          []string
	// keep is set if it must stay an activity, even if it only routes.
	keep bool
	// keys are the activity's, but for its events, lines and join.
	keys   *outline.Node
	events []*outline.Node
	// ahead holds the steps that must find its people first.
	ahead []*step
	// Data comes in through worker, a client or async event, or through listen. If the
	// model does not say which data, the step is open.
	worker *outline.Node
	listen *listener
	open   bool
	writes []*field
	// require lists the fields that each of its actions needs, but for those that report an error.
	require, failures []string

	join string
	// gateway is the gateway or subprocess whose joining must be compared with the join's.
	gateway *element

	route
	jumps []*jump
}

// route is how a step is left.
type route struct {
	lines    []*line
	splitAll bool
	// question is the name of the gateway that the lines come from.
	question string
}

type line struct {
	outcome, when string
	// label is the name of its flow or, on a chosen line with none, of where that leads.
	label string
	// chosen is set if a person must pick it, and otherwise if it is a split's default.
	chosen, otherwise bool
	to                []target
}

// target is a step, and the flow by which that is entered.
type target struct {
	*step
	via *element
}

// jump is an escalation or a handler, whose goTo is set once the steps have names.
type jump struct {
	holder *outline.Node
	to     target
}

// The targets that are no activity.
var (
	end  = &step{name: "end"}
	stop = &step{name: "stop"}
)

func (t target) ends() bool { return t.step == end || t.step == stop }

// part is the steps that stand for a flow node: where its flows arrive, and where they leave.
type part struct{ in, out *step }

func (p *process) step(from *element) *step {
	s := &step{from: from, keys: outline.Map()}
	p.steps = append(p.steps, s)
	return s
}

// named returns a step that has its element's name.
func (p *process) named(el *element) *step {
	s := p.step(el)
	s.label = nameOf(el)
	return s
}

// leadTo adds a line.
func (s *step) leadTo(when string, to *step) *line {
	l := &line{when: when, to: []target{{to, s.from}}}
	s.lines = append(s.lines, l)
	return l
}

func (s *step) jumpTo(holder *outline.Node, to *step) {
	s.jumps = append(s.jumps, &jump{holder, target{to, to.from}})
}

func (l *line) always() bool { return l.outcome == "" && l.when == "" && !l.chosen }

// straight reports whether the step has one line, which it always takes.
func (s *step) straight() bool { return len(s.lines) == 1 && s.lines[0].always() }

// routes reports whether the step does nothing but lead on.
func (s *step) routes() bool {
	return len(s.events) == 0 && s.join == "" && s.keys.Empty() && len(s.jumps) == 0 && !s.keep && s.mark == ""
}

func (s *step) human() bool { return s.worker.Get("client") != nil }

func (s *step) takesData() bool { return s.worker != nil || s.listen != nil }

func (s *step) asks() bool {
	return slices.ContainsFunc(s.lines, func(l *line) bool { return l.chosen })
}

// next returns the steps to which its lines and jumps lead, once for each.
func (s *step) next() (steps []*step) {
	var targets []target
	for _, l := range s.lines {
		targets = append(targets, l.to...)
	}
	for _, j := range s.jumps {
		targets = append(targets, j.to)
	}
	for _, t := range targets {
		if !t.ends() {
			steps = append(steps, t.step)
		}
	}
	return steps
}

// ordered returns the steps that can be reached, each after those that lead to it but by a loop.
func (p *process) ordered() (steps []*step) {
	seen := map[*step]bool{}
	var visit func(*step)
	visit = func(s *step) {
		if seen[s] {
			return
		}
		seen[s] = true
		for _, next := range slices.Backward(s.next()) {
			visit(next)
		}
		steps = append(steps, s)
	}
	visit(p.top)
	slices.Reverse(steps)
	return steps
}

func predecessors(steps []*step) map[*step][]*step {
	before := map[*step][]*step{}
	for _, s := range steps {
		for _, next := range s.next() {
			before[next] = append(before[next], s)
		}
	}
	return before
}
