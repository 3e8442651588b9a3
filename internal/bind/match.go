package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

// Want is a resource without an object.
type Want struct {
	// Key is unique among the wants.
	Key string
	// Object has the type and the region, and the ID that the resource had, if any.
	Object *catalog.Object
	// Attributes are those of its stale entry, or those that its code would create.
	Attributes model.Object
	// CodeStays says that the code will not follow the object, and so describes the one
	// that is meant. Another CIDR then rules out a namesake, and an object of any
	// name fits if OCI would refuse to create a second one beside it.
	CodeStays bool
	// Withheld is why it must not be bound to the object that fits it.
	Withheld string
	// Unseen is why its own object may still exist.
	Unseen string
}

// Found is the outcome for one want. With no field set, nothing fits it.
type Found struct {
	Live     *export.Live
	Evidence []string
	Doubt    *Doubt
	// Deposed says that a namesake exists, which the next apply destroys.
	Deposed string
}

// Matches is the outcome for all.
type Matches struct {
	// Found is by the wants' keys.
	Found map[string]Found
	// Unclaimed are the candidates that belong to no want, and could not turn out to.
	Unclaimed []*export.Live
}

// Match finds the object of each want among candidates that nothing holds. binds
// are the user's own choices, from a want's key to an ID. The schemas must know
// defaults and replacements, as the embedded ones do.
func Match(
	schemas schema.Source, wants []Want, candidates []live.Observation, binds map[string]string,
) (Matches, error) {
	var wanted, offered []item
	var unreadIDs []string
	unread := slices.DeleteFunc(slices.Clone(candidates), func(c live.Observation) bool {
		return !c.Unread() || c.Object.Fate == catalog.Unsupported
	})
	for _, w := range wants {
		i := w.item(schemas)
		if rival := unreadRival(w.Object, i.Name, unread); rival != nil && i.Unseen == "" {
			i.Unseen = fmt.Sprintf("%s may be its object, but cannot be read: %s", rival.Object.ID, rival.Why)
			unreadIDs = append(unreadIDs, rival.Object.ID)
		}
		wanted = append(wanted, i)
	}
	lives := map[string]*export.Live{}
	for _, c := range candidates {
		if c.Live == nil {
			continue
		}
		i := describe(c.Object, schemas(c.Object.Type.Name), c.Object.ID, c.Live.State)
		// An ID that is made of names, such as a bucket's, is unique only in its region.
		if lives[i.Key] != nil {
			i.Key += " in " + c.Object.Region
		}
		offered = append(offered, i)
		lives[i.Key] = c.Live
	}

	m, err := matchItems(wanted, offered, unreadIDs, binds)
	if err != nil {
		return Matches{}, err
	}
	matches := Matches{Found: make(map[string]Found, len(wants))}
	for key, found := range m.pairs {
		matches.Found[key] = Found{Live: lives[found.Key], Evidence: found.Evidence}
	}
	for key, doubt := range m.doubts {
		matches.Found[key] = Found{Doubt: &doubt}
	}
	for _, i := range offered {
		if m.taken[i.Key] == "" && !m.contested[i.Key] {
			matches.Unclaimed = append(matches.Unclaimed, lives[i.Key])
		}
	}
	return matches, nil
}

func (w Want) item(schemas schema.Source) item {
	i := describe(w.Object, schemas(w.Object.Type.Name), w.Key, w.Attributes)
	i.Withheld = w.Withheld
	i.Unseen = w.Unseen
	if !w.CodeStays {
		i.Unique = nil
		i.Ranges = nil
	}
	return i
}

// unreadRival returns an object that could not be read and may have a want's name, or nil.
// A listed object's name can have its parent's before it.
func unreadRival(want *catalog.Object, name string, unread []live.Observation) *live.Observation {
	for i, c := range unread {
		sameType := c.Object.Type.Name == want.Type.Name && c.Object.Region == want.Region
		if sameType && (c.Object.Name == "" || strings.Contains(c.Object.Name, name)) {
			return &unread[i]
		}
	}
	return nil
}
