//go:build unix && !linux

package privatepg

import "syscall"

// endWithParent has no means here: the server ends only through Stop.
func endWithParent(*syscall.SysProcAttr) {}
