package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
)

func (c *command) repairCommand() *cobra.Command {
	var opts app.RepairOptions
	var yes bool
	cmd := &cobra.Command{
		Use:   "repair [DIR] [-- PLAN FLAGS]",
		Short: "Rebind stale entries in any Terraform folder's state, code untouched",
		Long: `Repair finds state entries whose objects were deleted and made again, and resources that the plan
would create although they exist. It binds each address to the live object, with the evidence.

It plans against a copy of the state first, and withholds any binding under which Terraform
would delete or replace the live object (exit 2). Without a terminal or --yes it only shows.`,
		Example: `  tfsync repair prod
  tfsync repair --yes --bind 'module.web["a"].oci_core_instance.this=ocid1.instance...'
  tfsync repair --emit repair.sh -- -var-file=prod.tfvars`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.readBindArgs(cmd, args, &opts.BindOptions); err != nil {
				return err
			}
			shown := false
			if opts.Emit != "" && !yes {
				opts.DryRun = true
			}
			opts.Confirm = func(r *app.Bound) (bool, error) {
				if yes || !c.canAsk() {
					return yes, nil
				}
				c.endProgress()
				c.printBindings(c.stdout, r)
				shown = true
				return c.ask(cmd.Context(), fmt.Sprintf("Write %d bindings to %s?", len(r.Addresses), r.Backend))
			}
			result, err := app.Repair(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) {
				if !shown {
					c.printBindings(w, result)
				}
				printBound(w, result)
			})
		},
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "write the state without asking")
	c.dryRunFlag(cmd, "show the bindings, and leave the state alone")
	cmd.Flags().StringVar(&opts.Emit, "emit", "",
		"write the steps to `FILE` as a shell script; the state is left alone unless --yes is given too")
	c.bindFlags(cmd, &opts.BindOptions)
	return cmd
}
