package resync

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/state"
	"github.com/tfsync/tfsync/internal/workbook"
)

const (
	region  = "us-ashburn-1"
	tenancy = "ocid1.tenancy.oc1..t"
	source  = "example.test/oracle/oci"
)

// world is a tenancy and a folder in memory. It stands in for the edges alone:
// each step from there to the files and the state is the product's own.
type world struct {
	*testing.T
	catalog *catalog.Catalog
	schemas schema.Source
	// cloud has each object's attributes, by ID.
	cloud      map[string]model.Object
	unreadable map[string]bool
	files      map[string][]byte
	state      *state.State
	shared     bool
	layout     hclgen.Layout
}

func idOf(kind, name string) string { return fmt.Sprintf("ocid1.%s.oc1.iad.%s", kind, name) }

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// exported returns a world whose folder holds the VCN hub, and its subnets app and db.
func exported(t *testing.T) *world { return exportedWith(t, hclgen.HCL, func(*world) {}) }

// exportedWith is exported in a given layout, for a tenancy that has more.
func exportedWith(t *testing.T, layout hclgen.Layout, more func(*world)) *world {
	w := &world{
		T: t, catalog: catalog.New(), schemas: schema.Embedded(), cloud: map[string]model.Object{}, layout: layout,
	}
	w.cloud[idOf("vcn", "hub")] = model.Object{"display_name": "hub", "cidr_blocks": []any{"10.0.0.0/16"}}
	w.addSubnet("app", "app", "10.0.1.0/24")
	w.addSubnet("db", "db", "10.0.2.0/24")
	more(w)

	inv := w.list()
	var lives []*export.Live
	for _, o := range inv.Objects {
		lives = append(lives, w.read(o))
	}
	lock := project.NewLock(project.Settings{Tenancy: tenancy})
	folder := Empty{Catalog: w.catalog, Lock: lock, Holders: bind.NewHolders(bind.Claims{}), Code: w.codeOptions()}
	start := Start(folder, inv, lives, source)
	empty, err := state.Parse(nil)
	w.must(err)
	w.files = map[string][]byte{}
	w.commit(&project.Contents{State: empty}, start.Set)
	return w
}

// fork returns a copy for one test.
func (w *world) fork(t *testing.T) *world {
	fork := *w
	fork.T = t
	fork.cloud = maps.Clone(w.cloud)
	fork.unreadable = map[string]bool{}
	fork.files = maps.Clone(w.files)
	fork.state = w.state.Clone()
	return &fork
}

func (w *world) addSubnet(id, name, cidr string) {
	w.cloud[idOf("subnet", id)] = model.Object{"display_name": name, "cidr_block": cidr, "vcn_id": idOf("vcn", "hub")}
}

func (w *world) codeOptions() hclgen.Options {
	return hclgen.Options{Layout: w.layout, Schema: w.schemas, Service: w.catalog.ServiceOf}
}

func (w *world) list() *discover.Inventory {
	inv := &discover.Inventory{Tenancy: &discover.Tenancy{ID: tenancy, HomeRegion: region}, Regions: []string{region}}
	inv.Tenancy.Compartments = map[string]*discover.Compartment{tenancy: {ID: tenancy, Path: "root"}}
	for id, attributes := range w.cloud {
		o := w.catalog.Type("oci_core_"+strings.Split(id, ".")[1]).Unlisted(region, id)
		o.OCID = id
		o.Name = model.Text(attributes, "display_name")
		o.Compartment = tenancy
		o.Fingerprint = fmt.Sprint(attributes)
		inv.Objects = append(inv.Objects, o)
	}
	slices.SortFunc(inv.Objects, catalog.Compare)
	return inv
}

func (w *world) read(o *catalog.Object) *export.Live {
	attributes := model.Object{"id": o.ID, "compartment_id": tenancy}
	maps.Copy(attributes, w.cloud[o.ID])
	l := export.Stored(o, w.schemas(o.Type.Name), attributes)
	l.Fingerprint = o.Fingerprint
	return l
}

func (w *world) index() *Index {
	lock, err := project.ParseLock(w.files[project.LockFile])
	w.must(err)
	inputs := maps.Clone(w.files)
	maps.DeleteFunc(inputs, func(name string, _ []byte) bool { return !lang.IsInput(name) })
	code, err := hclgen.Read(inputs, lock.Known(), w.codeOptions())
	w.must(err)
	book := project.Book{
		Data: []byte("unedited"), Agreed: lock.Workbook(), Read: &workbook.Result{Estate: lock.Workbook()},
	}
	locator := bind.NewLocator(w.catalog, w.state, lock, region, region)
	index, err := NewIndex(Folder{
		Contents: &project.Contents{
			Lock: lock.Renamed(code.Moves), Code: code, State: w.state, Files: w.files, Book: book,
		},
		Catalog: w.catalog,
		Schemas: w.schemas,
		Holders: bind.NewHolders(bind.Claims{State: w.state, Locator: locator, Retired: code.Retired()}),
		Shared:  w.shared,
	})
	w.must(err)
	return index
}

// observe reads only what the index asks for, as a run does.
func (w *world) observe(index *Index) Seen {
	seen := Seen{Inventory: w.list(), ProviderSource: source}
	look := func(further []*catalog.Object) {
		seen.Listed = nil
		seen.Claimed = live.Observations{}
		for _, claim := range index.Claims() {
			seen.Claimed[claim.Key()] = live.Observation{Object: claim, Presence: live.Gone, NotFound: true}
		}
		for _, o := range seen.Inventory.Objects {
			observation := live.Observation{Object: o, Presence: live.Present}
			if w.unreadable[o.ID] {
				observation.Why = "refused"
			} else if index.WorthReading(o) || slices.Contains(further, o) {
				observation.Live = w.read(o)
			}
			seen.Listed = append(seen.Listed, observation)
			seen.Claimed[o.Key()] = observation
		}
	}
	look(nil)
	look(index.Referrers(seen))
	return seen
}

func (w *world) decide(opts Options) (*Index, *Decision) {
	index := w.index()
	decision, err := index.Decide(w.observe(index), opts)
	w.must(err)
	return index, decision
}

func (w *world) sync(opts Options) {
	index, decision := w.decide(opts)
	w.commit(index.Contents, decision.Set)
}

func (w *world) commit(contents *project.Contents, set project.ChangeSet) {
	set.Workbook = project.KeepWorkbook
	update, err := contents.Prepare(set)
	w.must(err)
	w.files = maps.Clone(w.files)
	maps.Copy(w.files, update.Files)
	maps.DeleteFunc(w.files, func(_ string, content []byte) bool { return content == nil })
	w.state = update.State
}

// status says what differs as "kind label", and names each other difference "other".
func (w *world) status() string {
	_, decision := w.decide(Options{})
	var said []string
	for _, finding := range decision.Set.Findings() {
		said = append(said, fmt.Sprint(finding.Kind, " ", finding.Address.Label()))
	}
	for range decision.Other {
		said = append(said, "other")
	}
	slices.Sort(said)
	return strings.Join(said, ", ")
}

func subnet(label string) model.Address { return model.Address{Type: "oci_core_subnet", Name: label} }

// inConsole sets an argument of a subnet in the cloud.
func (w *world) inConsole(id, argument string, value any) {
	w.cloud[idOf("subnet", id)] = model.P(argument).Set(w.cloud[idOf("subnet", id)], value)
}

func (w *world) inCode(old, written string) {
	w.Helper()
	code := string(w.files["network.tf"])
	if !strings.Contains(code, old) {
		w.Fatalf("there is no %s in\n%s", old, code)
	}
	w.files["network.tf"] = []byte(strings.Replace(code, old, written, 1))
}

func (w *world) inState(label string, edit func(*state.Entry)) {
	entry, _ := w.state.Get(subnet(label))
	edit(&entry)
	w.must(w.state.Put(entry))
}

// refresh stores a subnet's name, as a refresh does.
func (w *world) refresh(label string) {
	w.inState(label, func(e *state.Entry) {
		e.Attributes["display_name"] = w.cloud[idOf("subnet", label)]["display_name"]
	})
}

// applyRename edits a subnet's name in the code, and applies that.
func (w *world) applyRename(label, name string) {
	w.inCode(`"`+label+`"`+"\n", `"`+name+`"`+"\n")
	w.inConsole(label, "display_name", name)
	w.refresh(label)
}
