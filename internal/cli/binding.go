package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/report"
)

func (c *command) bindFlags(cmd *cobra.Command, opts *app.BindOptions) {
	cmd.Flags().StringArrayVar(&opts.Binds, "bind", nil, "choose the object for an address, as `ADDRESS=ID`")
	cmd.Flags().BoolVar(&opts.AllowReplace, "allow-replace", false,
		"bind even where Terraform would then replace the live object")
	c.patchFlag(cmd)
}

// readBindArgs fills opts from [DIR], the shared flags, and the flags after "--".
func (c *command) readBindArgs(cmd *cobra.Command, args []string, opts *app.BindOptions) error {
	args, planArgs, err := splitPlanArgs(cmd, args)
	if err != nil {
		return err
	}
	if err := checkVariableFlags(cmd, planArgs); err != nil {
		return err
	}
	opts.Options = c.options(args)
	opts.PlanArgs = planArgs
	return nil
}

// printBindings shows each change, but only the first few plain imports.
func (c *command) printBindings(w io.Writer, r *app.Bound) {
	var shown []merge.Change
	plainImports := 0
	for _, change := range r.Changes {
		if change.Kind == merge.New && change.Note == "" {
			plainImports++
			if plainImports > mostListed {
				continue
			}
		}
		shown = append(shown, change)
	}
	_ = report.Diff(w, shown, c.colour())
	if plainImports > mostListed {
		fmt.Fprintf(w, "And %d more imports; --json lists them all.\n\n", plainImports-mostListed)
	}
	printFindings(w, r.Explanation)
}

func printBound(w io.Writer, r *app.Bound) {
	verb := "bound"
	if r.Unwritten() {
		verb = "to bind"
	}
	unsettled := 0
	for _, change := range r.Changes {
		if change.Standing == merge.Unsettled {
			unsettled++
		}
	}
	fmt.Fprintf(w, "%d %s, %d withheld, %d unsettled", len(r.Addresses), verb, len(r.Withheld), unsettled)
	if r.Held > 0 {
		fmt.Fprintf(w, ", %d already in the state", r.Held)
	}
	fmt.Fprintln(w, ".")
	printCreates(w, r.Creates)
	printReceipt(w, r.State)
	printList(w, "Warnings:", r.Warnings)
	if r.Unwritten() {
		fmt.Fprintln(w, "The plan below assumes these bindings.")
	}
	if r.Plan == nil {
		fmt.Fprintln(w, "Plan:", r.PlanError)
	} else {
		printVerdict(w, r.Plan)
	}
	switch {
	case len(r.Withheld) > 0 && r.Plan != nil:
		fmt.Fprintln(w, "Next: do not apply, since the plan creates duplicates of what was withheld. "+
			"Fix the code and run this again, or add --allow-replace.")
	case r.Script != "" && r.State == nil:
		fmt.Fprintf(w, "Next: read %s, then run it with sh.\n", r.Script)
	case r.Unwritten():
		fmt.Fprintf(w, "Next: add --yes to write these bindings to %s.\n", r.Backend)
	}
}

func printCreates(w io.Writer, creates []bind.Create) {
	var notFound, notSearched []string
	for _, c := range creates {
		if c.Fate == bind.NotSearched {
			notSearched = append(notSearched, c.Address.String()+": "+c.Why)
		} else {
			notFound = append(notFound, c.Address.String())
		}
	}
	printList(w, "The plan creates these, which were looked for and not found:", notFound)
	printList(w, "The plan creates these, which were not looked for and may exist:", notSearched)
}
