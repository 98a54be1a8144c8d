package machine

import (
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
)

// Typed is what a caller has put into a form: that of a task, of a manager's
// update or, for an instance that New made, of a start.
type Typed struct {
	Task   ident.ID // or zero
	Action string   // or "" while none is chosen
	Data   map[string]any
	// Files describes those that Data names. One that the caller may not use is empty.
	Files Files
	// Values asks for the values that are stored apart, even if no rule reads them.
	Values bool
}

// Form is how a form stands.
type Form struct {
	Version     *definition.Version
	Revision    int64
	ClientEvent *definition.ClientEvent // or nil
	Fields      []*FormField
	Problems    []error
	Choices
}

// FormField is a datafield on a form.
type FormField struct {
	// Field has the newest visibleTo, which governs every version.
	*definition.Field
	Value any
	// Derived marks a value that a rule made, and Deferred one that a rule will make from a secret.
	Derived, Deferred          bool
	Editable, Hidden, Required bool
}

// Fill judges a form by the rules that sending it would meet, and changes
// nothing. Its error is a *Need, or a refusal of the form as a whole.
//
// It runs no rule that reads a field which the caller may not: by trying one
// input after another, they could work that field out from the answers.
func Fill(env Env, in *Instance, typed Typed) (_ *Form, err error) {
	defer catchNeed(&err)
	env.offered, typed.Data = typed.Files, maps.Clone(typed.Data)
	dropped := map[string]bool{}
	for {
		f, err := newFilling(newStep(env, in), typed)
		if err != nil {
			return nil, err
		}
		f.judge()
		again := false
		for _, field := range f.Fields {
			if _, given := typed.Data[field.Name]; given && field.Hidden {
				delete(typed.Data, field.Name)
				dropped[field.Name], again = true, true
			}
			field.Hidden = field.Hidden || dropped[field.Name]
		}
		if !again {
			return f.shown(), nil
		}
	}
}

// filling is one pass over a form.
type filling struct {
	Form
	s     *step
	typed Typed
	task  *Task          // a copy, or nil
	own   map[string]any // the values of the activity's datafields
	// secret holds the fields whose values the caller must not learn, and wanting those that have a problem.
	secret, wanting map[string]bool
}

func newFilling(s *step, typed Typed) (*filling, error) {
	f := &filling{s: s, typed: typed, secret: map[string]bool{}, wanting: map[string]bool{}, Form: Form{Version: s.version, Revision: s.in.Revision}}
	var editable func(*definition.Field) bool
	switch {
	case f.starts():
		if err := s.checkStart(); err != nil {
			return nil, err
		}
		s.in.Originator, s.in.Folio = s.Caller.ID, s.defaultFolio()
		editable = func(field *definition.Field) bool { return field.Input }
	case typed.Task == 0:
		manages := s.manages()
		editable = func(field *definition.Field) bool { return manages && field.Computed == nil }
	default:
		if err := f.useTask(); err != nil {
			return nil, err
		}
		editable = func(field *definition.Field) bool {
			return f.acts() && (f.isOwn(field) || slices.Contains(f.ClientEvent.Edit, field.Name))
		}
	}
	f.add(s.version.Fields, s.process.Data, editable)
	if f.task != nil {
		f.add(f.ClientEvent.Activity.Fields, s.process.Step(f.ClientEvent.Name).Data, editable)
	}
	for _, name := range slices.Sorted(maps.Keys(typed.Data)) {
		if !slices.ContainsFunc(f.Fields, func(field *FormField) bool { return field.Name == name && field.Editable }) {
			f.refuse(name, fault.Input(name, "cannot be set in this form"))
		}
	}
	return f, nil
}

func (f *filling) useTask() error {
	s, t := f.s, f.s.in.Task(f.typed.Task)
	if t == nil {
		return ErrNoTask
	}
	f.task, f.ClientEvent, f.Choices = new(*t), s.process.ClientEventOn(s.version, t.ClientEvent), s.choices(t)
	f.own = decodeObject(f.ClientEvent.Activity.Fields, t.Data)
	if f.acts() {
		f.task.Owner, f.task.Action, s.in.Flow.Actor = s.Caller.ID, f.typed.Action, s.Caller.ID
	}
	return nil
}

func (f *filling) starts() bool { return f.s.in.State == "" }

func (f *filling) acts() bool { return slices.Contains(f.Operations, OpAct) }

func (f *filling) isOwn(field *definition.Field) bool { return f.Version.Fields.Get(field.Name) == nil }

func (f *filling) add(fields definition.Fields, newest definition.Properties, editable func(*definition.Field) bool) {
	for _, field := range fields {
		if _, taken := f.secret[field.Name]; taken { // by the process, since a migration left this task behind
			continue
		}
		governed := *field
		if p := newest.Get(field.Name); p != nil {
			governed.VisibleTo = p.VisibleTo
		}
		f.Fields = append(f.Fields, &FormField{Field: &governed, Editable: editable(field), Required: field.Required})
		f.secret[field.Name] = !governed.Shows(f.s.Caller) && (!f.starts() || field.Initial != nil)
	}
}

func (f *filling) valuesOf(field *FormField) map[string]any {
	if f.isOwn(field.Field) {
		return f.own
	}
	return f.s.in.Data
}

func (f *filling) put(field *FormField, v any, err error) {
	if f.valuesOf(field)[field.Name] = v; v == nil {
		delete(f.valuesOf(field), field.Name)
	}
	f.refuse(field.Name, err)
}

func (f *filling) refuse(name string, err error) {
	if err != nil && !f.wanting[name] {
		f.Problems, f.wanting[name] = append(f.Problems, err), name != ""
	}
}
