package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/relocate"
)

func (c *command) copyCommand() *cobra.Command {
	var opts app.CopyOptions
	cmd := &cobra.Command{
		Use:   "copy NEW --from OLD --region REGION",
		Short: "Write a folder that creates the same resources in another region or tenancy",
		Long: `Copy writes a tfsync folder with OLD's code, your edits included, and an empty state. It looks up the
target's values, and lists what only you can decide. It changes nothing in OLD or in the cloud.

Within one tenancy, the copy refers to the existing compartments and other tenancy-wide resources.
With --profile for another tenancy, it creates those too.`,
		Example: `  tfsync copy standby --from out --region us-phoenix-1
  tfsync copy clone --from out --profile OTHER --region eu-frankfurt-1 --region us-phoenix-1=uk-london-1`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Options = c.options(args)
			result, err := app.Copy(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) { printCopied(w, result) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.From, "from", "", "the tfsync folder `OLD` to copy")
	flags.StringSliceVar(&opts.Regions, "region", nil, "the target `REGION`; for each further region of OLD, FROM=TO")
	_ = cmd.MarkFlagRequired("from")
	_ = cmd.MarkFlagRequired("region")
	return cmd
}

func printCopied(w io.Writer, r *app.Copied) {
	var moves []string
	for _, from := range slices.Sorted(maps.Keys(r.Regions)) {
		moves = append(moves, "from "+from+" to "+r.Regions[from])
	}
	fmt.Fprintf(w, "Wrote %s, which creates %s: %s.\n", r.Dir, resourceCount(r.Resources), strings.Join(moves, ", "))
	if len(r.Shared) > 0 {
		fmt.Fprintf(w, "Left to the original, since the tenancy has them once: %d, such as %s.\n", len(r.Shared),
			r.Shared[0])
	}
	if len(r.LookedUp) > 0 {
		fmt.Fprintf(w, "Looked up in the target: %s.\n", strings.Join(r.LookedUp, ", "))
	}
	for _, section := range []struct {
		kind  relocate.TaskKind
		title string
	}{
		{relocate.Variable, "Set these in terraform.tfvars, or the plan asks for them:"},
		{relocate.Image, "Settle these images:"},
		{relocate.Secret, "No secret is copied. Set these in secrets.auto.tfvars:"},
		{relocate.UniqueName, "Rename these:"},
		{relocate.Shape, "Choose another shape for these:"},
		{relocate.NotCreatable, "The code cannot make these again as they are:"},
		{relocate.File, "See to these files:"},
		{relocate.SecondApply, "`tfsync import` settles these between two applies:"},
	} {
		var lines []string
		for _, task := range r.Tasks {
			if task.Kind == section.kind {
				lines = append(lines, task.Name+": "+task.Why)
			}
		}
		printList(w, section.title, lines)
	}
	printList(w, "Note:", r.Notes)
	if len(r.Tasks) > 0 {
		printList(w, "Next: settle the above, then run in "+r.Dir+":", r.Steps)
	} else {
		printList(w, "Next: run in "+r.Dir+":", r.Steps)
	}
}
