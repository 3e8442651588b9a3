// Package exec runs Terraform or OpenTofu in one folder. It never applies,
// never prompts, and never relays the text of a plan, which can hold secrets.
//
// It starts the binary itself because terraform-exec drops TF_WORKSPACE, which
// would send a push to the wrong workspace, and refuses TF_VAR_ variables
// beside any added environment.
package exec

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/secret"
)

// MinVersion is the oldest supported Terraform. Every OpenTofu is later.
const MinVersion = "1.5.7"

const defaultDataDir = ".terraform"

// killDelay is how long an interrupted command may take to stop by itself.
const killDelay = 20 * time.Second

// Options say which binary to run, and how.
type Options struct {
	// Path is the user's choice of binary: a path, or a name on PATH.
	Path string
	// Prefer is the Name of the tool that the folder was made with. It is tried
	// first when Path is empty, unless the folder has .tofu files.
	Prefer string
	// Env holds NAME=value pairs that are added to this process's environment.
	Env []string
	// NoInit is for a folder that must stay as it is.
	NoInit bool
	// MayBeMissing puts off the error of a binary that is not on PATH until it is to be run.
	MayBeMissing bool
	// RetryPlan, if set, runs each plan, and may run it again after a failure.
	RetryPlan func(ctx context.Context, plan func() error) error
	// ServicesOf, if set, returns the SDK packages that the OCI provider needs for a type, or nil if it cannot tell.
	ServicesOf func(resourceType string) []string
}

// Tool is a binary and the folder that it runs in.
type Tool struct {
	// Dir is the folder, as an absolute path.
	Dir string
	// Missing means that there is no binary, so that only a local state can be read.
	Missing bool

	path       string
	env        []string
	noInit     bool
	retryPlan  func(context.Context, func() error) error
	servicesOf func(resourceType string) []string
	// standsFor is the user's folder, where Dir is a scratch copy of it.
	standsFor string
	// mirrorRoot is where a scratch folder repeats the file system, or "".
	mirrorRoot string

	// version is checked once for a tool and all its scratch folders.
	version *versionCheck
	ranInit atomic.Bool
}

type versionCheck struct {
	once sync.Once
	err  error
}

// Find locates the binary without running it.
func Find(dir string, opts Options) (*Tool, error) {
	files, _ := fileNames(dir) // the folder may be yet to be made
	path, err := lookPath(files, opts)
	if err != nil && (!opts.MayBeMissing || opts.Path != "") {
		return nil, err
	}
	t := &Tool{
		env:        slices.Concat(os.Environ(), opts.Env),
		noInit:     opts.NoInit,
		retryPlan:  opts.RetryPlan,
		servicesOf: opts.ServicesOf,
		version:    &versionCheck{},
	}
	if err != nil {
		t.Missing = true
		t.version.once.Do(func() { t.version.err = err })
		path = "terraform"
	}
	if t.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	t.Dir, err = filepath.Abs(dir)
	return t, err
}

// Name is "terraform" or "tofu".
func (t *Tool) Name() string {
	if strings.Contains(strings.ToLower(filepath.Base(t.path)), "tofu") {
		return "tofu"
	}
	return "terraform"
}

func (t *Tool) getenv(name string) string {
	for _, pair := range slices.Backward(t.env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// dataDir is where init keeps providers, modules and the backend's settings.
func (t *Tool) dataDir() string {
	return t.resolve(cmp.Or(t.getenv("TF_DATA_DIR"), defaultDataDir))
}

func (t *Tool) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(t.Dir, path)
}

// Error is a command that failed.
type Error struct {
	// Command is the tool and its subcommand: "terraform plan".
	Command string
	// Diagnostics are the errors of a plan. Their snippets can hold secrets.
	Diagnostics []tfjson.Diagnostic

	stderr string
	exit   *exec.ExitError
}

func (e *Error) Error() string {
	const maxShown = 5
	var lines []string
	for _, d := range e.Diagnostics[:min(len(e.Diagnostics), maxShown)] {
		d = withoutSecrets(d)
		line := d.Summary
		if d.Range != nil {
			line = fmt.Sprintf("%s:%d: %s", d.Range.Filename, d.Range.Start.Line, line)
		}
		lines = append(lines, strings.TrimSuffix(line+": "+brief(d.Detail), ": "))
	}
	if more := len(e.Diagnostics) - maxShown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more errors", more))
	}
	return e.Command + " failed: " + cmp.Or(strings.Join(lines, "\n  "), brief(secret.Redact(e.stderr)), e.exit.Error())
}

// brief puts the start of a message on one line.
func brief(text string) string {
	const maxWords = 90
	words := strings.Fields(strings.TrimPrefix(strings.TrimSpace(text), "Error: "))
	if len(words) > maxWords {
		words = append(words[:maxWords], "...")
	}
	return strings.Join(words, " ")
}

// text returns all that the command said of its failure, on one line.
func (e *Error) text() string {
	text := e.stderr
	for _, d := range e.Diagnostics {
		text += " " + d.Summary + " " + d.Detail
	}
	return strings.Join(strings.Fields(text), " ")
}

// wantsInit reports whether Terraform itself says to run init.
func wantsInit(err error) bool {
	failed, exited := errors.AsType[*Error](err)
	return exited && (strings.Contains(failed.text(), "terraform init") || strings.Contains(failed.text(), "tofu init"))
}

// initOnDemand runs do, and once more after init if Terraform asks for that.
func (t *Tool) initOnDemand(ctx context.Context, do func() error) error {
	err := do()
	if !wantsInit(err) || t.noInit || t.ranInit.Load() {
		return err
	}
	if err := t.runInit(ctx); err != nil {
		return err
	}
	return do()
}

// run returns a subcommand's standard output, also when it fails.
func (t *Tool) run(ctx context.Context, env []string, subcommand string, args ...string) ([]byte, error) {
	t.version.once.Do(func() { t.version.err = t.checkVersion(ctx) })
	if t.version.err != nil {
		return nil, t.version.err
	}
	return t.exec(ctx, env, subcommand, args...)
}

// command builds a run of Terraform, and starts nothing. Later entries of the environment win.
func (t *Tool) command(ctx context.Context, env []string, subcommand string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, t.path, append(strings.Fields(subcommand), args...)...)
	cmd.Dir = t.Dir
	cmd.WaitDelay = killDelay
	cmd.Env = slices.Concat(t.env, env, []string{
		"TF_IN_AUTOMATION=1", "TF_INPUT=0", "CHECKPOINT_DISABLE=1", wrapperEnv,
		// Logs go to standard error, which messages quote, and they hold secrets.
		"TF_LOG=", "TF_LOG_CORE=", "TF_LOG_PROVIDER=",
		// The provider waits and tries again when it is throttled, but not once the SDK's breaker has opened.
		"OCI_SDK_DEFAULT_CIRCUITBREAKER_ENABLED=false",
	})
	return cmd
}

func (t *Tool) exec(ctx context.Context, env []string, subcommand string, args ...string) ([]byte, error) {
	cmd := t.command(ctx, env, subcommand, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := runToEnd(ctx, cmd)
	out, messages := unwrap(stdout.Bytes(), stderr.String())

	var exit *exec.ExitError
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.As(err, &exit):
		return out, &Error{Command: t.Name() + " " + subcommand, stderr: messages, exit: exit}
	}
	return out, err
}

func (t *Tool) checkVersion(ctx context.Context) error {
	out, err := t.exec(ctx, nil, "version", "-json")
	if err != nil {
		return err
	}
	return checkVersionOutput(t.path, out)
}

// checkVersionOutput takes what the binary at a path prints for `version -json`.
func checkVersionOutput(path string, out []byte) error {
	var reply tfjson.VersionOutput
	_ = json.Unmarshal(out, &reply) // any other output leaves the version empty
	found, err := version.NewVersion(reply.Version)
	if err != nil {
		return fmt.Errorf("%s is not Terraform or OpenTofu %s or later: install one, or pass --terraform PATH",
			path, MinVersion)
	}
	if found.Core().LessThan(version.Must(version.NewVersion(MinVersion))) {
		return fmt.Errorf("%s is version %s, and tfsync needs %s or later: upgrade it, or pass --terraform PATH",
			path, found, MinVersion)
	}
	return nil
}
