package definition

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/script"
	"github.com/routeslip/routeslip/engine/value"
)

// Shared is what processes use but do not hold. It never changes once shared.
type Shared struct {
	Settings  map[string]Setting
	Calendars map[string]Calendar
	Modules   map[Origin]string
	Objects   SmartObjects
	Bus
}

// Calendar is a calendar with the document that LoadCalendar reads.
type Calendar struct {
	*calendar.Calendar
	Source string
}

func (s *Shared) clone() *Shared {
	next := &Shared{Settings: map[string]Setting{}, Calendars: map[string]Calendar{}, Modules: map[Origin]string{}}
	if s != nil {
		maps.Copy(next.Settings, s.Settings)
		maps.Copy(next.Calendars, s.Calendars)
		maps.Copy(next.Modules, s.Modules)
		next.Objects, next.Bus = s.Objects, s.Bus
	}
	return next
}

func (s *Shared) modulesOf(project string) map[string]string {
	modules := map[string]string{}
	for origin, code := range s.Modules {
		if origin.Project == project {
			modules[origin.Path] = code
		}
	}
	return modules
}

// Changes describes how s differs from what was known before.
func (s *Shared) Changes(before *Shared) (changes []string) {
	for name, setting := range s.Settings {
		if setting.First != before.Settings[name].First {
			changes = append(changes, "setting "+name+": "+string(setting.First))
		}
	}
	for name, c := range s.Calendars {
		if c.Source != before.Calendars[name].Source {
			changes = append(changes, "calendar "+name+": deployed")
		}
	}
	for origin, code := range s.Modules {
		if was, known := before.Modules[origin]; !known || code != was {
			changes = append(changes, "module "+origin.Path+": deployed")
		}
	}
	for d, source := range s.Sources {
		if source != before.Sources[d] {
			changes = append(changes, d.String()+": deployed")
		}
	}
	for name, o := range s.Objects {
		if o.Differs(before.Objects[name]) {
			changes = append(changes, "smartobject "+name+": deployed")
		}
	}
	slices.Sort(changes)
	return changes
}

func (r *reader) module(file File) {
	if wrong, ok := errors.AsType[*script.SyntaxError](script.CheckModule(file.Path, string(file.Content))); ok {
		r.Add(Position{file.Name, wrong.Line, wrong.Column}, "%s", wrong.Message)
	}
	r.shared.Modules[file.Origin] = string(file.Content)
}

var calendarKeys = keysOf[format.Calendar]("calendar")

func (r *reader) calendar(doc *node) {
	r.object(doc, calendarKeys)
	name := r.text(r.needs(doc, "a calendar", "calendar"))
	r.define(Document{"calendar", name}, doc.pos)
	c, err := calendar.New(r.text(doc.get("timezone")))
	if err != nil {
		r.Add(doc.get("timezone").pos, "%v", err)
		c, _ = calendar.New("")
	}
	for days, n := range r.entries(doc.get("hours")) {
		var spans []string
		for _, span := range r.list(n) {
			spans = append(spans, r.text(span))
		}
		if err := c.SetHours(days.Text, spans); err != nil {
			r.Add(days.pos, "%v", err)
		}
	}
	for _, n := range r.list(doc.get("holidays")) {
		if day, err := value.Date.Read(n.Literal); err != nil {
			r.Add(n.pos, "a holiday %v", err)
		} else {
			c.AddHoliday(day.(value.Day))
		}
	}
	r.shared.Calendars[name] = Calendar{c, string(doc.canonical(nil))}
}

// LoadCalendar reads a Calendar.Source.
func LoadCalendar(name, source string) (Calendar, error) {
	r := &reader{shared: new(Shared).clone(), defined: map[Document]Position{}}
	if doc := r.stored("calendar", source); doc != nil {
		r.calendar(doc)
	}
	if err := r.Err(); err != nil {
		return Calendar{}, fmt.Errorf("the stored calendar %s cannot be read: %s", name, err.Error())
	}
	return r.shared.Calendars[name], nil
}
