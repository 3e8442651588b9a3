package bind

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

const (
	ashburn = "us-ashburn-1"
	vcnType = "oci_core_vcn"
)

// stateOf takes the members of each resource, but for its mode and provider.
func stateOf(t *testing.T, resources ...string) *state.State {
	t.Helper()
	const head = `{"mode": "managed", "provider": "provider[\"example.test/oracle/oci\"]", `
	blocks := head + strings.Join(resources, "}, "+head)
	text := fmt.Sprintf(`{"version": 4, "serial": 1, "lineage": "l", "resources": [%s}]}`, blocks)
	s, err := state.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestWhoHoldsAnObject(t *testing.T) {
	cat := catalog.New()
	own := stateOf(t,
		`"type": "oci_core_vcn", "name": "hub", "instances": [
			{"attributes": {"id": "ocid1.vcn.hub"}},
			{"deposed": "0a1b2c3d", "attributes": {"id": "ocid1.vcn.deposed"}}]`,
		`"type": "oci_core_virtual_network", "name": "old", "instances": [{"attributes": {"id": "ocid1.vcn.old"}}]`,
		`"module": "module.logs", "type": "oci_objectstorage_object_lifecycle_policy", "name": "p", "instances": [
			{"attributes": {"id": "n/ns/b/logs/l", "namespace": "ns", "bucket": "logs"}}]`,
	)
	prod := stateOf(t, `"type": "oci_core_vcn", "name": "hub", "instances": [{"attributes": {"id": "ocid1.vcn.prod"}}]`)
	spoke := model.Address{Type: vcnType, Name: "spoke"}
	holders := NewHolders(Claims{
		State:      own,
		Locator:    NewLocator(cat, own, nil, ashburn, ashburn),
		Imports:    map[model.Address]*catalog.Object{spoke: cat.Type(vcnType).Unlisted(ashburn, "ocid1.vcn.imported")},
		Workspaces: map[string]*state.State{"prod": prod},
		Parts: map[string]*project.Lock{
			"network": {Entries: map[model.Address]*project.Entry{spoke: {ID: "ocid1.vcn.part"}}},
		},
		Unmanaged: []project.Unmanaged{
			{Type: vcnType, ID: "ocid1.vcn.skipped", Reason: project.Skipped},
			{Type: vcnType, ID: "ocid1.vcn.forgotten", Reason: project.Forgotten},
		},
		Retired: []model.Address{{Type: vcnType, Name: "removed"}},
	})

	const policy = "oci_objectstorage_object_lifecycle_policy"
	hub := model.Address{Type: vcnType, Name: "hub"}
	for _, c := range []struct {
		resourceType, region, id string
		want                     Holding
		mayBeBoundAsHub          bool
	}{
		{vcnType, ashburn, "ocid1.vcn.hub", InState, true},
		{vcnType, ashburn, "ocid1.vcn.old", InState, false},
		{vcnType, ashburn, "ocid1.vcn.deposed", Deposed, false},
		{vcnType, ashburn, "ocid1.vcn.imported", Importing, false},
		{vcnType, ashburn, "ocid1.vcn.prod", InWorkspace, false},
		{vcnType, ashburn, "ocid1.vcn.part", InPart, false},
		{vcnType, ashburn, "ocid1.vcn.skipped", Skipped, false},
		{vcnType, ashburn, "ocid1.vcn.forgotten", Forgotten, true},
		{vcnType, ashburn, "ocid1.vcn.free", 0, true},
		{policy, ashburn, "n/ns/b/logs/l", InState, false},
		{policy, "uk-london-1", "n/ns/b/logs/l", 0, true},
	} {
		holder, _ := holders.Of(cat.Type(c.resourceType).Unlisted(c.region, c.id))
		if holder.Holding != c.want || holder.Excludes(hub) == c.mayBeBoundAsHub {
			t.Errorf("%s in %s: got %+v", c.id, c.region, holder)
		}
	}
	for label, want := range map[string]bool{"hub": true, "removed": true, "free": false} {
		if holders.LabelTaken(vcnType, label) != want {
			t.Errorf("the label %s: taken should be %v", label, want)
		}
	}
}
