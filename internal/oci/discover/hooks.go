package discover

import (
	"cmp"

	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// hookView is the catalog.Scan for one object. It keeps the first error of a
// call that the object cannot do without.
type hookView struct {
	*region
	err error
}

func (v *hookView) Where(l *catalog.List, field, value string) []*catalog.Item {
	// No item has it, so the list need not run.
	if value == "" {
		return nil
	}
	return v.home(l).index(indexKey{list: l, field: field})[value]
}

func (v *hookView) History(l *catalog.List, field, value string) []*catalog.Item {
	return v.home(l).index(indexKey{list: l, field: field, withEnded: true})[value]
}

func (v *hookView) Need(l *catalog.List, parent *catalog.Item) {
	for _, f := range v.home(l).list(l).failures {
		for at := f.under; at != nil; at = at.Parent {
			if at == parent {
				v.err = cmp.Or(v.err, f.Err)
			}
		}
	}
}

func (v *hookView) Want(l *catalog.List, compartment string) {
	for _, f := range v.home(l).list(l).failures {
		if f.Compartment == compartment && !client.Refused(f.Err) {
			v.err = cmp.Or(v.err, f.Err)
		}
	}
}

func (v *hookView) Get(c catalog.Call, item *catalog.Item) client.Doc {
	doc, err := v.one(c, item)
	v.err = cmp.Or(v.err, err)
	return doc
}

func (v *hookView) Ask(c catalog.Call, item *catalog.Item) client.Doc {
	doc, err := v.one(c, item)
	if !client.Refused(err) {
		v.err = cmp.Or(v.err, err)
	}
	return doc
}

func (v *hookView) Try(c catalog.Call, item *catalog.Item) client.Doc {
	doc, _ := v.one(c, item)
	return doc
}

func (v *hookView) Name(ocid, title string) {
	if title != "" {
		v.record(func(inv *Inventory) { inv.Titles[ocid] = title })
	}
}
