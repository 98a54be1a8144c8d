package definition

import (
	"slices"
	"time"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/schedule"
	"github.com/routeslip/routeslip/engine/value"
)

const (
	maxRuns            = 1_000_000_000
	maxExpressionBytes = 1000
	scheduleData       = `{ scheduledAt: { type: DateTime, default: "${now()}", description: When the run was due. } }`
)

var scheduleKeys = keysOf[format.Schedule]("schedule")

// Schedule raises the event of its name at set times.
type Schedule struct {
	Name string
	schedule.Timing
}

// schedule adds its event to the bus.
func (r *reader) schedule(doc *node, b *Bus) *Schedule {
	r.object(doc, scheduleKeys)
	name := doc.get("schedule")
	event := &node{kind: mapNode, pos: doc.pos}
	event.put("event", name)
	event.put("description", doc.get("description"))
	event.put("data", builtIn(scheduleData, name.pos))
	event.put("access", doc.get("access"))
	if other := b.Events[name.Text]; other != nil {
		r.Add(name.pos, "a schedule raises an event of its own name, but the event %s is defined at %s", name.Text, other.Newest.Pos)
	} else {
		b.Events[name.Text] = r.eventType(event)
	}
	faults := len(r.Faults)
	s := &Schedule{Name: name.Text}
	expression := r.timing(doc, &s.Timing)
	if len(r.Faults) == faults && r.shared != nil {
		r.checkRuns(s, expression)
	}
	return s
}

// timing returns the node of at, cron or rrule.
func (r *reader) timing(doc *node, t *schedule.Timing) *node {
	r.valued(doc, "timezone", "from", "until", "count")
	t.Cron, t.RRule, t.Zone = r.text(doc.get("cron")), r.text(doc.get("rrule")), r.text(doc.get("timezone"))
	zone := time.UTC
	if _, err := calendar.New(t.Zone); err != nil {
		r.Add(doc.get("timezone").pos, "timezone %v", err)
	} else {
		zone, _ = time.LoadLocation(t.Zone)
	}
	moment := func(key string) (at time.Time) {
		if n := doc.get(key); r.isText(n) {
			var err error
			if at, err = schedule.ParseTime(n.Text, zone, key == "until"); err != nil {
				r.Add(n.pos, "%s %v", key, err)
			}
		}
		return at
	}
	t.At, t.From, t.Until, t.Count = moment("at"), moment("from"), moment("until"), r.count(doc.get("count"), 1, maxRuns, 0)
	given := slices.DeleteFunc([]*node{doc.get("at"), doc.get("cron"), doc.get("rrule")}, func(n *node) bool { return n == nil })
	if len(given) != 1 {
		r.Add(doc.pos, "a schedule needs one of at, cron and rrule")
		return nil
	}
	if len(given[0].Text) > maxExpressionBytes {
		r.Add(given[0].pos, "an expression must be at most %d bytes long", maxExpressionBytes)
	}
	return given[0]
}

// checkRuns refuses a schedule that has had its time only when it is deployed
// anew. Files that hold a finished one can still be checked and deployed again.
func (r *reader) checkRuns(s *Schedule, expression *node) {
	if was := r.shared.Schedules[s.Name]; was != nil && was.Timing == s.Timing {
		return
	}
	now, deploying := time.Now(), r.shared.Schedules != nil
	switch plan, err := s.Plan(now); {
	case err != nil:
		r.Add(expression.pos, "%q cannot be read: %v", expression.Text, err)
	case !plan.Next(now, 0).IsZero():
	case plan.Next(time.Unix(0, 0), 0).IsZero():
		r.Add(expression.pos, "the schedule %s never runs: no time within its bounds, and the next %d years, fits", s.Name, schedule.HorizonYears)
	case deploying && (r.shared.Schedules[s.Name] == nil || r.shared.Schedules[s.Name].Rhythm != s.Rhythm):
		r.Add(expression.pos, "the schedule %s never runs: its times are in the past", s.Name)
	}
}

// put adds a value, unless it is nil, to a map that no file holds.
func (n *node) put(key string, item *node) {
	if item != nil {
		n.keys, n.items = append(n.keys, &node{kind: scalarNode, pos: item.pos, Literal: value.Literal{Text: key}}), append(n.items, item)
	}
}

// builtIn parses a part that a document has without saying so. Its faults are reported at a position in that document.
func builtIn(source string, at Position) *node {
	n := (&reader{}).stored("", source)
	for todo := []*node{n}; len(todo) > 0; todo = slices.Concat(todo[1:], todo[0].keys, todo[0].items) {
		todo[0].pos, todo[0].textColumn = at, 0
	}
	return n
}
