package live

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestSlotsLimitEachServiceAndAllTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlots(1)
		take := func(service string) (release func()) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			release, _ = s.take(ctx, service)
			return release
		}

		releaseNetwork := take("network")
		if releaseNetwork == nil || take("network") != nil {
			t.Fatal("want one slot for a service")
		}
		if take("compute") == nil || take("storage") != nil {
			t.Fatal("want two slots in all")
		}
		releaseNetwork()
		if take("storage") == nil {
			t.Error("a wait that was given up has kept its slot")
		}
	})
}
