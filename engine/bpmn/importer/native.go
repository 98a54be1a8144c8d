package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
)

// This file reads the extensions of Routeslip's own exports. What the drawing says outranks them.

// Limits on one extension.
const (
	maxKeys      = 5000
	maxKeysBytes = 128 << 10
)

// keysOf returns the YAML in one of an element's extensions, or nil.
func (p *process) keysOf(el *element, name string) *outline.Node {
	holder := extension(el, name)
	if holder.Content() == "" || !p.mayEmbed(holder) {
		return nil
	}
	if len(holder.Text) > maxKeysBytes {
		p.refuse(el, "has a %s of more than %d KB", name, maxKeysBytes>>10)
		return nil
	}
	keys, err := outline.Parse(holder.Content())
	if err != nil {
		p.refuse(el, "has a %s that cannot be read: %v", name, err)
	}
	size := 0
	keys.Walk(func(n *outline.Node) {
		size++
		if to := n.Get("goTo").String(); to != "" {
			p.goTos = append(p.goTos, to)
		}
	})
	if size > maxKeys {
		p.refuse(el, "has a %s of more than %d values", name, maxKeys)
		return nil
	}
	return keys
}

// restore gives a step what an export says of its node, and reports whether that was an event.
func (p *process) restore(s *step) bool {
	el := s.from
	if s.mark = extension(el, bpmn.Activity).Get("name"); s.mark == "" {
		return false
	}
	shown, keys := s.label, p.keysOf(el, bpmn.Activity)
	if s.label = keys.Take("label").String(); keys != nil {
		s.keys = keys
	}
	var event *outline.Node
	if !strings.HasSuffix(el.Name, "Gateway") {
		event = p.keysOf(el, bpmn.Keys)
	}
	kind := bpmn.KindOf(event)
	if event != nil && bpmn.Elements[kind] != el.Name && (kind != "client" || !el.Is("task", "manualTask")) {
		p.note(el, "is no longer a %s event, so it loses that event's keys", kind)
		event, s.mark, s.label = nil, "", shown
	}
	if event != nil {
		p.restoreEvent(s, event, kind)
	}
	switch {
	case event != nil && kind == "client":
		if event.Set("label", nil); shown != event.Get("client").String() {
			event.Put("label", shown)
		}
	case keys != nil:
		if shown != s.mark {
			s.label = shown
		}
	case event == nil || shown == bpmn.Title(event):
	case kind == "async":
		event.Put("async", cmp.Or(shown, "?"))
	default:
		event.Beside = shown
	}
	return event != nil
}

func (p *process) restoreEvent(s *step, event *outline.Node, kind string) {
	el, spec := s.from, event.Get(kind)
	s.events = append(s.events, event)
	switch trigger := p.trigger(el); {
	case kind == "client":
		s.worker = event.Put("instructions", p.documentation(el))
		p.assign(s)
	case kind == "script":
		event.Put("script", cmp.Or(el.Child("script"), &element{}).Text)
	case kind == "wait" && trigger.Is("timerEventDefinition"):
		event.Set("wait", p.moment(s, trigger))
	case !spec.IsMap():
	case kind == "subprocess":
		spec.Put("process", el.Get("calledElement")).Lead("process")
	case kind == "wait" || kind == "raise":
		spec.Put("event", p.subject(el)).Lead("event")
	}
}

// followProcessJumps reads where the escalations and the handler of the process lead, each of which is drawn as a link.
func (p *process) followProcessJumps() {
	for _, el := range p.el.Children {
		if !el.Is("intermediateCatchEvent") || !p.trigger(el).Is("linkEventDefinition") {
			continue
		}
		keys, escalations := p.keysOf(el, bpmn.Keys), p.top.keys.Get("escalations").Items()
		holder := p.top.keys.Get("onError").Get("then")
		if i, err := strconv.Atoi(keys.Get("escalation").String()); err == nil && i >= 0 && i < len(escalations) {
			holder = escalations[i]
		}
		if keys != nil && holder.IsMap() {
			link := p.step(el)
			p.adopt(el, part{link, link})
			p.top.jumpTo(holder, link)
		}
	}
}

// followGoTos takes in the activities to which only the keys of an export lead.
func (p *process) followGoTos() {
	for len(p.goTos) > 0 {
		name := p.goTos[0]
		p.goTos = p.goTos[1:]
		if i := slices.IndexFunc(p.el.Children, func(el *element) bool {
			return isFlowNode(el) && extension(el, bpmn.Activity).Get("name") == name
		}); i >= 0 {
			p.top.jumpTo(outline.Map(), p.part(p.el.Children[i]).in)
		}
	}
}

var needs = regexp.MustCompile(`settings\.\w+|\b(?:calendar|event|object|process): \w+|require\([^)]*\)`)

// noteNeeds lists what an exported process uses of its project.
func (p *process) noteNeeds(document *outline.Node) {
	found := needs.FindAllString(document.Flat(), -1)[1:] // after its own name
	if found = slices.Compact(slices.Sorted(slices.Values(found))); len(found) > 0 {
		p.note(p.el, "uses what its project defines, so keep it there: %s", strings.ReplaceAll(strings.Join(found, ", "), ": ", " "))
	}
}
