package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// Diff lists what differs between two schemas, one line each: + for what is
// added, - for what is removed, ~ for what is changed. A line that can break a
// client begins with ! and ends with the reason.
func Diff(before, after *Schema) (lines []string) {
	old, now := before.AST.Types, after.AST.Types
	for _, name := range sortedKeys(old, now) {
		switch was, is := old[name], now[name]; {
		case was == nil:
			lines = append(lines, "+ "+keywords[is.Kind]+" "+name)
		case is == nil:
			lines = append(lines, marked("- "+keywords[was.Kind]+" "+name, "is removed"))
		case was.Kind != is.Kind:
			lines = append(lines, marked("~ "+keywords[is.Kind]+" "+name+" (was "+keywords[was.Kind]+")", "is another kind of type"))
		default:
			lines = append(append(lines, diffInterfaces(was, is)...), diffMembers(was, is)...)
		}
	}
	return lines
}

var keywords = map[ast.DefinitionKind]string{
	ast.Object: "type", ast.Interface: "interface", ast.InputObject: "input", ast.Enum: "enum", ast.Scalar: "scalar", ast.Union: "union",
}

// marked returns the line as it is if no reason is given.
func marked(line string, reasons ...string) string {
	if reasons = slices.DeleteFunc(reasons, func(r string) bool { return r == "" }); len(reasons) == 0 {
		return line
	}
	return "! " + line + "  # breaks clients: " + strings.Join(reasons, "; ")
}

func diffInterfaces(old, now *ast.Definition) (lines []string) {
	for _, name := range old.Interfaces {
		if !slices.Contains(now.Interfaces, name) {
			lines = append(lines, marked("- "+old.Name+" implements "+name, "fragments on it no longer match"))
		}
	}
	for _, name := range now.Interfaces {
		if !slices.Contains(old.Interfaces, name) {
			lines = append(lines, "+ "+old.Name+" implements "+name)
		}
	}
	return lines
}

func diffMembers(before, after *ast.Definition) (lines []string) {
	old, now := membersByName(before), membersByName(after)
	for _, name := range sortedKeys(old, now) {
		was, is := old[name], now[name]
		var line string
		switch {
		case was == nil:
			line = "+ " + after.Name + "." + signature(is)
		case is == nil:
			line = "- " + after.Name + "." + signature(was)
		case signature(was) != signature(is):
			line = "~ " + after.Name + "." + signature(is) + " (was " + signature(was) + ")"
		default:
			continue
		}
		lines = append(lines, marked(line, breaks(after.Kind, was, is)...))
	}
	return lines
}

// sortedKeys leaves out those under which both have the very same thing.
func sortedKeys[V any](a, b map[string]*V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	keys = slices.DeleteFunc(keys, func(key string) bool { return a[key] == b[key] })
	slices.Sort(keys)
	return slices.Compact(keys)
}

// membersByName returns the fields of a type, or its enum values as fields with no type.
func membersByName(d *ast.Definition) map[string]*ast.FieldDefinition {
	all := map[string]*ast.FieldDefinition{}
	for _, v := range d.EnumValues {
		all[v.Name] = &ast.FieldDefinition{Name: v.Name, Directives: v.Directives}
	}
	for _, f := range d.Fields {
		all[f.Name] = f
	}
	return all
}

func argumentsByName(f *ast.FieldDefinition) map[string]*ast.FieldDefinition {
	all := map[string]*ast.FieldDefinition{}
	for _, a := range f.Arguments {
		all[a.Name] = asInput(a)
	}
	return all
}

func asInput(a *ast.ArgumentDefinition) *ast.FieldDefinition {
	return &ast.FieldDefinition{Name: a.Name, Type: a.Type, DefaultValue: a.DefaultValue}
}

func signature(f *ast.FieldDefinition) string {
	text := f.Name
	var args []string
	for _, a := range f.Arguments {
		args = append(args, signature(asInput(a)))
	}
	if len(args) > 0 {
		text += "(" + strings.Join(args, ", ") + ")"
	}
	if f.Type != nil {
		text += ": " + f.Type.String()
	}
	if f.DefaultValue != nil {
		text += " = " + f.DefaultValue.String()
	}
	if f.Directives.ForName("deprecated") != nil {
		text += " @deprecated"
	}
	return text
}

// breaks says why the change of a member can break a client. It is nil on the side that lacks it.
func breaks(owner ast.DefinitionKind, was, is *ast.FieldDefinition) (reasons []string) {
	switch {
	case owner == ast.InputObject || is == nil:
		return []string{breaksInput(was, is)}
	case was == nil || owner == ast.Enum:
		return nil
	case !sameShape(was.Type, is.Type):
		reasons = append(reasons, "changes type")
	case allowsMoreNulls(is.Type, was.Type):
		reasons = append(reasons, "may now be null")
	}
	old, now := argumentsByName(was), argumentsByName(is)
	for _, name := range sortedKeys(old, now) {
		if reason := breaksInput(old[name], now[name]); reason != "" {
			reasons = append(reasons, "the argument "+name+" "+reason)
		}
	}
	return reasons
}

func breaksInput(was, is *ast.FieldDefinition) string {
	required := func(f *ast.FieldDefinition) bool { return f != nil && f.Type.NonNull && f.DefaultValue == nil }
	switch {
	case is == nil:
		return "is removed"
	case was != nil && !sameShape(was.Type, is.Type):
		return "changes type"
	case required(is) && !required(was):
		return "is newly required"
	case was != nil && allowsMoreNulls(was.Type, is.Type):
		return "no longer takes null"
	}
	return ""
}

// sameShape reports whether two types differ at most in where they allow null.
func sameShape(a, b *ast.Type) bool {
	return a.NamedType == b.NamedType && (a.Elem == nil || sameShape(a.Elem, b.Elem))
}

func allowsMoreNulls(a, than *ast.Type) bool {
	return !a.NonNull && than.NonNull || a.Elem != nil && allowsMoreNulls(a.Elem, than.Elem)
}
