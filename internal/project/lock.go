package project

import (
	"maps"
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
)

// Lock is what a folder remembers between runs. It holds no secret, and is
// meant for git.
type Lock struct {
	Settings  Settings                  `json:"settings"`
	Variables map[string]model.Variable `json:"variables,omitempty"`
	// Files are the files that tfsync wrote.
	Files []string `json:"files,omitempty"`
	// Unmanaged are objects that are never offered as new.
	Unmanaged []Unmanaged `json:"unmanaged,omitempty"`
	// HeldBack are the objects that only `tfsync import` brings in, since the
	// plan of an import block would print their secrets.
	HeldBack []Unmanaged `json:"held_back,omitempty"`
	// Labels holds, by import ID, the label of each new object that was skipped while another
	// of the same name was taken. Named alone, it would get a different label.
	Labels map[string]string `json:"labels,omitempty"`
	// Entries is never nil in a lock that was read or made by NewLock.
	Entries map[model.Address]*Entry `json:"-"`
	// Others are the entries of code that tfsync did not write, such as a module's. They
	// have no rows, and their Cloud is what the provider read, not a configuration.
	Others map[model.Address]*Entry `json:"-"`
}

// Handwritten is the layout of a folder that tfsync did not write. Its lock has only Others.
const Handwritten = "handwritten"

// Settings are the choices that the folder was made with.
type Settings struct {
	Tenancy string `json:"tenancy,omitempty"`
	// Regions and HomeRegion are as in model.Estate.
	Regions    []string `json:"regions,omitempty"`
	HomeRegion string   `json:"home_region,omitempty"`
	Scope      Scope    `json:"scope,omitzero"`
	// SkipStates are the paths, from the folder, of states whose objects are left alone.
	// A Resource Manager stack has its OCID here.
	SkipStates []string `json:"skip_states,omitempty"`
	Layout     string   `json:"layout,omitempty"`
	Split      string   `json:"split,omitempty"`
	// NameTemplate names the resources that are new.
	NameTemplate model.NameTemplate `json:"name_template,omitempty"`
	// Files is "compartment" where each compartment has files of its own.
	Files      string `json:"files,omitempty"`
	NoWorkbook bool   `json:"no_workbook,omitempty"`
	// Tool is "terraform" or "tofu".
	Tool            string `json:"tool,omitempty"`
	Auth            string `json:"auth,omitempty"`
	Profile         string `json:"profile,omitempty"`
	ProviderVersion string `json:"provider_version,omitempty"`
}

// Scope holds the filters, as the user gave them.
type Scope struct {
	Regions      []string `json:"regions,omitempty"`
	Compartments []string `json:"compartments,omitempty"`
	Services     []string `json:"services,omitempty"`
	Types        []string `json:"types,omitempty"`
	Tags         []string `json:"tags,omitempty"`
	Excludes     []string `json:"excludes,omitempty"`
	// Resources add up with Tags.
	Resources []model.Choice `json:"resources,omitempty"`
	// Deep looks for every type in every compartment.
	Deep bool `json:"deep,omitempty"`
}

// Unmanaged is an object that the folder leaves alone.
type Unmanaged struct {
	Type   string `json:"type"`
	Region string `json:"region,omitempty"`
	// ID is the import ID.
	ID     string `json:"id"`
	Reason string `json:"reason"`
	// Stack is the OCID of the Resource Manager stack that manages a skipped object, if one does.
	Stack string `json:"stack,omitempty"`
}

// Reasons for leaving an object alone.
const (
	Forgotten = "forgotten" // by the forget command
	HasSecret = "secret"    // see Lock.HeldBack
	Skipped   = "skipped"   // since another state manages it
)

// Entry is what was last agreed about one address.
type Entry struct {
	// ID is the import ID, or "" while the address is bound to nothing.
	ID string `json:"id,omitempty"`
	// StateID is the id in state, for types where that is not the import ID.
	StateID string `json:"state_id,omitempty"`
	Region  string `json:"region,omitempty"`
	// Fingerprint stands for the API's replies when Cloud was read.
	Fingerprint string         `json:"fingerprint,omitempty"`
	Ignore      []model.Ignore `json:"-"`
	Guards      model.Guards   `json:"lifecycle,omitzero"`
	// Cloud is the configuration last agreed with the cloud, or nil if none was.
	Cloud model.Object `json:"cloud,omitzero"`
	// Workbook is the configuration last agreed with the workbook, or nil where
	// that is Cloud.
	Workbook model.Object `json:"workbook,omitzero"`
	// NoRow means that the workbook was last seen without this resource.
	NoRow bool `json:"no_row,omitempty"`
	// Exposed means that the configurations spell out secrets which the user did
	// not make public: an earlier release wrote them, and sync has yet to move them to the secrets file.
	Exposed bool `json:"-"`
}

// Fingerprints that no object has, and that say why it must be read again.
const (
	// Disputed stands for a conflict that was reported and is not settled.
	Disputed = "conflict"
	// Rebound stands for an object that repair or import put into state ahead of the base.
	Rebound = "rebound"
)

// NewLock returns the lock of a folder that has no resources yet.
func NewLock(settings Settings) *Lock {
	return &Lock{
		Settings:  settings,
		Variables: map[string]model.Variable{},
		Entries:   map[model.Address]*Entry{},
		Others:    map[model.Address]*Entry{},
	}
}

// BaseOf returns the entry that records a resource as agreed with the cloud.
func BaseOf(r *model.Resource) *Entry {
	return &Entry{ID: r.ID, Region: r.Region, Ignore: r.Ignore, Guards: r.Guards, Cloud: configOf(r)}
}

// withoutEntries returns a copy that can be edited.
func (l *Lock) withoutEntries() *Lock {
	head := NewLock(l.Settings)
	maps.Copy(head.Variables, l.Variables)
	maps.Copy(head.Others, l.Others)
	head.Files = slices.Clone(l.Files)
	head.Unmanaged = slices.Clone(l.Unmanaged)
	head.HeldBack = slices.Clone(l.HeldBack)
	head.Labels = maps.Clone(l.Labels)
	return head
}

// Cloud returns the estate as it was last agreed with the cloud.
func (l *Lock) Cloud() *model.Estate {
	return l.estate(func(e *Entry) model.Object { return e.Cloud })
}

// Workbook returns the estate as it was last agreed with the workbook.
func (l *Lock) Workbook() *model.Estate { return l.estate((*Entry).row) }

// Known returns every resource that the folder has heard of: as agreed with the
// cloud, or else with the workbook.
func (l *Lock) Known() *model.Estate {
	return l.estate(func(e *Entry) model.Object {
		if e.Cloud != nil {
			return e.Cloud
		}
		return e.row()
	})
}

func (e *Entry) hasSecretsInClear() bool {
	return len(secret.InClear(nil, e.Cloud))+len(secret.InClear(nil, e.Workbook)) > 0
}

func (e *Entry) row() model.Object {
	switch {
	case e.NoRow:
		return nil
	case e.Workbook != nil:
		return e.Workbook
	}
	return e.Cloud
}

func (e *Entry) setRow(row model.Object) {
	e.Workbook = row
	e.NoRow = row == nil
	if e.Cloud != nil && reflect.DeepEqual(withoutSecrets(row), withoutSecrets(e.Cloud)) {
		e.Workbook = nil
	}
}

func withoutSecrets(config model.Object) any {
	return model.Map(config, func(_ model.Path, leaf any) any {
		if secret, ok := leaf.(model.Secret); ok {
			return model.Secret{Name: secret.Name}
		}
		return leaf
	})
}

func (l *Lock) estate(config func(*Entry) model.Object) *model.Estate {
	out := &model.Estate{
		Regions:      slices.Clone(l.Settings.Regions),
		HomeRegion:   l.Settings.HomeRegion,
		Variables:    map[string]model.Variable{},
		NameTemplate: l.Settings.NameTemplate,
	}
	maps.Copy(out.Variables, l.Variables)
	for addr, e := range l.Entries {
		if c := config(e); c != nil {
			out.Resources = append(out.Resources, &model.Resource{
				Address: addr, Region: e.Region, ID: e.ID, Config: c, Ignore: e.Ignore, Guards: e.Guards,
			})
		}
	}
	out.Sort()
	return out
}

// Remember records an estate's regions and variables.
func (l *Lock) Remember(e *model.Estate) {
	if len(e.Regions) > 0 {
		l.Settings.Regions = e.Regions
		l.Settings.HomeRegion = e.HomeRegion
	}
	maps.Copy(l.Variables, e.Variables)
}

// edit replaces what is agreed about an address, and drops an entry of which nothing is left.
func (l *Lock) edit(addr model.Address, base Edit[Entry], row Edit[model.Resource]) {
	var entry Entry
	var config model.Object
	if old := l.Entries[addr]; old != nil {
		entry = *old
		config = old.row()
	}
	if base.To != nil {
		entry = *base.To
	} else if base.Made {
		entry = Entry{Region: entry.Region, Ignore: entry.Ignore}
	}
	if row.Made {
		config = configOf(row.To)
	}
	if row.To != nil && entry.Cloud == nil {
		entry.Region = row.To.Region
		entry.Ignore = row.To.Ignore
	}
	entry.setRow(config)
	l.Entries[addr] = &entry
	if entry.Cloud == nil && config == nil {
		delete(l.Entries, addr)
	}
}

// dropRows forgets what was agreed with a workbook.
func (l *Lock) dropRows() {
	for addr, old := range l.Entries {
		entry := *old
		entry.setRow(entry.Cloud)
		l.Entries[addr] = &entry
		if entry.Cloud == nil {
			delete(l.Entries, addr)
		}
	}
}

func configOf(r *model.Resource) model.Object {
	switch {
	case r == nil:
		return nil
	case r.Config == nil:
		return model.Object{}
	}
	return r.Config
}

// Renamed returns a lock in which entries, and the references to them, have their new addresses.
func (l *Lock) Renamed(moves map[model.Address]model.Address) *Lock {
	if len(moves) == 0 {
		return l
	}
	cloud := l.Cloud().Renamed(moves).ByAddress()
	rows := l.Workbook().Renamed(moves).ByAddress()
	renamed := l.withoutEntries()
	for addr, old := range l.Entries {
		if to, moved := moves[addr]; moved {
			addr = to
		}
		entry := *old
		entry.Cloud = configOf(cloud[addr])
		entry.setRow(configOf(rows[addr]))
		renamed.Entries[addr] = &entry
	}
	return renamed
}

// dropUnusedVariables forgets the variables that neither the code declares nor an entry uses.
func (l *Lock) dropUnusedVariables(declared map[string]model.Variable) {
	unused := map[string]bool{}
	for name := range l.Variables {
		if _, ok := declared[name]; !ok {
			unused[name] = true
		}
	}
	for _, entry := range l.Entries {
		if len(unused) == 0 {
			return
		}
		model.Walk([]any{entry.Cloud, entry.Workbook}, func(_ model.Path, leaf any) {
			if input, ok := leaf.(model.Input); ok {
				delete(unused, input.Name)
			}
		})
	}
	maps.DeleteFunc(l.Variables, func(name string, _ model.Variable) bool { return unused[name] })
}

// StateIDs returns the id in state of each address where that is not the import ID.
func (l *Lock) StateIDs() map[model.Address]string {
	ids := map[model.Address]string{}
	for addr, e := range l.Entries {
		if e.StateID != "" {
			ids[addr] = e.StateID
		}
	}
	return ids
}
