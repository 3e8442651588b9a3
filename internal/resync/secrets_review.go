package resync

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/secret"
)

// secretsReview is what the folder alone says about a resource's secrets.
type secretsReview struct {
	// exposed are the secrets that an earlier release wrote in clear.
	exposed secret.Values
	// unsettled means that the object must be read, even if it has not changed.
	unsettled bool
	// expected are the secrets that an unchanged object must still have.
	expected []string
}

// reviewSecrets takes exposed secrets out of a resource's base, and notes what calls for a read.
func (x *Index) reviewSecrets(m *managedResource) {
	if m.entry.Exposed {
		m.secrets = secretsReview{exposed: secret.ValuesIn(nil, m.entry.Cloud, m.entry.Workbook), unsettled: true}
		x.hideExposedInBase(m)
	}
	if m.base == nil || m.code == nil {
		return
	}
	block := x.Schemas(m.addr.Type)
	for _, there := range secret.Paths(m.base.Config) {
		at := merge.Counterpart(block, m.base.Config, m.code.Config, there)
		if at == nil || !model.IsSecret(at.Get(m.code.Config)) {
			m.secrets.unsettled = m.secrets.unsettled || at != nil
		} else if !x.isSettled(m, at, there) {
			m.secrets.unsettled = true
		}
	}
	for _, at := range secret.Paths(m.code.Config) {
		there := merge.Counterpart(block, m.code.Config, m.base.Config, at)
		if there != nil && !model.IsSecret(there.Get(m.base.Config)) {
			m.secrets.unsettled = true
		}
		written, _ := at.Get(m.code.Config).(model.Secret)
		if agreed, _ := x.Code.Agreed(written.Name, written.Value); written.Value != "" && !agreed {
			m.secrets.unsettled = true
		}
	}
}

// isSettled looks at a secret that both the code and the lock file have, at these two paths.
func (x *Index) isSettled(m *managedResource, at, there model.Path) bool {
	if own, isOwn := x.Code.OwnSecret(m.addr, at); isOwn {
		return !own.Literal || !secret.IgnoredAt(m.code, at)
	}
	neverReturned := slices.ContainsFunc(m.base.Ignore, func(entry model.Ignore) bool {
		return entry.Reason == secret.ReasonNeverReturned && there.HasPrefix(entry.Path)
	})
	written, _ := at.Get(m.code.Config).(model.Secret)
	value := any(written.Value)
	switch {
	case neverReturned:
		return true
	case written.Value == "":
		value = there.Get(x.attributes(m.addr))
	default:
		m.secrets.expected = append(m.secrets.expected, written.Value)
	}
	// An earlier release hid some harmless values.
	block := x.Schemas(m.addr.Type)
	return !secret.IgnoredAt(m.base, there) || secret.JudgeValue(block, m.code.Config, at, value) != secret.Public
}

// repliesWith reports whether the API's reply for an object holds some secrets.
// A lock file from another checkout can be up to date while this secrets file is not.
func repliesWith(o *catalog.Object, secrets []string) bool {
	if len(secrets) == 0 {
		return true
	}
	replied := map[string]bool{}
	model.Walk(o.Doc, func(_ model.Path, leaf any) {
		text, _ := leaf.(string)
		replied[text] = true
	})
	for _, value := range secrets {
		// The provider turns a nested value into JSON.
		var document any = value
		if !replied[value] && strings.ContainsAny(value[:1], "{[") {
			_ = json.Unmarshal([]byte(value), &document) // any other text stays as it is
		}
		found := true
		model.Walk(document, func(_ model.Path, leaf any) {
			text, isText := leaf.(string)
			found = found && (!isText || replied[text])
		})
		if !found {
			return false
		}
	}
	return true
}

func (x *Index) hideExposedInBase(m *managedResource) {
	if m.base == nil {
		return
	}
	base := *m.base
	for _, at := range secret.InClear(nil, base.Config) {
		text, _ := at.Get(base.Config).(string)
		base.Config = at.Set(base.Config, model.Secret{Value: text})
		base.Ignore = withIgnore(&base, secret.Ignore(x.Schemas(m.addr.Type), at, model.Secret{Value: secret.Mask}))
	}
	m.base = &base
}

// moveExposed takes out of the code the secrets that an earlier release wrote there.
// A literal that differs from the lock file's is the user's, and stays.
func (s *secretPass) moveExposed() {
	if s.m.secrets.exposed == nil {
		return
	}
	for _, at := range secret.InClear(s.block, s.code.Config) {
		if leaf := at.Get(s.code.Config); s.m.secrets.exposed.Has(at, leaf) {
			s.hide(at, s.textOf(leaf))
		}
	}
	for _, at := range s.m.exposedPaths() {
		s.reportSecret(merge.Changed, at, noteExposed)
	}
}

func (m *managedResource) exposedPaths() []model.Path {
	if !m.entry.Exposed {
		return nil
	}
	paths := slices.Concat(secret.InClear(nil, m.entry.Cloud), secret.InClear(nil, m.entry.Workbook))
	model.SortPaths(paths)
	return slices.CompactFunc(paths, slices.Equal)
}
