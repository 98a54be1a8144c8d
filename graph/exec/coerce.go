package exec

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/engine/fault"
)

// Inputs are coerced once, from their raw values and where they are used, so
// that numbers keep their digits and an error names the field, not the variable.

// inputArgument holds datafields, which errors name without it.
const inputArgument = "input"

var errRequired = errors.New("is required")

// rawValue returns a literal as decoded JSON, with its variables filled in.
// ok is false for a variable that has no value.
func rawValue(v *ast.Value, variables map[string]any) (raw any, ok bool) {
	switch v.Kind {
	case ast.Variable:
		raw, ok = variables[v.Raw]
		return raw, ok
	case ast.IntValue, ast.FloatValue:
		return json.Number(v.Raw), true
	case ast.BooleanValue:
		return v.Raw == "true", true
	case ast.NullValue:
		return nil, true
	case ast.ListValue:
		list := make([]any, len(v.Children))
		for i, child := range v.Children {
			list[i], _ = rawValue(child.Value, variables)
		}
		return list, true
	case ast.ObjectValue:
		object := make(map[string]any, len(v.Children))
		for _, child := range v.Children {
			if item, ok := rawValue(child.Value, variables); ok {
				object[child.Name] = item
			}
		}
		return object, true
	}
	return v.Raw, true
}

// withDefaults returns the variables with their defaults.
func (op *operation) withDefaults(given map[string]any) map[string]any {
	variables := given
	for _, v := range op.VariableDefinitions {
		if _, ok := given[v.Variable]; !ok && v.DefaultValue != nil {
			if len(variables) == len(given) {
				variables = make(map[string]any, len(op.VariableDefinitions))
				maps.Copy(variables, given)
			}
			variables[v.Variable], _ = rawValue(v.DefaultValue, nil)
		}
	}
	return variables
}

// bind coerces the arguments of every field before any runs, so that a faulty
// one changes nothing.
func (s *Schema) bind(op *operation, variables map[string]any) (map[*ast.Field]Args, error) {
	bound := make(map[*ast.Field]Args, len(op.withArguments))
	for _, f := range op.withArguments {
		args := make(Args, len(f.Arguments))
		for _, definition := range f.Definition.Arguments {
			var raw any
			var given bool
			if argument := f.Arguments.ForName(definition.Name); argument != nil {
				raw, given = rawValue(argument.Value, variables)
			}
			if err := s.member(args, definition.Name, definition.Type, definition.DefaultValue, raw, given, 0); err != nil {
				if refusal, _ := errors.AsType[*fault.Error](err); definition.Name == inputArgument && refusal != nil && refusal.Field != "" {
					return nil, refusal
				}
				return nil, fault.Within(definition.Name, err)
			}
		}
		bound[f] = args
	}
	for _, v := range op.VariableDefinitions {
		raw := variables[v.Variable]
		if _, isBoolean := raw.(bool); !isBoolean && slices.Contains(op.switches, v.Variable) {
			return nil, fault.Input(v.Variable, "must be true or false")
		}
		if raw == nil && v.Type.NonNull {
			return nil, fault.Within(v.Variable, errRequired)
		}
	}
	return bound, nil
}

// member coerces an argument or an input field into its map.
func (s *Schema) member(into map[string]any, name string, t *ast.Type, otherwise *ast.Value, raw any, given bool, depth int) (err error) {
	if !given && otherwise != nil {
		raw, given = rawValue(otherwise, nil)
	}
	if given || t.NonNull {
		into[name], err = s.coerce(t, raw, depth)
	}
	return err
}

func (s *Schema) coerce(t *ast.Type, raw any, depth int) (any, error) {
	switch {
	case raw == nil && t.NonNull:
		return nil, errRequired
	case raw == nil:
		return nil, nil
	case depth > MaxInputDepth:
		return nil, errDeepInput
	case t.Elem != nil:
		return s.coerceList(t.Elem, raw, depth+1)
	}
	switch definition := s.AST.Types[t.NamedType]; definition.Kind {
	case ast.InputObject:
		return s.coerceObject(definition, raw, depth+1)
	case ast.Enum:
		if word, _ := raw.(string); definition.EnumValues.ForName(word) == nil {
			return nil, fmt.Errorf("must be a value of %s", definition.Name)
		}
		return raw, nil
	}
	return s.Scalars[t.NamedType](raw)
}

func (s *Schema) coerceList(item *ast.Type, raw any, depth int) (_ any, err error) {
	items, isList := raw.([]any)
	if !isList {
		items = []any{raw}
	}
	list := make([]any, len(items))
	for i, raw := range items {
		if list[i], err = s.coerce(item, raw, depth); err != nil {
			if !isList {
				return nil, err
			}
			return nil, fault.Within(fmt.Sprintf("[%d]", i), err)
		}
	}
	return list, nil
}

func (s *Schema) coerceObject(definition *ast.Definition, raw any, depth int) (any, error) {
	given, ok := raw.(map[string]any)
	if !ok {
		return nil, errors.New("must be an object")
	}
	for name := range given {
		if definition.Fields.ForName(name) == nil {
			return nil, fault.Input(name, "%s has no such field", definition.Name)
		}
	}
	object := make(map[string]any, len(given))
	for _, f := range definition.Fields {
		item, ok := given[f.Name]
		if err := s.member(object, f.Name, f.Type, f.DefaultValue, item, ok, depth); err != nil {
			return nil, fault.Within(f.Name, err)
		}
	}
	return object, nil
}
