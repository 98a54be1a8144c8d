package machine

import (
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/rule"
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

func anyOf(marked map[string]bool, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return marked[name] })
}

// judge takes the steps of a write, and goes on after a refusal.
func (f *filling) judge() {
	byName, changed := map[string]*FormField{}, map[string]bool{}
	for _, field := range f.Fields {
		byName[field.Name] = field
		if raw, given := f.typed.Data[field.Name]; given && field.Editable {
			f.accept(field, raw)
			changed[field.Name] = true
		}
	}
	for _, field := range f.Fields {
		_, given := f.typed.Data[field.Name]
		if fresh := f.starts() || f.acts() && f.isOwn(field.Field) && f.own[field.Name] == nil; fresh && !given && field.Computed == nil {
			f.preset(field)
		}
	}
	for _, computed := range f.Version.Computed {
		if f.starts() || anyOf(changed, computed.Computed.Reads) || len(changed) > 0 && !anyOf(f.secret, computed.Computed.Reads) {
			changed[computed.Name] = true
			f.derive(byName[computed.Name], computed.Computed.Reads, f.s.compute)
		}
		byName[computed.Name].Derived = true
	}
	if f.task != nil {
		f.task.Data = f.ClientEvent.Activity.Fields.Type().Append(nil, f.own)
		if action := f.ClientEvent.Action(f.typed.Action); action != nil {
			for _, name := range action.Require {
				byName[name].Required = true
				f.refuse(name, checkGiven(action, name, f.typed.Data))
			}
		}
	}
	for _, field := range f.Fields {
		f.applyConditions(field)
	}
	for _, check := range f.Version.Checks {
		if reads := checkReads(check); !anyOf(f.secret, reads) && !anyOf(f.wanting, check.Rule.Reads) {
			f.refuse(check.Field, f.s.runChecks(check))
		}
	}
}

func checkReads(check definition.Check) []string {
	if check.Message == nil {
		return check.Rule.Reads
	}
	return slices.Concat(check.Rule.Reads, check.Message.Reads)
}

func (f *filling) accept(field *FormField, raw any) {
	var v any
	writes, err := f.s.accept(map[string]any{field.Name: raw}, definition.Fields{field.Field}, f.s.uploads, nil)
	if err == nil {
		v = writes[0].after
	}
	f.secret[field.Name] = false // it is the caller's own now
	f.put(field, v, err)
}

func (f *filling) preset(field *FormField) {
	if field.Initial == nil {
		f.accept(field, nil)
		return
	}
	f.derive(field, field.Initial.Reads(), f.s.initial)
	field.Derived = true
}

// derive runs a field's rule. If that fails for want of another field, the problem is the other's alone.
func (f *filling) derive(field *FormField, reads []string, run func(*definition.Field) (any, error)) {
	if !field.Shows(f.s.Caller) || anyOf(f.secret, reads) {
		f.secret[field.Name], field.Deferred = true, true
		f.put(field, nil, nil)
		return
	}
	v, err := run(field.Field)
	if anyOf(f.wanting, reads) {
		f.wanting[field.Name] = true
	}
	f.put(field, v, err)
}

func (f *filling) applyConditions(field *FormField) {
	scope := f.s.scope(nil)
	usable := func(x *rule.Expr) bool { return x != nil && !anyOf(f.secret, x.Reads) }
	if f.isOwn(field.Field) {
		scope = f.s.slotScope(f.task)
		usable = func(x *rule.Expr) bool {
			return x != nil && !anyOf(f.secret, x.Reads) && (!slices.Contains(x.Names, "slot") || !f.slotHasSecret())
		}
	}
	holds := func(x *rule.Expr) bool {
		if !usable(x) {
			return false
		}
		f.s.require(x.Reads)
		holds, _ := x.Holds(scope) // one that cannot be worked out yet hides and asks nothing
		return holds
	}
	field.Hidden, field.Required = holds(field.HiddenWhen), field.Required || holds(field.RequiredWhen)
	undecided := f.isOwn(field.Field) && f.typed.Action == "" && !field.Required
	if usable(field.RequiredWhen) && !undecided && !f.secret[field.Name] && !anyOf(f.wanting, field.RequiredWhen.Reads) {
		f.refuse(field.Name, f.s.checkRequired(definition.Fields{field.Field}, f.valuesOf(field), scope))
	}
}

func (f *filling) slotHasSecret() bool {
	return slices.ContainsFunc(f.ClientEvent.Activity.Fields, func(field *definition.Field) bool {
		return f.secret[field.Name] && f.own[field.Name] != nil
	})
}

// shown keeps what the caller may read or write.
func (f *filling) shown() *Form {
	f.Fields = slices.DeleteFunc(f.Fields, func(field *FormField) bool { return !field.Editable && !field.Shows(f.s.Caller) })
	var read []string
	for _, field := range f.Fields {
		if !f.secret[field.Name] && (f.typed.Values || field.Derived) {
			read = append(read, field.Name)
		}
	}
	f.s.require(read)
	for _, field := range f.Fields {
		if slices.Contains(read, field.Name) {
			field.Value = f.valuesOf(field)[field.Name]
		}
	}
	if !slices.ContainsFunc(f.Fields, func(field *FormField) bool { return field.Editable }) && !f.starts() && len(f.typed.Data) == 0 {
		f.Problems = nil
	}
	return &f.Form
}
