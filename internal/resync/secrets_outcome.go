package resync

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// secretFindings is what settleSecrets found.
type secretFindings struct {
	changes []merge.Change
	// missing names the entries that the secrets file lacks, and state or the cloud has.
	missing []string
	// agreed holds the cloud's value where the file keeps another, and disputed the entries of which nothing is agreed.
	agreed   map[string]string
	disputed map[string]bool
}

func (s *secretPass) find(kind merge.Kind, at model.Path, note string) {
	a := merge.Attribute{Path: at, Old: model.Secret{}, New: model.Secret{}}
	if kind == merge.Conflict {
		a.Conflict = true
		a.Ours = model.Secret{}
	}
	s.report(kind, a, note)
}

func (s *secretPass) report(kind merge.Kind, a merge.Attribute, note string) {
	c := merge.Change{Kind: kind, Address: s.m.addr, Note: note, Attributes: []merge.Attribute{a}}
	s.secrets.changes = append(s.secrets.changes, c)
}

// noteSecrets adds the findings to the ledger, and says how to apply an edit that tfsync's own ignore holds back.
func (p *proposal) noteSecrets(l ledger) {
	for _, found := range p.secrets.changes {
		c, a := l.at(found.Address, found.Kind), found.Attributes[0]
		if cloud := p.cloud[found.Address]; cloud != nil && c.ID == "" {
			c.ID = cloud.ID
		}
		addNote(c, found.Note)
		if !slices.ContainsFunc(c.Attributes, func(other merge.Attribute) bool { return slices.Equal(other.Path, a.Path) }) {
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
	for _, m := range p.members {
		for _, at := range m.exposedPaths() {
			exposed = append(exposed, p.placed(m.addr).String()+": "+at.String())
		}
	}
	if exposed != nil {
		warnings = append(warnings, "an earlier tfsync wrote these secrets in clear. Sync moves them out of the code, "+
			"the lock file and the workbook, but not out of git's history, so rotate them if they were committed:\n    "+
			strings.Join(exposed, "\n    "))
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

// recordAgreedSecrets has the secrets file remember what it agrees with the cloud on.
func (p *proposal) recordAgreedSecrets() {
	back, values := p.unplaced(), map[string]string{}
	for _, s := range p.edited.Code.StoredSecrets() {
		addr := s.Address
		if from, moved := back[addr]; moved {
			addr = from
		}
		m := p.byAddress[addr]
		exists := p.lives[addr] != nil || m != nil && m.presence == present
		switch value, differs := p.secrets.agreed[s.Name]; {
		case differs:
			values[s.Name] = value
		case exists && s.Value != "" && !p.secrets.disputed[s.Name]:
			values[s.Name] = s.Value
		}
	}
	p.edited.Agree(values)
}

// recordSecrets brings the lock file up to date, once its entries have their new addresses.
func (p *proposal) recordSecrets(hazards map[model.Address]hazard) {
	for _, m := range p.members {
		if entry := p.Lock.Entries[p.placed(m.addr)]; entry != nil {
			entry.Exposed = false
		}
	}
	held := slices.Clone(p.heldBack)
	for _, h := range hazards {
		if h.heldBack != nil {
			held = append(held, h.heldBack)
		}
	}
	p.Lock.HeldBack = HeldBack(held)
}

// marks returns the paths that a fresh state entry marks as sensitive. They
// follow the code, since Terraform plans an update where the two differ.
func (w *stateWriter) marks(addr model.Address, fresh, old state.Entry) (marks []model.Path) {
	to, code := w.placed(addr), w.edited.Code
	add := func(at model.Path) {
		if !slices.ContainsFunc(marks, at.HasPrefix) {
			marks = append(marks, at)
		}
	}
	for _, at := range fresh.Sensitive {
		if code.Marks(to, at) || w.overwrites(to, at, fresh) {
			add(at)
		}
	}
	for _, at := range code.Marked(to) {
		if at = secret.Addressable(w.Schemas(addr.Type), at); !model.IsEmpty(at.Get(fresh.Attributes)) {
			add(at)
		}
	}
	m := w.byAddress[addr]
	for _, at := range old.Sensitive {
		// Any other mark comes from an expression of the user's.
		tfsyncs := m != nil && m.base != nil && ignoresAsSecret(m.base, at)
		if at.Get(fresh.Attributes) != nil && (!tfsyncs || code.Marks(to, at)) {
			add(at)
		}
	}
	return marks
}

// overwrites reports whether the next apply puts a literal in a secret's place.
// Without a mark, its plan would print the secret.
func (w *stateWriter) overwrites(addr model.Address, at model.Path, fresh state.Entry) bool {
	written := w.textOf(at.Get(w.code[addr].Config))
	if own, isOwn := w.edited.Code.OwnSecret(addr, at); isOwn {
		written = own.Value
	}
	return written != "" && written != at.Get(fresh.Attributes)
}
