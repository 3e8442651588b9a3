package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/report"
)

func (c *command) statusCommand() *cobra.Command {
	var reports app.Reports
	var skipStates []string
	cmd := &cobra.Command{
		Use:   "status [DIR]",
		Short: "Show what differs between tenancy, code, workbook and state",
		Long: `Status works in any Terraform folder, modules included, and changes nothing. It lists the tenancy and
reads only what has changed since the last sync, so it is much faster than a plan. It also finds what no plan
shows, such as new resources. If all else agrees, it plans the parts that it cannot evaluate. Risky changes
come first, and each says who made it.

Exit codes: 0 in agreement; 2 differences; 3 something could not be read.`,
		Example: `  tfsync status out
  tfsync status out --json --html drift.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts := c.options(args)
			if err := reports.Prepare(&opts); err != nil {
				return err
			}
			result, err := app.Status(cmd.Context(), opts, skipStates)
			if err != nil {
				return err
			}
			if err := reports.Write(result.Page(opts.Dir, unreadLines(result))); err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) { c.printCompared(w, result) })
		},
	}
	cmd.Flags().StringVar(&reports.HTML, "html", "", "also write a self-contained report to `FILE`")
	c.reviewFlags(cmd, &reports, &skipStates)
	return cmd
}

// reviewFlags are those that status and sync share.
func (c *command) reviewFlags(cmd *cobra.Command, reports *app.Reports, skipStates *[]string) {
	cmd.Flags().StringArrayVar(skipStates, "skip-state", nil,
		"do not report as new what this state `FILE`, folder or stack manages")
	cmd.Flags().StringVar(&reports.Markdown, "markdown", "", "also write a summary for a pull request to `FILE`")
	cmd.Flags().BoolVar(&c.shared.NoAudit, "no-audit", false, "do not ask the audit log who made each change")
	cmd.Flags().BoolVar(&c.shared.Quick, "quick", false,
		"check every managed object, but look for new ones only where Search or the folder has their type")
}

func unreadLines(r *app.Compared) []string {
	lines := unreadable(app.Account{Unlisted: r.Unlisted, Resources: r.Unreadable})
	if r.PlanError != "" {
		lines = append(lines, "the plan of what was not compared failed; "+
			"TF_VAR_ and `-- -var-file=FILE` reach it, and --no-verify skips it: "+r.PlanError)
	}
	return lines
}

func (c *command) printCompared(w io.Writer, r *app.Compared) {
	_ = report.Diff(w, r.Changes, c.colour())
	var other []string
	for _, d := range r.Other {
		other = append(other, d.Text)
	}
	switch {
	case r.Outcome() == app.Done && len(r.NotCompared) > 0:
		fmt.Fprintln(w, "Found no differences in what was compared.")
	case r.Outcome() == app.Done && r.HasWorkbook:
		fmt.Fprintln(w, "Tenancy, code, workbook and state agree.")
	case r.Outcome() == app.Done:
		fmt.Fprintln(w, "Tenancy, code and state agree.")
	case len(r.Changes) > 0 || len(other) == 0:
		fmt.Fprintf(w, "Found %s.\n", report.Summary(r.Changes))
	}
	if r.Quick {
		fmt.Fprintln(w, "With --quick, new objects were looked for only where Search or the folder has their type.")
	}
	printList(w, "Differences of the folder:", other)
	printList(w, "Not compared, so only a plan can tell:", r.NotCompared)
	printList(w, "Could not be read:", unreadLines(r))
	printList(w, "Warnings:", r.Warnings)
}
