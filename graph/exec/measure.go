package exec

import (
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
)

// measure checks a document before validation, whose time grows with the
// square of selections that overlap, and faster still with nested fragments.
type measure struct {
	fragments        map[string]*ast.FragmentDefinition
	open, reached    map[string]bool
	fields, overlaps int
	// visits grows by readings for each thing that is met.
	visits, readings int
	err              error
}

// place is a position in the response, to which several selections may lead.
type place struct {
	selections, spreads int
	below               map[string]*place
}

// checkSize returns the number of fields, with fragments expanded.
func checkSize(doc *ast.QueryDocument) (fields int, _ error) {
	m := &measure{fragments: map[string]*ast.FragmentDefinition{}, open: map[string]bool{}, reached: map[string]bool{}, readings: 1}
	for _, fragment := range doc.Fragments {
		if m.fragments[fragment.Name] == nil {
			m.fragments[fragment.Name] = fragment
		}
	}
	for _, op := range doc.Operations {
		for _, variable := range op.VariableDefinitions {
			m.typeOf(variable.Type)
			m.literal(variable.DefaultValue, 0)
			m.directives(variable.Directives)
		}
		m.name(op.Name)
		m.directives(op.Directives)
		m.walk(op.SelectionSet, &place{}, 1)
	}
	for _, fragment := range doc.Fragments {
		if !m.reached[fragment.Name] || m.fragments[fragment.Name] != fragment { // validation reads these too
			m.fragment(fragment, &place{}, 1)
		}
	}
	return m.fields, m.err
}

// check notes the first limit that is passed, and tells whether to go on.
func (m *measure) check(passed bool, err error) bool {
	if passed && m.err == nil {
		m.err = err
	}
	return m.err == nil
}

// name counts a visit. Errors repeat names, so those are bounded.
func (m *measure) name(name string) bool {
	m.visits += m.readings * (1 + len(name)>>6)
	return m.check(len(name) > MaxNameBytes, errLongName) && m.check(m.visits > maxVisits || m.overlaps > maxOverlaps, errRepeats)
}

func (m *measure) walk(set ast.SelectionSet, at *place, depth int) {
	for _, selection := range set {
		if m.fields++; !m.check(depth > MaxDepth, errDeep) || !m.check(m.fields > MaxFields, errManyFields) {
			return
		}
		switch s := selection.(type) {
		case *ast.Field:
			m.field(s, at, depth)
		case *ast.InlineFragment:
			m.overlaps += at.spreads
			at.spreads++
			m.name(s.TypeCondition)
			m.directives(s.Directives)
			m.walk(s.SelectionSet, at, depth)
		case *ast.FragmentSpread:
			m.overlaps += 4 * at.spreads
			at.spreads++
			m.directives(s.Directives)
			if fragment := m.fragments[s.Name]; m.name(s.Name) && fragment != nil && !m.open[s.Name] { // validation reports the others
				m.fragment(fragment, at, depth)
			}
		}
	}
}

func (m *measure) fragment(f *ast.FragmentDefinition, at *place, depth int) {
	m.open[f.Name], m.reached[f.Name] = true, true
	m.readings++
	m.name(f.TypeCondition)
	m.directives(f.Directives)
	m.walk(f.SelectionSet, at, depth)
	m.readings--
	m.open[f.Name] = false
}

func (m *measure) field(f *ast.Field, at *place, depth int) {
	if !m.name(f.Name) || !m.check(len(f.Alias) > MaxNameBytes, errLongName) {
		return
	}
	if at.below == nil {
		at.below = map[string]*place{}
	}
	if at.below[f.Alias] == nil {
		at.below[f.Alias] = &place{}
	}
	next, before := at.below[f.Alias], m.visits
	m.arguments(f.Arguments)
	values := (m.visits - before) / m.readings
	m.overlaps += next.selections * (1 + values + len(f.Arguments)*len(f.Arguments)/16)
	next.selections++
	m.check(m.overlaps > maxOverlaps, errRepeats)
	m.directives(f.Directives)
	m.walk(f.SelectionSet, next, depth+1)
}

func (m *measure) directives(list ast.DirectiveList) {
	for i := 0; i < len(list) && m.name(list[i].Name); i++ {
		m.arguments(list[i].Arguments)
	}
}

func (m *measure) arguments(list ast.ArgumentList) {
	for i := 0; i < len(list) && m.name(list[i].Name); i++ {
		m.literal(list[i].Value, 0)
	}
}

func (m *measure) typeOf(t *ast.Type) {
	for depth := 0; t != nil && m.name(t.NamedType) && m.check(depth > MaxInputDepth, errDeepInput); depth++ {
		t = t.Elem
	}
}

// literal also marks a whole number beyond 64 bits as a float, or the
// validator would refuse it even where a Decimal is expected.
func (m *measure) literal(v *ast.Value, depth int) {
	if v == nil || !m.check(depth > MaxInputDepth, errDeepInput) {
		return
	}
	switch v.Kind {
	case ast.IntValue:
		if _, err := strconv.ParseInt(v.Raw, 10, 64); err != nil {
			v.Kind = ast.FloatValue
		}
	case ast.Variable, ast.EnumValue:
		m.check(len(v.Raw) > MaxNameBytes, errLongName)
	}
	m.visits += m.readings * (len(v.Raw) >> 10) // a long text is copied each time
	for i := 0; i < len(v.Children) && m.name(v.Children[i].Name); i++ {
		m.literal(v.Children[i].Value, depth+1)
	}
}

var (
	errDeep       = exceeded("the operation is nested more than %d fields deep", MaxDepth)
	errManyFields = exceeded("the document has more than %d fields, with its fragments expanded", MaxFields)
	errRepeats    = exceeded("the document repeats the same fields or fragments too often")
	errLongName   = exceeded("a name in the document is longer than %d KB", MaxNameBytes>>10)
	errDeepInput  = exceeded("an input is nested more than %d deep", MaxInputDepth)
)
