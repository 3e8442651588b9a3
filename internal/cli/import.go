package cli

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
)

func (c *command) importCommand() *cobra.Command {
	var opts app.ImportOptions
	cmd := &cobra.Command{
		Use:   "import [DIR] [-- PLAN FLAGS]",
		Short: "Put into state whatever the code has and the state lacks",
		Long: `Import reads the objects in parallel and writes the state once. IDs come from the lock file
or from --script; code with no known ID is matched to the tenancy by type, parent and name.

It plans against a copy of the state first, and withholds any binding under which Terraform
would delete or replace the live object (exit 2).`,
		Example: `  tfsync import out
  tfsync import --script . --patch fix.patch     do what CD3's import scripts in this folder do
  tfsync import --script import_commands_instances.sh`,
		RunE: func(cmd *cobra.Command, args []string) error {
			// The shell turns --script *.sh into one value and many arguments.
			if len(opts.Scripts) > 0 && cmd.ArgsLenAtDash() < 0 {
				for len(args) > 0 && isScript(args[len(args)-1]) {
					last := len(args) - 1
					opts.Scripts = append(opts.Scripts, args[last])
					args = args[:last]
				}
			}
			if err := c.readBindArgs(cmd, args, &opts.BindOptions); err != nil {
				return err
			}
			result, err := app.Import(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return c.finish(result, result.Outcome(), func(w io.Writer) {
				c.printBindings(w, result)
				printBound(w, result)
			})
		},
	}
	cmd.Flags().StringArrayVar(&opts.Scripts, "script", nil,
		"take addresses and IDs from this import script `FILE`, or from those in a folder; it is never run")
	c.bindFlags(cmd, &opts.BindOptions)
	return cmd
}

func isScript(name string) bool { return strings.EqualFold(filepath.Ext(name), ".sh") }
