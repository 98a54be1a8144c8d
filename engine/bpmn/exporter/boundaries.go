package exporter

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
)

// timer adds the definition of a timer. repeats is the start of a cycle, such as R3, or "".
func timer(el *element, when *outline.Node, moment bool, repeats string) {
	kind, text := "timeDuration", bpmn.ISODuration(when.String())
	if repeats != "" {
		kind, text = "timeCycle", repeats+"/"+text
	} else if moment {
		kind = "timeDate"
	}
	expression(el.Add("timerEventDefinition"), kind, text)
}

func timerName(escalation *outline.Node) string {
	if at := escalation.Get("at"); at != nil {
		return "At " + bpmn.Plain(at.String())
	}
	return "After " + bpmn.Plain(escalation.Get("after").String())
}

func (a *activity) boundary(host *node, name string) *node {
	n := a.main.add("boundaryEvent", name, anyLane)
	n.Host = &host.Node
	n.el.Set("attachedToRef", host.id)
	return n
}

// drawHandler draws the onError of an event or an activity, if it leads somewhere.
func (a *activity) drawHandler(host *node, owner *outline.Node, of string) {
	to := owner.Get("onError").Get("then").Get("goTo")
	if to == nil {
		return
	}
	n := a.boundary(host, "")
	n.el.Add("errorEventDefinition")
	extend(n.el, bpmn.Keys, owner.Take("onError").Set("then", nil).Put("of", of))
	a.leadTo(n, []string{to.String()}, "", "")
}

func (a *activity) drawBoundaries(lines *node) {
	a.drawHandler(a.chief, a.keys, "activity")
	for i, keys := range a.keys.Take("escalations").Items() {
		e, n := a.Escalations[i], a.boundary(a.chief, timerName(keys))
		when, repeats := cmp.Or(keys.Get("after"), keys.Get("at")), ""
		interrupts := e.GoTo != nil || e.Outcome != ""
		if e.Repeat != 0 && e.Every == nil && !interrupts && e.Repeat < 9999 && !strings.Contains(when.String(), "/") {
			if repeats = "R"; e.Repeat > 0 {
				repeats += fmt.Sprint(e.Repeat + 1)
			}
			keys.Take("repeat")
		}
		timer(n.el, when, keys.Take("at") != nil, repeats)
		switch keys.Set("after", nil).Set("goTo", nil); {
		case e.GoTo != nil:
			a.leadTo(n, []string{e.GoTo.Name}, "", "")
		case e.Outcome != "":
			n.flowTo(lines, "", "")
		default:
			n.el.Set("cancelActivity", "false")
			last := n
			for _, event := range keys.Take("do").Items() {
				last = last.then(bpmn.Elements[bpmn.KindOf(event)], "")
				a.fill(a.mark(last), event, bpmn.Title(event))
			}
			last.then("endEvent", effect(keys))
		}
		keep(n.el, keys)
	}
}

// effect says what an escalation does that leaves its branch where it is.
func effect(escalation *outline.Node) string {
	if to := escalation.Get("redirect"); to != nil {
		return "Redirect to " + bpmn.LaneName(to)
	}
	if escalation.Get("skip").String() == "true" {
		return "Skip this person"
	}
	return ""
}
