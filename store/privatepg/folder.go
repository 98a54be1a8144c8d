package privatepg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// home is the folder within the data folder that the server's user owns. The other names are within it.
	home       = "postgres"
	cluster    = "cluster"
	unfinished = "cluster.new"
	logFile    = "server.log"
	// markFile is written first, so whatever stands there without it is somebody else's.
	markFile = ".gitignore"
	mark     = "*\n"
	// Only Windows needs these.
	lockFile     = "routeslip.lock"
	passwordFile = "password"

	restoreAdvice = "restore the folder from a copy, or start anew with another --data"
)

// lockWait is how long a server that is stopping may keep its folder.
var lockWait = 10 * time.Second

var errLocked = errors.New("the folder is locked")

// folder is the server's home, locked.
type folder struct {
	// data is the data folder as it was named, and path the absolute one of home.
	data, path string
	lock       *os.File
	system
}

func claim(ctx context.Context, data string) (*folder, error) {
	path, err := filepath.Abs(filepath.Join(data, home))
	if err != nil {
		return nil, err
	}
	f := &folder{data: data, path: path}
	if err := f.checkOurs(); err != nil {
		return nil, f.unusable(err)
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, f.unusable(err)
	}
	for deadline := time.Now().Add(lockWait); ctx.Err() == nil; time.Sleep(tick) {
		switch f.lock, err = tryLock(path); {
		case err == nil:
			return f, nil
		case !errors.Is(err, errLocked):
			return nil, f.unusable(err)
		case time.Now().After(deadline):
			return nil, f.busy()
		}
	}
	return nil, ctx.Err()
}

func (f *folder) unusable(cause error) error {
	advice := "Name another with --data"
	if errors.Is(cause, fs.ErrPermission) {
		advice = "Run as the user who owns it, or name another with --data"
	}
	return fmt.Errorf("%s cannot be the data folder: %w. %s", f.data, cause, advice)
}

func (f *folder) busy() error {
	user := "another process"
	if pid := readPostmaster(f.path).pid; pid != 0 {
		user = fmt.Sprintf("another routeslip, whose PostgreSQL is process %d", pid)
	}
	return fmt.Errorf("%s is in use by %s. Stop that, or name another folder with --data", f.data, user)
}

// checkOurs refuses a folder in which a new database would get among somebody else's files.
func (f *folder) checkOurs() error {
	if Exists(f.data) {
		return nil
	}
	for _, inner := range []string{".", cluster} {
		if _, err := os.Stat(filepath.Join(f.data, inner, "PG_VERSION")); err == nil {
			return errors.New("it has the files of a PostgreSQL server in another place than " + filepath.Join(home, cluster))
		}
	}
	entries, err := os.ReadDir(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	ours := []string{lockFile}
	if text, _ := os.ReadFile(filepath.Join(f.path, markFile)); string(text) == mark {
		ours = append(ours, markFile, cluster, unfinished, logFile, passwordFile)
	}
	for _, entry := range entries {
		if !slices.Contains(ours, entry.Name()) {
			return fmt.Errorf("it has %s, which Routeslip did not make", filepath.Join(home, entry.Name()))
		}
	}
	return err
}

// major returns the version of PostgreSQL that made the database, or "" if there is none.
func (f *folder) major() (string, error) {
	if _, err := os.Lstat(filepath.Join(f.path, cluster)); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	text, err := os.ReadFile(filepath.Join(f.path, cluster, "PG_VERSION"))
	if errors.Is(err, fs.ErrPermission) {
		return "", f.unusable(err)
	}
	major := strings.TrimSpace(string(text))
	if _, err := strconv.Atoi(major); err != nil {
		return "", fmt.Errorf("the database in %s is damaged: its PG_VERSION is missing or holds no version. Nothing was changed: %s", f.data, restoreAdvice)
	}
	return major, nil
}

// postmaster is what a server says of itself in its postmaster.pid.
type postmaster struct {
	pid           int
	port, sockets string
	ready         bool
}

func postmasterFile(path string) string { return filepath.Join(path, cluster, "postmaster.pid") }

func readPostmaster(path string) (p postmaster) {
	text, _ := os.ReadFile(postmasterFile(path))
	lines := make([]string, 8) // the server writes them one by one
	copy(lines, strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n"))
	p.pid, _ = strconv.Atoi(lines[0])
	p.port, p.sockets, p.ready = lines[3], lines[4], strings.TrimSpace(lines[7]) == "ready"
	return p
}
