package smartobjects

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
)

// Limits on a filter.
const (
	MaxConditions   = 1000
	MaxFilterValues = 10_000
	MaxSearchBytes  = 1000
)

// errNull refuses a null, which would otherwise have to mean "any" or "none".
var errNull = errors.New("must not be null: leave it out, or use isNull")

// Operators returns the filter operators for a kind of property.
func Operators(kind value.Kind) []string {
	operators := []string{"eq", "ne", "in", "notIn", "isNull"}
	if kind != ID && kind != value.Enum && kind != value.Boolean {
		operators = append(operators, "lt", "lte", "gt", "gte")
	}
	if kind.Textual() && kind != value.Enum {
		operators = append(operators, "contains", "startsWith")
	}
	return operators
}

// usable returns a property that the user may filter, sort or total.
func (o Object) usable(name string, u *directory.User) (Property, error) {
	p, ok := o.property(name)
	switch {
	case !ok:
		return p, errors.New("there is no such field")
	case p.Field != nil && !p.Field.Shows(u):
		return p, fault.New(fault.Forbidden, "you may not filter, sort or total this field")
	}
	return p, nil
}

// filterReader turns a client's filter into a query.Filter.
type filterReader struct {
	user               *directory.User
	conditions, values int
}

// Filter reads a filter such as {amount: {gt: 100}, _or: […]}. A nil one passes everything.
func (o Object) Filter(where map[string]any, u *directory.User) (query.Filter, error) {
	filter, err := (&filterReader{user: u}).object(o, where)
	if err != nil {
		return nil, fault.Within("where", err)
	}
	return filter, nil
}

// each reads a map's entries in the order of their names, so that equal filters give equal SQL.
func (r *filterReader) each(given map[string]any, read func(name string, v any) (query.Filter, error)) (query.Filter, error) {
	all := make(query.All, 0, len(given))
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

func (r *filterReader) object(o Object, where map[string]any) (query.Filter, error) {
	return r.each(where, func(name string, v any) (query.Filter, error) {
		nested, _ := v.(map[string]any)
		switch name {
		case "_and":
			parts, err := r.list(o, v)
			return query.All(parts), err
		case "_or":
			parts, err := r.list(o, v)
			return query.Any(parts), err
		case "_not":
			filter, err := r.object(o, nested)
			return query.Not{Filter: filter}, err
		case InstanceLink:
			return r.object(Object{Process: o.Process}, nested)
		}
		p, err := o.usable(name, r.user)
		if err != nil {
			return nil, err
		}
		return r.operators(p, nested)
	})
}

func (r *filterReader) list(o Object, v any) (parts []query.Filter, _ error) {
	items, _ := v.([]any)
	for i, item := range items {
		nested, _ := item.(map[string]any)
		filter, err := r.object(o, nested)
		if err != nil {
			return nil, fault.Within(fmt.Sprintf("[%d]", i), err)
		}
		parts = append(parts, filter)
	}
	return parts, nil
}

func (r *filterReader) operators(p Property, given map[string]any) (query.Filter, error) {
	return r.each(given, func(name string, v any) (query.Filter, error) {
		switch name {
		case "id": // a user is also an object with an id
			nested, _ := v.(map[string]any)
			return r.operators(p, nested)
		case "isNull":
			c := query.Condition{Property: p.Source, Operator: query.IsNull}
			if v == false {
				return query.Not{Filter: c}, nil
			}
			return c, nil
		case "ne":
			c, err := r.condition(p, query.Eq, v)
			return query.Not{Filter: c}, err
		case "notIn":
			c, err := r.condition(p, query.In, v)
			return query.Not{Filter: c}, err
		}
		return r.condition(p, query.Operator(name), v)
	})
}

func (r *filterReader) condition(p Property, operator query.Operator, v any) (query.Filter, error) {
	given, isList := v.([]any)
	if !isList {
		given = []any{v}
	}
	if r.values += len(given); r.values > MaxFilterValues {
		return nil, fault.New(fault.LimitExceeded, "a filter may have at most %d values", MaxFilterValues)
	}
	c := query.Condition{Property: p.Source, Operator: operator, Values: make([]any, len(given))}
	for i, raw := range given {
		text, _ := raw.(string)
		var err error
		switch {
		case (operator == query.Contains || operator == query.StartsWith) && len(text) > MaxSearchBytes:
			err = fault.New(fault.LimitExceeded, "must be at most %d bytes long", MaxSearchBytes)
		case p.Kind == ID:
			c.Values[i] = idOf(p, text)
		case p.Kind == value.User:
			c.Values[i] = directory.Fold(text)
		case p.Kind.Textual():
			c.Values[i] = text
		default:
			c.Values[i], err = p.Kind.Read(raw)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// idOf gives zero, which matches nothing, for text that is no id of the property's sort.
func idOf(p Property, text string) ident.ID {
	ref := ident.ParseRef(text)
	if p.Source == query.InstanceID && ref.Task == 0 {
		return ref.Instance
	}
	return ref.Task
}

// MaxOrders bounds the keys of one order.
const MaxOrders = 16

// Order reads an order such as [{amount: "DESC"}, {_createdAt: "ASC"}].
func (o Object) Order(orderBy []any, u *directory.User) ([]query.Order, error) {
	if len(orderBy) > MaxOrders {
		return nil, fault.Within("orderBy", fault.New(fault.LimitExceeded, "may have at most %d items", MaxOrders))
	}
	order := make([]query.Order, len(orderBy))
	for i, item := range orderBy {
		var err error
		if order[i], err = o.orderItem(item, u); err != nil {
			return nil, fault.Within(fmt.Sprintf("orderBy[%d]", i), err)
		}
	}
	return order, nil
}

func (o Object) orderItem(item any, u *directory.User) (order query.Order, err error) {
	given, _ := item.(map[string]any)
	if len(given) != 1 {
		return order, errors.New("must name exactly one field; to sort by several, give a list")
	}
	for name, direction := range given {
		var p Property
		switch {
		case direction == nil:
			err = errors.New("must be ASC or DESC")
		case name == InstanceLink:
			order, err = Object{Process: o.Process}.orderItem(direction, u)
		default:
			p, err = o.usable(name, u)
			order = query.Order{Property: p.Source, Descending: direction == "DESC"}
		}
		if err != nil {
			return order, fault.Within(name, err)
		}
	}
	return order, nil
}
