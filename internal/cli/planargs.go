package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

// beforeDash returns the arguments that are tfsync's own. Those after "--" are for the plan.
func beforeDash(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}

// splitPlanArgs separates [DIR] from the flags for the plan.
func splitPlanArgs(cmd *cobra.Command, args []string) (dir, plan []string, err error) {
	dir = beforeDash(cmd, args)
	if len(dir) > 1 {
		return nil, nil, fmt.Errorf("%s takes one folder; put flags for the plan after --", cmd.Name())
	}
	return dir, args[len(dir):], nil
}

// withVariables lets a command take -var and -var-file after "--". They go to Options.PlanArgs.
func (c *command) withVariables(cmd *cobra.Command) *cobra.Command {
	cmd.Use += " [-- -var-file=FILE -var NAME=VALUE]"
	checkOwn := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		own := beforeDash(cmd, args)
		if err := checkOwn(cmd, own); err != nil {
			return err
		}
		return checkVariableFlags(cmd, args[len(own):])
	}
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		own := beforeDash(cmd, args)
		c.shared.PlanArgs = args[len(own):]
		return run(cmd, own)
	}
	return cmd
}

// checkVariableFlags refuses any other flag, since that could hide a replacement
// from the plan that guards against it. It quotes no value, which may be secret.
func checkVariableFlags(cmd *cobra.Command, args []string) error {
	for i := 0; i < len(args); i++ {
		flag, _, hasValue := strings.Cut(args[i], "=")
		if !slices.Contains([]string{"-var", "--var", "-var-file", "--var-file"}, flag) {
			return fmt.Errorf("%s takes only -var and -var-file after --, not %s", cmd.Name(), flag)
		}
		if !hasValue {
			i++
		}
	}
	_, err := lang.ParseFlags(args)
	return err
}
