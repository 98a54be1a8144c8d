package query

import (
	"errors"
	"iter"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
)

// ID is the kind of an object's id, which only equals or differs.
const ID value.Kind = "ID"

// Type is something that can be filtered, sorted and totalled by its members.
type Type interface{ Members() iter.Seq[Member] }

// Member is a scalar of a Type, a way to another Type, or a list of either.
type Member struct {
	Name   string
	Source Property
	Kind   value.Kind
	Of     Type // nil for a scalar
	List   bool
	// Field is nil for a built-in and for an association.
	Field *value.Field
	// Groups reports whether a report can group by it.
	Groups bool
	Guard  Guard // nil if everyone may use it
}

// Guard says who may read, filter, sort and total something.
type Guard interface{ Shows(*directory.User) bool }

// Scalar reports whether the member has one value, by which it can be sorted.
func (m Member) Scalar() bool { return m.Of == nil && !m.List }

// Check tells why a user may not use the member. A nil user is a definition, which may use all.
func (m Member) Check(u *directory.User) error {
	if m.Guard != nil && u != nil && !m.Guard.Shows(u) {
		return fault.New(fault.Forbidden, "you may not filter, sort or total this field")
	}
	return nil
}

// Usable returns the member with the name, if the user may use it.
func Usable(t Type, name string, u *directory.User) (Member, error) {
	for m := range t.Members() {
		if m.Name == name {
			return m, m.Check(u)
		}
	}
	return Member{}, errors.New("there is no such field")
}

// Operators returns the filter operators for a kind of value.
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

// Grouping is one way to group a report: by a member, or by a span of its dates.
type Grouping struct {
	// Key is its name with the unit.
	Key string
	Member
	Unit Unit
	// Via is the object or association that it is a member of, if any.
	Via Member
}

// Groupings returns what a report can group by: scalars, and those that are one step away, as order_country.
func Groupings(t Type) (groupings []Grouping) {
	taken := map[string]bool{}
	add := func(m, via Member) {
		if !m.Groups || !m.Scalar() || taken[m.Name] {
			return
		}
		taken[m.Name], groupings = true, append(groupings, Grouping{Key: m.Name, Member: m, Via: via})
		for _, unit := range Units {
			if m.Kind.Temporal() {
				groupings = append(groupings, Grouping{m.Name + "_" + string(unit), m, unit, via})
			}
		}
	}
	for m := range t.Members() {
		add(m, Member{})
	}
	for via := range t.Members() {
		if via.Of == nil || via.List {
			continue
		}
		for m := range via.Of.Members() {
			m.Name, m.Source = via.Name+"_"+m.Name, m.Source.In(via.Source)
			add(m, via)
		}
	}
	return groupings
}

// Totalled returns the members to which a report's function applies.
func Totalled(t Type, f Function) (members []Member) {
	for m := range t.Members() {
		if m.Scalar() && f.Result(m.Kind) != "" && (m.Field != nil || m.Kind.Temporal()) {
			members = append(members, m)
		}
	}
	return members
}
