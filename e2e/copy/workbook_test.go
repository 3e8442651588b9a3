package copy_test

import (
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

func TestWorkbookEditIsApplied(t *testing.T) {
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, ocisim.Small)
			bed.Tfsync("export", "--no-verify", "--layout", layout).Want(0)
			bed.Write("tenancy.xlsx", string(booktest.Edit(t, []byte(bed.Read("tenancy.xlsx")), func(b *booktest.Book) {
				b.Set("Instances", 3, "Display Name", "shop-1", "VNIC Freeform Tags", "zone=back")
				b.Append("SubnetsVLANs", "Region", "Ashburn", "Compartment Name", "app", "VCN Name", "main",
					"Display Name", "db", "CIDR Block", "10.0.2.0/24", "Route Table Name", "n", "Seclist Names", "n")
				b.Must(b.RemoveRow("BlockVolumes", 3))
			})))
			bed.Tfsync("generate", "--allow-remove").Want(0)
			bed.Apply()

			c := bed.Console
			if zone := c.PrimaryVNIC(ocisim.Find[core.Instance](c, "shop-1")).FreeformTags["zone"]; zone != "back" {
				t.Errorf("the VNIC's zone is %q", zone)
			}
			if block := *ocisim.Find[core.Subnet](c, "db").CidrBlock; block != "10.0.2.0/24" {
				t.Errorf("the new subnet has %s", block)
			}
			if volumes := ocisim.Where[core.Volume](c); len(volumes) > 0 {
				t.Errorf("the volume is still there: %v", volumes)
			}
			bed.Tfsync("status").Want(0)
		})
	}
}

// design is a workbook in CD3's form, for a tenancy that has nothing yet.
func design(b *booktest.Book) {
	b.Fill("Compartments", "Region|Name|Description|Parent Compartment", "Ashburn|Prod|Live|Apps",
		"Ashburn|Apps|All|root")
	b.Fill("Groups", "Region|Name|Description", "Ashburn|operators|They run it")
	b.Fill("VCNs",
		"Region|Compartment Name|VCN Name|CIDR Blocks|DRG Required|IGW Required|NGW Required|SGW Required|LPG "+
			"Required|Hub/Spoke/Peer/None",
		"Ashburn|Apps|hub|10.0.0.0/16|y|y|n|n|y|hub", "Ashburn|Prod|shop|10.1.0.0/16|n|n|nat|y|y|spoke:hub")
	b.Fill("SubnetsVLANs",
		"Region|Compartment Name|VCN Name|Display Name|CIDR Block|Type|Seclist Names|"+
			"Configure NGW Route|Configure IGW Route|Configure SGW Route|Configure VCNPeering Route",
		"Ashburn|Apps|hub|dmz|10.0.1.0/24|public|edge|n|y|n|y",
		"Ashburn|Prod|shop|app|10.1.1.0/24|private||y|n|all_services|y")
	b.Fill("NSGs", "Region|Compartment Name|VCN Name|NSG Name|Direction|Protocol|isStateless|Source|DPortMin|DPortMax",
		"Ashburn|Prod|shop|web|INGRESS|tcp|false|0.0.0.0/0|443|443")
	b.Fill("Instances",
		"Region|Compartment Name|Availability Domain|Display Name|Network Details|Pub Address|Source Details|"+
			"Shape|Memory In GBs|NSGs",
		"Ashburn|Apps::Prod|AD2|web-1|Prod@shop::app|false|image::Oracle-Linux-9.5-2025.02.28-0|"+
			"VM.Standard.E4.Flex::2|16|web")
	b.Fill("BlockVolumes", "Region|Compartment Name|Block Name|Size In GBs|Availability Domain|Attached To "+
		"Instance|Attach Type|Backup Policy",
		"Ashburn|Apps::Prod|data|100|AD2|web-1|paravirtualized|bronze")
	b.Fill("Buckets", "Region|Compartment Name|Bucket Name", "Ashburn|Apps::Prod|assets")
}

func TestNewEstateFromWorkbook(t *testing.T) {
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, nil, testbed.WithProviderServices("objectstorage"))
			bed.Write("tenancy.xlsx", string(booktest.Edit(t, nil, design)))
			bed.Tfsync("generate", "--layout", layout).Want(0)
			bed.Tfsync("import", "--no-verify").Want(0)
			bed.Apply()

			c := bed.Console
			server := ocisim.Find[core.Instance](c, "web-1")
			vnic := c.PrimaryVNIC(server)
			if *server.AvailabilityDomain != c.AD(2) || *server.ShapeConfig.Ocpus != 2 ||
				*vnic.SubnetId != *ocisim.Find[core.Subnet](c, "app").Id || len(vnic.NsgIds) != 1 {
				t.Errorf("the server is not as its row says: %v %v", server, vnic)
			}
			bed.Tfsync("status").Want(0)
			bed.Tfsync("sync", "--yes").Want(0).WantOutput("No changes")
		})
	}
}

// Oracle's other workbooks need a VMware network that they do not define.
func TestNewEstateFromManagementWorkbook(t *testing.T) {
	for _, name := range []string{"management.txt", "CD3-CIS-ManagementServices-template.xlsx"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, nil, testbed.WithProviderServices("events", "ons", "monitoring", "sch"))
			bed.Write("tenancy.xlsx", string(booktest.Edit(t, booktest.CD3(t, name), func(b *booktest.Book) {
				b.Fill("Compartments", "Region|Name|Description|Parent Compartment",
					"Ashburn|AppDev|a|root", "Ashburn|Database|d|root",
					"Ashburn|Network|n|root", "Ashburn|Security|s|root")
			})))
			bed.Tfsync("generate").Want(0)
			bed.Tfsync("import", "--no-verify").Want(0)
			bed.Apply()
			bed.Tfsync("status").Want(0)
		})
	}
}
