package exporter

import (
	"cmp"
	"slices"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/tokens"
	"github.com/routeslip/routeslip/engine/definition"
)

// activity is one that is being drawn, as a row of nodes.
type activity struct {
	*model
	*definition.Activity
	// keys are those that are yet to be drawn.
	keys *outline.Node
	lane int
	// last is the end of the row so far, and chief the node that carries the name and the keys.
	last, chief *node
}

// parallelJoins finds the joins that act as a parallel gateway does. The others are drawn as inclusive.
func (m *model) parallelJoins() map[*definition.Activity]bool {
	jumpedTo := map[*definition.Activity]bool{}
	flow := func(w tokens.Way) any {
		jumpedTo[w.To] = jumpedTo[w.To] || w.Line == tokens.Jump
		return w
	}
	verdicts, complete := tokens.Compare(tokens.Model{
		Process: m.Process, Flow: flow, Otherwise: func(*definition.Activity, int) bool { return false },
	})
	parallel := map[*definition.Activity]bool{}
	for join, v := range verdicts {
		parallel[join] = complete && join.Join == definition.JoinAll && v.Parallel() && v.Flows > 1 && !jumpedTo[join]
	}
	for _, e := range m.Escalations {
		delete(parallel, e.GoTo)
	}
	if m.OnError != nil {
		delete(parallel, m.OnError.GoTo)
	}
	return parallel
}

// push adds a node to the row.
func (a *activity) push(kind string) *node {
	n := a.main.add(kind, "", a.lane)
	if a.last == nil {
		a.entries[a.Name] = n
	} else {
		a.last.flowTo(n, "", "")
	}
	a.last = n
	return n
}

// mark says that a node belongs to the activity.
func (a *activity) mark(n *node) *node {
	extend(n.el, bpmn.Activity, nil).Set("name", a.Name)
	return n
}

func (a *activity) draw(parallel bool) {
	if a.lane = anyLane; len(a.ClientEvents()) > 0 {
		a.lane = a.laneOf(a.keys.Take("destinations"))
	}
	if join := a.keys.Take("join"); parallel {
		a.chief = a.mark(a.push("parallelGateway"))
	} else if join != nil {
		a.chief = a.mark(a.push("inclusiveGateway"))
		keep(a.chief.el, outline.Map().Set("join", join))
	}
	if rule := a.keys.Take("precede"); rule != nil {
		a.chief = a.mark(a.push("intermediateCatchEvent"))
		expression(a.chief.el.Add("conditionalEventDefinition"), "condition", rule.String())
	}
	events := a.keys.Take("events").Items()
	a.drawEvents(events)
	lines := a.drawSplit()
	if len(events) > 0 {
		a.drawBoundaries(lines)
	}
	a.keys.Set("lines", nil).Set("split", nil)
	if a.chief.el.Get("name") == "" {
		a.chief.el.Set("name", cmp.Or(a.keys.Take("label").String(), a.Name))
	}
	a.chief.el.Child("extensionElements").Child(bpmn.Activity).Text = a.keys.Flat()
}

// waits reports whether a branch can stand at an event.
func waits(event *outline.Node) bool {
	return !slices.Contains([]string{"set", "script", "email", "raise"}, bpmn.KindOf(event))
}

func isTask(event *outline.Node) bool {
	kind := bpmn.KindOf(event)
	return kind != "wait" && kind != "raise"
}

// drawEvents draws a node for each event. If a boundary event must cover more than one task, they go into a subprocess.
func (a *activity) drawEvents(events []*outline.Node) {
	if len(events) == 0 {
		return
	}
	chief := slices.IndexFunc(events, func(e *outline.Node) bool { return e.Get("client") != nil })
	if chief < 0 {
		chief = max(slices.IndexFunc(events, waits), 0)
	}
	guarded := len(a.Escalations) > 0 || a.OnError != nil && a.OnError.GoTo != nil
	several := slices.ContainsFunc(events, func(e *outline.Node) bool { return e != events[chief] && waits(e) })
	slots := a.keys.Take("slots")
	if a.keys.Take("order"); guarded && (several || !isTask(events[chief])) {
		a.chief = a.mark(a.push("subProcess"))
		inner := a.newPlane(a.chief.el).add("startEvent", "", 0)
		for _, event := range events {
			inner = inner.then(bpmn.Elements[bpmn.KindOf(event)], "")
			a.drawEvent(a.mark(inner), event, bpmn.Title(event), slots)
		}
		inner.then("endEvent", "")
		return
	}
	for i, event := range events {
		n, name := a.mark(a.push(bpmn.Elements[bpmn.KindOf(event)])), bpmn.Title(event)
		if i == chief {
			if a.chief = n; event.Get("client") == nil {
				name = ""
			} else if len(a.ClientEvents()) == 1 && event.Get("label") == nil {
				event.Set("label", a.keys.Take("label"))
			}
		}
		if isTask(event) {
			a.drawHandler(n, event, "")
		}
		a.drawEvent(n, event, name, slots)
	}
}

func (a *activity) drawEvent(n *node, event *outline.Node, name string, slots *outline.Node) {
	if event.Get("client") != nil && a.Slots != 1 {
		loop := n.el.Add("multiInstanceLoopCharacteristics", "isSequential", map[bool]string{true: "true"}[a.Serial])
		if a.Slots > 0 {
			expression(loop, "loopCardinality", slots.String())
		} else if a.Slots == definition.SlotsEach {
			event.Set("slots", slots)
		}
	} else if len(a.ClientEvents()) == 0 {
		a.keys.Set("slots", slots).Put("order", map[bool]string{true: "serial"}[a.Serial])
	}
	a.fill(n, event, name)
}

// fill makes a node stand for an event.
func (m *model) fill(n *node, event *outline.Node, name string) {
	kind := bpmn.KindOf(event)
	switch spec := event.Get(kind); {
	case kind == "client":
		name = cmp.Or(event.Take("label").String(), name)
		document(n.el, event.Take("instructions"))
	case kind == "script":
		n.el.Set("scriptFormat", "text/javascript").Add("script").Text = spec.String()
		event.Set(kind, outline.Map())
	case kind == "subprocess":
		n.el.Set("calledElement", spec.Take("process").String())
	case kind == "raise" || kind == "wait" && spec.Get("event") != nil:
		signal := spec.Take("event").String()
		n.el.Add("signalEventDefinition", "signalRef", m.declare("signal", "signal-"+signal, "name", signal))
	case kind == "wait":
		if !spec.IsMap() {
			spec = outline.Map().Set("after", spec)
		}
		timer(n.el, cmp.Or(spec.Get("after"), spec.Get("for"), spec.Get("until")), spec.Get("until") != nil, "")
		event.Set(kind, outline.Map()).Set("calendar", cmp.Or(event.Get("calendar"), spec.Get("calendar")))
	}
	n.el.Set("name", name)
	keep(n.el, event)
}

// drawSplit draws the lines, and returns the node at which an escalation with an outcome takes them.
func (a *activity) drawSplit() *node {
	lines := a.Lines
	if len(lines) == 0 {
		lines = []definition.Line{{}}
	}
	first := lines[0]
	straight := len(lines) == 1 && first.Outcome == "" && first.When == nil
	// Only an exclusive gateway can take several flows without joining them.
	forks := straight && len(first.To) > 1 || !straight && a.SplitAll
	if (forks || straight) && slices.ContainsFunc(a.Escalations, func(e *definition.Escalation) bool { return e.Outcome != "" }) || forks && a.chief == nil {
		a.adoptIfEmpty(a.push("exclusiveGateway"))
	}
	merge := a.last
	switch {
	case straight && len(first.To) == 0:
		end := a.push("endEvent")
		if a.adoptIfEmpty(end); first.Stop {
			end.el.Add("terminateEventDefinition")
		}
	case straight:
		if a.chief == nil {
			a.adoptIfEmpty(a.push("intermediateThrowEvent"))
		}
		a.leadTo(a.last, names(first.To), "", "")
	default:
		gateway := a.adoptIfEmpty(a.push(map[bool]string{true: "inclusiveGateway", false: "exclusiveGateway"}[a.SplitAll]))
		for i, line := range lines {
			a.drawLine(gateway, line, i == len(lines)-1 && !a.SplitAll)
		}
		if !a.SplitAll {
			return gateway
		}
	}
	return merge
}

// adoptIfEmpty makes a node stand for an activity that has nothing else to draw.
func (a *activity) adoptIfEmpty(n *node) *node {
	if a.chief == nil {
		a.chief = a.mark(n)
	}
	return n
}

func (a *activity) drawLine(gateway *node, line definition.Line, last bool) {
	name, condition := lineName(a.Activity, line), bpmn.Condition(line.Outcome, whenOf(line))
	if last && condition == "true" {
		condition = "default"
	}
	if len(line.To) > 0 {
		a.leadTo(gateway, names(line.To), name, condition)
		return
	}
	end := a.main.add("endEvent", "", anyLane)
	if line.Stop {
		end.el.Add("terminateEventDefinition")
	}
	a.pending = append(a.pending, func() { gateway.flowTo(end, name, condition) })
}

func whenOf(line definition.Line) string {
	if line.When == nil {
		return ""
	}
	return line.When.Source
}

// lineName is the label of the line's action, or says when it is taken.
func lineName(a *definition.Activity, line definition.Line) string {
	if clients := a.ClientEvents(); len(clients) > 0 && line.When == nil && len(a.Outcomes) == 0 {
		if action := clients[len(clients)-1].Action(line.Outcome); action != nil {
			return cmp.Or(action.Label, action.Name)
		}
	}
	return bpmn.LineName(line.Outcome, whenOf(line))
}

// leadTo draws a flow to an activity, or to a gateway that forks to several.
func (m *model) leadTo(from *node, to []string, name, condition string) {
	var fork *node
	if len(to) > 1 {
		fork = m.main.add("parallelGateway", "", anyLane)
	}
	m.pending = append(m.pending, func() {
		if fork == nil {
			from.flowTo(m.entries[to[0]], name, condition)
			return
		}
		from.flowTo(fork, name, condition)
		for _, activity := range to {
			fork.flowTo(m.entries[activity], "", "")
		}
	})
}
