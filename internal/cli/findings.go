package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/explain"
)

// patchFlag gives --patch to a command that shows findings.
func (c *command) patchFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.shared.Patch, "patch", "",
		"write the findings' fixes to `FILE`, as one patch for git apply")
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		opts := c.options(beforeDash(cmd, args))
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
		fmt.Fprintf(w, "Patch: read it, then run `git -C %s apply %s`.\n",
			explain.ShellWord(e.Patch.ApplyIn), explain.ShellWord(e.Patch.File))
	case slices.ContainsFunc(e.Findings, func(f *explain.Finding) bool { return f.Diff != "" }):
		fmt.Fprintln(w, "Add --patch FILE to write these edits as one patch for git apply.")
	case len(e.Findings) > 0:
		fmt.Fprintln(w, "None of these fixes is an edit, so there is no patch.")
	}
}
