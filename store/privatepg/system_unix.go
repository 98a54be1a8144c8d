//go:build unix

package privatepg

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

const (
	programSuffix = ""
	// Sockets go in a folder whose path is short enough for one.
	socketParent, socketPrefix = "/tmp", "routeslip-"
)

var usualFolders = []string{
	"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/libexec/postgresql*", "/usr/local/pgsql/bin",
	"/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin", "/Applications/Postgres.app/Contents/Versions/*/bin",
}

type system struct {
	// owner runs the programs if this process is root, which PostgreSQL refuses to be.
	owner *syscall.Credential
}

// tryLock locks the folder itself. The server's programs inherit the handle, so
// the lock lasts until the last of them has ended.
func tryLock(path string) (*os.File, error) { return flock(path, syscall.LOCK_EX) }

func (f *folder) release() { _ = f.lock.Close() }

func inUse(path string) bool {
	handle, err := flock(path, syscall.LOCK_SH)
	if err == nil {
		_ = handle.Close()
	}
	return errors.Is(err, errLocked)
}

func flock(path string, how int) (*os.File, error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(handle.Fd()), how|syscall.LOCK_NB); err == nil {
		return handle, nil
	} else if errors.Is(err, syscall.EWOULDBLOCK) {
		err = errLocked
	}
	return nil, errors.Join(err, handle.Close())
}

// chooseOwner lets root keep the folder's owner, or give a new one to postgres or else nobody.
func (f *folder) chooseOwner(isNew bool) error {
	info, err := f.lock.Stat()
	if err != nil || os.Geteuid() != 0 {
		return err
	}
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != 0 {
		f.owner = &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
		return nil
	} else if !isNew {
		return fmt.Errorf("%s belongs to root, as whom PostgreSQL does not run. Give it to another user with chown -R", filepath.Join(f.data, home))
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return fmt.Errorf("PostgreSQL does not run as root, and there is no other user for it: %w", err)
		}
	}
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	f.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return f.lock.Chown(uid, gid)
}

// inside returns the path by which the server's programs reach a file. Another
// user may be unable to enter the folders above, so it goes by the inherited handle.
func (f *folder) inside(name string) string {
	if f.owner != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3/" + name
	}
	return filepath.Join(f.path, name)
}

func (f *folder) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.ExtraFiles = "/", []*os.File{f.lock}
	// No PG… variable of the user's applies to this server.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH"), "LC_ALL=C"}
	// In a group of its own, it is spared the terminal's interrupt until this process is done with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: f.owner, Setpgid: true}
	endWithParent(cmd.SysProcAttr)
	return cmd
}

// signInArguments trusts whoever can enter the socket's folder.
func (f *folder) signInArguments() ([]string, error) { return []string{"-A", "trust"}, nil }

func address(_ string, p postmaster) string {
	return "postgres://postgres@/postgres?port=" + p.port + "&host=" + url.QueryEscape(p.sockets)
}

func (f *folder) launch(s *Server, programs string, args []string, log *os.File) error {
	// A server of ours has gone, since the lock was free, though another process may
	// have its id by now. One that was started by hand may still run, so its file stays.
	if strings.HasPrefix(readPostmaster(f.path).sockets, socketParent+"/"+socketPrefix) {
		if err := os.Remove(postmasterFile(f.path)); err != nil {
			return err
		}
	}
	sockets, err := os.MkdirTemp(socketParent, socketPrefix)
	if err == nil && f.owner != nil {
		err = os.Chown(sockets, int(f.owner.Uid), int(f.owner.Gid))
	}
	if err != nil {
		return err
	}
	postgres := f.command(filepath.Join(programs, "postgres"), append([]string{"-D", f.inside(cluster), "-k", sockets, "-c", "listen_addresses="}, args...)...)
	postgres.Stdout, postgres.Stderr = log, log
	s.shutDown = func() { _ = s.process.Signal(os.Interrupt) } // it may have ended already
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
