package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/resync"
)

type syncFlags struct {
	app.SyncOptions
	yes    bool
	prefer string
	binds  []string
}

func (c *command) syncCommand() *cobra.Command {
	var f syncFlags
	cmd := &cobra.Command{
		Use:   "sync [DIR]",
		Short: "Bring console changes into code, workbook and state",
		Long: `Sync shows what status does, asks, and merges the tenancy's changes into the folder. Comments,
expressions and edits that are not applied yet all stay. Without a terminal or --yes it only shows.

Exit codes: 0 all agree now; 2 conflicts or pending edits remain; 3 something could not be read.`,
		Example: `  tfsync sync out
  tfsync sync out --yes --prefer cloud
  tfsync sync out --bind 'oci_core_instance.web=ocid1.instance...'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.runSync(cmd, args, f) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.yes, "yes", false, "write without asking")
	flags.BoolVar(&c.shared.DryRun, "dry-run", false, "show what would change, and write nothing")
	flags.StringVar(&f.prefer, "prefer", "", "settle conflicts for one `SIDE`: cloud or local")
	flags.BoolVar(&f.Merge.KeepDeleted, "keep-deleted", false, "keep deleted resources, so that the next apply creates them again")
	flags.BoolVar(&f.ConfirmDeleted, "confirm-deleted", false, "take resources that vanished together, without a trace, for deleted")
	flags.StringArrayVar(&f.binds, "bind", nil, "choose the object for an address whose own is gone, as `ADDRESS=ID`")
	c.patchFlag(cmd)
	return cmd
}

func (c *command) runSync(cmd *cobra.Command, args []string, f syncFlags) (err error) {
	var known bool
	sides := map[string]merge.Side{"": merge.Neither, "cloud": merge.Theirs, "local": merge.Ours}
	if f.Merge.Prefer, known = sides[strings.ToLower(f.prefer)]; !known {
		return fmt.Errorf("--prefer takes cloud or local, not %q", f.prefer)
	}
	if f.Merge.Binds, err = app.ParseBinds(f.binds); err != nil {
		return err
	}
	shown := false
	f.Options = c.options(args)
	f.Confirm = func(r *app.Synced) (bool, error) {
		if f.yes || !c.canAsk() {
			return f.yes, nil
		}
		c.endProgress()
		c.printCompared(c.stdout, r.Compared)
		shown = true
		return c.ask(cmd.Context(), "Write "+targets(r)+"?")
	}
	result, err := app.Sync(cmd.Context(), f.SyncOptions)
	if err != nil {
		return err
	}
	return c.finish(result, result.Outcome(), func(w io.Writer) {
		if !shown {
			c.printCompared(w, result.Compared)
		}
		printSynced(w, result)
	})
}

// targets names what a sync is about to write.
func targets(r *app.Synced) string {
	names := slices.Clone(r.Files)
	if r.Backend != "" {
		names = append(names, "the state in "+r.Backend)
	}
	return strings.Join(names, ", ")
}

func printSynced(w io.Writer, r *app.Synced) {
	if r.Declined {
		fmt.Fprintf(w, "Nothing was written. With --yes, sync writes %s.\n", targets(r))
		if r.Plan != nil {
			printVerdict(w, r.Plan)
		}
		return
	}
	printWritten(w, r.Written)
	if slices.ContainsFunc(r.Changes, func(c merge.Change) bool { return len(c.Candidates) > 0 }) {
		fmt.Fprintln(w, "Next: do not apply yet; run sync again with one of the --bind flags above for each ambiguous resource.")
	}
	conflicts := slices.ContainsFunc(r.Changes, func(c merge.Change) bool {
		return c.Kind == merge.Conflict && c.Note != resync.NoteHeldBack
	})
	if conflicts && r.Prefer != merge.Neither {
		fmt.Fprintln(w, "Next: do not apply yet; --prefer cannot settle the conflicts above, so edit the code as each says, and run sync again.")
	} else if conflicts {
		fmt.Fprintln(w, "Next: do not apply yet; settle each conflict in the code, or run sync again with --prefer cloud or --prefer local.")
	}
}

func printWritten(w io.Writer, r app.Written) {
	if len(r.Files) == 0 {
		fmt.Fprintln(w, "Files: unchanged.")
	} else {
		fmt.Fprintf(w, "Files: %s.\n", strings.Join(r.Files, ", "))
	}
	printReceipt(w, r.State)
	if len(r.Waiting) > 0 {
		fmt.Fprintf(w, "Imports: %d wait in imports.tf, for the next apply or for `tfsync import` once this code is merged.\n", len(r.Waiting))
	}
	printClosingPlan(w, r)
}
