package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/value"
)

// done is the action of a task that decides nothing.
const done = "done"

var assent = regexp.MustCompile(`(?i)^(yes|ja|oui|s[ií]|ok|approved?|accept(ed)?)$`)

// decisionTask makes a step that only routes into a task for whoever has its lane.
func (p *process) decisionTask(s *step) {
	s.label = cmp.Or(s.label, "Decide")
	s.worker = outline.Map().Put("client", "?").Set("actions", outline.Texts(done))
	s.events = append(s.events, s.worker)
	s.keys.Set("destinations", p.laneDestinations(s.from))
}

// action returns an action's name, and its entry in a list of actions.
func action(names namer, label string) (string, *outline.Node) {
	name := names.take(cmp.Or(camel(label), "option"))
	if label == "" || strings.EqualFold(name, label) {
		return name, outline.Text(name)
	}
	return name, outline.Map().Put("name", name).Put("label", label)
}

func actionName(entry *outline.Node) string { return cmp.Or(entry.Get("name"), entry).String() }

// offerChoices gives a task an action for each line that a person must pick.
func (p *process) offerChoices(s *step) {
	if !slices.ContainsFunc(s.lines, func(l *line) bool { return !l.chosen }) {
		slices.SortStableFunc(s.lines, func(a, b *line) int {
			return len(assent.FindAllString(b.label, 1)) - len(assent.FindAllString(a.label, 1))
		})
		s.worker.Set("actions", nil)
	}
	names := namerWithout("total")
	for _, entry := range s.worker.Get("actions").Items() {
		names.take(actionName(entry))
	}
	for _, l := range s.lines {
		if l.chosen {
			name, entry := action(names, l.label)
			l.outcome, l.chosen, l.label = name, false, ""
			s.worker.Append("actions", entry)
		}
	}
	if s.question != s.label {
		s.worker.Put("instructions", strings.TrimSpace(s.worker.Get("instructions").String()+"\n"+escape(s.question)))
	}
	s.question = ""
}

// followDrawing makes the actions of an exported task agree with its flows, which may have been renamed or removed.
func (p *process) followDrawing(s *step) {
	if !s.human() || s.keys.Get("outcomes") != nil {
		return
	}
	var kept []*outline.Node
	for _, entry := range s.worker.Get("actions").Items() {
		name, routed := actionName(entry), len(s.lines) == 0
		for _, l := range s.lines {
			routed = routed || l.outcome == "" || l.outcome == name
			if l.outcome == name && l.when == "" && l.label != "" {
				if l.label != name && l.label != oneLine(entry.Get("label").String()) {
					entry = outline.Map().Put("name", name).Merge(entry).Put("label", l.label)
				}
				l.label = ""
			}
		}
		if routed {
			kept = append(kept, entry)
		} else {
			p.note(s.from, "loses the action %s, since no flow leads on from that", name)
		}
	}
	s.worker.Set("actions", outline.List(kept...))
}

// chooseSome lets a person pick one or more of the flows that have no condition.
func (p *process) chooseSome(s *step, exits []*exit, free func(*exit) bool) {
	f, names := p.newField(cmp.Or(camel(s.question), "choice"), value.Type{Kind: value.Enum, List: true}), namerWithout(reservedFields)
	var meanings []string
	for _, e := range exits {
		if free(e) {
			label := cmp.Or(e.label, p.signpost(p.target[e.flow]))
			word := names.take(cmp.Or(camel(label), "option"))
			f.t.Values, meanings = append(f.t.Values, word), append(meanings, word+": "+label)
			e.when = fmt.Sprintf("%q in data.%s", word, f.name)
		}
	}
	f.keys.Put("label", s.question).Put("description", strings.Join(meanings, "; "))
	if !slices.ContainsFunc(exits, func(e *exit) bool { return e.otherwise }) {
		f.keys.Set("min", outline.Bare("1"))
	}
	p.decisionTask(s)
	s.question = ""
	s.edit(f)
	s.demand(f)
}
