package bind

import (
	"fmt"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func addressOf(t *testing.T, text string) model.Address {
	t.Helper()
	addr, err := model.ParseAddress(text)
	if err != nil {
		t.Fatal(err)
	}
	return addr
}

func put(t *testing.T, s *state.State, address, alias string, attributes model.Object, marks ...model.Path) {
	t.Helper()
	entry := state.Entry{
		Address:    addressOf(t, address),
		Provider:   state.ProviderConfig("registry.terraform.io/oracle/oci", alias),
		Attributes: attributes,
		Sensitive:  marks,
	}
	if err := s.Put(entry); err != nil {
		t.Fatal(err)
	}
}

func emptyState(t *testing.T) *state.State {
	t.Helper()
	s, err := state.Parse(nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestOnlyWhatWasCheckedIsFresh(t *testing.T) {
	pulled := emptyState(t)
	put(t, pulled, "oci_identity_compartment.global", "", model.Object{"id": "ocid1.compartment.oc1..a"})
	put(t, pulled, "oci_core_vcn.regional", "", model.Object{"id": "ocid1.vcn.oc1.iad.a"})
	put(t, pulled, "oci_core_vcn.standby", "phx", model.Object{"id": "ocid1.vcn.oc1.phx.a"})
	put(t, pulled, "oci_core_subnet.edited", "", model.Object{"id": "edited"})
	put(t, pulled, "oci_database_autonomous_database.marked", "", model.Object{"id": "m"}, model.P("admin_password"))
	put(t, pulled, "oci_database_autonomous_database.unmarked", "", model.Object{"id": "u"})
	put(t, pulled, "random_id.other_provider", "", model.Object{"id": "r"})
	checked := &Checked{State: pulled.Clone(), Unchanged: map[model.Address]bool{}, Schemas: schema.Embedded()}
	for _, addr := range pulled.Addresses() {
		checked.Unchanged[addr] = true
	}
	put(t, checked.State, "oci_core_subnet.unchecked", "", model.Object{"id": "unchecked"})
	put(t, checked.State, "oci_core_subnet.skipped", "", model.Object{"display_name": "old"})
	put(t, checked.State, "oci_core_subnet.taken", "", model.Object{"display_name": "old"})
	checked.Refreshed = map[model.Address]model.Object{
		addressOf(t, "oci_core_subnet.skipped"): {"display_name": "new"},
		addressOf(t, "oci_core_subnet.taken"):   {"display_name": "new"},
	}
	planned := checked.State.Clone()
	put(t, planned, "oci_core_subnet.taken", "", model.Object{"display_name": "new"})
	put(t, planned, "oci_core_subnet.edited", "", model.Object{"id": "built by tfsync"})

	got := checked.Divide(planned)
	const stale = "[oci_core_subnet.edited oci_core_subnet.skipped oci_core_subnet.unchecked " +
		"oci_database_autonomous_database.unmarked random_id.other_provider]"
	if fmt.Sprint(got.Stale) != stale || got.Fresh != 5 {
		t.Errorf("%d are fresh and these stale: %v\nwant 5 and %s", got.Fresh, got.Stale, stale)
	}
	if samples := fmt.Sprint(got.Samples); samples != "[oci_core_vcn.regional oci_core_vcn.standby]" {
		t.Errorf("the samples are %s, want a regional object of each provider", samples)
	}
}

func TestRefreshMustLeaveFreshEntriesAlone(t *testing.T) {
	before := emptyState(t)
	put(t, before, "oci_core_vcn.fresh", "", model.Object{"display_name": "hub", "ipv6cidr_blocks": nil})
	put(t, before, "oci_core_vcn.stale", "", model.Object{"display_name": "lab"})
	refreshes := Refreshes{Stale: []model.Address{addressOf(t, "oci_core_vcn.stale")}}

	refreshed := before.Clone()
	refreshed.Remove(refreshes.Stale[0])
	put(t, refreshed, "oci_core_vcn.fresh", "", model.Object{"display_name": "hub", "ipv6cidr_blocks": []any{}})
	if !refreshes.Confirms(before, refreshed) {
		t.Error("a stale entry that is gone, or an empty list for null, counts against the scan")
	}
	put(t, refreshed, "oci_core_vcn.fresh", "", model.Object{"display_name": "renamed", "ipv6cidr_blocks": nil})
	if refreshes.Confirms(before, refreshed) {
		t.Error("a fresh entry has changed, and that does not count against the scan")
	}
	refreshed.Remove(addressOf(t, "oci_core_vcn.fresh"))
	if refreshes.Confirms(before, refreshed) {
		t.Error("a fresh entry was not found, and that does not count against the scan")
	}
}

func TestTouchedHasWhatTakesAValueThatMayChange(t *testing.T) {
	ref := func(name, attribute string) any {
		return model.Ref{To: addressOf(t, "oci_core_vcn."+name), Attr: attribute}
	}
	code := &model.Estate{Variables: map[string]model.Variable{"kept": {Value: "a"}, "edited": {Value: "a"}}}
	for name, value := range map[string]any{
		"id_of_rebound":   ref("rebound", "id"),
		"id_of_renamed":   ref("renamed", "id"),
		"name_of_renamed": ref("renamed", "display_name"),
		"name_of_stale":   ref("stale", "display_name"),
		"name_of_other":   ref("other", "display_name"),
		"edited_variable": model.Input{Name: "edited"},
		"kept_variable":   model.Input{Name: "kept"},
	} {
		subnet := &model.Resource{Address: addressOf(t, "oci_core_subnet."+name), Config: model.Object{"x": value}}
		code.Resources = append(code.Resources, subnet)
	}
	var set project.ChangeSet
	set.Inputs = &model.Estate{Variables: map[string]model.Variable{"kept": {Value: "a"}, "edited": {Value: "b"}}}
	set.At(addressOf(t, "oci_core_vcn.rebound")).State.Action = project.Bind
	set.At(addressOf(t, "oci_core_vcn.renamed")).State.Action = project.Refresh
	set.At(addressOf(t, "oci_core_vcn.other")).Base = project.To(&project.Entry{})

	got := fmt.Sprint(Touched(set, code, []model.Address{addressOf(t, "oci_core_vcn.stale")}))
	const want = "[oci_core_subnet.edited_variable oci_core_subnet.id_of_rebound oci_core_subnet.name_of_renamed " +
		"oci_core_subnet.name_of_stale oci_core_vcn.rebound oci_core_vcn.renamed]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
