package live

import (
	"context"
	"errors"
	"sync"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/provider"
)

// batch reads objects in the background as they are found.
type batch struct {
	// ctx ends early, with the cause, if no read can succeed any more.
	ctx  context.Context
	fail context.CancelCauseFunc
	read ReadFunc
	// phase starts with the first read, so that a run with none shows none.
	phase   func() Phase
	running sync.WaitGroup

	mu   sync.Mutex
	done map[*catalog.Object]reading
}

func newBatch(ctx context.Context, read ReadFunc, progress Progress) *batch {
	b := &batch{read: read, done: map[*catalog.Object]reading{}}
	b.ctx, b.fail = context.WithCancelCause(ctx)
	b.phase = sync.OnceValue(func() Phase { return progress.Start("Reading through the provider") })
	return b
}

// add starts reading an object. It is safe for concurrent use.
func (b *batch) add(o *catalog.Object) {
	b.phase().Expect(1)
	b.running.Go(func() {
		defer b.phase().Advance(1)
		live, err := b.read(b.ctx, o)
		if isFatal(err) {
			b.fail(err)
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		b.done[o] = reading{live, err}
	})
}

// isFatal reports whether every other read would fail in the same way.
func isFatal(err error) bool {
	_, notStarted := errors.AsType[provider.StartError](err)
	return notStarted || client.Rejected(err)
}

// wait ends the batch, and stores its readings. An object that could not be read gets its fate.
func (b *batch) wait(into map[identity]reading) error {
	b.running.Wait()
	defer b.fail(nil)
	if len(b.done) > 0 {
		b.phase().End()
	}
	if err := context.Cause(b.ctx); err != nil {
		return err
	}
	for o, read := range b.done {
		if read.err != nil {
			read = reading{err: recordFailure(o, read.err)}
		} else if read.live != nil {
			o.Lost = read.live.Lost
		}
		into[identityOf(o)] = read
	}
	return nil
}

// recordFailure gives an object that could not be read its fate, and returns the cause.
func recordFailure(o *catalog.Object, err error) error {
	// The provider reads some unsupported objects as missing. The catalog's reason says more than that.
	if o.Fate == catalog.Unsupported && errors.Is(err, ErrNotFound) {
		return errors.New(o.Why)
	}
	o.Fate = catalog.Unreadable
	if isPermanent(o, err) {
		o.Fate = catalog.Unsupported
	}
	o.Why = err.Error()
	return err
}

// isPermanent reports whether neither a second try nor a wider policy would get an object read.
func isPermanent(o *catalog.Object, err error) bool {
	switch {
	case errors.Is(err, provider.ErrNoSuchType), errors.Is(err, export.ErrSecretID):
		return true
	case errors.Is(err, catalog.ErrUnsupported):
		return true
	case errors.Is(err, export.ErrUnfit), errors.Is(err, provider.ErrPanic):
		// An object that OCI is still working on may lack values that it will have.
		return !o.IsInTransition()
	}
	return false
}
