//go:build unix

package exec

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// runToEnd interrupts the command when ctx ends, so that it can release its
// lock, and leaves none of its providers behind.
func runToEnd(ctx context.Context, cmd *exec.Cmd) error {
	// In the terminal's own group Ctrl-C would reach Terraform twice, and a
	// second interrupt makes it exit without cleaning up.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stopWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	err := cmd.Run()
	if cmd.Process != nil && (ctx.Err() != nil || !cmd.ProcessState.Exited()) {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually the group is empty by now
	}
	return err
}
