package definition

import (
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

var (
	activityKeys = keysOf("activity", "description destinations exclude slots data events lines",
		"precede order outcomes split join escalations allow onError")
	destinationKeys = keysOf("destination", "to when", "weight")
	lineKeys        = keysOf("line", "outcome when to", "")
)

func (r *processReader) readActivity(a *Activity, n *node) {
	r.object(n, activityKeys)
	a.Description = r.text(n.get("description"))
	if slots := n.get("slots"); slots != nil && r.text(slots) != "1" {
		r.unbuilt(slots, `"slots" other than 1`)
	}
	var fieldNodes []*node
	a.Fields, fieldNodes = r.datafields(n.get("data"), activityFieldKeys)
	r.defaults(r.env, a.Fields, fieldNodes)
	for _, f := range a.Fields {
		if r.Fields.Get(f.Name) != nil {
			r.Add(f.Pos, "%s is already a datafield of the process", f.Name)
		}
	}
	for _, item := range r.list(n.get("destinations")) {
		a.Destinations = append(a.Destinations, r.destination(item))
	}
	for _, item := range r.list(n.get("exclude")) {
		a.Exclude = append(a.Exclude, r.principalTemplate(item))
	}
	env, outcomes := r.readEvents(a, r.list(n.get("events")))
	if clients := a.ClientEvents(); len(clients) > 0 && len(a.Destinations) == 0 {
		r.Add(a.Pos, "%s has the client event %s, so it needs destinations", a.Name, clients[0].Name)
	}
	for _, item := range r.list(n.get("lines")) {
		a.Lines = append(a.Lines, r.line(env, r.object(item, lineKeys), outcomes))
	}
}

func (r *processReader) destination(n *node) Destination {
	if n.kind != mapNode || len(n.keys) == 1 && (n.get("group") != nil || n.get("title") != nil) {
		return Destination{To: r.principalTemplate(n)}
	}
	if r.object(n, destinationKeys).get("to") == nil {
		r.Add(n.pos, `a destination needs "to"`)
	}
	r.valued(n, "when")
	return Destination{To: r.principalTemplate(n.get("to")), When: r.condition(r.env, n.get("when"))}
}

func (r *processReader) principalTemplate(n *node) *rule.Template {
	template := r.template(r.env, n)
	if template == nil {
		return nil
	}
	if _, ok := template.Constant(); ok {
		r.checked(n, directory.Principal)
	} else if x := template.Sole(); x != nil && x.Fits(value.Type{Kind: value.String, List: true}) != nil {
		if err := x.Fits(value.Type{Kind: value.String}); err != nil {
			r.Add(n.pos, "%v, such as a user's id", err)
		}
	}
	return template
}

func (r *processReader) line(env *rule.Env, n *node, outcomes []string) Line {
	line := Line{Outcome: r.text(n.get("outcome")), When: r.condition(env, n.get("when"))}
	if line.Outcome != "" && !slices.Contains(outcomes, line.Outcome) {
		if len(outcomes) == 0 {
			r.Add(n.get("outcome").pos, "the outcome %q cannot occur: this activity has no client event", line.Outcome)
		} else {
			r.Add(n.get("outcome").pos, "the outcome %q cannot occur: the actions are %s", line.Outcome, strings.Join(outcomes, ", "))
		}
	}
	r.valued(n, "when", "outcome")
	if to := n.get("to"); to != nil {
		line.To = r.targets(to, "to")
	} else {
		r.Add(n.pos, `a line needs "to"`)
	}
	return line
}
