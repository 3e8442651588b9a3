package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// beforeDash returns the arguments that are tfsync's own. Those after "--" are for the plan.
func beforeDash(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}

// splitPlanArgs parts [DIR] from the flags for the plan.
func splitPlanArgs(cmd *cobra.Command, args []string) (dir, plan []string, err error) {
	if dir = beforeDash(cmd, args); len(dir) > 1 {
		return nil, nil, fmt.Errorf("%s takes one folder; put flags for the plan after --", cmd.Name())
	}
	return dir, args[len(dir):], nil
}
