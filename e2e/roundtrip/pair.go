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
	for pairRound(from, to, leaveTies) || pairRound(from, to, breakOneTie) {
	}
	return from, to
}

// tieRule says what becomes of an object that several candidates are equally near to.
type tieRule int

const (
	leaveTies tieRule = iota
	// breakOneTie takes the first candidate and ends the round, since one pair may settle others.
	breakOneTie
)

// pairRound pairs each two objects that are nearest to each other.
func pairRound(from, to *tenancy, ties tieRule) (paired bool) {
	targets := to.unpaired()
	sources := from.unpaired()
	for _, a := range from.objects {
		key, ready := a.key()
		if a.counterpart != nil || !ready {
			continue
		}
		b := nearest(a, targets[key], ties)
		if b == nil || nearest(b, sources[key], ties) != a {
			continue
		}
		a.counterpart = b
		b.counterpart = a
		paired = true
		if ties == breakOneTie {
			break
		}
	}
	return paired
}

func (t *tenancy) unpaired() map[string][]*object {
	groups := map[string][]*object{}
	for _, o := range t.objects {
		if key, ready := o.key(); o.counterpart == nil && ready {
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
	return key + " " + o.parent.label(), o.parent.counterpart != nil
}

// nearest returns the unpaired candidate that differs least from an object, or nil if that is not clear.
func nearest(o *object, candidates []*object, ties tieRule) *object {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c *object) bool { return c.counterpart != nil })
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
	if len(best) == 0 || len(best) > 1 && ties == leaveTies {
		return nil
	}
	return best[0]
}

// traits are an object's settings, and the paired objects that link to it.
func (o *object) traits() map[string]string {
	traits := o.flatten(whilePairing)
	for _, user := range o.users {
		if user.counterpart != nil {
			traits["linked from "+user.label()] = "yes"
		}
	}
	return traits
}

// label is the same for the two objects of a pair, and for no other.
func (o *object) label() string {
	if o.counterpart == nil {
		return "unpaired " + o.title
	}
	first := o
	if o.tenancy.isTarget {
		first = o.counterpart
	}
	return fmt.Sprintf("%s #%d", first.title, first.number)
}
