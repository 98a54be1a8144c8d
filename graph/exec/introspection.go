package exec

import (
	"slices"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/vektah/gqlparser/v2/ast"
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

func pointers[T any](items []T) []any { return List(items, func(item T) *T { return &item }) }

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
			"description": Get((*Schema).Description), "queryType": Get((*Schema).QueryType),
			"mutationType": Get((*Schema).MutationType), "subscriptionType": Get((*Schema).SubscriptionType),
			"types":      Get(func(s *Schema) []any { return pointers(s.Types()) }),
			"directives": Get(func(s *Schema) []any { return pointers(s.Directives()) }),
		},
		"__Type": {
			"kind": Get((*Type).Kind), "name": Get((*Type).Name), "description": Get((*Type).Description),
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
			"name": Get(func(f *Field) string { return f.Name }), "type": Get(func(f *Field) *Type { return f.Type }),
			"description": Get((*Field).Description), "args": members((*Field).VisibleArgs),
			"isDeprecated": Get((*Field).IsDeprecated), "deprecationReason": Get((*Field).DeprecationReason),
		},
		"__InputValue": {
			"name": Get(func(v *InputValue) string { return v.Name }), "type": Get(func(v *InputValue) *Type { return v.Type }),
			"description": Get((*InputValue).Description), "defaultValue": Get(func(v *InputValue) *string { return v.DefaultValue }),
			"isDeprecated": Get((*InputValue).IsDeprecated), "deprecationReason": Get((*InputValue).DeprecationReason),
		},
		"__EnumValue": {
			"name": Get(func(v *EnumValue) string { return v.Name }), "description": Get((*EnumValue).Description),
			"isDeprecated": Get((*EnumValue).IsDeprecated), "deprecationReason": Get((*EnumValue).DeprecationReason),
		},
		"__Directive": {
			"name": Get(func(d *Directive) string { return d.Name }), "description": Get((*Directive).Description),
			"locations": Get(func(d *Directive) []string { return d.Locations }), "args": members((*Directive).VisibleArgs),
			"isRepeatable": Get(func(d *Directive) bool { return d.IsRepeatable }),
		},
	}
}
