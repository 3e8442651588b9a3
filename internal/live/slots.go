package live

import (
	"context"
	"sync"

	"github.com/tfsync/tfsync/internal/oci/catalog"
)

// slots limit the calls to the provider that are under way. Each service has its own, so that a slow one
// holds up no other. All together have twice as many, which bounds the provider's memory and connections.
type slots struct {
	perService int
	all        chan struct{}
	// byService holds a channel for each.
	byService sync.Map
}

// The services of slots that are no type's.
const (
	dataSources     = "data sources"
	identityDomains = "identity domains"
)

func newSlots(perService int) *slots {
	return &slots{perService: perService, all: make(chan struct{}, 2*perService)}
}

// serviceOf keeps the reads that wait for an identity domain's limit apart from those of classic IAM.
func serviceOf(o *catalog.Object) string {
	if catalog.DomainURL(o.ID) != "" {
		return identityDomains
	}
	return o.Type.Service
}

// take waits for a slot of a service.
func (s *slots) take(ctx context.Context, service string) (release func(), err error) {
	stored, _ := s.byService.LoadOrStore(service, make(chan struct{}, s.perService))
	own := stored.(chan struct{})
	if err := enter(ctx, own); err != nil {
		return nil, err
	}
	if err := enter(ctx, s.all); err != nil {
		<-own
		return nil, err
	}
	return func() {
		<-s.all
		<-own
	}, nil
}

func enter(ctx context.Context, limit chan struct{}) error {
	select {
	case limit <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
