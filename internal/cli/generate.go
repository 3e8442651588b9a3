package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/report"
)

func (c *command) generateCommand() *cobra.Command {
	var opts app.GenerateOptions
	cmd := &cobra.Command{
		Use:   "generate [DIR]",
		Short: "Turn workbook edits into code, or start a folder from a CD3 workbook",
		Long: `Generate brings the edits in the folder's tenancy.xlsx into its code, in place. It needs
neither the cloud nor Terraform. It checks the workbook as validate does, and on an error
it writes nothing.

With --workbook it starts a new folder from a CD3 workbook.`,
		Example: `  tfsync generate out
  tfsync generate out --dry-run
  tfsync generate out --allow-remove --allow-replace
  tfsync generate new --workbook CD3-CIS-template.xlsx --layout tfvars`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			opts.Options = c.options(args)
			result, err := app.Generate(opts)
			if err != nil {
				return err
			}
			err = c.finish(result, result.Outcome(), func(w io.Writer) { printGenerated(w, result) })
			if result.Stopped != "" {
				fmt.Fprintf(c.stderr, "Error: nothing was written: %s\n", result.Stopped)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Workbook, "workbook", "", "the CD3 workbook `FILE` to start a new folder from")
	flags.StringVar(&opts.Layout, "layout", "", "`FORM` of a new folder's code: hcl (the default) or tfvars")
	flags.BoolVar(&opts.AllowRemove, "allow-remove", false, "remove from the code what the workbook no longer has")
	flags.BoolVar(&opts.AllowReplace, "allow-replace", false,
		"take the edits that make Terraform destroy a resource and create it again")
	c.dryRunFlag(cmd, "show what would change, and write nothing")
	c.providerVersionFlag(cmd)
	return cmd
}

func printGenerated(w io.Writer, r *app.Generated) {
	printProblems(w, r.Problems)
	switch {
	case r.Stopped != "" && !r.DryRun:
		printDestroyed(w, r)
		return
	case r.DryRun && (len(r.Changes) > 0 || r.Stopped != "" || len(r.Files) > 0):
		printWouldGenerate(w, r)
		return
	case r.IsNew && len(r.Changes) == 0:
		fmt.Fprintln(w, "Wrote a folder with no resources.")
		return
	case r.IsNew:
		fmt.Fprintf(w, "Wrote the code of %s.\n", resourceCount(len(r.Changes)))
	case len(r.Files) == 0 && r.Outcome() == app.Done:
		fmt.Fprintln(w, "The workbook has no new edits; nothing was written.")
		return
	default:
		_ = report.Diff(w, r.Changes, false)
		if len(r.Files) > 0 {
			fmt.Fprintf(w, "\nWrote %s.\n", strings.Join(r.Files, ", "))
		}
	}
	printLeftToUser(w, r)
	switch {
	case r.Outcome() == app.Differences:
		fmt.Fprintln(w, "\nNext: make the workbook and the code agree on the values above, and run generate again.")
	case r.IsNew:
		fmt.Fprintf(w, "\nNext: run `tfsync import %s`. "+
			"It sets the variables that the tenancy can answer, and binds what exists already.\n", r.Dir)
	default:
		fmt.Fprintln(w, "Next: review the plan, then apply it.")
	}
}

func printWouldGenerate(w io.Writer, r *app.Generated) {
	_ = report.Diff(w, r.Changes, false)
	printDestroyed(w, r)
	printLeftToUser(w, r)
	if len(r.Files) > 0 {
		fmt.Fprintf(w, "\nNothing was written. Without --dry-run, generate writes %s.\n", strings.Join(r.Files, ", "))
	}
}

func printDestroyed(w io.Writer, r *app.Generated) {
	var replaced []string
	for _, each := range r.Replaced {
		replaced = append(replaced, fmt.Sprintf("%s, because of %s", each.Address, strings.Join(each.Arguments, ", ")))
	}
	printList(w, "These would be destroyed:", r.Removed)
	printList(w, "These would be destroyed and created again:", replaced)
}

func printLeftToUser(w io.Writer, r *app.Generated) {
	printList(w, "Make these edits in the code yourself:", r.Refused)
	printList(w, "These variables need a value in terraform.tfvars:", r.Unset)
}
