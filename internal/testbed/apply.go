package testbed

import (
	"net/http"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// Applied is a finished apply or destroy.
type Applied struct {
	Result
	// Accepted counts the writes that the simulator carried out.
	Accepted int
	// Refusals are those that it turned down.
	Refusals []ocisim.Refusal
}

// succeeded ends the test unless the run did. It leaves out stdout, which holds the whole plan.
func (a Applied) succeeded() Result {
	a.t.Helper()
	if a.Code != 0 {
		a.t.Fatalf("%s failed:\n%s", strings.Join(a.args, " "), a.Stderr)
	}
	return a.Result
}

// Apply runs a real apply, with further arguments, and ends the test if it fails.
func (b *Bed) Apply(args ...string) Result {
	b.T.Helper()
	return b.TryApply(args...).succeeded()
}

// TryApply runs a real apply, which may fail. Only this run of Terraform gets
// an address that takes writes, and only while it lasts.
func (b *Bed) TryApply(args ...string) Applied {
	b.T.Helper()
	b.Init()
	proxy, err := b.Sim.OpenWriteProxy()
	must(b.T, err)
	defer proxy.Close()
	env, err := proxy.Env(b.T.TempDir())
	must(b.T, err)
	flags := []string{"apply", "-no-color", "-auto-approve", "-parallelism=64"}
	cmd := b.Command(b.Release, append(flags, args...)...)
	cmd.Env = append(cmd.Env, env...)
	result := b.Run(cmd)
	return Applied{Result: result, Accepted: proxy.Accepted(), Refusals: proxy.Refusals()}
}

// Destroy runs a real destroy, with further arguments, and ends the test if it fails.
//
// Two deletions that the code does not order may meet in the wrong order. The
// provider gets over that by waiting and retrying, which the test bed turns off,
// so Destroy runs again for as long as that gets it further.
func (b *Bed) Destroy(args ...string) Result {
	b.T.Helper()
	for {
		run := b.TryApply(append([]string{"-destroy"}, args...)...)
		inUse := slices.ContainsFunc(run.Refusals, func(r ocisim.Refusal) bool {
			return r.Status == http.StatusConflict
		})
		if run.Code == 0 || !inUse || run.Accepted == 0 {
			return run.succeeded()
		}
	}
}

// Follow runs the commands that tfsync printed, as they are, and ends the test if one fails.
func (b *Bed) Follow(steps []string) {
	b.T.Helper()
	for _, step := range steps {
		words := strings.Fields(strings.ReplaceAll(step, "'", ""))
		if words[0] == b.Tool && words[1] == "apply" {
			b.Apply(words[2:]...)
		} else {
			b.Run(b.Command(words[0], words[1:]...)).Want(0)
		}
	}
}
