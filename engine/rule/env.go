// Package rule compiles and runs the CEL expressions of a definition.
//
// An expression is parsed twice. One tree is type-checked with every number
// standing as a CEL int, so that the stock checker lets integers and decimals
// mix. The other is rewritten to call this package's exact arithmetic, and run.
package rule

import (
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"

	"github.com/routeslip/routeslip/engine/value"
)

// maxSourceLength bounds one expression, in characters.
const maxSourceLength = 10_000

// mustEnv takes the first version of the string functions, since format() knows no decimals.
func mustEnv(options ...cel.EnvOption) *cel.Env {
	env, err := cel.NewEnv(append(options, ext.Strings(ext.StringsVersion(0)), cel.ParserExpressionSizeLimit(maxSourceLength))...)
	if err != nil {
		panic(err) // the options are constants
	}
	return env
}

var checkEnv = sync.OnceValue(func() *cel.Env {
	number := cel.IntType
	return mustEnv(
		cel.Function("now", cel.Overload("now", nil, cel.TimestampType)),
		cel.Function("sum", cel.Overload("sum", []*cel.Type{cel.ListType(number)}, number)),
		cel.Function("round", cel.Overload("round", []*cel.Type{number, number}, number)),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
	)
})

var runEnv = sync.OnceValue(func() *cel.Env { return mustEnv(functions()...) })

// Env holds the names that expressions may use, with their types.
type Env struct {
	names   value.Type
	objects *objects
	checker func() (*cel.Env, error)
}

// NewEnv returns an Env in which each field is a name.
func NewEnv(names ...*value.Field) *Env {
	e := &Env{
		names:   value.Type{Kind: value.Object, Fields: names},
		objects: &objects{Provider: checkEnv().CELTypeProvider(), byName: map[string]value.Type{}},
	}
	e.checker = sync.OnceValues(func() (*cel.Env, error) {
		options := []cel.EnvOption{cel.CustomTypeProvider(e.objects)}
		for _, f := range names {
			options = append(options, cel.Variable(f.Name, e.objects.declare(f.Name, f.Type)))
		}
		return checkEnv().Extend(options...)
	})
	return e
}

// objects tells the checker the fields of Object types. A type is named for
// its path in braces, which no expression can spell.
type objects struct {
	types.Provider
	byName map[string]value.Type
}

func (o *objects) declare(path string, t value.Type) *types.Type {
	switch {
	case t.List:
		return types.NewListType(o.declare(path, t.Item()))
	case t.Kind == value.Object || t.Kind == value.File:
		name := "{" + path + "}"
		o.byName[name] = t
		return types.NewObjectType(name)
	case t.Kind.Numeric():
		return types.IntType
	case t.Kind.Temporal():
		return types.TimestampType
	case t.Kind.Textual():
		return types.StringType
	case t.Kind == value.Boolean:
		return types.BoolType
	}
	return types.DynType
}

func (o *objects) FindStructType(name string) (*types.Type, bool) {
	if _, ok := o.byName[name]; ok {
		return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
	}
	return o.Provider.FindStructType(name)
}

func (o *objects) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	f := o.byName[name].Field(field)
	if f == nil {
		return nil, false
	}
	return &types.FieldType{Type: o.declare(name[1:len(name)-1]+"."+field, f.Type)}, true
}
