package sync

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestUnseenIsNotDeleted(t *testing.T) {
	f := exported(t, ocisim.Small, "terraform")
	app := *ocisim.Find[identity.Compartment](f.Console, "app").Id
	onlyUnknown := func() {
		t.Helper()
		f.WantUnchangedBy(func() {
			all := f.run(3, "sync", "--yes")
			all.get(t, "unknown network_security_group.web")
			for _, c := range all {
				if c.Kind != "unknown" {
					t.Errorf("sync says %s", c.short())
				}
			}
		})
	}
	f.Sim.Deny(app)
	onlyUnknown()
	f.Sim.Allow(app)

	t.Log("it moved to a compartment that cannot be read")
	nsg := ocisim.Find[core.NetworkSecurityGroup](f.Console, "web")
	vault := f.Console.Compartment("vault", "Locked")
	f.expect("sync --yes", 0, "new identity_compartment.vault")
	f.Console.Move(nsg, vault.CompartmentID())
	f.Sim.Deny(vault.CompartmentID())
	onlyUnknown()
	f.Sim.Allow(vault.CompartmentID())
	f.Console.Move(nsg, app)

	t.Log("a list fails, while its objects can be read one by one")
	mend := f.Sim.Fail("ListSubnets", http.StatusBadRequest)
	f.expect("sync --yes", 3)
	f.wantCode(`"oci_core_subnet" "web"`)
	mend()

	t.Log("a server's successor cannot be read, so the server is not taken for deleted")
	server := ocisim.Find[core.Instance](f.Console, "web-1")
	f.Console.Beside(server).Recreate(server, nil)
	mend = f.Sim.Fail("GetInstance", http.StatusBadRequest)
	f.run(3, "sync", "--yes").get(t, "unknown instance.web_1")
	mend()
	f.run(0, "sync", "--yes").get(t, "recreated instance.web_1")

	other := testbed.New(t, ocisim.Tiny, testbed.WithSim(ocisim.Options{Name: "other"}))
	f.WantUnchangedBy(func() { other.Tfsync("sync", f.Dir, "--yes").Want(1).WantOutput("belongs to tenancy") })
	f.WantEmptyPlan()
}

func TestScopeWidensAndFollows(t *testing.T) {
	f := exported(t, ocisim.Small, "terraform", "--compartment", "app", "--service", "compute",
		"--service", "identity", "--no-import")
	f.wantCode("subnet_id = var.")
	f.run(0, "export", "--compartment", "app", "--service", "network", "--service", "storage", "--no-import")
	f.wantCode("subnet_id = oci_core_subnet.web.id", `!_id = "ocid1.subnet.`, "to = oci_core_volume.data",
		"to = oci_core_instance.web_1")
	if _, imported := f.Files()["terraform.tfstate"]; imported {
		t.Error("--no-import wrote state")
	}
	f.Tfsync("import", "--no-verify").Want(0)

	// The chosen compartment gets another name, one resource leaves it, and one is deleted without trace.
	ocisim.Edit(f.Console, "app", func(c *identity.Compartment) { c.Name = new("shop") })
	f.Console.Move(ocisim.Find[core.InternetGateway](f.Console, "internet"), f.Sim.TenancyID())
	f.Console.Purge(ocisim.Where[core.VolumeBackupPolicyAssignment](f.Console)[0])
	f.Console.CreateVCN("outside", "10.5.0.0/16", "")
	f.expect("sync --yes", 0, "changed identity_compartment.app", "changed internet_gateway.internet",
		"deleted volume_backup_policy_assignment.data")
	f.settled()
}

// backend is Terraform's http backend, without locking.
type backend struct {
	mu     sync.Mutex
	state  string
	refuse bool
}

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch body, _ := io.ReadAll(r.Body); {
	case r.Method == http.MethodGet:
		_, _ = io.WriteString(w, b.state)
	case b.refuse:
		w.WriteHeader(http.StatusForbidden)
	default:
		b.state = string(body)
	}
}

func (b *backend) refuseWrites(refuse bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refuse = refuse
}

func TestSharedStateStaysSafeForOldCode(t *testing.T) {
	remote := &backend{}
	server := httptest.NewServer(remote)
	defer server.Close()
	f := folder{testbed.New(t, ocisim.Small)}
	f.Write("backend.tf", "terraform {\n  backend \"http\" {\n    address = \""+server.URL+"\"\n  }\n}\n")
	f.Tfsync("export", "--no-verify").Want(0)
	old := f.In(t.TempDir())
	for name, content := range f.Files() {
		old.Write(name, content)
	}

	web := ocisim.Find[core.Instance](f.Console, "web-1")
	c := f.Console.Beside(web)
	c.Recreate(web, func(s *ocisim.Server) { s.Shape = "VM.Standard.E5.Flex" })
	c.CreateVolume("logs", 1, 50)
	c.Purge(ocisim.Where[core.VolumeBackupPolicyAssignment](c)[0])
	f.expect("sync --yes", 0,
		"recreated instance.web_1", "recreated volume_attachment.web_1_data", "new volume.logs",
		"deleted volume_backup_policy_assignment.data")
	// The new attachment has another name, for which the old code would replace it.
	f.wantCode("to = oci_core_volume.logs", "to = oci_core_volume_attachment.web_1_data",
		"!to = oci_core_instance.web_1")
	waiting := []string{"import oci_core_volume.logs", "import oci_core_volume_attachment.web_1_data"}
	f.WantPlan(waiting...)
	old.WantPlan("update oci_core_instance.web_1", "create oci_core_volume_attachment.web_1_data",
		"create oci_core_volume_backup_policy_assignment.data")
	f.WantUnchangedBy(func() {
		f.expect("sync --yes", 0, "pending volume.logs", "pending volume_attachment.web_1_data")
	})

	t.Log("the old code would replace a server with another key, so that binding waits; and a failed push is " +
		"finished later")
	web = ocisim.Find[core.Instance](c, "web-1")
	c.Recreate(web, func(s *ocisim.Server) {
		// With a secret, it would get no import block: e2e/secrets has that case.
		s.Instance.Metadata = map[string]string{"ssh_authorized_keys": ocisim.SSHKey + "2"}
	})
	remote.refuseWrites(true)
	f.Tfsync("sync", "--yes").Want(1).WantOutput("the code is written, but the state is not")
	remote.refuseWrites(false)
	f.run(0, "sync", "--yes")
	f.wantCode("to = oci_core_instance.web_1", "to = oci_core_volume_attachment.web_1_data")
	f.WantPlan(append(waiting, "import oci_core_instance.web_1")...)
	for _, action := range testbed.Actions(old.Plan()) {
		if !strings.HasPrefix(action, "create ") {
			t.Errorf("the old code would %s", action)
		}
	}
}
