package bind

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Holding is a way in which an object is held.
type Holding int

// The holdings.
const (
	// InState is an entry of the folder's state, in any module.
	InState Holding = iota + 1
	// Deposed is an object of that state which the next apply destroys.
	Deposed
	// Importing is the target of an import block.
	Importing
	// InWorkspace is an entry in another workspace of the same backend.
	InWorkspace
	// InPart belongs to another part of a split export.
	InPart
	// Skipped belongs to a state that --skip-state named.
	Skipped
	// InStack belongs to a Resource Manager stack.
	InStack
	// Forgotten was given up by the user. It belongs to nobody, but is not offered again.
	Forgotten
)

// Holder is what has an object.
type Holder struct {
	Holding Holding
	// Address is not known for Skipped, InStack and Forgotten.
	Address model.Address
	// Where names the workspace or the part, or is the OCID of the stack.
	Where string
}

// String says why the object is not free.
func (h Holder) String() string {
	switch h.Holding {
	case Deposed:
		return fmt.Sprintf("a deposed object of %s, so the next apply destroys it", h.Address)
	case InWorkspace:
		return fmt.Sprintf("already managed as %s in workspace %s", h.Address, h.Where)
	case InPart:
		return fmt.Sprintf("already managed as %s in part %s", h.Address, h.Where)
	case Skipped:
		return "managed by a state that --skip-state names"
	case InStack:
		return "managed by a Resource Manager stack"
	case Forgotten:
		return "left alone by this folder"
	}
	return "already managed as " + h.Address.String()
}

// Excludes reports whether binding the object at an address would give it a second one.
func (h Holder) Excludes(addr model.Address) bool {
	switch h.Holding {
	case InState, Importing:
		return h.Address != addr
	case Deposed, InWorkspace, InPart, Skipped, InStack:
		return true
	}
	return false
}

// Claims are all that can hold an object or an address. Each field may be empty.
type Claims struct {
	// State is the folder's, and Locator knows its regions.
	State   *state.State
	Locator *Locator
	// Imports are the objects that import blocks name, by their targets.
	Imports map[model.Address]*catalog.Object
	// Workspaces are the backend's other states, by name.
	Workspaces map[string]*state.State
	// Parts are the lock files of the other parts of a split export, by name.
	Parts     map[string]*project.Lock
	Unmanaged []project.Unmanaged
	// Retired are the addresses that moved and removed blocks take objects from.
	Retired []model.Address
}

// Holders is the one index of who holds what. An object that it has gets no
// second address, and an address that it has gets no new object.
type Holders struct {
	objects map[catalog.Key]Holder
	// deposed is a part of objects.
	deposed map[catalog.Key]Holder
	labels  map[label]bool
}

// label is what tells a resource from the others of its type, in either layout.
type label struct{ resourceType, name string }

// NewHolders indexes the claims. Where two have one object, the folder's own comes first.
func NewHolders(c Claims) *Holders {
	h := &Holders{objects: map[catalog.Key]Holder{}, deposed: map[catalog.Key]Holder{}, labels: map[label]bool{}}
	if c.State != nil {
		h.addState(c.State, c.Locator, Holder{Holding: InState})
		c.Retired = slices.Concat(c.Retired, c.State.Addresses())
	}
	for addr, o := range c.Imports {
		h.add(o.Key(), Holder{Holding: Importing, Address: addr})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Workspaces)) {
		h.addState(c.Workspaces[name], c.Locator.For(c.Workspaces[name]), Holder{Holding: InWorkspace, Where: name})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Parts)) {
		for addr, entry := range c.Parts[name].Entries {
			h.add(catalog.KeyOf(addr.Type, entry.Region, entry.ID), Holder{Holding: InPart, Address: addr, Where: name})
		}
		// Each part reads the stacks for itself, and the other's record may be older.
		isOfStack := func(u project.Unmanaged) bool { return u.Stack != "" }
		theirs := slices.DeleteFunc(slices.Clone(c.Parts[name].Unmanaged), isOfStack)
		c.Unmanaged = slices.Concat(c.Unmanaged, theirs)
	}
	h.addUnmanaged(c.Unmanaged)
	for _, addr := range c.Retired {
		if addr.Module == "" {
			h.labels[label{addr.Type, addr.Label()}] = true
		}
	}
	return h
}

func (h *Holders) add(key catalog.Key, holder Holder) {
	if _, held := h.objects[key]; !held && key.ID != "" {
		h.objects[key] = holder
	}
	if h.objects[key].Holding == Deposed {
		h.deposed[key] = h.objects[key]
	}
}

func (h *Holders) addUnmanaged(all []project.Unmanaged) {
	for _, u := range all {
		holder := Holder{Holding: Forgotten}
		if u.Stack != "" {
			holder = Holder{Holding: InStack, Where: u.Stack}
		} else if u.Reason == project.Skipped {
			holder.Holding = Skipped
		}
		h.add(catalog.KeyOf(u.Type, u.Region, u.ID), holder)
	}
}

// Leaving returns the index with further objects that are left alone.
func (h *Holders) Leaving(unmanaged []project.Unmanaged) *Holders {
	more := h.with(nil)
	more.addUnmanaged(unmanaged)
	return more
}

func (h *Holders) addState(s *state.State, locator *Locator, holder Holder) {
	for _, addr := range s.Addresses() {
		holder.Address = addr
		// Most IDs say all, which spares decoding the entry.
		if id := s.ID(addr); strings.HasPrefix(id, "ocid1.") && locator.typeOf(addr.Type).ImportID == "{id}" {
			h.add(catalog.KeyOf(addr.Type, "", id), holder)
			continue
		}
		entry, _ := s.Get(addr)
		for _, key := range locator.Keys(entry) {
			h.add(key, holder)
		}
	}
	if holder.Holding == InState {
		holder.Holding = Deposed
	}
	for _, entry := range s.Deposed() {
		holder.Address = entry.Address
		for _, key := range locator.Keys(entry) {
			h.add(key, holder)
		}
	}
}

// Of returns what holds an object, if anything does.
func (h *Holders) Of(o *catalog.Object) (Holder, bool) {
	if holder, held := h.objects[o.Key()]; held {
		return holder, true
	}
	// A lock file's record may lack the region.
	holder, held := h.objects[catalog.KeyOf(o.Type.Name, "", o.ID)]
	return holder, held
}

// Why says what holds an object, or is "".
func (h *Holders) Why(o *catalog.Object) string {
	if holder, held := h.Of(o); held {
		return holder.String()
	}
	return ""
}

// LabelTaken reports whether a new resource must do without a label.
func (h *Holders) LabelTaken(resourceType, name string) bool {
	return h.labels[label{resourceType, name}]
}

// with returns the index with further holders, which outrank its own.
func (h *Holders) with(more map[catalog.Key]Holder) *Holders {
	objects := maps.Clone(h.objects)
	maps.Copy(objects, more)
	return &Holders{objects: objects, deposed: h.deposed, labels: h.labels}
}

// Unmanaged lists what another state holds, for the lock file of a folder that leaves it alone.
func Unmanaged(other *state.State, locator *Locator) (held []project.Unmanaged) {
	for _, entry := range other.Entries() {
		t := locator.typeOf(entry.Address.Type)
		if t.List == nil {
			continue
		}
		for _, key := range locator.Keys(entry) {
			skipped := project.Unmanaged{Type: key.Type, Region: key.Region, ID: key.ID, Reason: project.Skipped}
			held = append(held, skipped)
		}
	}
	return held
}
