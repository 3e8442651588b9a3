// Package app holds the workflow of each command. It joins the packages that
// decide to those that do I/O, and returns typed results for the CLI to print.
package app

import (
	"sync"

	"github.com/tfsync/tfsync/internal/oci/client"
)

// Options are the flags that commands share.
type Options struct {
	Dir    string
	SignIn client.SignIn
	// Terraform is the binary to use, or "" for the folder's own or the default.
	Terraform   string
	Parallelism int
	// ProviderVersion is the OCI provider for a new folder, or "" for the folder's own or the tested one.
	ProviderVersion string
	// NoVerify skips the closing plan.
	NoVerify bool
	// Patch is the file for the fixes of any findings, or "".
	Patch    string
	Progress Progress

	// readOnly keeps even init from writing in Dir.
	readOnly bool
}

// Progress hears how a run is going. It is safe for concurrent use.
type Progress interface {
	// Start begins a phase, such as "Listing the tenancy". Phases may overlap.
	Start(name string) Phase
	// Say tells the user something that should not wait for the result.
	Say(text string)
}

// Phase is one stage of a run.
type Phase interface {
	// Expect adds to the number of things to do.
	Expect(n int)
	// Advance counts things as done.
	Advance(n int)
	End()
}

// Outcome is how a command ended. Its value is the exit code.
type Outcome int

// The worse of two outcomes is the greater.
const (
	Done        Outcome = 0
	Differences Outcome = 2
	Partial     Outcome = 3
)

// during runs one step as a phase.
func during[T any](p Progress, name string, step func() (T, error)) (T, error) {
	defer p.Start(name).End()
	return step()
}

// inBackground starts a step, and returns what waits for its result.
func inBackground[T any](step func() (T, error)) func() (T, error) {
	wait := sync.OnceValues(step)
	go func() { _, _ = wait() }()
	return wait
}
