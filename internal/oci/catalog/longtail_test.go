package catalog

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

func TestEachRowOfTheTableRoundTrips(t *testing.T) {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(longTailTable)), func(line string) bool {
		return strings.HasPrefix(line, "#")
	})
	rows := parseRows(longTailTable)
	if len(rows) != len(lines) {
		t.Fatalf("%d lines give %d rows", len(lines), len(rows))
	}
	for i, row := range rows {
		if got := row.String() + "\n"; got != lines[i] {
			t.Errorf("got %q, want %q", got, lines[i])
		}
	}
}

func TestCorrectSetsCellsByName(t *testing.T) {
	row := Row{Type: "oci_a", Items: "things", Near: []string{"a"}}
	if err := row.Correct(map[string]string{"items": None, "search": "b,c", "import_id": "{key}"}); err != nil {
		t.Fatal(err)
	}
	want := Row{Type: "oci_a", ImportID: "{key}", Search: []string{"b", "c"}, Near: []string{"a"}}
	if !reflect.DeepEqual(row, want) {
		t.Errorf("got %+v, want %+v", row, want)
	}
	if err := row.Correct(map[string]string{"parent": "a"}); err == nil || !strings.Contains(err.Error(), "parent") {
		t.Errorf("an unknown column gives %v", err)
	}
}

func TestPartsOfReversesExpandID(t *testing.T) {
	typ := &Type{ImportID: "idcsEndpoint/{idcsEndpoint}/n/{namespace}/things/{name}"}
	want := map[string]string{"idcsEndpoint": "https://a.example.com:443", "namespace": "acme", "name": "a/b c"}
	id := ExpandID(typ.ImportID, func(field string) string { return want[field] })
	if got := typ.partsOf(id); !maps.Equal(got, want) {
		t.Errorf("%s has the parts %v, want %v", id, got, want)
	}
	if got := typ.partsOf("ocid1.thing.oc1..a"); got != nil {
		t.Errorf("an ID of another form has the parts %v", got)
	}
}

func TestSupplyRequired(t *testing.T) {
	typ := &Type{
		Name: "oci_shop_till", ImportID: "shops/{shopId}/tills/{id}", Unreturned: []string{"label=display_name"},
	}
	d := &Draft{
		Object: typ.Unlisted("", "shops/s1/tills/t1"),
		State:  model.Object{"display_name": "front"},
		Config: model.Object{},
	}
	d.SupplyRequired([]string{"shop_id", "till_id", "label", "owner_id"})
	want := model.Object{"shop_id": "s1", "till_id": "t1", "label": "front"}
	if !reflect.DeepEqual(d.Config, want) {
		t.Errorf("got %v, want %v", d.Config, want)
	}
}

func TestKeysAndCompositeIDsAreLinked(t *testing.T) {
	cat := New()
	const applications = "workspaces/{workspace_id}/applications/"
	for _, c := range []struct{ from, pattern, template, to, attribute string }{
		{
			"datacatalog_connection", "data_asset_key", "catalogs/{catalog_id}/dataAssets/{}",
			"datacatalog_data_asset", "key",
		},
		{
			"dataintegration_workspace_application_schedule", "application_key", applications + "{}",
			"dataintegration_workspace_application", "key",
		},
		{
			"dataintegration_workspace_application_task_schedule", "schedule_ref.key",
			applications + "{application_key}/schedules/{}", "dataintegration_workspace_application_schedule", "key",
		},
		{
			"apm_synthetics_on_premise_vantage_point_worker", "on_premise_vantage_point_id", "{}",
			"apm_synthetics_on_premise_vantage_point", "id",
		},
		{"apm_synthetics_monitor", "script_id", "{}", "apm_synthetics_script", "id"},
	} {
		if got := cat.Type("oci_" + c.from).ByName[c.pattern]; got != c.template {
			t.Errorf("%s of %s leads to %q, want %q", c.pattern, c.from, got, c.template)
		}
		if got := cat.Type("oci_" + c.to).NamedBy; got != c.attribute {
			t.Errorf("%s is named by %q, want %q", c.to, got, c.attribute)
		}
	}
}

// typesNear returns the long-tail types that are listed where Search shows something of a name.
func typesNear(cat *Catalog, name string) (names []string) {
	for _, t := range cat.Types {
		if t.LongTail && t.List.Source.Near.When(nil, &Item{Doc: client.Doc{"type": name}}) {
			names = append(names, t.Name)
		}
	}
	return names
}

func TestOrdinarySearchResultsCauseNoLongTailList(t *testing.T) {
	cat := New()
	names := strings.Fields("app agent connection job run tag setting rule identityprovider passwordpolicy vnic " +
		"dbnode managementagent vmwareesxihost bootvolumebackup ormstack ormjob consoledashboard")
	for _, searchType := range cat.SearchTypes {
		names = append(names, searchType.name)
	}
	for _, name := range names {
		if near := typesNear(cat, name); near != nil {
			t.Errorf("%s in Search has %v listed", name, near)
		}
	}
}

func TestANameThatSearchGainsIsGuessed(t *testing.T) {
	want := []string{"oci_opensearch_opensearch_cluster"}
	if got := typesNear(New(), "opensearchcluster"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// BenchmarkNew measures what every command pays.
func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		New()
	}
}
