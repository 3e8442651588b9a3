package roundtrip_test

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/project"
)

// furtherSteps lists what one apply cannot do, each with the step that a user takes.
func furtherSteps() []exception {
	return []exception{
		{
			reason: "a subnet routes through a server in it, so the route can come only after the server", in: "awkward",
			signs:      []string{`variable firewall_\w*privateip_id`, `^CreateRouteTable "via firewall".* region`},
			workaround: routeElsewhereFirst,
		},
		{
			reason: "the provider cannot take over a DRG's generated route table, so it is imported", in: "awkward",
			signs: []string{`^oci_core_drg_route_table\..* is protected`}, workaround: importGeneratedTable,
		},
		{
			reason: "Terraform cannot order the entries of one table, so the apply is repeated", in: "acme/tfvars",
			signs: []string{`afterRule leads to nothing`, `_security_rule .* does not wait`},
		},
	}
}

// routeElsewhereFirst points the routes at a gateway until the firewall's addresses exist.
func routeElsewhereFirst(trip *trip) {
	for _, name := range []string{"firewall_privateip_id", "firewall_floating_privateip_id"} {
		trip.standIns[name] = func() string {
			for _, gateway := range ocisim.Where[core.NatGateway](trip.target.Console) {
				return strconv.Quote(*gateway.Id)
			}
			return strconv.Quote(trip.variables[name])
		}
	}
}

// protected returns the resources that the export gave prevent_destroy.
func (trip *trip) protected() (resources []*model.Resource) {
	lock, err := project.ParseLock([]byte(trip.source.Read(project.LockFile)))
	if err != nil {
		trip.t.Fatal(err)
	}
	for _, r := range lock.Cloud().Resources {
		if r.Guards.PreventDestroy != "" {
			resources = append(resources, r)
		}
	}
	return resources
}

func importGeneratedTable(trip *trip) {
	table := trip.protected()[0]
	drg := table.Config["drg_id"].(model.Ref).To
	trip.target.Apply("-refresh=false", "-target="+drg.String())
	generated := ocisim.Where[core.Drg](trip.target.Console)[0].DefaultDrgRouteTables.Vcn
	trip.target.Terraform("import", table.Address.String(), *generated).Want(0)
}

// unprotect lets a destroy go ahead. What came with a DRG goes with it.
func (trip *trip) unprotect() {
	for _, r := range trip.protected() {
		if r.Address.Type == "oci_core_drg_route_table" {
			trip.target.Terraform("state", "rm", r.Address.String()).Want(0)
		}
	}
	guard := regexp.MustCompile(`prevent_destroy\s*= true`)
	for name, content := range trip.target.Files() {
		if strings.HasSuffix(name, ".tf") {
			trip.target.Write(name, guard.ReplaceAllString(content, "prevent_destroy = false"))
		}
	}
}
