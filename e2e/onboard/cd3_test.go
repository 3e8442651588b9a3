package onboard

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

const (
	vcnAt        = `module.vcns["main"].oci_core_vcn.vcn`
	subnetAt     = `module.subnets["main_web"].oci_core_subnet.subnet`
	groupAt      = `module.nsgs["main_web"].oci_core_network_security_group.network_security_group`
	ruleAt       = `module.nsg-rules["main_web_security_rule1"].oci_core_network_security_group_security_rule.nsg_rule`
	serverAt     = `module.instances["web-1"].oci_core_instance.instance`
	volumeAt     = `module.block-volumes["data"].oci_core_volume.block_volume`
	attachmentAt = `module.block-volumes["data"].oci_core_volume_attachment.block_vol_instance_attachment[0]`
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// outdir is a single outdir in CD3's shape, for the Small tenancy.
type outdir struct {
	// top is above the outdir, and root is its one region's folder.
	top, root *testbed.Bed
	app       ocisim.Console
	// ids holds each address's import ID.
	ids map[string]string
}

func newOutdir(t testing.TB) *outdir {
	top := testbed.New(t, ocisim.Small)
	top.In("old").CopySample("cd3/folder")
	// The tag is one that CD3 does not export, so the subnet has a pending change.
	subnet := ocisim.Edit(top.Console, "web", func(s *core.Subnet) {
		s.FreeformTags = map[string]string{"tier": "front"}
	})
	c := top.Console.Beside(subnet)
	o := &outdir{top: top, root: top.In("old/ashburn"), app: c}
	o.root.Write("terraform.tfvars",
		fmt.Sprintf("compartment_id = %q\navailability_domain = %q\nimage_id = %q\n",
			c.CompartmentID(), c.AD(1), *c.PlatformImage().Id))
	group := ocisim.Find[core.NetworkSecurityGroup](c, "web")
	o.ids = map[string]string{
		vcnAt: *subnet.VcnId, subnetAt: *subnet.Id, groupAt: *group.Id,
		ruleAt: "networkSecurityGroups/" + *group.Id +
			"/securityRules/" + *ocisim.Under[core.SecurityRule](c, group)[0].Id,
		serverAt: *o.server().Id, volumeAt: *ocisim.Find[core.Volume](c, "data").Id,
		attachmentAt: *ocisim.Where[core.ParavirtualizedVolumeAttachment](c)[0].Id,
	}
	o.root.Write("import_commands_network.sh", o.script(vcnAt, subnetAt, groupAt, ruleAt))
	o.root.Write("tf_import_commands_instances_nonGF.sh", o.script(serverAt, volumeAt, attachmentAt))
	return o
}

func (o *outdir) server() *core.Instance { return ocisim.Find[core.Instance](o.app, "web-1") }

func (o *outdir) script(addresses ...string) string {
	text := "######### Writing import #########\n#!/bin/bash\nterraform init\n"
	for _, address := range addresses {
		text += fmt.Sprintf("terraform import %q %s\n", address, o.ids[address])
	}
	return text + "terraform plan\n"
}

// bindings returns the id at each address of a folder's local state.
func bindings(bed *testbed.Bed) map[string]string {
	s, err := state.Parse([]byte(bed.Read("terraform.tfstate")))
	must(bed.T, err)
	ids := map[string]string{}
	for _, addr := range s.Addresses() {
		ids[addr.String()] = s.ID(addr)
	}
	return ids
}

func TestImportOfCD3Scripts(t *testing.T) {
	t.Parallel()
	o := newOutdir(t)
	byScripts := o.top.In("old/scripts")
	must(t, os.CopyFS(byScripts.Dir, os.DirFS(o.root.Dir)))
	byScripts.Sh("-c",
		"sed '/^terraform plan/d' import_commands_network.sh tf_import_commands_instances_nonGF.sh | sh -e").Want(0)

	t.Log("the state that the scripts leave shows that the tag is no edit of the user's")
	byScripts.Tfsync("explain").Want(2).WantOutput("lost-setting at acme.auto.tfvars:2", "when it was imported")

	t.Log("depends_on would have the server replaced")
	o.root.Tfsync("import", "--script", ".", "--patch", "fix.patch").Want(2).
		WantOutput("5 bound, 2 withheld", "over create_vnic_details[0].subnet_id", "depends_on",
			"instance.tf:2", "lost-setting")
	o.root.Run(o.root.Command("git", "apply", "fix.patch")).Want(0)
	o.root.Tfsync("import", "--script", "import_commands_network.sh", "tf_import_commands_instances_nonGF.sh").Want(0).
		WantOutput("2 bound", "5 already")
	if diff := cmp.Diff(bindings(byScripts), bindings(o.root)); diff != "" {
		t.Errorf("the scripts bind otherwise: %s", diff)
	}
	o.root.WantEmptyPlan()

	files := o.root.Files()
	o.root.Tfsync("import", "--script", ".", "--no-verify").Want(0).WantOutput("0 bound", "7 already")
	if diff := cmp.Diff(files, o.root.Files()); diff != "" {
		t.Errorf("a third run changed files: %s", diff)
	}

	t.Log("a new export names a recreated server, but not its attachment; other lines are at fault")
	o.ids[serverAt] = *o.app.Recreate(o.server(), nil).Id
	absent := `module.vcns["absent"].oci_core_vcn.vcn`
	o.ids[absent] = *o.app.CreateVCN("absent", "10.8.0.0/16", "").Id
	o.ids[volumeAt] = *o.app.CreateVolume("another", 1, 50).Id
	first := o.script(serverAt, absent, volumeAt, groupAt)
	o.ids[groupAt] = o.app.OCID("networksecuritygroup")
	o.root.Write("again.sh", first+o.script(groupAt))
	want := bindings(o.root)
	want[serverAt] = o.ids[serverAt]
	want[attachmentAt] = *ocisim.Where[core.ParavirtualizedVolumeAttachment](o.app)[0].Id
	o.root.Tfsync("import", "--script", "again.sh").Want(2).WantOutput(
		"2 bound", "the code has no such address", "which exists, while again.sh:6 names",
		"again.sh:7 and again.sh:12 give it different IDs")
	if diff := cmp.Diff(want, bindings(o.root)); diff != "" {
		t.Error(diff)
	}
}

// BenchmarkImportAgainstScripts times both ways to import RESOURCES resources,
// 100 by default. The scripts take minutes at that size.
func BenchmarkImportAgainstScripts(b *testing.B) {
	size := 100
	_, _ = fmt.Sscan(os.Getenv("RESOURCES"), &size)
	o := newOutdir(b)
	o.root.Replace("instance.tf", "depends_on", "# depends_on")
	var groups strings.Builder
	for i := len(o.ids); i < size; i++ {
		name := fmt.Sprint("group", i)
		group := o.app.CreateNSG(ocisim.Find[core.Vcn](o.app, "main"), name)
		o.ids[strings.Replace(groupAt, "main_web", name, 1)] = *group.Id
		fmt.Fprintf(&groups, "%s = { vcn_id = \"main\", display_name = %[1]q }, ", name)
	}
	o.root.Replace("acme.auto.tfvars", "nsgs         = { ", "nsgs = { "+groups.String())
	parents := []string{vcnAt, groupAt, serverAt}
	rest := slices.DeleteFunc(slices.Sorted(maps.Keys(o.ids)), func(address string) bool {
		return slices.Contains(parents, address)
	})
	// Like CD3's own, it starts with init and ends with a plan.
	script := o.script(append(parents, rest...)...)
	o.top.Sim.SetFaults(ocisim.Faults{Latency: 80 * time.Millisecond})

	// Both sides get the whole provider, as users do.
	root := o.top.In(o.root.Dir)
	root.Write("all.sh", script)
	root.Init()
	var ours, theirs time.Duration
	timed := func(total *time.Duration, run func() testbed.Result) map[string]string {
		must(b, os.RemoveAll(root.Path("terraform.tfstate")))
		start := time.Now()
		run().Want(0)
		*total += time.Since(start)
		return bindings(root)
	}
	for b.Loop() {
		got := timed(&ours, func() testbed.Result { return root.Tfsync("import", "--script", "all.sh") })
		want := timed(&theirs, func() testbed.Result {
			return root.Sh("-c", "unset OCI_DEVELOPER_TOOL_CONFIGURATION_FILE_PATH; sh -e all.sh")
		})
		if !maps.Equal(got, want) {
			b.Fatal(cmp.Diff(want, got))
		}
	}
	b.ReportMetric(ours.Seconds()/float64(b.N), "tfsync-s")
	b.ReportMetric(theirs.Seconds()/float64(b.N), "scripts-s")
	b.ReportMetric(float64(theirs)/float64(ours), "times-faster")
}
