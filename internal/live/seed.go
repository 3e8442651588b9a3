package live

import (
	"context"
	"errors"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
)

// derive makes and checks the configuration of what was read, and sees to it that nothing in the
// API's reply is lost unnoticed. If the check fails, the object comes with the error.
func (r *Reader) derive(
	ctx context.Context, plugin *provider.Client, o *catalog.Object, read provider.Instance,
) (*export.Live, error) {
	live := export.Derive(o, read)
	gaps := live.Gaps()
	seeded, err := r.seed(ctx, plugin, o, read, gaps)
	switch {
	case seeded != nil:
		live = seeded
	case err == nil:
		err = export.Check(ctx, plugin, live)
	}
	for _, gap := range gaps {
		if seeded == nil || gap.Path.Get(live.Config) == nil {
			live.Lost = append(live.Lost, gap.Path.String())
		}
	}
	live.Lost = append(live.Lost, live.WithoutArgument()...)
	return live, err
}

// seed puts the reply's values into state, and has the provider read again. What it then clears
// cannot be kept, or is gone since the object was listed. What it leaves alone, it does not read.
//
// It returns a checked configuration, or nil if there are no gaps or the provider refuses the values.
func (r *Reader) seed(
	ctx context.Context, plugin *provider.Client, o *catalog.Object, read provider.Instance, gaps []export.Gap,
) (*export.Live, error) {
	if len(gaps) == 0 {
		return nil, nil
	}
	var paths []model.Path
	for _, gap := range gaps {
		read.State = gap.Path.Set(read.State, gap.Value)
		paths = append(paths, gap.Path)
	}
	read, err := r.refreshUntilComplete(ctx, plugin, o, read)
	if err != nil {
		return nil, err
	}
	live := export.Derive(o, read, paths...)
	switch err := export.Check(ctx, plugin, live); {
	case errors.Is(err, export.ErrUnfit):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return live, nil
}
