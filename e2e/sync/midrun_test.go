package sync

import (
	"slices"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// briefChange is made between an object's list and its read, and undone after the run.
type briefChange struct {
	resource, id string
	do, undo     func()
}

// briefly returns a change to one field of an object.
func briefly[T any](c ocisim.Console, resource string, id *string, object any, field *T, value T) briefChange {
	set := func(to T) func() {
		return func() {
			*field = to
			c.Save(object)
		}
	}
	return briefChange{resource: resource, id: *id, do: set(value), undo: set(*field)}
}

// briefChanges adds and removes a rule and a tag, and changes a name, each on another object.
func briefChanges(c ocisim.Console) []briefChange {
	vcn := ocisim.Find[core.Vcn](c, "main")
	list := ocisim.Find[core.SecurityList](c, *vcn.DefaultSecurityListId)
	table := ocisim.Find[core.RouteTable](c, *vcn.DefaultRouteTableId)
	subnet := ocisim.Find[core.Subnet](c, "web")
	volume := ocisim.Find[core.Volume](c, "logs")
	opened := append(slices.Clone(list.IngressSecurityRules), ocisim.IngressTCP(ocisim.Anywhere, 8080))
	tags := map[string]string{"audit": "2027", "passing": "yes"}
	return []briefChange{
		briefly(c, "default_security_list.main", list.Id, list, &list.IngressSecurityRules, opened),
		briefly(c, "default_route_table.main", table.Id, table, &table.RouteRules, []core.RouteRule{}),
		briefly(c, "subnet.web", subnet.Id, subnet, &subnet.FreeformTags, tags),
		briefly(c, "volume.logs", volume.Id, volume, &volume.FreeformTags, map[string]string{}),
		briefly(c, "vcn.main", vcn.Id, vcn, &vcn.DisplayName, new("main-for-now")),
	}
}

// runWith runs a command while brief changes are made, and then undoes them.
func (f folder) runWith(brief []briefChange, command func()) {
	f.T.Helper()
	var checks []func()
	for _, b := range brief {
		checks = append(checks, f.beforeRead(b.id, b.do))
	}
	command()
	for i, b := range brief {
		checks[i]()
		b.undo()
	}
}

func TestChangeBetweenListAndReadIsSeenWhenUndone(t *testing.T) {
	for _, command := range [][]string{{"export"}, {"sync", "--yes"}} {
		t.Run(command[0], func(t *testing.T) {
			f := folder{testbed.New(t, withVolume)}
			if command[0] == "sync" {
				f.run(0, "export")
			}
			// This gives a sync its reason to read each object.
			tagEverything(f.Console)
			brief := briefChanges(f.Console)
			f.runWith(brief, func() { f.run(0, command...) })
			f.wantCode("min = 8080", "passing", "main-for-now", "!network_entity_id")

			var want []string
			for _, b := range brief {
				want = append(want, "changed "+b.resource)
			}
			f.expect("status", 2, want...)
			f.expect("sync --yes", 0, want...)
			f.wantCode("!8080", "!passing", "!main-for-now", "network_entity_id")
			f.settled()
		})
	}
}
