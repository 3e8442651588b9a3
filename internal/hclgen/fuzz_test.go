package hclgen

import (
	"bytes"
	"maps"
	"regexp"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

// hugeNumber matches what could ask for gigabytes, as a width, a count or an exponent.
var hugeNumber = regexp.MustCompile(`[0-9]{4}|[0-9][eE]`)

// The fuzzer writes the value of a subnet's argument and a file of the user's own. Whatever is read
// from that needs no edit, and an edit of the argument either gives the new value or says why not.
func FuzzReadAndEdit(f *testing.F) {
	const cidr = `"10.0.1.0/24"`
	f.Add(cidr, "", uint8(1))
	f.Add(`"${local.net["a"]}"`, `locals { net = { a = "10.0.1.0/24" } }`, uint8(0))
	f.Add(`try(one([for v in var.all : v if v != ""]), null)`, `variable "all" { default = ["", "x"] }`, uint8(0))
	f.Add(`format("%s/24", oci_core_vcn.mine[0].id)`, `resource "oci_core_vcn" "mine" { count = 1 }`, uint8(0))
	f.Fuzz(func(t *testing.T, value, own string, which uint8) {
		if hugeNumber.MatchString(value) || hugeNumber.MatchString(own) {
			return
		}
		layout := layouts[int(which)%len(layouts)]
		known := placed(layout, sample())
		files := mustRender(t, known, layout)
		byHand(t, files, cidr, value, "", own)
		code, err := Read(files, known, options(layout))
		subnet := find(known, "subnet.web").Address
		if err != nil || code.Resource(subnet) == nil {
			return
		}
		if same, err := code.Edit(code.Estate, nil); err == nil && len(same.Files) > 0 {
			t.Fatalf("an edit to the same estate changes\n%s", dump(same.Files))
		}

		after := code.Estate.Clone()
		set(after, "subnet.web", "cidr_block", "10.9.9.0/24")
		edited, err := code.Edit(after, nil)
		if err != nil || len(edited.Refused) > 0 {
			return
		}
		written := maps.Clone(files)
		maps.Copy(written, edited.Files)
		config := mustRead(t, written, known, layout).Resource(subnet).Config
		if got := model.Text(config, "cidr_block"); got != "10.9.9.0/24" {
			t.Fatalf("the edit gives %q\n%s", got, dump(edited.Files))
		}
		if !bytes.Equal(written["compute.tf"], files["compute.tf"]) {
			t.Fatalf("the edit changes another service's file\n%s", dump(edited.Files))
		}
	})
}
