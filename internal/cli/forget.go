package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
)

func (c *command) forgetCommand() *cobra.Command {
	var texts []string
	cmd := &cobra.Command{
		Use:   "forget [DIR] --address ADDRESS",
		Short: "Stop managing a resource, and leave it in the cloud",
		Long: `Forget takes a resource out of the code, the workbook and the state without destroying it, and
status never offers it again. Whatever referred to it gets a variable that holds its OCID.`,
		Example: `  tfsync forget out --address oci_core_instance.scratch
  tfsync forget out --address 'oci_core_vcn.this["lab"]' --address 'oci_core_subnet.this["lab"]'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(texts) == 0 {
				return errors.New("name the resource to forget with --address")
			}
			addresses, err := parseAddresses("--address", texts)
			if err != nil {
				return err
			}
			result, err := app.Forget(cmd.Context(), c.options(args), addresses)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) { c.printForgotten(w, result) })
		},
	}
	cmd.Flags().StringArrayVar(&texts, "address", nil, "the `ADDRESS` of a resource; may be repeated")
	c.dryRunFlag(cmd, "show what would change, and write nothing")
	return cmd
}

func (c *command) printForgotten(w io.Writer, r *app.Forgotten) {
	if c.shared.DryRun {
		files := strings.Join(r.Files, ", ")
		fmt.Fprintf(w, "Nothing was written. Without --dry-run, forget writes the state and %s.\n", files)
		return
	}
	for _, addr := range r.Addresses {
		fmt.Fprintf(w, "Forgot %s; it stays in the cloud.\n", addr)
	}
	printWritten(w, r.Written)
	printList(w, "Warnings:", r.Warnings)
}
