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
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(texts) == 0 {
				return errors.New("name the resource to forget with --address")
			}
			addresses := make([]model.Address, len(texts))
			for i, text := range texts {
				if addresses[i], err = model.ParseAddress(strings.TrimSpace(text)); err != nil {
					return err
				}
			}
			result, err := app.Forget(cmd.Context(), c.options(args), addresses)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) {
				if c.shared.DryRun {
					fmt.Fprintf(w, "Nothing was written. Without --dry-run, forget writes the state and %s.\n", strings.Join(result.Files, ", "))
					return
				}
				for _, addr := range result.Addresses {
					fmt.Fprintf(w, "Forgot %s; it stays in the cloud.\n", addr)
				}
				printWritten(w, result.Written)
				printList(w, "Warnings:", result.Warnings)
			})
		},
	}
	cmd.Flags().StringArrayVar(&texts, "address", nil, "the `ADDRESS` of a resource; may be repeated")
	cmd.Flags().BoolVar(&c.shared.DryRun, "dry-run", false, "show what would change, and write nothing")
	return cmd
}
