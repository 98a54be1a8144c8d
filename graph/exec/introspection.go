package exec

import (
	"slices"
	"strconv"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/value"
)

// Get makes a resolver for a value that its parent has at hand.
func Get[P, V any](get func(P) V) Resolve {
	return func(_ *Call, parent any) (any, error) { return get(parent.(P)), nil }
}

// List turns items into the value of a list field.
func List[T, V any](items []T, each func(T) V) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = each(item)
	}
	return list
}

// optional keeps a nil pointer from becoming a value.
func optional[T any](p *T) any {
	if p == nil {
		return nil
	}
	return p
}

func pointers[T any](items []T) []any {
	list := make([]any, len(items))
	for i := range items {
		list[i] = &items[i]
	}
	return list
}

// Most of a description is scalars, so these go straight into the answer.

func word[P any](get func(P) string) Write {
	return func(dst []byte, _ *Call, parent any) []byte { return value.AppendString(dst, get(parent.(P))) }
}

func optionalWord[P any](get func(P) *string) Write {
	return func(dst []byte, _ *Call, parent any) []byte {
		if text := get(parent.(P)); text != nil {
			return value.AppendString(dst, *text)
		}
		return dst
	}
}

func truth[P any](get func(P) bool) Write {
	return func(dst []byte, _ *Call, parent any) []byte { return strconv.AppendBool(dst, get(parent.(P))) }
}

// members resolves a list that can include what is deprecated.
func members[P, T any](get func(P, bool) []T) Resolve {
	return func(c *Call, parent any) (any, error) {
		return pointers(get(parent.(P), Arg[bool](c.Args(), "includeDeprecated"))), nil
	}
}

// onKinds makes a field of __Type null for other kinds of type.
func onKinds(resolve Resolve, kinds ...ast.DefinitionKind) Resolve {
	return func(c *Call, parent any) (any, error) {
		for _, kind := range kinds {
			if parent.(*introspection.Type).Kind() == string(kind) {
				return resolve(c, parent)
			}
		}
		return nil, nil
	}
}

// Introspection returns the resolvers of the schema's own description, by type.
// They run in the executor, so its limits hold for them too.
func Introspection(schema *ast.Schema) map[string]Resolvers {
	type (
		Schema     = introspection.Schema
		Type       = introspection.Type
		Field      = introspection.Field
		InputValue = introspection.InputValue
		EnumValue  = introspection.EnumValue
		Directive  = introspection.Directive
	)
	return map[string]Resolvers{
		"Query": {
			"__schema": Resolve(func(*Call, any) (any, error) { return introspection.WrapSchema(schema), nil }),
			"__type": Resolve(func(c *Call, _ any) (any, error) {
				return optional(introspection.WrapTypeFromDef(schema, schema.Types[Arg[string](c.Args(), "name")])), nil
			}),
		},
		"__Schema": {
			"description": optionalWord((*Schema).Description), "queryType": Get((*Schema).QueryType),
			"mutationType": Get((*Schema).MutationType), "subscriptionType": Get((*Schema).SubscriptionType),
			"types":      Get(func(s *Schema) OneByOne { return pointers(s.Types()) }),
			"directives": Get(func(s *Schema) []any { return pointers(s.Directives()) }),
		},
		"__Type": {
			"kind": word((*Type).Kind), "name": optionalWord((*Type).Name), "description": optionalWord((*Type).Description),
			"specifiedByURL": onKinds(Get((*Type).SpecifiedByURL), ast.Scalar),
			"isOneOf":        onKinds(Get((*Type).IsOneOf), ast.InputObject),
			"ofType":         Get(func(t *Type) any { return optional(t.OfType()) }),
			"fields":         onKinds(members((*Type).Fields), ast.Object, ast.Interface),
			"inputFields":    onKinds(members((*Type).VisibleInputFields), ast.InputObject),
			"enumValues":     onKinds(members((*Type).EnumValues), ast.Enum),
			"interfaces": onKinds(Get(func(t *Type) []any {
				return List(schema.Types[*t.Name()].Interfaces, func(name string) *Type { return introspection.WrapTypeFromDef(schema, schema.Types[name]) })
			}), ast.Object, ast.Interface),
			"possibleTypes": onKinds(Get(func(t *Type) []any {
				return pointers(slices.DeleteFunc(t.PossibleTypes(), func(p Type) bool { return p.Kind() != string(ast.Object) }))
			}), ast.Interface),
		},
		"__Field": {
			"name": word(func(f *Field) string { return f.Name }), "type": Get(func(f *Field) *Type { return f.Type }),
			"description": optionalWord((*Field).Description), "args": members((*Field).VisibleArgs),
			"isDeprecated": truth((*Field).IsDeprecated), "deprecationReason": optionalWord((*Field).DeprecationReason),
		},
		"__InputValue": {
			"name": word(func(v *InputValue) string { return v.Name }), "type": Get(func(v *InputValue) *Type { return v.Type }),
			"description": optionalWord((*InputValue).Description), "defaultValue": optionalWord(func(v *InputValue) *string { return v.DefaultValue }),
			"isDeprecated": truth((*InputValue).IsDeprecated), "deprecationReason": optionalWord((*InputValue).DeprecationReason),
		},
		"__EnumValue": {
			"name": word(func(v *EnumValue) string { return v.Name }), "description": optionalWord((*EnumValue).Description),
			"isDeprecated": truth((*EnumValue).IsDeprecated), "deprecationReason": optionalWord((*EnumValue).DeprecationReason),
		},
		"__Directive": {
			"name": word(func(d *Directive) string { return d.Name }), "description": optionalWord((*Directive).Description),
			"locations": Get(func(d *Directive) []string { return d.Locations }), "args": members((*Directive).VisibleArgs),
			"isRepeatable": Get(func(d *Directive) bool { return d.IsRepeatable }),
		},
	}
}
