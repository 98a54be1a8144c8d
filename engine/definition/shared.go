package definition

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/calendar"
	"github.com/routeslip/routeslip/engine/definition/format"
	"github.com/routeslip/routeslip/engine/rule"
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

// Setting is a value that administrators can change at run time.
type Setting struct {
	// First is what its file says, which also fixes its type.
	First, Value value.Document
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

// SettingValues returns the settings as rules see them.
func (s *Shared) SettingValues() map[string]any {
	values := make(map[string]any, len(s.Settings))
	for name, setting := range s.Settings {
		values[name] = setting.Value
	}
	return values
}

// Type is how rules see the setting. Any number counts as a Long, so that it fits every numeric field.
func (s Setting) Type() value.Type { return typeOfJSON(s.First.Decode()) }

func typeOfJSON(v any) value.Type {
	switch v := v.(type) {
	case json.Number:
		return value.Type{Kind: value.Long}
	case string:
		return value.Type{Kind: value.String}
	case bool:
		return value.Type{Kind: value.Boolean}
	case []any:
		t := value.Type{Kind: value.JSON, List: true}
		if len(v) > 0 && typeOfJSON(v[0]).Scalar() && !slices.ContainsFunc(v, func(item any) bool { return typeOfJSON(item).String() != typeOfJSON(v[0]).String() }) {
			t.Kind = typeOfJSON(v[0]).Kind
		}
		return t
	}
	return value.Type{Kind: value.JSON}
}

// Accept reads a new value, which must be of the setting's type.
func (s Setting) Accept(raw any) (value.Document, error) {
	if raw == nil {
		return "", errors.New("must not be null")
	}
	doc, err := value.JSON.Read(raw)
	if err != nil {
		return "", err
	}
	want, got := s.Type(), typeOfJSON(doc.(value.Document).Decode())
	if (want.List || want.Kind != value.JSON) && want.List != got.List || want.Kind != value.JSON && want.Kind != got.Kind && doc != value.Document("[]") {
		return "", fmt.Errorf("must be of the same type as %s", s.First)
	}
	return doc.(value.Document), nil
}

func (r *reader) settings(doc *node) {
	r.object(doc, keysOf[format.Settings]("settings document"))
	for key, n := range r.entries(doc.get("settings")) {
		name := r.name(key, "a setting")
		r.define(Document{"setting", name}, key.pos)
		given, isConstant := r.formula(rule.NewEnv(), n, &value.Field{Name: name, Type: value.Type{Kind: value.JSON}, Required: true}).(constant)
		first, _ := given.raw.(value.Document)
		old, known := r.shared.Settings[name]
		switch {
		case !isConstant:
			r.Add(n.pos, "a setting must be a constant")
		case first == "" || first == old.First: // an administrator's value stands
		case known && !old.keepsType(first):
			r.Add(n.pos, "%s cannot change its type, since deployed rules may use it: it was %s", name, old.First)
		default:
			r.shared.Settings[name] = Setting{first, first}
		}
	}
}

func (s Setting) keepsType(next value.Document) bool {
	_, err := s.Accept(next)
	return err == nil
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
