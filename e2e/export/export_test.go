// Package export tests the export command against the real tools and provider.
package export

import (
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// setting is one layout with one tool.
type setting struct{ layout, tool string }

// Each half has both layouts and both tools, so a costly test can take one.
var (
	oneHalf   = []setting{{"hcl", "terraform"}, {"tfvars", "tofu"}}
	otherHalf = []setting{{"hcl", "tofu"}, {"tfvars", "terraform"}}
	all       = slices.Concat(oneHalf, otherHalf)
)

// each exports a tenancy in each of the settings, and goes on from there.
func each(t *testing.T, settings []setting, fixture ocisim.Fixture, flags []string, test func(*testbed.Bed, setting)) {
	for _, s := range settings {
		t.Run(s.layout+"/"+s.tool, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, fixture, testbed.WithTool(s.tool))
			bed.Tfsync(append([]string{"export", "--no-verify", "--layout", s.layout}, flags...)...).Want(0)
			test(bed, s)
		})
	}
}

// at is the address of a resource that is in its type's first table.
func (s setting) at(resourceType, label string) string {
	if s.layout == "hcl" {
		return resourceType + "." + label
	}
	return resourceType + `.this["` + label + `"]`
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// read returns the folder's lock file and its code.
func read(bed *testbed.Bed) (*project.Lock, *hclgen.Code) {
	folder := must(project.Open(bed.Dir))
	defer folder.Close()
	lock := must(folder.Lock())
	opts := hclgen.Options{
		Layout: hclgen.Layout(lock.Settings.Layout), Schema: schema.Embedded(), Service: catalog.New().ServiceOf,
	}
	return lock, must(hclgen.Read(must(folder.Code()), lock.Known(), opts))
}

// edit changes the code's estate and writes the result to the folder.
func edit(bed *testbed.Bed, change func(*model.Estate)) {
	bed.T.Helper()
	_, code := read(bed)
	estate := code.Estate.Renamed(nil)
	change(estate)
	moves := code.Place(estate)
	edited := must(code.Edit(estate.Renamed(moves), moves))
	if len(edited.Refused) > 0 {
		bed.T.Fatal(edited.Refused)
	}
	for name, text := range edited.Files {
		bed.Write(name, string(text))
	}
}

func isCode(name string) bool { return path.Ext(name) == ".tf" || path.Ext(name) == ".tfvars" }

// wantCleanCode checks all that is promised of the files, short of a plan.
func wantCleanCode(bed *testbed.Bed) {
	t := bed.T
	t.Helper()
	bed.Terraform("fmt", "-check", "-diff").Want(0)
	local := regexp.MustCompile(`(?i)ocid1\.|us-ashburn|us-phoenix|-AD-\d|\biad\b|` + bed.Sim.Namespace())
	for name, text := range bed.Files() {
		private := name == hclgen.SecretsFile || strings.HasPrefix(name, "terraform.tfstate")
		if !private && (strings.Contains(text, ocisim.SecretMarker) || strings.Contains(text, ocisim.UserData())) {
			t.Errorf("%s holds a secret", name)
		}
		found := local.FindString(text)
		if found != "" && isCode(name) && name != hclgen.InputsFile && name != project.ImportsFile {
			t.Errorf("%s holds %q, which belongs in %s", name, found, hclgen.InputsFile)
		}
	}

	lock, code := read(bed)
	agreed, schemas := lock.Cloud(), schema.Embedded()
	if len(code.Estate.Resources) != len(agreed.Resources) || len(code.Warnings) > 0 {
		t.Fatalf("the code has %d of %d resources, and the warnings %q",
			len(code.Estate.Resources), len(agreed.Resources), code.Warnings)
	}
	for i, r := range agreed.Resources {
		if got := code.Estate.Resources[i]; !schemas(r.Address.Type).AsField().Equal(got.Config, r.Config) {
			t.Errorf("%s reads back differently:\n%s", r.Address, cmp.Diff(r.Config, got.Config))
		}
	}
}

func TestEveryTypePlansEmpty(t *testing.T) {
	each(t, all, ocisim.Acme, nil, func(bed *testbed.Bed, s setting) {
		wantCleanCode(bed)
		lock, _ := read(bed)
		exported := map[string]bool{}
		for addr := range lock.Entries {
			exported[addr.Type] = true
		}
		for _, name := range strings.Fields(coreTypes) {
			if !exported["oci_"+name] {
				bed.T.Errorf("no oci_%s was exported", name)
			}
		}
		// A clone has no secrets file, and the others must plan empty with it too.
		if slices.Contains(oneHalf, s) {
			if err := os.Remove(bed.Path(hclgen.SecretsFile)); err != nil {
				bed.T.Fatal(err)
			}
		}
		bed.WantEmptyPlan()
	})
}

const coreTypes = `
identity_compartment identity_user identity_group identity_user_group_membership identity_dynamic_group identity_policy
identity_tag_namespace identity_tag identity_tag_default
core_vcn core_subnet core_vlan core_internet_gateway core_nat_gateway core_service_gateway core_local_peering_gateway
core_route_table core_security_list core_dhcp_options
core_default_route_table core_default_security_list core_default_dhcp_options
core_network_security_group core_network_security_group_security_rule core_drg core_drg_attachment core_drg_route_table
core_drg_route_table_route_rule core_drg_route_distribution core_drg_route_distribution_statement
core_instance core_vnic_attachment core_private_ip core_public_ip
core_volume core_volume_attachment core_volume_backup_policy
core_volume_backup_policy_assignment file_storage_file_system file_storage_mount_target file_storage_export
objectstorage_bucket objectstorage_object_lifecycle_policy objectstorage_replication_policy
database_db_system database_db_home database_database dns_view dns_zone dns_rrset dns_resolver dns_resolver_endpoint
containerengine_cluster containerengine_node_pool`

func TestAwkwardTenancyPlansEmpty(t *testing.T) {
	each(t, all, ocisim.Awkward, nil, func(bed *testbed.Bed, s setting) {
		wantCleanCode(bed)
		if slices.Contains(otherHalf, s) {
			if err := os.Remove(bed.Path(hclgen.SecretsFile)); err != nil {
				bed.T.Fatal(err)
			}
		}
		bed.WantEmptyPlan()
		lock, _ := read(bed)
		count := map[string]int{}
		for addr := range lock.Entries {
			count[addr.Type]++
		}
		// Namesakes are all there, and the terminated ones are not.
		if count["oci_core_instance"] != 4 || count["oci_core_subnet"] != 5 ||
			count["oci_core_local_peering_gateway"] != 2 {
			bed.T.Errorf("exported %v", count)
		}
	})
}

func TestSameBytesInAnyOrder(t *testing.T) {
	for layout, fixture := range map[string]ocisim.Fixture{"hcl": ocisim.Acme, "tfvars": ocisim.Awkward} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, fixture)
			export := func(dir string, paging ocisim.Paging) map[string]string {
				bed.Sim.SetPaging(paging)
				bed.In(dir).Tfsync("export", "--no-verify", "--no-import", "--layout", layout).Want(0)
				return bed.In(dir).Files()
			}
			first := export("a", ocisim.Paging{Size: 100})
			second := export("b", ocisim.Paging{Size: 2, Ragged: true, Shuffle: 7})
			for _, name := range slices.Sorted(maps.Keys(first)) {
				if first[name] != second[name] {
					t.Errorf("%s differs:\n%.2000s", name, cmp.Diff(first[name], second[name]))
				}
			}
			if len(first) != len(second) {
				t.Errorf("%d files, then %d", len(first), len(second))
			}
		})
	}
}
