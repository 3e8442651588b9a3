// Package demo tells tfsync's story against the simulated tenancy. It runs the
// real commands as child processes, just as a user would type them.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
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

// stage is one run of the demo.
type stage struct {
	Options
	ctx   context.Context
	sim   *ocisim.Sim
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
	s := &stage{Options: opts, ctx: ctx}
	if s.sim, err = ocisim.New(ocisim.Options{}); err != nil {
		return nil, err
	}
	defer s.sim.Close()
	ocisim.Acme(s.sim)
	home, err := os.MkdirTemp("", "tfsync-demo-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	env, err := s.sim.WriteCredentials(home)
	if err != nil {
		return nil, err
	}
	s.env = append(ocisim.Isolate(os.Environ()), env...)
	err = s.story()
	return s.steps, err
}

func (s *stage) say(format string, args ...any) { fmt.Fprintf(s.Out, "\n# "+format+"\n", args...) }

// tfsync runs a command on the demo's folder, which must end with the given code.
func (s *stage) tfsync(want int, command string, flags ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := append([]string{command, s.Dir}, flags...)
	typed := "tfsync " + strings.Join(args, " ")
	fmt.Fprintf(s.Out, "\n$ %s\n", typed)
	if s.Terraform != "" {
		args = append(args, "--terraform", s.Terraform)
	}
	cmd := exec.CommandContext(s.ctx, self, args...)
	cmd.Args[0], cmd.Env, cmd.Stdout, cmd.Stderr = "tfsync", s.env, s.Out, s.Log
	// The child must get the chance to stop its own children.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	got := cmd.ProcessState.ExitCode()
	if s.steps = append(s.steps, Step{typed, got}); got != want {
		return fmt.Errorf("`%s` ended with exit code %d, not %d", typed, got, want)
	}
	return nil
}
