package catalog

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Item is one entry of a list.
type Item struct {
	Doc client.Doc
	// Parent is the item that it was listed under. The chain ends in items that
	// stand for the compartment ("compartmentId") and the tenancy ("tenancy",
	// "region", "namespace").
	Parent *Item
	// Ended is set for an item that is terminated, or on its way there.
	Ended bool
	// IsFullReply is set where Doc is the API's reply for a long-tail object, which its list has only a summary of.
	IsFullReply bool
	// Err is set if only the summary of the item could be read.
	Err error
}

// Text returns a field of the item itself, or "".
func (i *Item) Text(dotted string) string {
	if v := model.Get(i.Doc, dotted); v != nil {
		return fmt.Sprint(v)
	}
	return ""
}

// True reports whether a field of the item itself is true.
func (i *Item) True(dotted string) bool { return model.Get(i.Doc, dotted) == true }

// Field returns a field of the item, or else of the nearest parent that has it.
// Each leading "^" starts one parent further up.
func (i *Item) Field(name string) string {
	for ; i != nil; i = i.Parent {
		if rest, up := strings.CutPrefix(name, "^"); up {
			name = rest
		} else if text := i.Text(name); text != "" {
			return text
		}
	}
	return ""
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// Expand replaces each {name} in a template with that Field.
func (i *Item) Expand(template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(p string) string { return i.Field(p[1 : len(p)-1]) })
}

func (i *Item) expandEach(templates ...string) []string {
	texts := make([]string, len(templates))
	for n, template := range templates {
		texts[n] = i.Expand(template)
	}
	return texts
}

// ExpandID is Expand for an import ID, whose segments are escaped. Endpoints
// and IDs of one segment go in as they are, and so does a {=name}.
func ExpandID(template string, field func(name string) string) string {
	return placeholder.ReplaceAllStringFunc(template, func(p string) string {
		name, raw := strings.CutPrefix(p[1:len(p)-1], "=")
		text := field(name)
		if raw || p == template || strings.HasPrefix(text, "https://") {
			return text
		}
		return url.PathEscape(text)
	})
}

// Fate is what becomes of an object that was seen.
type Fate string

// Every object has one of these.
const (
	Wanted      Fate = "exported"
	Owned       Fate = "owned"
	Filtered    Fate = "filtered"
	Terminated  Fate = "terminated"
	Unsupported Fate = "unsupported"
	Unreadable  Fate = "unreadable"
)

// Object is an item seen as a resource of one type.
type Object struct {
	*Item
	Type   *Type
	Region string
	// ID is the import ID.
	ID string
	// OCID is "" for children that have none.
	OCID string
	Name string
	// NameParts are what Name is made of, where the object has no name of its own: for
	// an attachment, the names of the server and the volume.
	NameParts   []string
	Compartment string
	// Within is the OCID of the VCN or other parent, or "".
	Within string

	// Siblings counts the items that were listed under the same parent.
	Siblings int

	Fate Fate
	// Why explains any fate but Wanted.
	Why string
	// Fingerprint changes whenever the provider would read something else.
	Fingerprint string
	// Replies are what the fingerprint stands for: Doc, and what AlsoRead returned.
	Replies []any

	// Lost names the settings that the object has and its code lacks. It is set once the object is read.
	Lost []string

	// Exposes holds, by attribute, the IDs of parts of the object: an instance's
	// model.PrimaryVNIC, model.PrimaryIP and boot_volume_id.
	Exposes map[string]string
	// Facts are what AlsoRead found out for CheckRead and Adjust.
	Facts model.Object
}

// SetName names an object after other things.
func (o *Object) SetName(parts []string) {
	o.NameParts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	o.Name = strings.Join(o.NameParts, " ")
}

// Unlisted stands for a resource that is known only by its import ID, such as
// one from a state file, so that the provider can be asked about it.
func (t *Type) Unlisted(region, id string) *Object {
	return &Object{
		Item:    &Item{},
		Type:    t,
		Region:  region,
		ID:      id,
		Fate:    Wanted,
		Exposes: map[string]string{},
		Facts:   model.Object{},
	}
}

// Listed makes an object of an item in the type's list.
func (t *Type) Listed(region string, item *Item) *Object {
	o := t.Unlisted(region, ExpandID(t.ImportID, item.Field))
	o.Item = item
	o.Compartment = item.Field("compartmentId")
	for _, id := range []string{o.ID, item.Text("id"), item.Text("ocid")} {
		if o.OCID == "" && strings.HasPrefix(id, "ocid1.") {
			o.OCID = id
		}
	}
	o.Name = cmp.Or(item.Text("displayName"), item.Text("name"))
	if t.Title != "" {
		o.SetName(item.expandEach(strings.Fields(t.Title)...))
	}
	o.Within = item.Expand(t.Within)
	if t.Within == "" {
		o.Within = cmp.Or(item.Text("vcnId"), item.Field("^id"))
	}
	return o
}
