package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/didyoumean"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/secret"
)

// Names returns the address that Assemble gives each of some listed objects: the known
// one, or a new label that hclgen has yet to place. It needs nothing that the provider reads.
func Names(inv *discover.Inventory, objects []*catalog.Object, known Known) map[*catalog.Object]model.Address {
	lives := make([]*Live, len(objects))
	for i, o := range objects {
		lives[i] = &Live{Draft: catalog.Draft{Object: o}}
	}
	assignAddresses(inv, lives, known)
	addresses := make(map[*catalog.Object]model.Address, len(lives))
	for _, l := range lives {
		addresses[l.Object] = l.address
	}
	return addresses
}

// namer gives labels to the objects that have no address yet.
type namer struct {
	inv   *discover.Inventory
	known Known
	// titles are by OCID.
	titles map[string]string
	// used holds labels, as addresses without a key.
	used map[model.Address]bool
}

// assignAddresses gives each object its known address, or a label from its name.
func assignAddresses(inv *discover.Inventory, lives []*Live, known Known) {
	n := namer{inv: inv, known: known, titles: titles(inv), used: map[model.Address]bool{}}
	bound := map[identity]model.Address{}
	for _, r := range cmp.Or(known.Estate, &model.Estate{}).Resources {
		bound[identity{r.Address.Type, r.Region, r.ID}] = r.Address
		n.used[model.Address{Type: r.Address.Type, Name: r.Address.Label()}] = true
	}
	fresh := map[string][]*Live{}
	for _, l := range lives {
		if addr, ok := bound[identityOf(l.Object)]; ok {
			l.address = addr
		} else {
			fresh[l.Object.Type.Name] = append(fresh[l.Object.Type.Name], l)
		}
	}
	for resourceType, group := range fresh {
		n.label(resourceType, group)
	}
}

// label names the new objects of one type.
func (n namer) label(resourceType string, group []*Live) {
	// Where nothing else tells namesakes apart, the oldest keeps the bare name.
	slices.SortFunc(group, func(a, b *Live) int {
		byAge := cmp.Compare(a.Object.Text("timeCreated"), b.Object.Text("timeCreated"))
		return cmp.Or(byAge, cmp.Compare(a.Object.ID, b.Object.ID))
	})
	taken := func(label string) bool {
		used := n.used[model.Address{Type: resourceType, Name: label}]
		return used || n.known.Taken != nil && n.known.Taken(resourceType, label)
	}
	// An object keeps the label that the user had for it, if no other had the same.
	timesUsed := map[string]int{}
	for _, l := range group {
		timesUsed[l.Label]++
	}
	var unnamed []*Live
	var wishes []model.Wish
	for _, l := range group {
		if timesUsed[l.Label] == 1 && hclsyntax.ValidIdentifier(l.Label) && !taken(l.Label) {
			l.address = model.Address{Type: resourceType, Name: l.Label}
			n.used[l.address] = true
			continue
		}
		unnamed = append(unnamed, l)
		wishes = append(wishes, n.wish(l))
	}
	for i, label := range model.Labels(wishes, taken) {
		unnamed[i].address = model.Address{Type: resourceType, Name: label}
	}
}

func (n namer) wish(l *Live) model.Wish {
	o := l.Object
	fields := model.NameFields{
		Name:        DefaultName(o),
		Parent:      n.titles[o.Within],
		Compartment: secret.Redact(n.inv.Tenancy.Path(o.Compartment)),
		Region:      o.Region,
		Type:        o.Type.Name,
		Tag:         func(key string) string { return n.tag(o, key) },
	}
	// Only an object that no list showed is named by what the provider read, so that a listing tells every address.
	if o.Doc == nil && fields.Name == "" {
		fields.Name = ownWords(cmp.Or(model.Text(l.State, "display_name"), model.Text(l.State, "name")))
	}
	return model.Wish{
		Name:    cmp.Or(ownWords(l.Label), n.known.NameTemplate.Expand(fields)),
		Noun:    o.Type.Noun(),
		Context: []string{fields.Parent, fields.Compartment, model.City(o.Region)},
	}
}

// tag returns the value of an object's tag. One that cannot be tagged, such as a rule, has those of what holds it.
func (n namer) tag(o *catalog.Object, key string) string {
	for _, item := range []*catalog.Item{o.Item, n.itemOf(o.Within), o.Parent} {
		if item == nil || item.Doc["freeformTags"] == nil && item.Doc["definedTags"] == nil {
			continue
		}
		return secret.PublicTag(key, tagsOf(item))
	}
	return ""
}

// CheckTemplateTags refuses a template with a tag that no object has. Addresses stay once given, so
// a slip in its spelling would be costly.
func CheckTemplateTags(inv *discover.Inventory, template model.NameTemplate) error {
	for _, key := range template.TagKeys() {
		seen := map[string]any{}
		for _, o := range inv.Objects {
			maps.Copy(seen, tagsOf(o.Item))
		}
		keys := slices.Sorted(maps.Keys(seen))
		if !slices.ContainsFunc(keys, func(other string) bool { return strings.EqualFold(other, key) }) {
			return fmt.Errorf("--name-template: nothing has the tag %q%s: write a defined tag as Namespace.Key",
				key, didyoumean.Hint(key, keys))
		}
	}
	return nil
}

// tagsOf returns an item's tags by "Key" or "Namespace.Key".
func tagsOf(item *catalog.Item) model.Object {
	tags := model.Object{}
	for _, field := range []string{"definedTags", "freeformTags"} {
		model.Walk(item.Doc[field], func(at model.Path, leaf any) {
			if len(at) > 0 {
				tags[at.Pattern()] = fmt.Sprint(leaf)
			}
		})
	}
	return tags
}

func (n namer) itemOf(ocid string) *catalog.Item {
	if o := n.inv.ByOCID(ocid); o != nil {
		return o.Item
	}
	return nil
}

// DefaultName is the name of a listed object where no template says otherwise. It may be "".
func DefaultName(o *catalog.Object) string {
	if len(o.NameParts) == 0 {
		return ownWords(o.Name)
	}
	parts := make([]string, len(o.NameParts))
	for i, part := range o.NameParts {
		parts[i] = ownWords(part)
	}
	return model.Phrase(parts...)
}

// ownWords is the slug of a name, less what OCI put into it.
func ownWords(name string) string {
	return model.Slug(catalog.WithoutGeneratedWords(secret.Redact(name)))
}
