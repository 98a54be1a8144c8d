package definition

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/value"
)

var (
	eventTypeKeys  = keysOf[format.CustomEvent]("event")
	eventFieldKeys = keysOf[format.EventField]("event field")
	policyKeys     = keysOf[format.Policy]("policy")
)

// transient begins the process that stands behind an event or a policy.
func (r *reader) transient(doc *node, kind, prefix string) (_ *processReader, title string) {
	title = r.name(doc.get(kind), "the "+kind)
	return r.newProcess(doc, prefix+title, doc.get(kind).pos), title
}

func (r *reader) eventType(doc *node) *EventType {
	r.object(doc, eventTypeKeys)
	reading, title := r.transient(doc, "event", EventPrefix)
	if slices.Contains(builtinKinds(), title) {
		r.Add(reading.Pos, "%s is a built-in kind of event", title)
	}
	var nodes []*node
	reading.Fields, nodes = r.fields(doc.get("data"), eventFieldKeys)
	reading.scope = processScope(reading.Process, r.shared)
	reading.env = reading.scope.env()
	r.defaults(reading.env, reading.Fields, nodes)
	reading.fieldRules(reading.env, reading.Fields, nodes)
	reading.readChecks(doc.get("checks"))
	access := r.object(doc.get("access"), keysOf[format.EventAccess]("access"))
	reading.Access = Access{Start: append([]string{}, r.right(access, "raise")...), View: r.right(access, "view")}
	e := &EventType{Lineage: NewLineage([]*Version{{reading.Process, 1}}), Title: title}
	e.Inbound = r.inbound(doc, e)
	if r.shared != nil && r.shared.Events[title] != nil {
		for _, f := range e.Fields() {
			if was := r.shared.Events[title].Fields().Get(f.Name); was != nil {
				r.keepsType(f.Pos, f.Name, was.Type, f.Type)
			}
		}
	}
	return e
}

func (r *reader) keepsType(at Position, path string, was, now value.Type) {
	if was.Kind != now.Kind || was.List != now.List {
		r.Add(at, "%s cannot change its type to %s: the log may hold events with %s", path, now, was)
		return
	}
	for _, f := range now.Fields {
		if old := was.Field(f.Name); old != nil {
			r.keepsType(at, path+"."+f.Name, old.Type, f.Type)
		}
	}
}

// checkListens keeps an event from losing a field that a version matches by, since its instances would wait for ever.
func (r *reader) checkListens(catalog Catalog) {
	for _, name := range slices.Sorted(maps.Keys(catalog)) {
		for _, v := range catalog[name].Versions {
			for _, e := range v.Listens {
				for _, key := range e.Keys {
					if event := r.shared.Events[e.Title]; event != nil && event.Fields().Get(key) == nil {
						r.Add(event.Newest.Pos, "%s cannot lose %s: version %d of %s matches by it", e.Title, key, v.Number, name)
					}
				}
			}
		}
	}
}

func builtinKinds() []string {
	return append(slices.Clip(InstanceKinds), ObjectChangedKind, CustomKind, ScheduledKind)
}

// eventName is `event` in a rule, with data of a type.
func eventName(data value.Type) *value.Field {
	return objectOf("event", scalar("kind", value.String), scalar("name", value.String), scalar("cursor", value.String), scalar("at", value.DateTime),
		scalar("actor", value.User), scalar("process", value.String), scalar("task", value.String), &value.Field{Name: "data", Type: data})
}

// eventNamed returns the custom event that n names. It is nil in a stored process.
func (r *reader) eventNamed(n *node) *EventType {
	if r.shared == nil || !r.isText(n) {
		return nil
	}
	if r.shared.Events[n.Text] == nil {
		r.unknown(n, "event", slices.Sorted(maps.Keys(r.shared.Events)))
	}
	return r.shared.Events[n.Text]
}

func dataOf(e *EventType) value.Type {
	if e == nil {
		return anyJSON.Type
	}
	return e.Fields().Type()
}

func (r *reader) policy(doc *node, b *Bus, catalog Catalog) *Policy {
	r.object(doc, policyKeys)
	reading, title := r.transient(doc, "policy", PolicyPrefix)
	p := &Policy{Title: title, Retry: r.count(doc.get("retry"), 0, maxRetry, defaultRetry)}
	event := r.trigger(p, doc, b, catalog)
	reading.inPolicy = true
	if source := catalog[p.Subject]; source == nil {
		reading.Fields, _ = r.fields(doc.get("data"), keysOf[format.Typed]("policy field"))
	} else {
		for _, f := range source.Data {
			reading.Fields = append(reading.Fields, &Field{Field: value.Field{Name: f.Name, Type: f.Type}})
		}
		if reading.readOnly = true; doc.get("data") != nil {
			r.Add(doc.get("data").pos, "with process, data is that of the instance")
		}
	}
	reading.scope = processScope(reading.Process, r.shared).with(eventName(dataOf(event)))
	reading.env = reading.scope.env()
	if r.valued(doc, "when"); len(r.list(doc.get("do"))) == 0 {
		r.Add(doc.pos, "a policy needs something to do")
	}
	do := &Activity{Name: "do", Events: reading.events(place{scope: reading.scope, path: "do"}, place{}, doc.get("do"))}
	if written := r.list(doc.get("do")); len(written) == len(do.Events) { // else it has faults
		for i, e := range do.Events {
			sum := sha256.Sum256(written[i].canonical(nil))
			p.Steps = append(p.Steps, PolicyStep{reading.kindOfEvent(written[i]) + " " + e.Base().Title, hex.EncodeToString(sum[:8])})
		}
	}
	when := &Activity{Name: "when", Lines: []Line{{When: r.condition(reading.env, doc.get("when")), To: []*Activity{do}}, {}}}
	reading.Start, reading.Activities, reading.activities = []*Activity{when}, []*Activity{when, do}, map[string]*Activity{"when": when, "do": do}
	reading.seal()
	for _, e := range reading.subprocesses {
		if r.shared != nil && catalog[e.Process] == nil {
			r.Add(e.Pos, "there is no process %s to start", e.Process)
		}
	}
	p.Lineage = NewLineage([]*Version{{reading.Process, 1}})
	return p
}

// trigger reads what sets a policy off, and returns it if it is a custom event.
func (r *reader) trigger(p *Policy, doc *node, b *Bus, catalog Catalog) *EventType {
	n, process, object := r.needs(doc, "a policy", "event"), doc.get("process"), doc.get("object")
	p.Trigger = r.text(n)
	switch {
	case p.Trigger == "":
	case b.Events[p.Trigger] != nil:
		p.Subject = EventPrefix + p.Trigger
	case !slices.Contains(builtinKinds(), p.Trigger):
		r.unknown(n, "event", slices.Concat(slices.Sorted(maps.Keys(b.Events)), builtinKinds()))
	}
	r.valued(doc, "process", "object")
	if process != nil {
		if p.Subject = r.text(process); !slices.Contains(InstanceKinds, p.Trigger) {
			r.Add(process.pos, "process goes only with a kind of event that processes record, such as INSTANCE_COMPLETED")
		} else if catalog[p.Subject] == nil {
			r.unknown(process, "process", slices.Sorted(maps.Keys(catalog)))
		}
	}
	if object != nil {
		if p.Subject = ObjectPrefix + r.text(object); p.Trigger != ObjectChangedKind {
			r.Add(object.pos, "object goes only with the event %s", ObjectChangedKind)
		} else if r.shared != nil {
			r.objectNamed(object, r.shared.Objects)
		}
	}
	return b.Events[p.Trigger]
}

// startEvent is a policy's subprocess, for which it never waits.
func (r *processReader) startEvent(at place, n *node) *SubprocessEvent {
	e := r.subprocessEvent(at, n)
	e.Wait, e.As = false, r.template(at.scope.env(), n.get("as"))
	return e
}

func (r *processReader) raiseEvent(at place, n *node) *RaiseEvent {
	name, with := r.needs(n, "a raise", "event"), n.get("with")
	e := &RaiseEvent{EventBase: EventBase{Title: r.text(name)}, With: r.with(at, with)}
	if event := r.eventNamed(name); event != nil {
		r.checkWith(call{e.Title, n, at.scope}, event.Fields())
	}
	return e
}

func (r *processReader) listenEvent(at place, n *node) *ListenEvent {
	r.valued(r.object(n, keysOf[format.Listen]("wait")), "match")
	e, event := &ListenEvent{EventBase: EventBase{Title: r.text(n.get("event"))}}, r.eventNamed(n.get("event"))
	heard := at.in("heard", eventName(dataOf(event)))
	e.Into = r.into(heard, n.get("into"))
	switch match := n.get("match"); {
	case match == nil:
	case match.kind == scalarNode:
		bare := *match
		if inner, filled := strings.CutPrefix(match.Text, "${"); filled {
			bare.Text, bare.textColumn = strings.TrimSuffix(inner, "}"), 0
		}
		e.Rule = r.condition(heard.scope.env(), &bare)
	default:
		e.Match = r.with(at, match)
		for _, key := range match.keys {
			e.Keys = append(e.Keys, key.Text)
		}
		if slices.Sort(e.Keys); event != nil {
			r.part(at.scope.env(), match, dataOf(event))
		}
	}
	r.Listens = append(r.Listens, e)
	return e
}
