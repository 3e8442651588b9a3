package bind

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// item describes, for matching, either a resource that wants an object (its own
// is gone, or it never had one) or a live object that nothing holds.
type item struct {
	// Key is unique among all items: the address of a wanted resource, the ID
	// of a live object.
	Key string
	// Aliases are other names by which links and --bind may refer to the item:
	// the IDs that a wanted resource had, a live object's OCID where Key is a
	// composite ID.
	Aliases []string
	// TakesOver is set for an item that only configures a part of another, as an export set does of a mount target.
	TakesOver bool

	Type, Region string
	// Name is empty for an object that is known by what it joins or says: an
	// attachment, an assignment, a rule, a VCN's default route table.
	Name string
	// Place holds the values that identify the item together with its name.
	Place links
	// Unique holds the values that OCI lets only one object have, whatever its name.
	Unique []links
	// Marks identify an object whatever its name or place, such as {"boot volume": OCID}.
	Marks map[string]string
	// Ranges are the item's CIDR blocks. Two items that share none are not the same, whatever their names.
	Ranges []string

	// Withheld is why a wanted item must not be bound to the object that fits it.
	Withheld string
	// Unseen is why a wanted item's object may exist unseen, so that only the user can choose another.
	Unseen string
}

// links are values in a fixed order. One that refers to another item is its key or an alias.
type links struct {
	Values []string
	// Basis names the attributes that the values came from, for the evidence.
	Basis []string
}

// pair is the live object that was found for a wanted resource.
type pair struct {
	Key      string
	Evidence []string
}

// Doubt is why a wanted resource was left unbound although its object may exist.
type Doubt struct {
	// Candidates is empty where the doubt is about a resource that it depends on.
	Candidates []string
	Reason     string
	// Unseen means that something could not be read. Otherwise the choice is the user's.
	Unseen bool
}

// matcher pairs wanted items with live ones. A wanted item that ends up in
// neither pairs nor doubts has no live object.
type matcher struct {
	pairs  map[string]pair
	doubts map[string]Doubt
	// contested holds the live objects that may yet belong to a doubted
	// resource. To take one for new could give it two addresses.
	contested map[string]bool

	wanted, live map[string]item   // by key and by alias
	taken        map[string]string // live key to wanted key
	wholeOf      map[string]string // key of a live item that takes over a part, to the key of the whole
}

// matchItems finds the live object of each wanted resource: by binds (wanted key
// to live key or alias), by marks, by what can exist only once, and then by name
// and place. Parents go first, so that their dependants follow. It never chooses
// between two candidates. The objects in unread may belong to an Unseen item.
func matchItems(wanted, live []item, unread []string, binds map[string]string) (*matcher, error) {
	m := &matcher{
		pairs:     map[string]pair{},
		doubts:    map[string]Doubt{},
		contested: map[string]bool{},
		wanted:    byName(wanted),
		live:      byName(live),
		taken:     map[string]string{},
	}
	m.wholeOf = wholesOfParts(live, m.live)
	for _, id := range unread {
		m.contested[id] = true
	}
	if err := m.bind(binds); err != nil {
		return nil, err
	}
	m.pairBy(wanted, group(live, item.marks), item.marks)

	unique := group(live, func(i item) []identity { return i.uniqueIdentities(m.liveKey) })
	named := group(live, func(i item) []identity { return i.namedIdentity(m.liveKey) })
	for _, level := range m.levels(wanted) {
		level = slices.DeleteFunc(level, m.inheritsDoubt)
		m.pairBy(level, unique, func(i item) []identity { return i.uniqueIdentities(m.follow) })
		m.pairBy(level, named, func(i item) []identity { return i.namedIdentity(m.follow) })
		for _, i := range level {
			if i.Unseen != "" && !m.settled(i) {
				m.doubts[i.Key] = Doubt{Reason: i.Unseen, Unseen: true}
			}
		}
	}
	m.contestDependants(live)
	return m, nil
}

func byName(items []item) map[string]item {
	index := make(map[string]item, len(items))
	for _, i := range items {
		for _, alias := range i.Aliases {
			index[alias] = i
		}
	}
	for _, i := range items {
		index[i.Key] = i
	}
	delete(index, "")
	return index
}

func wholesOfParts(items []item, byKey map[string]item) map[string]string {
	wholes := map[string]string{}
	for _, i := range items {
		for _, alias := range i.Aliases {
			if part := byKey[alias]; part.TakesOver && part.Key != i.Key {
				wholes[part.Key] = i.Key
			}
		}
	}
	return wholes
}

// identity is one way to recognise an item.
type identity struct {
	key      string
	evidence string
	// byName says that other objects can have the same, so that evidence against it counts.
	byName bool
}

func group(items []item, identities func(item) []identity) map[string][]string {
	groups := map[string][]string{}
	for _, i := range items {
		for _, id := range identities(i) {
			groups[id.key] = append(groups[id.key], i.Key)
		}
	}
	return groups
}

func (i item) marks() (out []identity) {
	for _, name := range slices.Sorted(maps.Keys(i.Marks)) {
		if mark := name + " " + i.Marks[name]; i.Marks[name] != "" {
			out = append(out, identity{key: i.Type + "\x00" + mark, evidence: "same " + mark})
		}
	}
	return out
}

func (i item) keyOf(name string, values []string, resolve func(string) string) string {
	parts := []string{i.Type, i.Region, name}
	for _, value := range values {
		parts = append(parts, resolve(value))
	}
	return strings.Join(parts, "\x00")
}

func (i item) uniqueIdentities(resolve func(string) string) (out []identity) {
	for _, unique := range i.Unique {
		basis := strings.Join(unique.Basis, ", ")
		out = append(out, identity{
			key:      i.keyOf(basis, unique.Values, resolve),
			evidence: "same type, " + basis + ", which only one object can have",
		})
	}
	return out
}

func (i item) namedIdentity(resolve func(string) string) []identity {
	same := []string{"same type"}
	if i.Name != "" {
		same = append(same, fmt.Sprintf("name %q", i.Name))
	}
	evidence := strings.Join(append(same, i.Place.Basis...), ", ")
	return []identity{{key: i.keyOf(i.Name, i.Place.Values, resolve), evidence: evidence, byName: true}}
}

// liveKey returns the key of the live item that a reference leads to. Code may name a part by
// its own resource or by the whole, so both lead to the whole.
func (m *matcher) liveKey(ref string) string {
	key := cmp.Or(m.live[ref].Key, ref)
	return cmp.Or(m.wholeOf[key], key)
}

// follow turns a wanted item's reference into what a live object would hold.
func (m *matcher) follow(ref string) string {
	if found, ok := m.pairs[m.wanted[ref].Key]; ok {
		return m.liveKey(found.Key)
	}
	return m.liveKey(ref)
}

func (m *matcher) accept(wanted item, live string, evidence []string) {
	if wanted.Withheld != "" {
		m.doubt(wanted, Doubt{Candidates: []string{live}, Reason: wanted.Withheld})
		return
	}
	m.pairs[wanted.Key] = pair{live, evidence}
	m.taken[live] = wanted.Key
}

func (m *matcher) doubt(wanted item, doubt Doubt) {
	slices.Sort(doubt.Candidates)
	m.doubts[wanted.Key] = doubt
	for _, key := range doubt.Candidates {
		m.contested[key] = true
	}
}

func (m *matcher) bind(binds map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(binds)) {
		want := m.wanted[key]
		found := m.live[binds[key]]
		switch {
		case want.Key == "":
			return fmt.Errorf("--bind %s: no resource at that address is without its object; check the address", key)
		case found.Key == "":
			return fmt.Errorf("--bind %s: %s is not a live object that nothing manages; check the ID", key, binds[key])
		case found.Type != want.Type:
			return fmt.Errorf("--bind %s: %s is of type %s, not %s", key, found.Key, found.Type, want.Type)
		case found.Region != want.Region:
			return fmt.Errorf("--bind %s: %s is in %s, and the resource in %s",
				key, found.Key, found.Region, want.Region)
		case m.taken[found.Key] != "":
			return fmt.Errorf("--bind gives %s to both %s and %s; one object can have only one address",
				found.Key, m.taken[found.Key], key)
		}
		m.accept(want, found.Key, []string{"named by --bind"})
	}
	return nil
}

// pairBy binds each unsettled item that shares an identity with just one free
// object, and with no other item.
func (m *matcher) pairBy(items []item, live map[string][]string, identities func(item) []identity) {
	items = slices.DeleteFunc(slices.Clone(items), m.settled)
	rivals := group(items, identities)
	for _, i := range items {
		for _, id := range identities(i) {
			free := slices.DeleteFunc(slices.Clone(live[id.key]), func(key string) bool { return m.taken[key] != "" })
			if len(free) > 0 && !m.settled(i) {
				m.choose(i, id, free, rivals[id.key])
			}
		}
	}
}

// choose takes the free objects that have an identity, and the wanted items that have it, this one included.
func (m *matcher) choose(wanted item, id identity, free, rivals []string) {
	isRuledOut := func(key string) bool { return id.byName && contradicts(wanted, m.live[key]) }
	fitting := slices.DeleteFunc(slices.Clone(free), isRuledOut)
	switch {
	case wanted.Unseen != "" && id.byName:
		m.doubt(wanted, Doubt{Candidates: free, Reason: wanted.Unseen, Unseen: true})
	case len(fitting) == 0:
		reason := fmt.Sprintf("a live object has its name, but the CIDR %s where the code has %s",
			strings.Join(m.live[free[0]].Ranges, ", "), strings.Join(wanted.Ranges, ", "))
		m.doubt(wanted, Doubt{Candidates: free, Reason: reason})
	case len(fitting) > 1:
		m.doubt(wanted, Doubt{Candidates: fitting, Reason: fmt.Sprintf("%d live objects fit it", len(fitting))})
	case len(rivals) > 1 || m.contested[fitting[0]]:
		m.doubt(wanted, Doubt{Candidates: fitting, Reason: "one live object fits it, and another resource too"})
	default:
		m.accept(wanted, fitting[0], append([]string{id.evidence}, m.followed(wanted)...))
	}
}

func contradicts(wanted, live item) bool {
	shared := slices.ContainsFunc(wanted.Ranges, func(cidr string) bool { return slices.Contains(live.Ranges, cidr) })
	return len(wanted.Ranges) > 0 && len(live.Ranges) > 0 && !shared
}

// followed names the wanted items on whose objects an item's own depends.
func (m *matcher) followed(i item) (evidence []string) {
	for _, ref := range i.Place.Values {
		if other, ok := m.wanted[ref]; ok && other.Key != i.Key {
			evidence = append(evidence, "follows "+other.Key)
		}
	}
	return slices.Compact(evidence)
}

func (m *matcher) settled(i item) bool {
	_, paired := m.pairs[i.Key]
	_, doubted := m.doubts[i.Key]
	return paired || doubted
}

// levels groups the items so that each comes after those it needs.
func (m *matcher) levels(items []item) (levels [][]item) {
	depths := map[string]int{}
	var depth func(item) int
	depth = func(i item) int {
		if _, seen := depths[i.Key]; !seen {
			depths[i.Key] = 0
			for _, ref := range i.Place.Values {
				if other, ok := m.wanted[ref]; ok {
					depths[i.Key] = max(depths[i.Key], depth(other)+1)
				}
			}
		}
		return depths[i.Key]
	}
	for _, i := range items {
		d := depth(i)
		for len(levels) <= d {
			levels = append(levels, nil)
		}
		levels[d] = append(levels[d], i)
	}
	return levels
}

// inheritsDoubt leaves an item unbound if its parent is, and reports whether it did.
func (m *matcher) inheritsDoubt(i item) bool {
	for _, ref := range i.Place.Values {
		other := m.wanted[ref].Key
		if doubt, doubted := m.doubts[other]; doubted && !m.settled(i) {
			m.doubts[i.Key] = Doubt{Reason: "it follows " + other + ", which is not bound yet", Unseen: doubt.Unseen}
			return true
		}
	}
	return false
}

// contestDependants keeps the children of a contested object from being taken for new.
func (m *matcher) contestDependants(live []item) {
	isContested := func(ref string) bool { return m.contested[m.liveKey(ref)] }
	for grown := len(m.contested) > 0; grown; {
		grown = false
		for _, i := range live {
			if !m.contested[i.Key] && m.taken[i.Key] == "" && slices.ContainsFunc(i.Place.Values, isContested) {
				m.contested[i.Key] = true
				grown = true
			}
		}
	}
}
