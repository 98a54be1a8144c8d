package schema

import (
	"slices"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/smartobjects"
	"github.com/routeslip/routeslip/store"
)

// listField is a root field that lists nodes of a type.
func (b *builder) listField(name, node, doc string, process *definition.Lineage, of smartobjects.Sort) field {
	own := map[smartobjects.Sort]string{smartobjects.Worklist: "platform: String, ", smartobjects.Tasks: "assignee: String, "}[of]
	return field{
		name: name, args: listArguments(node, true, own),
		typ: node + "Connection!", doc: doc, resolver: b.list(process, of),
	}
}

func listArguments(node string, sorted bool, own string) string {
	if sorted {
		own = "orderBy: [" + node + "Order!], " + own
	}
	return "where: " + node + "Filter, " + own + pagingArgs
}

// partsOf finds which parts of a page a selection on a connection needs.
func partsOf(shape exec.Shape, wants []query.Property) *store.List {
	has := func(s exec.Shape, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return s[name] != nil })
	}
	return &store.List{
		Wants: wants, Records: has(shape, "nodes", "edges", "pageInfo"), Total: has(shape, "totalCount"), EventCursor: has(shape, "eventCursor"),
		Cursors: has(shape["edges"], "cursor") || has(shape["pageInfo"], "startCursor", "endCursor"),
	}
}

func (b *builder) list(process *definition.Lineage, of smartobjects.Sort) exec.Resolve {
	on := shapes(of != smartobjects.Instances)
	wants := b.wants(process, on)
	parts := func(shape exec.Shape) *store.List {
		list := partsOf(shape, wants(nodeShape(shape)).Properties)
		list.Process = nameOf(process)
		return list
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
