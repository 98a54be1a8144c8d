package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestTokenMakesListsAndRevokesKeys(t *testing.T) {
	database := "--database-url=" + graphtest.Database(t)
	node := launch(t, "serve", database)
	auditor := node.as("Kim", "--admin", "--scopes", "Audit, read", "--expires", "90d", "--label", "books", database)
	auditor.Admin().Refused("FORBIDDEN", `{ users { id } }`)
	other := node.as("lee", database)
	for cause, flags := range map[string][]string{
		"none of read": {"--scopes="}, "--expires": {"--expires="}, "an id that --keys lists": {"--revoke=2"}, "used together": {"--keys", "--revoke=1"},
	} {
		stdout, stderr, err := try(append([]string{"token", "kim", database}, flags...)...)
		require.Error(t, err, flags)
		require.Empty(t, stdout)
		require.Contains(t, stderr, cause)
	}
	require.Regexp(t, `^ID .*\n1 .* read, audit +expires 2\S+ +"books"\n$`, run(t, "token", "kim", "--keys", database))
	require.Regexp(t, `\n2 .* write, admin +revoked `, run(t, "token", "lee", "--revoke", "all", database))
	other.Refused("UNAUTHENTICATED", `mutation { outOfOfficeSet { id } }`)
	changes := graphtest.Strings(auditor.Admin().Get(`{ audit(action: "token") { change } }`).Get("#.change"))
	require.Equal(t, []string{`key 2 "routeslip token" revoked`, "added, +admin"}, []string{changes[0], changes[4]})
}
