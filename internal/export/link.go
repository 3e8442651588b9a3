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
	domainPattern = regexp.MustCompile(`^\w+:[\w-]+-AD-(\d)$`)
	regionPattern = regexp.MustCompile(`^[a-z]{2}(-[a-z]+)+-\d$`)
	// A remark may name a resource without depending on it.
	remarkPattern = regexp.MustCompile(`(_tags|metadata|description|display_name)($|\.)`)
)

// linker replaces the values that belong to one tenancy with references, or
// with inputs that declare then names.
type linker struct {
	inv    *discover.Inventory
	estate *model.Estate
	// byValue lists who exposes a value, a resource's own id first.
	byValue map[string][]model.Ref
	values  map[model.Ref]string
	// byID holds each resource's name attribute, by its import ID.
	byID map[identity]model.Ref
}

func newLinker(inv *discover.Inventory, e *model.Estate) *linker {
	return &linker{
		inv: inv, estate: e, byValue: map[string][]model.Ref{}, values: map[model.Ref]string{},
		byID: map[identity]model.Ref{},
	}
}

func (k *linker) index(cat *catalog.Catalog, lives []*Live, stored func(model.Address) model.Object) {
	states, parts := map[model.Address]model.Object{}, map[identity]map[string]string{}
	for _, l := range lives {
		states[l.address] = l.State
	}
	for _, o := range k.inv.Objects {
		parts[identityOf(o)] = o.Exposes
	}
	for _, r := range k.estate.Resources {
		if t := cat.Type(r.Address.Type); t != nil {
			k.byID[identity{"", r.Region, r.ID}] = model.Ref{To: r.Address, Attr: cmp.Or(t.NamedBy, "name")}
			if t.TakesOver {
				continue
			}
		}
		if strings.HasPrefix(r.ID, "ocid1.") {
			k.expose(r.ID, r.Address, "id")
			continue
		}
		if states[r.Address] == nil && stored != nil {
			states[r.Address] = stored(r.Address)
		}
		if id := model.Text(states[r.Address], "id"); strings.HasPrefix(id, "ocid1.") {
			k.expose(id, r.Address, "id")
		}
	}
	for _, r := range k.estate.Resources {
		if t := cat.Type(r.Address.Type); t != nil && len(t.Exposes) > 0 {
			if states[r.Address] == nil && stored != nil {
				states[r.Address] = stored(r.Address)
			}
			for _, attr := range t.Exposes {
				k.expose(model.Text(states[r.Address], attr), r.Address, model.P(attr).String())
			}
		}
		exposed := parts[identity{r.Address.Type, r.Region, r.ID}]
		for _, attr := range slices.Sorted(maps.Keys(exposed)) {
			k.expose(exposed[attr], r.Address, attr)
		}
	}
}

func (k *linker) expose(value string, addr model.Address, attr string) {
	if ref := (model.Ref{To: addr, Attr: attr}); value != "" {
		k.byValue[value], k.values[ref] = append(k.byValue[value], ref), value
	}
}

func (k *linker) link(l *Live) model.Object {
	t := l.Object.Type
	config, _ := model.Map(l.Config, func(at model.Path, leaf any) any {
		text, ok := leaf.(string)
		if !ok {
			return leaf
		}
		pattern := at.Pattern()
		if ref, ok := k.byName(l, at, t.ByName[pattern], text); ok {
			return ref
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

func (k *linker) byName(l *Live, at model.Path, template, name string) (model.Ref, bool) {
	if template == "" {
		return model.Ref{}, false
	}
	template, regionAttr, _ := strings.Cut(template, "@")
	ref, ok := k.byID[identity{"", cmp.Or(model.Text(l.State, regionAttr), l.Object.Region), catalog.ExpandID(template, func(field string) string {
		if field == "" {
			return name
		}
		if field == "namespace" {
			return cmp.Or(model.Text(l.State, field), k.inv.Namespace)
		}
		return cmp.Or(model.Text(at[:len(at)-1].Get(l.Config), field), model.Text(l.State, field))
	})}]
	if ok = ok && ref.To != l.address; ok {
		k.values[ref] = name
	}
	return ref, ok
}

func (k *linker) linkText(self model.Address, pattern, text string) any {
	resolve := func(value string) (any, bool) {
		for _, ref := range k.byValue[value] {
			if ref.To != self && !remarkPattern.MatchString(pattern) {
				return ref, true
			}
		}
		return model.Input{Value: value}, false
	}
	isInput := k.isInput(pattern, text) || catalog.IsDomainLink(self.Type, pattern, text)
	if v, linked := resolve(text); linked || isInput {
		return v
	}
	var spans [][]int
	if strings.Contains(text, "ocid1.") {
		spans = model.OCIDPattern.FindAllStringIndex(text, -1)
	} else if pattern == "statements" {
		// A policy names a regional service as objectstorage-<region>.
		for _, region := range k.estate.Regions {
			if at := strings.Index(text, region); at >= 0 && spans == nil {
				spans = [][]int{{at, at + len(region)}}
			}
		}
	}
	if spans == nil {
		return text
	}
	var parts []any
	end := 0
	for _, span := range spans {
		v, _ := resolve(text[span[0]:span[1]])
		parts, end = append(parts, text[end:span[0]], v), span[1]
	}
	return model.Join(append(parts, text[end:])...)
}

// isInput recognises the values other than OCIDs that differ in another tenancy or region.
func (k *linker) isInput(pattern, text string) bool {
	switch {
	case remarkPattern.MatchString(pattern):
		return false
	case pattern == "idcs_endpoint":
		return true
	case strings.Contains(pattern, "namespace"):
		return text != "" && text == k.inv.Namespace
	case strings.Contains(pattern, "region") && regionPattern.MatchString(text):
		return true
	case strings.HasSuffix(pattern, "source") || strings.HasSuffix(pattern, "destination"):
		return catalog.ServiceTitle(text) != text
	}
	return domainPattern.MatchString(text)
}

// unlink returns what can stand in for a reference, or nil.
func (k *linker) unlink(ref model.Ref) any {
	switch value := k.values[ref]; {
	case value == "":
		return nil
	case strings.HasPrefix(value, "ocid1."):
		return model.Input{Value: value}
	default:
		return value
	}
}
