package sync

import (
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func TestQuickChecksEveryManagedObject(t *testing.T) {
	f := exported(t, func(s *ocisim.Sim) {
		ocisim.Small(s)
		for _, name := range []string{"searched", "unsearched", "destination"} {
			s.Console().Compartment(name, "Empty at first")
		}
		app := s.Console().Beside(ocisim.Find[core.Vcn](s.Console(), "main"))
		app.CreateVolume("spare", 1, 50)
		ocisim.Add(app, &core.PublicIpPool{DisplayName: new("addresses")})
	}, "terraform")
	in := func(name string) ocisim.Console { return f.Console.In(compartmentID(f, name)) }

	ocisim.Edit(f.Console, "main", func(v *core.Vcn) { v.DisplayName = new("hub") })
	f.Console.Purge(ocisim.Find[core.Volume](f.Console, "spare"))
	in("searched").CreateVolume("scratch", 1, 50)
	// The simulator's Search shows no pools, which stands for its lag.
	f.Console.Move(ocisim.Find[core.PublicIpPool](f.Console, "addresses"), compartmentID(f, "destination"))
	ocisim.Add(in("unsearched"), &core.PublicIpPool{DisplayName: new("more")})

	f.Tfsync("status", "--quick").Want(2).WantOutput("With --quick, new objects were looked for only where")
	f.expect("sync --quick --yes", 0,
		"changed public_ip_pool.addresses",
		"changed vcn.main",
		"deleted volume.spare",
		"new volume.scratch")
	f.expect("status --quick", 0)
	f.expect("status", 2, "new public_ip_pool.more")
	f.WantEmptyPlan()
}

func compartmentID(f folder, name string) string {
	return *ocisim.Find[identity.Compartment](f.Console, name).Id
}
