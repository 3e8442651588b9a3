package sync

import (
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// With no fingerprint to trust, everything is read and merged, and none of it may be a difference.
func (f folder) rereadFindsNothing() {
	f.T.Helper()
	f.WantUnchangedBy(func() {
		lock := f.Read("tfsync.lock.json")
		f.Write("tfsync.lock.json",
			regexp.MustCompile(`"fingerprint": "\w+"`).ReplaceAllString(lock, `"fingerprint": "old"`))
		f.expect("sync --yes", 0)
	})
}

// statusReadsAtMost fails if status asks the provider about what has not moved.
func (f folder) statusReadsAtMost(limit int) {
	f.T.Helper()
	progress := f.Tfsync("status").Want(0).Stderr
	if strings.Contains(progress, "terraform plan") {
		f.T.Error("status needed a plan for tfsync's own code")
	}
	count := regexp.MustCompile(`Reading through the provider: (\d+)`).FindStringSubmatch(progress)
	if count == nil {
		return
	}
	if read, _ := strconv.Atoi(count[1]); read > limit {
		f.T.Errorf("status read %d objects through the provider, want at most %d", read, limit)
	}
}

// stateNamesEachObject checks what adopt, repair and the holders rely on: that a state entry alone gives the import ID.
func (f folder) stateNamesEachObject() {
	f.T.Helper()
	lock, err := project.ParseLock([]byte(f.Read(lockFile)))
	must(f.T, err)
	stored, err := state.Parse([]byte(f.Read(stateFile)))
	must(f.T, err)
	locator := bind.NewLocator(catalog.New(), stored, nil, ocisim.Ashburn, ocisim.Ashburn)
	for _, entry := range stored.Entries() {
		agreed := lock.Entries[entry.Address]
		if got := locator.Object(entry).Key(); got != catalog.KeyOf(entry.Address.Type, agreed.Region, agreed.ID) {
			f.T.Errorf("the state names %v for %s, which is %s in %s", got, entry.Address, agreed.ID, agreed.Region)
		}
	}
}

// tagEverything tags each object that can be tagged.
func tagEverything(c ocisim.Console) {
	for _, o := range c.Objects() {
		tags := reflect.ValueOf(o.Model).Elem().FieldByName("FreeformTags")
		want := reflect.ValueOf(map[string]string{"audit": "2027"})
		if !o.Gone() && tags.IsValid() && tags.Type() == want.Type() {
			tags.Set(want)
			c.Save(o.Model)
		}
	}
}

func TestAwkwardTenancy(t *testing.T) {
	f := exported(t, ocisim.Awkward, "terraform")
	f.statusReadsAtMost(0)
	f.stateNamesEachObject()
	f.rereadFindsNothing()
	tagEverything(f.Console)
	f.run(0, "sync", "--yes")
	f.settled()
}

func TestEveryTypeIsQuietAndRecognised(t *testing.T) {
	f := exported(t, ocisim.Acme, "terraform", "--layout", "tfvars")
	f.rereadFindsNothing()
	// Search finds the autoscaling configuration. The provider's read of the rotating
	// key and of the MySQL system cannot be told from one that was raced.
	f.statusReadsAtMost(3)
	f.stateNamesEachObject()

	t.Log("with no ID to go by, each resource is matched to its own object")
	script := f.Read("import.sh")
	identifiers := regexp.MustCompile(`(?m)^      "(id|state_id|fingerprint)": .*\n`)
	f.Write("tfsync.lock.json", identifiers.ReplaceAllString(f.Read("tfsync.lock.json"), ""))
	must(t, os.Remove(f.Path("terraform.tfstate")))
	for _, c := range f.run(2, "status") {
		// A resolver is known by its VCN, which only state names.
		if !strings.HasPrefix(c.Type, "oci_dns_resolver") &&
			(c.Kind != "new" || !strings.Contains(script, c.Address+"' '"+c.ID+"'")) &&
			c.Type != "oci_core_drg_attachment_management" {
			t.Errorf("%s %s: %s %v", c.short(), c.ID, c.Note, c.Attributes)
		}
	}
}
