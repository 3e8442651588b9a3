package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/inputs"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/report"
	"github.com/tfsync/tfsync/internal/resync"
)

type syncFlags struct {
	app.SyncOptions
	yes     bool
	prefer  string
	binds   []string
	reject  []string
	add     []string
	reports app.Reports
}

func (c *command) syncCommand() *cobra.Command {
	var f syncFlags
	cmd := &cobra.Command{
		Use:   "sync [DIR]",
		Short: "Bring console changes into code, workbook and state",
		Long: `Sync shows what status does, and asks of each of the tenancy's changes whether to take it into the
folder, to skip it, or to reject it so that the next apply undoes it. Comments, expressions and edits
that are not applied yet all stay. Without a terminal or --yes it only shows.

In code of your own, each change goes to the input that its value comes from, and a plan checks the edit.

In a PATTERN, * stands for any text. A type, a block or a module matches all that it holds.

Exit codes: 0 all agree now; 2 drift, conflicts or pending edits remain; 3 something could not be read.`,
		Example: `  tfsync sync out
  tfsync sync out --yes --prefer cloud
  tfsync sync out --yes --skip-risky --reject oci_objectstorage_bucket.logs
  tfsync sync out --bind 'oci_core_instance.web=ocid1.instance...'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.runSync(cmd, args, f) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.yes, "yes", false, "take all that no other flag skips or rejects, without asking")
	flags.StringArrayVar(&f.Filters.Only, "only", nil,
		"take only the changes that match `PATTERN`, and those that they need")
	flags.StringArrayVar(&f.Filters.Skip, "skip", nil, "leave the changes that match `PATTERN` as drift")
	flags.BoolVar(&f.Filters.SkipRisky, "skip-risky", false, "leave the risky changes as drift")
	flags.StringArrayVar(&f.reject, "reject", nil, "have the next apply undo the change at `ADDRESS`")
	flags.StringArrayVar(&f.add, "add", nil,
		"write a block for the new object at `ADDRESS`, which no input of your own code can describe")
	flags.BoolVar(&f.Merge.CodeOnly, "code-only", false, "write no state: an apply or tfsync import follows the merge")
	c.dryRunFlag(cmd, "show what would change, and write nothing")
	flags.StringVar(&f.prefer, "prefer", "", "settle conflicts for one `SIDE`: cloud or local")
	flags.BoolVar(&f.Merge.KeepDeleted, "keep-deleted", false,
		"keep deleted resources, so that the next apply creates them again")
	flags.BoolVar(&f.ConfirmDeleted, "confirm-deleted", false,
		"treat as deleted the resources that disappeared together, with no terminal state")
	flags.StringArrayVar(&f.binds, "bind", nil,
		"choose the new object for an address whose object is gone, as `ADDRESS=ID`")
	c.reviewFlags(cmd, &f.reports, &f.SkipStates)
	c.patchFlag(cmd)
	return cmd
}

// parse turns the flags that are held as text into options.
func (f *syncFlags) parse() (err error) {
	sides := map[string]merge.Side{"": merge.Neither, "cloud": merge.Theirs, "local": merge.Ours}
	side, known := sides[strings.ToLower(f.prefer)]
	if !known {
		return fmt.Errorf("--prefer takes cloud or local, not %q", f.prefer)
	}
	f.Merge.Prefer = side
	f.Merge.Binds, err = app.ParseBinds(f.binds)
	if err != nil {
		return err
	}
	f.Filters.Reject, err = parseAddresses("--reject", f.reject)
	if err != nil {
		return err
	}
	f.Add, err = parseAddresses("--add", f.add)
	return err
}

func (c *command) runSync(cmd *cobra.Command, args []string, f syncFlags) error {
	if err := f.parse(); err != nil {
		return err
	}
	f.Options = c.options(args)
	if err := f.reports.Prepare(&f.Options); err != nil {
		return err
	}
	dialogue := &syncDialogue{command: c, ctx: cmd.Context()}
	f.Confirm = func(*app.Synced) (bool, error) { return f.yes, nil }
	if !f.yes && !f.DryRun && c.canAsk() {
		f.Ask = dialogue.askEach
		f.Confirm = dialogue.confirm
	}
	result, err := app.Sync(cmd.Context(), f.SyncOptions)
	if errors.Is(err, errQuit) {
		c.outcome = c.outcome.OrWorse(dialogue.offered.Outcome())
		fmt.Fprintln(c.stdout, "Nothing was written.")
		return nil
	} else if err != nil {
		return err
	}
	if err := f.reports.Write(result.Page(f.Dir, unreadLines(result.Compared))); err != nil {
		return err
	}
	return c.finish(result, result.Outcome(), func(w io.Writer) {
		dialogue.show(w, result)
		printSynced(w, result)
		_ = report.Risks(w, "Risky changes that this sync took:", result.Taken(), c.colour())
	})
}

func parseAddresses(flag string, texts []string) (addresses []model.Address, err error) {
	for _, text := range texts {
		addr, err := model.ParseAddress(strings.TrimSpace(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		addresses = append(addresses, addr)
	}
	return addresses, nil
}

// writeTargets names what a sync is about to write.
func writeTargets(r *app.Synced) string {
	names := slices.Clone(r.Files)
	if r.Backend != "" {
		names = append(names, "the state in "+r.Backend)
	}
	return strings.Join(names, ", ")
}

func printSynced(w io.Writer, r *app.Synced) {
	if r.Declined {
		fmt.Fprintf(w, "Nothing was written. With --yes, sync writes %s.\n", writeTargets(r))
		if r.Plan != nil {
			printVerdict(w, r.Plan)
		}
		return
	}
	printWritten(w, r.Written)
	printNextForChoices(w, r)
	if slices.ContainsFunc(r.Changes, func(c merge.Change) bool { return len(c.Candidates) > 0 }) {
		fmt.Fprintln(w, "Next: do not apply yet; "+
			"run sync again with one of the --bind flags above for each ambiguous resource.")
	}
	conflicts := slices.ContainsFunc(r.Changes, func(c merge.Change) bool {
		return c.Kind == merge.Conflict && c.Note != resync.NoteHeldBack && !isUnwritten(c)
	})
	if slices.ContainsFunc(r.Changes, isUnwritten) {
		fmt.Fprintln(w, "Next: an apply would undo what was not written. "+
			"To keep it, first edit the code where each note says.")
	}
	if conflicts && r.Prefer != merge.Neither {
		fmt.Fprintln(w, "Next: do not apply yet; --prefer cannot settle the conflicts above, "+
			"so edit the code as each says, and run sync again.")
	} else if conflicts {
		fmt.Fprintln(w, "Next: do not apply yet; "+
			"settle each conflict in the code, or run sync again with --prefer cloud or --prefer local.")
	}
}

func isUnwritten(c merge.Change) bool { return strings.HasPrefix(c.Note, inputs.NoteNotWritten) }

func printWritten(w io.Writer, r app.Written) {
	if len(r.Files) == 0 {
		fmt.Fprintln(w, "Files: unchanged.")
	} else {
		fmt.Fprintf(w, "Files: %s.\n", strings.Join(r.Files, ", "))
	}
	printReceipt(w, r.State)
	if len(r.Waiting) > 0 {
		fmt.Fprintf(w, "Imports: %d wait in imports.tf, "+
			"for the next apply or for `tfsync import` once this code is merged.\n", len(r.Waiting))
	}
	printClosingPlan(w, r)
}
