package exec

import (
	"context"
	"os/exec"
)

// runToEnd gives the command its WaitDelay to stop: the console has sent it
// Ctrl-C too, and Windows has no other interrupt.
func runToEnd(_ context.Context, cmd *exec.Cmd) error {
	cmd.Cancel = func() error { return nil }
	return cmd.Run()
}
