package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
)

func (c *command) explainCommand() *cobra.Command {
	var opts app.ExplainOptions
	cmd := &cobra.Command{
		Use:   "explain [DIR] [-- PLAN FLAGS]",
		Short: "Say why a plan replaces, repeats, hides a change or fails, and how to fix it",
		Long: `Explain plans any Terraform folder, and traces each unexpected change or error to its root cause:
the chain from cause to effect, the file and line, everything affected, and the fix.
It changes no code, state or cloud resource. It exits with 2 if there are findings.`,
		Example: `  tfsync explain
  tfsync explain --patch fix.patch && git apply fix.patch
  tfsync explain prod -- -var-file=prod.tfvars -target=module.web
  tfsync explain --plan plan.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			args, planArgs, err := splitPlanArgs(cmd, args)
			if err != nil {
				return err
			}
			opts.Options = c.options(args)
			opts.PlanArgs = planArgs
			result, err := app.Explain(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) {
				if len(result.Findings) == 0 {
					fmt.Fprintln(w, "No findings.")
				}
				printFindings(w, result)
				printPlanScope(w, result.PlanScope)
			})
		},
	}
	cmd.Flags().StringVar(&opts.PlanFile, "plan", "",
		"explain this saved plan `FILE`, or its JSON, instead of planning")
	c.patchFlag(cmd)
	return cmd
}
