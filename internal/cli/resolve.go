package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/merge"
)

func (c *command) resolveCommand() *cobra.Command {
	var prefer string
	cmd := &cobra.Command{
		Use:   "resolve [DIR]",
		Short: "Resolve git conflicts in the lock file and the workbook",
		Long: `Resolve merges the lock file and the workbook when git could not, and keeps the edits of both
sides. It writes import.sh and imports.tf anew, and stages what it has resolved. It works offline,
on each tfsync folder at or below DIR, while the merge or rebase is stopped.

Exit codes: 0 no conflict remains; 2 some do, in files that are yours to merge.`,
		Example: `  git merge main || tfsync resolve
  tfsync resolve out --prefer theirs`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			sides := map[string]merge.Side{"": merge.Neither, "ours": merge.Ours, "theirs": merge.Theirs}
			side, known := sides[prefer]
			if !known {
				return fmt.Errorf("--prefer takes ours or theirs, not %q", prefer)
			}
			result, err := app.Resolve(cmd.Context(), c.options(args), side)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) { c.printResolved(w, result, prefer) })
		},
	}
	cmd.Flags().StringVar(&prefer, "prefer", "",
		"where both changed the same cell, keep one `SIDE`: ours or theirs, as git names them")
	c.dryRunFlag(cmd, "show what would change, and write nothing")
	return cmd
}

func (c *command) printResolved(w io.Writer, r *app.Resolved, prefer string) {
	names := strings.Join(r.Mended, ", ")
	switch {
	case len(r.Mended) == 0:
		fmt.Fprintln(w, "git has no conflict here that tfsync can resolve.")
	case c.shared.DryRun:
		fmt.Fprintf(w, "Nothing was written. Without --dry-run, resolve merges %s.\n", names)
	default:
		fmt.Fprintf(w, "Resolved and staged: %s.\n", names)
	}
	printList(w, "Both sides changed these, and "+prefer+" stays:", r.Clashes)
	printList(w, "Still in conflict, and yours to merge:", r.Left)
	if len(r.Mended) > 0 && !c.shared.DryRun {
		fmt.Fprintln(w, "Next: finish the merge in git, and check it with `tfsync status`.")
	}
}
