package origin

import (
	"bytes"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/datafile"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// nowhere is the place of an object that the code is to lose.
var nowhere model.Address

// version is the code after some edits. An object goes by the address that it started with.
type version struct {
	task *Task
	code *eval.Code
	run  *eval.Run
	// places has the address of each object that has another now, and occupants is its inverse.
	places, occupants map[model.Address]model.Address
	// locations are those of the edits so far.
	locations []string
	// keyIndexes is the walkers' cache.
	keyIndexes map[*hclsyntax.ObjectConsExpr]map[string]int
}

func (v version) with(code *eval.Code, places map[model.Address]model.Address) *version {
	v.code = code
	v.places = places
	v.keyIndexes = map[*hclsyntax.ObjectConsExpr]map[string]int{}
	v.occupants = map[model.Address]model.Address{}
	for from, to := range places {
		v.occupants[to] = from
	}
	v.run = eval.NewRun(code, &v)
	return &v
}

// edited returns nil if the edits change nothing, or break a file.
func (v *version) edited(edits []datafile.Edit) *version {
	files := datafile.Apply(edits)
	code, err := v.code.With(files)
	if err != nil || len(files) == 0 {
		return nil
	}
	next := v.with(code, v.places)
	next.locations = slices.Clip(next.locations)
	for _, edit := range edits {
		next.locations = append(next.locations, lang.Location(edit.At))
	}
	return next
}

// parseCost is about how many bytes are parsed for some edits: a file of values alone, or else the root module.
func (v *version) parseCost(edits []datafile.Edit) (bytes int) {
	if file := edits[0].File; !lang.IsCode(file.Name) {
		return len(file.Source)
	}
	for _, file := range v.code.Root.Files {
		bytes += len(file.Source)
	}
	return bytes
}

// stepsTo returns the files that a later version has changed.
func (v *version) stepsTo(next *version, at model.Path) (steps []Step) {
	edits := next.code.Edits()
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		before, _ := v.code.Source(name) // it has been read
		if !bytes.Equal(before, edits[name]) {
			steps = append(steps, Step{Path: at, File: name, Source: before, Before: before, After: edits[name]})
		}
	}
	return steps
}

func (v *version) placing(object, at model.Address) *version {
	places := maps.Clone(v.places)
	places[object] = at
	return v.with(v.code, places)
}

func (v *version) placeOf(object model.Address) model.Address {
	if at, moved := v.places[object]; moved {
		return at
	}
	return object
}

// siteOf fails if the code has no instance at the object's place.
func (v *version) siteOf(object model.Address) (eval.Site, bool) {
	site, declared := v.run.Site(v.placeOf(object))
	return site, declared && site.Exists()
}

// Object makes a version the world of its own run.
func (v *version) Object(site eval.Site) eval.Object {
	addr := site.Address()
	if from, movedHere := v.occupants[addr]; movedHere {
		return v.task.Objects[from]
	}
	if _, movedAway := v.places[addr]; movedAway {
		return eval.Object{}
	}
	if object, known := v.task.Objects[addr]; known {
		return object
	}
	return v.task.World.Object(site)
}

// Keys implements eval.World too.
func (v *version) Keys(block string) []any { return v.task.World.Keys(block) }

// instances returns the code of each, by address.
func (v *version) instances() map[model.Address]eval.Site {
	sites, _ := v.run.Instances()
	byAddress := make(map[model.Address]eval.Site, len(sites))
	for _, site := range sites {
		byAddress[site.Address()] = site
	}
	return byAddress
}

// expected returns the objects that a version must have an instance for.
func (s *search) expected(v *version) (objects []model.Address) {
	for _, object := range model.SortedAddresses(s.configs) {
		if v.placeOf(object) != nowhere {
			objects = append(objects, object)
		}
	}
	for _, object := range model.SortedAddresses(v.places) {
		if s.goals[object].Action == Add {
			objects = append(objects, object)
		}
	}
	return objects
}

// fits reports whether an instance is no further from an object than the code was at the start.
func (s *search) fits(object model.Address, site eval.Site) bool {
	before, existed := s.configs[object]
	if existed && reflect.DeepEqual(before, site.Config()) {
		return true
	}
	t := s.targetOf(object)
	if t.schema == nil {
		return false
	}
	t.want = withUnknownsAs(t.want, s.Objects[object].Attributes)
	var known []gap
	if original, found := s.start.siteOf(object); found && existed {
		known = t.gapsOf(original)
	}
	return !slices.ContainsFunc(t.gapsOf(site), func(g gap) bool { return !g.soft && isNew(g, known) })
}

// withUnknownsAs lets a value that was unknown come to be the object's, as when a lookup is fixed.
func withUnknownsAs(config, object model.Object) model.Object {
	known, _ := model.Map(config, func(at model.Path, leaf any) any {
		if actual := at.Get(object); model.IsOpaque(leaf) && actual != nil {
			return actual
		}
		return leaf
	}).(model.Object)
	return known
}

func isNew(g gap, known []gap) bool {
	return !slices.ContainsFunc(known, func(old gap) bool { return old.signature() == g.signature() })
}

// harm says what a version does to an object that it should leave alone, or is "".
func (s *search) harm(v *version) string {
	if v == s.start {
		return ""
	}
	sites := v.instances()
	for _, object := range s.expected(v) {
		site, found := sites[v.placeOf(object)]
		if !found {
			return "it would also take out " + object.String()
		}
		if !s.fits(object, site) {
			return "it also feeds " + object.String() + ", which did not change that way"
		}
		delete(sites, site.Address())
	}
	if len(sites) > 0 {
		return "it would also add " + model.SortedAddresses(sites)[0].String()
	}
	for _, location := range v.run.FailedValidations() {
		if !slices.Contains(s.start.run.FailedValidations(), location) {
			return "the validation at " + location + " refuses the value"
		}
	}
	return ""
}

// regrouped finds the objects again after an edit that has changed the keys of
// instances. Each goes to an instance that describes it, and nowhere if it is to go.
func (s *search) regrouped(v *version) *version {
	// An instance can only describe its object once the objects that it refers to have their places.
	const levels = 3
	for range levels {
		places := s.regroupOnce(v)
		if maps.Equal(places, v.places) {
			break
		}
		v = v.with(v.code, places)
	}
	return v
}

func (s *search) regroupOnce(v *version) map[model.Address]model.Address {
	places := maps.Clone(v.places)
	free := v.instances()
	var misfits []model.Address
	changedKeys := len(free) != len(s.expected(v))
	for _, object := range s.expected(v) {
		site, found := free[v.placeOf(object)]
		changedKeys = changedKeys || !found
		if found && s.fits(object, site) {
			delete(free, site.Address())
		} else {
			misfits = append(misfits, object)
		}
	}
	if !changedKeys {
		return places
	}
	for _, object := range misfits {
		_, isPlaced := s.configs[object]
		i := slices.IndexFunc(model.SortedAddresses(free), func(at model.Address) bool {
			return at.Type == object.Type && (s.MayMove || !isPlaced) && s.fits(object, free[at])
		})
		switch {
		case s.goals[object].Action == Remove:
			places[object] = nowhere
		case i >= 0:
			places[object] = model.SortedAddresses(free)[i]
			delete(free, places[object])
		}
	}
	return places
}

// followed tracks an object whose key an edit has changed, as where a rule's key is made of its port.
func (s *search) followed(before, after *version, object model.Address) *version {
	if _, found := after.siteOf(object); found {
		return after
	}
	fresh := freshInstances(before, after, object.Type)
	if len(fresh) != 1 {
		return nil
	}
	return after.placing(object, fresh[0])
}

func freshInstances(before, after *version, resourceType string) []model.Address {
	old := before.instances()
	return slices.DeleteFunc(model.SortedAddresses(after.instances()), func(addr model.Address) bool {
		_, existed := old[addr]
		return existed || addr.Type != resourceType
	})
}
