// Package graphtest runs nodes on a real PostgreSQL, and calls them as clients do.
package graphtest

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/store"
	"github.com/routeslip/routeslip/store/privatepg"
)

var (
	postgres  *privatepg.Server
	databases atomic.Int64
)

// Run runs a package's tests with a private PostgreSQL, and returns the exit
// code. Goroutines that the tests leave behind fail the run.
func Run(m *testing.M) int {
	dir, err := os.MkdirTemp("", "routeslip-test-")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		postgres, err = privatepg.Start(context.Background(), privatepg.Options{Data: dir, Programs: os.Getenv("ROUTESLIP_POSTGRES_BIN")})
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	code := m.Run()
	postgres.Stop()
	httpClient.CloseIdleConnections()
	if err := goleak.Find(); err != nil && code == 0 {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}

// Database returns the URL of a new, empty database, for a role that merely owns it.
func Database(t testing.TB) string {
	t.Helper()
	name, superuser := fmt.Sprint("test", databases.Add(1)), Connect(t, postgres.URL)
	defer func() { _ = superuser.Close(t.Context()) }()
	for _, statement := range []string{"create role " + name + " login", "create database " + name + " owner " + name} {
		_, err := superuser.Exec(t.Context(), statement)
		require.NoError(t, err)
	}
	return strings.Replace(postgres.URL, "postgres@/postgres?", name+"@/"+name+"?", 1)
}

// Superuser returns the URL of the same database for the server's superuser.
func Superuser(database string) string { return database + "&user=postgres" }

// Connect opens a connection that lasts for the test.
func Connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Root returns the path of a file in the repository.
func Root(path string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", path)
}

// Shared returns the path of optional test data, or skips the test.
func Shared(t testing.TB, path string) string {
	t.Helper()
	path = Root(filepath.Join("..", "shared", path))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("the optional test data %s is absent", path)
	}
	return path
}

// Node is a running node.
type Node struct {
	*graph.Server
	URL, Database string
	// Stop ends the node before the test does.
	Stop func()

	t          testing.TB
	mu         sync.Mutex
	statements []string
}

// Start runs a node on a new database, with the documents deployed.
func Start(t testing.TB, documents ...string) *Node {
	t.Helper()
	n := Join(t, Database(t))
	if len(documents) > 0 {
		require.NoError(t, n.TryDeploy(documents...))
	}
	return n
}

// Join runs a node on an existing database.
func Join(t testing.TB, database string) *Node {
	t.Helper()
	return JoinWith(t, database, store.Outside{})
}

// JoinWith is Join for a node that reaches other systems.
func JoinWith(t testing.TB, database string, outside store.Outside) *Node {
	t.Helper()
	return Open(t, database, graph.Options{Outside: outside})
}

// Open is Join with any options. With ROUTESLIP_TEST_POOLER set, the node connects through PgBouncer.
func Open(t testing.TB, database string, options graph.Options) *Node {
	t.Helper()
	n := &Node{Database: database, t: t}
	options.OnRead = n.onRead
	if os.Getenv("ROUTESLIP_TEST_POOLER") != "" && !strings.Contains(database, poolerPort) {
		database = Pooler(t, database)
	}
	var err error
	n.Server, err = graph.Open(t.Context(), database, options)
	require.NoError(t, err)
	server := httptest.NewServer(n.Handler())
	n.URL = server.URL
	n.StartNotifying(server.Listener.Addr())
	n.Stop = sync.OnceFunc(func() {
		n.Close()
		server.Close()
	})
	t.Cleanup(n.Stop)
	return n
}

// TryDeploy deploys documents as the file test.yaml of the project test.
func (n *Node) TryDeploy(documents ...string) error { return n.DeployAs("test", documents...) }

// DeployAs deploys documents as the file test.yaml of a project.
func (n *Node) DeployAs(project string, documents ...string) error {
	file := definition.File{Name: "test.yaml", Content: []byte(strings.Join(documents, "\n---\n")), Origin: definition.Origin{Project: project, Path: "test.yaml"}}
	_, err := n.Deploy(n.t.Context(), "test", project, []definition.File{file}, false)
	return err
}

// As returns a client with a new key for the user, who is added if unknown.
func (n *Node) As(user string) *Client {
	n.t.Helper()
	token, err := n.Gateway().Store.Enroll(n.t.Context(), user, false, "test")
	require.NoError(n.t, err)
	return NewClient(n.t, n.URL, token)
}

// Statements returns the statements that requests read with while do ran.
func (n *Node) Statements(do func()) []string {
	n.mu.Lock()
	n.statements = []string{}
	n.mu.Unlock()
	do()
	n.mu.Lock()
	defer n.mu.Unlock()
	seen := n.statements
	n.statements = nil
	return seen
}

func (n *Node) onRead(sql string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.statements != nil {
		n.statements = append(n.statements, sql)
	}
}
