package graphtest

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/store/privatepg"
)

// Postgres runs a server of its own for the test: a streaming replica of the
// one at standbyOf or, for "", a new one.
func Postgres(t testing.TB, standbyOf string, settings ...string) *privatepg.Server {
	t.Helper()
	server, err := privatepg.Start(t.Context(), privatepg.Options{
		Data: t.TempDir(), Programs: os.Getenv("ROUTESLIP_POSTGRES_BIN"), StandbyOf: standbyOf, Settings: append(settings, "shared_buffers=16MB"),
	})
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return server
}
