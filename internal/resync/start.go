package resync

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Empty is a folder that has no code yet.
type Empty struct {
	Catalog *catalog.Catalog
	// Lock has the settings, and no entries.
	Lock    *project.Lock
	Holders *bind.Holders
	Code    hclgen.Options
	Shared  bool
	// NoImport leaves state as it is, and the objects to import blocks.
	NoImport bool
}

// Started is what a first export does.
type Started struct {
	Set       project.ChangeSet
	Estate    *model.Estate
	Addresses map[*export.Live]model.Address
	// LeftOut says why an object gets no code, or is "".
	LeftOut  func(*catalog.Object) string
	Warnings []string
}

// Start decides what an empty folder becomes. Every object is new there, so nothing is merged.
func Start(f Empty, inv *discover.Inventory, lives []*export.Live, providerSource string) *Started {
	heldBack := map[catalog.Key]bool{}
	var joining, waiting []*export.Live
	for _, l := range lives {
		if f.NoImport && f.Shared && l.ImportPrintsSecret() {
			heldBack[l.Object.Key()] = true
			waiting = append(waiting, l)
		} else {
			joining = append(joining, l)
		}
	}
	known := export.Known{Taken: f.Holders.LabelTaken, NameTemplate: f.Lock.Settings.NameTemplate}
	unplaced, byAddress := export.Assemble(f.Catalog, inv, joining, known)
	moves := hclgen.Place(f.Code.Layout, unplaced)
	s := &Started{Estate: unplaced.Renamed(moves), Addresses: map[*export.Live]model.Address{}}
	s.LeftOut = func(o *catalog.Object) string {
		if heldBack[o.Key()] {
			return NoteHeldBack
		}
		return f.Holders.Why(o)
	}

	s.Set = project.ChangeSet{Lock: project.NewLock(f.Lock.Settings), Start: &project.Start{Code: f.Code, Script: true}}
	s.Set.Lock.Unmanaged = f.Lock.Unmanaged
	s.Set.Lock.HeldBack = HeldBack(waiting)
	s.Set.Lock.Settings.Scope = Pinned(f.Catalog, inv, f.Lock.Settings.Scope)
	s.Set.EditCode(nil, s.Estate)
	s.Set.EditRows(project.Rows{}, project.Rows{Agreed: s.Estate}, project.ReplaceCells)
	for addr, l := range byAddress {
		s.Addresses[l] = cmp.Or(moves[addr], addr)
		change := s.Set.At(s.Addresses[l])
		r := change.Code.To
		base := project.BaseOf(r)
		base.Fingerprint = l.Fingerprint
		base.StateID = l.StateID()
		change.Base = project.To(base)
		change.State.Action = project.Wait
		if !f.NoImport {
			provider := state.ProviderConfig(providerSource, hclgen.Alias(s.Estate, r.Region))
			slot := bind.Slot{Address: r.Address, Provider: provider, Resource: r}
			change.State = project.StateEdit{Action: project.Bind, Entry: bind.Entry(l, slot)}
		}
	}

	switch printed := importer.WithSecrets(s.Estate); {
	case len(waiting) > 0:
		s.Warnings = []string{fmt.Sprintf("%d with secrets: %s", len(waiting), NoteHeldBack)}
	case f.NoImport && len(printed) > 0:
		s.Warnings = []string{"Terraform's plan of " + project.ImportsFile + " prints the secrets of these, " +
			"so keep it out of shared logs, or run `tfsync import` first:\n    " + strings.Join(printed, "\n    ")}
	}
	return s
}

// Pinned returns filters that hold whatever a profile's default region is, or a compartment is called.
func Pinned(cat *catalog.Catalog, inv *discover.Inventory, scope project.Scope) project.Scope {
	scope = project.Scope(inv.Tenancy.Pin(cat, discover.Scope(scope)))
	if !slices.Contains(scope.Regions, "all") {
		scope.Regions = inv.Regions
	}
	scope.Resources = inv.Chosen
	return scope
}

// Withhold takes back the bindings that a trial plan speaks against, and reports
// whether there were any. After a plan that failed, all are left to `tfsync import`.
func (s *Started) Withhold(trial bind.Trial, binding []model.Address) (withheld bool) {
	objections := trial.Objections(binding)
	for _, addr := range binding {
		change := s.Set.At(addr)
		switch {
		case objections[addr].Risk == bind.Replaced:
			change.State = project.StateEdit{Action: project.Unbound}
			const warning = "%s is not bound, because %s: do not apply before `tfsync import` has bound it"
			s.Warnings = append(s.Warnings, fmt.Sprintf(warning, addr, objections[addr].Why))
		case trial.Failure != nil:
			change.State = project.StateEdit{Action: project.Wait}
		default:
			continue
		}
		withheld = true
	}
	return withheld
}
