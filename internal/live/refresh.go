package live

import (
	"context"
	"maps"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Refresh reads an object as a plan does: starting from its state entry. Unlike an
// import, that keeps the arguments which OCI never returns.
func (r *Reader) Refresh(ctx context.Context, o *catalog.Object, entry state.Entry) (*export.Live, error) {
	plugin, done, err := r.acquire(ctx, o)
	if err != nil {
		return nil, err
	}
	defer done()
	// The entry may have an old name of the type.
	block, err := plugin.Schema(ctx, o.Type.Name)
	if err != nil {
		return nil, err
	}
	prior := provider.Instance{Type: o.Type.Name, Schema: block, State: entry.Attributes, Private: entry.Private}
	// The provider leaves a description as it was where OCI has none any more.
	description, listed := o.Doc["description"]
	if listed && description == nil && model.Text(prior.State, "description") != "" {
		prior.State = model.Path{"description"}.Set(prior.State, nil)
	}
	read, err := r.refreshUntilComplete(ctx, plugin, o, prior)
	if err != nil {
		return nil, err
	}
	answered, _ := r.withKeptReply(o)
	live := export.Derive(answered, read)
	live.Fingerprint = fingerprintFor(live)
	live.Object = o
	live.State = read.State
	return live, nil
}

// ReadReplacement reads an object that takes the place of a state entry's. Of the old entry it
// keeps what OCI does not return, which code may set and an import could not fill in.
func (r *Reader) ReadReplacement(ctx context.Context, found *export.Live, old state.Entry) (*export.Live, error) {
	old.Attributes = inherited(found.Schema, found.State, old.Attributes, found.Object.Doc)
	old.Private = found.Private
	return r.Refresh(ctx, found.Object, old)
}

// inherited fills an imported state from an old one. A read then overwrites whatever OCI does return.
func inherited(block *schema.Block, imported, old, reply model.Object) model.Object {
	seeded := maps.Clone(imported)
	for name, f := range block.Fields {
		now := model.List(imported, name)
		before := model.List(old, name)
		switch {
		case !f.Settable():
		case f.IsBlock && len(now) == 1 && len(before) == 1:
			inner, _ := now[0].(model.Object)
			was, _ := before[0].(model.Object)
			seeded[name] = []any{inherited(f.Elem.Block, inner, was, nil)}
		case f.Elem == nil && isBlank(imported[name]) && len(export.FieldsNamed(reply, name)) == 0:
			// OCI may return other text only while it is set, and no read would then clear the old value.
			if f.Kind == schema.Bool || f.Sensitive || f.ForceNew {
				seeded[name] = old[name]
			}
		}
	}
	return seeded
}
