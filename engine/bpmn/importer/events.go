package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/value"
)

// trigger returns the definition of an event, or nil if it has none.
func (p *process) trigger(el *element) *element {
	var found []*element
	for _, child := range el.Children {
		if child.Is("eventDefinitionRef") {
			child.Seen, child = true, p.find(child.Content())
		}
		if child != nil && strings.HasSuffix(child.Name, "EventDefinition") {
			child.Seen, found = true, append(found, child)
		}
	}
	if len(found) > 1 && !el.Is("startEvent") {
		p.refuse(el, "has several triggers or results")
	}
	return cmp.Or(found...)
}

// triggerName returns "timer", "message" and so on.
func triggerName(trigger *element) string { return strings.TrimSuffix(trigger.Name, "EventDefinition") }

// referent returns the message, signal, error or escalation of an event or a task, or nil.
func (p *process) referent(el *element) *element {
	return p.find(cmp.Or(p.trigger(el), el).Get("messageRef", "signalRef", "errorRef", "escalationRef"))
}

// subject names the message or signal of an event.
func (p *process) subject(el *element) string {
	return cmp.Or(nameOf(p.referent(el)), nameOf(el), el.Get("id"))
}

// customEvent returns the document of the custom event that stands for a message or a signal.
func (p *process) customEvent(el *element) *outline.Node {
	subject := p.subject(el)
	if translate.Marked(subject) {
		p.refuse(el, "works out the name of its message or signal as it runs")
	}
	if p.events[subject] == nil {
		document := outline.Map().Put("event", p.typeName(nameFor(subject, el, "Message"), "event: %s", "Message"))
		if document.Origin = el; document.Get("event").String() != subject {
			document.Put("description", subject)
		}
		p.events[subject], p.eventDocuments = document, append(p.eventDocuments, document)
	}
	return p.events[subject]
}

func (p *process) startEvent(s *step) {
	el := s.from
	if form := p.forms[el]; form != nil {
		for _, f := range form.edit {
			f.input = true
		}
		for _, f := range form.required {
			f.keys.Set("required", outline.Bare("true")).Lead("required")
		}
	}
	if trigger := p.trigger(el); trigger != nil && el.Parent == p.el {
		skip(trigger)
		p.note(el, "has a %s trigger, which starts nothing here: call %sStart, or add a policy", triggerName(trigger), definition.LowerFirst(p.name))
	}
}

func (p *process) catchEvent(s *step) {
	switch el, trigger := s.from, p.trigger(s.from); {
	case trigger == nil || trigger.Is("linkEventDefinition"):
	case trigger.Is("timerEventDefinition"):
		s.events = append(s.events, outline.Map().Set("wait", p.moment(s, trigger)))
	case trigger.Is("messageEventDefinition", "signalEventDefinition"):
		p.receive(s, el)
	case trigger.Is("conditionalEventDefinition"):
		test := &exit{flow: el}
		if p.condition(s, test, trigger.Child("condition")); test.when != "" {
			s.keys.Put("precede", test.when)
		} else {
			p.async(s, "")
		}
	default:
		p.refuse(el, "has the trigger %s, which has no equivalent", triggerName(trigger))
	}
}

// receive makes a step wait for the message or the signal of an element. A signal wakes every instance
// that waits for it, and a message those with its correlation key. With no key, the sender must name the instance.
func (p *process) receive(s *step, el *element) {
	key := extension(p.referent(el), "zeebe:subscription").Get("correlationKey")
	if key == "" && !p.trigger(el).Is("signalEventDefinition") {
		p.async(s, "the message "+p.subject(el))
		p.outputs(s)
		return
	}
	event := p.customEvent(el)
	s.listen = &listener{event: event, wait: outline.Map().Set("event", event.Get("event"))}
	s.events = append(s.events, outline.Map().Set("wait", s.listen.wait))
	if key != "" {
		cel, t := p.expression(s, toBegin, key, translate.Text)
		name := cmp.Or(camel(cel[strings.LastIndex(cel, ".")+1:]), "key")
		if name == "id" {
			name = "key"
		}
		s.listen.carry(name, t)
		s.listen.wait.Set("match", outline.Map().Put(name, "${"+cel+"}"))
	}
	s.open = true
	p.note(el, "waits for the custom event %s", event.Get("event"))
}

// listener is a wait for a custom event.
type listener struct{ event, wait *outline.Node }

// carry adds a field to the event.
func (l *listener) carry(name string, t value.Type) {
	spec := outline.Text(string(cmp.Or(t.Kind, value.String)))
	if t.Kind == value.Enum {
		spec = outline.Text(string(value.String))
	}
	if t.List {
		spec = outline.Map().Set("type", spec).Set("list", outline.Bare("true"))
	}
	l.event.Set("data", outline.Map().Merge(l.event.Get("data")).Set(name, spec))
}

// throwEvent gives the step a line if the event leads elsewhere than along its flows.
func (p *process) throwEvent(s *step) {
	switch el, trigger := s.from, p.trigger(s.from); {
	case trigger == nil:
	case trigger.Is("messageEventDefinition", "signalEventDefinition"):
		if what := cmp.Or(p.implementation(el), p.implementation(trigger)); what != "" && !strings.HasPrefix(what, "the message") {
			p.async(s, what)
			return
		}
		name := p.customEvent(el).Get("event")
		s.events = append(s.events, outline.Map().Set("raise", outline.Map().Set("event", name)))
		p.note(el, "raises the custom event %s, which a policy or a subscriber can pass on", name)
	case trigger.Is("linkEventDefinition"):
		p.followLink(s, trigger)
	case trigger.Is("terminateEventDefinition"):
		if all := trigger.Flag("engine:terminateAll", false); all || el.Parent == p.el || el.Parent.Flag("triggeredByEvent", false) {
			s.leadTo("", stop)
		} else if p.forks(el.Parent) {
			p.refuse(el, "ends the parallel branches of its subprocess, and only a whole instance can be stopped")
		}
	case trigger.Is("errorEventDefinition", "escalationEventDefinition"):
		p.throw(s, trigger)
	default:
		p.refuse(el, "has the result %s, which has no equivalent", triggerName(trigger))
	}
}

func (p *process) followLink(s *step, link *element) {
	name := cmp.Or(link.Get("name"), nameOf(s.from))
	i := slices.IndexFunc(s.from.Parent.Children, func(el *element) bool {
		if !el.Is("intermediateCatchEvent") {
			return false
		}
		other := p.trigger(el)
		return other.Is("linkEventDefinition") && (other == p.find(link.Child("target").Content()) || cmp.Or(other.Get("name"), nameOf(el)) == name)
	})
	if i < 0 {
		p.refuse(s.from, "has no link to go on at")
		s.leadTo("", end)
		return
	}
	s.leadTo("", p.part(s.from.Parent.Children[i]).in)
}

// race makes one step of an event-based gateway and the events after it.
func (p *process) race(s *step) {
	var messages []*element
	for _, flow := range p.outgoing[s.from] {
		el := p.target[flow]
		flow.Seen = true
		after := p.named(el)
		switch trigger := p.trigger(el); {
		case len(p.incoming[el]) > 1 || len(p.attached[el]) > 0:
			p.refuse(el, "follows an event-based gateway, so it can have no other flow to it and no boundary event")
		case trigger.Is("timerEventDefinition") && el.Is("intermediateCatchEvent"):
			p.escalate(s, p.timer(after, trigger).Set("repeat", nil), after)
		case el.Is("receiveTask") || el.Is("intermediateCatchEvent") && trigger.Is("messageEventDefinition", "signalEventDefinition"):
			messages = append(messages, el)
		default:
			p.refuse(el, "follows an event-based gateway, and is no message, signal or timer")
		}
		p.adopt(el, part{after, after})
	}
	switch {
	case len(messages) == 1:
		s.label = cmp.Or(s.label, nameOf(messages[0]))
		p.receive(s, messages[0])
		s.leadTo("", p.parts[messages[0]].in)
	case len(messages) == 0 || slices.ContainsFunc(messages, func(el *element) bool { return p.trigger(el).Is("signalEventDefinition") }):
		p.refuse(s.from, "must wait for one signal, or for messages, beside its timers")
	default:
		p.receiveOneOf(s, messages)
	}
}

// receiveOneOf waits for another system to say which message has come.
func (p *process) receiveOneOf(s *step, messages []*element) {
	which, names := p.newField("message", value.Type{Kind: value.Enum}), namerWithout(reservedFields)
	for _, el := range messages {
		word := names.take(cmp.Or(camel(p.subject(el)), "message"))
		which.t.Values = append(which.t.Values, word)
		s.leadTo(fmt.Sprintf("data.%s == %q", which.name, word), p.parts[el].in).label = p.subject(el)
	}
	s.label = cmp.Or(s.label, "Await a message")
	s.set(which, nil)
	p.async(s, "several messages: it must give "+which.name)
	s.edit(which)
}
