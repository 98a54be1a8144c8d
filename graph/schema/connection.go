package schema

import (
	"maps"
	"slices"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/graph/exec"
)

// connection is a page as Relay has it.
type connection struct {
	items       []any
	cursor      func(item any) string
	window      query.Window
	more        bool
	total       int64
	eventCursor bus.Cursor
}

type edge struct {
	*connection
	item any
}

// connection defines NameConnection and NameEdge for a type of node.
func (b *builder) connection(node string, worklist bool) {
	b.define("type", node+"Edge", "", "", []field{
		{name: "cursor", typ: "String!", resolver: text(func(e edge) string { return e.cursor(e.item) })},
		{name: "node", typ: node + "!", resolver: exec.Get(func(e edge) any { return e.item })},
	})
	fields := []field{
		{name: "nodes", typ: "[" + node + "!]!", resolver: exec.Get(func(c *connection) []any { return slices.Clone(c.items) })},
		{name: "edges", typ: "[" + node + "Edge!]!", resolver: exec.Get(func(c *connection) []any {
			return exec.List(c.items, func(item any) edge { return edge{c, item} })
		})},
		{name: "pageInfo", typ: "PageInfo!", resolver: exec.Get(func(c *connection) *connection { return c })},
		{name: "totalCount", typ: "Int!", resolver: exec.Get(func(c *connection) int64 { return c.total })},
	}
	if worklist {
		fields = append(fields, field{
			name: "eventCursor", typ: "String!", doc: "Where to subscribe to worklistChanges, so that no change is missed or repeated.",
			resolver: text(func(c *connection) string { return c.eventCursor.String() }),
		})
	}
	b.define("type", node+"Connection", "", "", fields)
}

func (c *connection) cursorAt(i int) string {
	if len(c.items) == 0 {
		return ""
	}
	return c.cursor(c.items[i])
}

// Against the direction of paging, a cursor shows that there was something there.
var pageInfoResolvers = exec.Resolvers{
	"hasNextPage": exec.Get(func(c *connection) bool {
		return c.more && !c.window.Backward || c.window.Backward && c.window.Before != ""
	}),
	"hasPreviousPage": exec.Get(func(c *connection) bool {
		return c.more && c.window.Backward || !c.window.Backward && c.window.After != ""
	}),
	"startCursor": text(func(c *connection) string { return c.cursorAt(0) }),
	"endCursor":   text(func(c *connection) string { return c.cursorAt(len(c.items) - 1) }),
}

func window(args exec.Args) (query.Window, error) {
	w := query.Window{Size: query.DefaultPageSize, After: word(args, "after"), Before: word(args, "before")}
	name := "first"
	if args["first"] != nil && args["last"] != nil {
		return w, fault.Input("last", "cannot be given with first")
	}
	if w.Backward = args["last"] != nil || args["first"] == nil && w.Before != "" && w.After == ""; w.Backward {
		name = "last"
	}
	if w.Open = args[name] == nil; !w.Open {
		w.Size = int(exec.Arg[int64](args, name))
	}
	if w.Size < 0 {
		return w, fault.Input(name, "must not be negative")
	}
	if w.Size > query.MaxPageSize {
		return w, fault.Within(name, fault.New(fault.LimitExceeded, "must be at most %d", query.MaxPageSize))
	}
	return w, nil
}

// nodeShape returns what a selection on a connection asks of its nodes.
func nodeShape(shape exec.Shape) exec.Shape {
	return mergeShapes(shape["nodes"], shape["edges"]["node"])
}

func mergeShapes(a, b exec.Shape) exec.Shape {
	merged := exec.Shape{}
	maps.Copy(merged, a)
	for name, below := range b {
		merged[name] = mergeShapes(a[name], below)
	}
	return merged
}
