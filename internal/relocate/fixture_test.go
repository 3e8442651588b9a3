package relocate_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/relocate"
	"github.com/tfsync/tfsync/internal/schema"
)

const (
	ashburn   = "us-ashburn-1"
	phoenix   = "us-phoenix-1"
	frankfurt = "eu-frankfurt-1"
	london    = "uk-london-1"

	acme     = "ocid1.tenancy.oc1..acme"
	other    = "ocid1.tenancy.oc1..other"
	appID    = "ocid1.compartment.oc1..app"
	vcnID    = "ocid1.vcn.oc1.iad.main"
	oldImage = "ocid1.image.oc1.iad.linux"
	newImage = "ocid1.image.oc1.phx.linux"
	outsider = "ocid1.subnet.oc1.iad.outsider"
	oldAD    = "Uocm:US-ASHBURN-AD-2"
	password = "Sw0rdfish_Hunter2"
)

func resource(resourceType, name, id string, config model.Object) *model.Resource {
	return &model.Resource{Address: model.Address{Type: resourceType, Name: name}, Region: ashburn, ID: id,
		Config: config}
}

func inApp(config model.Object) model.Object {
	config["compartment_id"] = model.Ref{To: model.Address{Type: "oci_identity_compartment", Name: "app"}, Attr: "id"}
	return config
}

// original is an export of a compartment, a VCN and a server, with some further resources.
func original(more ...*model.Resource) *model.Estate {
	e := &model.Estate{Regions: []string{ashburn}, HomeRegion: ashburn, Variables: map[string]model.Variable{
		model.TenancyInput: {Kind: "tenancy", Title: "root", Value: acme},
		"region":           {Kind: model.KindRegion, Value: ashburn},
		"ad1":              {Kind: model.KindAD, Title: "AD1", Region: ashburn, Value: "Uocm:US-ASHBURN-AD-1"},
		"ad2":              {Kind: model.KindAD, Title: "AD2", Region: ashburn, Value: oldAD},
		"linux_image_id":   {Kind: "image", Title: "Linux", Region: ashburn, Value: oldImage},
	}}
	e.Resources = append(more,
		resource("oci_identity_compartment", "app", appID, model.Object{
			"name": "app", "description": "App", "compartment_id": model.Input{Name: model.TenancyInput, Value: acme},
		}),
		resource("oci_core_vcn", "main", vcnID, inApp(model.Object{"display_name": "main"})),
		resource("oci_core_instance", "web", "ocid1.instance.oc1.iad.web", inApp(model.Object{
			"display_name": "web", "shape": "VM.Big", "availability_domain": model.Input{Name: "ad2", Value: oldAD},
			"source_details": []any{model.Object{"source_type": "image",
				"source_id": model.Input{Name: "linux_image_id", Value: oldImage}}},
		})))
	for _, r := range more {
		if r.Region != ashburn {
			e.Regions = append(e.Regions, r.Region)
			e.Variables[hclgen.RegionInput(e, r.Region)] = model.Variable{Kind: model.KindRegion, Value: r.Region}
		}
	}
	e.Sort()
	return e
}

// replacement is an edit of whichever file has the old text.
type replacement struct{ old, new string }

// story is one copy. The zero story takes the original to Phoenix, which has all that it needs.
type story struct {
	more []*model.Resource
	// appended is the user's text, by the file that it ends.
	appended map[string]string
	replaced replacement
	others   map[string][]byte
	scope    project.Scope
	tenancy  string
	regions  map[string]string
	answers  func(*relocate.Answers)
}

func (s story) source(t *testing.T, opts hclgen.Options) relocate.Source {
	t.Helper()
	estate := original(s.more...)
	estate = estate.Renamed(hclgen.Place(opts.Layout, estate))
	files, err := hclgen.Render(estate, opts)
	must(t, err)
	for name, text := range s.appended {
		files[name] = append(files[name], text+"\n"...)
	}
	for name, text := range files {
		files[name] = []byte(strings.Replace(string(text), s.replaced.old, s.replaced.new, 1))
	}
	lock := project.NewLock(project.Settings{Tenancy: acme, Layout: string(opts.Layout), Scope: s.scope})
	lock.Remember(estate)
	for _, r := range estate.Resources {
		lock.Entries[r.Address] = project.BaseOf(r)
	}
	code, err := hclgen.Read(files, lock.Known(), opts)
	must(t, err)
	return relocate.Source{Catalog: catalog.New(), Lock: lock, Code: code, Files: files, Others: s.others}
}

// run returns the copy and its files, which must be code that reads.
func (s story) run(t *testing.T, layout hclgen.Layout) (*relocate.Copy, map[string][]byte, error) {
	t.Helper()
	opts := hclgen.Options{Layout: layout, Schema: schema.Embedded(), Service: catalog.New().ServiceOf}
	target := relocate.Target{
		Settings: project.Settings{Tenancy: acme, Tool: "terraform"}, HomeRegion: ashburn,
		Regions: map[string]string{"": phoenix}, Code: opts,
	}
	if s.tenancy != "" {
		target.Settings.Tenancy = s.tenancy
		target.HomeRegion = frankfurt
	}
	if s.regions != nil {
		target.Regions = s.regions
	}
	source := s.source(t, opts)
	before := maps.Clone(source.Files)
	draft, err := relocate.Begin(source, target)
	if err != nil {
		return nil, nil, err
	}
	answers := answer(draft.Questions(), target.Settings.Tenancy)
	if s.answers != nil {
		s.answers(&answers)
	}
	copied, err := draft.Finish(answers)
	must(t, err)
	if !maps.EqualFunc(before, source.Files, func(a, b []byte) bool { return string(a) == string(b) }) {
		t.Error("the source's files were edited")
	}
	update, err := (&project.Contents{}).Prepare(copied.Set)
	must(t, err)
	_, err = hclgen.Read(update.Files, copied.Set.Inputs, opts)
	must(t, err)
	return copied, update.Files, nil
}

// answer gives what a target with an image and two availability domains would.
func answer(questions *model.Estate, tenancy string) relocate.Answers {
	answers := relocate.Answers{Values: map[string]string{model.TenancyInput: tenancy}, Shapes: map[string][]string{}}
	for name, v := range questions.Variables {
		if v.Value == "" && v.Kind == model.KindAD {
			answers.Values[name] = "New:" + v.Region + "-" + v.Title
		} else if v.Value == "" && v.Title == "Linux" {
			answers.Values[name] = newImage
		}
	}
	for _, region := range questions.Regions {
		answers.Shapes[region] = []string{"VM.Big"}
	}
	return answers
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
