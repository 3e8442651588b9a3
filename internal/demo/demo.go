// Package demo tells tfsync's story against the simulated tenancy. It runs the
// real commands as child processes, just as a user would type them.
package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tfsync/tfsync/internal/ocisim"
	tfexec "github.com/tfsync/tfsync/internal/tf/exec"
)

// Options say where the demo runs and where it speaks.
type Options struct {
	Dir       string
	Terraform string
	// Out gets the story and the commands' results, and Log their progress.
	Out, Log io.Writer
}

// Step is one command that the demo ran.
type Step struct {
	Command  string `json:"command"`
	ExitCode int    `json:"exit_code"`
}

// demo is one run of the demo.
type demo struct {
	Options
	ctx  context.Context
	sim  *ocisim.Sim
	tool *tfexec.Tool
	// home holds the credentials.
	home  string
	env   []string
	steps []Step
}

// Run plays the story, and fails if a command does not end as it should.
func Run(ctx context.Context, opts Options) ([]Step, error) {
	tool, err := tfexec.Find(opts.Dir, tfexec.Options{Path: opts.Terraform})
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(opts.Log, "Installing the OCI provider...")
	if err := prepare(ctx, tool); err != nil {
		return nil, err
	}
	s := &demo{Options: opts, ctx: ctx, tool: tool}
	if s.sim, err = ocisim.New(ocisim.Options{}); err != nil {
		return nil, err
	}
	defer s.sim.Close()
	ocisim.Acme(s.sim)
	s.home, err = os.MkdirTemp("", "tfsync-demo-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(s.home) }()
	env, err := s.sim.WriteCredentials(s.home)
	if err != nil {
		return nil, err
	}
	s.env = append(ocisim.Isolate(os.Environ()), env...)
	// No registry can be reached from here on, so further folders take the first one's provider.
	plugins, err := filepath.Abs(filepath.Join(opts.Dir, ".terraform", "providers"))
	if err != nil {
		return nil, err
	}
	s.env = append(s.env, "TF_CLI_ARGS_init=-plugin-dir='"+plugins+"'")
	err = s.story()
	return s.steps, err
}

func (s *demo) say(format string, args ...any) { fmt.Fprintf(s.Out, "\n# "+format+"\n", args...) }

// tfsync runs a command on a folder, which must end with the given code.
func (s *demo) tfsync(want int, command, dir string, flags ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := append([]string{command, dir}, flags...)
	typed := "tfsync " + strings.Join(args, " ")
	if s.Terraform != "" {
		args = append(args, "--terraform", s.Terraform)
	}
	cmd := s.command(self, args...)
	cmd.Args[0] = "tfsync"
	return s.run(cmd, typed, want)
}

func (s *demo) program() string { return cmp.Or(s.Terraform, s.tool.Name()) }

func (s *demo) init(dir string) error {
	cmd := s.command(s.program(), "-chdir="+dir, "init")
	cmd.Stdout = io.Discard
	return s.run(cmd, s.tool.Name()+" -chdir="+dir+" init", 0)
}

// apply runs Terraform in a folder. Only this process gets an address of the simulator that takes writes.
func (s *demo) apply(dir string) error {
	proxy, err := s.sim.OpenWriteProxy()
	if err != nil {
		return err
	}
	defer proxy.Close()
	env, err := proxy.Env(s.home)
	if err != nil {
		return err
	}
	var log strings.Builder
	cmd := s.command(s.program(), "-chdir="+dir, "apply", "-auto-approve", "-no-color")
	cmd.Env = append(cmd.Env, env...)
	cmd.Stdout = &log
	err = s.run(cmd, s.tool.Name()+" -chdir="+dir+" apply -auto-approve", 0)
	// The plan would fill several screens.
	for line := range strings.Lines(log.String()) {
		if done, _, _ := strings.Cut(line, " [id="); strings.Contains(line, " complete") {
			fmt.Fprintln(s.Out, strings.TrimSpace(done))
		}
	}
	return err
}

func (s *demo) command(path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, path, args...)
	cmd.Env = slices.Clone(s.env)
	cmd.Stdout = s.Out
	cmd.Stderr = s.Log
	// The child must get the chance to stop its own children.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

func (s *demo) run(cmd *exec.Cmd, typed string, want int) error {
	fmt.Fprintf(s.Out, "\n$ %s\n", typed)
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	got := cmd.ProcessState.ExitCode()
	s.steps = append(s.steps, Step{typed, got})
	if got != want {
		return fmt.Errorf("`%s` ended with exit code %d, not %d", typed, got, want)
	}
	return nil
}
