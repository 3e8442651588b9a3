package hclgen

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

// addNetwork adds a VCN with subnets, and an NSG with rules.
func addNetwork(e *model.Estate, name string, compartment model.Ref, children int) {
	add := func(short string, config object) model.Ref {
		e.Resources = append(e.Resources, resource(short, config))
		return id(short)
	}
	vcn := add("vcn."+name, object{"compartment_id": compartment})
	nsg := add("network_security_group."+name, object{"compartment_id": compartment, "vcn_id": vcn})
	for i := range children {
		add(fmt.Sprint("subnet.s", i, "_", name),
			object{"compartment_id": compartment, "vcn_id": vcn, "cidr_block": "10.0.0.0/24"})
		add(fmt.Sprint("network_security_group_security_rule.r", i, "_", name),
			object{"network_security_group_id": nsg, "direction": "INGRESS", "protocol": "all"})
	}
}

// networks has one in each of some compartments.
func networks(children int, compartments ...string) *model.Estate {
	e := sample()
	e.Resources = nil
	for _, name := range compartments {
		e.Resources = append(e.Resources, resource("compartment."+name, object{"name": name, "description": name}))
		addNetwork(e, name, id("compartment."+name), children)
	}
	e.Sort()
	return e
}

var declared = regexp.MustCompile(`(?m)^resource "\w+" "(\w+)"|^ +(\w+) = \{$`)

// namesIn lists the names of a file's blocks, or the keys of its objects.
func namesIn(text []byte) string {
	var names []string
	for _, match := range declared.FindAllSubmatch(text, -1) {
		names = append(names, string(match[1])+string(match[2]))
	}
	return strings.Join(names, " ")
}

func TestRenderByCompartment(t *testing.T) {
	for _, layout := range layouts {
		e := placed(layout, networks(1, "dev", "prod"))
		files := form{layout: layout, files: ByCompartment}.render(t, e)
		wantCode(t, files, mustRead(t, files, e, layout).Estate, layout)
		for _, name := range []string{ProvidersFile, VariablesFile, InputsFile} {
			delete(files, name)
		}
		wantGolden(t, string(layout)+"_compartments.txt", dump(files))
	}
}

func TestLongFilesAreDivided(t *testing.T) {
	var forty []string
	for i := range 40 {
		forty = append(forty, fmt.Sprint("team", i))
	}
	for _, layout := range layouts {
		extension := map[Layout]string{HCL: ".tf", TFVars: valuesExtension}[layout]
		for want, e := range map[string]*model.Estate{
			"network":        networks(20, "dev", "prod"),
			"team39-network": networks(50, forty...),
			"prod-network-3": networks(400, "prod"),
		} {
			files := mustRender(t, placed(layout, e), layout)
			if files[want+extension] == nil {
				t.Errorf("there is no %s among %v", want+extension, sortedKeys(files))
			}
			for name, text := range files {
				if n := bytes.Count(text, []byte("\n")); n > maxLines+50 {
					t.Errorf("%s has %d lines", name, n)
				}
			}
		}
		files := form{layout: layout, files: ByService}.render(t, placed(layout, networks(400, "prod")))
		if IsByCompartment(files) {
			t.Errorf("files by service are %v", sortedKeys(files))
		}
	}
}

// grown renders an estate, lets the user rearrange the files, and adds resources.
func grown(t *testing.T, f form, rearrange func(map[string][]byte), add func(*model.Estate)) map[string][]byte {
	t.Helper()
	e := placed(f.layout, networks(2, "dev", "prod"))
	files := f.render(t, e)
	rearrange(files)
	opts := options(f.layout)
	opts.Files = f.files
	code, err := Read(files, e, opts)
	if err != nil {
		t.Fatal(err)
	}
	e = e.Clone()
	add(e)
	return mustEdit(t, code, e)
}

// addToProd adds a subnet, a rule, an NSG with its rule, a gateway, and a compartment with a network.
func addToProd(e *model.Estate) {
	inProd := object{"compartment_id": link(e, "compartment.prod"), "vcn_id": link(e, "vcn.prod")}
	rule := func(nsg model.Ref) object {
		return object{"network_security_group_id": nsg, "direction": "EGRESS", "protocol": "all"}
	}
	e.Resources = append(e.Resources,
		resource("subnet.added", inProd), resource("nat_gateway.nat", inProd),
		resource("network_security_group.web", inProd),
		resource("network_security_group_security_rule.more", rule(link(e, "network_security_group.prod"))),
		resource("network_security_group_security_rule.first", rule(id("network_security_group.web"))),
		resource("compartment.lab", object{"name": "lab", "description": "lab"}))
	addNetwork(e, "lab", id("compartment.lab"), 1)
}

func TestNewResourcesJoinTheirRelatives(t *testing.T) {
	moveProd := func(files map[string][]byte) {
		at := bytes.Index(files["network.tf"], []byte(`resource "oci_core_vcn" "prod"`))
		files["mine.tf"] = files["network.tf"][at:]
		files["network.tf"] = files["network.tf"][:at]
	}
	rename := func(from, to string) func(map[string][]byte) {
		return func(files map[string][]byte) {
			files[to] = files[from]
			delete(files, from)
		}
	}
	const prod = "prod nat prod more r0_prod r1_prod web first added s0_prod s1_prod"
	for _, c := range []struct {
		form      form
		rearrange func(map[string][]byte)
		want      map[string]string
	}{
		{form{layout: HCL}, moveProd, map[string]string{
			"mine.tf": prod, "network.tf": "dev dev r0_dev r1_dev s0_dev s1_dev lab lab r0_lab s0_lab",
		}},
		{form{layout: HCL, files: ByCompartment}, rename("prod-network.tf", "mine.tf"), map[string]string{
			"mine.tf": prod, "lab-network.tf": "lab lab r0_lab s0_lab", "prod-network.tf": "",
		}},
		{form{layout: TFVars}, rename("network.auto.tfvars", "mine.auto.tfvars"), map[string]string{
			"mine.auto.tfvars": "dev lab prod nat dev lab prod web s0_dev s1_dev s0_lab added s0_prod s1_prod " +
				"r0_dev r1_dev r0_lab more r0_prod r1_prod first",
			"network.auto.tfvars": "",
		}},
		{form{layout: TFVars, files: ByCompartment}, rename("prod-network.auto.tfvars", "mine.auto.tfvars"),
			map[string]string{
				"mine.auto.tfvars": "vcns prod nat_gateways nat network_security_groups prod web " +
					"subnets added s0_prod s1_prod " +
					"network_security_group_security_rules more r0_prod r1_prod first",
				"lab-network.auto.tfvars": "vcns lab network_security_groups lab " +
					"network_security_group_security_rules r0_lab " +
					"subnets s0_lab",
				"prod-network.auto.tfvars": "",
			}},
	} {
		files := grown(t, c.form, c.rearrange, addToProd)
		for name, want := range c.want {
			if got := namesIn(files[name]); got != want {
				t.Errorf("%s: %s has\n     %s\nwant %s", c.form, name, got, want)
			}
		}
	}
}

func TestSlipsAcrossCompartmentFiles(t *testing.T) {
	e := placed(TFVars, networks(1, "dev", "prod"))
	read := func(old, replacement string) (*Code, error) {
		files := form{layout: TFVars, files: ByCompartment}.render(t, e)
		byHand(t, files, old, replacement)
		return Read(files, e, options(TFVars))
	}
	_, err := read("s0_dev =", "s0_prod =")
	if err == nil || !strings.Contains(err.Error(), `"s0_prod" at dev-network.auto.tfvars:`) {
		t.Errorf("a key in two files gave %v", err)
	}
	code, err := read("  subnets = {", "  subnet = {")
	if err != nil || !strings.Contains(fmt.Sprint(code.Warnings), "drops subnet, which is no table") {
		t.Errorf("a misspelt table gave %v", err)
	}
}

func TestRecoverTellsHowFilesAreDivided(t *testing.T) {
	for _, layout := range layouts {
		for files, want := range map[Files]Files{ByService: "", ByCompartment: ByCompartment} {
			written := form{layout: layout, files: files}.render(t, placed(layout, networks(1, "dev", "prod")))
			recogniseNone := func(_ string, v model.Variable) (model.Variable, bool) { return v, false }
			_, opts, err := Recover(written, options(HCL), recogniseNone)
			if err != nil || opts.Layout != layout || opts.Files != want {
				t.Errorf("%s by %s is taken for %s by %q: %v", layout, files, opts.Layout, opts.Files, err)
			}
		}
	}
}

// typed.txt is the sample as an earlier release wrote it. Do not write it again.
func TestTypedTablesKeepTheirForm(t *testing.T) {
	archive, err := os.ReadFile("testdata/typed.txt")
	if err != nil {
		t.Fatal(err)
	}
	released := map[string][]byte{}
	for _, file := range strings.Split("\n"+string(archive), "\n-- ")[1:] {
		name, text, _ := strings.Cut(file, " --\n")
		released[name] = []byte(strings.TrimSuffix(text, "\n") + "\n")
	}
	wantCode(t, released, placed(TFVars, sample()), TFVars)
	start := func(*testing.T, *model.Estate) map[string][]byte { return maps.Clone(released) }
	var report strings.Builder
	for _, c := range editCases {
		if c.only == "" || c.name == "a compartment moves, with its comment" {
			before, after, refused := c.runOn(t, sample(), start, TFVars, slices.Clone[[]byte])
			report.WriteString(reportOf(c, before, after, refused))
		}
	}
	wantGolden(t, "typed_edits.txt", report.String())
}

func TestEntriesThatNothingSetsAreAnError(t *testing.T) {
	code, err := readByHand(t, TFVars, "\nsubnets = {", "\nsubnet = {")
	if err == nil {
		err = code.CheckValues()
	}
	if err == nil || !strings.Contains(err.Error(), "var.subnets has no value: restore") {
		t.Errorf("got %v", err)
	}
}
