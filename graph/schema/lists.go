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

// filterTypes defines the filter and order of an object. Those of a task's
// instance are named after instanceType.
func (b *builder) filterTypes(object smartobjects.Object, name, instanceType string, datafields map[string]valueType) {
	var filter, order []field
	for _, p := range object.Properties() {
		filter = append(filter, field{name: p.Name, typ: typeOf(p, datafields).filter})
		order = append(order, field{name: p.Name, typ: "OrderDirection"})
	}
	if object.Tasks {
		filter = append(filter, field{name: smartobjects.InstanceLink, typ: instanceType + "Filter"})
		order = append(order, field{name: smartobjects.InstanceLink, typ: instanceType + "Order"})
	}
	b.define("input", name+"Filter", "", "", append(filter,
		field{name: "_and", typ: "[" + name + "Filter!]"}, field{name: "_or", typ: "[" + name + "Filter!]"}, field{name: "_not", typ: name + "Filter"}))
	b.define("input", name+"Order", "", "One field and its direction.", order)
}

// listField is a root field that lists nodes of a type.
func (b *builder) listField(name, node, doc string, process *definition.Lineage, of smartobjects.Sort) field {
	own := map[smartobjects.Sort]string{smartobjects.Worklist: "platform: String, ", smartobjects.Tasks: "assignee: String, "}[of]
	return field{
		name: name, args: "where: " + node + "Filter, orderBy: [" + node + "Order!], " + own + pagingArgs,
		typ: node + "Connection!", doc: doc, resolver: b.list(process, of),
	}
}

func (b *builder) list(process *definition.Lineage, of smartobjects.Sort) exec.Resolve {
	on := shapes(of != smartobjects.Instances)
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
			List: *exec.Derive(c.Field, parts), Of: of, Platform: word(args, "platform"), Assignee: word(args, "assignee"),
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
