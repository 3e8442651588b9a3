//go:build unix && !linux

package exec

import "syscall"

func stopWithParent(*syscall.SysProcAttr) {}
