package live

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/provider"
)

// ErrNotFound is the provider's answer for an object that is gone, and also for
// one that the user may not read.
var ErrNotFound = errors.New("the provider finds nothing there: it is gone, or this user may list it but not read it")

// Reader reads objects through the provider. It is safe for concurrent use.
type Reader struct {
	api    *client.API
	binary func(context.Context) (string, error)
	env    []string
	// services are those that the usual provider loads.
	services []string
	journal  *Journal
	slots    *slots

	mu sync.Mutex
	// clients is nil once the reader is closed.
	clients map[clientKey]*provider.Client
	replay  *replay
	// fingerprinted holds, by object, the read from which a long-tail fingerprint was taken.
	fingerprinted sync.Map
	// replies holds the *catalog.Item with OCI's reply that went into it.
	replies sync.Map
}

// NewReader starts nothing yet. binary is called when the first provider is
// needed, and may wait for it to be installed. env is the provider's whole
// environment. Close the reader when done.
func NewReader(
	cat *catalog.Catalog, api *client.API, binary func(context.Context) (string, error), env []string, parallelism int,
) *Reader {
	r := &Reader{
		api:    api,
		binary: binary,
		// An open breaker would fail reads that only had to wait their turn.
		env:     append(slices.Clip(env), "OCI_SDK_DEFAULT_CIRCUITBREAKER_ENABLED=false"),
		slots:   newSlots(parallelism),
		clients: map[clientKey]*provider.Client{},
	}
	for _, t := range cat.Types {
		if !t.LongTail {
			r.Expect(t)
		}
	}
	return r
}

// acquire waits until an object may be read, and returns the provider for it. Call done afterwards.
func (r *Reader) acquire(ctx context.Context, o *catalog.Object) (plugin *provider.Client, done func(), err error) {
	plugin, err = r.clientFor(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	for _, service := range o.Type.ProviderServices() {
		if err := r.api.Pace(ctx, o.Region, service, "Get"); err != nil {
			return nil, nil, err
		}
	}
	withdraw := func() {}
	if needsReplay(o) {
		withdraw = r.replay.offer(o)
	}
	release, err := r.slots.take(ctx, serviceOf(o))
	if err != nil {
		withdraw()
		return nil, nil, err
	}
	return plugin, func() {
		release()
		withdraw()
	}, nil
}

// Read returns an object with a configuration that the provider plans as a no-op.
// If only that check fails, the object comes with the error.
func (r *Reader) Read(ctx context.Context, o *catalog.Object) (*export.Live, error) {
	plugin, done, err := r.acquire(ctx, o)
	if err != nil {
		return nil, err
	}
	defer done()
	answered, err := r.withReply(ctx, o)
	if err != nil {
		return nil, err
	}
	instance, err := r.readOrResume(ctx, plugin, answered)
	if err != nil {
		return nil, err
	}
	live, err := r.derive(ctx, plugin, answered, instance)
	live.Fingerprint = fingerprintFor(live)
	live.Object = o
	return live, err
}

// readOrResume takes the read of an object from the journal, or else makes it and stores it there.
func (r *Reader) readOrResume(
	ctx context.Context, plugin *provider.Client, o *catalog.Object,
) (provider.Instance, error) {
	binary, err := r.binary(ctx)
	if err != nil {
		return provider.Instance{}, err
	}
	if instance, found := r.journal.load(binary, o); found {
		instance.Schema, err = plugin.Schema(ctx, o.Type.Name)
		return instance, err
	}
	instance, err := r.importAndRead(ctx, plugin, o)
	if err == nil {
		r.journal.store(binary, o, instance)
	}
	return instance, err
}

// withReply returns an object with the API's reply for it, if its type needs one.
func (r *Reader) withReply(ctx context.Context, o *catalog.Object) (*catalog.Object, error) {
	if o.Type.GetReply == nil || o.Doc != nil && !o.Type.LongTail {
		return o, nil
	}
	if answered, found := r.withKeptReply(o); found {
		return answered, nil
	}
	call, at := o.Type.GetReply(o.ID)
	docs, err := r.api.Call(ctx, o.Region, call.Op, call.ArgsFor(o.Item))
	if o.Type.ReplyIsOptional && client.Refused(err) {
		return o, nil
	}
	if err != nil && !client.Denied(err) {
		return nil, err
	}
	for _, reply := range docs {
		if doc, _ := at.Get(reply).(client.Doc); doc != nil && !catalog.IsDetached(doc) {
			answered := *o
			answered.Item = &catalog.Item{Doc: doc, IsFullReply: true}
			return &answered, nil
		}
	}
	if o.Type.ReplyIsOptional {
		return o, nil
	}
	return nil, ErrNotFound
}

// The provider makes some calls once and swallows their errors. With a fifth of
// all calls throttled, this many tries miss one resource in a million.
const maxReadAttempts = 9

// importAndRead does what `terraform import` does.
func (r *Reader) importAndRead(
	ctx context.Context, plugin *provider.Client, o *catalog.Object,
) (provider.Instance, error) {
	if read, ok := r.fingerprinted.LoadAndDelete(o.Key()); ok {
		return read.(provider.Instance), nil
	}
	stub, err := plugin.Import(ctx, o.Type.Name, o.ID)
	if err != nil {
		return stub, err
	}
	maps.Copy(stub.State, o.Type.StateBeforeRead)
	for name, template := range o.Type.FindBy {
		stub.State[name] = o.Expand(template)
	}
	return r.refreshUntilComplete(ctx, plugin, o, stub)
}

// refreshUntilComplete reads until the provider has swallowed no error.
func (r *Reader) refreshUntilComplete(
	ctx context.Context, plugin *provider.Client, o *catalog.Object, prior provider.Instance,
) (provider.Instance, error) {
	for attempt := 1; ; attempt++ {
		instance, err := r.refresh(ctx, plugin, o, prior)
		switch {
		case err != nil:
			return instance, err
		case o.Type.CheckRead == nil:
			return instance, nil
		}
		if err := o.Type.CheckRead(o, instance.State); err == nil || attempt == maxReadAttempts {
			return instance, err
		}
		select {
		case <-time.After(min(25*time.Millisecond<<attempt, time.Second)):
		case <-ctx.Done():
			return instance, context.Cause(ctx)
		}
	}
}
