//go:build unix && !linux

package terraform

import "syscall"

func stopWithParent(*syscall.SysProcAttr) {}
