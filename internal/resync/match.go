package resync

import (
	"cmp"
	"fmt"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

// wantsObject reports whether a member is in the code and has no object.
func (m *member) wantsObject() bool {
	return m.code != nil && (m.presence == gone || m.presence == unbound)
}

// match finds live objects for the members that have none, and returns the
// objects that are left over as new.
func (p *proposal) match(binds map[model.Address]string, withheld map[model.Address]hazard) (fresh []*export.Live, err error) {
	var wanted, live []merge.Item
	for _, m := range p.members {
		if m.wantsObject() {
			item := p.describe(m)
			item.Withheld = withheld[m.addr].why
			wanted = append(wanted, item)
		}
	}
	lives := map[string]*export.Live{}
	for _, l := range p.unmanaged {
		item := l.Item(p.Schemas(l.Object.Type.Name))
		// An ID that is made of names, such as a bucket's, is unique only in its region.
		if lives[item.Key] != nil {
			item.Key += " in " + l.Object.Region
		}
		live, lives[item.Key] = append(live, item), l
	}
	matches, err := merge.Match(wanted, live, p.openBinds(binds))
	if err != nil {
		return nil, err
	}
	for _, m := range p.members {
		if pair, ok := matches.Pairs[m.addr.String()]; ok {
			p.found[m.addr], p.evidence[m.addr] = lives[pair.Key], pair.Evidence
			delete(lives, pair.Key)
		} else if doubt, ok := matches.Doubts[m.addr.String()]; ok {
			p.doubts[m.addr] = doubt
		}
	}
	for _, item := range live {
		if l := lives[item.Key]; l != nil && !matches.Contested[item.Key] {
			fresh = append(fresh, l)
		}
	}
	return fresh, nil
}

// openBinds leaves out the binds that hold already, so that a command can be repeated.
func (p *proposal) openBinds(binds map[model.Address]string) map[string]string {
	open := map[string]string{}
	for addr, id := range binds {
		if m := p.byAddress[addr]; m == nil || m.presence != present || m.object.ID != id && m.object.OCID != id {
			open[addr.String()] = id
		}
	}
	return open
}

// describe goes by the object that the member had, or else by its code.
func (p *proposal) describe(m *member) merge.Item {
	attrs, _ := model.MapParts(cmp.Or(m.base, m.code).Config, func(at model.Path, leaf any) any {
		switch leaf := leaf.(type) {
		case model.Input:
			return leaf.Value
		case model.Secret:
			secret, _ := at.Get(m.code.Config).(model.Secret)
			stored, _ := at.Get(p.attributes(m.addr)).(string)
			own, _ := p.Code.OwnSecret(m.addr, at)
			return cmp.Or(stored, secret.Value, own.Value)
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
	}).(model.Object)
	// State adds what no code holds, such as a server's boot volume.
	for name, v := range p.attributes(m.addr) {
		if attrs[name] == nil {
			attrs[name] = v
		}
	}
	item := export.Describe(m.typ, p.Schemas(m.addr.Type), m.addr.String(), m.region, attrs)
	if m.object != nil {
		item.Aliases = append(item.Aliases, m.object.ID)
	}
	return item
}
