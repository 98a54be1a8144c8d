package schema

import (
	"strings"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/smartobjects"
)

// operatorFilter defines the filter for values of a type, and returns its name.
func (b *builder) operatorFilter(name, typ string, kind value.Kind) string {
	var fields []field
	for _, operator := range query.Operators(kind) {
		f := field{name: operator, typ: typ}
		switch operator {
		case "in", "notIn":
			f.typ = "[" + typ + "!]"
		case "isNull":
			f.typ = "Boolean"
		}
		fields = append(fields, f)
	}
	if kind == value.User {
		fields = append(fields, field{name: "id", typ: "UserFilter", doc: "The same, by nesting."})
	}
	b.define("input", name+"Filter", "", "", fields)
	return name + "Filter"
}

var builtinEnums = map[string]string{"_state": "InstanceState", "_status": "TaskStatus"}

// typeOf returns the types of a scalar member, or of its items.
func (b *builder) typeOf(m query.Member) valueType {
	if t, defined := b.valueTypes[m.Field]; defined {
		return t
	}
	name := string(m.Kind)
	if m.Kind == value.Enum {
		name = builtinEnums[m.Name]
	}
	return valueType{output: name, filter: name + "Filter"}
}

// once reports whether a type is asked for the first time.
func (b *builder) once(name string) bool {
	first := !b.asked[name]
	b.asked[name] = true
	return first
}

// filterTypes defines the filter and order of a type. Those of a task's
// instance are named after instanceType.
func (b *builder) filterTypes(of query.Type, name, instanceType string) {
	var filter, order []field
	for m := range of.Members() {
		inner := strings.TrimSuffix(b.typeOf(m).filter, "Filter")
		switch target := m.Of.(type) {
		case nil:
		case smartobjects.Object:
			inner = instanceType
		case *definition.SmartObject:
			inner = target.Name
		default:
			if inner = b.typeOf(m).output; m.Kind != value.File && b.once(inner+"Filter") {
				b.filterTypes(target, inner, "")
			}
		}
		switch {
		case m.List:
			filter = append(filter, field{name: m.Name, typ: b.listFilter(inner)})
			continue
		case m.Of == nil:
			order = append(order, field{name: m.Name, typ: "OrderDirection"})
		case sortable(m.Of):
			order = append(order, field{name: m.Name, typ: inner + "Order"})
		}
		filter = append(filter, field{name: m.Name, typ: inner + "Filter"})
	}
	b.define("input", name+"Filter", "", "", append(filter,
		field{name: "_and", typ: "[" + name + "Filter!]"}, field{name: "_or", typ: "[" + name + "Filter!]"}, field{name: "_not", typ: name + "Filter"}))
	if sortable(of) {
		b.define("input", name+"Order", "", "One field and its direction.", order)
	}
}

// sortable reports whether a type has an order. The last resort of a table is its key.
func sortable(t query.Type) bool {
	for m := range t.Members() {
		if _, isTable := m.Of.(*definition.SmartObject); m.Scalar() || !m.List && !isTable && sortable(m.Of) {
			return true
		}
	}
	return false
}

// listFilter returns the name of the filter for a list of a type.
func (b *builder) listFilter(item string) string {
	name := item + "_ListFilter"
	if p := b.part; p != nil && p.types[item+"Filter"] == nil { // it belongs to no one process
		p.lists, b.part = append(p.lists, item), nil
		defer func() { b.part = p }()
	}
	if b.once(name) {
		b.define("input", name, "", "", []field{
			{name: "some", typ: item + "Filter"}, {name: "every", typ: item + "Filter", doc: "It holds for an empty list."}, {name: "none", typ: item + "Filter"},
		})
	}
	return name
}
