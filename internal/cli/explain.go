package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/explain"
)

func (c *command) explainCommand() *cobra.Command {
	var opts app.ExplainOptions
	cmd := &cobra.Command{
		Use:   "explain [DIR] [-- PLAN FLAGS]",
		Short: "Say why a plan replaces, repeats, hides a change or fails, and how to fix it",
		Long: `Explain plans any Terraform folder, and traces what makes no sense to its root cause:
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
			opts.Options, opts.PlanArgs = c.options(args), planArgs
			result, err := app.Explain(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) {
				if len(result.Findings) == 0 {
					fmt.Fprintln(w, "No findings.")
				}
				printFindings(w, result)
			})
		},
	}
	cmd.Flags().StringVar(&opts.PlanFile, "plan", "", "explain this saved plan `FILE`, or its JSON, instead of planning")
	c.patchFlag(cmd)
	return cmd
}

// patchFlag gives --patch to a command that shows findings.
func (c *command) patchFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.shared.Patch, "patch", "", "write the findings' fixes to `FILE`, as one patch for git apply")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		opts := c.shared
		if len(args) > 0 {
			opts.Dir = args[0]
		}
		return opts.CheckPatch()
	}
}

func printFindings(w io.Writer, e *app.Explanation) {
	if e == nil {
		return
	}
	_ = e.Write(w)
	switch {
	case e.Patch != nil:
		fmt.Fprintf(w, "Patch: read it, then run `git -C %s apply %s`.\n", explain.ShellWord(e.Patch.ApplyIn), explain.ShellWord(e.Patch.File))
	case slices.ContainsFunc(e.Findings, func(f *explain.Finding) bool { return f.Diff != "" }):
		fmt.Fprintln(w, "Add --patch FILE to write these edits as one patch for git apply.")
	case len(e.Findings) > 0:
		fmt.Fprintln(w, "None of these fixes is an edit, so there is no patch.")
	}
}
