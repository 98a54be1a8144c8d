package rule

import (
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/routeslip/routeslip/engine/value"
)

// declared returns the type of the field that e names, or nil if e is no field.
// It recovers what the checker cannot tell apart: Int from Decimal, Enum from String.
func (r *rewriter) declared(e ast.Expr) *value.Type {
	var f *value.Field
	switch {
	case e.Kind() == ast.IdentKind:
		if item, inLoop := r.items[e.AsIdent()]; inLoop {
			return item
		}
		f = r.env.names.Field(e.AsIdent())
	case e.Kind() == ast.SelectKind && !e.AsSelect().IsTestOnly():
		owner := r.checked.GetType(e.AsSelect().Operand().ID())
		f = r.env.objects.byName[owner.TypeName()].Field(e.AsSelect().FieldName())
	case e.AsCall().FunctionName() == operators.Conditional:
		a, b := r.declared(e.AsCall().Args()[1]), r.declared(e.AsCall().Args()[2])
		if a != nil && b != nil && a.Kind == b.Kind && a.Kind != value.Enum {
			return a
		}
	case e.AsCall().FunctionName() == operators.Index:
		if list := r.declared(e.AsCall().Args()[0]); list != nil && list.List {
			return new(list.Item())
		}
	}
	if f == nil {
		return nil
	}
	return &f.Type
}

// fractional reports whether a number that e gives may have a fraction.
func (r *rewriter) fractional(e ast.Expr) bool {
	if t := r.declared(e); t != nil {
		return t.Kind == value.Decimal || t.Kind == value.Float
	}
	if _, ok := e.AsLiteral().(types.Double); ok {
		return true
	}
	args := e.AsCall().Args()
	switch e.AsCall().FunctionName() {
	case "double", "decimal":
		return true
	case "round":
		return args[1].AsLiteral() != types.IntZero && r.fractional(args[0])
	case operators.Add, operators.Subtract, operators.Multiply, operators.Divide, operators.Modulo,
		operators.Negate, operators.Conditional, "sum":
		return slices.ContainsFunc(args, r.fractional)
	}
	return slices.ContainsFunc(e.AsList().Elements(), r.fractional)
}

// words returns the text literals that e is, lists or chooses between.
func words(e ast.Expr) []string {
	if word, ok := e.AsLiteral().(types.String); ok {
		return []string{string(word)}
	}
	parts := e.AsList().Elements()
	if e.AsCall().FunctionName() == operators.Conditional {
		parts = e.AsCall().Args()[1:]
	}
	var all []string
	for _, part := range parts {
		all = append(all, words(part)...)
	}
	return all
}

func checkWord(word string, enum value.Type) error {
	if slices.Contains(enum.Values, word) {
		return nil
	}
	return fmt.Errorf("%q is not one of %s", word, strings.Join(enum.Values, ", "))
}
