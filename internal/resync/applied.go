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

// agreed returns the base of the merge: the lock file's, brought forward by what
// state shows that the user has applied since. A resource that the lock file
// lacks is agreed as state has it, or else as the cloud does. It also returns
// what state has besides, which may be the trace of an apply too.
func (p *proposal) agreed(cloud, ours *model.Estate) (*model.Estate, map[model.Address]merge.Stored) {
	code := ours.ByAddress()
	inState := p.linkedState(cloud)
	base := &model.Estate{Variables: p.Lock.Variables}
	stored := map[model.Address]merge.Stored{}
	for _, m := range p.members {
		from := cmp.Or(m.base, p.cloud[m.addr])
		if from == nil {
			continue
		}
		r := new(*from)
		base.Resources = append(base.Resources, r)
		config := inState[m.addr]
		if config == nil {
			continue
		}
		block := p.Schemas(m.addr.Type)
		for _, at := range neverRead(block.AsField(), nil, config, p.cloud[m.addr].Config, r.Config) {
			config = at.Set(config, nil)
		}
		if m.base == nil {
			r.Config = withoutStoredZeros(config, p.cloud[m.addr].Config, code[m.addr])
			continue
		}
		config = asInBase(block, withOutdated(block, config, r.Config), r.Config)
		config = withLeftOut(config, r.Config, p.attributes(m.addr))
		r.Config = merge.Applied(block, r.Config, config, code[m.addr], p.resolve)
		if m.entry.Fingerprint != project.Rebound {
			stored[m.addr] = merge.Stored{Config: config, Disputed: m.wasDisputed()}
		}
	}
	return base, stored
}

// withOutdated gives what state has the base's values for the arguments that an upgrade of
// the provider has dropped or deprecated. To lack those is not the trace of an apply.
func withOutdated(block *schema.Block, stored, base model.Object) model.Object {
	outdated := func(f *schema.Field) bool { return f == nil || f.Deprecated }
	model.Walk(base, func(at model.Path, _ any) {
		for n := 1; n <= len(at); n++ {
			if outdated(block.At(at[:n])) && at[:n].Get(stored) == nil && at[:n-1].Get(stored) != nil {
				stored = at[:n].Set(stored, at[:n].Get(base))
			}
		}
	})
	return stored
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

// wasDisputed allows for the released version, which marked a conflict only by dropping the fingerprint.
func (m *member) wasDisputed() bool {
	return m.entry.Fingerprint == project.Disputed || m.entry.Fingerprint == "" && m.object.Fingerprint != ""
}

// linkedState returns, as configurations, the state entries that differ from the base.
func (p *proposal) linkedState(cloud *model.Estate) map[model.Address]model.Object {
	var stored []*export.Live
	for _, m := range p.members {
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
		field, step := f.Step(name), model.Path{name}
		switch list, _ := v.([]any); {
		case field == nil || field.Kind == schema.Map:
		case blank(step.Get(now)) && blank(step.Get(before)):
			paths = append(paths, at.With(name))
		case field.IsBlock && field.Kind == schema.List:
			for i, e := range list {
				paths = append(paths, neverRead(field.Elem, at.With(name, i), e, step.With(i).Get(now), step.With(i).Get(before))...)
			}
		}
	}
	return paths
}

// seeds lists the arguments of a member's code that state has and the provider
// never reads. They are not pending, and a fresh state entry must keep them.
func (p *proposal) seeds(addr model.Address) []model.Path {
	m, cloud := p.byAddress[addr], p.cloud[addr]
	if m == nil || m.code == nil || m.stateID == "" || cloud == nil {
		return nil
	}
	block, stored := p.Schemas(addr.Type), p.attributes(addr)
	paths := neverRead(block.AsField(), nil, m.code.Config, cloud.Config, p.base[addr].Config)
	return slices.DeleteFunc(paths, func(at model.Path) bool {
		only := &model.Resource{Config: at.Set(nil, at.Get(m.code.Config)), Ignore: m.code.Ignore}
		return at.Get(stored) == nil || slices.ContainsFunc(merge.Edits(block, stored, only, p.resolve), within(at))
	})
}

func within(paths ...model.Path) func(merge.Attribute) bool {
	return func(a merge.Attribute) bool { return slices.ContainsFunc(paths, a.Path.HasPrefix) }
}
