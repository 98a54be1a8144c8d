package definition

import (
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// DefaultPlatform is where a task is done if its client event names no platform.
const DefaultPlatform = "WEB"

// PriorityField checks the priority of a task.
var PriorityField = &value.Field{Name: "priority", Type: value.Type{Kind: value.Int}, Required: true}

var (
	clientKeys = keysOf[format.ClientEvent]("client event")
	actionKeys = keysOf[format.Action]("action")
)

func (r *processReader) clientEvent(env *rule.Env, a *Activity, n *node) *ClientEvent {
	e := &ClientEvent{
		EventBase: EventBase{Title: n.get("client").Text, Pos: n.get("client").pos},
		Name:      r.name(n.get("client"), "a client event"), Label: r.text(n.get("label")), Description: r.text(n.get("description")), Activity: a,
		Due: r.deadline(env, n.get("due"), deadlineKeys),
		// These follow the data while the task is open, so they see only the process's names.
		Instructions: r.shown(r.env, n.get("instructions"), "instructions"),
		Platforms:    r.platforms(n.get("platforms")),
		Priority:     r.formula(env, n.get("priority"), PriorityField),
		Notify:       r.flag(n.get("notify"), false),
	}
	if e.Priority != nil {
		r.checkShown(e.Priority.Reads(), n.get("priority"), "a priority")
	}
	if first := r.clientEvents[e.Name]; first != nil {
		r.Add(e.Pos, "the client event %s is already on line %d", e.Name, first.Pos.Line)
	}
	r.clientEvents[e.Name] = e
	for _, item := range r.list(n.get("edit")) {
		if a.Fields.Get(item.Text) != nil {
			continue // an activity's own fields can always be written
		}
		if f := r.writable(item); f != nil && !slices.Contains(e.Edit, f.Name) {
			e.Edit = append(e.Edit, f.Name)
		}
	}
	for _, item := range r.list(n.get("actions")) {
		action := r.action(e, item)
		if e.Action(action.Name) != nil {
			r.Add(action.Pos, "the action %s is listed twice", action.Name)
		}
		e.Actions = append(e.Actions, action)
	}
	if len(e.Actions) == 0 {
		r.Add(e.Pos, "%s needs actions", e.Name)
	}
	return e
}

func (r *processReader) action(e *ClientEvent, n *node) *Action {
	if n.kind != mapNode {
		return &Action{Name: r.name(n, "an action"), Pos: n.pos}
	}
	if r.object(n, actionKeys).get("name") == nil {
		r.Add(n.pos, "an action needs a name")
	}
	action := &Action{Name: r.name(n.get("name"), "an action"), Label: r.text(n.get("label")), Pos: n.pos}
	for _, item := range r.list(n.get("require")) {
		name := r.text(item)
		if !slices.Contains(e.Edit, name) && e.Activity.Fields.Get(name) == nil && r.fieldNamed(item) != nil {
			r.Add(item.pos, "%s requires %s, so it must be in edit", action.Name, name)
		}
		action.Require = append(action.Require, name)
	}
	return action
}

func (r *processReader) platforms(n *node) (platforms []Platform) {
	if n == nil {
		return []Platform{{Label: DefaultPlatform}}
	}
	labels := n.keys
	if n.kind != mapNode {
		labels = r.list(n)
	}
	for i, label := range labels {
		p := Platform{Label: r.text(label)}
		if n.kind == mapNode && n.items[i].kind != nullNode {
			p.URL = r.shown(r.env, n.items[i], "a form URL")
		}
		if slices.ContainsFunc(platforms, func(q Platform) bool { return strings.EqualFold(p.Label, q.Label) }) {
			r.Add(label.pos, "the platform %s is listed twice", p.Label)
		}
		platforms = append(platforms, p)
	}
	if len(platforms) == 0 {
		r.Add(n.pos, "platforms must not be empty")
	}
	return platforms
}
