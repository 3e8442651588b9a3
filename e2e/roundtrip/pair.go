package roundtrip

import (
	"fmt"
	"slices"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// pair matches the objects of two tenancies. Candidates have the same kind,
// region, name and parent. Among namesakes the most alike are paired, clear
// cases first, since each pair tells apart those that link to it or from it.
func pair(source, target *ocisim.Sim) (from, to *tenancy) {
	from = read(source)
	to = read(target)
	to.isTarget = true
	from.other = to
	to.other = from
	for pairRound(from, to, false) || pairRound(from, to, true) {
	}
	return from, to
}

// pairRound pairs each two objects that are nearest to each other. With ties
// allowed it stops at the first pair, which may settle others.
func pairRound(from, to *tenancy, ties bool) (paired bool) {
	targets := to.unpaired()
	sources := from.unpaired()
	for _, a := range from.objects {
		key, ready := a.key()
		if a.twin != nil || !ready {
			continue
		}
		b := nearest(a, targets[key], ties)
		if b == nil || nearest(b, sources[key], ties) != a {
			continue
		}
		a.twin = b
		b.twin = a
		paired = true
		if ties {
			break
		}
	}
	return paired
}

func (t *tenancy) unpaired() map[string][]*object {
	groups := map[string][]*object{}
	for _, o := range t.objects {
		if key, ready := o.key(); o.twin == nil && ready {
			groups[key] = append(groups[key], o)
		}
	}
	return groups
}

// key is what paired objects have in common. A child has none until its parent is paired.
func (o *object) key() (key string, ready bool) {
	key = fmt.Sprintf("%T %s %s %s", o.Kind.Model, o.Kind.Path, o.tenancy.meaning(o.Region), o.name)
	if o.parent == nil {
		return key, true
	}
	return key + " " + o.parent.label(), o.parent.twin != nil
}

// nearest returns the unpaired candidate that differs least from an object, or nil if that is not clear.
func nearest(o *object, candidates []*object, ties bool) *object {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *object) bool { return c.twin != nil })
	if len(candidates) == 1 {
		return candidates[0]
	}
	own := o.traits()
	var best []*object
	least := 0
	for _, candidate := range candidates {
		switch distance := len(differences("", own, candidate.traits())); {
		case best == nil || distance < least:
			best = []*object{candidate}
			least = distance
		case distance == least:
			best = append(best, candidate)
		}
	}
	if len(best) == 0 || len(best) > 1 && !ties {
		return nil
	}
	return best[0]
}

// traits are an object's settings, and the paired objects that link to it.
func (o *object) traits() map[string]string {
	traits := o.flatten(false)
	for _, user := range o.users {
		if user.twin != nil {
			traits["linked from "+user.label()] = "yes"
		}
	}
	return traits
}

// label is the same for the two objects of a pair, and for no other.
func (o *object) label() string {
	if o.twin == nil {
		return "unpaired " + o.title
	}
	first := o
	if o.tenancy.isTarget {
		first = o.twin
	}
	return fmt.Sprintf("%s #%d", first.title, first.number)
}
