package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestTheManualsTablesAreCheckedFromTheLockFile(t *testing.T) {
	dir, database := t.TempDir(), graphtest.Database(t)
	_, err := graphtest.Connect(t, database).Exec(t.Context(), blocks(t, "docs/format/tables.md", "sql")[0])
	require.NoError(t, err)
	write(t, dir, "tables.yaml", strings.Join(blocks(t, "docs/format/tables.md", "yaml"), "\n---\n"))
	_, stderr, err := try("check", dir)
	require.Error(t, err)
	require.Contains(t, stderr, "it is not in routeslip.lock: give --database-url")
	live := run(t, "schema", dir, "--database-url", database)

	node := launch(t, "serve", "--database-url", database)
	root := node.as("root", "--admin", "--database-url", database)
	run(t, "deploy", dir, "--url", node.url, "--token", root.Token, "--dry-run")
	require.NoFileExists(t, filepath.Join(dir, "routeslip.lock"))
	require.Contains(t, run(t, "deploy", dir, "--url", node.url, "--token", root.Token), "smartobject Order: deployed")
	require.Equal(t, live, run(t, "schema", dir))
	require.Equal(t, "No failures. Scenarios: 1.\n", run(t, "test", dir))
	require.Equal(t, "Nothing changed.\n", run(t, "deploy", dir, "--url", node.url, "--token", root.Token))
	for _, request := range blocks(t, "docs/format/tables.md", "graphql") {
		root.Get(request)
	}

	require.NoError(t, os.WriteFile(filepath.Join(dir, "routeslip.lock"), []byte("<<<<<<< HEAD"), 0o600))
	_, stderr, _ = try("check", dir)
	require.Contains(t, stderr, "routeslip.lock: it cannot be read, so delete it and deploy again")
}

func TestDevWaitsForItsTables(t *testing.T) {
	dir, data := t.TempDir(), t.TempDir()
	write(t, dir, "tables.yaml", strings.Join(blocks(t, "docs/format/tables.md", "yaml"), "\n---\n"))
	dev := launch(t, "dev", dir, "--data", data)
	database := dev.await(`postgres://\S+`)
	write(t, dir, "more.yaml", "directory: { users: { kim: {} } }")
	dev.await(`the table public.customers cannot be used: the database has no such table`)
	dev.await(`will be deployed once its tables can be read`)
	_, err := graphtest.Connect(t, database).Exec(t.Context(), blocks(t, "docs/format/tables.md", "sql")[0])
	require.NoError(t, err)
	dev.await(`smartobject Order: deployed`)
	require.FileExists(t, filepath.Join(dir, "routeslip.lock"))
	require.EqualValues(t, 1, dev.as("dev", "--data", data).Get(`{ orderList { totalCount } }`).Get("totalCount").Int())
}
