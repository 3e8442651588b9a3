//go:build !linux

package provider

import "syscall"

// dieWithParent has no equivalent here, so only Close ends the process.
func dieWithParent() *syscall.SysProcAttr { return nil }
