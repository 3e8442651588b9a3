package guides

import (
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

func followExport(r *reader) {
	r.run("tfsync export out").Want(0).WantOutput("No changes")

	c := r.consoleOf("dana")
	vcn := c.CreateVCN("shop-vcn", "10.9.0.0/16", "")
	subnet := c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("shop-front"), CidrBlock: new("10.9.1.0/24")})
	c.Launch(ocisim.Server{Name: "shop-web-1", Subnet: subnet})
	r.run("tfsync export web --dry-run --resource web-1").Want(0).WantOutput("Nothing was written")
	r.run("tfsync export --dry-run --skip-state out --html coverage.html").Want(0).WantOutput("oci_core_vcn.shop_vcn")
	if !strings.Contains(r.Read("coverage.html"), "shop-web-1") {
		r.T.Error("coverage.html lacks the server that no state holds")
	}
	r.run("tfsync export shop --resource shop-vcn --resource shop-web-1").Want(0).WantOutput("No changes")
}

func followServices(r *reader) {
	r.run("tfsync types").Want(0).WantOutput("oci_core_vcn")
}

func followWorkbook(r *reader) {
	out := r.In("out")
	editCell(out, "BlockVolumes", "data", "Size In GBs", "200")
	r.run("tfsync generate out").Want(0).WantOutput("oci_core_volume.data")

	design := booktest.Edit(r.T, nil, func(b *booktest.Book) {
		b.Fill("Compartments", "Region|Name|Description|Parent Compartment", "Ashburn|app|The application|root")
	})
	r.Write("design.xlsx", string(design))
	r.run("tfsync generate new --workbook design.xlsx").Want(0).WantOutput("tfsync import")
	r.run("tfsync import new").Want(0).WantOutput("1 bound")

	editCell(out, "SubnetsVLANs", "web", "VCN Name", "mainn")
	r.run("tfsync validate out").Want(2).WantOutput("the nearest name")
}

// tinyWithFirewall has a cycle: the subnet's route table leads to a server in that subnet.
func tinyWithFirewall(s *ocisim.Sim) {
	ocisim.Tiny(s)
	subnet := ocisim.Find[core.Subnet](s.Console(), "web")
	c := s.Console().Beside(subnet)
	server := c.Launch(ocisim.Server{Name: "firewall", Subnet: subnet, VNIC: core.Vnic{SkipSourceDestCheck: new(true)}})
	address := c.PrimaryIP(c.PrimaryVNIC(server))
	route := ocisim.RouteTo("10.8.0.0/16", address.Id)
	table := c.CreateRouteTable(ocisim.Find[core.Vcn](c, "main"), "inspected", route)
	ocisim.Edit(c, "web", func(s *core.Subnet) { s.RouteTableId = table.Id })
}

func followNames(r *reader) {
	r.run("tfsync export out --name-template '{compartment}_{name}'").Want(0).WantOutput("No changes")
	r.run("tfsync rename out --address oci_core_instance.app_firewall --to firewall").Want(0).WantOutput("moved.tf")
}

func followMoving(r *reader) {
	r.run("tfsync copy standby --from out --region us-phoenix-1").Want(2).WantOutput("second-apply.patch")

	// This bed shares the working folder, and signs in to another tenancy.
	tenancy := ocisim.Options{Name: "other", Regions: []string{"eu-frankfurt-1", "uk-london-1"}}
	other := testbed.New(r.T, nil, testbed.WithSim(tenancy)).In(r.Dir)
	config := other.Home + "/.oci/config"
	other.Write(config, strings.Replace(other.Read(config), "DEFAULT", "OTHER", 1))
	r.runIn(other, "tfsync copy clone --from out --region eu-frankfurt-1 --profile OTHER").Want(2).
		WantOutput("from us-ashburn-1 to eu-frankfurt-1")

	r.Console.InRegion(ocisim.Phoenix).CreateVCN("lab", "10.7.0.0/16", "")
	r.Tfsync("export", "global", "--region", "all", "--no-verify", "--no-import").Want(0)
	const regions = "--region eu-frankfurt-1 --region us-phoenix-1=uk-london-1"
	r.runIn(other, "tfsync copy abroad --from global --profile OTHER "+regions).Want(2).
		WantOutput("us-phoenix-1 to uk-london-1")

	standby := r.In("standby")
	standby.Follow([]string{
		"terraform init",
		"terraform apply -target=oci_core_instance.firewall -var=firewall_private_ip_id=later",
		"git apply second-apply.patch",
	})
	r.runIn(standby, "tfsync import").Want(0).WantOutput("firewall_private_ip_id")
}
