//go:build !linux

package dial

import "syscall"

// limitSilence has only keepalives to rely on here.
var limitSilence func(network, address string, conn syscall.RawConn) error
