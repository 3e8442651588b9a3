package state

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// Entry is an object at one address.
type Entry struct {
	Address model.Address
	// Provider names the provider configuration: see ProviderConfig.
	Provider      string
	SchemaVersion int64
	Attributes    model.Object
	// Private is the provider's own data.
	Private []byte
	// Sensitive holds the paths that plans must not print.
	Sensitive []model.Path
	// Dependencies order a later destroy: see DependenciesOf.
	Dependencies []string
	// Tainted makes the next apply replace the object.
	Tainted bool
}

// ProviderConfig is how state names a root module's provider configuration,
// from the provider's full source address and an alias, which may be "".
func ProviderConfig(source, alias string) string {
	return strings.TrimSuffix("provider["+model.Quote(source)+"]."+alias, ".")
}

// AliasIn returns the alias of a provider configuration as state names it, or "".
func AliasIn(provider string) string {
	_, alias, _ := strings.Cut(provider[max(strings.LastIndex(provider, "provider["), 0):], "].")
	return alias
}

// DependenciesOf returns the blocks that a resource refers to, as state lists them.
func DependenciesOf(r *model.Resource) []string {
	var blocks []string
	for _, to := range r.References() {
		if to.Block() != r.Address.Block() {
			blocks = append(blocks, to.Block().String())
		}
	}
	slices.Sort(blocks)
	return slices.Compact(blocks)
}

// Addresses returns every managed address, of any provider, sorted.
func (s *State) Addresses() []model.Address {
	return slices.SortedFunc(maps.Keys(s.current), model.Address.Compare)
}

// Has reports whether an address holds an object.
func (s *State) Has(addr model.Address) bool {
	_, ok := s.current[addr]
	return ok
}

// ID returns the id attribute at an address, or "". For some types that is not
// the import ID.
func (s *State) ID(addr model.Address) string {
	return get[struct{ ID string }](s.current[addr], "attributes").ID
}

// Provider returns the provider configuration of an address, or that of its
// block where the address holds nothing, or "".
func (s *State) Provider(addr model.Address) string {
	// OpenTofu records it by instance where a provider has for_each.
	if own := get[string](s.current[addr], "provider"); own != "" {
		return own
	}
	return get[string](s.blocks[addr.Block()], "provider")
}

// Get decodes the entry at an address.
func (s *State) Get(addr model.Address) (Entry, bool) {
	f, ok := s.current[addr]
	if !ok {
		return Entry{}, false
	}
	return s.entry(addr, f), true
}

// Deposed returns the objects that a replacement has set aside, sorted. The next
// apply destroys them.
func (s *State) Deposed() (entries []Entry) {
	for _, addr := range slices.SortedFunc(maps.Keys(s.deposed), model.Address.Compare) {
		for _, f := range s.deposed[addr] {
			entries = append(entries, s.entry(addr, f))
		}
	}
	return entries
}

func (s *State) entry(addr model.Address, f fields) Entry {
	return Entry{
		Address:       addr,
		Provider:      s.Provider(addr),
		SchemaVersion: get[int64](f, "schema_version"),
		Attributes:    get[model.Object](f, "attributes"),
		Private:       get[[]byte](f, "private"),
		Sensitive:     decodePaths(get[[][]step](f, "sensitive_attributes")),
		Dependencies:  get[[]string](f, "dependencies"),
		Tainted:       get[string](f, "status") == "tainted",
	}
}

// Entries returns every object that the state answers for, deposed ones last.
func (s *State) Entries() (entries []Entry) {
	for _, addr := range s.Addresses() {
		entries = append(entries, s.entry(addr, s.current[addr]))
	}
	return append(entries, s.Deposed()...)
}

// Put binds an entry's address, in place of whatever it held.
func (s *State) Put(e Entry) error {
	old, held := s.Get(e.Address)
	if held && sameEntry(old, e) {
		return nil
	}
	if e.Provider == "" || e.Attributes == nil {
		return fmt.Errorf("the state entry for %s lacks its provider or attributes", e.Address)
	}
	values := map[string]any{
		"schema_version":       e.SchemaVersion,
		"attributes":           e.Attributes,
		"sensitive_attributes": encodePaths(e.Sensitive),
	}
	if len(e.Private) > 0 {
		values["private"] = e.Private
	}
	if len(e.Dependencies) > 0 {
		values["dependencies"] = e.Dependencies
	}
	if e.Tainted {
		values["status"] = "tainted"
	}
	f := fields{}
	maps.Copy(f, s.current[e.Address])
	for _, name := range []string{"private", "dependencies", "status", "attributes_flat"} {
		delete(f, name)
	}
	if old.Attributes["id"] != e.Attributes["id"] {
		delete(f, "identity")
	}
	for name, v := range values {
		var err error
		if f[name], err = json.Marshal(v); err != nil {
			return fmt.Errorf("cannot encode the state entry for %s: %w", e.Address, err)
		}
	}
	s.current[e.Address] = s.place(e.Address, e.Provider, f)
	return nil
}

func sameEntry(a, b Entry) bool {
	return a.Provider == b.Provider && a.SchemaVersion == b.SchemaVersion && a.Tainted == b.Tainted &&
		slices.Equal(a.Private, b.Private) && slices.Equal(a.Dependencies, b.Dependencies) &&
		slices.EqualFunc(a.Sensitive, b.Sensitive, slices.Equal) && reflect.DeepEqual(a.Attributes, b.Attributes)
}

// place makes the block for an address, and returns the instance with its key.
func (s *State) place(addr model.Address, provider string, instance fields) fields {
	b := maps.Clone(s.blocks[addr.Block()])
	if b == nil {
		b = fields{"mode": encode("managed"), "type": encode(addr.Type), "name": encode(addr.Name)}
		if addr.Module != "" {
			b["module"] = encode(addr.Module)
		}
	}
	instance = maps.Clone(instance)
	if strings.HasSuffix(provider, "]") && strings.Count(provider, "[") > 1 {
		instance["provider"] = encode(provider)
	} else {
		delete(instance, "provider")
		b["provider"] = encode(provider)
	}
	s.blocks[addr.Block()] = b
	delete(instance, "index_key")
	if addr.Key != nil {
		instance["index_key"] = encode(addr.Key)
	}
	return instance
}

func encode(v any) json.RawMessage {
	raw, _ := json.Marshal(v) // strings, ints and what is JSON already always encode
	return raw
}

// Remove forgets the object at an address. Deposed objects stay, since Terraform
// has yet to destroy them.
func (s *State) Remove(addr model.Address) { delete(s.current, addr) }

// Move gives an object, and any that it deposed, another address.
func (s *State) Move(from, to model.Address) error {
	switch {
	case !s.Has(from):
		return fmt.Errorf("cannot move %s: the state does not hold it", from)
	case s.Has(to):
		return fmt.Errorf("cannot move %s to %s: the state holds both; remove one with `terraform state rm`", from, to)
	}
	provider := s.Provider(from)
	s.current[to] = s.place(to, provider, s.current[from])
	for _, instance := range s.deposed[from] {
		s.deposed[to] = append(slices.Clip(s.deposed[to]), s.place(to, provider, instance))
	}
	delete(s.current, from)
	delete(s.deposed, from)
	return nil
}

// object returns text that is the same for two entries of the OCI provider just
// when they hold the same cloud object.
func (e Entry) object() string {
	id := model.Text(e.Attributes, "id")
	// A VCN's default route table can be managed under either of two types.
	key := strings.Replace(e.Address.Type, "_default_", "_", 1) + " " + id
	if strings.HasPrefix(id, "ocid1.") {
		return key
	}
	// Any other ID is unique only under its parent, or in its region.
	var parents []string
	for name, v := range e.Attributes {
		text, _ := v.(string)
		if strings.HasSuffix(name, "_id") && name != "compartment_id" && strings.HasPrefix(text, "ocid1.") {
			parents = append(parents, text)
		}
	}
	if len(parents) == 0 && !strings.Contains(id, "ocid1.") {
		return key + " " + e.Provider
	}
	slices.Sort(parents)
	return key + " " + strings.Join(parents, " ")
}

// IsOCI reports whether an address is a resource of the OCI provider.
func IsOCI(addr model.Address) bool { return strings.HasPrefix(addr.Type, "oci_") }
