package catalog

import (
	"fmt"

	"github.com/tfsync/tfsync/internal/model"
)

// mostMembers is how many group members one reply of an identity domain can hold.
// A call whose reply would hold more fails, whether it is for one group or a page of them.
const mostMembers = 10_000

// groupMembers finds the members of a domain's groups, which are listed without them.
type groupMembers struct {
	// all is the list of groups with their members. It saves a call for each group where it works.
	all *List
	// get is the call for one group, without arguments.
	get Call
}

// of returns a group's members, for its fingerprint.
func (g groupMembers) of(s Scan, o *Object) []any {
	if item := first(s.Where(g.all, "id", o.Text("id"))); item != nil {
		return []any{item.Doc["members"]}
	}
	return []any{s.Get(g.asking(onRequest), o.Item)["members"]}
}

// tooMany reports whether a group has more members than one reply can hold.
func (g groupMembers) tooMany(s Scan, o *Object) bool {
	if first(s.Where(g.all, "id", o.Text("id"))) != nil || s.Try(g.asking(onRequest), o.Item) != nil {
		return false
	}
	// The failure may have had another cause.
	next := s.Try(g.asking(fmt.Sprintf("Attributes=members[startIndex=%d&count=1]", mostMembers+1)), o.Item)
	return len(model.List(next, "members")) > 0
}

func (g groupMembers) asking(what string) Call {
	return Call{Op: g.get.Op, Args: []string{"Host={^url}", "GroupId={id}", what}}
}

// extend gives the type of groups its hooks. The provider reads all the members
// in one call, and an update would remove those that it had not read.
func (g groupMembers) extend(t *Type) *Type {
	const fact = "tooManyMembers"
	owner := t.Owner
	t.Owner = func(s Scan, o *Object) string {
		name := owner(s, o)
		if name == "" {
			o.Facts[fact] = g.tooMany(s, o)
		}
		return name
	}
	t.Beyond = func(o *Object) string {
		if o.Facts[fact] == true {
			return "a group of more than 10,000 members, which the provider cannot read"
		}
		return ""
	}
	t.Covers = g.of
	return t
}
