package bind

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Locator works out the region and import ID of the entries in one state, which
// records neither.
type Locator struct {
	// RegionInCode may be nil.
	RegionInCode RegionInCode

	catalog    *catalog.Catalog
	home       string
	fallback   string
	byProvider map[string]string
}

// RegionInCode works out the region of a root provider block that a plan does not
// spell out, because it comes from an expression or a profile. It may return "".
type RegionInCode func(plan *tfjson.Plan, alias string) string

// NewLocator learns each provider configuration's region from a lock file, which may
// be nil, or else from the IDs in a state. The fallback is for a configuration that has none.
func NewLocator(cat *catalog.Catalog, s *state.State, lock *project.Lock, home, fallback string) *Locator {
	l := &Locator{catalog: cat, home: home, fallback: fallback, byProvider: map[string]string{}}
	for _, addr := range s.Addresses() {
		provider := s.Provider(addr)
		if !state.IsOCI(addr) || l.byProvider[provider] != "" {
			continue
		}
		l.learn(provider, s.ID(addr))
		if lock != nil && lock.Entries[addr] != nil {
			l.byProvider[provider] = lock.Entries[addr].Region
		}
	}
	return l
}

// For returns the locator of another state in the same tenancy.
func (l *Locator) For(s *state.State) *Locator {
	return NewLocator(l.catalog, s, nil, l.home, l.fallback)
}

func (l *Locator) learn(provider, id string) {
	if region, _ := client.RegionIn(id); region != "" {
		l.byProvider[provider] = region
	}
}

// RegionOfAlias is the region of a root configuration of the provider, given the one that its block spells out, if any.
func (l *Locator) RegionOfAlias(alias, inCode string) string {
	if inCode != "" {
		return client.RegionID(inCode)
	}
	for provider, region := range l.byProvider {
		if strings.HasPrefix(provider, "provider[") && state.AliasIn(provider) == alias {
			return region
		}
	}
	return l.fallback
}

// Want describes an object that code would create in a region.
func (l *Locator) Want(addr model.Address, region string, config model.Object) Want {
	t := l.typeOf(addr.Type)
	if t.Global() {
		region = l.home
	}
	return Want{Key: addr.String(), Object: t.Unlisted(region, ""), Attributes: config, CodeStays: true}
}

// typeOf also has an entry, with no list, for a type that the catalog lacks.
func (l *Locator) typeOf(name string) *catalog.Type {
	return cmp.Or(l.catalog.Type(name), &catalog.Type{Name: name, Service: l.catalog.ServiceOf(name), ImportID: "{id}"})
}

// Object is what a state entry claims to hold. It has not been listed.
func (l *Locator) Object(e state.Entry) *catalog.Object {
	t := l.typeOf(e.Address.Type)
	o := l.object(t, e.Provider, t.ImportIDOf(e.Attributes), e.Attributes)
	o.Compartment = model.Text(e.Attributes, "compartment_id")
	return o
}

// Keys returns those of all the objects that an entry stands for. A user or group
// of the default identity domain is listed under its classic type too.
func (l *Locator) Keys(e state.Entry) []catalog.Key {
	if !state.IsOCI(e.Address) {
		return nil
	}
	keys := []catalog.Key{l.Object(e).Key()}
	if classic := l.catalog.ClassicType(e.Address.Type); classic != nil && model.Text(e.Attributes, "ocid") != "" {
		keys = append(keys, catalog.KeyOf(classic.Name, "", model.Text(e.Attributes, "ocid")))
	}
	return keys
}

// importsIn returns the objects that a plan's import blocks name.
func (l *Locator) importsIn(p *tfjson.Plan, providers map[string]string) map[model.Address]*catalog.Object {
	imports := map[model.Address]*catalog.Object{}
	for _, rc := range p.ResourceChanges {
		if addr, err := model.ParseAddress(rc.Address); err == nil && rc.Change.Importing != nil {
			imports[addr] = l.object(l.typeOf(rc.Type), providers[blockOf(addr)], rc.Change.Importing.ID, nil)
		}
	}
	return imports
}

// ImportsOf returns the objects that the import blocks of some code name.
func (l *Locator) ImportsOf(code *hclgen.Code) map[model.Address]*catalog.Object {
	imports := map[model.Address]*catalog.Object{}
	for addr, block := range code.Imports() {
		imports[addr] = l.object(l.typeOf(addr.Type), "", block.ID, nil)
		if r := code.Resource(addr); r != nil {
			imports[addr].Region = r.Region
		}
	}
	return imports
}

func (l *Locator) object(t *catalog.Type, provider, id string, attrs model.Object) *catalog.Object {
	if region, ok := client.RegionIn(id); ok {
		return t.Unlisted(cmp.Or(region, l.home), id)
	}
	return t.Unlisted(l.regionFor(t, provider, attrs), id)
}

// regionFor is the region in which a scan would list an object that has no OCID, or none yet.
func (l *Locator) regionFor(t *catalog.Type, provider string, attrs model.Object) string {
	if t.IsGlobalWith(attrs) {
		return l.home
	}
	if region, ok := client.RegionIn(catalog.ZoneIn(attrs)); ok {
		return cmp.Or(region, l.home)
	}
	region := l.byProvider[provider]
	for _, name := range slices.Sorted(maps.Keys(attrs)) {
		if text, _ := attrs[name].(string); region == "" && strings.HasSuffix(name, "_id") {
			region, _ = client.RegionIn(text)
		}
	}
	return cmp.Or(region, l.fallback)
}

// providersIn returns the provider configuration of each resource block in a
// plan, by blockOf, and learns the regions that the code gives.
func (l *Locator) providersIn(plan *tfjson.Plan) map[string]string {
	found := map[string]string{}
	if plan.Config == nil {
		return found
	}
	names := map[string]string{}
	for key, p := range plan.Config.ProviderConfigs {
		names[key] = state.ProviderConfig(p.FullName, p.Alias)
		// A module's provider without arguments only stands for its caller's.
		if p.ModuleAddress != "" && len(p.Expressions) > 0 {
			names[key] = p.ModuleAddress + "." + names[key]
		}
		region := regionOf(p, plan.Variables)
		isRootOCIBlock := path.Base(p.FullName) == "oci" && p.ModuleAddress == "" && len(p.Expressions) > 0
		if region == "" && l.RegionInCode != nil && l.byProvider[names[key]] == "" && isRootOCIBlock {
			region = l.RegionInCode(plan, p.Alias)
		}
		if region != "" {
			l.byProvider[names[key]] = client.RegionID(region)
		}
	}
	var visit func(prefix string, m *tfjson.ConfigModule)
	visit = func(prefix string, m *tfjson.ConfigModule) {
		if m == nil {
			return
		}
		for _, r := range m.Resources {
			found[prefix+r.Address] = names[r.ProviderConfigKey]
		}
		for name, call := range m.ModuleCalls {
			visit(prefix+"module."+name+".", call.Module)
		}
	}
	visit("", plan.Config.RootModule)
	return found
}

// regionOf reads a region that is written out, or is a root variable.
func regionOf(p *tfjson.ProviderConfig, variables map[string]*tfjson.PlanVariable) string {
	expr := p.Expressions["region"]
	if expr == nil || expr.ExpressionData == nil {
		return ""
	}
	value := expr.ConstantValue
	if len(expr.References) == 1 && p.ModuleAddress == "" {
		if v := variables[strings.TrimPrefix(expr.References[0], "var.")]; v != nil {
			value = v.Value
		}
	}
	region, _ := value.(string)
	return region
}

// blockOf is an address without any key, as a plan's configuration has it.
func blockOf(addr model.Address) (block string) {
	for _, call := range addr.Calls() {
		block += "module." + call.Name + "."
	}
	return block + addr.Type + "." + addr.Name
}
