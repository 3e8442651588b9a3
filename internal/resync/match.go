package resync

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
)

// wantsObject reports whether a resource is in the code, and Terraform would find no object for it.
func (m *managedResource) wantsObject() bool {
	return m.code != nil && (m.presence == gone || m.presence == unbound || m.seen.NotFound)
}

// match finds live objects for the resources that have none, and returns the
// objects that are left over as new.
func (p *proposal) match(withheld map[model.Address]hazard) (fresh []*export.Live, err error) {
	managed := slices.DeleteFunc(slices.Clone(p.managed), func(m *managedResource) bool { return !m.wantsObject() })
	var wants []bind.Want
	for _, m := range managed {
		want := p.want(m)
		want.Withheld = withheld[m.addr].why
		wants = append(wants, want)
	}
	matches, err := bind.Match(p.Schemas, wants, p.unmanaged, p.openBinds())
	if err != nil {
		return nil, err
	}
	for _, m := range managed {
		switch found := matches.Found[m.addr.String()]; {
		case found.Live != nil:
			p.found[m.addr] = found.Live
			p.evidence[m.addr] = found.Evidence
		case found.Doubt != nil:
			p.doubts[m.addr] = *found.Doubt
		}
	}
	return matches.Unclaimed, nil
}

// openBinds leaves out the binds that hold already, so that a command can be repeated.
func (p *proposal) openBinds() map[string]string {
	open := map[string]string{}
	for addr, id := range p.opts.Binds {
		if m := p.byAddress[addr]; m == nil || m.presence != present || m.object.ID != id && m.object.OCID != id {
			open[addr.String()] = id
		}
	}
	return open
}

// want describes what to look for: the object that the resource had, or else one like its code.
func (p *proposal) want(m *managedResource) bind.Want {
	// State adds what no code holds, such as a server's boot volume.
	attrs := model.Object{}
	maps.Copy(attrs, p.attributes(m.addr))
	config, _ := model.MapParts(cmp.Or(m.base, m.code).Config, func(at model.Path, leaf any) any {
		return p.valueForMatching(m, at, leaf)
	}).(model.Object)
	maps.Copy(attrs, config)

	want := bind.Want{Key: m.addr.String(), Object: m.object, Attributes: attrs}
	switch {
	case m.presence == unbound:
		want.Object = m.typ.Unlisted(m.region, "")
		want.CodeStays = true
	case !m.seen.MayBeReplaced():
		want.Unseen = m.seen.Why
	}
	return want
}

// valueForMatching turns a variable, a secret or a reference into text that can be compared with a live object's.
func (p *proposal) valueForMatching(m *managedResource, at model.Path, leaf any) any {
	switch leaf := leaf.(type) {
	case model.Input:
		return leaf.Value
	case model.Secret:
		written, _ := at.Get(m.code.Config).(model.Secret)
		stored, _ := at.Get(p.attributes(m.addr)).(string)
		own, _ := p.Code.OwnSecret(m.addr, at)
		return cmp.Or(stored, written.Value, own.Value)
	case model.Ref:
		to := p.byAddress[leaf.To]
		if to == nil || !to.wantsObject() {
			return fmt.Sprint(p.resolve(leaf))
		}
		// A name that the other resource sets will be the same in its new object.
		if name, ok := valueOf(cmp.Or(to.base, to.code).Config, leaf).(string); ok {
			return name
		}
		return leaf.To.String()
	}
	return leaf
}
