package importer

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/bpmn"
	"github.com/routeslip/routeslip/engine/bpmn/outline"
	"github.com/routeslip/routeslip/engine/bpmn/translate"
	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/value"
)

var (
	cycle = regexp.MustCompile(`^R(\d{0,4})/([^/]+)$`)
	// timeLiteral is a duration or a time in FEEL.
	timeLiteral = regexp.MustCompile(`^=\s*(?:duration\(|date and time\(|date\(|@)?\s*"([^"]*)"\s*\)?$`)
	// spokenTime is a duration in the name of a timer.
	spokenTime = regexp.MustCompile(`(?i)^(?:after |wait )?(\d{1,4}) ?(minute|min|hour|h|day|week)s?$`)
)

// timeOf translates a duration or a moment. A variable with no type gets the kind.
func (p *process) timeOf(s *step, why purpose, text string, kind value.Kind) (string, error) {
	if m := timeLiteral.FindStringSubmatch(text); m != nil {
		text = m[1]
	}
	if translate.Marked(text) && !p.native {
		return translate.Template(text, value.Type{Kind: kind}, p.resolver(s, why))
	}
	_, noDuration := calendar.ParseDuration(text)
	_, noTime := value.DateTime.Read(text)
	if _, noDate := value.Date.Read(text); noDuration != nil && noTime != nil && noDate != nil && !translate.Marked(text) {
		return "", errors.New("it is no duration, date, or time with an offset")
	}
	return bpmn.ShortDuration(text), nil
}

// timer returns the keys of an escalation that say when it happens.
func (p *process) timer(s *step, trigger *element) *outline.Node {
	el, keys := s.from, outline.Map()
	key, kind, text := "after", value.String, trigger.Child("timeDuration").Content()
	if date := trigger.Child("timeDate").Content(); date != "" {
		key, kind, text = "at", value.DateTime, date
	}
	if every := timeLiteral.ReplaceAllString(trigger.Child("timeCycle").Content(), "$1"); every != "" {
		m := cycle.FindStringSubmatch(every)
		if m == nil {
			p.refuse(el, "has the cycle %.200q: only the form R3/PT1H has an equivalent", every)
			return keys
		}
		if count, err := strconv.Atoi(m[1]); err != nil {
			keys.Set("repeat", outline.Bare("true"))
		} else if count > 1 {
			keys.Set("repeat", outline.Bare(strconv.Itoa(count-1)))
		}
		text = m[2]
	}
	if m := spokenTime.FindStringSubmatch(nameOf(el)); m != nil && text == "" {
		text = m[1] + strings.ToLower(m[2][:1])
		p.note(el, "gives no time, so its name is taken for %s", text)
	}
	when, err := p.timeOf(s, toBegin, text, kind)
	if text == "" {
		p.refuse(el, "does not say when it fires")
	} else if err != nil {
		p.refuse(el, "has the time %.200q, which cannot be translated: %v", text, err)
	}
	return keys.Put(key, when).Lead(key)
}

// moment returns when a timer first fires.
func (p *process) moment(s *step, trigger *element) *outline.Node {
	keys := p.timer(s, trigger)
	return cmp.Or(keys.Get("after"), keys.Get("at"), outline.Text("?"))
}

// escalate gives a step an escalation, which leads to another step unless that is nil.
func (p *process) escalate(s *step, escalation *outline.Node, to *step) {
	if s.keys.Append("escalations", escalation); to != nil {
		s.jumpTo(escalation, to)
	}
}

// boundaryTimer attaches a timer to the steps of its activity, of which first is entered first.
func (p *process) boundaryTimer(boundary *element, first *step) {
	host, clock := first.from, p.step(boundary)
	escalation := p.timer(clock, p.trigger(boundary)).Merge(p.keysOf(boundary, bpmn.Keys))
	for _, f := range p.fields { // its time is worked out when the activity begins
		for i, r := range f.readings {
			if r.at == clock {
				f.readings[i].at = first
			}
		}
	}
	var to *step
	switch {
	case !boundary.Flag("cancelActivity", true):
		escalation.Set("do", p.sideEvents(boundary))
	case escalation.Get("outcome") != nil && p.leadsToLinesOf(boundary, first.mark):
		boundary.Seen, p.outgoing[boundary][0].Seen = true, true
	default:
		to = p.part(boundary).in
		escalation.Set("outcome", nil).Set("repeat", nil)
	}
	p.later = append(p.later, func() {
		waiting := slices.DeleteFunc(slices.Clone(p.steps), func(s *step) bool {
			return !within(s.from, host) || len(s.events) == 0 && s.keys.Get("precede") == nil || first.mark != "" && s.mark == first.mark
		})
		if len(waiting) == 0 || len(waiting) == 1 && waiting[0] == first {
			p.escalate(first, escalation, to)
		} else {
			p.shareDeadline(boundary, first, waiting, escalation, to)
		}
	})
}

// leadsToLinesOf reports whether a boundary event goes on where an exported activity does.
func (p *process) leadsToLinesOf(boundary *element, mark string) bool {
	flows := p.outgoing[boundary]
	return len(flows) == 1 && slices.ContainsFunc(p.incoming[p.target[flows[0]]], func(flow *element) bool {
		return extension(p.source[flow], bpmn.Activity).Get("name") == mark
	})
}

// shareDeadline gives one deadline to the several steps of a subprocess or a loop.
func (p *process) shareDeadline(boundary *element, first *step, waiting []*step, escalation *outline.Node, to *step) {
	at := escalation.Get("at").String()
	length, err := calendar.ParseDuration(escalation.Get("after").String())
	switch {
	case to == nil:
		p.refuse(boundary, "does not interrupt, and is on more than one step")
	case p.forks(first.from):
		p.refuse(boundary, "ends the parallel branches of a subprocess, and an escalation ends only its own")
	case at == "" && (err != nil || length.Months > 0) || escalation.Get("calendar") != nil:
		p.refuse(boundary, "is on more than one step, so it needs a date or a fixed number of days, hours or minutes")
	case slices.ContainsFunc(waiting, func(s *step) bool { return s.keys.Get("precede") != nil }):
		p.refuse(boundary, "is on a subprocess with a conditional event, which no escalation can end")
	case at == "":
		f := p.newField(cmp.Or(camel(nameOf(first.from)), "step")+"Deadline", value.Type{Kind: value.DateTime})
		hours := fmt.Sprint(length.Clock + 24*time.Hour*time.Duration(length.Days))
		// It is set ahead of any step that waits, or that a loop returns to.
		entry := first
		if first.worker != nil || first.from.Child("standardLoopCharacteristics") != nil {
			entry = p.parts[first.from].in
		}
		entry.label = cmp.Or(entry.label, "Begin "+nameOf(first.from))
		entry.set(f, outline.Text(fmt.Sprintf("${now() + duration(%q)}", strings.Replace(hours, "h0m0s", "h", 1))))
		at = "${data." + f.name + "}"
	}
	for _, s := range waiting {
		if at != "" && to != nil && slices.ContainsFunc(s.events, func(e *outline.Node) bool { return e.Get("set") == nil }) {
			p.escalate(s, outline.Map().Put("at", at), to)
		}
	}
}
