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
	// Entries is never nil in a lock that was read or made by NewLock.
	Entries map[model.Address]*Entry `json:"-"`
}

// Settings are the choices that the folder was made with.
type Settings struct {
	Tenancy string `json:"tenancy,omitempty"`
	// Regions and HomeRegion are as in model.Estate.
	Regions    []string `json:"regions,omitempty"`
	HomeRegion string   `json:"home_region,omitempty"`
	Scope      Scope    `json:"scope,omitzero"`
	// SkipStates are the paths, from the folder, of states whose objects are left alone.
	SkipStates []string `json:"skip_states,omitempty"`
	Layout     string   `json:"layout,omitempty"`
	Split      string   `json:"split,omitempty"`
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
}

// Unmanaged is an object that the folder leaves alone.
type Unmanaged struct {
	Type   string `json:"type"`
	Region string `json:"region,omitempty"`
	// ID is the import ID.
	ID     string `json:"id"`
	Reason string `json:"reason"`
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
	// Cloud is the configuration last agreed with the cloud, or nil if none was.
	Cloud model.Object `json:"cloud,omitzero"`
	// Workbook is the configuration last agreed with the workbook, or nil where
	// that is Cloud.
	Workbook model.Object `json:"workbook,omitzero"`
	// NoRow means that the workbook was last seen without this resource.
	NoRow bool `json:"no_row,omitempty"`
	// Exposed means that the configurations spell out secrets which the user did
	// not make public: an earlier release wrote them, and sync has yet to move them.
	Exposed bool `json:"-"`
}

// NewLock returns the lock of a folder in which cloud and workbook both agree
// with an estate.
func NewLock(settings Settings, e *model.Estate) *Lock {
	l := &Lock{Settings: settings, Entries: map[model.Address]*Entry{}}
	l.SetCloud(e)
	l.SetWorkbook(e)
	return l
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

func (e *Entry) spellsSecrets() bool {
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
	e.Workbook, e.NoRow = row, row == nil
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
	out := &model.Estate{Regions: slices.Clone(l.Settings.Regions), HomeRegion: l.Settings.HomeRegion, Variables: map[string]model.Variable{}}
	maps.Copy(out.Variables, l.Variables)
	for addr, e := range l.Entries {
		if c := config(e); c != nil {
			out.Resources = append(out.Resources, &model.Resource{Address: addr, Region: e.Region, ID: e.ID, Config: c, Ignore: e.Ignore})
		}
	}
	out.Sort()
	return out
}

// SetCloud records an estate as all that is agreed with the cloud, with its IDs,
// regions and variables. What is agreed with the workbook stays. An entry whose
// ID changes loses its Fingerprint and StateID.
func (l *Lock) SetCloud(estate *model.Estate) {
	l.set(estate, func(e *Entry, r *model.Resource) {
		row := e.row()
		if r == nil {
			r = &model.Resource{Region: e.Region, Ignore: e.Ignore}
			e.Cloud = nil
		} else {
			e.Cloud = configOf(r)
		}
		if e.ID != r.ID {
			e.Fingerprint, e.StateID = "", ""
		}
		e.ID, e.Region, e.Ignore = r.ID, r.Region, r.Ignore
		e.setRow(row)
	})
}

// SetWorkbook records an estate as all that is agreed with the workbook. What is
// agreed with the cloud stays.
func (l *Lock) SetWorkbook(estate *model.Estate) {
	l.set(estate, func(e *Entry, r *model.Resource) {
		if r == nil {
			e.setRow(nil)
			return
		}
		if e.Cloud == nil {
			e.Region, e.Ignore = r.Region, r.Ignore
		}
		e.setRow(configOf(r))
	})
}

func configOf(r *model.Resource) model.Object {
	if r.Config == nil {
		return model.Object{}
	}
	return r.Config
}

// set calls update for each entry, with nil where the estate lacks it, and drops
// the entries of which nothing is left.
func (l *Lock) set(estate *model.Estate, update func(*Entry, *model.Resource)) {
	if len(estate.Regions) > 0 {
		l.Settings.Regions, l.Settings.HomeRegion = estate.Regions, estate.HomeRegion
	}
	if l.Variables == nil {
		l.Variables = map[string]model.Variable{}
	}
	maps.Copy(l.Variables, estate.Variables)
	resources := estate.ByAddress()
	for addr := range resources {
		if l.Entries[addr] == nil {
			l.Entries[addr] = &Entry{}
		}
	}
	for addr, e := range l.Entries {
		if update(e, resources[addr]); e.Cloud == nil && e.row() == nil {
			delete(l.Entries, addr)
		}
	}
}

// Rename gives entries, and the references to them, their new addresses.
func (l *Lock) Rename(moves map[model.Address]model.Address) {
	cloud, workbook := l.Cloud().Renamed(moves).ByAddress(), l.Workbook().Renamed(moves).ByAddress()
	entries := make(map[model.Address]*Entry, len(l.Entries))
	for addr, e := range l.Entries {
		if to, ok := moves[addr]; ok {
			addr = to
		}
		if r := cloud[addr]; r != nil {
			e.Cloud = r.Config
		}
		if r := workbook[addr]; r != nil {
			e.setRow(r.Config)
		}
		entries[addr] = e
	}
	l.Entries = entries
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
