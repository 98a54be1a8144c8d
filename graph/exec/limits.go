package exec

import (
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
)

// Limits on a document and on running it.
const (
	MaxTokens = 50_000
	MaxDepth  = 20
	// MaxFields counts fields with fragments expanded.
	MaxFields     = 10_000
	MaxInputDepth = 64
	MaxCost       = 1_000_000
	MaxObjects    = 2_000_000
	MaxBytes      = 256 << 20
	MaxErrors     = 100

	// maxOverlaps bounds the pairs of selections that validation compares.
	maxOverlaps = 500_000
)

// What parts of an operation cost. Any other field costs 1.
const (
	queryCost         = 2000
	mutationCost      = 500
	introspectionCost = 100_000
	// listLength is what a list that has no paging is taken to hold.
	listLength = 10
)

func exceeded(format string, args ...any) error {
	return fault.New(fault.LimitExceeded, format, args...)
}

// measure checks a document before validation, whose time grows with the
// square of selections that overlap, and faster still with nested fragments.
type measure struct {
	fragments        map[string]*ast.FragmentDefinition
	open, reached    map[string]bool
	fields, overlaps int
}

// place is a position in the response, to which several selections may lead.
type place struct {
	selections, spreads int
	below               map[string]*place
}

func checkSize(doc *ast.QueryDocument) error {
	m := &measure{fragments: map[string]*ast.FragmentDefinition{}, open: map[string]bool{}, reached: map[string]bool{}}
	for _, fragment := range doc.Fragments {
		if m.fragments[fragment.Name] == nil {
			m.fragments[fragment.Name] = fragment
		}
	}
	for _, op := range doc.Operations {
		for _, variable := range op.VariableDefinitions {
			if err := checkLiteral(variable.DefaultValue, 0); err != nil {
				return err
			}
		}
		if err := m.walk(op.SelectionSet, &place{}, 1); err != nil {
			return err
		}
	}
	for _, fragment := range doc.Fragments {
		if !m.reached[fragment.Name] || m.fragments[fragment.Name] != fragment { // validation reads these too
			if err := m.walk(fragment.SelectionSet, &place{}, 1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *measure) walk(set ast.SelectionSet, at *place, depth int) (err error) {
	for _, selection := range set {
		m.fields++
		switch {
		case depth > MaxDepth:
			return exceeded("the operation is nested more than %d fields deep", MaxDepth)
		case m.fields > MaxFields:
			return exceeded("the document has more than %d fields, with its fragments expanded", MaxFields)
		case m.overlaps > maxOverlaps:
			return exceeded("the document repeats the same fields or fragments too often")
		}
		switch s := selection.(type) {
		case *ast.Field:
			err = m.field(s, at, depth)
		case *ast.InlineFragment:
			m.overlaps += at.spreads
			at.spreads++
			err = m.walk(s.SelectionSet, at, depth)
		case *ast.FragmentSpread:
			m.overlaps += 4 * at.spreads
			at.spreads++
			if fragment := m.fragments[s.Name]; fragment != nil && !m.open[s.Name] { // validation reports the others
				m.open[s.Name], m.reached[s.Name] = true, true
				err = m.walk(fragment.SelectionSet, at, depth)
				m.open[s.Name] = false
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *measure) field(f *ast.Field, at *place, depth int) error {
	if at.below == nil {
		at.below = map[string]*place{}
	}
	if at.below[f.Alias] == nil {
		at.below[f.Alias] = &place{}
	}
	next := at.below[f.Alias]
	m.overlaps += next.selections * (1 + len(f.Arguments))
	next.selections++
	for _, argument := range f.Arguments {
		if err := checkLiteral(argument.Value, 0); err != nil {
			return err
		}
	}
	return m.walk(f.SelectionSet, next, depth+1)
}

// checkLiteral also marks a whole number beyond 64 bits as a float, or the
// validator would refuse it even where a Decimal is expected.
func checkLiteral(v *ast.Value, depth int) error {
	if v == nil {
		return nil
	}
	if depth > MaxInputDepth {
		return errDeepInput
	}
	if v.Kind == ast.IntValue {
		if _, err := strconv.ParseInt(v.Raw, 10, 64); err != nil {
			v.Kind = ast.FloatValue
		}
	}
	for _, child := range v.Children {
		if err := checkLiteral(child.Value, depth+1); err != nil {
			return err
		}
	}
	return nil
}

var errDeepInput = exceeded("an input is nested more than %d deep", MaxInputDepth)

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
