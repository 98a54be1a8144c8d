package graph_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestAdminListsPageAndKeepSchemaChanges(t *testing.T) {
	const rest = "\nactivities: { Look: { destinations: [root], events: [{ client: See, actions: [ok] }] } }"
	const people = "directory: { users: { root: { admin: true }, amy: { name: Zoë }, ben: { groups: [zoëlogy] }, cy: { title: Clerk } } }"
	n := graphtest.Start(t, "process: Memo\ndata: { old: String }"+rest, people)
	require.NoError(t, n.TryDeploy("process: Memo\ndata: { fresh: Int }"+rest, people))
	root := n.As("root").Admin()
	ids := func(query string, v ...vars) []string { return graphtest.Strings(root.Get(query, v...).Get("#.id")) }

	newest := root.Get("{ deployments(first: 1) { id schemaChanges } }")
	require.Contains(t, graphtest.Strings(newest.Get("0.schemaChanges")), "+ Memo.fresh: Int")
	require.Equal(t, ids("{ deployments { id } }")[1:], ids("query ($id: ID) { deployments(after: $id) { id } }", vars{"id": newest.Get("0.id").String()}))
	require.Equal(t, []string{"amy", "ben"}, ids(`{ users(search: " ZOË") { id } }`))
	require.Equal(t, []string{"ben", "cy"}, ids(`{ users(first: 2, after: "amy") { id } }`))
	n.As("amy")
	n.As("ben")
	keys := ids("{ keys { id } }")
	require.Equal(t, keys[1:2], ids("query ($id: ID) { keys(first: 1, after: $id) { id } }", vars{"id": keys[0]}))
	root.Refused("BAD_USER_INPUT", `{ keys(after: "x") { id } }`)
	root.Refused("BAD_USER_INPUT", `{ users(first: -1) { id } }`)
}
