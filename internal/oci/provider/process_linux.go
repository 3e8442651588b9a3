package provider

import "syscall"

// dieWithParent leaves no provider behind even when tfsync is killed.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
