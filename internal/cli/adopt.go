package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/adopt"
	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/explain"
)

func (c *command) adoptCommand() *cobra.Command {
	var opts app.AdoptOptions
	cmd := &cobra.Command{
		Use:   "adopt [DIR] --from OLD",
		Short: "Take over the resources of CD3 or hand-written Terraform code",
		Long: `Adopt reads the states at or below OLD, and makes a tfsync folder of exactly the OCI resources that
they manage, with fresh values from the cloud. Stale entries are followed to their recreated objects,
and your keys stay as names. Nothing under OLD is changed; the run ends with the steps to retire it.`,
		Example: `  tfsync adopt out --from terraform_files --workbook CD3-acme.xlsx
  tfsync adopt out --from network --from apps --from pulled.tfstate --layout tfvars`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Options = c.options(args)
			result, err := app.Adopt(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) { printAdopted(w, result) })
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&opts.From, "from", nil,
		"an `OLD` Terraform folder, a CD3 outdir, a state file, or a stack's OCID; may be repeated")
	flags.StringVar(&opts.Layout, "layout", "", "`FORM` of the code: hcl (the default) or tfvars")
	flags.StringVar(&opts.Workbook, "workbook", "",
		"the old workbook `FILE`, whose own sheets and notes are kept (default: the one under OLD)")
	c.dryRunFlag(cmd, "show what would be taken over, and write nothing")
	_ = cmd.MarkFlagRequired("from")
	c.providerVersionFlag(cmd)
	c.patchFlag(cmd)
	return cmd
}

func printAdopted(w io.Writer, r *app.Adopted) {
	if r.DryRun {
		printPreview(w, r.Exported)
	} else {
		printAccount(w, r.Account)
	}
	var followed, left, unapplied []string
	for _, e := range r.Entries {
		if e.Fate == adopt.Recreated {
			followed = append(followed, fmt.Sprintf("%s is now %s: %s", e.Old, e.New, e.Why))
		} else if e.Live == nil {
			left = append(left, fmt.Sprintf("%s in %s (%s): %s", e.Old, e.From, e.Fate, e.Why))
		}
	}
	for _, u := range r.Unapplied {
		unapplied = append(unapplied, fmt.Sprintf("%s %s in %s", u.Action, u.Address, u.From))
	}
	printList(w, "Followed to recreated objects:", followed)
	printList(w, "Not taken:", left)
	printList(w, "Not carried over, though the old code would do it (make again the edits that you meant):", unapplied)
	printList(w, "Note:", r.Notes)
	fmt.Fprintln(w)
	if r.DryRun {
		fmt.Fprintf(w, "Nothing was written. %s would be taken over.\n", resourceCount(r.Size()))
		return
	}
	printReceipt(w, r.State)
	printClosingPlan(w, r.Written)
	fmt.Fprintf(w, `
Two states now hold the same objects. To retire the old one without destroying anything:
  1. Stop whatever applies the old code. Never run destroy there.
  2. Check the map of old to new addresses in %s.
  3. Read, then run: sh %s
  4. Delete the old code of what was taken, since it would now create it again.
`, filepath.Join(r.Dir, app.AdoptedFile), explain.ShellWord(filepath.Join(r.Dir, app.RetireFile)))
}
