package sync

import (
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// These changes alter the shape of the tfvars layout: its tables, providers and lookups.
func TestLinksAndRegionsComeAndGo(t *testing.T) {
	f := exported(t, ocisim.Tiny, "terraform", "--layout", "tfvars")
	vcn := ocisim.Find[core.Vcn](f.Console, "main")
	subnet := ocisim.Find[core.Subnet](f.Console, "web")
	app := f.Console.Beside(vcn)

	t.Log("a nested compartment, a route that closes a cycle, a peering, and a rule that names a server")
	lab := app.Compartment("lab", "Trials")
	router := lab.Launch(ocisim.Server{Name: "router", Subnet: subnet})
	route := func(server *core.Instance) {
		ocisim.Edit(app, *vcn.DefaultRouteTableId, func(table *core.RouteTable) {
			table.RouteRules = []core.RouteRule{
				ocisim.RouteTo("10.9.0.0/16", app.PrimaryIP(app.PrimaryVNIC(server)).Id),
			}
		})
	}
	route(router)
	lab.AddSecondaryIP(lab.PrimaryVNIC(router), "floating")
	app.Peer(vcn, lab.CreateVCN("lab", "10.8.0.0/16", "lab"))
	ocisim.Add(f.Console, &identity.DynamicGroup{
		Name: new("routers"), Description: new("Routers"), MatchingRule: new("instance.id = '" + *router.Id + "'"),
	})
	f.run(0, "sync", "--yes")
	f.settled()

	t.Log("the server comes back in another domain; the route follows it, and the rule still names the old one")
	next := lab.Recreate(router, func(s *ocisim.Server) { s.AD = 2 })
	route(next)
	lab.AddSecondaryIP(lab.PrimaryVNIC(next), "floating")
	all := f.run(0, "sync", "--yes")
	all.get(t, "recreated instance.router")
	all.get(t, "changed identity_dynamic_group.routers")
	f.wantCode(*router.Id)
	f.settled()

	t.Log("a second region joins, and the server is forgotten")
	app.InRegion(ocisim.Phoenix).CreateVCN("standby", "10.7.0.0/16", "standby")
	f.expect("status", 0)
	f.run(0, "export", "--region", ocisim.Phoenix).get(t, "new vcn.standby")
	f.Tfsync("forget", "--no-verify", "--address", all.get(t, "recreated instance.router").Address).Want(0)
	f.wantCode(`!"router"`)
	f.settled()
}
