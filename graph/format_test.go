package graph_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

func TestNewerJobTablesAreRefusedBeforeAnyMigration(t *testing.T) {
	node := graphtest.Start(t)
	node.Stop()
	db, known := graphtest.Connect(t, node.Database), store.KnownFormat()
	_, err := db.Exec(t.Context(), "insert into routeslip.river_migration (line, version) values ('main', $1)", known.Jobs+1)
	require.NoError(t, err)
	_, err = db.Exec(t.Context(), "delete from routeslip.migration where version_id = $1", known.Own)
	require.NoError(t, err)

	_, err = graph.Open(t.Context(), node.Database, graph.Options{})
	stored := store.Format{Own: known.Own - 1, Jobs: known.Jobs + 1}
	require.ErrorContains(t, err, "has format "+stored.String()+", but this release knows only format "+known.String())
	require.Zero(t, rowsIn(t, node, "routeslip.migration where version_id > "+fmt.Sprint(stored.Own)))
}
