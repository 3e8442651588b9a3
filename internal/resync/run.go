// Package resync works out what differs between a tenancy and a folder's code,
// lock file and state, and what each must become. It writes nothing, and reads
// the cloud only through what the caller hands it.
package resync

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Folder is a tfsync folder as it was read. A run edits its Lock and State.
type Folder struct {
	Catalog *catalog.Catalog
	// Schemas are the embedded ones, which know defaults and replacements.
	Schemas schema.Source
	Lock    *project.Lock
	Code    *hclgen.Code
	State   *state.State
	// Shared says that other checkouts, with older code, may use the state.
	Shared bool
	// Elsewhere are the objects that the other parts of a split export hold.
	Elsewhere []project.Unmanaged
}

// Run is one comparison. Scan the tenancy with Wants, then Observe, then Decide.
type Run struct {
	Folder
	// members are sorted by address.
	members   []*member
	byAddress map[model.Address]*member
	// inState maps an address to where state has it, which differs under a
	// moved block that is not applied yet.
	inState map[model.Address]model.Address
	stored  map[model.Address]model.Object
	// quiet holds the fingerprints under which an object needs no reading.
	quiet map[identity]string
	// expected holds the secrets that such an object must still have.
	expected map[identity][]string
	// leftAlone holds the objects that are not offered: see Lock.Unmanaged, and heldBy.
	leftAlone map[catalog.Key]bool
	heldBy    map[string]model.Address
	// orphans are in state alone, as after a sync on another branch.
	orphans []model.Address

	inv *discover.Inventory
	// unmanaged are the live objects that no address holds.
	unmanaged []*export.Live
}

type identity struct{ resourceType, region, id string }

func identityOf(o *catalog.Object) identity { return identity{o.Type.Name, o.Region, o.ID} }

type presence int

const (
	unbound presence = iota // it has no object, and never had one
	present
	gone
	unknown
)

// member is a resource that the folder manages or is about to.
type member struct {
	addr   model.Address
	typ    *catalog.Type
	region string
	// base is nil if the resource was never agreed with the cloud, and code if
	// the user has removed it.
	base, code *model.Resource
	entry      project.Entry
	// stateID is the id that state holds, or "".
	stateID string
	// importID is the id that an import block gives it, or "".
	importID string
	secrets  secretsReview

	presence presence
	// why explains unknown.
	why    string
	object *catalog.Object
	// live is nil unless the provider read the object in this run.
	live *export.Live
	// inState reports whether object is the one that state holds.
	inState bool
}

// agrees reports whether state holds the object that the lock file names.
func (m *member) agrees() bool {
	return m.stateID != "" && m.stateID == cmp.Or(m.entry.StateID, m.entry.ID)
}

// New follows the user's moved blocks, and finds what the folder manages.
func New(f Folder) (*Run, error) {
	r := &Run{
		Folder: f, byAddress: map[model.Address]*member{}, inState: map[model.Address]model.Address{},
		stored: map[model.Address]model.Object{}, quiet: map[identity]string{}, leftAlone: map[catalog.Key]bool{}, heldBy: map[string]model.Address{},
		expected: map[identity][]string{},
	}
	if len(f.Code.Moves) > 0 {
		f.Lock.Rename(f.Code.Moves)
	}
	addresses := f.State.Addresses()
	moves, err := f.Code.Follow(addresses)
	if err != nil {
		return nil, err
	}
	for _, at := range addresses {
		if to, moved := moves[at]; moved && !f.State.Has(to) {
			r.inState[to] = at
		} else {
			r.inState[at] = at
		}
	}
	base, code := f.Lock.Cloud().ByAddress(), f.Code.Estate.ByAddress()
	all := maps.Clone(code)
	maps.Copy(all, base)
	released := f.Code.Released()
	for _, addr := range slices.SortedFunc(maps.Keys(all), model.Address.Compare) {
		switch {
		case addr.Module != "":
			// Its code is out of sight from now on, and its state entry keeps it from being offered.
		case released[addr.Block()] && code[addr] == nil:
			f.Lock.Unmanaged = append(f.Lock.Unmanaged, r.unmanagedOf(addr, nil))
		default:
			r.admit(addr, base[addr], code[addr])
		}
	}
	for addr, block := range f.Code.Imports() {
		if m := r.byAddress[addr]; m != nil {
			m.importID = block.ID
		}
	}
	for addr, at := range r.inState {
		if r.byAddress[addr] == nil && state.IsOCI(addr) {
			entry, _ := f.State.Get(at)
			if r.heldBy[entry.Object()] = addr; f.Code.Lacks(addr) && !released[addr.Block()] {
				r.orphans = append(r.orphans, addr)
			}
		}
	}
	for _, u := range slices.Concat(f.Lock.Unmanaged, f.Elsewhere) {
		r.leftAlone[catalog.KeyOf(u.Type, u.Region, u.ID)] = true
	}
	return r, nil
}

func (r *Run) admit(addr model.Address, base, code *model.Resource) {
	m := &member{addr: addr, typ: r.Catalog.Type(addr.Type), base: base, code: code, region: cmp.Or(base, code).Region}
	if entry := r.Lock.Entries[addr]; entry != nil {
		m.entry = *entry
	}
	if at, ok := r.inState[addr]; ok {
		m.stateID = r.State.ID(at)
	}
	// What has left both code and state is no longer managed, whatever the lock file says.
	if m.typ == nil || r.Schemas(addr.Type) == nil || code == nil && m.stateID == "" {
		return
	}
	r.members, r.byAddress[addr] = append(r.members, m), m
	r.reviewSecrets(m)
	if m.agrees() && base != nil && m.entry.Fingerprint != "" && !m.secrets.unsettled {
		r.quiet[identity{addr.Type, m.region, m.entry.ID}] = m.entry.Fingerprint
	}
}

// Wants reports whether a listed object must be read through the provider. It
// is safe for concurrent use.
func (r *Run) Wants(o *catalog.Object) bool {
	if fingerprint, known := r.quiet[identityOf(o)]; known {
		return fingerprint != o.Fingerprint || !repliesWith(o, r.expected[identityOf(o)])
	}
	return r.whyLeftAlone(o, model.Object{"id": o.ID}) == ""
}

func (r *Run) whyLeftAlone(o *catalog.Object, attributes model.Object) string {
	if r.leftAlone[o.Key()] || r.leftAlone[catalog.KeyOf(o.Type.Name, "", o.ID)] {
		return "left alone by this folder"
	}
	if holder, held := r.heldBy[objectKey(o.Type.Name, attributes)]; held {
		return "already managed as " + holder.String()
	}
	return ""
}

func objectKey(resourceType string, attributes model.Object) string {
	return state.Entry{Address: model.Address{Type: resourceType}, Attributes: attributes}.Object()
}

// attributes returns what state holds for an address, or nil.
func (r *Run) attributes(addr model.Address) model.Object {
	attrs, decoded := r.stored[addr]
	if at, ok := r.inState[addr]; ok && !decoded {
		entry, _ := r.State.Get(at)
		attrs, r.stored[addr] = entry.Attributes, entry.Attributes
	}
	return attrs
}

// valueOf returns the attribute that a reference names.
func valueOf(attributes model.Object, ref model.Ref) any {
	return model.Get(attributes, strings.NewReplacer("[", ".", "]", "").Replace(ref.Attr))
}
