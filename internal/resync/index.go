// Package resync decides what a sync does: a folder and what was seen of the
// tenancy go in, and a change set comes out. It does no I/O, and edits neither.
package resync

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Folder is a tfsync folder as it was read.
type Folder struct {
	*project.Contents
	Catalog *catalog.Catalog
	// Schemas know defaults and replacements, as the embedded ones do.
	Schemas schema.Source
	Holders *bind.Holders
	// Shared says that other checkouts, with older code, may use the state.
	Shared bool
}

// Index joins what code, lock file and state say of each address. It says which
// objects a run must look at, and Decide then weighs what was seen of them.
type Index struct {
	Folder
	// managed are sorted by address.
	managed   []*managedResource
	byAddress map[model.Address]*managedResource
	// orphans are in state alone, as after a sync on another branch.
	orphans []*managedResource
	// stateAddress maps an address to where state has it, which differs under a
	// moved block that is not applied yet.
	stateAddress map[model.Address]model.Address
	// claimed has the resource of each object that state or the lock file names.
	claimed map[catalog.Key]*managedResource
	// released are the objects that removed blocks give up, by their addresses.
	released map[model.Address]project.Unmanaged
	// stored spares decoding a state entry twice.
	stored map[model.Address]model.Object

	// inv and unmanaged, the listed objects that nothing manages, are set in the copy that has observations.
	inv       *discover.Inventory
	unmanaged []live.Observation
	// rejected is set in the copy that follows the user's verdicts.
	rejected map[model.Address]rejection
}

type presence int

const (
	unbound presence = iota // it has no object, and never had one
	present
	gone
	unknown // its object may exist, and could not be read
)

// managedResource is one that the folder manages or is about to.
type managedResource struct {
	addr   model.Address
	typ    *catalog.Type
	region string
	// base is nil if the resource was never agreed with the cloud, and code if
	// the user has removed it.
	base, code *model.Resource
	entry      project.Entry
	// stateID is the id that state holds, or "".
	stateID string
	// claims are the objects that it may stand for, the likeliest first.
	claims []*catalog.Object
	// stateDiffers means that state has other values than the base.
	stateDiffers bool
	// outdated means that an earlier release wrote the base: see isOutdated.
	outdated bool
	tainted  bool
	secrets  secretsReview

	// The rest is set in the copy that has observations.
	presence presence
	seen     live.Observation
	object   *catalog.Object
	// live is nil unless the provider read the object in this run.
	live *export.Live
	// inState reports whether object is the one that state holds.
	inState bool
}

// stateMatchesLock reports whether state holds the object that the lock file names.
func (m *managedResource) stateMatchesLock() bool {
	return m.stateID != "" && m.stateID == cmp.Or(m.entry.StateID, m.entry.ID)
}

func (m *managedResource) id() string {
	if m.object == nil {
		return ""
	}
	return m.object.ID
}

// NewIndex follows the user's moved blocks, and finds what the folder manages.
func NewIndex(f Folder) (*Index, error) {
	x := &Index{
		Folder:       f,
		byAddress:    map[model.Address]*managedResource{},
		stateAddress: map[model.Address]model.Address{},
		claimed:      map[catalog.Key]*managedResource{},
		released:     map[model.Address]project.Unmanaged{},
		stored:       map[model.Address]model.Object{},
	}
	addresses := f.State.Addresses()
	moves, err := f.Code.Follow(addresses)
	if err != nil {
		return nil, err
	}
	for _, at := range addresses {
		if to, moved := moves[at]; moved && !f.State.Has(to) {
			x.stateAddress[to] = at
		} else {
			x.stateAddress[at] = at
		}
	}
	x.sortAddresses()
	for _, m := range x.managed {
		x.reviewSecrets(m)
		x.reviewState(m)
	}
	return x, nil
}

// sortAddresses sorts every address of the lock file, the code and state into managed, orphaned, released or none.
func (x *Index) sortAddresses() {
	base := x.Lock.Cloud().ByAddress()
	code := x.Code.Estate.ByAddress()
	released := x.Code.Released()
	imports := x.Code.Imports()
	all := slices.Collect(maps.Keys(base))
	all = slices.AppendSeq(all, maps.Keys(code))
	all = slices.AppendSeq(all, maps.Keys(x.stateAddress))
	slices.SortFunc(all, model.Address.Compare)
	for _, addr := range slices.Compact(all) {
		m := x.newManagedResource(addr, base[addr], code[addr])
		switch {
		case addr.Module != "" || !state.IsOCI(addr):
			// Its code is out of sight, and its state entry keeps its object from being offered.
		case released[addr.Block()] && m.code == nil:
			x.released[addr] = x.unmanagedOf(m)
		case m.base == nil && m.code == nil:
			if x.Code.Lacks(addr) {
				m.region = cmp.Or(x.regionInState(addr), m.region)
				m.claims = x.claimsOf(m, "")
				x.orphans = append(x.orphans, m)
			}
		case m.typ == nil || x.Schemas(addr.Type) == nil:
			// Decide names it as not compared.
		case m.code == nil && m.stateID == "":
			// What has left both code and state is no longer managed, whatever the lock file says.
		default:
			m.claims = x.claimsOf(m, imports[addr].ID)
			x.managed = append(x.managed, m)
			x.byAddress[addr] = m
			for _, o := range m.claims {
				x.claimed[o.Key()] = m
			}
		}
	}
}

func (x *Index) newManagedResource(addr model.Address, base, code *model.Resource) *managedResource {
	m := &managedResource{addr: addr, base: base, code: code}
	// Under an old name of its type, the object would be listed as another resource.
	if t := x.Catalog.Type(addr.Type); t != nil && t.Name == addr.Type {
		m.typ = t
	}
	if known := cmp.Or(base, code); known != nil {
		m.region = known.Region
	} else if len(x.Lock.Settings.Regions) > 0 {
		m.region = x.Lock.Settings.Regions[0]
	}
	if entry := x.Lock.Entries[addr]; entry != nil {
		m.entry = *entry
	}
	if at, ok := x.stateAddress[addr]; ok {
		m.stateID = x.State.ID(at)
	}
	return m
}

// regionInState goes by the alias of an entry's provider. It is "" for the default provider.
func (x *Index) regionInState(addr model.Address) string {
	provider := x.State.Provider(x.stateAddress[addr])
	for _, region := range x.Code.Estate.Regions {
		if strings.HasSuffix(provider, "]."+hclgen.Alias(x.Code.Estate, region)) {
			return region
		}
	}
	return ""
}

// claimsOf puts state first: it differs from the lock file after an apply has
// replaced the object, and is behind it only if that object is gone.
func (x *Index) claimsOf(m *managedResource, importID string) (claims []*catalog.Object) {
	if m.typ == nil {
		return nil
	}
	var ids []string
	if m.stateID != "" && !m.stateMatchesLock() {
		ids = append(ids, m.typ.ImportIDOf(x.attributes(m.addr)))
	}
	if m.entry.ID != "" {
		ids = append(ids, m.entry.ID)
	}
	if len(ids) == 0 && importID != "" {
		ids = append(ids, importID)
	}
	for _, id := range slices.Compact(ids) {
		claims = append(claims, m.typ.Unlisted(m.region, id))
	}
	return claims
}

// unmanagedOf names a resource's object by its import ID.
func (x *Index) unmanagedOf(m *managedResource) project.Unmanaged {
	u := project.Unmanaged{Type: m.addr.Type, Region: m.region, ID: m.stateID, Reason: project.Forgotten}
	switch {
	case m.stateID == "" || m.stateMatchesLock():
		u.ID = m.entry.ID
	case m.typ != nil:
		u.ID = m.typ.ImportIDOf(x.attributes(m.addr))
	}
	return u
}

// LeftAlone says why an object is not offered as new, or is "".
func (x *Index) LeftAlone(o *catalog.Object) string {
	if m := x.claimed[o.Key()]; m != nil && !x.heldElsewhere(m, o) {
		return ""
	}
	for _, u := range x.released {
		if catalog.KeyOf(u.Type, u.Region, u.ID) == o.Key() {
			return bind.Holder{Holding: bind.Forgotten}.String()
		}
	}
	return x.Holders.Why(o)
}

// heldElsewhere reports whether an object would get a second address as a resource's.
func (x *Index) heldElsewhere(m *managedResource, o *catalog.Object) bool {
	holder, _ := x.Holders.Of(o)
	return holder.Excludes(m.addr) && holder.Excludes(x.stateAddress[m.addr])
}

// attributes returns what state holds for an address, or nil.
func (x *Index) attributes(addr model.Address) model.Object {
	if _, decoded := x.stored[addr]; !decoded {
		x.stored[addr] = x.stateEntry(addr).Attributes
	}
	return x.stored[addr]
}

// stateEntry is zero for an address that state lacks.
func (x *Index) stateEntry(addr model.Address) state.Entry {
	entry, _ := x.State.Get(x.stateAddress[addr])
	return entry
}

// valueOf returns the attribute that a reference names.
func valueOf(attributes model.Object, ref model.Ref) any {
	return model.Get(attributes, strings.ReplaceAll(strings.ReplaceAll(ref.Attr, "[", "."), "]", ""))
}
