package graph_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestPruningRemovesWhatAProjectNoLongerHolds(t *testing.T) {
	const (
		limit   = "settings: { limit: 1 }"
		team    = "{ smartobject: Team, table: team }"
		old     = "{ process: Old, activities: { A: { events: [{ async: Wait }] } } }"
		kept    = "{ process: Kept, activities: { A: {} } }"
		people  = "directory: { users: { ann: {} } }"
		foreign = "{ process: Foreign, data: { n: { type: Int, references: Team } }, activities: { A: { precede: settings.limit > 0 } } }"
	)
	node := withTables(t, staffTables, "directory: { users: { root: { admin: true } } }")
	root := node.As("root")
	deploy := func(project, options string, files ...string) (changes []string, refusal string) {
		var inputs []vars
		for _, content := range files {
			inputs = append(inputs, vars{"name": content[:12] + ".yaml", "content": content})
		}
		body := root.Admin().Do(`mutation($p: String!, $f: [FileInput!]!) { deploy(project: $p, files: $f`+options+`) { changes } }`, vars{"p": project, "f": inputs})
		return list(body.Get("data.deploy.changes")), strings.Join(list(body.Get("errors.#.message")), "\n")
	}
	names := func() []string { return list(root.Get(`{ processes { name } }`).Get("#.name")) }
	deploy("mine", "", limit, team, old, kept, people)
	deploy("theirs", "", foreign, kept)
	id := root.Get(`mutation { oldStart { id } }`).Get("id").Str

	changes, _ := deploy("mine", "", kept)
	require.Empty(t, changes)
	_, refusal := deploy("mine", ", prune: true", limit, team)
	require.Contains(t, refusal, "the process Old cannot be pruned, since it has stored instances")
	root.Get(`mutation($id: ID!) { instanceErase(id: $id) { id } }`, vars{"id": id})
	_, refusal = deploy("mine", ", prune: true", team)
	require.Regexp(t, `Foreign version 1:\S+ it needs something that would be pruned: .*limit`, refusal)
	_, refusal = deploy("mine", ", prune: true", limit)
	require.Contains(t, refusal, "n references Team, which would not be deployed")

	want := []string{"process Old: removed", "user ann: disabled"}
	changes, _ = deploy("mine", ", prune: true, dryRun: true", limit, team)
	require.Equal(t, want, changes)
	require.Equal(t, []string{"Foreign", "Kept", "Old"}, names())
	changes, _ = deploy("mine", ", prune: true", limit, team)
	require.Equal(t, want, changes)
	require.Equal(t, []string{"Foreign", "Kept"}, names(), "another project holds Kept")
	require.Equal(t, "GRAPHQL_VALIDATION_FAILED", graphtest.Code(root.Do(`mutation { oldStart { id } }`)))
	root.Get(`{ events { nodes { kind } } }`)

	deploy("theirs", ", prune: true", kept)
	changes, _ = deploy("mine", ", prune: true", old)
	require.Equal(t, []string{"process Old: version 2", "setting limit: removed", "smartobject Team: removed"}, changes)
	require.EqualValues(t, 2, root.At(graphtest.Join(t, node.Database).URL).Get(`mutation { oldStart { _version } }`).Get("_version").Int())
}
