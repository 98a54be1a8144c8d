package graphtest

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// poolerPort marks a URL that leads through PgBouncer.
const poolerPort = "&port=6432"

// Pooler runs PgBouncer in transaction mode before a private server's database,
// and returns the URL that leads through it. The settings are lines of its
// configuration. It hands out its sessions in turn, so that nothing works by luck.
func Pooler(t testing.TB, database string, settings ...string) string {
	t.Helper()
	onPath, _ := exec.LookPath("pgbouncer")
	program := cmp.Or(onPath, "/usr/sbin/pgbouncer")
	if _, err := os.Stat(program); err != nil && os.Getenv("CI") == "" {
		t.Skip("PgBouncer is not installed")
	}
	to, err := pgx.ParseConfig(database)
	require.NoError(t, err)
	dir, err := os.MkdirTemp("/tmp", "routeslip-pooler-") // a socket's path must be short
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	users, config := filepath.Join(dir, "users"), filepath.Join(dir, "pgbouncer.ini")
	require.NoError(t, os.WriteFile(users, fmt.Appendf(nil, "%q \"\"\n", to.User), 0o644))
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `[databases]
%s = host=%s port=%d
[pgbouncer]
unix_socket_dir = %s
auth_type = trust
auth_file = %s
pool_mode = transaction
max_client_conn = 500
server_round_robin = 1
log_connections = 0
log_disconnections = 0
%s
`, to.Database, to.Host, to.Port, dir, users, strings.Join(settings, "\n")), 0o644))

	var said bytes.Buffer
	cmd := exec.Command(program, config)
	cmd.Stderr = &said
	runAsOwner(t, cmd, to.Host, dir)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if t.Failed() {
			t.Log(said.String())
		}
	})
	require.Eventually(t, func() bool {
		conn, err := net.Dial("unix", filepath.Join(dir, ".s.PGSQL.6432"))
		return err == nil && conn.Close() == nil
	}, patience, 5*time.Millisecond, "PgBouncer did not start")
	return database + poolerPort + "&host=" + dir
}
