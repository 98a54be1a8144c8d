package exec

import (
	"sync"
	"sync/atomic"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/value"
)

// maxPlans bounds the plans that one operation keeps.
const maxPlans = 32

// plan is an operation with @skip and @include decided.
type plan struct {
	schema   *Schema
	switches map[string]bool
	root     *selection
	// size is that of the last answer, as a guess for the next.
	size atomic.Int64
}

// selection is the fields to resolve on one object type.
type selection struct {
	on     *Object
	fields []*Field
	// slots is how many of them have a Resolve.
	slots int
}

// Field is one key of the response.
type Field struct {
	Name string

	plan    *plan
	alias   string
	key     []byte
	source  *ast.Field
	typ     *ast.Type
	object  *Object // its type, if that is known before its value is
	below   ast.SelectionSet
	write   Write
	resolve Resolve
	slot    int

	selections sync.Map                  // *Object to *selection, made when that type is first met
	first      atomic.Pointer[selection] // of those, since most fields meet no other
	memo       atomic.Value
}

func (op *operation) plan(s *Schema, variables map[string]any) *plan {
	key := make([]byte, len(op.switches))
	for i, name := range op.switches {
		if variables[name] == true {
			key[i] = 1
		}
	}
	op.mu.Lock()
	defer op.mu.Unlock()
	p := op.plans[string(key)]
	if p == nil {
		p = &plan{schema: s, switches: map[string]bool{}}
		for i, name := range op.switches {
			p.switches[name] = key[i] == 1
		}
		roots := map[ast.Operation]string{ast.Query: "Query", ast.Mutation: "Mutation", ast.Subscription: "Subscription"}
		if p.root = p.selection(op.SelectionSet, s.Objects[roots[op.Operation]]); len(op.plans) < maxPlans {
			op.plans[string(key)] = p
		}
	}
	return p
}

func (p *plan) included(directives ast.DirectiveList) bool {
	for _, d := range directives {
		v := d.Arguments.ForName("if").Value
		on := v.Kind == ast.BooleanValue && v.Raw == "true" || v.Kind == ast.Variable && p.switches[v.Raw]
		if on == (d.Name == "skip") {
			return false
		}
	}
	return true
}

func (p *plan) selection(set ast.SelectionSet, object *Object) *selection {
	s, byAlias := &selection{on: object}, map[string]*Field{}
	eachField(set, object, p.included, func(source *ast.Field) {
		f := byAlias[source.Alias]
		if f == nil {
			f = p.field(source, object)
			if f.resolve != nil {
				f.slot = s.slots
				s.slots++
			}
			byAlias[source.Alias], s.fields = f, append(s.fields, f)
		}
		f.below = append(f.below, source.SelectionSet...)
	})
	return s
}

func (p *plan) field(source *ast.Field, object *Object) *Field {
	f := &Field{
		Name: source.Name, plan: p, alias: source.Alias, source: source, typ: source.Definition.Type,
		key: append(value.AppendString(nil, source.Alias), ':'),
	}
	var resolver Resolver
	// The object's own field may be narrower than its interface's, or newer than the plan.
	if own := object.Definition.Fields.ForName(f.Name); own != nil && object.Schema.AST.Types[own.Type.Name()].IsLeafType() == (source.SelectionSet == nil) {
		f.typ, resolver = own.Type, object.Resolvers[f.Name]
	}
	if fixed := object.Schema.Objects[f.typ.Name()]; fixed != nil && !fixed.Evolving {
		f.object = fixed
	}
	switch r := resolver.(type) {
	case Write:
		f.write = r
	case Resolve:
		f.resolve = r
	default: // __typename, or a field that a newer schema has dropped
		f.typ = ast.NamedType(f.typ.Name(), nil)
		f.write = func(dst []byte, _ *Call, _ any) []byte {
			if f.Name != "__typename" {
				return dst
			}
			return value.AppendString(dst, object.Definition.Name)
		}
	}
	return f
}

func (f *Field) selectionOn(object *Object) *selection {
	if s := f.first.Load(); s != nil && s.on == object {
		return s
	}
	s, ok := f.selections.Load(object)
	if !ok {
		s, _ = f.selections.LoadOrStore(object, f.plan.selection(f.below, object))
		f.first.CompareAndSwap(nil, s.(*selection))
	}
	return s.(*selection)
}

// Shape is the names of the fields that are selected, on whatever type, with
// what is selected on each.
type Shape map[string]Shape

func (p *plan) addShape(shape Shape, set ast.SelectionSet) Shape {
	eachField(set, nil, p.included, func(f *ast.Field) {
		if shape[f.Name] == nil {
			shape[f.Name] = Shape{}
		}
		p.addShape(shape[f.Name], f.SelectionSet)
	})
	return shape
}

// Derive returns what a resolver makes of the field's selection, such as the
// columns to read. It is worked out once for the plan.
func Derive[T any](f *Field, from func(Shape) T) T {
	v, ok := f.memo.Load().(T)
	if !ok {
		v = from(f.plan.addShape(Shape{}, f.below))
		f.memo.Store(v)
	}
	return v
}
