//go:build !unix

package graphtest

import (
	"os/exec"
	"testing"
)

func runAsOwner(testing.TB, *exec.Cmd, string, string) {}
