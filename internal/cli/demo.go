package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/demo"
)

func (c *command) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Show export, drift and sync on a built-in simulated tenancy",
		Long: `Demo needs Terraform or OpenTofu, and no OCI account. DIR must be new, empty or an earlier
demo's. Without it, the demo uses this folder if it can, and otherwise tfsync-demo.`,
		Example: "  tfsync demo try",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := demo.Options{Dir: c.options(args).Dir, Terraform: c.shared.Terraform, Out: c.stdout, Log: c.stderr}
			if len(args) == 0 && !demo.Usable(opts.Dir) {
				opts.Dir = "tfsync-demo"
			}
			if c.json {
				opts.Out = c.stderr
			}
			steps, err := demo.Run(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return c.finish(map[string]any{"dir": opts.Dir, "steps": steps}, app.Done, func(io.Writer) {})
		},
	}
}
