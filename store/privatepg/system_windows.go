package privatepg

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

const programSuffix = ".exe"

var usualFolders = []string{filepath.Join(os.Getenv("ProgramFiles"), "PostgreSQL", "*", "bin")}

type system struct {
	// serving is set once the lock is the server's.
	serving bool
}

// tryLock opens a file that nobody else may then open.
func tryLock(path string) (*os.File, error) {
	name := filepath.Join(path, lockFile)
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(wide, windows.GENERIC_WRITE, 0, nil, windows.OPEN_ALWAYS, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, errLocked
	} else if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), name), nil
}

func (f *folder) release() {
	if !f.serving {
		_ = f.lock.Close()
	}
}

func inUse(path string) bool {
	handle, err := tryLock(path)
	if err == nil {
		_ = handle.Close()
	}
	return errors.Is(err, errLocked)
}

// chooseOwner has nothing to choose: initdb and pg_ctl give up an administrator's rights themselves.
func (f *folder) chooseOwner(bool) error { return nil }

func (f *folder) inside(name string) string { return filepath.Join(f.path, name) }

func (f *folder) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	// No PG… variable of the user's applies to this server.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(strings.ToUpper(v), "PG") })
	// With a console of its own, it is spared the terminal's interrupt until this process is done with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd
}

// signInArguments asks for a password, since every user of the machine can reach a port.
func (f *folder) signInArguments() ([]string, error) {
	return []string{"-A", "scram-sha-256", "--pwfile", f.inside(passwordFile)}, os.WriteFile(f.inside(passwordFile), []byte(rand.Text()), 0o600)
}

func address(path string, p postmaster) string {
	password, _ := os.ReadFile(filepath.Join(path, passwordFile))
	return fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%s/postgres?sslmode=disable", password, p.port)
}

// endChildrenWithUs joins a job whose processes are killed when its only handle closes, as this process ends.
var endChildrenWithUs = sync.OnceValue(func() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pinned runtime.Pinner // its address is passed as a number
	pinned.Pin(limits)
	defer pinned.Unpin()
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits))); err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
})

// launch goes through pg_ctl, since postgres refuses an administrator, and takes no signals.
func (f *folder) launch(s *Server, programs string, args []string, log *os.File) error {
	port, err := freePort()
	if err = errors.Join(err, endChildrenWithUs()); err != nil {
		return err
	}
	control := func(args ...string) *exec.Cmd {
		return f.command(filepath.Join(programs, "pg_ctl"), append(args, "-D", f.inside(cluster), "--silent", "--timeout=3600")...)
	}
	starter := control("start", "-o", windows.ComposeCommandLine(append([]string{"-h", "127.0.0.1", "-p", port}, args...)))
	starter.Stdout, starter.Stderr = log, log
	if err := starter.Run(); err != nil {
		return err
	}
	if s.process, err = os.FindProcess(readPostmaster(f.path).pid); err != nil {
		return err
	}
	f.serving = true
	s.shutDown = func() {
		if control("stop", "--mode=fast").Run() != nil {
			_ = s.process.Kill() // it may have ended already
		}
	}
	go func() {
		defer close(s.exited)
		_, _ = s.process.Wait() // its log has the cause
		_ = f.lock.Close()
	}()
	return nil
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port, listener.Close()
}
