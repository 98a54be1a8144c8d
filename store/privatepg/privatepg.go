// Package privatepg runs a PostgreSQL server as a child of this process, for
// development and tests. It listens only on a Unix socket in a private folder.
package privatepg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const (
	// home is the folder within the data folder that the server's user owns.
	home    = "postgres"
	cluster = "cluster"
	logFile = "server.log"

	// lockWait is how long a server that is stopping may keep its folder.
	lockWait = 10 * time.Second
	tick     = 10 * time.Millisecond
)

// Options say where and how to run the server.
type Options struct {
	// Data is a folder for its files. What is there is never removed.
	Data string
	// Programs is the folder of postgres and initdb. By default they are looked
	// for, and downloaded if none are installed.
	Programs string
	// Settings are server settings, such as "shared_buffers=2GB".
	Settings []string
	// StandbyOf is the URL of a server of which a new database is a streaming replica.
	StandbyOf string
}

// Server is a running PostgreSQL.
type Server struct {
	// URL connects to it as its superuser.
	URL string

	process *os.Process
	exited  chan struct{}
}

// Running returns the URL of the server that runs on a data folder, or "".
func Running(data string) string {
	// The fifth line has the socket's folder, and the eighth the state.
	text, _ := os.ReadFile(filepath.Join(data, home, cluster, "postmaster.pid"))
	lines := strings.Split(string(text), "\n")
	if len(lines) < 8 || strings.TrimSpace(lines[7]) != "ready" || !inUse(filepath.Join(data, home)) {
		return ""
	}
	return "postgres://postgres@/postgres?port=" + lines[3] + "&host=" + url.QueryEscape(lines[4])
}

// Exists reports whether a data folder has a database.
func Exists(data string) bool {
	_, err := os.Stat(filepath.Join(data, home, cluster))
	return err == nil
}

// Start runs a server on the data folder, and makes its database if there is none.
func Start(ctx context.Context, options Options) (*Server, error) {
	dir, err := filepath.Abs(filepath.Join(options.Data, home))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	folder, err := claim(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.handle.Close() }() // the server keeps the lock
	version, err := os.ReadFile(filepath.Join(dir, cluster, "PG_VERSION"))
	if err != nil && Exists(options.Data) {
		return nil, fmt.Errorf("the database in %s cannot be opened: %w", options.Data, err)
	}
	programs, err := findPrograms(ctx, options.Programs, strings.TrimSpace(string(version)))
	if err != nil {
		return nil, err
	}
	if version == nil {
		if err := initialize(folder, programs, options.StandbyOf); err != nil {
			return nil, err
		}
	}
	return run(ctx, folder, programs, options)
}

// initialize makes the database under another name first, so that an
// interrupted start leaves no half of one.
func initialize(f *folder, programs, standbyOf string) error {
	const unfinished = cluster + ".new"
	if err := errors.Join(os.RemoveAll(filepath.Join(f.path, unfinished)), os.WriteFile(filepath.Join(f.path, ".gitignore"), []byte("*\n"), 0o600)); err != nil {
		return err
	}
	maker := f.command(filepath.Join(programs, "initdb"), "-D", f.inside(unfinished), "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C")
	if standbyOf != "" {
		postgres, err := filepath.EvalSymlinks(filepath.Join(programs, "postgres")) // a folder of links may lack the other programs
		if err != nil {
			return err
		}
		maker = f.command(filepath.Join(filepath.Dir(postgres), "pg_basebackup"), "-D", f.inside(unfinished), "-d", standbyOf, "--write-recovery-conf", "--checkpoint=fast")
	}
	if out, err := maker.CombinedOutput(); err != nil {
		return fmt.Errorf("%s failed: %w\n%s", filepath.Base(maker.Path), err, out)
	}
	return os.Rename(filepath.Join(f.path, unfinished), filepath.Join(f.path, cluster))
}

func run(ctx context.Context, f *folder, programs string, options Options) (*Server, error) {
	// Whoever wrote this file has gone, since the folder's lock was free.
	if err := os.Remove(filepath.Join(f.path, cluster, "postmaster.pid")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	log, err := os.Create(filepath.Join(f.path, logFile))
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	sockets, err := f.socketFolder()
	if err != nil {
		return nil, err
	}
	args := []string{"-D", f.inside(cluster), "-k", sockets}
	for _, setting := range append([]string{"listen_addresses=", "shared_buffers=256MB", "max_wal_size=2GB", "random_page_cost=1.1"}, options.Settings...) {
		args = append(args, "-c", setting)
	}
	postgres := f.command(filepath.Join(programs, "postgres"), args...)
	postgres.Stdout, postgres.Stderr = log, log
	s := &Server{exited: make(chan struct{})}
	if err := s.supervise(postgres, sockets); err != nil {
		return nil, err
	}
	for s.URL = Running(options.Data); s.URL == ""; s.URL = Running(options.Data) {
		select {
		case <-s.exited:
			said, _ := os.ReadFile(log.Name())
			return nil, fmt.Errorf("PostgreSQL did not start:\n%s", said)
		case <-ctx.Done():
			s.Stop()
			return nil, ctx.Err()
		case <-time.After(tick):
		}
	}
	return s, nil
}

func (s *Server) supervise(postgres *exec.Cmd, sockets string) error {
	started := make(chan error)
	go func() {
		// Linux ends the child when the thread that started it ends.
		runtime.LockOSThread()
		defer close(s.exited)
		defer func() { _ = os.RemoveAll(sockets) }()
		err := postgres.Start()
		if s.process = postgres.Process; err != nil {
			started <- err
			return
		}
		close(started)
		_ = postgres.Wait() // its log has the cause
	}()
	return <-started
}

// Exited is closed once the server has ended.
func (s *Server) Exited() <-chan struct{} { return s.exited }

// Stop ends the server cleanly, and waits for that.
func (s *Server) Stop() {
	_ = s.process.Signal(os.Interrupt) // it may have ended already
	<-s.exited
}
