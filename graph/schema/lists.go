package schema

import (
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

// operatorFilter defines the filter for values of a type, and returns its name.
func (b *builder) operatorFilter(name, typ string, kind value.Kind) string {
	var fields []field
	for _, operator := range smartobjects.Operators(kind) {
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

// typeOf returns the types of a property, given those of the datafields.
func typeOf(p smartobjects.Property, datafields map[string]valueType) valueType {
	if p.Field != nil {
		return datafields[p.Name]
	}
	name := string(p.Kind)
	if p.Kind == value.Enum {
		name = builtinEnums[p.Name]
	}
	return valueType{output: name, filter: name + "Filter"}
}

// listTypes defines the filter, order and connection of an object, and returns
// the arguments and the type of its list. A task's instance has the type instanceType.
func (b *builder) listTypes(object smartobjects.Object, name, instanceType string, datafields map[string]valueType) (args, typ string) {
	var filter, order []field
	for _, p := range object.Properties() {
		filter = append(filter, field{name: p.Name, typ: typeOf(p, datafields).filter})
		order = append(order, field{name: p.Name, typ: "OrderDirection"})
	}
	args = "where: " + name + "Filter, orderBy: [" + name + "Order!], "
	if object.Tasks {
		filter = append(filter, field{name: smartobjects.InstanceLink, typ: instanceType + "Filter"})
		order = append(order, field{name: smartobjects.InstanceLink, typ: instanceType + "Order"})
		args += "platform: String, "
	}
	b.define("input", name+"Filter", "", "", append(filter,
		field{name: "_and", typ: "[" + name + "Filter!]"}, field{name: "_or", typ: "[" + name + "Filter!]"}, field{name: "_not", typ: name + "Filter"}))
	b.define("input", name+"Order", "", "One field and its direction.", order)
	b.connection(name, object.Tasks)
	return args + pagingArgs, name + "Connection!"
}

// list resolves a list of instances, or a worklist.
func (b *builder) list(process *definition.Lineage, on shapes) exec.Resolve {
	wants := b.wants(process, on)
	// parts finds which parts of a page the selection needs.
	parts := func(shape exec.Shape) *store.List {
		has := func(s exec.Shape, names ...string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return s[name] != nil })
		}
		return &store.List{
			Process: nameOf(process), Wants: wants(nodeShape(shape)).Properties,
			Records: has(shape, "nodes", "edges", "pageInfo"), Total: has(shape, "totalCount"), EventCursor: has(shape, "eventCursor"),
			Cursors: has(shape["edges"], "cursor") || has(shape["pageInfo"], "startCursor", "endCursor"),
		}
	}
	return func(c *exec.Call, _ any) (_ any, err error) {
		args := c.Args()
		listing := smartobjects.Listing{
			List: *exec.Derive(c.Field, parts), Worklist: on == taskShapes, Platform: exec.Arg[string](args, "platform"),
			Where: exec.Arg[map[string]any](args, "where"), OrderBy: exec.Arg[[]any](args, "orderBy"),
		}
		if listing.Window, err = window(args); err != nil {
			return nil, err
		}
		page, err := caller(c).List(c.Context, listing)
		if err != nil {
			return nil, err
		}
		return &connection{
			items: exec.List(page.Records, func(r *store.Record) any {
				if on == taskShapes {
					return task{r}
				}
				return instance{r}
			}),
			cursor: func(item any) string { return page.Cursor(record(item)) },
			window: listing.Window, more: page.More, total: page.Total, eventCursor: page.EventCursor,
		}, nil
	}
}

// nameOf returns "" for nil, which stands for all processes.
func nameOf(process *definition.Lineage) string {
	if process == nil {
		return ""
	}
	return process.Name
}
