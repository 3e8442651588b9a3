// Package cli binds flags, prints results and maps them to exit codes. It
// decides nothing else.
package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/secret"
)

// Main runs the command line of this process, and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	limitMemory()
	c := &command{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	return c.run(ctx, os.Args[1:])
}

// command is one run of the program.
type command struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// answers reads stdin for every question, so that nothing typed ahead is lost.
	answers *bufio.Scanner

	json bool
	// shared receives the flags that several commands have.
	shared   app.Options
	progress progress
	// outcome is the worst of the results so far, and becomes the exit code.
	outcome app.Outcome
	// part is the folder of a split export that is being worked on, or "".
	part string
	// collect takes the JSON result of each part of a split folder.
	collect func(result any) error
}

func (c *command) run(ctx context.Context, args []string) int {
	root := c.root()
	root.SetArgs(args)
	root.SetIn(c.stdin)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)
	err := root.ExecuteContext(ctx)
	c.endProgress()
	if err == nil {
		return int(c.outcome)
	}
	// A flag error ends the parsing, perhaps before --json was reached.
	if asksForJSON(args) {
		c.json = true
	}
	return c.fail(ctx, err)
}

func asksForJSON(args []string) bool {
	if dash := slices.Index(args, "--"); dash >= 0 {
		args = args[:dash]
	}
	return slices.Contains(args, "--json")
}

// fail prints the error that ended a run, and returns the exit code.
func (c *command) fail(ctx context.Context, err error) int {
	// After Ctrl-C the error is only an echo of it, unless it says that a commit wrote a part of its changes.
	_, partlyWritten := errors.AsType[*project.Unfinished](err)
	if ctx.Err() != nil && !partlyWritten {
		err = errors.New("interrupted; no file is half-written, and it is safe to run the command again")
	}
	message := secret.Redact(err.Error())
	fmt.Fprintln(c.stderr, "Error:", message)
	if c.json {
		_ = c.printJSON(map[string]string{"error": message})
	}
	return int(app.Failed)
}

func (c *command) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "tfsync",
		Short: "Keep an OCI tenancy, Terraform code, state and a CD3 workbook in agreement",
		Long: `tfsync exports a live Oracle Cloud tenancy to Terraform code and a CD3-style workbook,
imports it, and keeps them in agreement after console changes. It never changes the cloud.

Exit codes: 0 done or in agreement; 1 error; 2 differences or findings remain;
3 done in part, because something could not be read.`,
		Example: `  tfsync demo          try it on a simulated tenancy
  tfsync export out    export the tenancy of your DEFAULT profile`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, args []string) error {
			if c.shared.Parallelism < 1 {
				return errors.New("--parallelism must be 1 or more")
			}
			return c.checkTerragrunt(cmd, args)
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.BoolVar(&c.json, "json", false, "print the result as JSON")
	flags.StringVar(&c.shared.SignIn.Profile, "profile", "",
		"`NAME` of the profile in the OCI config file (default: the folder's, else $OCI_CLI_PROFILE, else DEFAULT)")
	flags.StringVar(&c.shared.SignIn.ConfigFile, "config-file", "",
		"OCI config `FILE` (default: $OCI_CLI_CONFIG_FILE, else $OCI_CONFIG_FILE, else ~/.oci/config)")
	flags.StringVar(&c.shared.SignIn.Auth, "auth", "", "`MODE` of signing in: "+strings.Join(client.AuthModes(), ", ")+
		" (default: the folder's, else $OCI_CLI_AUTH, else the profile's)")
	flags.StringVar(&c.shared.Terraform, "terraform", "",
		"`PATH` of Terraform or OpenTofu (default: the folder's, else terraform, else tofu)")
	flags.IntVar(&c.shared.Parallelism, "parallelism", 64, "most calls in flight to each OCI service")
	flags.BoolVar(&c.shared.NoVerify, "no-verify", false, "skip the closing plan; the provider's own check still runs")
	root.AddCommand(
		c.inParts(c.withVariables(c.exportCommand())),
		c.inParts(c.withVariables(c.statusCommand())),
		c.inParts(c.withVariables(c.syncCommand())),
		c.inParts(c.withVariables(c.forgetCommand())),
		c.inParts(c.withVariables(c.renameCommand())),
		c.inParts(c.withVariables(c.generateCommand())),
		c.inParts(c.validateCommand()),
		c.resolveCommand(),
		c.inParts(c.importCommand()),
		c.inParts(c.repairCommand()),
		c.withVariables(c.adoptCommand()),
		c.withVariables(c.copyCommand()),
		c.inParts(c.explainCommand()),
		c.typesCommand(),
		c.demoCommand(),
	)
	return root
}

func (c *command) dryRunFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().BoolVar(&c.shared.DryRun, "dry-run", false, usage)
}

// options are the shared flags, for a command whose one argument is [DIR].
func (c *command) options(args []string) app.Options {
	opts := c.shared
	switch {
	case c.part != "":
		opts.Dir = c.part
	case len(args) > 0:
		opts.Dir = args[0]
	default:
		opts.Dir = "."
	}
	if c.progress == nil {
		c.progress = newProgress(c.stderr)
	}
	opts.Progress = c.progress
	return opts
}

// endProgress stops the progress bars, which would draw over a result or a question.
func (c *command) endProgress() {
	if c.progress != nil {
		c.progress.stop()
	}
}

// finish prints a result, as JSON or through text, and sets the exit code.
func (c *command) finish(result any, outcome app.Outcome, text func(w io.Writer)) error {
	c.endProgress()
	c.outcome = c.outcome.OrWorse(outcome)
	if c.json && c.collect != nil {
		return c.collect(result)
	} else if c.json {
		return c.printJSON(result)
	}
	text(c.stdout)
	return nil
}

func (c *command) printJSON(v any) error {
	encoder := json.NewEncoder(c.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// version is the module's, which both `go install` and a release build record.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
