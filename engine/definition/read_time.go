package definition

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

const maxRepeat = 10_000

var (
	escalationKeys = keysOf[format.Escalation]("escalation")
	handlerKeys    = keysOf[format.Handler]("onError")
	deadlineKeys   = keysOf[format.Deadline]("deadline")
	timerKeys      = keysOf[format.Timer]("deadline")
)

// deadline reads a duration or a moment, by itself or in a map under one of its first two keys. It returns nil for none.
func (r *processReader) deadline(env *rule.Env, n *node, allowed keys) *Deadline {
	if n == nil {
		return nil
	}
	if n.kind != mapNode {
		return &Deadline{When: r.when(env, n)}
	}
	return r.deadlineIn(env, r.object(n, allowed), allowed.known[0].Name, allowed.known[1].Name)
}

func (r *processReader) deadlineIn(env *rule.Env, n *node, after, at string) *Deadline {
	given := n.get(after)
	if (given == nil) == (n.get(at) == nil) {
		r.Add(n.pos, "give either %s or %s", after, at)
	} else if given == nil {
		given = n.get(at)
	}
	return &Deadline{When: r.when(env, given), Calendar: r.calendarName(n.get("calendar"), "")}
}

func (r *processReader) when(env *rule.Env, n *node) *rule.Template {
	template := r.shown(env, n, "a deadline")
	if template == nil {
		return nil
	}
	if text, ok := template.Constant(); ok {
		_, err := calendar.ParseDuration(text)
		_, notTime := value.DateTime.Read(text)
		if _, notDate := value.Date.Read(text); err != nil && notTime != nil && notDate != nil {
			r.Add(n.pos, "%q is no date, no time with an offset, and no duration: %v", text, err)
		}
	} else if x := template.Sole(); x != nil && !x.GivesDuration() && x.Fits(value.Type{Kind: value.DateTime}) != nil && x.Fits(value.Type{Kind: value.String}) != nil {
		r.Add(n.pos, "%s must give a date, a time or a duration; write ${data.days}d for a number of days", x.Source)
	}
	return template
}

func (r *processReader) calendarName(n *node, otherwise string) string {
	if !r.isText(n) {
		return otherwise
	}
	if r.shared != nil && r.shared.Calendars[n.Text].Calendar == nil {
		r.unknown(n, "calendar", slices.Sorted(maps.Keys(r.shared.Calendars)))
	}
	return n.Text
}

func (r *processReader) escalations(at place, list *node) (escalations []*Escalation) {
	for i, n := range r.list(list) {
		r.object(n, escalationKeys)
		e := &Escalation{
			Deadline: *r.deadlineIn(r.env, n, "after", "at"), Do: r.sequence(at.in("escalation "+strconv.Itoa(i)), n.get("do")),
			Outcome: r.text(n.get("outcome")), Skip: r.flag(n.get("skip"), false), GoTo: r.target(n.get("goTo")),
		}
		for _, item := range r.list(n.get("redirect")) {
			e.Redirect = append(e.Redirect, r.principalTemplate(item))
		}
		r.readRepeat(e, n)
		moves := len(slices.DeleteFunc([]bool{e.Redirect != nil, e.Outcome != "", e.Skip, e.GoTo != nil}, func(on bool) bool { return !on }))
		switch {
		case moves > 1:
			r.Add(n.pos, "an escalation can have only one of redirect, outcome, skip and goTo")
		case e.Outcome != "" && at.activity == nil:
			r.Add(n.get("outcome").pos, "only an activity has an outcome: use goTo")
		case e.Skip && (at.activity == nil || !at.activity.Serial):
			r.Add(n.get("skip").pos, "skip needs an activity with order: serial")
		}
		escalations = append(escalations, e)
	}
	return escalations
}

// readRepeat takes true, a number of further times, or the time between them.
func (r *processReader) readRepeat(e *Escalation, n *node) {
	switch repeat := n.get("repeat"); {
	case !r.isText(repeat) || strings.EqualFold(repeat.Text, "false"):
		return
	case strings.EqualFold(repeat.Text, "true"):
		e.Repeat = Forever
	case repeat.Bare || strings.Trim(repeat.Text, "0123456789") == "":
		e.Repeat = r.count(repeat, 0, maxRepeat, 0)
	default:
		e.Repeat, e.Every = Forever, r.when(r.env, repeat)
	}
	if e.Every == nil && n.get("at") != nil {
		r.Add(n.get("repeat").pos, "with at, repeat must be a duration")
	}
}

// handler returns nil for none.
func (r *processReader) handler(at place, n *node) *Handler {
	if n == nil {
		return nil
	}
	r.object(n, handlerKeys)
	h := &Handler{Do: r.sequence(at.in("onError", errorName), n.get("do"))}
	if then := n.get("then"); then != nil && then.kind == mapNode {
		h.GoTo = r.target(r.needs(r.object(then, keysOf[format.GoTo]("then")), "then", "goTo"))
	} else {
		h.Continue = r.choice(then, "then", handlerKeys.words("then")...) == "continue"
	}
	return h
}
