package exec

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/query"
)

// What parts of an operation cost. Any other field costs 1.
const (
	queryCost         = 2000
	mutationCost      = 500
	introspectionCost = 100_000
	// listLength is what a list that has no paging is taken to hold.
	listLength = 10
)

// cost is what a selection may cost, as a function of the sizes of its pages.
type cost struct {
	fixed float64
	pages []pageCost
}

type pageCost struct {
	field *ast.Field
	// times is how many such pages there may be.
	times float64
	item  *cost
}

func (c *cost) of(arguments map[*ast.Field]Args) float64 {
	total := c.fixed
	for _, page := range c.pages {
		args, size := arguments[page.field], int64(query.DefaultPageSize)
		if args["first"] != nil || args["last"] != nil {
			size = max(Arg[int64](args, "first"), Arg[int64](args, "last"), 1)
		}
		total += page.times * float64(min(size, query.MaxPageSize)) * page.item.of(arguments)
	}
	return total
}

// add adds what a selection costs when it is resolved the given number of times.
func (c *cost) add(set ast.SelectionSet, times float64) {
	eachField(set, nil, nil, func(f *ast.Field) {
		c.fixed += times
		switch {
		case f.Name == "__schema":
			c.fixed += introspectionCost
		case f.ObjectDefinition.Name == "Query":
			c.fixed += queryCost
		case f.ObjectDefinition.Name == "Mutation":
			c.fixed += mutationCost
		}
		switch {
		case f.Definition.Arguments.ForName("first") != nil:
			page := pageCost{f, times, &cost{}}
			page.item.add(f.SelectionSet, 1)
			c.pages = append(c.pages, page)
		case f.Definition.Type.Elem != nil && !strings.HasSuffix(f.ObjectDefinition.Name, "Connection"):
			c.add(f.SelectionSet, times*listLength)
		default:
			c.add(f.SelectionSet, times)
		}
	})
}
