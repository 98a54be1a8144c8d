package machine

import (
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/rule"
)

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
