package exec

import "syscall"

// stopWithParent asks for a signal that Terraform handles: SIGKILL could cut a
// local state file short.
func stopWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGTERM }
