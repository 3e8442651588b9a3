package resync

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// secretFindings is what settleSecrets found.
type secretFindings struct {
	changes []merge.Change
	// missing names the entries that the secrets file lacks, and state or the cloud has.
	missing []string
	// agreed holds the cloud's value where the file keeps another.
	agreed map[string]string
	// disputed names the entries of which nothing is agreed.
	disputed map[string]bool
}

func (s *secretPass) reportSecret(kind merge.Kind, at model.Path, note string) {
	a := merge.Attribute{Path: at, Old: model.Secret{}, New: model.Secret{}}
	if kind == merge.Conflict {
		a.Conflict = true
		a.Ours = model.Secret{}
	}
	s.report(kind, a, note)
}

func (s *secretPass) report(kind merge.Kind, a merge.Attribute, note string) {
	change := merge.Change{Kind: kind, Address: s.m.addr, Note: note, Attributes: []merge.Attribute{a}}
	s.secrets.changes = append(s.secrets.changes, change)
}

// noteSecrets adds the findings about secrets, and says how to apply an edit that tfsync's ignore_changes holds back.
func (p *proposal) noteSecrets(l findingTable) {
	for _, found := range p.secrets.changes {
		c := l.at(found.Address, found.Kind)
		a := found.Attributes[0]
		if cloud := p.cloud[found.Address]; cloud != nil && c.ID == "" {
			c.ID = cloud.ID
		}
		addNote(c, found.Note)
		samePath := func(other merge.Attribute) bool { return slices.Equal(other.Path, a.Path) }
		if !slices.ContainsFunc(c.Attributes, samePath) {
			c.Attributes = append(c.Attributes, a)
		}
	}
	for _, r := range p.merged.Estate.Resources {
		c := l[r.Address][merge.Pending]
		for _, entry := range r.Ignore {
			if c != nil && !entry.IsUsers() && slices.ContainsFunc(c.Attributes, within(entry.Path)) {
				addNote(c, "no apply sends it while ignore_changes has "+entry.Path.String()+
					": take that out for one apply, or make the same change in the console")
			}
		}
	}
}

func addNote(c *merge.Change, note string) {
	if !strings.Contains(c.Note, note) {
		c.Note = strings.TrimPrefix(c.Note+"; "+note, "; ")
	}
}

func (p *proposal) secretWarnings() (warnings []string) {
	var exposed []string
	for _, m := range p.managed {
		for _, at := range m.exposedPaths() {
			exposed = append(exposed, p.placed(m.addr).String()+": "+at.String())
		}
	}
	if exposed != nil {
		warnings = append(warnings, "an earlier tfsync wrote these secrets in clear. "+
			"Sync moves them out of the code, the lock file and the workbook, but not out of git's history, "+
			"so rotate them if they were committed:\n    "+strings.Join(exposed, "\n    "))
	}
	if len(p.secrets.missing) > 0 {
		warnings = append(warnings, MissingSecrets(p.secrets.missing))
	}
	return warnings
}

// MissingSecrets says that the secrets file lacks entries that can be restored.
func MissingSecrets(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return "these are missing from " + hclgen.SecretsFile + ", so a replacement would go without them. " +
		"`tfsync sync` and `tfsync import` restore them:\n    " + strings.Join(names, "\n    ")
}

// agreeOnSecrets has the secrets file remember what it agrees with the cloud on.
func (p *proposal) agreeOnSecrets(set *project.ChangeSet) {
	back := p.unplaced()
	for _, s := range p.edited.Code.StoredSecrets() {
		addr := cmp.Or(back[s.Address], s.Address)
		m := p.byAddress[addr]
		exists := p.lives[addr] != nil || m != nil && m.presence == present
		if value, differs := p.secrets.agreed[s.Name]; differs {
			set.At(s.Address).AgreeOn(s.Name, value)
		} else if exists && s.Value != "" && !p.secrets.disputed[s.Name] {
			set.At(s.Address).AgreeOn(s.Name, s.Value)
		}
	}
}

// RestoreSecrets adds to a set the entries that the secrets file lacks and a state has.
// code is the estate as the set leaves it. It returns their names.
func RestoreSecrets(
	cat *catalog.Catalog, contents *project.Contents, set *project.ChangeSet, code *model.Estate, s *state.State,
) []string {
	values := map[string]string{}
	for _, lacking := range contents.Code.StoredSecrets() {
		addr := lacking.Address
		entry, held := s.Get(addr)
		t := cat.Type(addr.Type)
		block := schema.Embedded()(addr.Type)
		if lacking.Value != "" || !held || t == nil || block == nil || !contents.Code.UsesSecretsFile() {
			continue
		}
		r := contents.Code.Resource(addr)
		stored := export.Stored(t.Unlisted(r.Region, r.ID), block, entry.Attributes).Config
		at := merge.Counterpart(block, r.Config, stored, lacking.Path)
		if at == nil {
			continue
		}
		if value := merge.Text(at.Get(stored), nil); value != "" {
			values[lacking.Name] = value
			set.At(addr).AgreeOn(lacking.Name, value)
		}
	}
	if len(values) > 0 {
		set.EditCode(contents.Code.Estate, hclgen.WithSecrets(code, values))
	}
	return slices.Sorted(maps.Keys(values))
}
