package definition

import (
	"regexp"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// MaxSlots bounds the people who get a task of their own in one activity.
const MaxSlots = 5000

// WeightField checks the weight of a destination.
var WeightField = &value.Field{Name: "weight", Type: value.Type{Kind: value.Int}, Required: true, Min: int64(0)}

var (
	activityKeys    = keysOf[format.Activity]("activity")
	destinationKeys = keysOf[format.Destination]("destination")
	lineKeys        = keysOf[format.Line]("line")

	// usesSlots finds, in an activity's canonical form, `slots` other than as a key, the key `each`, or a module that might use them.
	usesSlots = regexp.MustCompile(`slots(?:[^"]|"[^:])|"each":|require\s*\(`)
)

func (r *processReader) readActivity(a *Activity, n *node) {
	r.object(n, activityKeys)
	r.valued(n, "precede")
	a.Label, a.Description, a.Precede = r.text(n.get("label")), r.text(n.get("description")), r.condition(r.env, n.get("precede"))
	a.SplitAll = r.choice(n.get("split"), "split", activityKeys.words("split")...) == "all"
	a.Join = Join(r.choice(n.get("join"), "join", activityKeys.words("join")...))
	r.readSlots(a, n)
	r.readAllow(a, n.get("allow"))
	var fieldNodes []*node
	a.Fields, fieldNodes = r.datafields(n.get("data"), activityFieldKeys)
	r.defaults(r.env, a.Fields, fieldNodes)
	for _, f := range a.Fields {
		if r.Fields.Get(f.Name) != nil {
			r.Add(f.Pos, "%s is already a datafield of the process", f.Name)
		}
	}

	actions, outcomes := r.wordsOf(n)
	r.fieldRules(r.scope.with(outcomeOf(actions), slotOf("slot", a)).env(), a.Fields, fieldNodes)
	before := place{scope: r.scope, activity: a, path: a.Name}
	after := place{scope: r.scope.with(roundNames(a, actions, outcomes)...), activity: a, path: a.Name}
	a.Events = r.events(before, after, n.get("events"))
	a.Escalations, a.OnError = r.escalations(after, n.get("escalations")), r.handler(after, n.get("onError"))
	env := after.scope.env()
	for key, item := range r.entries(n.get("outcomes")) {
		a.Outcomes = append(a.Outcomes, Outcome{key.Text, r.condition(env, item)})
	}
	for _, item := range r.list(n.get("lines")) {
		a.Lines = append(a.Lines, r.line(env, r.object(item, lineKeys), outcomes))
	}
	a.KeepsSlots = len(a.ClientEvents()) > 1 || usesSlots.Match(n.canonical(nil))
	r.checkClientEvents(a, n)
}

// wordsOf finds, ahead of the rules that use them, the actions of an activity's
// client events and the outcomes that it can have.
func (r *processReader) wordsOf(n *node) (actions, outcomes []string) {
	for _, event := range r.list(n.get("events")) {
		if event.get("client") == nil {
			continue
		}
		outcomes = nil
		for _, action := range r.list(event.get("actions")) {
			if name := action.get("name"); name != nil {
				action = name
			}
			actions, outcomes = append(actions, action.Text), append(outcomes, action.Text)
		}
	}
	if named := n.get("outcomes"); named != nil {
		outcomes = nil
		for _, key := range named.keys {
			outcomes = append(outcomes, key.Text)
		}
	}
	for _, escalation := range r.list(n.get("escalations")) {
		if outcome := escalation.get("outcome"); outcome != nil && !slices.Contains(outcomes, outcome.Text) {
			outcomes = append(outcomes, outcome.Text)
		}
	}
	return actions, outcomes
}

func (r *processReader) checkClientEvents(a *Activity, n *node) {
	clients := a.ClientEvents()
	if len(clients) == 0 {
		if n.get("outcomes") != nil {
			r.Add(n.get("outcomes").pos, "outcomes need a client event")
		}
		return
	}
	last := clients[len(clients)-1]
	last.Last = true
	if len(a.Destinations) == 0 {
		r.Add(a.Pos, "%s has the client event %s, so it needs destinations", a.Name, clients[0].Name)
	}
	if a.Slots != 1 && len(last.Actions) > 1 && len(a.Outcomes) == 0 {
		r.Add(a.Pos, "%s has several slots and several actions, so it needs outcomes", a.Name)
	}
	if total := last.Action("total"); total != nil && len(a.Outcomes) > 0 {
		r.Add(total.Pos, "an action cannot be named total, since votes.total counts the slots")
	}
	for _, e := range clients[:len(clients)-1] {
		if len(e.Actions) > 1 {
			r.Add(e.Pos, "only the last client event of an activity may have more than one action")
		}
	}
}

func (r *processReader) readSlots(a *Activity, n *node) {
	a.Serial = r.choice(n.get("order"), "order", activityKeys.words("order")...) == "serial"
	switch slots := n.get("slots"); {
	case slots != nil && slots.Text == "each":
		a.Slots = SlotsEach
	case slots != nil && slots.Text == "all":
		a.Slots = SlotsAll
	case slots != nil && strings.Trim(slots.Text, "0123456789.") != "":
		r.Add(slots.pos, "slots is a number, each or all")
	default:
		a.Slots = r.count(slots, 1, MaxSlots, 1)
	}
	if a.Serial && a.Slots == 1 {
		r.Add(n.get("order").pos, "a serial order needs several slots: add slots: all or slots: each")
	}
	for _, item := range r.list(n.get("destinations")) {
		a.Destinations = append(a.Destinations, r.destination(item))
	}
	for _, item := range r.list(n.get("exclude")) {
		a.Exclude = append(a.Exclude, r.principalTemplate(item))
	}
}

// readAllow takes a list of words, or a map from them to true or false.
func (r *processReader) readAllow(a *Activity, n *node) {
	rights := map[string]*bool{"sendBack": &a.Allow.SendBack, "addApprover": &a.Allow.AddApprover, "recall": &a.Allow.Recall}
	allow := func(word *node, on bool) {
		if right := rights[r.choice(word, "right", activityKeys.words("allow")...)]; right != nil {
			*right = on
		}
	}
	if n != nil && n.kind == mapNode {
		for word, on := range r.entries(n) {
			allow(word, r.flag(on, false))
		}
	} else {
		for _, word := range r.list(n) {
			allow(word, true)
		}
	}
	r.SendsBack = r.SendsBack || a.Allow.SendBack
}

func (r *processReader) destination(n *node) Destination {
	if n.kind != mapNode || len(n.keys) == 1 && (n.get("group") != nil || n.get("title") != nil) {
		return Destination{To: r.principalTemplate(n)}
	}
	r.valued(r.object(n, destinationKeys), "when", "weight")
	return Destination{r.principalTemplate(r.needs(n, "a destination", "to")), r.condition(r.env, n.get("when")), r.formula(r.env, n.get("weight"), WeightField)}
}

func (r *processReader) principalTemplate(n *node) *rule.Template {
	template := r.template(r.env, n)
	if template == nil {
		return nil
	}
	if _, ok := template.Constant(); ok {
		r.checked(n, directory.Principal)
	}
	r.checkTexts(n, template)
	return template
}

// checkTexts refuses a sole expression that gives neither text nor a list of it.
func (r *processReader) checkTexts(n *node, template *rule.Template) {
	if x := template.Sole(); x != nil && x.Fits(value.Type{Kind: value.String, List: true}) != nil {
		if err := x.Fits(value.Type{Kind: value.String}); err != nil {
			r.Add(n.pos, "%v, such as a user's id", err)
		}
	}
}

func (r *processReader) line(env *rule.Env, n *node, outcomes []string) Line {
	line := Line{Outcome: r.text(n.get("outcome")), When: r.condition(env, n.get("when"))}
	if line.Outcome != "" && !slices.Contains(outcomes, line.Outcome) {
		if len(outcomes) == 0 {
			r.Add(n.get("outcome").pos, "the outcome %q cannot occur: this activity has no client event", line.Outcome)
		} else {
			r.Add(n.get("outcome").pos, "the outcome %q cannot occur: the outcomes are %s", line.Outcome, strings.Join(outcomes, ", "))
		}
	}
	r.valued(n, "when", "outcome")
	if to := r.needs(n, "a line", "to"); to != nil {
		line.To = r.targets(to, "to")
		line.Stop = len(line.To) == 0 && slices.ContainsFunc(r.list(to), func(item *node) bool { return item.Text == "stop" })
	}
	return line
}
