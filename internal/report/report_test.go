package report

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

const hostile = `</b><script>document.title="broken"</script>`

func sample() Page {
	e := &model.Estate{}
	add := func(typ, label string, config model.Object) model.Ref {
		addr := model.Address{Type: "oci_" + typ, Name: label}
		e.Resources = append(e.Resources, &model.Resource{Address: addr, Config: config})
		return model.Ref{To: addr, Attr: "id"}
	}
	prod := add("identity_compartment", "prod", model.Object{
		"name":           "prod",
		"compartment_id": model.Input{Name: model.TenancyInput},
	})
	network := add("identity_compartment", "network", model.Object{"name": "network", "compartment_id": prod})
	vcn := add("core_vcn", "hub", model.Object{"compartment_id": network, "cidr_blocks": []any{"10.0.0.0/16"}})
	subnet := add("core_subnet", "app", model.Object{
		"compartment_id": network,
		"vcn_id":         vcn,
		"cidr_block":     "10.0.1.0/24",
	})
	nsg := add("core_network_security_group", "web", model.Object{"compartment_id": network, "vcn_id": vcn})
	rule := add("core_network_security_group_security_rule", "https", model.Object{"network_security_group_id": nsg})
	vnic := []any{model.Object{"subnet_id": subnet}}
	web := add("core_instance", "web", model.Object{"compartment_id": prod, "shape": "E5", "create_vnic_details": vnic})
	odd := add("core_instance", "odd", model.Object{
		"compartment_id":      prod,
		"display_name":        hostile,
		"create_vnic_details": vnic,
	})
	e.Sort()

	changes := []merge.Change{
		{Kind: merge.Conflict, Address: odd.To, Attributes: []merge.Attribute{
			{Path: model.P("display_name"), Old: "odd", New: hostile, Ours: "even\x1b[2J", Conflict: true},
		}},
		{Kind: merge.Recreated, Address: web.To, OldID: "old", ID: "new", Evidence: []string{"same boot volume"},
			Attributes: []merge.Attribute{
				{Path: model.P("shape"), Old: "E4", New: "E5"},
				{Path: model.P("metadata.user_data"), Old: model.Secret{Value: "hunter2"},
					New: model.Secret{Value: "hunter3"}},
				{Path: model.Path{"defined_tags", "Ops.Team"}, Old: "blue"},
				{Path: model.P("create_vnic_details.0.nsg_ids"), New: nsg},
			}},
		{Kind: merge.New, Address: rule.To, ID: "rule"},
	}
	paths := Compartments(e)
	for i, c := range changes {
		changes[i].Compartment = paths[c.Address]
	}
	return Page{Title: "estate", Time: time.Unix(0, 0), Estate: e, Changes: changes}
}

func TestDiff(t *testing.T) {
	var got strings.Builder
	if err := Diff(&got, sample().Changes, false); err != nil {
		t.Fatal(err)
	}
	want := `Compartment prod
  ! conflict  oci_core_instance.odd
      ! display_name: "odd" -> "</b><script>document.title=\"broken\"</script>", but here "even\x1b[2J"
  * recreated oci_core_instance.web
      was old
      now new
      evidence: same boot volume
      ~ shape: "E4" -> "E5"
      ~ metadata.user_data: (sensitive) -> (sensitive)
      - defined_tags["Ops.Team"]: "blue"
      + create_vnic_details[0].nsg_ids: oci_core_network_security_group.web.id

Compartment prod::network
  + new       oci_core_network_security_group_security_rule.https
      rule

`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
	if got := Summary(sample().Changes); got != "1 recreated, 1 new, 1 conflict" {
		t.Errorf("summary = %q", got)
	}
}

func TestPictureNestsAndMarks(t *testing.T) {
	var outline func(*box) string
	outline = func(b *box) string {
		text := b.Address[strings.LastIndex(b.Address, ".")+1:] + strings.Repeat("!", len(b.Kinds))
		for _, inner := range b.Inside {
			text += "(" + outline(inner) + ")"
		}
		return text
	}
	page := sample()
	const want = "(prod(network(hub(https!)(app(odd!)(web!)))))"
	if got := outline(draw(page.Estate, page.Changes)); got != want {
		t.Errorf("picture = %s, want %s", got, want)
	}
}

// probe uses the page as a reader would, and leaves what it saw in the title.
const probe = `<script>
const seen = [document.title], look = () => seen.push(
  all("section article:not([hidden])").map((c) => c.dataset.kind) + "/" + all("#picture .marked:not(.faded)").length);
look();
document.querySelector("[value=new]").click(); look();
search.value = "PROD e5"; search.dispatchEvent(new Event("input", { bubbles: true })); look();
document.querySelector("#picture .badge.conflict").click(); look();
document.title = seen.join(" | ");
</script>`

func TestPageFiltersInBrowser(t *testing.T) {
	var page bytes.Buffer
	if err := HTML(&page, sample()); err != nil {
		t.Fatal(err)
	}
	for _, banned := range []string{"hunter", hostile, "http:", "https:"} {
		if strings.Contains(page.String(), banned) {
			t.Errorf("the page holds %q", banned)
		}
	}
	if testing.Short() {
		t.Skip("starting a browser takes seconds")
	}
	browser, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("chromium is not on PATH")
	}
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, append(page.Bytes(), probe...), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dom, err := exec.CommandContext(t.Context(), browser, append(args, file)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, title, _ := strings.Cut(string(dom), "<title>")
	title, _, _ = strings.Cut(title, "</title>")
	const want = "tfsync status: estate | conflict,recreated,new/3 | conflict,recreated/2 | recreated/1 | conflict/1"
	if title != want {
		t.Errorf("the reader saw %q, want %q", title, want)
	}
}
