package sync

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// depose leaves the state as a create_before_destroy does when its destroy fails.
func (f folder) depose(address, current, deposed string) {
	f.editInstances(address, func(instances []any) []any {
		holding := func(id string) map[string]any {
			instance := maps.Clone(instances[0].(map[string]any))
			attributes := maps.Clone(instance["attributes"].(map[string]any))
			attributes["id"] = id
			instance["attributes"] = attributes
			return instance
		}
		old := holding(deposed)
		old["deposed"] = "00000001"
		return []any{holding(current), old}
	})
}

func TestDeposedObjectIsNotNew(t *testing.T) {
	check := func(t *testing.T, f folder, current, deposed string) {
		f.depose(logsAt, current, deposed)
		for _, command := range []string{"status", "sync --yes", "status"} {
			all := f.run(2, strings.Fields(command)...)
			all.wantNone(t, "new")
			all.get(t, "pending volume.logs")
		}
		if n := strings.Count(f.Read(stateFile), deposed); n != 1 || f.stateID(logsAt) != current {
			t.Errorf("the state has the deposed object %d times, and %s at its address", n, f.stateID(logsAt))
		}
		f.WantPlan("delete " + logsAt)
	}
	o := exportOnce(t, withVolume)
	o.run("the lock file names it", func(t *testing.T, f folder) {
		check(t, f, *inApp(f.Console).CreateVolume("logs", 1, 50).Id, f.stateID(logsAt))
	})
	o.run("the lock file names its successor", func(t *testing.T, f folder) {
		check(t, f, f.stateID(logsAt), *inApp(f.Console).CreateVolume("logs", 1, 50).Id)
	})
}

func TestUnreadableNamesakeLeavesTheAddressUnknown(t *testing.T) {
	o := exportOnce(t, withServer)
	for name, hide := range map[string]func(folder, *core.Instance){
		"unreadable": func(f folder, namesake *core.Instance) {
			f.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
				if path.Base(call.Path) == *namesake.Id {
					return http.StatusBadRequest
				}
				return ocisim.Pass
			})
		},
		"provisioning": func(f folder, namesake *core.Instance) {
			namesake.LifecycleState = core.InstanceLifecycleStateProvisioning
			f.Console.Save(namesake)
		},
	} {
		for _, command := range []string{"sync", "repair"} {
			o.run(name+" in "+command, func(t *testing.T, f folder) {
				old := f.stateID(serverAt)
				c := inApp(f.Console)
				readable := c.Recreate(ocisim.Find[core.Instance](c, "web-1"), nil)
				hide(f, c.Launch(ocisim.Server{Name: "web-1", Subnet: ocisim.Find[core.Subnet](c, "web")}))
				all := f.run(3, command, "--yes")
				all.wantNone(t, "new", "recreated", "deleted")
				all.get(t, "unknown instance.web_1")
				if f.stateID(serverAt) != old || strings.Contains(f.Read(stateFile)+f.Read(lockFile), *readable.Id) {
					t.Error("the readable namesake was taken")
				}
			})
		}
	}
}

// withBucket is Tiny with two objects that have no OCID: a lifecycle policy and an NSG's rule.
func withBucket(s *ocisim.Sim) {
	ocisim.Tiny(s)
	c := inApp(s.Console())
	c.AllowTCP(c.CreateNSG(ocisim.Find[core.Vcn](c, "main"), "web"), ocisim.Anywhere, 443, "HTTPS")
	addBucket(c)
}

func addBucket(c ocisim.Console) {
	c.SetLifecycle(c.CreateBucket("backups"), objectstorage.ObjectLifecycleRule{
		Name: new("expire"), Action: new("DELETE"), Target: new("objects"),
		TimeAmount: new(int64(30)), TimeUnit: "DAYS", IsEnabled: new(true),
	})
}

const (
	policyAt = "oci_objectstorage_object_lifecycle_policy.backups"
	ruleAt   = "oci_core_network_security_group_security_rule.web_ingress_tcp_443_any"
)

// cutBlock takes a resource's block out of whichever file has it, and returns it.
func (f folder) cutBlock(address string) string {
	f.T.Helper()
	resourceType, name, _ := strings.Cut(address, ".")
	for file, content := range f.Files() {
		if path.Ext(file) == ".tf" && strings.Contains(content, fmt.Sprintf("resource %q %q", resourceType, name)) {
			return f.cut(file, resourceType, name)
		}
	}
	f.T.Fatalf("no file has %s", address)
	return ""
}

// moveIntoModule puts a resource's block in a module of its own, and returns its new address.
func (f folder) moveIntoModule(address, module string) string {
	f.T.Helper()
	var inputs []string
	reference := regexp.MustCompile(`oci_\w+\.\w+\.\w+|var\.\w+`)
	block := reference.ReplaceAllStringFunc(f.cutBlock(address), func(expression string) string {
		inputs = append(inputs, expression)
		return fmt.Sprintf("var.inputs[%d]", len(inputs)-1)
	})
	f.Write(module+"/main.tf", block+`
variable "inputs" {}
terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}
`)
	const call = "module %[1]q {\n  source = \"./%[1]s\"\n  inputs = [%[2]s]\n}\n"
	f.appendTo("mine.tf", fmt.Sprintf(call, module, strings.Join(inputs, ", ")))
	f.Terraform("get").Want(0)
	return "module." + module + "." + address
}

func movedBlock(from, to string) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}\n", from, to)
}

func removedBlock(from string) string {
	return fmt.Sprintf("removed {\n  from = %s\n  lifecycle {\n    destroy = false\n  }\n}\n", from)
}

func TestObjectWithNoOCIDInAModuleIsNotNew(t *testing.T) {
	o := exportOnce(t, withBucket)
	modules := map[string]string{policyAt: "policy", ruleAt: "rule"}
	o.run("by state mv", func(t *testing.T, f folder) {
		for address, module := range modules {
			f.Terraform("state", "mv", address, f.moveIntoModule(address, module)).Want(0)
		}
		f.expect("sync --yes", 0)
		f.settled()
	})
	o.run("by a moved block", func(t *testing.T, f folder) {
		for address, module := range modules {
			f.appendTo("moved.tf", movedBlock(address, f.moveIntoModule(address, module)))
		}
		f.run(2, "status").wantNone(t, "new", "deleted")
		f.Apply()
		f.expect("sync --yes", 0)
		f.settled()
	})
}

func TestObjectOfAnotherWorkspaceIsNotNew(t *testing.T) {
	f := exported(t, withVolume, "terraform")
	theirs := inApp(f.Console).CreateVolume("theirs", 1, 50)
	other := folder{f.In(f.Dir)}
	other.Setenv("TF_WORKSPACE", "other")
	other.Terraform("import", logsAt, *theirs.Id).Want(0)
	f.expect("sync --yes", 0)
	f.wantCode(`!"theirs"`)
}

func TestRetiredAddressIsNotGivenAgain(t *testing.T) {
	wantAnotherAddress := func(t *testing.T, f folder) {
		mine := f.Read("mine.tf")
		volume := inApp(f.Console).CreateVolume("logs", 1, 70)
		all := f.run(0, "sync", "--yes")
		if len(all) != 1 || all[0].Kind != "new" || all[0].ID != *volume.Id || all[0].Address == logsAt {
			t.Errorf("want the volume as new, at another address than %s, got %+v", logsAt, all)
		}
		if got := f.Files()["mine.tf"]; got != mine {
			t.Errorf("mine.tf became:\n%s", got)
		}
		f.settled()
	}
	o := exportOnce(t, withVolume)
	o.run("by a removed block", func(t *testing.T, f folder) {
		f.cutBlock(logsAt)
		f.Write("mine.tf", removedBlock(logsAt))
		f.Terraform("apply", "-auto-approve").Want(0)
		f.run(0, "sync", "--yes")
		wantAnotherAddress(t, f)
	})
	o.run("by a moved block", func(t *testing.T, f folder) {
		f.Replace("storage.tf", `"oci_core_volume" "logs"`, `"oci_core_volume" "archive"`)
		f.Write("mine.tf", movedBlock(logsAt, "oci_core_volume.archive"))
		f.Apply()
		f.run(0, "sync", "--yes")
		wantAnotherAddress(t, f)
	})
}

func TestRuleWhoseWaitingBlockWasDeletedReturnsUnderItsName(t *testing.T) {
	server := httptest.NewServer(&backend{})
	defer server.Close()
	f := folder{testbed.New(t, withBucket)}
	f.Write("backend.tf", "terraform {\n  backend \"http\" {\n    address = \""+server.URL+"\"\n  }\n}\n")
	f.Tfsync("export", "--no-verify").Want(0)
	f.Console.AllowTCP(ocisim.Find[core.NetworkSecurityGroup](f.Console, "web"), ocisim.Anywhere, 80, "HTTP")
	const rule = "new network_security_group_security_rule.web_ingress_tcp_80_any"
	address := f.expect("sync --yes", 0, rule)[0].Address

	f.cutBlock(address)
	f.remove("imports.tf")
	f.expect("sync --yes", 0, rule)
	f.wantCode("to = "+address, "!web_web")
	f.WantPlan("import " + address)
}

func TestStateOutsideTheFolderIsShared(t *testing.T) {
	localBackend := func(f folder, path string) {
		f.Write("backend.tf", fmt.Sprintf("terraform {\n  backend \"local\" {\n    path = %q\n  }\n}\n", path))
	}
	o := exportOnce(t, ocisim.Tiny)
	for name, useState := range map[string]func(f folder, shared string){
		"an absolute path": localBackend,
		"a relative path":  func(f folder, shared string) { localBackend(f, "../"+filepath.Base(shared)) },
		"a link":           func(f folder, shared string) { must(f.T, os.Symlink(shared, f.Path(stateFile))) },
	} {
		o.run(name, func(t *testing.T, f folder) {
			top := f.In(t.TempDir())
			top.Write("shared.tfstate", f.Read(stateFile))
			f.remove(stateFile)
			checkout := func(name string) folder {
				clone := folder{top.In(name)}
				must(t, os.CopyFS(clone.Dir, os.DirFS(f.Dir)))
				useState(clone, top.Path("shared.tfstate"))
				clone.Terraform("init").Want(0)
				return clone
			}
			ours, theirs := checkout("ours"), checkout("theirs")
			inApp(f.Console).CreateVolume("logs", 1, 50)
			ours.expect("sync --yes", 0, "new volume.logs")
			theirs.WantEmptyPlan()
			ours.wantCode("to = " + logsAt)
		})
	}
	o.run("but not a path inside it", func(t *testing.T, f folder) {
		f.Write("kept/here.tfstate", f.Read(stateFile))
		f.remove(stateFile)
		localBackend(f, "kept/here.tfstate")
		f.Terraform("init").Want(0)
		volume := inApp(f.Console).CreateVolume("logs", 1, 50)
		f.expect("sync --yes", 0, "new volume.logs")
		if got := idIn(t, f.Read("kept/here.tfstate"), logsAt); got != *volume.Id {
			t.Errorf("the state has %q at %s", got, logsAt)
		}
	})
}
