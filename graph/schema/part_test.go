package schema

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/formatter"

	"github.com/routeslip/routeslip/engine/definition"
)

// whole writes out all that a schema holds.
func whole(s *Schema) string {
	var text strings.Builder
	formatter.NewFormatter(&text).FormatSchema(s.AST)
	for _, name := range sortedKeys(s.AST.Types, nil) {
		fmt.Fprint(&text, "\n", name, ":")
		for _, related := range append(s.AST.GetPossibleTypes(s.AST.Types[name]), s.AST.Implements[name]...) {
			fmt.Fprint(&text, " ", related.Name, related == s.AST.Types[related.Name])
		}
		if o := s.Objects[name]; o != nil {
			fmt.Fprint(&text, o.Evolving, len(o.Resolvers), o.Definition == s.AST.Types[name])
		}
	}
	return fmt.Sprint(&text, len(s.types))
}

func TestASchemaThatTakesOverPartsEqualsOneBuiltAnew(t *testing.T) {
	// These names can take or clash with those that another process generates.
	names := []string{"Order", "OrderRegion", "OrderLine", "OrderTask", "Or", "Bill", "BillRegionFilter", "bill"}
	fields := []string{
		"region: { type: Enum, values: [N, S] }", "derRegion: { type: Enum, values: [A], list: true }", "tags: { type: String, list: true }",
		"line: { type: Object, list: true, fields: { n: { type: Int, list: true } } }", "amount: Decimal", "scans: { type: File, list: true }",
	}
	dice := rand.New(rand.NewPCG(3, 4))
	var catalog definition.Catalog
	var earlier *Schema
	var takenOver, refused int
	for range 60 {
		name, text := names[dice.IntN(len(names))], ""
		for _, i := range dice.Perm(len(fields))[:1+dice.IntN(3)] {
			text += "  " + fields[i] + "\n"
		}
		text = "process: " + name + "\ndata:\n" + text + "activities: { A: { destinations: [u], events: [{ client: Look, actions: [ok] }] } }"
		project, err := definition.Read([]definition.File{{Name: "p.yaml", Content: []byte(text)}}, nil)
		require.NoError(t, err)
		next, _, err := project.Deployed(catalog, func(string, int) bool { return false })
		require.NoError(t, err)
		if gone := names[dice.IntN(len(names))]; gone != name {
			delete(next, gone)
		}
		anew, want := Build(next, project.Shared, nil, nil)
		built, err := Build(next, project.Shared, earlier, nil)
		if require.Equal(t, want, err); err != nil {
			refused++
			continue
		}
		require.Equal(t, whole(anew), whole(built))
		if earlier != nil {
			require.Equal(t, Diff(earlier, anew), Diff(earlier, built))
		}
		if catalog, earlier = next, built; built.SDL == "" {
			takenOver++
		}
	}
	require.Greater(t, takenOver, 20)
	require.Positive(t, refused)
}
