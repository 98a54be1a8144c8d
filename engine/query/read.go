package query

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/value"
)

// Limits on a filter and an order.
const (
	MaxConditions   = 1000
	MaxFilterValues = 10_000
	MaxSearchBytes  = 1000
	// MaxNested bounds the objects, associations and lists that one goes into.
	MaxNested = 32
	MaxOrders = 16
)

// Unknown stands for a value in a filter that is only being checked.
type Unknown struct{}

var (
	// errNull refuses a null, which would otherwise have to mean "any" or "none".
	errNull   = errors.New("must not be null: leave it out, or use isNull")
	errNested = fault.New(fault.LimitExceeded, "may go into at most %d objects, associations and lists", MaxNested)
)

// reader turns a client's filter or order into values.
type reader struct {
	user                       *directory.User
	conditions, values, nested int
}

// ReadFilter reads a filter such as {amount: {gt: 100}, _or: […]}. An empty one passes everything.
func ReadFilter(t Type, where map[string]any, u *directory.User) (Filter, error) {
	filter, err := (&reader{user: u}).object(t, "", where)
	if err != nil {
		return nil, fault.Within("where", err)
	}
	return filter, nil
}

// each reads a map's entries in the order of their names, so that equal filters give equal SQL.
func (r *reader) each(raw any, read func(name string, v any) (Filter, error)) (Filter, error) {
	given, isObject := raw.(map[string]any)
	if !isObject {
		return nil, errors.New("must be an object, such as { eq: 1 }")
	}
	all := make(All, 0, len(given))
	if r.conditions += max(len(given), 1); r.conditions > 2*MaxConditions { // a condition is a field and an operator
		return nil, fault.New(fault.LimitExceeded, "a filter may have at most %d conditions", MaxConditions)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if given[name] == nil {
			return nil, fault.Within(name, errNull)
		}
		filter, err := read(name, given[name])
		if err != nil {
			return nil, fault.Within(name, err)
		}
		all = append(all, filter)
	}
	return all, nil
}

// member finds a member of what is at a path, and gives it its whole path.
func (r *reader) member(t Type, at Property, name string) (Member, error) {
	m, err := Usable(t, name, r.user)
	if !m.Scalar() && m.Source != Item {
		if r.nested++; r.nested > MaxNested {
			return m, errNested
		}
	}
	m.Source = m.Source.In(at)
	return m, err
}

func (r *reader) object(t Type, at Property, where any) (Filter, error) {
	return r.each(where, func(name string, v any) (Filter, error) {
		switch name {
		case "_and":
			parts, err := r.objects(t, at, v)
			return All(parts), err
		case "_or":
			parts, err := r.objects(t, at, v)
			return Any(parts), err
		case "_not":
			filter, err := r.object(t, at, v)
			return Not{filter}, err
		}
		m, err := r.member(t, at, name)
		switch {
		case err != nil:
			return nil, err
		case m.List:
			return r.list(m, v)
		}
		return r.one(m, v)
	})
}

func (r *reader) objects(t Type, at Property, v any) (parts []Filter, _ error) {
	for i, item := range items(v) {
		filter, err := r.object(t, at, item)
		if err != nil {
			return nil, fault.Within(fmt.Sprintf("[%d]", i), err)
		}
		parts = append(parts, filter)
	}
	return parts, nil
}

func items(v any) []any {
	if list, isList := v.([]any); isList {
		return list
	}
	return []any{v}
}

func (r *reader) list(m Member, where any) (Filter, error) {
	item := m
	item.Source = Item
	return r.each(where, func(name string, v any) (Filter, error) {
		if name != "some" && name != "every" && name != "none" {
			return nil, errors.New("a list takes some, every and none")
		}
		filter, err := r.one(item, v)
		switch name {
		case "some":
			return Some{m.Source, filter}, err
		case "every":
			filter = Not{filter}
		}
		return Not{Some{m.Source, filter}}, err
	})
}

func (r *reader) one(m Member, where any) (Filter, error) {
	if m.Of != nil {
		return r.object(m.Of, m.Source, where)
	}
	return r.each(where, func(name string, v any) (Filter, error) {
		operators := Operators(m.Kind)
		switch {
		case name == "id" && m.Kind == value.User: // a user is also an object with an id
			return r.one(m, v)
		case !slices.Contains(operators, name):
			return nil, fmt.Errorf("is not one of %s", strings.Join(operators, ", "))
		case v == Unknown{}:
			return All{}, nil
		case name == "isNull":
			c := Condition{Property: m.Source, Operator: IsNull}
			empty, err := value.Boolean.Read(v)
			if empty == false {
				return Not{c}, nil
			}
			return c, err
		case name == "ne":
			c, err := r.condition(m, Eq, v)
			return Not{c}, err
		case name == "notIn":
			c, err := r.condition(m, In, v)
			return Not{c}, err
		}
		return r.condition(m, Operator(name), v)
	})
}

func (r *reader) condition(m Member, operator Operator, v any) (Filter, error) {
	given := []any{v}
	if operator == In {
		given = items(v)
	}
	if r.values += len(given); r.values > MaxFilterValues {
		return nil, fault.New(fault.LimitExceeded, "a filter may have at most %d values", MaxFilterValues)
	}
	c := Condition{Property: m.Source, Operator: operator, Values: make([]any, len(given))}
	for i, raw := range given {
		var err error
		if c.Values[i], err = m.read(raw); err != nil {
			return nil, err
		}
		if text, _ := c.Values[i].(string); (operator == Contains || operator == StartsWith) && len(text) > MaxSearchBytes {
			return nil, fault.New(fault.LimitExceeded, "must be at most %d bytes long", MaxSearchBytes)
		}
	}
	return c, nil
}

// read gives zero, which matches nothing, for text that is no id of the member's sort.
func (m Member) read(raw any) (any, error) {
	switch {
	case raw == nil:
		return nil, errNull
	case raw == Unknown{}:
		return nil, nil
	case m.Kind != ID && !m.Kind.Textual():
		return m.Kind.Read(raw)
	}
	text, err := value.String.Read(raw)
	switch {
	case err != nil:
		return nil, err
	case m.Kind == value.User:
		return directory.Fold(text.(string)), nil
	case m.Kind == value.Enum && m.Field != nil && !slices.Contains(m.Field.Values, text.(string)):
		return nil, fmt.Errorf("must be one of %s", strings.Join(m.Field.Values, ", "))
	case m.Kind != ID:
		return text, nil
	}
	ref := ident.ParseRef(text.(string))
	if m.Source == InstanceID && ref.Task == 0 {
		return ref.Instance, nil
	}
	return ref.Task, nil
}
