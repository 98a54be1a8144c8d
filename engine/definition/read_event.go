package definition

import (
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// DefaultPlatform is where a task is done if its client event names no platform.
const DefaultPlatform = "WEB"

// PriorityField checks the priority of a task.
var PriorityField = &value.Field{Name: "priority", Type: value.Type{Kind: value.Int}, Required: true}

var (
	eventKinds = keysOf("event", "client set", "script email http call subprocess wait async raise")
	clientKeys = keysOf("client event", "client description actions edit instructions priority platforms", "due notify onError")
	setKeys    = keysOf("set event", "set", "each onError")
	actionKeys = keysOf("action", "name label require", "")
)

// readEvents returns the names in scope after the last event, and the outcomes.
func (r *processReader) readEvents(a *Activity, nodes []*node) (env *rule.Env, outcomes []string) {
	env = r.env
	var previous *ClientEvent
	for _, n := range nodes {
		switch {
		case n.get("client") != nil:
			if previous != nil && len(previous.Actions) > 1 {
				r.Add(previous.Pos, "only the last client event of an activity may have more than one action")
			}
			previous, outcomes = r.clientEvent(env, a, r.object(n, clientKeys)), nil
			for _, action := range previous.Actions {
				outcomes = append(outcomes, action.Name)
			}
			a.Events, env = append(a.Events, previous), activityEnv(r.names, a, outcomes)
		case n.get("set") != nil:
			a.Events = append(a.Events, r.setEvent(env, r.object(n, setKeys).get("set")))
		default:
			r.unknownEvent(n)
		}
	}
	return env, outcomes
}

func (r *processReader) unknownEvent(n *node) {
	for _, key := range n.keys {
		if slices.Contains(eventKinds.unbuilt, key.Text) {
			r.unbuilt(key, "the event \""+key.Text+"\"")
			return
		}
	}
	if len(n.keys) == 0 || slices.Contains(eventKinds.known, n.keys[0].Text) {
		r.Add(n.pos, `an event is "client: Name" or "set: { field: value }"`)
		return
	}
	r.unknown(n.keys[0], "event", slices.Concat(eventKinds.known, eventKinds.unbuilt))
}

func (r *processReader) setEvent(env *rule.Env, n *node) *SetEvent {
	set := &SetEvent{}
	for key, item := range r.entries(n) {
		if f := r.fieldNamed(key); f != nil {
			r.written[f] = true
			set.Assignments = append(set.Assignments, Assignment{f, r.formula(env, item, &f.Field)})
		}
	}
	return set
}

func (r *processReader) clientEvent(env *rule.Env, a *Activity, n *node) *ClientEvent {
	e := &ClientEvent{
		Name: r.name(n.get("client"), "a client event"), Description: r.text(n.get("description")),
		Pos: n.get("client").pos, Activity: a,
		// These follow the data while the task is open, so they see only the process's names.
		Instructions: r.shown(r.env, n.get("instructions"), "instructions"),
		Platforms:    r.platforms(n.get("platforms")),
		Priority:     r.formula(env, n.get("priority"), PriorityField),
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
		if f := r.fieldNamed(item); f != nil && !slices.Contains(e.Edit, f.Name) {
			r.written[f], e.Edit = true, append(e.Edit, f.Name)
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
