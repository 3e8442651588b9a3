package onboard

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/resourcemanager"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// stacked is a tenancy whose VCN belongs to a stack in another region than the VCN's.
type stacked struct {
	*testbed.Bed
	stack *resourcemanager.Stack
	vcn   *core.Vcn
	app   ocisim.Console
}

func newStacked(t *testing.T) stacked {
	s := stacked{Bed: testbed.New(t, ocisim.Tiny)}
	s.vcn = ocisim.Find[core.Vcn](s.Console, "main")
	s.app = s.Console.Beside(s.vcn)
	s.stack = s.app.InRegion(ocisim.Phoenix).CreateStack("network")
	s.app.CreateStack("never applied")
	s.apply(nil)
	return s
}

// apply gives the stack a state with the VCN, a password, and further entries.
func (s stacked) apply(more map[string]model.Object) {
	entries := map[string]model.Object{
		"module.net.oci_core_vcn.hub": {"id": *s.vcn.Id},
		"random_password.admin":       {"id": "none", "result": ocisim.SecretMarker},
	}
	maps.Copy(entries, more)
	scratch := s.In(s.T.TempDir())
	writeState(scratch, "state", entries)
	s.Console.SetStackState(s.stack, scratch.Read("state"))
}

// run fails the test if a secret of the stack's reaches the output or any file, the private ones too.
func (s stacked) run(code int, args ...string) testbed.Result {
	s.T.Helper()
	result := s.Tfsync(args...).Want(code)
	if strings.Contains(result.Stdout+result.Stderr, ocisim.SecretMarker) {
		s.T.Errorf("a secret was printed:\n%s", result)
	}
	if found := s.Sh("-c", "grep -rl --exclude-dir=providers "+ocisim.SecretMarker+" ."); found.Stdout != "" {
		s.T.Errorf("a secret was written to %s", found.Stdout)
	}
	return result
}

func (s stacked) wantHeld(dir string, want bool, id *string) {
	s.T.Helper()
	if held := bindings(s.In(dir)); slices.Contains(slices.Collect(maps.Values(held)), *id) != want {
		s.T.Errorf("that %s holds %s should be %v: %v", dir, *id, want, held)
	}
}

func TestExportLeavesToStacksWhatTheyManage(t *testing.T) {
	t.Parallel()
	s := newStacked(t)
	s.run(0, "export", "out").WantOutput(`1 to "network", `+*s.stack.Id,
		"managed by a Resource Manager stack", `"No changes"`)
	s.wantHeld("out", false, s.vcn.Id)
	if calls := s.Sim.Calls(); calls["ListStacks"] != 1 || calls["GetStackTfState"] != 2 {
		t.Errorf("want one list, and one download for each stack: %v", calls)
	}

	t.Log("the stack gains an object")
	theirs := s.app.CreateVolume("theirs", 1, 50)
	ours := s.app.CreateVolume("ours", 1, 50)
	s.apply(map[string]model.Object{"oci_core_volume.later": {"id": *theirs.Id}})
	s.run(0, "sync", "out", "--yes", "--no-verify")
	s.wantHeld("out", false, theirs.Id)
	s.wantHeld("out", true, ours.Id)

	t.Log("what was recorded holds while the stack cannot be read")
	allow := s.Sim.Fail("GetStack", 404)
	s.run(0, "status", "out").WantOutput("stack " + *s.stack.Id + " could not be read")
	allow()

	t.Log("the stack gives one object up, and the user takes the other")
	s.apply(nil)
	s.run(2, "status", "out").WantOutput("oci_core_volume.theirs")
	s.run(0, "export", "out", "--no-verify", "--take-stack", *s.stack.Id)
	s.wantHeld("out", true, s.vcn.Id)
	s.run(1, "export", "out", "--skip-state", *s.stack.Id).WantOutput("manages the object of oci_core_vcn.main too")
}

func TestExportSaysThatItMayNotReadStacks(t *testing.T) {
	t.Parallel()
	s := newStacked(t)
	only := []string{"--type", "oci_core_vcn", "--no-verify"}
	s.run(1, append([]string{"export", "none"}, only...)...).WantOutput("stacks manage all", "--take-stack")
	s.run(1, "export", "none", "--take-stack", "network").WantOutput("takes a stack's OCID")

	writeState(s.Bed, "empty.tfstate", nil)
	var preview struct{ Coverage struct{ Total, Managed int } }
	dryRun := []string{"export", "--dry-run", "--json", "--skip-state", "empty.tfstate"}
	s.run(0, append(dryRun, only...)...).JSON(&preview)
	if got := preview.Coverage; got.Total != 1 || got.Managed != 1 {
		t.Errorf("the stack's VCN should count as managed: %+v", got)
	}

	s.Sim.Fail("ListStacks", 404)
	s.Sim.Fail("GetStack", 404)
	s.run(1, "export", "none", "--skip-state", *s.stack.Id).WantOutput("does not exist, or else it needs the policy")
	s.run(0, append([]string{"export", "out"}, only...)...).WantOutput("may not list all stacks", "stack "+*s.stack.Id)
	s.wantHeld("out", true, s.vcn.Id)
}

func TestSplitExportRereadsASkippedStack(t *testing.T) {
	t.Parallel()
	s := newStacked(t)
	s.run(0, "export", "out", "--split", "service", "--service", "network", "--no-verify",
		"--skip-state", *s.stack.Id, "--take-stack", "all")
	s.wantHeld("out/network", false, s.vcn.Id)
	s.Console.Delete(s.stack)
	s.run(2, "status", "out/network").WantOutput("oci_core_vcn.main")
}

func TestAdoptFromAStack(t *testing.T) {
	t.Parallel()
	s := newStacked(t)
	s.run(0, "adopt", "new", "--from", *s.stack.Id).WantOutput(`"No changes"`, "random_password.admin")
	if held := bindings(s.In("new")); len(held) != 1 || held["oci_core_vcn.net_hub"] != *s.vcn.Id {
		t.Errorf("the new state holds %v", held)
	}
	if adopted := s.Read("new/adopted.json"); !strings.Contains(adopted, `"from": "`+*s.stack.Id) {
		t.Errorf("adopted.json does not name the stack:\n%s", adopted)
	}
	s.Sh("new/retire.sh").Want(0).WantOutput("state rm -state=stack.tfstate 'module.net.oci_core_vcn.hub'",
		"create-import-tf-state-job --region 'us-phoenix-1' --stack-id "+*s.stack.Id)
}

// Resource Manager runs Terraform 1.5.7 on an upload without the secrets file, the lock files and .terraform.
func TestAnExportPlansEmptyAsAStackWouldRunIt(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small, testbed.WithTool("terraform-oldest"))
	bed.Tfsync("export", "out", "--no-verify").Want(0)
	stack := bed.In("stack")
	for name, text := range bed.In("out").Files() {
		if strings.HasSuffix(name, ".tf") || strings.HasPrefix(name, "terraform.tf") {
			stack.Write(name, text)
		}
	}
	stack.Init()
	stack.WantEmptyPlan()
}
