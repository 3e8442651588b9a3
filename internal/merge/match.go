package merge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Item describes, for matching, either a resource that wants an object (its own
// is gone, or it never had one) or a live object that nothing manages.
type Item struct {
	// Key is unique among all items: the address of a wanted resource, the ID
	// of a live object.
	Key string
	// Aliases are other names by which Parent, Links and --bind may refer to
	// the item: the IDs that a wanted resource had, a live object's OCID where
	// Key is a composite ID.
	Aliases []string

	Type, Region string
	// Parent is the ID of the object that holds the item (its VCN, else its
	// compartment), or the key or an alias of a wanted item.
	Parent string
	// Name is empty for an object that is known by what it joins or says: an
	// attachment, an assignment, a rule, a VCN's default route table.
	Name string
	// Links are further values that identify the item, in a fixed order. Those
	// that refer to another item are written as Parent is.
	Links []string
	// Basis names the attributes that Links came from, for the evidence.
	Basis []string
	// Marks identify an object whatever its name or place, such as
	// {"boot volume": OCID}.
	Marks map[string]string
	// Withheld is why a wanted item must not be bound to the object that fits it.
	Withheld string
}

// Pair is the live object that was found for a wanted resource.
type Pair struct {
	Key      string
	Evidence []string
}

// Doubt is why a wanted resource was left unbound although its object may exist.
type Doubt struct {
	// Candidates is empty where the doubt is about a resource that it depends on.
	Candidates []string
	Reason     string
}

// Matches is the outcome of Match. A wanted item that is in neither Pairs nor
// Doubts has no live object.
type Matches struct {
	Pairs  map[string]Pair
	Doubts map[string]Doubt
	// Contested holds the live objects that may yet belong to a doubted
	// resource. To take one for new could give it two addresses.
	Contested map[string]bool
}

// Match finds the live object of each wanted resource: by binds (wanted key to
// live key or alias), then by marks, then by type, region, parent and name.
// Parents are matched first, so that their dependants follow. It never chooses
// between two candidates.
func Match(wanted, live []Item, binds map[string]string) (Matches, error) {
	m := matcher{
		Matches: Matches{Pairs: map[string]Pair{}, Doubts: map[string]Doubt{}, Contested: map[string]bool{}},
		wanted:  byName(wanted), live: byName(live), taken: map[string]string{},
	}
	if err := m.bind(binds); err != nil {
		return Matches{}, err
	}
	marked := group(live, Item.marks)
	m.pair(wanted, marked, Item.marks, func(_ Item, mark string) []string {
		return []string{"same " + mark[strings.LastIndexByte(mark, 0)+1:]}
	})
	named := group(live, func(i Item) []string { return []string{i.identity(m.liveKey)} })
	for _, level := range m.levels(wanted) {
		level = slices.DeleteFunc(level, m.inheritsDoubt)
		m.pair(level, named, func(i Item) []string { return []string{i.identity(m.follow)} }, m.evidence)
	}
	m.contestDependants(live)
	return m.Matches, nil
}

type matcher struct {
	Matches
	wanted, live map[string]Item   // by key and by alias
	taken        map[string]string // live key to wanted key
}

func byName(items []Item) map[string]Item {
	index := make(map[string]Item, len(items))
	for _, item := range items {
		for _, alias := range item.Aliases {
			index[alias] = item
		}
	}
	for _, item := range items {
		index[item.Key] = item
	}
	delete(index, "")
	return index
}

func group(items []Item, identities func(Item) []string) map[string][]string {
	groups := map[string][]string{}
	for _, item := range items {
		for _, id := range identities(item) {
			groups[id] = append(groups[id], item.Key)
		}
	}
	return groups
}

func (i Item) marks() (out []string) {
	for _, name := range slices.Sorted(maps.Keys(i.Marks)) {
		if i.Marks[name] != "" {
			out = append(out, i.Type+"\x00"+name+" "+i.Marks[name])
		}
	}
	return out
}

// needs returns the references that are part of the item's identity.
func (i Item) needs() []string { return append([]string{i.Parent}, i.Links...) }

func (i Item) identity(resolve func(string) string) string {
	parts := []string{i.Type, i.Region, i.Name}
	for _, ref := range i.needs() {
		parts = append(parts, resolve(ref))
	}
	return strings.Join(parts, "\x00")
}

func (m *matcher) liveKey(ref string) string { return cmp.Or(m.live[ref].Key, ref) }

// follow turns a wanted item's reference into what a live object would hold.
func (m *matcher) follow(ref string) string {
	if pair, ok := m.Pairs[m.wanted[ref].Key]; ok {
		return pair.Key
	}
	return m.liveKey(ref)
}

func (m *matcher) accept(wanted, live string, evidence []string) {
	if why := m.wanted[wanted].Withheld; why != "" {
		m.Doubts[wanted], m.Contested[live] = Doubt{[]string{live}, why}, true
		return
	}
	m.Pairs[wanted], m.taken[live] = Pair{live, evidence}, wanted
}

func (m *matcher) bind(binds map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(binds)) {
		want, found := m.wanted[key], m.live[binds[key]]
		switch {
		case want.Key == "":
			return fmt.Errorf("--bind %s: no resource at that address is without its object; check the address", key)
		case found.Key == "":
			return fmt.Errorf("--bind %s: %s is not a live object that nothing manages; check the ID", key, binds[key])
		case found.Type != want.Type:
			return fmt.Errorf("--bind %s: %s is of type %s, not %s", key, found.Key, found.Type, want.Type)
		case found.Region != want.Region:
			return fmt.Errorf("--bind %s: %s is in %s, and the resource in %s", key, found.Key, found.Region, want.Region)
		case m.taken[found.Key] != "":
			return fmt.Errorf("--bind gives %s to both %s and %s; one object can have only one address", found.Key, m.taken[found.Key], key)
		}
		m.accept(want.Key, found.Key, []string{"named by --bind"})
	}
	return nil
}

// pair binds each unsettled item that shares an identity with just one free
// object, and with no other item.
func (m *matcher) pair(items []Item, live map[string][]string, identities func(Item) []string, evidence func(Item, string) []string) {
	items = slices.DeleteFunc(slices.Clone(items), m.settled)
	rivals := group(items, identities)
	for _, item := range items {
		for _, id := range identities(item) {
			free := slices.DeleteFunc(slices.Clone(live[id]), func(key string) bool { return m.taken[key] != "" })
			if len(free) == 0 || m.settled(item) {
				continue
			}
			if len(free) == 1 && len(rivals[id]) == 1 && !m.Contested[free[0]] {
				m.accept(item.Key, free[0], evidence(item, id))
				continue
			}
			reason := fmt.Sprintf("%d live objects fit it", len(free))
			if len(free) == 1 {
				reason = "one live object fits it, and another resource too"
			}
			slices.Sort(free)
			m.Doubts[item.Key] = Doubt{free, reason}
			for _, key := range free {
				m.Contested[key] = true
			}
		}
	}
}

func (m *matcher) settled(item Item) bool {
	_, paired := m.Pairs[item.Key]
	_, doubted := m.Doubts[item.Key]
	return paired || doubted
}

// levels groups the items so that each comes after those it needs.
func (m *matcher) levels(items []Item) (levels [][]Item) {
	depths := map[string]int{}
	var depth func(Item) int
	depth = func(item Item) int {
		if _, seen := depths[item.Key]; !seen {
			depths[item.Key] = 0
			for _, ref := range item.needs() {
				if other, ok := m.wanted[ref]; ok {
					depths[item.Key] = max(depths[item.Key], depth(other)+1)
				}
			}
		}
		return depths[item.Key]
	}
	for _, item := range items {
		d := depth(item)
		for len(levels) <= d {
			levels = append(levels, nil)
		}
		levels[d] = append(levels[d], item)
	}
	return levels
}

func (m *matcher) inheritsDoubt(item Item) bool {
	for _, ref := range item.needs() {
		other := m.wanted[ref].Key
		if _, doubted := m.Doubts[other]; doubted && !m.settled(item) {
			m.Doubts[item.Key] = Doubt{Reason: "it follows " + other + ", which is not bound yet"}
			return true
		}
	}
	return false
}

func (m *matcher) evidence(item Item, _ string) []string {
	same := []string{"type"}
	if item.Name != "" {
		same = append(same, fmt.Sprintf("name %q", item.Name))
	}
	if item.Parent != "" {
		same = append(same, "parent")
	}
	evidence := []string{"same " + strings.Join(append(same, item.Basis...), ", ")}
	for _, ref := range item.needs() {
		if other, ok := m.wanted[ref]; ok {
			evidence = append(evidence, "follows "+other.Key)
		}
	}
	return distinctText(evidence)
}

func (m *matcher) contestDependants(live []Item) {
	for grown := len(m.Contested) > 0; grown; {
		grown = false
		for _, item := range live {
			if !m.Contested[item.Key] && m.taken[item.Key] == "" &&
				slices.ContainsFunc(item.needs(), func(ref string) bool { return m.Contested[m.liveKey(ref)] }) {
				m.Contested[item.Key], grown = true, true
			}
		}
	}
}
