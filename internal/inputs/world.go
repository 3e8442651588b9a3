package inputs

import (
	"cmp"
	"strings"

	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Lookup starts to read a data source, and returns a function that waits for the result. Which
// data sources the code needs shows only while it is evaluated.
type Lookup func(live.Lookup) func() (provider.Instance, error)

// world answers an evaluation of the code.
type world struct {
	*Index
	objects map[model.Address]eval.Object
	// foreign are the data sources of other providers that the evaluation has used, as state had them.
	foreign map[model.Address]bool
	// dataSchemas are those of the data sources that have been read, by "data." and the type.
	dataSchemas map[string]*schema.Block
	// prefetching starts each read without waiting for it, and goes on with the result that state has.
	prefetching bool
}

// newWorld has each object as state has it.
func (x *Index) newWorld() *world {
	w := &world{Index: x, objects: map[model.Address]eval.Object{}, foreign: map[model.Address]bool{}}
	w.dataSchemas = map[string]*schema.Block{}
	for addr, entry := range x.stored {
		w.objects[addr] = x.objectOf(addr, entry.Attributes)
	}
	if x.Beside != nil {
		for addr, attributes := range x.Beside.Current {
			w.objects[addr] = x.objectOf(addr, attributes)
		}
	}
	return w
}

func (x *Index) objectOf(addr model.Address, attributes model.Object) eval.Object {
	if !state.IsOCI(addr) {
		return eval.Object{Attributes: withoutTypes(attributes)}
	}
	return eval.Object{Attributes: attributes, Schema: x.SchemaOf(addr.Type)}
}

// withoutTypes unwraps the attributes that may have any type, which state stores beside the value.
func withoutTypes(attributes model.Object) model.Object {
	plain := make(model.Object, len(attributes))
	for name, v := range attributes {
		plain[name] = v
		if wrapped, isObject := v.(model.Object); isObject && len(wrapped) == 2 && wrapped["type"] != nil {
			plain[name] = wrapped["value"]
		}
	}
	return plain
}

func (w *world) Object(site eval.Site) eval.Object {
	addr := site.Address()
	dataType, isData := strings.CutPrefix(addr.Type, "data.")
	stored, isStored := w.data[addr]
	switch {
	case !isData:
		return w.objects[addr]
	case !strings.HasPrefix(dataType, "oci_"):
		w.foreign[addr] = true
		if !isStored {
			return eval.Object{}
		}
		return eval.Object{Attributes: withoutTypes(stored.Attributes), Planned: true}
	}
	config, _ := model.Revealed(site.Config()).(model.Object)
	if model.Holds(config, nil, model.IsOpaque) {
		return eval.Object{}
	}
	wait := w.Lookup(live.Lookup{Region: w.regionOf(site), Type: dataType, Config: config})
	if w.prefetching {
		return eval.Object{Attributes: stored.Attributes, Planned: true}
	}
	// After a failure all that it gives is unknown, and so is left to a plan, which says what is wrong.
	found, _ := wait()
	w.dataSchemas[addr.Type] = cmp.Or(w.dataSchemas[addr.Type], found.Schema)
	return eval.Object{Attributes: found.State, Schema: found.Schema, Planned: true}
}

func (w *world) Keys(block string) (keys []any) {
	for _, addr := range model.SortedAddresses(w.stored) {
		if addr.Block().String() == block {
			keys = append(keys, addr.Key)
		}
	}
	return keys
}

// regionOf is that of the provider configuration of a resource or data source.
func (x *Index) regionOf(site eval.Site) string {
	alias := site.ProviderAlias()
	return x.Locator.RegionOfAlias(alias, site.Run.Provider(alias)["region"])
}

// Prefetch starts the reads of all data sources, so that they run side by side and not as
// each is needed. Where one needs another's result, it goes by the one that state has.
func (x *Index) Prefetch() {
	w := x.newWorld()
	w.prefetching = true
	eval.NewRun(x.Code, w).Root.Walk(func(in *eval.Scope) {
		for name := range in.Resources {
			if strings.HasPrefix(name, "data.oci_") {
				keys, _ := in.InstanceKeys(name)
				for _, key := range keys {
					in.Site(name, key).Object()
				}
			}
		}
	})
}
