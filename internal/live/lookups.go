package live

import (
	"context"
	"errors"
	"sync"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
)

// Lookup is one read of a data source.
type Lookup struct {
	Region, Type string
	Config       model.Object
}

// Lookups reads data sources, each distinct one once. It is safe for concurrent use.
type Lookups struct {
	ctx    context.Context
	reader *Reader

	mu    sync.Mutex
	reads map[string]func() (provider.Instance, error)
}

// Lookups returns a reader of data sources that works until a context ends.
func (r *Reader) Lookups(ctx context.Context) *Lookups {
	return &Lookups{ctx: ctx, reader: r, reads: map[string]func() (provider.Instance, error){}}
}

// Start begins a read, and returns what waits for its result.
func (l *Lookups) Start(lookup Lookup) func() (provider.Instance, error) {
	key := lookup.Region + " " + lookup.Type + " " + (*schema.Field)(nil).Key(lookup.Config)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.reads[key] == nil {
		wait := sync.OnceValues(func() (provider.Instance, error) { return l.read(lookup) })
		l.reads[key] = wait
		go func() { _, _ = wait() }()
	}
	return l.reads[key]
}

func (l *Lookups) read(lookup Lookup) (provider.Instance, error) {
	release, err := l.reader.slots.take(l.ctx, dataSources)
	if err != nil {
		return provider.Instance{}, err
	}
	defer release()
	found, err := l.reader.lookUp(l.ctx, clientKey{region: lookup.Region}, lookup.Type, lookup.Config)
	if errors.Is(err, provider.ErrNoSuchType) {
		return l.reader.lookUp(l.ctx, clientKey{region: lookup.Region, allServices: true}, lookup.Type, lookup.Config)
	}
	return found, err
}

func (r *Reader) lookUp(
	ctx context.Context, key clientKey, dataSource string, config model.Object,
) (provider.Instance, error) {
	plugin, err := r.client(ctx, key)
	if err != nil {
		return provider.Instance{}, err
	}
	return plugin.Lookup(ctx, dataSource, config)
}
