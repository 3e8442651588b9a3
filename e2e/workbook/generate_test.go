package workbook

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

// story is an exported folder whose workbook is edited step by step.
type story struct {
	*testbed.Bed
	layout string
	// code is the file that holds the server.
	code string
}

func (s story) address(resourceType, label string) string {
	if s.layout == "tfvars" {
		return resourceType + `.this["` + label + `"]`
	}
	return resourceType + "." + label
}

func TestEditsBecomePlans(t *testing.T) {
	for layout, code := range map[string]string{"hcl": "compute.tf", "tfvars": "compute.auto.tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			s := story{Bed: testbed.New(t, ocisim.Small), layout: layout, code: code}
			s.Tfsync("export", "--no-verify", "--layout", layout).Want(0)
			const comment = "# Ask the web team first.\n"
			s.Write(code, comment+s.Read(code))

			wantNothingToGenerate(s.Bed)
			edit(s.Bed, func(*booktest.Book) {})
			wantNothingToGenerate(s.Bed)

			s.changeOneValue()
			s.addAndRemoveRows()
			if !strings.Contains(s.Read(code), comment) {
				t.Error("the comment is lost")
			}
			s.contradictTheCode()

			edit(s.Bed, func(b *booktest.Book) { b.Set("SubnetsVLANs", 3, "CIDR Block", "10.9.0.0/24") })
			s.WantUnchangedBy(func() {
				s.Tfsync("validate", ".").Want(2).WantOutput("SubnetsVLANs!F3", "outside the VCN")
				s.Tfsync("generate").Want(1).WantOutput("SubnetsVLANs!F3")
			})
		})
	}
}

func (s story) changeOneValue() {
	edit(s.Bed, func(b *booktest.Book) { b.Set("Instances", 3, "VNIC Freeform Tags", "zone=back") })
	want := strings.Replace(s.Read(s.code), `"front"`, `"back"`, 1)
	s.Tfsync("generate").Want(0).WantOutput(`"front"`, `"back"`)
	if s.Read(s.code) != want {
		s.T.Errorf("more than one value changed:\n%s", s.Read(s.code))
	}
	s.WantPlan("update " + s.address("oci_core_instance", "web_1"))
}

func (s story) addAndRemoveRows() {
	edit(s.Bed, func(b *booktest.Book) {
		b.Set("Instances", 3, "VNIC Freeform Tags", "", "NSGs", "")
		b.Append("SubnetsVLANs", "Region", "Ashburn", "Compartment Name", "app", "VCN Name", "main",
			"Display Name", "db", "CIDR Block", "10.0.2.0/24", "Route Table Name", "n", "Seclist Names", "n")
		b.Must(b.RemoveRow("BlockVolumes", 3))
	})
	server := s.address("oci_core_instance", "web_1")
	volume := s.address("oci_core_volume", "data")
	s.WantUnchangedBy(func() { s.Tfsync("generate").Want(1).WantOutput("--allow-remove", volume) })
	s.Tfsync("generate", "--allow-remove").Want(0)
	plan := s.WantPlan(
		"update "+server,
		"create "+s.address("oci_core_subnet", "db"),
		"delete "+volume,
		"delete "+s.address("oci_core_volume_attachment", "web_1_data"),
		"delete "+s.address("oci_core_volume_backup_policy_assignment", "data"))
	for _, change := range plan.ResourceChanges {
		if change.Address == server {
			vnic := change.Change.After.(map[string]any)["create_vnic_details"].([]any)[0].(map[string]any)
			if tags, _ := vnic["freeform_tags"].(map[string]any); len(tags) > 0 || len(vnic["nsg_ids"].([]any)) > 0 {
				s.T.Errorf("the last tag and NSG are not planned away: %v", vnic)
			}
		}
	}
	wantNothingToGenerate(s.Bed)
}

// An edit that the code contradicts overwrites nothing, and is reported until it is settled.
func (s story) contradictTheCode() {
	s.Replace(s.code, `"web-1"`, `"front"`)
	edit(s.Bed, func(b *booktest.Book) {
		b.Set("Instances", 3, "Display Name", "shop", "Availability Domain(AD1|AD2|AD3)", "AD2")
	})
	s.WantUnchangedBy(func() {
		s.Tfsync("generate").Want(1).WantOutput("--allow-replace", "because of availability_domain")
		s.Tfsync("generate", "--allow-replace", "--dry-run").Want(2).
			WantOutput("availability_domain", "writes compute.")
	})
	s.Tfsync("generate", "--allow-replace").Want(2).WantOutput("forces replacement", "conflict")
	s.Tfsync("generate").Want(2).WantOutput("conflict")
}

func TestCD3WorkbooksGiveValidCode(t *testing.T) {
	services := testbed.WithProviderServices(
		"budget", "limits", "ocvp", "dns", "filestorage", "containerengine", "database", "mysql", "objectstorage",
		"events", "ons", "monitoring", "sch", "keymanagement", "loadbalancer", "networkloadbalancer")
	for _, name := range []string{
		"design.txt", "exported.txt", "older.txt", "management.txt", "blank.txt",
		"CD3-Blank-template.xlsx", "CD3-CIS-ManagementServices-template.xlsx", "CD3-CIS-template.xlsx",
		"CD3-Firewall-template.xlsx", "CD3-SingleVCN-template.xlsx",
		"older/CD3-CIS-template-v12.1.xlsx", "older/CD3-CIS-template-v9.2.1.xlsx", "export/acme.xlsx",
	} {
		for _, layout := range []string{"hcl", "tfvars"} {
			t.Run(filepath.Base(name)+"/"+layout, func(t *testing.T) {
				t.Parallel()
				bed := testbed.New(t, nil, services)
				path := filepath.Join(bed.Home, "design.xlsx")
				bed.Write(path, string(booktest.CD3(t, name)))
				out := bed.Tfsync("generate", "--workbook", path, "--layout", layout).Want(0).Stdout
				if strings.Contains(out, "does not read this sheet") {
					t.Errorf("a sheet was skipped:\n%s", out)
				}
				bed.Init()
				bed.Terraform("validate", "-no-color").Want(0)
				wantNothingToGenerate(bed)
			})
		}
	}
}

func TestBlankWorkbookIsFilledInLater(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	blank := booktest.Edit(t, nil, func(b *booktest.Book) {
		b.Fill("NSGs", "Region|Compartment Name|VCN Name|NSG Name")
	})
	bed.Write("tenancy.xlsx", string(blank))
	bed.Tfsync("generate").Want(0).WantOutput("describes no resource")
	edit(bed, func(b *booktest.Book) {
		b.Append("NSGs", "Region", "Ashburn", "Compartment Name", "app", "VCN Name", "main", "NSG Name", "web")
	})
	bed.Tfsync("generate").Want(0).WantOutput("becomes the variable app_compartment_id")
	bed.Tfsync("import")
	bed.WantPlan("create oci_core_network_security_group.web")
}

// The workbook is what an export writes, less everything that ties it to that export.
func TestWorkbookWithoutIDsIsImportedByName(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Acme)
	source := bed.In("source")
	source.Tfsync("export", "--no-verify", "--no-import").Want(0)
	edit(source, func(b *booktest.Book) {
		b.Anonymize()
		b.Must(b.DeleteSheet("Other Resources"))
		b.Set("Instances", b.Row("Instances", "web-1"), "Freeform Tags", "role=shop")
		const backends = "LB-BackendSet-BackendServer"
		b.Set(backends, b.Row(backends, "web"), "Backend ServerComp@ServerName:Port", "prod@web-1:8080,web-2:8080")
	})

	design := bed.In("design")
	design.Tfsync("generate", "--workbook", source.Path("tenancy.xlsx")).Want(0)
	// A subscription is known by its endpoint, and that of a webhook is a secret.
	design.Write("secrets.auto.tfvars", source.Read("secrets.auto.tfvars"))
	var result struct {
		Changes []struct {
			Kind, Address, Note string
			Attributes          []struct{ Path, Old, New any }
		}
	}
	imported := design.Tfsync("import", "--json")
	imported.JSON(&result)
	var pending []string
	for _, change := range result.Changes {
		if change.Kind != "new" {
			pending = append(pending, change.Kind+" "+change.Address)
			t.Log(change)
		}
	}
	if imported.Code != 0 || !slices.Equal(pending, []string{"pending oci_core_instance.web_1"}) {
		t.Errorf("exit code %d with %v\n%s", imported.Code, pending, imported.Stderr)
	}
	design.WantPlan("update oci_core_instance.web_1")

	wantNothingToGenerate(design)
}

func TestImportTellsNamesakesApartAndReportsUnknownNames(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny)
	vcn := ocisim.Find[core.Vcn](bed.Console, "main")
	namesake := bed.Console.Beside(vcn).CreateSubnet(vcn,
		&core.Subnet{DisplayName: new("web"), CidrBlock: new("10.0.2.0/24")})
	bed.Write("tenancy.xlsx", string(booktest.Edit(t, nil, func(b *booktest.Book) {
		b.Fill("VCNs", "Region|Compartment Name|VCN Name|CIDR Blocks|IGW Required",
			"Ashburn|app|main|10.0.0.0/16|internet")
		b.Fill("SubnetsVLANs",
			"Region|Compartment Name|VCN Name|Display Name|CIDR Block|Type|Route Table Name|Seclist Names|"+
				"Add Default Seclist|DNS Label|Configure IGW Route",
			"Ashburn|app|main|web|10.0.2.0/24|public|n|n|y|n|y")
		b.Fill("NSGs", "Region|Compartment Name|VCN Name|NSG Name", "Ashburn|elsewhere|main|future")
	})))
	bed.Tfsync("generate").Want(0)
	bed.Tfsync("import").Want(1).WantOutput("elsewhere_compartment_id")
	bed.Replace("terraform.tfvars", `# elsewhere_compartment_id = ""`,
		`elsewhere_compartment_id = "`+*vcn.CompartmentId+`"`)
	bed.Tfsync("import").Want(0).
		WantOutput("oci_core_subnet.web", *namesake.Id, "cidr_block, which only one object can have")
	for _, action := range testbed.Actions(bed.Plan()) {
		if !strings.HasPrefix(action, "update oci_core_default_") &&
			action != "create oci_core_network_security_group.future" {
			t.Errorf("the plan has %s", action)
		}
	}
	bed.Tfsync("status").Want(2).WantOutput("oci_core_network_security_group.future", "not created yet")
}
