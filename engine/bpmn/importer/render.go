package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
)

var oneLine, escape = bpmn.OneLine, translate.Escape

// render returns the document of the process.
func (p *process) render() *outline.Node {
	p.steps = p.ordered()[1:]
	if p.native {
		slices.SortStableFunc(p.steps, func(a, b *step) int { return a.from.Line - b.from.Line })
	}
	p.nameSteps()
	activities := outline.Map()
	for _, s := range append(p.steps, p.top) {
		for _, j := range s.jumps {
			j.holder.Put("goTo", j.to.name)
		}
	}
	for _, s := range p.steps {
		activities.Set(s.name, p.activity(s))
	}
	document := outline.Map().Put("process", p.name).Merge(p.top.keys)
	if p.label != p.name {
		document.Put("label", p.label)
	}
	if p.aside != nil {
		document.Set("access", outline.Map().Set("start", outline.None()))
	} else if starters := p.starters(); starters != nil {
		document.Set("access", outline.Map().Merge(document.Get("access")).Set("start", starters))
	}
	if p.aside == nil {
		document.Put("description", p.documentation(p.el))
	}
	if start := p.top.lines[0].to; len(start) > 1 || start[0].step != p.steps[0] {
		document.Set("start", targets(start))
	}
	document.Set("data", p.renderFields()).Lead("process", "label", "description", "folio", "access", "data").Set("activities", activities)
	document.Origin, document.Above, activities.Block = p.el, p.heading(), true
	return document
}

// heading keeps the names that have no place in the process.
func (p *process) heading() []string {
	var names []string
	slices.SortStableFunc(p.unnamed, func(a, b *element) int { return a.Line - b.Line })
	for _, el := range p.unnamed {
		if name := "\"" + nameOf(el) + "\" (" + el.Name + ")"; nameOf(el) != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	heading := p.top.comments
	for some := range slices.Chunk(names, 3) {
		heading = append(heading, "Needs no activity: "+strings.Join(some, ", "))
	}
	return heading
}

// nameSteps names the activities and their client events. Those of an export keep the names that they had.
func (p *process) nameSteps() {
	activities, clients, marks := namerWithout("end stop"), namerWithout(reservedClients), map[string]bool{}
	for _, s := range p.steps {
		if s.mark != "" && !marks[s.mark] {
			s.name, marks[s.mark], activities[strings.ToLower(s.mark)] = s.mark, true, true
		}
	}
	var unnamed []func()
	for _, s := range p.steps {
		wanted := cmp.Or(pascal(s.mark), nameFor(s.label, s.from, defaultName(s)))
		if s.name == "" && pascal(s.label) == "" && s.label != "" && len(s.label) < 100 {
			s.name = activities.take(s.label) // in another script, which only the API cannot take
		} else if s.name == "" {
			s.name = activities.take(wanted)
			wanted = s.name
		}
		for _, event := range s.events {
			switch client := event.Get("client").String(); {
			case event.Get("async").String() == "?":
				event.Put("async", s.name)
			case client == "?" || marks["client "+client]:
				unnamed = append(unnamed, func() { event.Put("client", clients.take(wanted)) })
			case client != "":
				marks["client "+client], clients[strings.ToLower(client)] = true, true
			}
		}
	}
	for _, name := range unnamed {
		name()
	}
}

func defaultName(s *step) string {
	switch {
	case s.human():
		return "Work"
	case len(s.events) > 0:
		return "Step"
	case s.join != "":
		return "Join"
	case s.straight() && s.lines[0].to[0].ends():
		return "Finish"
	}
	return "Route"
}

func (p *process) activity(s *step) *outline.Node {
	clients := slices.DeleteFunc(slices.Clone(s.events), func(e *outline.Node) bool { return e.Get("client") == nil })
	if len(clients) == 1 && s.label == "" {
		s.label = clients[0].Take("label").String()
	}
	a := outline.Map().Put("join", s.join).Merge(s.keys).Set("events", outline.List(s.events...))
	if s.label != s.name || len(clients) == 1 && clients[0].Get("client").String() != s.name {
		a.Put("label", s.label)
	}
	if s.human() && len(s.require) > 0 {
		for _, entry := range s.worker.Take("actions").Items() {
			if name := actionName(entry); !slices.Contains(s.failures, name) {
				entry = outline.Map().Put("name", name).Merge(entry).Set("require", outline.Texts(s.require...))
			}
			s.worker.Append("actions", entry)
		}
	}
	for _, event := range s.events {
		event.Block = event.Get("client") == nil
	}
	for _, client := range clients {
		client.Lead("client", "label", "description", "instructions", "edit", "actions")
	}
	if s.splitAll {
		a.Put("split", "all")
	}
	if !s.straight() || s.lines[0].to[0].step != end {
		a.Set("lines", p.lines(s))
	}
	for _, key := range []string{"events", "lines", "escalations", "outcomes", "data"} {
		if n := a.Get(key); n != nil {
			n.Block = len(n.Items()) > 1 || key != "lines"
		}
	}
	a.Origin, a.Above, a.Block = s.from, s.comments, len(s.events) > 0
	return a.Lead("label", "description", "join", "precede", "destinations", "exclude", "slots", "order", "data", "events", "outcomes", "escalations")
}

func (p *process) lines(s *step) *outline.Node {
	var items []*outline.Node
	for _, l := range s.lines {
		item := outline.Map().Put("outcome", l.outcome).Put("when", l.when).Set("to", targets(l.to))
		if l.label != l.outcome && l.label != bpmn.LineName(l.outcome, l.when) {
			item.Beside = l.label
		}
		items = append(items, item)
	}
	lines := outline.List(items...)
	if lines != nil && s.question != s.label {
		lines.Beside = s.question
	}
	return lines
}

func targets(to []target) *outline.Node {
	var names []string
	for _, t := range to {
		names = append(names, t.name)
	}
	if len(names) == 1 {
		return outline.Text(names[0])
	}
	return outline.Texts(names...)
}
