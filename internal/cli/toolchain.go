package cli

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/schema"
)

// providerVersionFlag is for the commands that start a folder.
func (c *command) providerVersionFlag(cmd *cobra.Command) {
	usage := "`VERSION` of the OCI provider for a new folder " +
		"(default: the folder's, else " + schema.EmbeddedVersion + ")"
	cmd.Flags().Func("provider-version", usage, func(value string) error {
		value = strings.TrimPrefix(value, "v")
		if !regexp.MustCompile(`^\d+\.\d+\.\d+$`).MatchString(value) {
			return fmt.Errorf("give one whole version, such as %s", schema.EmbeddedVersion)
		}
		c.shared.ProviderVersion = value
		return nil
	})
}

// checkTerragrunt runs before every command that takes [DIR].
func (c *command) checkTerragrunt(cmd *cobra.Command, args []string) error {
	if !strings.HasPrefix(cmd.Use, cmd.Name()+" [DIR]") || cmd.Name() == "demo" {
		return nil
	}
	// The JSON of a plan can be explained anywhere.
	if plan := cmd.Flags().Lookup("plan"); plan != nil && filepath.Ext(plan.Value.String()) == ".json" {
		return nil
	}
	opts := c.options(beforeDash(cmd, args))
	note, err := app.CheckTerragrunt(opts.Dir, cmd.Name())
	if note != "" {
		opts.Progress.Say(note)
	}
	return err
}
