package machine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/rule"
	"github.com/routeslip/routeslip/engine/value"
)

// require stops the step with a Need unless the fields are loaded.
func (s *step) require(fields []string) {
	var missing []string
	for _, name := range fields {
		switch s.in.Data[name].(type) {
		case Unloaded:
			missing = append(missing, name)
		case undecided:
			panic(undecided{})
		}
	}
	if missing != nil {
		panic(&Need{Fields: missing})
	}
}

func (s *step) requireAll() { s.require(slices.Collect(maps.Keys(s.in.Data))) }

// holds runs a condition. An absent one holds.
func (s *step) holds(b *Branch, condition *rule.Expr) (bool, error) {
	if condition == nil {
		return true, nil
	}
	s.require(condition.Reads)
	return condition.Holds(s.scope(b))
}

// text fills in a template. An absent one is empty.
func (s *step) text(b *Branch, template *rule.Template) (string, error) {
	if template == nil {
		return "", nil
	}
	s.require(template.Reads)
	return template.Text(s.scope(b))
}

// result works out a formula, once all that it reads is loaded.
func (s *step) result(b *Branch, formula definition.Formula) (any, error) {
	s.require(formula.Reads())
	return formula.Eval(s.scope(b))
}

// evaluate works out a value for the field.
func (s *step) evaluate(b *Branch, formula definition.Formula, f *value.Field) (any, error) {
	raw, err := s.result(b, formula)
	if err != nil {
		return nil, err
	}
	return f.Accept(raw)
}

// scope gives the values of the names that package definition declares. The
// branch is nil for a rule that has only those of the process.
func (s *step) scope(b *Branch) rule.Scope {
	return func(name string) any {
		switch name {
		case "data":
			return s.in.Data
		case "originator":
			return s.person(s.in.Originator)
		case "actor":
			if b != nil && len(b.Turns) > 0 {
				return s.person(b.Turns[0].User)
			}
			return s.person(cmp.Or(s.in.Flow.Actor, s.in.Originator))
		case "event":
			if s.heard != nil {
				return s.eventValue(s.heard)
			}
			return s.eventValue(&s.in.Flow.Trigger.Heard)
		case "instance":
			if t := s.in.Flow.Trigger; t != nil && t.Ref.Instance == 0 {
				return nil
			} else if t != nil {
				return map[string]any{"id": t.Ref.Instance.String(), "folio": t.Folio}
			}
			return map[string]any{"id": s.in.ID.String(), "folio": s.in.Folio}
		case "activities":
			return s.activities()
		case "settings":
			return s.Shared.SettingValues()
		case "secrets":
			return s.secrets()
		case rule.Now:
			return s.Now
		}
		return s.branchValue(b, name)
	}
}

func (s *step) branchValue(b *Branch, name string) any {
	round := cmp.Or(b.Round, &Round{})
	switch {
	case name == "outcome":
		return orNull(b.Outcome)
	case name == "votes":
		return s.tally(b, round.Votes, int64(round.Slots))
	case name == "weights":
		return s.tally(b, round.Weights, round.Weight)
	case name == "pending":
		return int64(round.pending())
	case name == "slots":
		slots := make([]any, len(round.Done))
		for i, slot := range round.Done {
			slots[i] = s.slot(b, slot)
		}
		return slots
	case name == "slot" && len(b.Turns) > 0:
		return s.slot(b, b.Turns[0])
	case name == "error" && b.Side != nil && b.Side.Error != nil:
		e := b.Side.Error
		return map[string]any{"message": e.Message, "activity": orNull(e.Activity), "event": orNull(e.Event)}
	case name == "serialNumber" && b.Side != nil && b.Side.Serial != 0:
		return s.serial(b.Side.Serial)
	}
	return nil
}

func (s *step) tally(b *Branch, counts map[string]int64, total int64) map[string]any {
	tally := map[string]any{}
	for _, event := range s.activity(b).ClientEvents() {
		for _, action := range event.Actions {
			tally[action.Name] = counts[action.Name]
		}
	}
	tally["total"] = total
	return tally
}

// person is empty for a policy whose event nobody set off.
func (s *step) person(id string) any {
	if id == "" && s.in.Transient() {
		return nil
	}
	return s.Directory.Describe(id).Facts()
}

func (s *step) activities() map[string]any {
	all := make(map[string]any, len(s.version.Activities))
	for _, a := range s.version.Activities {
		all[a.Name] = map[string]any{"actors": list(s.in.Flow.Actors[a.Name])}
	}
	return all
}

func (s *step) slot(b *Branch, slot Slot) map[string]any {
	return map[string]any{
		"user": slot.User, "action": orNull(slot.Action), "comment": orNull(slot.Comment),
		"data": decodeObject(s.activity(b).Fields, slot.Data),
	}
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
