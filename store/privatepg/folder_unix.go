//go:build unix

package privatepg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"time"
)

// folder is the server's home, locked. Its programs inherit the handle, so the
// lock lasts until the last of them has ended.
type folder struct {
	path   string
	handle *os.File
	// owner runs the programs if this process is root, which PostgreSQL refuses to be.
	owner *syscall.Credential
}

func claim(ctx context.Context, path string) (_ *folder, err error) {
	f := &folder{path: path}
	if f.handle, err = os.Open(path); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(lockWait); err == nil && !tryLock(f.handle, syscall.LOCK_EX); time.Sleep(tick) {
		if err = ctx.Err(); time.Now().After(deadline) {
			err = fmt.Errorf("%s is in use by another process", filepath.Dir(path))
		}
	}
	if err == nil && os.Geteuid() == 0 {
		err = f.findOwner()
	}
	if err != nil {
		return nil, errors.Join(err, f.handle.Close())
	}
	return f, nil
}

func tryLock(handle *os.File, how int) bool {
	return syscall.Flock(int(handle.Fd()), how|syscall.LOCK_NB) == nil
}

func inUse(path string) bool {
	handle, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = handle.Close() }()
	return !tryLock(handle, syscall.LOCK_SH)
}

// findOwner keeps the folder's owner, or gives it to postgres or else nobody.
func (f *folder) findOwner() error {
	info, err := f.handle.Stat()
	if err != nil {
		return err
	}
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != 0 {
		f.owner = &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
		return nil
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
	return f.handle.Chown(uid, gid)
}

// inside returns the path by which the server's programs reach a file. Another
// user may be unable to enter the folders above, so it goes by the inherited handle.
func (f *folder) inside(name string) string {
	if f.owner != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3/" + name
	}
	return filepath.Join(f.path, name)
}

// socketFolder makes a private folder whose path is short enough for a socket.
func (f *folder) socketFolder() (string, error) {
	dir, err := os.MkdirTemp("/tmp", "routeslip-")
	if err == nil && f.owner != nil {
		err = os.Chown(dir, int(f.owner.Uid), int(f.owner.Gid))
	}
	return dir, err
}

func (f *folder) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.ExtraFiles = "/", []*os.File{f.handle}
	// No PG… variable of the user's applies to this server.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH"), "LC_ALL=C"}
	// In a group of its own, it is spared the terminal's interrupt until this process is done with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: f.owner, Setpgid: true}
	endWithParent(cmd.SysProcAttr)
	return cmd
}
