package origin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/tf/eval"
)

const manyVCNs = `
variable "vcns" {}
resource "oci_core_vcn" "these" {
  for_each      = var.vcns
  display_name  = each.value.name
  dns_label     = each.value.label
  freeform_tags = try(each.value.tags, {})
}
resource "oci_core_drg" "follower" { display_name = var.vcns.v3.name }
`

// renamedAndTagged has n VCNs in one file of values. Each gets another name, and two tags.
func renamedAndTagged(t *testing.T, n int, file string) *estate {
	form := "  v%d = {\n    name  = \"old\"\n    label = \"l\"\n  }"
	whole := "vcns = {\n%s\n}\n"
	separator := "\n"
	if strings.HasSuffix(file, ".json") {
		form = `  "v%d": {"name": "old", "label": "l"}`
		whole = "{\"vcns\": {\n%s\n}}\n"
		separator = ",\n"
	}
	var entries []string
	for i := range n {
		entries = append(entries, fmt.Sprintf(form, i))
	}
	values := fmt.Sprintf(whole, strings.Join(entries, separator))
	e := newEstate(t, map[string]string{"main.tf": manyVCNs, file: values}, eval.Options{})
	for i := range n {
		vcn := fmt.Sprintf(`oci_core_vcn.these["v%d"]`, i)
		e.set(vcn, "display_name", fmt.Sprintf(`"new%d"`, i))
		e.set(vcn, "freeform_tags", `{ a = "1", b = "2" }`)
	}
	return e
}

func TestBatchesWriteWhatSingleEditsDo(t *testing.T) {
	for _, file := range []string{"terraform.tfvars", "terraform.tfvars.json"} {
		e := renamedAndTagged(t, 12, file)
		single := newSearch(&e.Task)
		single.minBatch = 1000
		want := describe(single.follow())

		batched := newSearch(&e.Task)
		result := batched.follow()
		if got := describe(result); got != want || !strings.Contains(got, "it also feeds oci_core_drg.follower") {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
		// Only the name that the DRG shares costs more than its part of a batch.
		if batched.parsed*3 > single.parsed {
			t.Errorf("single edits parsed %d bytes beside the batches, and %d without", batched.parsed, single.parsed)
		}
		step := result.Outcomes[e.address(`oci_core_vcn.these["v7"]`)].Steps[0]
		rest := strings.SplitAfterN(string(step.Source), "\n", step.LinesAbove+1)[step.LinesAbove]
		if !strings.HasPrefix(rest, string(step.Before)) ||
			strings.Replace(string(step.Before), "old", "new7", 1) != string(step.After) {
			t.Errorf("below %d lines, %q becomes %q", step.LinesAbove, step.Before, step.After)
		}
	}
}

func TestBudgetEndsTheSingleEdits(t *testing.T) {
	e := renamedAndTagged(t, 4, "terraform.tfvars")
	e.Goals = e.Goals[:2]
	e.Budget = &Budget{Bytes: 1, Why: "too many"}
	got := describe(Follow(e.Task))
	if !strings.Contains(got, "new0") || !strings.Contains(got, `these["v1"] display_name: too many`) {
		t.Error(got)
	}
}
