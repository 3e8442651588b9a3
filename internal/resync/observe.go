package resync

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// Reads is the outcome of reading objects through the provider.
type Reads struct {
	Lives  []*export.Live
	Failed map[*catalog.Object]error
}

// Reader reads further objects.
type Reader func([]*catalog.Object) (Reads, error)

// observer gathers the reads of a run.
type observer struct {
	read   Reader
	lives  map[*catalog.Object]*export.Live
	failed map[*catalog.Object]error
	doubts map[*catalog.Object]string
}

func (o *observer) add(reads Reads) {
	for _, l := range reads.Lives {
		o.lives[l.Object] = l
	}
	maps.Copy(o.failed, reads.Failed)
}

// fetch reads those of the objects that have not been tried.
func (o *observer) fetch(objects []*catalog.Object) error {
	objects = slices.DeleteFunc(objects, func(object *catalog.Object) bool { return o.lives[object] != nil || o.failed[object] != nil })
	if len(objects) == 0 {
		return nil
	}
	reads, err := o.read(objects)
	o.add(reads)
	return err
}

func (o *observer) judge(object *catalog.Object) (p presence, why string) {
	switch {
	case object.Fate == catalog.Terminated:
		return gone, ""
	case o.doubts[object] != "":
		return unknown, o.doubts[object]
	case object.Fate == catalog.Unreadable || object.Fate == catalog.Unsupported && o.lives[object] == nil:
		return unknown, object.Why
	}
	return present, ""
}

// Observe finds out which resources are present, gone or unknown, given a scan
// and the reads that Wants asked for.
func (r *Run) Observe(ctx context.Context, inv *discover.Inventory, first Reads, read Reader) error {
	r.inv = inv
	o := &observer{read: read, lives: map[*catalog.Object]*export.Live{}, failed: map[*catalog.Object]error{}}
	o.add(first)
	candidates := map[*member][]*catalog.Object{}
	var unseen []*catalog.Object
	for _, m := range r.members {
		candidates[m] = r.candidates(m)
		for _, object := range candidates[m] {
			quiet := object.Fingerprint != "" && r.quiet[identityOf(object)] == object.Fingerprint
			if !quiet && object.Fate != catalog.Terminated && object.Fate != catalog.Unreadable {
				unseen = append(unseen, object)
			}
		}
	}
	if err := o.fetch(unseen); err != nil {
		return err
	}
	if err := r.settleMissing(ctx, o); err != nil {
		return err
	}
	for _, m := range r.members {
		for i, object := range candidates[m] {
			if p, why := o.judge(object); i == 0 || m.presence == gone && p != gone {
				m.presence, m.why, m.object, m.live, m.inState = p, why, object, o.lives[object], i == 0 && m.stateID != ""
			}
		}
	}
	r.findUnmanaged(o)
	return r.readReferrers(o)
}

// settleMissing marks as terminated the objects that were not found and are gone.
func (r *Run) settleMissing(ctx context.Context, o *observer) (err error) {
	var missing []*catalog.Object
	for object, cause := range o.failed {
		if errors.Is(cause, export.ErrNotFound) {
			missing = append(missing, object)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	if o.doubts, err = r.inv.Doubts(ctx, r.Catalog, missing); err != nil {
		return err
	}
	for _, object := range missing {
		if o.doubts[object] == "" {
			object.Fate, object.Why = catalog.Terminated, "deleted"
		}
	}
	return nil
}

// candidates returns the objects that a member may stand for. State comes
// first: it differs from the lock file after an apply has replaced the object,
// and is behind it only if that object is gone.
func (r *Run) candidates(m *member) (objects []*catalog.Object) {
	var ids []string
	if m.stateID != "" && !m.agrees() {
		ids = append(ids, m.typ.ImportIDOf(r.attributes(m.addr)))
	}
	if m.entry.ID != "" {
		ids = append(ids, m.entry.ID)
	}
	if len(ids) == 0 && m.importID != "" {
		ids = append(ids, m.importID)
	}
	for _, id := range slices.Compact(ids) {
		objects = append(objects, cmp.Or(r.inv.Find(m.addr.Type, m.region, id), m.typ.Unlisted(m.region, id)))
	}
	return objects
}

func (r *Run) findUnmanaged(o *observer) {
	claimed, twins := map[*catalog.Object]bool{}, map[string]model.Address{}
	for _, m := range r.members {
		claimed[m.object] = true
		// One object can be managed under two types: a VCN's default route table, a user of the default domain.
		if m.live != nil && (m.object.Doc == nil || m.object.Fate == catalog.Owned) {
			twins[cmp.Or(m.object.OCID, m.object.ID)] = m.addr
		}
	}
	for _, object := range r.inv.Objects {
		if claimed[object] || object.Fate != catalog.Wanted && object.Fate != catalog.Unreadable {
			continue
		}
		live, attributes := o.lives[object], model.Object{"id": object.ID}
		if live != nil {
			attributes = live.State
		}
		if holder, twin := twins[object.OCID]; twin {
			object.Fate, object.Why = catalog.Filtered, "already managed as "+holder.String()
		} else if why := r.whyLeftAlone(object, attributes); why != "" {
			object.Fate, object.Why = catalog.Filtered, why
		} else if live != nil {
			r.unmanaged = append(r.unmanaged, live)
		}
	}
}

// readReferrers reads the unchanged resources whose links may be different now:
// they name something that is gone or replaced, or that may join the folder.
func (r *Run) readReferrers(o *observer) error {
	joining := map[string]bool{}
	join := func(l *export.Live) {
		for _, id := range l.Item(r.Schemas(l.Object.Type.Name)).Aliases {
			joining[id] = id != ""
		}
	}
	for _, l := range r.unmanaged {
		join(l)
	}
	for _, m := range r.members {
		if m.live != nil && m.object.ID != m.entry.ID {
			join(m.live)
		}
	}
	var referrers []*member
	var objects []*catalog.Object
	for _, m := range r.members {
		if m.presence == present && m.live == nil && r.linksMayDiffer(m.base.Config, joining) {
			referrers, objects = append(referrers, m), append(objects, m.object)
		}
	}
	err := o.fetch(objects)
	for _, m := range referrers {
		m.live = o.lives[m.object]
		m.presence, m.why = o.judge(m.object)
	}
	return err
}

func (r *Run) linksMayDiffer(config model.Object, joining map[string]bool) (found bool) {
	model.Walk(config, func(_ model.Path, leaf any) {
		switch leaf := leaf.(type) {
		case model.Input:
			found = found || joining[leaf.Value]
		case model.Ref:
			to := r.byAddress[leaf.To]
			found = found || to == nil || to.presence == gone || to.object != nil && to.object.ID != to.entry.ID
		}
	})
	return found
}

// Unreadable returns the objects that might be new, but could not be read.
func (r *Run) Unreadable() (objects []*catalog.Object) {
	managed := map[*catalog.Object]bool{}
	for _, m := range r.members {
		managed[m.object] = true
	}
	for _, o := range r.inv.Objects {
		if o.Fate == catalog.Unreadable && !managed[o] {
			objects = append(objects, o)
		}
	}
	return objects
}
