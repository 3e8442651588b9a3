package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/workbook"
)

func (c *command) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "validate [DIR | FILE]",
		Short: "Report every problem in a workbook, by sheet and cell",
		Long: `Validate checks a CD3 workbook, or the edits in a folder's tenancy.xlsx, and names the
cause and the fix of each problem. It exits with 2 if there is an error; warnings leave 0.`,
		Example: `  tfsync validate out
  tfsync validate CD3-CIS-template.xlsx --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			result, err := app.Validate(c.options(args).Dir)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) {
				printProblems(w, result.Problems)
				if result.Outcome() == app.Done {
					fmt.Fprintf(w, "%s is valid, and describes %s.\n", result.File, resourceCount(result.Resources))
				}
			})
		},
	}
}

func printProblems(w io.Writer, problems []workbook.Problem) {
	warnings := 0
	for _, p := range problems {
		severity := "error"
		if p.Warning {
			severity = "warning"
			warnings++
		}
		fmt.Fprintf(w, "%s: %s: %s\n    fix: %s\n", p.Where(), severity, p.Cause, p.Fix)
	}
	if len(problems) > 0 {
		fmt.Fprintf(w, "\nErrors: %d. Warnings: %d.\n", len(problems)-warnings, warnings)
	}
}
