package live

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/provider"
)

func TestAPermanentFailureIsUnsupportedAndAnyOtherUnreadable(t *testing.T) {
	for _, c := range []struct {
		state string
		err   error
		want  catalog.Fate
	}{
		{"AVAILABLE", export.ErrUnfit, catalog.Unsupported},
		{"AVAILABLE", provider.ErrPanic, catalog.Unsupported},
		{"AVAILABLE", provider.ErrNoSuchType, catalog.Unsupported},
		{"AVAILABLE", catalog.ErrUnsupported, catalog.Unsupported},
		{"CREATING", export.ErrUnfit, catalog.Unreadable},
		{"AVAILABLE", ErrNotFound, catalog.Unreadable},
		{"AVAILABLE", errors.New("503"), catalog.Unreadable},
	} {
		o := &catalog.Object{Item: &catalog.Item{Doc: client.Doc{"lifecycleState": c.state}}, Fate: catalog.Wanted}
		if err := recordFailure(o, fmt.Errorf("reading: %w", c.err)); o.Fate != c.want || o.Why != err.Error() {
			t.Errorf("%s, %v: the fate is %s (%s), want %s", c.state, c.err, o.Fate, o.Why, c.want)
		}
	}
}
