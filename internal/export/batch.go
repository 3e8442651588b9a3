package export

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/provider"
)

// Batch reads objects in the background as they are found.
type Batch struct {
	// Context ends early, with the cause, if no read can succeed any more.
	Context context.Context
	fail    context.CancelCauseFunc
	read    func(context.Context, *catalog.Object) (*Live, error)
	wait    sync.WaitGroup

	mu     sync.Mutex
	lives  []*Live
	failed map[*catalog.Object]error
}

// NewBatch reads with Reader.Read, Reader.Fetch or a wrapper of one.
func NewBatch(ctx context.Context, read func(context.Context, *catalog.Object) (*Live, error)) *Batch {
	b := &Batch{read: read, failed: map[*catalog.Object]error{}}
	b.Context, b.fail = context.WithCancelCause(ctx)
	return b
}

// Add starts reading an object. It is safe for concurrent use.
func (b *Batch) Add(o *catalog.Object) {
	b.wait.Go(func() {
		live, err := b.read(b.Context, o)
		if fatal(err) {
			b.fail(err)
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		if err != nil {
			b.failed[o] = err
		} else {
			b.lives = append(b.lives, live)
		}
	})
}

// fatal reports whether every other read would fail in the same way.
func fatal(err error) bool {
	_, notStarted := errors.AsType[provider.StartError](err)
	return notStarted || client.Rejected(err)
}

// Wait ends the batch. It returns what was read, sorted as an inventory is, and
// the error of each other object, whose Fate and Why it sets.
func (b *Batch) Wait() ([]*Live, map[*catalog.Object]error, error) {
	b.wait.Wait()
	defer b.fail(nil)
	if err := context.Cause(b.Context); err != nil {
		return nil, nil, err
	}
	for o, err := range b.failed {
		b.failed[o] = settle(o, err)
	}
	slices.SortFunc(b.lives, func(x, y *Live) int {
		a, b := x.Object, y.Object
		return cmp.Or(cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.Region, b.Region), cmp.Compare(a.ID, b.ID))
	})
	return b.lives, b.failed, nil
}

// settle gives an object that could not be read its fate, and returns the cause.
func settle(o *catalog.Object, err error) error {
	// The catalog knew better than the provider, which reads some objects that exist as missing.
	if o.Fate == catalog.Unsupported && errors.Is(err, ErrNotFound) {
		return errors.New(o.Why)
	}
	o.Fate = catalog.Unreadable
	if incurable(o, err) {
		o.Fate = catalog.Unsupported
	}
	o.Why = err.Error()
	return err
}

// incurable reports whether neither a second try nor a wider policy would get an object read.
func incurable(o *catalog.Object, err error) bool {
	if errors.Is(err, provider.ErrNoSuchType) || errors.Is(err, errSecretID) || errors.Is(err, catalog.ErrBeyondProvider) {
		return true
	}
	// An object that OCI is still working on may lack values that it will have.
	busy := slices.Contains([]string{"CREATING", "PROVISIONING", "UPDATING", "ATTACHING", "RESTORING"}, o.State())
	return !busy && (errors.Is(err, errUnfit) || errors.Is(err, provider.ErrPanic))
}
