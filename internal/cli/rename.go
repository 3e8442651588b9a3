package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/model"
)

func (c *command) renameCommand() *cobra.Command {
	var addresses []string
	var name string
	cmd := &cobra.Command{
		Use:   "rename [DIR] --address ADDRESS --to NAME",
		Short: "Give a resource another address, with a moved block",
		Long: `Rename changes a resource's name in its block, in every reference, in the lock file, the workbook
and import.sh, and adds a moved block. The next apply moves it in state and changes nothing in OCI.
It needs neither the cloud nor Terraform, and leaves the display name as it is.`,
		Example: `  tfsync rename out --address oci_core_instance.instance20250301 --to bastion
  tfsync rename out --address 'oci_core_vcn.this["vcn_1"]' --to hub --dry-run`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(addresses) != 1 || name == "" {
				return errors.New("name one resource with --address, and its new name with --to")
			}
			from, err := model.ParseAddress(strings.TrimSpace(addresses[0]))
			if err != nil {
				return err
			}
			result, err := app.Rename(cmd.Context(), c.options(args), from, newName(from, name))
			if err != nil {
				return err
			}
			return c.finish(result, app.Done, func(w io.Writer) { c.printRenamed(w, result) })
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&addresses, "address", nil, "the `ADDRESS` of the resource")
	flags.StringVar(&name, "to", "", "its new `NAME`: that of the block, or its key in the tfvars layout")
	c.dryRunFlag(cmd, "show what would change, and write nothing")
	return cmd
}

// newName also takes the whole new address, as `terraform state mv` would.
func newName(from model.Address, text string) string {
	if to, err := model.ParseAddress(text); err == nil && to.Module == "" && to.Type == from.Type {
		return to.Label()
	}
	return text
}

func (c *command) printRenamed(w io.Writer, r *app.Renamed) {
	files := strings.Join(r.Files, ", ")
	if c.shared.DryRun {
		fmt.Fprintf(w, "Nothing was written. Without --dry-run, %s becomes %s in %s.\n", r.From, r.To, files)
	} else {
		fmt.Fprintf(w, "Renamed %s to %s in %s.\n", r.From, r.To, files)
	}
	printList(w, "Warnings:", r.Warnings)
	if !c.shared.DryRun {
		fmt.Fprintln(w, "Next: plan and apply, which moves it in state and changes nothing in OCI.")
	}
}
