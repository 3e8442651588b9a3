package sync

import (
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/keymanagement"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"
	"github.com/oracle/oci-go-sdk/v65/queue"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestRecreatedLongTailResourceKeepsItsAddress(t *testing.T) {
	queues := ocisim.Service{Host: "messaging", Base: "/20210201", Kinds: []ocisim.Kind{
		{Model: queue.Queue{}, Path: "/queues", OCID: "queue", Search: "Queue"},
	}}
	create := func(c ocisim.Console, visibility int) *queue.Queue {
		return ocisim.Add(c, &queue.Queue{
			DisplayName: new("orders"), VisibilityInSeconds: &visibility,
			RetentionInSeconds: new(86400), TimeoutInSeconds: new(30),
		})
	}
	fixture := func(s *ocisim.Sim) { create(s.Console(), 30) }
	f := folder{testbed.New(t, fixture, testbed.WithSim(ocisim.Options{Services: []ocisim.Service{queues}}))}
	f.run(0, "export")

	for i, remove := range []func(any){f.Console.Delete, f.Console.Purge} {
		t.Log([]string{"the old queue is in its terminal state", "the old queue has left no trace"}[i])
		remove(ocisim.Find[queue.Queue](f.Console, "orders"))
		next := create(f.Console, 60+i)
		f.expect("sync --yes", 0, "recreated queue_queue.orders")
		blocks := strings.Count(f.code(), `resource "oci_queue_queue"`)
		if id := f.stateID("oci_queue_queue.orders"); id != *next.Id || blocks != 1 {
			t.Errorf("the address holds %s, and the code has %d queues", id, blocks)
		}
	}
	f.settled()
}

func TestRenamedBucketKeepsItsAddress(t *testing.T) {
	f := exported(t, func(s *ocisim.Sim) { addBucket(s.Console()) }, "terraform")
	ocisim.Edit(f.Console, "backups", func(b *objectstorage.Bucket) { b.Name = new("archive") })
	all := f.run(0, "sync", "--yes")
	all.wantNone(t, "deleted", "new")
	all.get(t, "changed objectstorage_bucket.backups")
	for _, address := range []string{"oci_objectstorage_bucket.backups", policyAt} {
		if id := f.stateID(address); !strings.Contains(id, "/b/archive") {
			t.Errorf("%s holds %q", address, id)
		}
	}
	f.wantCode(`name = "archive"`, "bucket = oci_objectstorage_bucket.backups.name")
	f.settled()
}

func TestMassDisappearanceIsUnknownUntilConfirmed(t *testing.T) {
	o := exportOnce(t, ocisim.Small)
	o.run("all of a compartment", func(t *testing.T, f folder) {
		app := inApp(f.Console).CompartmentID()
		for _, object := range f.Console.Objects() {
			if object.Fields["compartmentId"] == app {
				f.Console.Purge(object.Model)
			}
		}
		f.WantUnchangedBy(func() {
			for _, command := range []string{"status", "sync --yes"} {
				all := f.run(3, strings.Fields(command)...)
				all.wantNone(t, "deleted")
				all.get(t, "unknown vcn.main")
				all.get(t, "unknown instance.web_1")
			}
		})
		all := f.run(0, "sync", "--yes", "--confirm-deleted")
		all.wantNone(t, "unknown")
		all.get(t, "deleted vcn.main")
		f.wantCode(`!resource "oci_core_`, `resource "oci_identity_compartment" "app"`)
		f.settled()
	})
	o.run("but not one object", func(t *testing.T, f folder) {
		f.Console.Purge(ocisim.Where[core.VolumeBackupPolicyAssignment](f.Console)[0])
		f.expect("sync --yes", 0, "deleted volume_backup_policy_assignment.data")
	})
}

func TestScheduledDeletionSaysThatTheNameIsTaken(t *testing.T) {
	o := exportOnce(t, func(s *ocisim.Sim) {
		c := s.Console().Compartment("security", "Keys")
		c.CreateKey(c.CreateVault("keys", "DEFAULT"), "signing", "AES", 32)
		c.CreateVault("spare", "DEFAULT")
	})
	for name, find := range map[string]func(ocisim.Console) any{
		"a key":   func(c ocisim.Console) any { return ocisim.Find[keymanagement.Key](c, "signing") },
		"a vault": func(c ocisim.Console) any { return ocisim.Find[keymanagement.Vault](c, "spare") },
	} {
		o.run(name, func(t *testing.T, f folder) {
			f.Console.Delete(find(f.Console))
			for _, command := range []string{"status", "repair", "explain"} {
				f.Tfsync(command).Want(2).WantOutput("scheduled for deletion", "still taken")
			}
		})
	}
}
