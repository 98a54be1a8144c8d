package graph_test

import (
	"fmt"
	"net"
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

func TestARunningNodeEndsWhenALaterReleaseMigrates(t *testing.T) {
	database, known := graphtest.Database(t), store.KnownFormat()
	node, err := graph.Open(t.Context(), database, graph.Options{})
	require.NoError(t, err)
	defer node.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	db := graphtest.Connect(t, database)
	announced := func() (format []int64) {
		require.NoError(t, db.QueryRow(t.Context(), "select format from routeslip.head").Scan(&format))
		return format
	}

	_, err = db.Exec(t.Context(), "update routeslip.head set format = $1, epoch = epoch + 1", []int64{known.Own + 1, known.Jobs})
	require.NoError(t, err)
	_, err = node.Gateway().Store.Enroll(t.Context(), "ann", false, "test")
	require.ErrorIs(t, err, store.ErrSuperseded)
	require.ErrorIs(t, node.Serve(t.Context(), listener), store.ErrSuperseded)

	// That release migrated nothing, so this one may start again.
	graphtest.Join(t, database).As("ann")
	require.Equal(t, []int64{known.Own, known.Jobs}, announced())

	// It announces its own format before a migration, even one that fails.
	_, err = db.Exec(t.Context(), "update routeslip.head set format = '{}'; drop table routeslip.river_migration")
	require.NoError(t, err)
	_, err = graph.Open(t.Context(), database, graph.Options{})
	require.ErrorContains(t, err, "already exists")
	require.Equal(t, []int64{known.Own, known.Jobs}, announced())
}
