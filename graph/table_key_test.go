package graph_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPagesLoseNoRowOfADeclaredKeyThatRepeats(t *testing.T) {
	root := withTables(t, `create table visits (site text, n int);
		insert into visits values ('a', 1), ('a', 2), ('b', 3), ('b', 4), ('b', 5), ('c', 6), (null, 7), (null, 8)`,
		`{ smartobject: Visit, table: visits, key: site }`, `directory: { users: { root: { admin: true } } }`).As("root")
	const shown = `{ nodes { n } pageInfo { more: hasNextPage earlier: hasPreviousPage end: endCursor start: startCursor } } }`
	for query, way := range map[string][2]string{
		`query($at: String) { visitList(first: 3, after: $at) ` + shown: {"more", "end"},
		`query($at: String) { visitList(last: 3, before: $at) ` + shown: {"earlier", "start"},
	} {
		var seen []string
		for at, more := any(nil), true; more; {
			page := root.Get(query, vars{"at": at})
			seen = append(seen, list(page.Get("nodes.#.n"))...)
			at, more = page.Get("pageInfo."+way[1]).Str, page.Get("pageInfo."+way[0]).Bool()
		}
		slices.Sort(seen)
		require.Equal(t, []string{"1", "2", "3", "4", "5", "6", "7", "8"}, seen)
	}
	refusal := root.Refused("CONFLICT", `{ visitList(first: 1) `+shown)
	require.Contains(t, refusal.Get("message").Str, "the key of Visit is not unique")
}
