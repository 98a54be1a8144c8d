package machine

import (
	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// require returns a *Need unless the fields are loaded.
func (s *step) require(fields []string) error {
	var missing []string
	for _, name := range fields {
		if _, apart := s.in.Data[name].(Unloaded); apart {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		return &Need{missing}
	}
	return nil
}

// holds runs a condition. An absent one holds.
func (s *step) holds(b *Branch, condition *rule.Expr) (bool, error) {
	if condition == nil {
		return true, nil
	}
	if err := s.require(condition.Reads); err != nil {
		return false, err
	}
	return condition.Holds(s.scope(b))
}

// evaluate works out a value for the field.
func (s *step) evaluate(b *Branch, formula definition.Formula, f *value.Field) (any, error) {
	if err := s.require(formula.Reads()); err != nil {
		return nil, err
	}
	raw, err := formula.Eval(s.scope(b))
	if err != nil {
		return nil, err
	}
	return f.Accept(raw)
}

// scope gives the values of the names that package definition declares. The
// branch is nil for a rule that cannot use outcome or slots.
func (s *step) scope(b *Branch) rule.Scope {
	return func(name string) any {
		switch name {
		case "data":
			return s.in.Data
		case "originator":
			return s.person(s.in.Originator)
		case "actor":
			if s.in.Flow.Actor == "" {
				return s.person(s.in.Originator)
			}
			return s.person(s.in.Flow.Actor)
		case "instance":
			return map[string]any{"id": s.in.ID.String(), "folio": s.in.Folio}
		case "activities":
			return s.activities()
		case "outcome":
			return b.Outcome
		case "slots":
			return s.slots(b)
		case rule.Now:
			return s.Now
		}
		return nil
	}
}

func (s *step) person(id string) map[string]any {
	u := s.Directory.Describe(id)
	return map[string]any{
		"id": u.ID, "name": u.DisplayName(), "email": orNull(u.Email), "title": orNull(u.Title),
		"manager": orNull(u.Manager), "groups": list(u.Groups),
	}
}

func (s *step) activities() map[string]any {
	all := make(map[string]any, len(s.version.Activities))
	for _, a := range s.version.Activities {
		all[a.Name] = map[string]any{"actors": list(s.in.Flow.Actors[a.Name])}
	}
	return all
}

func (s *step) slots(b *Branch) []any {
	slots := make([]any, len(b.Slots))
	for i, slot := range b.Slots {
		slots[i] = map[string]any{
			"user": slot.User, "action": slot.Action, "comment": orNull(slot.Comment),
			"data": decodeObject(s.version.Activity(b.Activity).Fields, slot.Data),
		}
	}
	return slots
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func list(texts []string) []any {
	items := make([]any, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}
