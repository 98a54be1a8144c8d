package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
)

// sideEvents returns the do list for what follows a timer that does not interrupt.
func (p *process) sideEvents(timer *element) *outline.Node {
	region, ok := p.regionAfter(timer)
	if !ok {
		return nil
	}
	if len(p.outgoing[timer]) > 0 && slices.ContainsFunc(region, p.needsActivity) {
		return p.sideProcess(timer)
	}
	var events []*outline.Node
	for _, el := range region {
		for _, flow := range p.outgoing[el] {
			flow.Seen = true
		}
		if el.Seen = true; el == timer || p.plainEnd(el) {
			if !p.native && el != timer {
				p.unnamed = append(p.unnamed, el)
			}
			continue
		}
		known := len(p.steps)
		s := p.node(el).in
		if p.steps = p.steps[:known]; s.human() || len(s.lines) > 0 || !s.keys.Empty() {
			p.refuse(timer, "does not interrupt, so it cannot lead to %s", describe(el))
		} else if s.worker != nil {
			s.worker.Put("async", cmp.Or(strings.Trim(s.worker.Get("async").String(), "?"), nameFor(s.label, el, "Step"))).Above = s.comments
		}
		events = append(events, s.events...)
	}
	return outline.List(events...)
}

func (p *process) plainEnd(el *element) bool { return el.Is("endEvent") && p.trigger(el) == nil }

// needsActivity reports whether a node is more than a server event in a row.
func (p *process) needsActivity(el *element) bool {
	flows := p.outgoing[el]
	return el.Is("task", "userTask", "manualTask", "subProcess") || strings.HasSuffix(el.Name, "Gateway") || len(p.attached[el]) > 0 || hasLoop(el) ||
		len(flows) > 1 || len(flows) == 1 && flows[0].Child("conditionExpression").Content() != "" ||
		len(p.incoming[el]) > 1 && !p.plainEnd(el) || p.trigger(el).Is("conditionalEventDefinition")
}

// regionAfter returns a timer and the nodes that follow it, and whether those keep apart from the rest of the process.
func (p *process) regionAfter(timer *element) (region []*element, apart bool) {
	inside := map[*element]bool{timer: true}
	region = []*element{timer}
	for i := 0; i < len(region); i++ {
		next := slices.Clone(p.attached[region[i]])
		for _, flow := range p.outgoing[region[i]] {
			next = append(next, p.target[flow])
		}
		for _, el := range next {
			if !inside[el] {
				inside[el], region = true, append(region, el)
			}
		}
	}
	for _, el := range region {
		shared := !p.plainEnd(el) && slices.ContainsFunc(p.incoming[el], func(flow *element) bool { return !inside[p.source[flow]] })
		leaves := el.Is("endEvent", "intermediateThrowEvent") && p.trigger(el) != nil && !p.trigger(el).Is("messageEventDefinition", "signalEventDefinition")
		if shared || leaves {
			p.refuse(timer, "does not interrupt, so what follows it must keep apart from the rest of the process, as %s does not", describe(el))
			return nil, false
		}
	}
	return region, true
}

// sideProcess makes a process of what follows a timer, since a do list has no people and no lines.
func (p *process) sideProcess(timer *element) *outline.Node {
	if p.native || len(p.processes) >= maxProcesses {
		p.refuse(timer, "does not interrupt, so it can only lead to a row of steps that need no person")
		return nil
	}
	child, first := newProcess(p.file, p.el), p.target[p.outgoing[timer][0]]
	child.label, child.aside = cmp.Or(p.signpost(first), nameOf(timer)), timer
	child.name = p.types.take(p.name + "_" + nameFor(child.label, first, "Aside"))
	p.processes = append(p.processes, child)
	child.declareFields()
	child.build()
	c := &call{step: p.step(timer), parent: p, child: child, with: outline.Map(), into: outline.Map()}
	spec := outline.Map().Put("process", child.name)
	p.calls = append(p.calls, func() {
		child.fields = slices.DeleteFunc(child.fields, func(f *field) bool { return len(f.readings) == 0 && !f.written })
		c.shareAll(true, true)
		spec.Set("with", c.with.OrNil()).Set("into", c.into.OrNil())
	})
	p.note(timer, "starts the subprocess %s, which works on a copy of the data and hands back what it writes", child.name)
	return outline.List(outline.Map().Set("subprocess", spec))
}
