package hclgen

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

var (
	embedded = schema.Embedded()
	layouts  = []Layout{HCL, TFVars}
)

func options(layout Layout) Options {
	return Options{Layout: layout, Schema: embedded, ProviderVersion: "8.3.0", Service: serviceOf}
}

func serviceOf(resourceType string) string {
	switch {
	case strings.HasPrefix(resourceType, "oci_identity_"):
		return "identity"
	case strings.Contains(resourceType, "instance") || strings.Contains(resourceType, "database"):
		return "compute"
	}
	return "network"
}

var hostile = []string{
	"", " ", "plain", "a b", "${", "%{", "$${x}", "%%{if}", "${var.x}", "$", "$$", "%", "{", "}", `"`, `\`, `\n`, "\n",
	"\r\n", "\t", "#", "//", "/*",
	"é", "東京", "👩‍👩‍👧", "\u00a0", "\ufeff", "\x00", "for", "null", "true", "007", "1e3", "<<EOT", "=", ",", "'",
	"vcn.r0", "var.ad1", "secret.x", "subnet.r1.id", "ocid1.vcn.oc1..a",
	"one\ntwo\n", "EOT\n", "\n  indented\n", `{"a":[1,null,"${b}"],"c":{"d":"e"}}`, `{"a":[2],"c":{"d":5}}`,
	`{"b":1,"a":2}`,
}

// generator makes estates from the real schema, with hostile text throughout.
type generator struct {
	*rand.Rand
	estate *model.Estate
	// earlier holds what a resource may refer to, which keeps out cycles.
	earlier []model.Address
	serial  int
}

func newGenerator(seed uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 1)), estate: &model.Estate{
		Regions: []string{"us-ashburn-1"}, HomeRegion: "us-ashburn-1",
		Variables: map[string]model.Variable{
			model.TenancyInput: {Kind: "tenancy", Value: "ocid1.tenancy.oc1..t"},
			"ad1":              {Kind: model.KindAD, Value: "Uocm:AD-1"},
		},
	}}
}

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

func (g *generator) text() (text string) {
	for range 1 + g.IntN(3) {
		text += pick(g, hostile)
	}
	return text
}

func (g *generator) link() any {
	if len(g.earlier) == 0 || g.IntN(4) == 0 {
		name := pick(g, sortedKeys(g.estate.Variables))
		return model.Input{Name: name, Value: g.estate.Variables[name].Value}
	}
	to := pick(g, g.earlier)
	attrs := []string{"id", "id", "id", "display_name", "db_home[0].id"}
	if to.Type == "oci_core_instance" {
		attrs = append(attrs, model.PrimaryIP, model.PrimaryVNIC)
	}
	return model.Ref{To: to, Attr: pick(g, attrs)}
}

func (g *generator) value(name string, f *schema.Field) any {
	switch f.Kind {
	case schema.Bool:
		return g.IntN(2) == 0
	case schema.Number:
		return pick(g, []model.Number{"0", "-1", "22", "65535", "0.5", "9007199254740993"})
	case schema.Object:
		return g.object(f.Block)
	case schema.Map:
		out := model.Object{}
		for range g.IntN(4) {
			out[g.text()] = g.value("", f.Elem)
		}
		return out
	case schema.List, schema.Set:
		out := []any{}
		for range min(g.IntN(4), max(f.MaxItems, 4*(1-min(f.MaxItems, 1)))) {
			out = append(out, g.value(name, f.Elem))
		}
		return out
	}
	switch n := g.IntN(12); {
	case f.Sensitive || n == 0 && name == "":
		return model.Secret{Value: pick(g, []string{"", "hunter2" + g.text()})}
	case n < 3:
		return g.link()
	case mustLink(model.Path{name}):
		return pick(g, []string{"ocid1.", "ocid1.", "ocid1.", "n/"}) + g.text()
	case n == 3:
		return model.Join(g.text(), g.link(), g.text(), g.link())
	}
	return g.text()
}

func (g *generator) object(b *schema.Block) model.Object {
	out := model.Object{}
	for _, name := range sortedKeys(b.Fields) {
		f := b.Fields[name]
		isArgument := f.Settable() && name != "id" && name != "timeouts"
		if isArgument && (f.Required || g.IntN(len(b.Fields)) < 4) {
			out[name] = g.value(name, f)
		}
	}
	return out
}

func (g *generator) add() {
	resourceType := pick(g, []string{
		"oci_core_vcn", "oci_core_subnet", "oci_core_security_list", "oci_core_route_table", "oci_core_instance",
		"oci_identity_compartment", "oci_identity_policy", "oci_database_db_system",
	})
	r := &model.Resource{
		Address: model.Address{Type: resourceType, Name: fmt.Sprint(pick(g, []string{"r", "r", "東"}), g.serial)},
		Region:  pick(g, g.estate.Regions), Config: g.object(embedded(resourceType)),
	}
	g.serial++
	g.estate.Resources = append(g.estate.Resources, r)
	g.earlier = append(g.earlier, r.Address)
}

// mutate changes some of the leaves, elements and keys of a value.
func (g *generator) mutate(name string, f *schema.Field, v any) any {
	if g.IntN(10) == 0 {
		return g.value(name, f)
	}
	switch v := v.(type) {
	case model.Object:
		out := model.Object{}
		if g.IntN(2) == 0 {
			out = fields(g.value(name, f))
		}
		for _, key := range sortedKeys(v) {
			if inner := key; g.IntN(8) > 0 || f.Step(key).Required {
				if f.Kind == schema.Map {
					inner = ""
				}
				out[key] = g.mutate(inner, f.Step(key), v[key])
			}
		}
		return out
	case []any:
		out := []any{}
		for _, e := range v {
			if f.MaxItems != 1 && g.IntN(4) == 0 {
				out = append(out, g.value(name, f.Elem))
			}
			if g.IntN(5) > 0 {
				out = append(out, g.mutate(name, f.Elem, e))
			}
		}
		return out
	}
	return v
}

// change makes the next estate, in which any two resources may change places in
// the order of references.
func (g *generator) change() {
	old, next := g.estate, *g.estate
	next.Resources = nil
	next.Variables = maps.Clone(old.Variables)
	g.estate = &next
	g.earlier = nil
	if g.IntN(3) == 0 {
		next.Variables["ad1"] = model.Variable{Kind: model.KindAD, Value: "Uocm:AD-" + g.text()}
		g.serial++
		image := model.Variable{Kind: "image", Value: pick(g, []string{"", "ocid1.image.oc1..i"})}
		next.Variables[fmt.Sprint("image", g.serial)] = image
	}
	if len(next.Regions) == 1 && g.IntN(3) == 0 {
		next.Regions = append(slices.Clone(next.Regions), "eu-frankfurt-1")
	}
	resources := old.InOrder()
	i, j := g.IntN(len(resources)), g.IntN(len(resources))
	resources[i], resources[j] = resources[j], resources[i]
	for n, r := range resources {
		if n > 0 && g.IntN(8) == 0 {
			continue
		}
		changed := *r
		changed.Config = fields(model.MapParts(r.Config, func(_ model.Path, leaf any) any {
			if ref, ok := leaf.(model.Ref); ok && !slices.Contains(g.earlier, ref.To) {
				return "ocid1.gone"
			}
			return leaf
		}))
		if g.IntN(2) == 0 {
			changed.Config = fields(g.mutate("", embedded(r.Address.Type).AsField(), changed.Config))
		}
		next.Resources = append(next.Resources, &changed)
		g.earlier = append(g.earlier, r.Address)
		if g.IntN(6) == 0 {
			g.add()
		}
	}
}

// finish makes the estate one that an export could give: inputs have their
// values, and some resources ignore a change.
func (g *generator) finish() {
	for _, r := range g.estate.Resources {
		r.Ignore = nil
		r.Config = fields((&editor{inputs: g.estate.Variables}).withInputValues(r.Config))
		if model.Get(r.Config, "description") == "plain" || g.IntN(10) == 0 {
			r.Ignore = append(r.Ignore, model.Ignore{Path: model.P("display_name"), Reason: "two\nlines"})
		}
	}
	g.estate.Sort()
}

func placed(layout Layout, e *model.Estate) *model.Estate { return e.Renamed(Place(layout, e)) }

func mustRender(t testing.TB, e *model.Estate, layout Layout) map[string][]byte {
	t.Helper()
	files, err := Render(e, options(layout))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func mustRead(t testing.TB, files map[string][]byte, known *model.Estate, layout Layout) *Code {
	t.Helper()
	code, err := Read(files, known, options(layout))
	if err != nil {
		t.Fatalf("%v\n%s", err, dump(files))
	}
	return code
}

func dump(files map[string][]byte) string {
	var b strings.Builder
	for _, name := range sortedKeys(files) {
		fmt.Fprintf(&b, "-- %s --\n%s", name, files[name])
	}
	return b.String()
}

// wantCode checks all that is promised of the code for an estate.
func wantCode(t *testing.T, files map[string][]byte, want *model.Estate, layout Layout) *Code {
	t.Helper()
	code := mustRead(t, files, want, layout)
	got := code.Estate
	sameInputs := slices.Equal(got.Regions, want.Regions) && maps.Equal(got.Variables, want.Variables)
	if len(got.Resources) != len(want.Resources) || !sameInputs {
		t.Fatalf("got %+v, want %+v\n%s", got, want, dump(files))
	}
	for i, w := range want.Resources {
		g, f := got.Resources[i], embedded(w.Address.Type).AsField()
		sameMeta := g.Address == w.Address && g.Region == w.Region && fmt.Sprint(g.Ignore) == fmt.Sprint(w.Ignore)
		if !sameMeta || !f.Equal(g.Config, w.Config) {
			t.Fatalf("got  %#v\nwant %#v\n%s", g, w, dump(files))
		}
		var stored []string
		for _, s := range secretsIn(g.Config) {
			stored = append(stored, s.Value)
		}
		for _, s := range secretsIn(w.Config) {
			if s.Value != "" && !slices.Contains(stored, s.Value) {
				t.Fatalf("%s lost the secret at %s\n%s", w.Address, s.at, dump(files))
			}
		}
	}
	for name, text := range files {
		if !bytes.Equal(hclwrite.Format(text), text) {
			t.Fatalf("%s is not formatted:\n%s", name, text)
		}
		leaksSecret := name != SecretsFile && bytes.Contains(text, []byte("hunter2"))
		if leaksSecret || name != InputsFile && bytes.Contains(text, []byte("ashburn")) {
			t.Fatalf("%s holds a secret or a region:\n%s", name, text)
		}
	}
	wantNoCycle(t, code)
	return code
}

// wantNoCycle orders the blocks and locals as Terraform would.
func wantNoCycle(t *testing.T, code *Code) {
	t.Helper()
	edges := graph{}
	for _, all := range mentions(code.module) {
		for _, m := range all {
			var from model.Address
			from.Type, from.Name, _ = strings.Cut(strings.Join(m.in.Labels, "."), ".")
			for name, attr := range m.in.Body.Attributes {
				if m.in.Type == "locals" && attr.SrcRange.Overlaps(m.SourceRange()) {
					from = model.Address{Type: "local", Name: name}
				}
			}
			path := m.path
			if path[0] == "data" {
				path = path[1:]
			}
			e := edge{from, model.Address{Type: fmt.Sprint(path[0]), Name: fmt.Sprint(path[1])}}
			if !edges.allows(e) {
				t.Fatalf("%v closes a cycle\n%s", e, dump(code.files))
			}
			edges.add(e)
		}
	}
}

// form is one of the ways in which a folder may be written.
type form struct {
	layout Layout
	files  Files
	typed  bool
}

func (f form) String() string {
	if f.typed {
		return "typed"
	}
	return string(f.layout) + "-" + string(cmp.Or(f.files, ByService))
}

func (f form) render(t *testing.T, e *model.Estate) map[string][]byte {
	t.Helper()
	opts := options(f.layout)
	opts.Files = f.files
	if !f.typed {
		files, err := Render(e, opts)
		if err != nil {
			t.Fatal(err)
		}
		return files
	}
	// A folder without the shared locals is one of an earlier release, and grows in that form.
	empty := &model.Estate{Regions: e.Regions, HomeRegion: e.HomeRegion, Variables: e.Variables}
	files := mustRender(t, empty, TFVars)
	delete(files, TablesFile)
	return mustEdit(t, mustRead(t, files, empty, TFVars), e)
}

// mustEdit returns all files, once they say what an estate does.
func mustEdit(t *testing.T, code *Code, e *model.Estate) map[string][]byte {
	t.Helper()
	moves := code.Place(e)
	edited, err := code.Edit(e.Renamed(moves), moves)
	if err != nil {
		t.Fatal(err)
	}
	if len(edited.Refused) > 0 {
		t.Fatal(edited.Refused)
	}
	return edited.Code.files
}

func TestRenderReadAndEditAgree(t *testing.T) {
	seeds := uint64(25)
	if testing.Short() {
		seeds = 5
	}
	for _, form := range []form{
		{layout: HCL}, {layout: HCL, files: ByCompartment},
		{layout: TFVars}, {layout: TFVars, files: ByCompartment}, {layout: TFVars, typed: true},
	} {
		for seed := range seeds {
			t.Run(fmt.Sprint(form, "/", seed), func(t *testing.T) {
				g, layout := newGenerator(seed), form.layout
				for range 2 + g.IntN(8) {
					g.add()
				}
				g.finish()
				g.estate = placed(layout, g.estate)
				files := form.render(t, g.estate)
				for range 3 {
					code := wantCode(t, files, g.estate, layout)
					again, err := code.Edit(g.estate, code.Place(g.estate))
					if err != nil || len(again.Files) > 0 || len(again.Refused) > 0 {
						t.Fatalf("the same estate changed the code: %v\n%s", err, dump(again.Files))
					}
					g.change()
					g.finish()
					moves := code.Place(g.estate)
					g.estate = g.estate.Renamed(moves)
					edited, err := code.Edit(g.estate, moves)
					if err != nil {
						t.Fatalf("%v\n%s", err, dump(files))
					}
					if len(edited.Refused) > 0 {
						t.Fatalf("%v\n%s", edited.Refused, dump(files))
					}
					files = maps.Clone(files)
					maps.Copy(files, edited.Files)
				}
				wantCode(t, files, g.estate, layout)
			})
		}
	}
}
