//go:build unix

package graphtest

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// runAsOwner hands a program that refuses to be root, and its folder, to the owner of a path.
func runAsOwner(t testing.TB, cmd *exec.Cmd, path, folder string) {
	if os.Geteuid() != 0 {
		return
	}
	info, err := os.Stat(path)
	require.NoError(t, err)
	owner := info.Sys().(*syscall.Stat_t)
	require.NoError(t, os.Chown(folder, int(owner.Uid), int(owner.Gid)))
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
}
