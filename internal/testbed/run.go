package testbed

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Result is a finished command.
type Result struct {
	Stdout, Stderr string
	// Code is the exit code, or -1 if a signal ended the command.
	Code int

	t    testing.TB
	args []string
}

func (r Result) String() string {
	command := strings.Join(r.args, " ")
	return fmt.Sprintf("$ %s\nexit code %d\nstdout:\n%s\nstderr:\n%s", command, r.Code, r.Stdout, r.Stderr)
}

// Want ends the test unless the command exited with this code.
func (r Result) Want(code int) Result {
	r.t.Helper()
	if r.Code != code {
		r.t.Fatalf("want exit code %d from\n%s", code, r)
	}
	return r
}

// WantOutput fails the test unless each text is in stdout or stderr.
func (r Result) WantOutput(texts ...string) Result {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Stdout, text) && !strings.Contains(r.Stderr, text) {
			r.t.Errorf("want %q in the output of\n%s", text, r)
		}
	}
	return r
}

// JSON decodes stdout.
func (r Result) JSON(into any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Stdout), into); err != nil {
		r.t.Fatalf("%v in the output of\n%s", err, r)
	}
}

// Command prepares a program to run in the bed: "tfsync", a tool or anything on
// PATH. Use it to give a command input or a signal.
func (b *Bed) Command(name string, args ...string) *exec.Cmd {
	b.T.Helper()
	services := b.writeProviderServices()
	env := append(slices.Clone(b.Env), bedServicesVariable+"="+services)
	path := b.bin(name)
	if name != "tfsync" {
		// tfsync must not get this variable, which the SDK inside it would obey too.
		env = append(env, providerServicesVariable+"="+services)
		path = Tool(b.T, name)
	}
	cmd := exec.CommandContext(b.T.Context(), path, args...)
	cmd.Dir = b.Dir
	cmd.Env = env
	return cmd
}

// Run runs a prepared command to its end.
func (b *Bed) Run(cmd *exec.Cmd) Result {
	b.T.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		b.T.Fatalf("run %s: %v", cmd, err)
	}
	return Result{
		Stdout: stdout.String(),
		Stderr: stderr.String(),
		Code:   cmd.ProcessState.ExitCode(),
		t:      b.T,
		args:   cmd.Args,
	}
}

// Tfsync runs the command under test.
func (b *Bed) Tfsync(args ...string) Result {
	b.T.Helper()
	return b.Run(b.Command("tfsync", args...))
}

// Terraform runs the bed's tool, which may be OpenTofu.
func (b *Bed) Terraform(args ...string) Result {
	b.T.Helper()
	return b.Run(b.Command(b.Release, args...))
}

// Sh runs the POSIX shell: Sh("import.sh") or Sh("-c", "...").
func (b *Bed) Sh(args ...string) Result {
	b.T.Helper()
	return b.Run(b.Command("sh", args...))
}
