package export

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

var (
	adPattern     = regexp.MustCompile(`^\w+:[\w-]+-AD-(\d)$`)
	regionPattern = regexp.MustCompile(`^[a-z]{2}(-[a-z]+)+-\d$`)
	// freeTextPattern matches the arguments that may name a resource without depending on it.
	freeTextPattern = regexp.MustCompile(`(_tags|metadata|description|display_name)($|\.)`)
)

// linker replaces the values that belong to one tenancy with references, or
// with inputs that declareVariables then names.
type linker struct {
	inv    *discover.Inventory
	estate *model.Estate
	// byValue lists the attributes that have a value, a resource's own id first.
	byValue map[string][]model.Ref
	// values is the reverse, for unlink.
	values map[model.Ref]string
	// nameOf holds the attribute with each resource's name.
	nameOf map[importIDInRegion]model.Ref
	// repositories are those that the URL of an image can name.
	repositories []repository
}

type importIDInRegion struct{ region, id string }

func newLinker(inv *discover.Inventory, e *model.Estate) *linker {
	return &linker{
		inv:     inv,
		estate:  e,
		byValue: map[string][]model.Ref{},
		values:  map[model.Ref]string{},
		nameOf:  map[importIDInRegion]model.Ref{},
	}
}

// index notes all that can be referred to. stored, which may be nil, has the state of what was not read again.
func (k *linker) index(cat *catalog.Catalog, lives []*Live, stored func(model.Address) model.Object) {
	states := map[model.Address]model.Object{}
	for _, l := range lives {
		states[l.address] = l.State
	}
	// A state entry is decoded only if it is needed, and only once.
	stateOf := func(addr model.Address) model.Object {
		if states[addr] == nil && stored != nil {
			states[addr] = stored(addr)
		}
		return states[addr]
	}
	k.indexIDsAndNames(cat, stateOf)
	k.indexParts(cat, stateOf)
}

func (k *linker) indexIDsAndNames(cat *catalog.Catalog, stateOf func(model.Address) model.Object) {
	for _, r := range k.estate.Resources {
		if t := cat.Type(r.Address.Type); t != nil {
			k.nameOf[importIDInRegion{r.Region, r.ID}] = model.Ref{To: r.Address, Attr: cmp.Or(t.NamedBy, "name")}
			if t.TakesOver {
				continue
			}
		}
		if r.Address.Type == repositoryType {
			k.repositories = append(k.repositories, repositoryOf(r, stateOf(r.Address)))
		}
		id := r.ID
		if !isOCID(id) {
			id = model.Text(stateOf(r.Address), "id")
		}
		if isOCID(id) {
			k.expose(id, r.Address, "id")
		}
	}
}

// indexParts notes the other attributes that hold IDs: those in state, and those that the listing found.
func (k *linker) indexParts(cat *catalog.Catalog, stateOf func(model.Address) model.Object) {
	listedParts := map[identity]map[string]string{}
	for _, o := range k.inv.Objects {
		listedParts[identityOf(o)] = o.Exposes
	}
	for _, r := range k.estate.Resources {
		if t := cat.Type(r.Address.Type); t != nil {
			for _, attr := range t.Exposes {
				k.expose(model.Text(stateOf(r.Address), attr), r.Address, model.P(attr).String())
			}
		}
		parts := listedParts[identity{r.Address.Type, r.Region, r.ID}]
		for _, attr := range slices.Sorted(maps.Keys(parts)) {
			k.expose(parts[attr], r.Address, attr)
		}
	}
}

func (k *linker) expose(value string, addr model.Address, attr string) {
	if value == "" {
		return
	}
	ref := model.Ref{To: addr, Attr: attr}
	k.byValue[value] = append(k.byValue[value], ref)
	k.values[ref] = value
}

func isOCID(text string) bool { return strings.HasPrefix(text, "ocid1.") }

// link returns an object's configuration with references and inputs.
func (k *linker) link(l *Live) model.Object {
	t := l.Object.Type
	config, _ := model.Map(l.Config, func(at model.Path, leaf any) any {
		text, isText := leaf.(string)
		if !isText {
			return leaf
		}
		pattern := at.Pattern()
		if ref, found := k.linkName(l, at, t.ByName[pattern], text); found {
			return ref
		}
		if link, found := k.linkUsualName(l, at, text); found {
			return link
		}
		return k.linkText(l.address, pattern, text)
	}).(model.Object)
	model.Walk(config, func(at model.Path, leaf any) {
		if _, outside := leaf.(model.Input); outside && slices.Contains(t.OnlyLinked, at.Pattern()) {
			config = at.Set(config, nil)
		}
	})
	return config
}

// linkName finds the resource whose name an argument holds. The template is that of catalog.Type.ByName.
func (k *linker) linkName(l *Live, at model.Path, template, name string) (model.Ref, bool) {
	if template == "" {
		return model.Ref{}, false
	}
	template, regionAttr, _ := strings.Cut(template, "@")
	region := cmp.Or(model.Text(l.State, regionAttr), l.Object.Region)
	enclosingBlock := at[:len(at)-1].Get(l.Config)
	id := catalog.ExpandID(template, func(field string) string {
		switch field {
		case "":
			return name
		case "tenancy":
			return k.inv.Tenancy.ID
		case "namespace":
			return cmp.Or(model.Text(enclosingBlock, field), model.Text(l.State, field), k.inv.Namespace)
		}
		return cmp.Or(model.Text(enclosingBlock, field), model.Text(l.State, field))
	})
	ref, found := k.nameOf[importIDInRegion{region, id}]
	if !found || ref.To == l.address {
		return model.Ref{}, false
	}
	k.values[ref] = name
	return ref, true
}

// linkText returns a reference or an input for a whole value, a template for text that has such values in it,
// or else the text.
func (k *linker) linkText(self model.Address, pattern, text string) any {
	resolve := func(value string) (any, bool) {
		for _, ref := range k.byValue[value] {
			if ref.To != self && !freeTextPattern.MatchString(pattern) {
				return ref, true
			}
		}
		return model.Input{Value: value}, false
	}
	isInput := k.isInput(pattern, text) || catalog.IsDomainLink(self.Type, pattern, text)
	if v, linked := resolve(text); linked || isInput {
		return v
	}
	spans := k.spansToLink(pattern, text)
	if spans == nil {
		return text
	}
	var parts []any
	end := 0
	for _, span := range spans {
		v, _ := resolve(text[span[0]:span[1]])
		parts = append(parts, text[end:span[0]], v)
		end = span[1]
	}
	return model.Join(append(parts, text[end:])...)
}

// spansToLink returns the start and end of each OCID in a text, or else of a region.
func (k *linker) spansToLink(pattern, text string) [][]int {
	if strings.Contains(text, "ocid1.") {
		return model.OCIDPattern.FindAllStringIndex(text, -1)
	}
	if !catalog.MentionsRegions(pattern) {
		return nil
	}
	for _, region := range k.estate.Regions {
		if start := strings.Index(text, region); start >= 0 {
			return [][]int{{start, start + len(region)}}
		}
	}
	return nil
}

// isInput recognises the values other than OCIDs that differ in another tenancy or region.
func (k *linker) isInput(pattern, text string) bool {
	switch {
	case freeTextPattern.MatchString(pattern):
		return false
	case catalog.HoldsDomainURL(pattern):
		return true
	case strings.Contains(pattern, "namespace"):
		return text != "" && text == k.inv.Namespace
	case strings.Contains(pattern, "region") && regionPattern.MatchString(text):
		return true
	case catalog.MayHoldServiceLabel(pattern):
		return catalog.ServiceTitle(text) != text
	}
	return adPattern.MatchString(text)
}

// unlink returns what can stand in for a reference, or nil.
func (k *linker) unlink(ref model.Ref) any {
	switch value := k.values[ref]; {
	case value == "":
		return nil
	case isOCID(value):
		return model.Input{Value: value}
	default:
		return value
	}
}
