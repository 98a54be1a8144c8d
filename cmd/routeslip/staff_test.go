package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestStaff(t *testing.T) {
	node := graphtest.Start(t, "directory: { users: { root: { admin: true } } }")
	file := filepath.Join(t.TempDir(), "people.csv")
	load := func(text string, flags ...string) (stdout, stderr string, err error) {
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		return try(append([]string{"staff", file, "--url", node.URL, "--token", node.As("root").Token, "--column", "id=Nr; intern"}, flags...)...)
	}
	const list = "Nr; intern,Name,Room\r\n010,Zo\xeb,4\r\n011,Bob,5\r\n"
	const changes = "+ 010: name \"Zoë\"\n+ 011: name \"Bob\"\nPeople: 2. 2 added, 0 changed, 0 disabled.\n"
	stdout, stderr, err := load(list, "--dry-run")
	require.NoError(t, err, stderr)
	require.Equal(t, changes+"This was a dry run: nobody was changed.\n", stdout)
	require.Contains(t, stderr, "read as windows-1252")
	require.Contains(t, stderr, `not used: "Room".`)

	_, stderr, err = load(list + "010,Twin,6\r\n")
	require.Error(t, err)
	require.Equal(t, file+": row 4: the id \"010\" is already in row 2\nrouteslip: nobody was changed\n", stderr)

	stdout, _, _ = load(list)
	require.Equal(t, changes, stdout)
	_, stderr, err = load("Nr; intern\n010")
	require.NoError(t, err)
	require.Equal(t, "No longer listed, and left as they were (--prune disables them): \"011\".\n", stderr)
}
