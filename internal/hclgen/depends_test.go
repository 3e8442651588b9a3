package hclgen

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// tagged has a tag that is defined in one compartment, and used on that, on another and on a VCN.
func tagged() *model.Estate {
	root := model.Input{Name: model.TenancyInput, Value: "ocid1.tenancy.oc1..a"}
	e := &model.Estate{
		Regions: []string{"us-ashburn-1"}, HomeRegion: "us-ashburn-1",
		Variables: map[string]model.Variable{root.Name: {Value: root.Value}},
	}
	add := func(resourceType, name string, config object) model.Ref {
		addr := model.Address{Type: resourceType, Name: name}
		e.Resources = append(e.Resources, &model.Resource{Address: addr, Region: e.HomeRegion, Config: config})
		return model.Ref{To: addr, Attr: "id"}
	}
	tags := object{"ops.team": "web"}
	shared := add(compartmentType, "shared", object{"name": "shared", "compartment_id": root, "defined_tags": tags})
	app := add(compartmentType, "app", object{"name": "app", "compartment_id": root, "defined_tags": tags})
	add(compartmentType, "web", object{"name": "web", "compartment_id": app})
	namespace := add("oci_identity_tag_namespace", "ops", object{"name": "Ops", "compartment_id": shared})
	add(tagType, "team", object{"name": "Team", "tag_namespace_id": namespace})
	add("oci_core_vcn", "hub", object{"compartment_id": root, "defined_tags": tags})
	add("oci_identity_policy", "readers", object{
		"compartment_id": root, "statements": []any{"Allow group a to read buckets in compartment app:web"},
	})
	e.Sort()
	return e
}

func TestOnlyARealCycleIsLeftUnordered(t *testing.T) {
	for _, layout := range []Layout{HCL, TFVars} {
		e := tagged()
		e = e.Renamed(Place(layout, e))
		unordered := slices.Collect(maps.Keys(Unordered(e)))
		if len(unordered) != 1 || unordered[0].Label() != "shared" {
			t.Errorf("%s: unordered are %v", layout, unordered)
		}
		dependsOn := orderOf(e).dependsOn
		for from, to := range map[string]string{
			"compartment.app": "tag.team", "vcn.hub": "tag.team", "policy.readers": "compartment.web",
		} {
			if got := dependsOn[find(e, from).Address.Block()]; !slices.Contains(got, find(e, to).Address.Block()) {
				t.Errorf("%s: %s waits for %v", layout, from, got)
			}
		}
	}
}

func TestEditFollowsNamesGuardsAndLookups(t *testing.T) {
	for _, layout := range []Layout{HCL, TFVars} {
		opts := Options{Layout: layout, Schema: schema.Embedded(), Service: func(string) string { return "main" }}
		known := tagged()
		known = known.Renamed(Place(layout, known))
		files, err := Render(known, opts)
		if err != nil {
			t.Fatal(err)
		}
		// edit makes a change, and wants a text that many times in the code.
		edit := func(text string, want int, change func(*model.Estate)) {
			t.Helper()
			code, err := Read(files, known, opts)
			if err != nil {
				t.Fatal(err)
			}
			known = code.Estate.Clone()
			change(known)
			edited, err := code.Edit(known, nil)
			if err != nil || len(edited.Refused) > 0 {
				t.Fatalf("%s: %v, %v", layout, err, edited)
			}
			maps.Copy(files, edited.Files)
			if got := strings.Count(string(files["main.tf"]), text); got != want {
				t.Fatalf("%s: %q occurs %d times:\n%s", layout, text, got, files["main.tf"])
			}
		}
		const onTag = "depends_on = [oci_identity_tag."
		edit(onTag, 1, func(e *model.Estate) { set(e, "vcn.hub", "defined_tags", nil) })
		edit(onTag, 2, func(e *model.Estate) { set(e, "vcn.hub", "defined_tags", object{"Ops.Team": "db"}) })
		edit(onTag, 0, func(e *model.Estate) { remove(e, "tag.team") })

		edit("prevent_destroy = true", 1, func(e *model.Estate) { find(e, "vcn.hub").Guards.PreventDestroy = "why" })
		files["main.tf"] = bytes.Replace(files["main.tf"], []byte("prevent_destroy = true"), nil, 1)
		edit("prevent_destroy", 0, func(e *model.Estate) { set(e, "vcn.hub", "display_name", "renamed") })

		view := model.Ref{To: find(known, "vcn.hub").Address, Attr: model.DefaultView}
		edit(`data "`, 2, func(e *model.Estate) { set(e, "policy.readers", "description", view) })
		edit(`data "`, 0, func(e *model.Estate) { set(e, "policy.readers", "description", "Readers") })
	}
}
