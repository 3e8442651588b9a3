package resync

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
)

// currentBase returns the base of the merge: the lock file's, brought forward by the edits
// that state shows the user to have applied since. For a resource that the lock file lacks, the
// base is what state has, or else what the cloud has. It also returns the state entries that
// differ from the lock file, since the merge must tell an apply from a change in the console.
func (p *proposal) currentBase(cloud, ours *model.Estate) (*model.Estate, map[model.Address]merge.Stored) {
	code := ours.ByAddress()
	stateConfigs := p.linkedState(cloud)
	base := &model.Estate{Variables: p.Lock.Variables}
	stored := map[model.Address]merge.Stored{}
	for _, m := range p.managed {
		from := cmp.Or(m.base, p.cloud[m.addr])
		if from == nil {
			continue
		}
		r := new(*from)
		base.Resources = append(base.Resources, r)
		if stateConfigs[m.addr] == nil {
			continue
		}
		config := p.comparableState(m, stateConfigs[m.addr], code[m.addr])
		if m.base == nil {
			r.Config = config
			continue
		}
		r.Config = merge.Applied(p.Schemas(m.addr.Type), r.Config, config, code[m.addr], p.resolve)
		if m.entry.Fingerprint != project.Rebound {
			stored[m.addr] = merge.Stored{Config: config, Disputed: m.wasDisputed()}
		}
	}
	return base, stored
}

// comparableState removes from a state entry's configuration each difference that no apply
// has made. What then differs from the base was applied, or stored by a refresh.
func (p *proposal) comparableState(m *managedResource, config model.Object, code *model.Resource) model.Object {
	block := p.Schemas(m.addr.Type)
	cloud := p.cloud[m.addr]
	for _, at := range neverRead(block.AsField(), nil, config, cloud.Config, cmp.Or(m.base, cloud).Config) {
		config = at.Set(config, nil)
	}
	if m.base == nil {
		return withoutStoredZeros(config, cloud.Config, code)
	}
	config = withRetiredArguments(block, config, m.base.Config, p.attributes(m.addr))
	return withPublicSecrets(block, config, m.base.Config)
}

// withoutStoredZeros drops each 0 and false that only state has. The provider stores those for a null.
func withoutStoredZeros(config, cloud model.Object, code *model.Resource) model.Object {
	model.Walk(config, func(at model.Path, leaf any) {
		isZero := leaf == false || leaf == model.Number("0")
		if isZero && at.Get(cloud) == nil && (code == nil || at.Get(code.Config) == nil) {
			config = at.Set(config, nil)
		}
	})
	return config
}

// wasDisputed reports whether the last sync left a conflict. An earlier release marked one by dropping the fingerprint.
func (m *managedResource) wasDisputed() bool {
	return m.entry.Fingerprint == project.Disputed || m.entry.Fingerprint == "" && m.object.Fingerprint != ""
}

// linkedState returns the state entries that differ from the base, as configurations with references.
func (p *proposal) linkedState(cloud *model.Estate) map[model.Address]model.Object {
	var stored []*export.Live
	for _, m := range p.managed {
		if m.presence == present && m.inState && m.code != nil && m.stateDiffers {
			stored = append(stored, export.Stored(m.object, p.Schemas(m.addr.Type), p.attributes(m.addr)))
		}
	}
	if len(stored) == 0 {
		return nil
	}
	linked, byAddress := export.Assemble(p.Catalog, p.inv, stored, export.Known{Estate: cloud, State: p.attributes})
	configs := map[model.Address]model.Object{}
	for _, r := range linked.Resources {
		if byAddress[r.Address] != nil {
			configs[r.Address] = r.Config
		}
	}
	return configs
}

// neverRead lists the arguments that a configuration sets and the provider has
// given back neither now nor before, such as preserve_boot_volume. Only state
// can say whether those were applied.
func neverRead(f *schema.Field, at model.Path, config, now, before any) (paths []model.Path) {
	blank := func(v any) bool {
		secret, isSecret := v.(model.Secret)
		return model.IsEmpty(v) || isSecret && secret.Value == ""
	}
	object, _ := config.(model.Object)
	for name, v := range object {
		field := f.Step(name)
		step := model.Path{name}
		switch list, _ := v.([]any); {
		case field == nil || field.Kind == schema.Map:
		case blank(step.Get(now)) && blank(step.Get(before)):
			paths = append(paths, at.With(name))
		case field.IsBlock && field.Kind == schema.List:
			for i, e := range list {
				element := step.With(i)
				inner := neverRead(field.Elem, at.With(name, i), e, element.Get(now), element.Get(before))
				paths = append(paths, inner...)
			}
		}
	}
	return paths
}

// stateOnlyArguments lists the arguments of a resource's code that state has and the provider
// never reads. They are not pending, and a fresh state entry must keep them.
func (p *proposal) stateOnlyArguments(addr model.Address) []model.Path {
	m := p.byAddress[addr]
	cloud := p.cloud[addr]
	if m == nil || m.code == nil || m.stateID == "" || cloud == nil {
		return nil
	}
	block := p.Schemas(addr.Type)
	stored := p.attributes(addr)
	paths := neverRead(block.AsField(), nil, m.code.Config, cloud.Config, p.base[addr].Config)
	return slices.DeleteFunc(paths, func(at model.Path) bool {
		only := &model.Resource{Config: at.Set(nil, at.Get(m.code.Config)), Ignore: m.code.Ignore}
		return at.Get(stored) == nil || slices.ContainsFunc(merge.Edits(block, stored, only, p.resolve), within(at))
	})
}

func within(paths ...model.Path) func(merge.Attribute) bool {
	return func(a merge.Attribute) bool { return slices.ContainsFunc(paths, a.Path.HasPrefix) }
}
