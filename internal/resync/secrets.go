package resync

import (
	"slices"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// To the merge all secrets are alike, since the lock file holds none. So before
// it runs, settleSecrets decides for each value whether it is secret, makes code
// and cloud say the same about that, and compares the values themselves.

// Notes about one value.
const (
	noteExposed    = "a secret in clear, which sync moves to " + hclgen.SecretsFile + "; rotate it if it was committed"
	noteMadePublic = "the code spells it out, so it is no longer ignored as a secret"
	noteMadeSecret = "the code takes it from " + hclgen.SecretsFile + " now"
	noteOrdinary   = "no secret, so it goes into the code"
	noteHiddenNow  = "the new value looks secret, so it goes to " + hclgen.SecretsFile
)

// secretPass settles the secrets of one resource.
type secretPass struct {
	*proposal
	m     *managedResource
	block *schema.Block
	// code and cloud are this proposal's own copies, and are edited. Cloud is nil for a resource without an object.
	code, cloud *model.Resource
	// read says that cloud was read in this run, and so has its secrets' values.
	read bool
	// stored is what state holds, as a configuration, or nil.
	stored model.Object
	// inClear are the paths of cloud at which the code has a literal.
	inClear []model.Path
}

func (p *proposal) settleSecrets(ours *model.Estate) {
	p.secrets = secretFindings{agreed: map[string]string{}, disputed: map[string]bool{}}
	ours.Resources = slices.Clone(ours.Resources)
	for i, r := range ours.Resources {
		m := p.byAddress[r.Address]
		if m == nil {
			continue
		}
		s := secretPass{
			proposal: p, m: m, block: p.Schemas(m.addr.Type),
			code: new(*r), cloud: p.cloud[m.addr], read: p.lives[m.addr] != nil,
		}
		s.moveExposed()
		if s.read {
			s.revealLiterals()
		}
		s.compareAll()
		if s.read {
			s.dropIgnores()
		}
		ours.Resources[i] = s.code
	}
}

// counterpart returns the place and value, in another version of the resource, of what the code has at a path.
func (s *secretPass) counterpart(other model.Object, at model.Path) (model.Path, any) {
	there := merge.Counterpart(s.block, s.code.Config, other, at)
	if there == nil {
		return nil, nil
	}
	return there, there.Get(other)
}

// inBase returns what the lock file has for a value of the code, and whether tfsync chose to hide it.
func (s *secretPass) inBase(at model.Path) (leaf any, hidden bool) {
	if s.m.base == nil {
		return nil, false
	}
	there, leaf := s.counterpart(s.m.base.Config, at)
	return leaf, model.IsSecret(leaf) && secret.IgnoredAt(s.m.base, there)
}

// textOf is a value as the provider has it, or "" if that is not known.
func (p *proposal) textOf(leaf any) string { return merge.Text(leaf, p.resolve) }

// revealLiterals deals with the cloud's secrets where the code has a value in clear.
func (s *secretPass) revealLiterals() {
	cloud := s.cloud.Config
	for _, there := range secret.Paths(cloud) {
		at := merge.Counterpart(s.block, cloud, s.code.Config, there)
		if at == nil {
			continue
		}
		written := s.textOf(at.Get(s.code.Config))
		actual := s.textOf(there.Get(cloud))
		if written == "" || actual == "" || model.IsSecret(at.Get(s.code.Config)) {
			continue
		}
		was, hidden := s.inBase(at)
		wasLiteral := was != nil && !model.IsSecret(was)
		wasPublic := wasLiteral && secret.JudgeValue(s.block, cloud, there, was) != secret.Public
		switch {
		case written == actual:
			s.cloud.Config = there.Set(s.cloud.Config, at.Get(s.code.Config))
		case wasPublic && (s.textOf(was) == actual || secret.StaysPublic(cloud, there)):
			s.cloud.Config = there.Set(s.cloud.Config, actual)
		case !model.IsSecret(was) && (s.textOf(was) == written || s.opts.Prefer == merge.Theirs):
			// The merge takes the new secret.
			continue
		}
		s.inClear = append(s.inClear, there)
		if hidden {
			s.reportSecret(merge.Changed, at, noteMadePublic)
		}
	}
}

// dropIgnores takes back what the cloud's version ignores for secrets that the code spells out.
func (s *secretPass) dropIgnores() {
	if len(s.inClear) == 0 {
		return
	}
	left := slices.DeleteFunc(secret.Paths(s.cloud.Config), func(at model.Path) bool {
		return slices.ContainsFunc(s.inClear, at.HasPrefix)
	})
	s.cloud.Ignore = slices.DeleteFunc(slices.Clone(s.cloud.Ignore), func(entry model.Ignore) bool {
		coversOne := slices.ContainsFunc(left, func(at model.Path) bool { return at.HasPrefix(entry.Path) })
		return secret.IsReason(entry) && !coversOne
	})
}

// hide makes a value of the code a secret of the secrets file.
func (s *secretPass) hide(at model.Path, value string) {
	hidden := model.Secret{Value: value}
	s.code.Config = at.Set(s.code.Config, hidden)
	s.code.Ignore = withIgnore(s.code, secret.Ignore(s.block, at, hidden))
}

func withIgnore(r *model.Resource, entry model.Ignore) []model.Ignore {
	if r.Ignores(entry.Path) {
		return r.Ignore
	}
	return append(slices.Clip(r.Ignore), entry)
}

// withPublicSecrets spells out the secrets of a state entry's configuration that the lock file has in clear.
func withPublicSecrets(block *schema.Block, stored, base model.Object) model.Object {
	inClear := stored
	for _, at := range secret.Paths(stored) {
		hidden, _ := at.Get(stored).(model.Secret)
		if there := merge.Counterpart(block, stored, base, at); there != nil && !model.IsSecret(there.Get(base)) {
			inClear = at.Set(inClear, hidden.Value)
		}
	}
	return inClear
}
