package privatepg

import "syscall"

// endWithParent asks for a fast shutdown if this process is killed.
func endWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGINT }
