package ocisim

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/identity"
)

func (w *write) live(k *Kind, parent *Object, fields map[string]string) []*Object {
	w.sim.mu.RLock()
	defer w.sim.mu.RUnlock()
	return slices.DeleteFunc(w.sim.where(k, parent, fields), func(o *Object) bool { return !o.Live() })
}

func (w *write) children(parent *Object) (all []*Object) {
	for _, k := range w.sim.kindOrder {
		if k.parent == parent.Kind {
			all = append(all, w.live(k, parent, nil)...)
		}
	}
	return all
}

func (w *write) createdSince(seq uint64) (all []*Object) {
	w.sim.mu.RLock()
	defer w.sim.mu.RUnlock()
	if w.sim.seq <= seq+1 {
		return nil
	}
	for _, o := range w.sim.byID {
		if o.seq > seq && o != w.object {
			all = append(all, o)
		}
	}
	slices.SortFunc(all, func(a, b *Object) int { return cmp.Compare(a.seq, b.seq) })
	return all
}

func (w *write) objectOf(model any) *Object {
	w.sim.mu.RLock()
	defer w.sim.mu.RUnlock()
	return w.sim.object(model)
}

// ocidParts captures an OCID's type and region.
var ocidParts = regexp.MustCompile(`^ocid1\.([\w-]+)\.\w*\.([\w-]*)\.[\w.-]+$`)

// byID returns the live object with an OCID, or nil. Of a vault and its
// replicas, which share one, it prefers this region's.
func (w *write) byID(id string) (found *Object) {
	parts := ocidParts.FindStringSubmatch(id)
	if parts == nil {
		return nil
	}
	for _, k := range w.proxy.byOCID[parts[1]] {
		for _, o := range w.live(k, nil, map[string]string{k.idField(): id}) {
			if found == nil || o.Region == w.region {
				found = o
			}
		}
	}
	return found
}

// linked returns the model that a link leads to, or nil if it is unset or leads to another type.
func linked[T any](w *write, id *string) *T {
	if id == nil {
		return nil
	}
	o := w.byID(*id)
	if o == nil {
		return nil
	}
	model, _ := o.Model.(*T)
	return model
}

// pointingAt relates the objects of a kind whose field holds an object's ID.
func pointingAt(model any, field string, pairs ...string) related {
	return func(w *write, o *Object) []*Object {
		fields := fieldMap(pairs)
		fields[field] = o.ID()
		return w.live(w.sim.kinds[reflect.TypeOf(model)], nil, fields)
	}
}

// namedBy relates the objects whose IDs are in some of an object's fields.
func namedBy(paths ...string) related {
	return func(w *write, o *Object) (found []*Object) {
		fields := treeOf(o.Model)
		for _, path := range paths {
			walk("", fields.get(path), nil, func(_, id string) {
				if other := w.byID(id); other != nil {
					found = append(found, other)
				}
			})
		}
		return found
	}
}

// then follows one relation and from there another.
func (first related) then(second related) related {
	return func(w *write, o *Object) (found []*Object) {
		for _, between := range first(w, o) {
			found = append(found, second(w, between)...)
		}
		return found
	}
}

// holdsNoLink names the fields in which OCI takes an OCID as mere text, and
// those whose objects exist only inside others.
func holdsNoLink(name string) bool {
	switch name {
	case "freeformTags", "definedTags", "systemTags", "metadata", "extendedMetadata", "nodeMetadata",
		"name", "displayName", "description", "ocid", "targetDetectorRecipeId", "targetResponderRecipeId":
		return true
	}
	return false
}

// userOf returns an object that keeps another from being deleted, and is not deleted with it.
func (w *write) userOf(o *Object, deleted []*Object) *Object {
	if !w.proxy.rows[o.Kind].held {
		return nil
	}
	id := o.ID()
	for _, other := range w.Objects() {
		if !bytes.Contains(other.body, []byte(id)) || !other.Live() {
			continue
		}
		if w.proxy.rows[other.Kind].loose || slices.Contains(deleted, other) {
			continue
		}
		uses := false
		walk("", treeOf(other.Model), holdsNoLink, func(name, value string) {
			if value == id && !onlyRecords(name, other) {
				uses = true
			}
		})
		if uses {
			return other
		}
	}
	return nil
}

// onlyRecords reports whether a link only records a peer or an origin, and so does not stop a deletion.
func onlyRecords(name string, from *Object) bool {
	return name == "peerId" || name == "instanceConfigurationId" && from.Kind.OCID != "instancepool"
}

// checkLinks checks what a request names outside itself. A link that the
// object has already may have gone stale since, as one to an image does.
func (w *write) checkLinks() error {
	var failures []error
	walk("", w.body, holdsNoLink, func(name, value string) {
		hasAlready := w.object != nil && bytes.Contains(w.object.body, []byte(`"`+value+`"`))
		if value != "" && !hasAlready {
			failures = append(failures, w.checkLink(name, value))
		}
	})
	failures = append(failures, w.checkTags(w.body)...)
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	if len(failures) == 0 {
		return nil
	}
	// The walk has no order, and the same request should get the same answer.
	return slices.MinFunc(failures, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
}

func (w *write) checkLink(name, value string) error {
	isDomain := func(n int) bool { return strings.EqualFold(w.AD(n), value) }
	if name == "availabilityDomain" && !slices.ContainsFunc([]int{1, 2, 3}, isDomain) {
		return absent("%s has no availability domain %s", w.region, value)
	}
	parts := ocidParts.FindStringSubmatch(value)
	if err := w.checkType(name, value, parts); err != nil {
		return err
	}
	if parts == nil || value == w.sim.tenancy {
		return nil
	}
	kind := parts[1]
	region := parts[2]
	here := region == "" || region == w.region || strings.EqualFold(region, regionKey(w.region))
	o := w.byID(value)
	if o != nil {
		here = o.Region == "" || o.Region == w.region
	}
	switch {
	case !here && !w.kind.Global && name != w.row.remote:
		return absent("%s is in another region than %s: %s", name, w.region, value)
	case o == nil && w.proxy.byOCID[kind] == nil && kind != "tenancy":
		// Of a type that is not simulated, nothing more can be known.
		return nil
	case o == nil || !w.mayUse(o):
		return absent("%s leads to nothing: %s", name, value)
	}
	return nil
}

// checkType wants an OCID of the right type in a field such as vcnId or subnetIds.
func (w *write) checkType(name, value string, parts []string) error {
	stem, isLink := strings.CutSuffix(strings.TrimSuffix(name, "s"), "Id")
	want := strings.ToLower(stem)
	// Logging calls its built-in groups "_Audit" and the like.
	if !isLink || w.proxy.byOCID[want] == nil || value == w.sim.tenancy || strings.HasPrefix(value, "_") {
		return nil
	}
	if parts == nil || !strings.HasSuffix(parts[1], want) && parts[1] != "tenancy" {
		return invalid("%s is not the OCID of a %s: %s", name, want, value)
	}
	return nil
}

func (w *write) mayUse(o *Object) bool {
	w.sim.mu.RLock()
	defer w.sim.mu.RUnlock()
	if o.Kind.OCID == "compartment" {
		return w.sim.allowed(o.ID())
	}
	return w.sim.visible(o)
}

// checkTags wants a definition for each defined tag, at any depth.
func (w *write) checkTags(fields tree) (failures []error) {
	for name, value := range fields {
		inner, _ := value.(tree)
		if name != "definedTags" {
			failures = append(failures, w.checkTags(inner)...)
			continue
		}
		for namespace, tags := range inner {
			tags, _ := tags.(tree)
			for key, value := range tags {
				failures = append(failures, w.checkTag(namespace, key, fmt.Sprint(value)))
			}
		}
	}
	return failures
}

func (w *write) checkTag(namespace, key, value string) error {
	if w.object != nil {
		tags, _ := treeOf(w.object.Model).get("definedTags." + namespace).(tree)
		if tags[key] == value {
			return nil
		}
	}
	for _, tag := range Where[identity.Tag](w.Console) {
		if !strings.EqualFold(*tag.TagNamespaceName, namespace) || !strings.EqualFold(*tag.Name, key) {
			continue
		}
		if list, ok := tag.Validator.(identity.EnumTagDefinitionValidator); ok && !slices.Contains(list.Values, value) {
			return invalid("the tag %s.%s does not take the value %q", namespace, key, value)
		}
		return nil
	}
	return refuse(http.StatusBadRequest, "RelatedResourceNotAuthorizedOrNotFound",
		"Invalid tags: %s.%s is not defined", namespace, key)
}
