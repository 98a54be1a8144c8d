// Package privatepg runs a PostgreSQL server as a child of this process, for
// development and tests. It listens only on a Unix socket in a private folder
// or, on Windows, on a loopback port that needs a password.
package privatepg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// tick is how often a lock or a starting server is looked at.
const tick = 10 * time.Millisecond

var baseSettings = []string{"shared_buffers=256MB", "max_wal_size=2GB", "random_page_cost=1.1"}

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

	process  *os.Process
	shutDown func()
	exited   chan struct{}
}

// Running returns the URL of the server that runs on a data folder, or "".
func Running(data string) string {
	path := filepath.Join(data, home)
	if p := readPostmaster(path); p.ready && inUse(path) {
		return address(path, p)
	}
	return ""
}

// Exists reports whether a data folder has a database.
func Exists(data string) bool {
	_, err := os.Stat(filepath.Join(data, home, cluster))
	return err == nil
}

// Start runs a server on the data folder, and makes its database if there is
// none. A folder that it cannot open is left as it is.
func Start(ctx context.Context, options Options) (*Server, error) {
	return start(ctx, options, usualSources())
}

func start(ctx context.Context, options Options, from sources) (*Server, error) {
	f, err := claim(ctx, options.Data)
	if err != nil {
		return nil, err
	}
	defer f.release()
	major, err := f.major()
	if err != nil {
		return nil, err
	}
	programs, err := from.find(ctx, options.Programs, major)
	if err != nil && major != "" {
		return nil, fmt.Errorf("%w\nThe database in %s needs the major version that made it, and was left as it is. Name the folder of its programs with --postgres-bin", err, f.data)
	} else if err != nil {
		return nil, err
	}
	if err := f.chooseOwner(major == ""); err != nil {
		return nil, err
	}
	if major == "" {
		if err := f.initialize(programs, options.StandbyOf); err != nil {
			return nil, err
		}
	}
	return f.run(ctx, programs, options.Settings)
}

// initialize makes the database under another name first, so that an
// interrupted start leaves no half of one.
func (f *folder) initialize(programs, standbyOf string) error {
	if err := os.WriteFile(filepath.Join(f.path, markFile), []byte(mark), 0o600); err != nil {
		return err
	}
	if err := os.RemoveAll(filepath.Join(f.path, unfinished)); err != nil {
		return err
	}
	signIn, err := f.signInArguments()
	if err != nil {
		return err
	}
	maker := f.command(filepath.Join(programs, "initdb"), append(signIn, "-D", f.inside(unfinished), "-U", "postgres", "-E", "UTF8", "--locale=C")...)
	if standbyOf != "" {
		postgres, err := filepath.EvalSymlinks(filepath.Join(programs, "postgres"+programSuffix)) // a folder of links may lack the other programs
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

func (f *folder) run(ctx context.Context, programs string, settings []string) (*Server, error) {
	log, err := os.Create(filepath.Join(f.path, logFile))
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	var args []string
	for _, setting := range slices.Concat(baseSettings, settings) {
		args = append(args, "-c", setting)
	}
	s := &Server{exited: make(chan struct{})}
	if err := f.launch(s, programs, args, log); err != nil {
		return nil, f.failure(err)
	}
	for {
		if p := readPostmaster(f.path); p.ready && p.pid == s.process.Pid {
			s.URL = address(f.path, p)
			return s, nil
		}
		select {
		case <-s.exited:
			return nil, f.failure(errEnded)
		case <-ctx.Done():
			s.Stop()
			return nil, ctx.Err()
		case <-time.After(tick):
		}
	}
}

var errEnded = errors.New("it ended at once")

func (f *folder) failure(cause error) error {
	said, _ := os.ReadFile(filepath.Join(f.path, logFile))
	return fmt.Errorf("PostgreSQL did not start on %s: %w\n%sNothing was removed. Mend that cause, or %s", f.data, cause, said, restoreAdvice)
}

// Exited is closed once the server has ended.
func (s *Server) Exited() <-chan struct{} { return s.exited }

// Stop ends the server cleanly, and waits for that.
func (s *Server) Stop() {
	s.shutDown()
	<-s.exited
}
