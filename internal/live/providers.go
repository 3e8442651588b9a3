package live

import (
	"context"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
)

// clientKey picks one of a region's providers. The usual one loads only the services of the
// common types and of the folder's own, and so starts quickly.
type clientKey struct {
	region string
	// allServices is for the one that loads every service.
	allServices bool
	// replayed is for the one that reads from the replay.
	replayed bool
}

// Close ends the providers.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, plugin := range r.clients {
		plugin.Close()
	}
	r.clients = nil
	if r.replay != nil {
		_ = r.replay.server.Close()
	}
}

// Expect has the usual provider load the services of a type, so that it needs no second provider.
// Call it before any provider is started.
func (r *Reader) Expect(t *catalog.Type) {
	for _, service := range t.ProviderServices() {
		if !slices.Contains(r.services, service) {
			r.services = append(r.services, service)
		}
	}
}

// Warm starts a region's provider ahead of the first read.
func (r *Reader) Warm(ctx context.Context, region string) error {
	plugin, err := r.client(ctx, clientKey{region: region})
	if err == nil {
		_, err = plugin.Schemas(ctx)
	}
	return err
}

// Client returns the provider that serves a type in a region.
func (r *Reader) Client(ctx context.Context, t *catalog.Type, region string) (*provider.Client, error) {
	return r.client(ctx, r.keyFor(t, region))
}

func (r *Reader) keyFor(t *catalog.Type, region string) clientKey {
	needs := t.ProviderServices()
	isMissing := func(service string) bool { return !slices.Contains(r.services, service) }
	return clientKey{region: region, allServices: len(needs) == 0 || slices.ContainsFunc(needs, isMissing)}
}

func (r *Reader) clientFor(ctx context.Context, o *catalog.Object) (*provider.Client, error) {
	if needsReplay(o) {
		return r.client(ctx, clientKey{region: o.Region, replayed: true})
	}
	return r.Client(ctx, o.Type, o.Region)
}

func (r *Reader) client(ctx context.Context, key clientKey) (*provider.Client, error) {
	binary, err := r.binary(ctx)
	if err != nil {
		return nil, provider.StartError{Err: err}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.clients == nil {
		return nil, context.Canceled
	}
	if key.replayed && r.replay == nil {
		r.replay, err = newReplay()
		if err != nil {
			return nil, err
		}
	}
	if r.clients[key] == nil {
		r.clients[key] = provider.New(r.providerConfig(binary, key))
	}
	return r.clients[key], nil
}

func (r *Reader) providerConfig(binary string, key clientKey) provider.Config {
	var ignoredTags []any
	for _, tag := range catalog.IgnoredTags() {
		ignoredTags = append(ignoredTags, tag)
	}
	config := provider.Config{
		Binary:   binary,
		Env:      r.env,
		Settings: model.Object{"region": key.region, "ignore_defined_tags": ignoredTags},
	}
	switch {
	case key.replayed:
		config.Services = []string{"core"}
		config.Env = append(slices.Clip(r.env), r.replay.env())
	case !key.allServices:
		config.Services = r.services
	}
	return config
}
