package main

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// The YAML of a page is one project. Its GraphQL is for that project, the examples or the admin API.
func TestTheManualsExamplesAreValid(t *testing.T) {
	common := []*ast.Schema{printedSchema(t, graphtest.Root("examples")), adminSchema(t)}
	for _, p := range manual(t) {
		t.Run(p.path, func(t *testing.T) {
			schemas := slices.Clone(common)
			if documents := p.code("yaml"); documents != nil {
				args := []string{t.TempDir()}
				for i, text := range documents {
					write(t, args[0], fmt.Sprintf("block-%d.yaml", i+1), text)
				}
				if strings.HasPrefix(documents[0], "smartobject:") {
					database := graphtest.Database(t)
					_, err := graphtest.Connect(t, database).Exec(t.Context(), p.code("sql")[0])
					require.NoError(t, err)
					args = append(args, "--database-url", database)
				}
				schemas = append(schemas, printedSchema(t, args...))
			}
			for _, request := range p.code("graphql") {
				var faults []string
				for _, schema := range schemas {
					if _, errs := gqlparser.LoadQueryWithRules(schema, request, nil); errs != nil {
						faults = append(faults, errs.Error())
					}
				}
				assert.Less(t, len(faults), len(schemas), "no schema takes\n%s\n%s", request, strings.Join(faults, "\n"))
			}
		})
	}
}

func printedSchema(t *testing.T, args ...string) *ast.Schema {
	t.Helper()
	schema, err := gqlparser.LoadSchema(&ast.Source{Input: run(t, append([]string{"schema"}, args...)...)})
	require.NoError(t, err)
	return schema
}

func adminSchema(t *testing.T) *ast.Schema {
	t.Helper()
	names, _ := fs.Glob(repository, "graph/admin/*.graphqls") // the pattern is well formed
	var sources []*ast.Source
	for _, name := range names {
		content, err := fs.ReadFile(repository, name)
		require.NoError(t, err)
		sources = append(sources, &ast.Source{Name: name, Input: string(content)})
	}
	schema, err := gqlparser.LoadSchema(sources...)
	require.NoError(t, err)
	return schema
}

func TestTheManualsQueriesRun(t *testing.T) {
	node := graphtest.Start(t)
	order, err := fs.ReadFile(repository, "examples/orders/order-approval.yaml")
	require.NoError(t, err)
	require.NoError(t, node.TryDeploy(string(order)))
	for _, request := range slices.Concat(blocks(t, "docs/api/README.md", "graphql"), blocks(t, "docs/api/reporting.md", "graphql")) {
		node.As("finn").Get(request)
	}
}
