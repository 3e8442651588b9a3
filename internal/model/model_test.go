package model_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
)

func TestAddressesSurviveText(t *testing.T) {
	for _, text := range []string{
		`oci_core_vcn.hub`, `oci_core_vcn.this["a \"b\" $${c}"]`, `module.a["x.y"].module.b[2].oci_core_subnet.s[0]`,
	} {
		if addr, err := model.ParseAddress(text); err != nil || addr.String() != text {
			t.Errorf("%s came back as %s, %v", text, addr, err)
		}
	}
	for _, text := range []string{"", "oci_core_vcn", "data.oci_core_vcn.a", "module.a", "oci_core_vcn.a.id"} {
		if _, err := model.ParseAddress(text); err == nil {
			t.Errorf("%q was taken for an address", text)
		}
	}
}

func TestSetChangesOnlyItsCopy(t *testing.T) {
	before := model.Object{"vnic": []any{model.Object{"name": "a", "tags": model.Object{"Ops.Team": "x"}}}}
	tag := model.P("vnic.0.tags").With("Ops.Team")
	after := model.P("vnic.0.name").Set(tag.Set(before, "y"), nil)
	want := model.Object{"vnic": []any{model.Object{"tags": model.Object{"Ops.Team": "y"}}}}
	if diff := cmp.Diff(want, after); diff != "" {
		t.Error(diff)
	}
	if tag.Get(before) != "x" || model.Text(before, "vnic.0.name") != "a" {
		t.Errorf("the original changed to %v", before)
	}
	if tag.String() != `vnic[0].tags["Ops.Team"]` {
		t.Errorf("the path prints as %s", tag)
	}
}

func TestLabels(t *testing.T) {
	wish := func(name string, context ...string) model.Wish {
		return model.Wish{Name: name, Noun: "subnet", Context: context}
	}
	for name, c := range map[string]struct {
		wishes []model.Wish
		want   string
	}{
		"awkward names": {
			[]model.Wish{wish("Réseau  Été"), wish("1st floor"), wish("!!!"), wish("東京")},
			"reseau_ete subnet_1st_floor subnet 東京",
		},
		"by parent":           {[]model.Wish{wish("app", "hub", "A"), wish("App", "dev", "A")}, "hub_app dev_app"},
		"by compartment":      {[]model.Wish{wish("app", "hub", "A"), wish("app", "hub", "2024")}, "a_app app_2024"},
		"by order at last":    {[]model.Wish{wish("app", "hub"), wish("app", "hub"), wish("app_2")}, "app app_3 app_2"},
		"around what is held": {[]model.Wish{wish("taken", "hub"), wish("taken")}, "hub_taken taken_2"},
	} {
		got := model.Labels(c.wishes, func(label string) bool { return label == "taken" })
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}

func TestSecretsDoNotPrint(t *testing.T) {
	config := model.Object{"password": model.Secret{Value: "hunter2"}}
	if text := fmt.Sprintf("%v %+v %#v", config, config, config); strings.Contains(text, "hunter2") {
		t.Error(text)
	}
}
