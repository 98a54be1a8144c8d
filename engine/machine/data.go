package machine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// initial returns the default of a field that the caller did not give.
func (s *step) initial(f *definition.Field) (any, error) {
	if f.Initial == nil {
		return f.Accept(nil)
	}
	v, err := s.evaluate(nil, f.Initial, &f.Field)
	if err == nil {
		err = cmp.Or(describeFiles(s.held, change{field: f, after: v}), s.checkSize(f, v))
	}
	if err != nil {
		return nil, fault.Input(f.Name, "its default cannot be used: %v", err)
	}
	return v, nil
}

// assign runs a set or an into. If one value fails, none is written.
func (s *step) assign(b *Branch, assignments []definition.Assignment, scope rule.Scope) error {
	writes := make([]change, len(assignments))
	for i, a := range assignments {
		s.require(a.Value.Reads())
		v, err := a.Value.Eval(scope)
		if err == nil {
			v, err = a.Field.Accept(v)
		}
		if err != nil {
			return err
		}
		if err := errors.Join(s.checkSize(a.Field, v), s.checkUsers(a.Field.Type, v)); err != nil {
			return fault.Within(a.Field.Name, err)
		}
		writes[i] = change{field: a.Field, after: v}
	}
	if err := describeFiles(s.held, writes...); err != nil {
		return err
	}
	if s.recorded > MaxWrittenBytes {
		return fatal{fmt.Errorf("more than %d MB was written with no wait between", MaxWrittenBytes>>20)}
	}
	return s.change(writes, b.Activity, false)
}

// change writes datafields with those computed from them, records it, and
// updates the text that shows them. If the result is not valid, it writes nothing.
func (s *step) change(writes []change, activity string, byCaller bool) error {
	changes := s.write(nil, writes...)
	if len(changes) == 0 {
		return nil
	}
	changes, err := s.complete(changes, byCaller, s.ahead == nil)
	if err != nil {
		for _, c := range slices.Backward(changes) {
			s.put(c.field.Name, c.before)
		}
		return err
	}
	s.recorded += len(s.emit(DataChanged, about("activity", activity).with(changes)).Data)
	s.showData()
	return nil
}

// write stores values, and adds to changes those that differ from what was there.
func (s *step) write(changes []change, writes ...change) []change {
	for _, c := range writes {
		if _, undecided := s.in.Data[c.field.Name].(undecided); !undecided {
			s.require([]string{c.field.Name})
			c.before = s.in.Data[c.field.Name]
		}
		if s.put(c.field.Name, c.after); !same(c.field, c.before, c.after) {
			changes = append(changes, c)
		}
	}
	return changes
}

func (s *step) put(name string, v any) {
	if s.in.Data[name] = v; v == nil {
		delete(s.in.Data, name)
	}
}

// complete adds the computed fields to some changes, and checks the data as a whole.
// If they were current before, those that the changes cannot alter are left as they are.
func (s *step) complete(changes []change, byCaller, wereCurrent bool) ([]change, error) {
	for _, f := range s.version.Computed {
		read := func(c change) bool { return slices.Contains(f.Computed.Reads, c.field.Name) }
		if wereCurrent && f.Computed.OnlyData && !slices.ContainsFunc(changes, read) {
			continue
		}
		v, err := s.compute(f)
		if err != nil {
			return changes, err
		}
		changes = s.write(changes, change{field: f, after: v})
	}
	err := s.checkIndexes(changes)
	if err == nil && s.ahead == nil {
		err = s.checkRequired(s.version.Fields, s.in.Data, s.scope(nil))
	}
	if err == nil && byCaller {
		err = s.runChecks(s.version.Checks...)
	}
	if err != nil {
		return changes, err
	}
	for _, c := range changes {
		if !slices.Contains(s.Written, c.field.Name) {
			s.Written = append(s.Written, c.field.Name)
		}
	}
	s.attach("", changes)
	return changes, nil
}

func (s *step) compute(f *definition.Field) (any, error) {
	s.require(f.Computed.Reads)
	v, err := f.Computed.Eval(s.scope(nil))
	if err == nil {
		v, err = f.Accept(v)
	}
	if err == nil {
		err = cmp.Or(describeFiles(s.held, change{field: f, after: v}), s.checkSize(f, v))
	}
	if err != nil {
		return nil, fault.Input(f.Name, "cannot be computed: %v", err)
	}
	return v, nil
}

func (s *step) checkRequired(fields definition.Fields, values map[string]any, scope rule.Scope) error {
	for _, f := range fields {
		if text, isText := values[f.Name].(string); f.RequiredWhen == nil || values[f.Name] != nil && (!isText || strings.TrimSpace(text) != "") {
			continue
		}
		s.require(f.RequiredWhen.Reads)
		if required, err := f.RequiredWhen.Holds(scope); err != nil {
			return fault.Within(f.Name, err)
		} else if required {
			return fault.Input(f.Name, "is required when %s", f.RequiredWhen.Source)
		}
	}
	return nil
}

func (s *step) runChecks(checks ...definition.Check) error {
	for _, check := range checks {
		holds, err := s.holds(nil, check.Rule)
		if holds {
			continue
		}
		message := "this must hold: " + check.Rule.Source
		if err == nil && check.Message != nil {
			message, err = s.text(nil, check.Message)
		}
		if err != nil {
			message = err.Error()
		}
		return &fault.Error{Code: fault.BadInput, Field: check.Field, Message: message, Verbatim: err == nil}
	}
	return nil
}

func same(f *definition.Field, a, b any) bool {
	if a == nil || b == nil || !f.List && f.Kind.Textual() {
		return a == b
	}
	return bytes.Equal(f.Append(nil, a), f.Append(nil, b))
}

// showData brings the folio and the open tasks up to date. Text that cannot
// be made leaves the instance in the state ERROR until it can.
func (s *step) showData() {
	if s.ahead != nil {
		return
	}
	var failure *Failure
	if s.version.Folio != nil {
		if folio, err := s.text(nil, s.version.Folio); err != nil {
			failure = &Failure{Message: err.Error(), Event: "folio"}
		} else {
			s.in.Folio = fmt.Sprintf("%.*s", MaxFolioLength, folio)
		}
	}
	for _, t := range s.liveTasks(nil) {
		fresh := new(*t)
		if err := s.renderTask(fresh, s.version.ClientEvent(t.ClientEvent)); err != nil {
			failure, fresh = &Failure{Message: err.Error(), Activity: t.Activity, Event: t.ClientEvent}, new(*t)
		}
		s.update(fresh, TaskRefreshed, about())
	}
	if failure != nil && s.in.Flow.Stale == nil && !s.in.Finished() {
		s.emit(InstanceFailed, failure.details(nil))
	}
	s.in.Flow.Stale = failure
}

// regrant works out the rights that follow the data. One that cannot be worked out is given to nobody.
func (s *step) regrant() {
	var grants []Grant
	for _, g := range s.process.Access().Grants {
		principals, _ := s.principals([]*rule.Template{g.To}, true)
		for _, principal := range principals[:min(len(principals), MaxPrincipals)] {
			if grant := (Grant{g.Tag, principal}); !slices.Contains(grants, grant) {
				grants = append(grants, grant)
			}
		}
	}
	if !slices.Equal(grants, s.in.Flow.Grants) {
		s.in.Flow.Grants, s.Changed = grants, true
	}
}

// manages reports whether the caller may update and repair the instance.
func (s *step) manages() bool {
	access := s.process.Access()
	if access.Manages(s.Caller) {
		return true
	}
	s.regrant()
	return s.in.Flow.GrantsManage(access, s.Caller)
}

// decodeObject reads an activity's datafields as a step has stored them.
func decodeObject(fields definition.Fields, data RawJSON) map[string]any {
	raw := map[string]any{}
	_ = value.Unmarshal(data, &raw) // no data gives no fields
	object, _ := fields.Type().Stored(raw)
	values, _ := object.(map[string]any)
	return values
}
