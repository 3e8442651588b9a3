package ocisim

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Select returns the objects of T's kind that the caller can see and whose
// fields have the given values, terminated ones included. Parent may be nil.
func Select[T any](r *Request, parent any, pairs ...string) []*Object {
	return r.where(kindFor[T](r.sim), r.sim.byModel[parent], fieldMap(pairs))
}

func (r *Request) where(k *Kind, parent *Object, fields map[string]string) []*Object {
	return slices.DeleteFunc(r.sim.where(k, parent, fields), func(o *Object) bool {
		return !r.reaches(o) || !r.sim.visible(o)
	})
}

// reaches reports whether an object is served in the request's region and at its host.
func (r *Request) reaches(o *Object) bool {
	return (o.Region == "" || o.Region == r.Region) && (o.host == "" || o.host == r.Host)
}

func (r *Request) pathValues(k *Kind) []string {
	values := make([]string, len(k.wildcards))
	for i, name := range k.wildcards {
		values[i] = r.HTTP.PathValue(name)
	}
	return values
}

// scope resolves the wildcards of a kind's path: to the parent object, or for a
// top-level kind to the fields that they name.
func (r *Request) scope(k *Kind, values []string) (parent *Object, fields map[string]string, ok bool) {
	fields = map[string]string{}
	if k.parent != nil {
		last := len(values) - 1
		parent = r.find(k.parent, values[:last], values[last])
		return parent, fields, parent != nil && !parent.Gone()
	}
	for i, name := range k.wildcards {
		if k.fields[name] {
			fields[name] = values[i]
		}
	}
	return nil, fields, true
}

// find returns the newest object with a key, since a deleted object may have had the same name.
func (r *Request) find(k *Kind, values []string, key string) *Object {
	parent, scope, ok := r.scope(k, values)
	if !ok {
		return nil
	}
	for _, keyField := range []string{k.Key, k.AltKey} {
		fields := maps.Clone(scope)
		if !k.Singleton {
			fields[keyField] = key
		}
		// Private zones of one name are told apart by their view.
		if view := r.Query.Get("viewId"); view != "" && k.fields["viewId"] {
			fields["viewId"] = view
		}
		if found := r.where(k, parent, fields); len(found) > 0 {
			return found[len(found)-1]
		}
		if k.AltKey == "" {
			break
		}
	}
	return nil
}

func (r *Request) get(k *Kind) Reply {
	o := r.find(k, r.pathValues(k), r.HTTP.PathValue("key"))
	if o == nil {
		return NotFound()
	}
	return Reply{Status: http.StatusOK, Body: o.body}
}

func (r *Request) list(k *Kind) Reply {
	for _, need := range k.Need {
		if !slices.ContainsFunc(strings.Split(need, "|"), r.Query.Has) {
			return Failure(http.StatusBadRequest, "MissingParameter", "Missing "+strings.ReplaceAll(need, "|", " or "))
		}
	}
	parent, fields, ok := r.scope(k, r.pathValues(k))
	if !ok || !r.mayList() {
		return NotFound()
	}
	return r.Page(k.Wrapper, func() []*Object { return r.matching(k, parent, fields) })
}

// mayList refuses a list in a compartment, or under an object, that the caller cannot see.
func (r *Request) mayList() bool {
	if r.Query.Has(compartmentField) {
		id := r.Query.Get(compartmentField)
		exists := id == r.sim.tenancy || r.sim.byID[id] != nil
		return exists && (r.sim.allowed(id) || r.Query.Get("accessLevel") == "ACCESSIBLE")
	}
	for name := range r.Query {
		if o := r.sim.byID[r.Query.Get(name)]; o != nil && !r.sim.visible(o) {
			return false
		}
	}
	return true
}

// matching applies a list call's query. A parameter with one value for an indexed field
// is added to fields, so that the store's index serves it. Others are checked object by object.
func (r *Request) matching(k *Kind, parent *Object, fields map[string]string) []*Object {
	subtree := k.Subtree != "" && r.Query.Get(k.Subtree) == "true"
	oneOf := map[string][]string{}
	for name, values := range r.Query {
		switch {
		case name == compartmentField && (subtree || parent != nil):
			// A subtree is checked below, and a child is listed wherever its parent is.
		case name == compartmentField && k.ListsOracles:
			oneOf[name] = []string{values[0], ""}
		case name != compartmentField && !k.fields[name]:
			// It names no field, as limit and page do.
		case len(values) == 1 && k.indexes(name):
			fields[name] = values[0]
		default:
			oneOf[name] = values
		}
	}
	listed := func(o *Object) bool {
		for name, values := range oneOf {
			if !slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, o.Fields[name]) }) {
				return false
			}
		}
		if subtree && !r.sim.within(o.Fields[compartmentField], r.Query.Get(compartmentField)) {
			return false
		}
		return r.reaches(o) && r.listable(o) && (k.Match == nil || k.Match(r.Query, o.Fields))
	}
	return slices.DeleteFunc(r.sim.where(k, parent, fields), func(o *Object) bool { return !listed(o) })
}

// listable is visible, except that a list of compartments checks no permission
// unless it is asked for the accessible ones.
func (r *Request) listable(o *Object) bool {
	if o.Kind.OCID == "compartment" {
		return r.Query.Get("accessLevel") != "ACCESSIBLE" || r.sim.allowed(o.Fields["id"])
	}
	return r.sim.visible(o)
}

func (s *Sim) within(compartmentID, ancestorID string) bool {
	for compartmentID != ancestorID {
		compartment := s.byID[compartmentID]
		if compartment == nil {
			return false
		}
		compartmentID = compartment.Fields[compartmentField]
	}
	return true
}
