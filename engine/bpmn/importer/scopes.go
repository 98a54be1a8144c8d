package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
)

// subprocess puts the steps of an embedded subprocess among those of its process.
func (p *process) subprocess(s *step) part {
	el := s.from
	if !slices.ContainsFunc(el.Children, isFlowNode) {
		p.async(s, "a subprocess whose steps are not in the file")
		p.outputs(s)
		return p.errorExits(s)
	}
	out := p.step(el)
	if p.exits[el] = out; p.forks(el) {
		out.join, out.gateway = "remaining", el
	}
	p.outputs(out)
	s.leadTo("", p.begin(el))
	return part{s, out}
}

// forks reports whether a subprocess can have several branches at once.
func (p *process) forks(scope *element) bool {
	if known, ok := p.forking[scope]; ok {
		return known
	}
	loose := 0
	for _, el := range scope.Children {
		if isFlowNode(el) && len(p.incoming[el]) == 0 && !el.Is("boundaryEvent", "intermediateCatchEvent") {
			loose++
		}
	}
	p.forking[scope] = loose > 1 || slices.ContainsFunc(scope.Children, func(el *element) bool {
		return isFlowNode(el) && (len(p.outgoing[el]) > 1 && !el.Is("exclusiveGateway", "eventBasedGateway") || p.forks(el))
	})
	return p.forking[scope]
}

// eventSubprocess makes an escalation of the process from a timer that interrupts it.
func (p *process) eventSubprocess(el *element) {
	start := el.Child("startEvent")
	if el.Seen = true; start == nil || el.Parent != p.el || !p.trigger(start).Is("timerEventDefinition") {
		p.refuse(el, "is an event subprocess, which has an equivalent only if a timer of the whole process starts it")
		return
	}
	escalation := p.timer(p.step(start), p.trigger(start))
	if !start.Flag("isInterrupting", true) {
		p.escalate(p.top, escalation.Set("do", p.sideEvents(start)), nil)
		return
	}
	if len(p.top.jumps) > 0 {
		p.refuse(el, "is the second event subprocess that interrupts, and would also interrupt the first")
	}
	p.exits[el] = end
	p.escalate(p.top, escalation.Set("repeat", nil), p.part(start).in)
}

func (p *process) attachBoundaries(host *element, first *step) {
	for _, boundary := range p.attached[host] {
		switch trigger := p.trigger(boundary); {
		case trigger.Is("timerEventDefinition"):
			p.boundaryTimer(boundary, first)
		case trigger.Is("errorEventDefinition") && first.mark != "" && (first.worker == nil || extension(boundary, bpmn.Keys) != nil):
			p.handler(boundary, first)
		case trigger.Is("errorEventDefinition"):
		case trigger.Is("escalationEventDefinition") && host.Is("subProcess") && first.worker == nil:
		case trigger == nil:
			p.refuse(boundary, "has no trigger")
		default:
			p.refuse(boundary, "has the trigger %s, and only a timer or an error can act on an activity that is under way", triggerName(trigger))
		}
	}
}

// handler restores the onError of an exported event or activity.
func (p *process) handler(boundary *element, s *step) {
	keys, then := cmp.Or(p.keysOf(boundary, bpmn.Keys), outline.Map()), outline.Map()
	owner := s.keys
	if keys.Take("of").String() != "activity" && len(s.events) > 0 {
		owner = s.events[0]
	}
	owner.Set("onError", keys.Set("then", then))
	s.jumpTo(then, p.part(boundary).in)
}

// catchers returns the boundary events of a kind on an element, and on the subprocesses around it, nearest first.
func (p *process) catchers(el *element, kind string) (found []*element) {
	for ; el != p.el && el != nil; el = el.Parent {
		own := slices.DeleteFunc(slices.Clone(p.attached[el]), func(b *element) bool { return !p.trigger(b).Is(kind) || extension(b, bpmn.Keys) != nil })
		// One that catches everything comes after those that name what they catch.
		slices.SortStableFunc(own, func(a, b *element) int { return min(len(p.code(b)), 1) - min(len(p.code(a)), 1) })
		found = append(found, own...)
	}
	return found
}

func (p *process) errorCatchers(el *element) []*element {
	return p.catchers(el, "errorEventDefinition")
}

// code returns that of an event's error or escalation, or "" for any.
func (p *process) code(el *element) string {
	return cmp.Or(p.referent(el).Get("errorCode", "escalationCode", "name", "id"), p.trigger(el).Get("errorRef"))
}

// leaveFor returns the step of a boundary event, to which a step inside its activity leads.
func (p *process) leaveFor(boundary *element, from *step) *step {
	if host := p.find(boundary.Get("attachedToRef")); host != from.from && p.forks(host) {
		p.refuse(boundary, "ends the parallel branches of a subprocess, and a line ends only its own")
	} else if !boundary.Flag("cancelActivity", true) {
		p.refuse(boundary, "starts a branch beside its subprocess, which has no equivalent")
	}
	return p.part(boundary).in
}

// throw leads an error or an escalation to the boundary event that catches it.
func (p *process) throw(s *step, trigger *element) {
	el := s.from
	for _, boundary := range p.catchers(el, trigger.Name) {
		if p.code(boundary) == "" || p.code(boundary) == p.code(el) {
			s.leadTo("", p.leaveFor(boundary, s))
			return
		}
	}
	if p.note(el, "throws an %s that nothing in its process catches", triggerName(trigger)); trigger.Is("errorEventDefinition") {
		s.label, s.keep = cmp.Or(s.label, p.code(el), "Error"), true
		s.leadTo("", stop)
	}
}

// errorExits lets whoever does a step report the errors that the model catches: a person by an action, a system in a field.
func (p *process) errorExits(s *step) part {
	in := s
	for _, earlier := range s.ahead {
		earlier.leadTo("", in)
		in = earlier
	}
	catchers := p.errorCatchers(s.from)
	if s.worker == nil || s.human() {
		catchers = slices.DeleteFunc(catchers, func(b *element) bool { return !slices.Contains(p.attached[s.from], b) })
	}
	switch {
	case len(catchers) == 0 || s.worker == nil && s.mark != "":
		return part{in, s}
	case s.worker == nil || s.keys.Get("slots") != nil:
		p.refuse(catchers[0], "catches an error that its activity has no way to report")
	case s.human():
		names := namerWithout(done)
		for _, boundary := range catchers {
			name, entry := action(names, cmp.Or(nameOf(boundary), p.code(boundary), "Error"))
			s.worker.Append("actions", entry)
			s.failures = append(s.failures, name)
			s.leadTo("", p.leaveFor(boundary, s)).outcome = name
		}
	default:
		p.reportErrors(s, catchers)
	}
	out := p.step(s.from)
	s.leadTo("", out)
	return part{in, out}
}

func (p *process) reportErrors(s *step, catchers []*element) {
	code := p.newField(cmp.Or(camel(s.label), "step")+"Error", translate.Text)
	s.set(code, nil)
	s.events = append(s.events[len(s.events)-1:], s.events[:len(s.events)-1]...)
	s.edit(code)
	for _, boundary := range catchers {
		when := fmt.Sprintf("data.%s == %q", code.name, p.code(boundary))
		if p.code(boundary) == "" {
			when = fmt.Sprintf("data.%s != null", code.name)
		}
		s.leadTo(when, p.leaveFor(boundary, s)).label = nameOf(boundary)
	}
	p.note(s.from, "reports an error by giving its code as %s", code.name)
}
