//go:build unix

package privatepg

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

func optionsFor(data string) Options {
	return Options{Data: data, Programs: os.Getenv("ROUTESLIP_POSTGRES_BIN"), Settings: []string{"shared_buffers=16MB"}}
}

// contents describes everything below a folder but the server's log.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	require.NoError(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Name() != logFile {
			content, _ := os.ReadFile(path)
			all[path] = fmt.Sprintf("%v %d %x", info.Mode(), info.Sys().(*syscall.Stat_t).Uid, sha256.Sum256(content))
		}
		return err
	}))
	return all
}

// refused starts a server that must fail with the words, and change nothing.
func refused(t *testing.T, data string, words ...string) {
	t.Helper()
	before := contents(t, data)
	_, err := Start(t.Context(), optionsFor(data))
	for _, word := range words {
		require.ErrorContains(t, err, word)
	}
	require.Equal(t, before, contents(t, data))
}

func put(t *testing.T, dir, name, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func query(t *testing.T, url, sql string) (rows int64) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	done, err := conn.Exec(t.Context(), sql)
	require.NoError(t, err)
	require.NoError(t, conn.Close(t.Context()))
	return done.RowsAffected()
}

func TestSomebodyElsesFilesAreLeftAlone(t *testing.T) {
	for name, want := range map[string]string{
		"postgres/init.sql": "postgres/init.sql, which Routeslip did not make", "postgres/.gitignore": "did not make",
		"postgres/cluster.new/notes": "did not make", "postgres": "not a directory",
		"PG_VERSION": "files of a PostgreSQL server", "cluster/PG_VERSION": "files of a PostgreSQL server",
		"postgres/cluster/notes": "is damaged",
	} {
		data := t.TempDir()
		put(t, data, name, "15\n")
		refused(t, data, want, "--data")
	}
}

func TestADatabaseThatCannotBeOpenedIsKept(t *testing.T) {
	data := t.TempDir()
	put(t, data, "postgres/.gitignore", mark)
	put(t, data, "postgres/cluster.new/PG_VERSION", "left by an interrupted start")
	server, err := Start(t.Context(), optionsFor(data))
	require.NoError(t, err)
	defer server.Stop()
	query(t, server.URL, "create table kept as select 1")
	stale, err := os.ReadFile(postmasterFile(filepath.Join(data, home)))
	require.NoError(t, err)

	defer func(usual time.Duration) { lockWait = usual }(lockWait)
	lockWait = 0
	_, err = Start(t.Context(), optionsFor(data))
	require.ErrorContains(t, err, fmt.Sprintf("in use by another routeslip, whose PostgreSQL is process %d", server.process.Pid))
	require.Equal(t, server.URL, Running(data))
	server.Stop()
	require.Empty(t, Running(data))
	lockWait = time.Minute

	for _, damage := range []struct{ file, text, want string }{
		{"PG_VERSION", "99\n", "PostgreSQL 99"},
		{"PG_VERSION", "", "is damaged"},
		{"global/pg_control", strings.Repeat("x", 8192), "Nothing was removed"},
	} {
		dir := filepath.Join(data, home, cluster)
		whole, err := os.ReadFile(filepath.Join(dir, damage.file))
		require.NoError(t, err)
		put(t, dir, damage.file, damage.text)
		refused(t, data, damage.want)
		put(t, dir, damage.file, string(whole))
	}

	t.Run("while a server that was started by hand runs", func(t *testing.T) { refusedBesideAnother(t, data) })

	// After a crash, a living process may have the id of our server.
	_, rest, _ := strings.Cut(string(stale), "\n")
	put(t, data, "postgres/cluster/postmaster.pid", fmt.Sprintln(os.Getpid())+rest)
	again, err := Start(t.Context(), optionsFor(data))
	require.NoError(t, err)
	defer again.Stop()
	require.EqualValues(t, 1, query(t, again.URL, "select * from kept"))
}

func refusedBesideAnother(t *testing.T, data string) {
	handle, err := os.Open(filepath.Join(data, home)) // and no lock
	require.NoError(t, err)
	f := &folder{data: data, path: handle.Name(), lock: handle}
	defer f.release()
	require.NoError(t, f.chooseOwner(false))
	programs, err := usualSources().find(t.Context(), optionsFor(data).Programs, "")
	require.NoError(t, err)
	other := f.command(filepath.Join(programs, "postgres"), "-D", f.inside(cluster), "-k", ".", "-c", "listen_addresses=")
	require.NoError(t, other.Start())
	defer func() { require.NoError(t, errors.Join(other.Process.Signal(os.Interrupt), other.Wait())) }()
	require.Eventually(t, func() bool { return readPostmaster(f.path).ready }, time.Minute, tick)

	_, err = Start(t.Context(), optionsFor(data))
	require.ErrorContains(t, err, fmt.Sprintf("Is another postmaster (PID %d) running", other.Process.Pid))
	require.Equal(t, other.Process.Pid, readPostmaster(f.path).pid)
}

func TestAFolderOfAnotherUserIsKept(t *testing.T) {
	data := t.TempDir()
	put(t, data, "postgres/cluster/PG_VERSION", "15\n")
	if os.Geteuid() == 0 {
		f, err := claim(t.Context(), data)
		require.NoError(t, err)
		defer f.release()
		require.ErrorContains(t, f.chooseOwner(false), "belongs to root")
		return
	}
	require.NoError(t, os.Chmod(filepath.Join(data, home), 0))
	_, err := Start(t.Context(), optionsFor(data))
	require.NoError(t, os.Chmod(filepath.Join(data, home), 0o700))
	require.ErrorContains(t, err, "permission denied. Run as the user who owns it")
	require.FileExists(t, filepath.Join(data, "postgres/cluster/PG_VERSION"))
}

// The library pins each checksum, so no mock can serve a download that is taken.
func TestADownloadThatFailsLeavesNothing(t *testing.T) {
	for want, status := range map[string]int{"HTTP 404": http.StatusNotFound, "SHA-256 mismatch": http.StatusOK} {
		asked := make(chan string, 10)
		mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked <- r.URL.Path
			http.Error(w, "not PostgreSQL", status)
		}))
		defer mirror.Close()
		data, cache := t.TempDir(), t.TempDir()
		from := sources{provider: embedded.DownloadProvider{BaseURL: mirror.URL, CacheDir: cache, Client: mirror.Client()}}

		_, err := start(t.Context(), Options{Data: data}, from)
		require.ErrorContains(t, err, "install PostgreSQL 15 or later")
		require.ErrorContains(t, err, want)
		require.Contains(t, <-asked, "/postgresql-18.")
		require.False(t, Exists(data))

		put(t, data, "postgres/cluster/PG_VERSION", "16\n")
		_, err = start(t.Context(), Options{Data: data}, from)
		require.ErrorContains(t, err, "needs the major version that made it")
		require.Contains(t, <-asked, "/postgresql-16.")
		left, err := os.ReadDir(cache)
		require.NoError(t, err)
		for _, entry := range left {
			require.Equal(t, ".lock", filepath.Ext(entry.Name()))
		}
	}
}
