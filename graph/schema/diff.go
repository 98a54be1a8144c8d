package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// Diff lists what differs between two schemas, one line each: + for what is
// added, - for what is removed, ~ for what is changed.
func Diff(before, after *Schema) (lines []string) {
	old, now := before.AST.Types, after.AST.Types
	for _, name := range sortedKeys(old, now) {
		switch {
		case old[name] == nil:
			lines = append(lines, "+ "+keyword(now[name])+" "+name)
		case now[name] == nil:
			lines = append(lines, "- "+keyword(old[name])+" "+name)
		default:
			lines = append(lines, diffMembers(name, signatures(old[name]), signatures(now[name]))...)
		}
	}
	return lines
}

func diffMembers(owner string, old, now map[string]string) (lines []string) {
	for _, name := range sortedKeys(old, now) {
		was, existed := old[name]
		is, exists := now[name]
		switch {
		case !existed:
			lines = append(lines, "+ "+owner+"."+name+is)
		case !exists:
			lines = append(lines, "- "+owner+"."+name+was)
		case was != is:
			lines = append(lines, "~ "+owner+"."+name+is+" (was "+name+was+")")
		}
	}
	return lines
}

func sortedKeys[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

func keyword(d *ast.Definition) string {
	return map[ast.DefinitionKind]string{ast.Object: "type", ast.Interface: "interface", ast.InputObject: "input", ast.Enum: "enum"}[d.Kind]
}

// signatures returns what follows the name of each member.
func signatures(d *ast.Definition) map[string]string {
	all := map[string]string{}
	for _, v := range d.EnumValues {
		all[v.Name] = ""
	}
	for _, f := range d.Fields {
		var args []string
		for _, a := range f.Arguments {
			args = append(args, a.Name+": "+a.Type.String())
		}
		if len(args) > 0 {
			all[f.Name] = "(" + strings.Join(args, ", ") + ")"
		}
		if all[f.Name] += ": " + f.Type.String(); f.Directives.ForName("deprecated") != nil {
			all[f.Name] += " @deprecated"
		}
	}
	return all
}
