package selection

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

// routed is Small with a route to the server, for which the code needs a lookup.
func routed(s *ocisim.Sim) {
	ocisim.Small(s)
	vcn := ocisim.Find[core.Vcn](s.Console(), "main")
	c := s.Console().Beside(vcn)
	ip := ocisim.Where[core.PrivateIp](c, "displayName", "web-1")[0]
	c.CreateRouteTable(vcn, "inspected", ocisim.RouteTo("192.168.0.0/16", ip.Id))
}

func editWorkbook(bed *testbed.Bed, change func(*booktest.Book)) {
	bed.Write("tenancy.xlsx", string(booktest.Edit(bed.T, []byte(bed.Read("tenancy.xlsx")), change)))
}

func TestRenamePlansOnlyAMove(t *testing.T) {
	for layout, form := range map[string]string{"hcl": "oci_core_TYPE.NAME", "tfvars": `oci_core_TYPE.this["NAME"]`} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			at := func(kind, name string) string {
				return strings.NewReplacer("TYPE", kind, "NAME", name).Replace(form)
			}
			bed := testbed.New(t, routed)
			bed.Tfsync("export", "--no-verify", "--layout", layout).Want(0)
			bed.Write("own.tf", `output "vcn" { value = `+at("vcn", "main")+".id }\n")
			bed.Apply()
			editWorkbook(bed, func(b *booktest.Book) { b.Set("VCNs", b.Row("VCNs", "main"), "Notes", "ask Ann") })

			before := bed.Files()
			var dry struct {
				To    string
				Files []string
			}
			bed.Tfsync("rename", "--address", at("vcn", "main"), "--to", "hub", "--dry-run", "--json").
				Want(0).JSON(&dry)
			bed.Tfsync("rename", "--address", at("vcn", "man"), "--to", "hub").Want(1).WantOutput("did you mean")
			bed.Tfsync("rename", "--address", at("vcn", "main"), "--to", "a b").Want(1).WantOutput("cannot be a name")
			if diff := cmp.Diff(before, bed.Files()); diff != "" {
				t.Fatalf("the folder changed:\n%.3000s", diff)
			}

			bed.Tfsync("rename", "--address", at("vcn", "main"), "--to", "hub").Want(0)
			changed := bed.Files()
			maps.DeleteFunc(changed, func(name, text string) bool { return before[name] == text })
			diff := cmp.Diff(dry.Files, slices.Sorted(maps.Keys(changed)))
			if diff != "" || dry.To != at("vcn", "hub") {
				t.Errorf("the dry run said %s, and other files:\n%s", dry.To, diff)
			}
			bed.Tfsync("rename", "--address", at("instance", "web_1"), "--to", "typo").Want(0)
			bed.Tfsync("rename", "--address", at("instance", "typo"), "--to", at("instance", "Front-End")).Want(0)
			bed.WantPlan(
				"move "+at("vcn", "main")+" to "+at("vcn", "hub"),
				"move "+at("instance", "web_1")+" to "+at("instance", "Front-End"),
			)
			for _, name := range []string{"import.sh", "tfsync.lock.json"} {
				if text := strings.ReplaceAll(bed.Read(name), `\"`, `"`); strings.Contains(text, at("vcn", "main")) {
					t.Errorf("%s has the old address", name)
				}
			}
			editWorkbook(bed, func(b *booktest.Book) {
				if id := b.Get("VCNs", b.Row("VCNs", "main", "ask Ann"), "tfsync ID"); !strings.Contains(id, "hub") {
					t.Errorf("the VCN's row has the ID %s", id)
				}
			})

			bed.Tfsync("validate").Want(0).WantOutput("tenancy.xlsx is valid")
			bed.Tfsync("validate", t.TempDir()).Want(1).WantOutput("or a folder that tfsync wrote")
			bed.Tfsync("status").Want(2)

			bed.Apply()
			bed.Tfsync("status").Want(0).WantOutput("agree")
			bed.WantEmptyPlan()

			// An edit that waits in the workbook follows its row.
			editWorkbook(bed, func(b *booktest.Book) { b.Set("VCNs", b.Row("VCNs", "main"), "Freeform Tags", "a=b") })
			bed.Tfsync("rename", "--address", at("vcn", "hub"), "--to", "main").Want(0)
			bed.Tfsync("generate").Want(0)
			bed.WantPlan("move "+at("vcn", "hub")+" to "+at("vcn", "main"), "update "+at("vcn", "main"))
		})
	}
}

func TestTemplateNamesWhatComesLater(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small)
	bed.Tfsync("export", "--name-template", "{compartmnt}_{name}").Want(1).WantOutput(`did you mean "{compartment}"`)
	bed.Tfsync("export", "--no-verify", "--name-template", "{compartment}_{name}").Want(0)
	bed.Tfsync("export", "--name-template", "{tag:nobody}_{name}").Want(1).WantOutput(`nothing has the tag "nobody"`)

	// A subnet comes, and the server is launched again from the next build of its image.
	vcn := ocisim.Find[core.Vcn](bed.Console, "main")
	c := bed.Console.Beside(vcn)
	c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("db"), CidrBlock: new("10.0.2.0/24")})
	server := ocisim.Find[core.Instance](c, "web-1")
	image := ocisim.Add(bed.Console.In(""), &core.Image{DisplayName: new("Oracle-Linux-9.6-2025.06.17-0")})
	relaunch := func(from *core.Image) {
		c.Terminate(server)
		subnet := ocisim.Find[core.Subnet](c, "web")
		server = c.Launch(ocisim.Server{Name: "web-1", Subnet: subnet, Instance: core.Instance{ImageId: from.Id}})
	}
	relaunch(image)
	bed.Tfsync("sync", "--yes").Want(0)

	editWorkbook(bed, func(b *booktest.Book) {
		b.Row("Instances", "image::Oracle-Linux-9.6-2025.06.17-0")
		b.Append("NSGs", "Region", "Ashburn", "Compartment Name", "app", "VCN Name", "main", "NSG Name", "batch")
	})
	bed.Tfsync("generate").Want(0)
	bed.WantPlan("create oci_core_network_security_group.app_batch")
	for file, want := range map[string]string{
		"network.tf":       `"oci_core_subnet" "app_db"`,
		"compute.tf":       `"oci_core_instance" "app_web_1"`,
		"terraform.tfvars": `oracle_linux_image_id = "` + *image.Id + `"`,
	} {
		if text := strings.Join(strings.Fields(bed.Read(file)), " "); !strings.Contains(text, want) {
			t.Errorf("%s lacks %s:\n%s", file, want, text)
		}
	}
	if text := bed.Read("variables.tf"); strings.Contains(text, "9.5") {
		t.Errorf("a description names the old image:\n%s", text)
	}

	// A variable that the user's own code has taken up keeps its value.
	bed.Write("own.tf", "locals { image = var.oracle_linux_image_id }\n")
	relaunch(c.PlatformImage())
	bed.Tfsync("sync", "--yes", "--no-verify").Want(2)
	values := strings.Join(strings.Fields(bed.Read("terraform.tfvars")), " ")
	for name, id := range map[string]*string{" ": image.Id, " app_web_1_": c.PlatformImage().Id} {
		if !strings.Contains(values, name+`oracle_linux_image_id = "`+*id) {
			t.Errorf("%soracle_linux_image_id is not %s:\n%s", name, *id, values)
		}
	}
}
