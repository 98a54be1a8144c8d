package schema

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/graph/exec"
)

func TestDiffMarksOnlyWhatBreaksAClient(t *testing.T) {
	load := func(sdl string) *Schema {
		tree, err := gqlparser.LoadSchema(&ast.Source{Input: "type Query { a: Int } interface I { a: Int } " + sdl})
		require.NoError(t, err)
		return &Schema{Schema: &exec.Schema{AST: tree}}
	}
	// Each case has the reason for going from a to b, and that for going back.
	for _, c := range []struct{ a, b, forth, back string }{
		{"", "type T { a: Int }", "", "is removed"},
		{"type T { a: Int }", "type T { a: Int b: Int! }", "", "is removed"},
		{"enum T { A }", "enum T { A B }", "", "is removed"},
		{"enum T { A }", "enum T { A @deprecated }", "", ""},
		{"enum T { A }", "type T { a: Int }", "is another kind of type", "is another kind of type"},
		{"type T { a: Int }", "type T implements I { a: Int }", "", "fragments on it no longer match"},
		{"type T { a: Int }", "type T { a: Int! }", "", "may now be null"},
		{"type T { a: [Int] }", "type T { a: [Int!] }", "", "may now be null"},
		{"type T { a: Int }", "type T { a: [Int] }", "changes type", "changes type"},
		{"type T { a: Int }", "type T { a(x: Int): Int }", "", "the argument x is removed"},
		{"type T { a: Int }", "type T { a(x: Int! = 1): Int }", "", "the argument x is removed"},
		{"type T { a: Int }", "type T { a(x: Int!): Float }", "changes type; the argument x is newly required", "changes type; the argument x is removed"},
		{"type T { a(x: Int! = 1): Int }", "type T { a(x: Int!): Int }", "the argument x is newly required", ""},
		{"input T { a: Int }", "input T { a: Int b: Int }", "", "is removed"},
		{"input T { a: Int }", "input T { a: Int b: Int! }", "is newly required", "is removed"},
		{"input T { a: Int }", "input T { a: Int! }", "is newly required", ""},
		{"input T { a: [Int] }", "input T { a: [Int!] }", "no longer takes null", ""},
		{"input T { a: Int }", "input T { a: Float }", "changes type", "changes type"},
	} {
		for _, way := range [][3]string{{c.a, c.b, c.forth}, {c.b, c.a, c.back}} {
			lines := Diff(load(way[0]), load(way[1]))
			require.Len(t, lines, 1, way)
			_, reason, _ := strings.Cut(lines[0], "  # breaks clients: ")
			require.Equal(t, way[2], reason, lines[0])
			require.Equal(t, reason != "", strings.HasPrefix(lines[0], "! "), lines[0])
		}
	}
}
