// Package redistest runs a real Redis for a test.
package redistest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Server is a redis-server on a Unix socket. It keeps nothing across a restart.
type Server struct {
	URL string

	t      testing.TB
	socket string
	cmd    *exec.Cmd // or nil
}

// New returns a server that has not started, or skips the test.
func New(t testing.TB) *Server {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		t.Skip("redis-server is not on PATH")
	}
	dir, err := os.MkdirTemp("", "redis-") // a test's own folder may be too long for a socket
	require.NoError(t, err)
	s := &Server{t: t, socket: filepath.Join(dir, "socket")}
	s.URL = "unix://" + s.socket
	t.Cleanup(func() {
		s.Stop()
		_ = os.RemoveAll(dir)
	})
	return s
}

// Start returns once the server takes connections.
func (s *Server) Start() *Server {
	s.t.Helper()
	cmd := exec.Command("redis-server", "--port", "0", "--unixsocket", s.socket, "--save", "", "--dir", filepath.Dir(s.socket))
	output, err := cmd.StdoutPipe()
	require.NoError(s.t, err)
	require.NoError(s.t, cmd.Start())
	s.cmd = cmd
	var said string
	for lines := bufio.NewScanner(output); !strings.Contains(strings.ToLower(said), "ready to accept connections"); said += lines.Text() + "\n" {
		require.True(s.t, lines.Scan(), "redis-server ended:\n%s", said)
	}
	return s
}

// Stop kills the server, if it runs.
func (s *Server) Stop() {
	if s.cmd != nil {
		_ = s.cmd.Process.Kill()
		_ = s.cmd.Wait()
		s.cmd = nil
	}
}
