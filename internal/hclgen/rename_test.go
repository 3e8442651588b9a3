package hclgen

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

// renaming is a folder whose resources are renamed one after another.
type renaming struct {
	t      *testing.T
	layout Layout
	estate *model.Estate
	files  map[string][]byte
}

func newRenaming(t *testing.T, layout Layout) *renaming {
	e := placed(layout, sample())
	return &renaming{t: t, layout: layout, estate: e, files: mustRender(t, e, layout)}
}

func (r *renaming) at(short string) string { return find(r.estate, short).Address.String() }

func (r *renaming) try(short, name string) (warnings []string, err error) {
	r.t.Helper()
	code := mustRead(r.t, r.files, r.estate, r.layout)
	from := find(r.estate, short).Address
	to, warnings, err := code.CheckRename(from, name)
	if err != nil {
		return nil, err
	}
	edited, err := code.Rename(from, to)
	if err != nil {
		return nil, err
	}
	maps.Copy(r.files, edited.Files)
	r.estate = r.estate.Renamed(map[model.Address]model.Address{from: to})
	return warnings, nil
}

func (r *renaming) rename(short, name string) {
	r.t.Helper()
	if warnings, err := r.try(short, name); err != nil || len(warnings) > 0 {
		r.t.Fatalf("%s: %s: %v %v", r.layout, short, warnings, err)
	}
}

func (r *renaming) text(name string) string { return withoutSpaces(string(r.files[name])) }

func TestRenameLeavesNoTraceOfTheOldName(t *testing.T) {
	for _, layout := range layouts {
		r := newRenaming(t, layout)
		own := func(vcn string) string {
			return "# Kept.\noutput \"vcn\" { value = \"${" + vcn + ".id}!\" }\n" +
				"resource \"terraform_data\" \"x\" {\n  depends_on = [" + vcn + "]\n}\n" +
				"import {\n  to = " + vcn + "\n  id = \"ocid1.vcn\"\n}\n"
		}
		r.files["own.tf"] = []byte(own(r.at("vcn.hub")))
		r.rename("vcn.hub", "Core-1")
		r.rename("instance.firewall", "wall")
		r.rename("compartment.app", "shop")

		vcn := r.at("vcn.Core-1")
		if own(vcn) != string(r.files["own.tf"]) {
			t.Errorf("%s: own.tf became\n%s", layout, r.files["own.tf"])
		}
		// Display names and the names of secrets stay.
		kept := regexp.MustCompile(`name += "\w+"|instance\.firewall\.metadata|(?m)^ *#.*`)
		for name, text := range r.files {
			left := regexp.MustCompile(`.*(hub|firewall|\bapp\b).*`).Find(kept.ReplaceAll(text, nil))
			if left != nil && name != MovedFile {
				t.Errorf("%s: %s still has %s", layout, name, left)
			}
		}
		wantCode(t, r.files, r.estate, layout)
		if moves := mustRead(t, r.files, placed(layout, sample()), layout).Moves; len(moves) != 3 {
			t.Errorf("%s: the moved blocks say %v", layout, moves)
		}
	}
}

func TestRenameCoversOverrideFiles(t *testing.T) {
	r := newRenaming(t, HCL)
	r.files["override.tf"] = []byte(`resource "oci_core_vcn" "hub" { dns_label = "x" }`)
	r.rename("vcn.hub", "core")
	if got := r.text("override.tf"); got != `resource"oci_core_vcn""core"{dns_label="x"}` {
		t.Error(got)
	}
}

// Terraform refuses a move from a declared address, and two moves to one address.
func TestRenameBackToAnEarlierName(t *testing.T) {
	for _, layout := range layouts {
		r := newRenaming(t, layout)
		first := r.at("vcn.hub")
		r.rename("vcn.hub", "a")
		a := r.at("vcn.a")
		r.rename("vcn.a", "b")
		b := r.at("vcn.b")
		r.rename("vcn.b", "a")
		want := "moved{from=" + first + "to=" + b + "}moved{from=" + b + "to=" + a + "}"
		if got := r.text(MovedFile); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRenameRefusals(t *testing.T) {
	const all = "locals { all = { for k, v in oci_core_vcn.this : k => v.id } }\n"
	for _, c := range []struct {
		layout          Layout
		file, own, name string
		want            string
	}{
		{HCL, "", "", "1st", "cannot be a name"},
		{TFVars, "", "", `a"b`, "cannot be a name"},
		{HCL, "", "", "hub", "has that name already"},
		{HCL, "", "", "standby", "oci_core_vcn.standby has that name"},
		{TFVars, "", "", "standby", `["standby"] has that name`},
		{HCL, "own.tf", "moved {\nfrom = oci_core_vcn.a\nto = oci_core_vcn.standby\n}", "a", "for another object"},
		{HCL, "own.tf", "moved {\nfrom = oci_core_vcn.gone\nto = oci_core_vcn.a\n}", "a", "for another object"},
		{HCL, "own.tf.json", `{"output":{"x":{"value":"${oci_core_vcn.hub.id}"}}}`, "a", "own.tf.json seems to refer"},
		{TFVars, "own.tf", all + `output "x" { value = local.all["hub"] }`, "a", "own.tf:2: this finds"},
		{TFVars, "own.tf", `output "x" { value = lookup(oci_core_vcn.this, "hub").id }`, "a", "own.tf:1: this finds"},
		{TFVars, "own.tf", "locals {\nk = \"hub\"\nid = oci_core_vcn.this[local.k].id\n}", "a", "own.tf:3: this finds"},
		{TFVars, "own.tf", all + `resource "terraform_data" "x" { for_each = local.all }`, "a",
			"own.tf:2: this for_each"},
	} {
		r := newRenaming(t, c.layout)
		r.files[c.file] = []byte(c.own)
		if _, err := r.try("vcn.hub", c.name); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.name, c.own, err, c.want)
		}
	}

	r := newRenaming(t, TFVars)
	r.files["own.tf"] = []byte(`output "x" { value = keys(oci_core_vcn.this) }`)
	warnings, err := r.try("vcn.hub", "a")
	if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "own.tf:1") {
		t.Errorf("got %v and %v, want one warning", warnings, err)
	}
}
