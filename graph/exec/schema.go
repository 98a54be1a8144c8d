// Package exec runs GraphQL operations on a schema that is built at run time.
//
// An operation is compiled to a plan once. It runs in two passes: resolvers are
// called breadth first, so that the loads of a level can share a statement, and
// then the answer is written, with scalars going straight into the output.
package exec

import (
	"context"
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
)

// Schema is types with their resolvers.
type Schema struct {
	AST     *ast.Schema
	Objects map[string]*Object
	// Scalars convert input, which is decoded JSON with json.Number.
	Scalars map[string]func(raw any) (any, error)
	// TypeOf returns the type of a value of an interface or an Evolving object.
	// It may be the type of a newer Schema, so that an operation outlives a deployment.
	TypeOf func(value any) *Object
}

// Object is an object type with its resolvers, by field name.
type Object struct {
	Schema     *Schema
	Definition *ast.Definition
	Resolvers  Resolvers
	// Evolving marks a type that a newer Schema may define otherwise.
	Evolving bool
}

func (o *Object) is(condition string) bool {
	return condition == "" || condition == o.Definition.Name || slices.Contains(o.Definition.Interfaces, condition)
}

// Resolvers are the fields of one type.
type Resolvers map[string]Resolver

// Resolver is a Write or a Resolve.
type Resolver interface{ resolver() }

// Write appends a field's JSON, or nothing for null. It is for scalars that are at hand.
type Write func(dst []byte, c *Call, parent any) []byte

// Resolve returns a field's value: nil, Raw, a Thunk, a scalar for
// encoding/json, what the resolvers of an object take as their parent, or a new
// []any of those, which the executor overwrites. For a subscription it returns a Source.
type Resolve func(c *Call, parent any) (any, error)

func (Write) resolver()   {}
func (Resolve) resolver() {}

// Raw is a finished JSON value. An empty one is null.
type Raw []byte

// OneByOne is a list of objects that have all below them at hand. Each is
// resolved only as it is written, so a long list never stands in memory whole.
type OneByOne []any

// Thunk is a value that is asked for only when its whole level has been resolved.
type Thunk func() (any, error)

// Source gives the values of a subscription.
type Source interface {
	// Next waits for values, and returns the Call.State with which to resolve them.
	Next(ctx context.Context) (state any, values []any, err error)
	// Start returns the cursor that the values come after, until Next is called, and Cursor that of one of them.
	Start() fmt.Stringer
	Cursor(value any) fmt.Stringer
	Close()
}

// Call is what a resolver knows of its request. It must not be kept.
type Call struct {
	Context context.Context
	State   any
	Field   *Field

	arguments map[*ast.Field]Args
	once      map[*Field]any
}

// Once returns what a resolver makes of its arguments, which are the same for
// every parent. It is worked out once for each run, unless it fails.
func Once[T any](c *Call, from func(*Call) (T, error)) (v T, err error) {
	if v, ok := c.once[c.Field].(T); ok {
		return v, nil
	}
	if c.once == nil {
		c.once = map[*Field]any{}
	}
	if v, err = from(c); err == nil {
		c.once[c.Field] = v
	}
	return v, err
}

// Args are a field's coerced arguments. One that was not given is absent.
type Args map[string]any

// Args returns the arguments of the field.
func (c *Call) Args() Args { return c.arguments[c.Field.source] }

// Arg returns an argument, or the zero value if it is absent or null.
func Arg[T any](args Args, name string) T {
	v, _ := args[name].(T)
	return v
}
