package origin

import (
	"bytes"
	"testing"

	"github.com/tfsync/tfsync/internal/tf/eval"
)

func TestEachPartOfAGoalHasItsStep(t *testing.T) {
	const main = "resource \"oci_core_vcn\" \"a\" {\n  display_name = \"old\"\n  dns_label    = \"old\"\n}\n"
	e := newEstate(t, map[string]string{"main.tf": main}, eval.Options{})
	e.set("oci_core_vcn.a", "display_name", `"name"`)
	e.set("oci_core_vcn.a", "dns_label", `"label"`)
	result := Follow(e.Task)
	steps := result.Outcomes[e.address("oci_core_vcn.a")].Steps
	if len(steps) != 2 || steps[0].Path.String() != "display_name" || steps[1].Path.String() != "dns_label" {
		t.Fatalf("%+v", steps)
	}
	if string(steps[0].Before) != main || !bytes.Equal(steps[0].After, steps[1].Before) ||
		!bytes.Equal(steps[1].After, result.Code.Edits()["main.tf"]) {
		t.Errorf("the steps do not lead from the file to the result: %+v", steps)
	}
}
