package discover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/identity"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// region holds the calls, lists and indexes of one region, each made once.
type region struct {
	*scan
	name    string
	calls   memo[string, answer]
	lists   memo[*catalog.List, *listing]
	indexes memo[indexKey, map[string][]*catalog.Item]
	chosen  memo[*catalog.Type, chosen]
	ties    memo[*catalog.Type, ties]
}

type answer struct {
	docs []client.Doc
	err  error
}

type indexKey struct {
	list      *catalog.List
	field     string
	withEnded bool
}

func (s *scan) region(name string) *region {
	return s.regions.get(name, func() *region { return &region{scan: s, name: name} })
}

func callKey(op *client.Op, args client.Args) string { return fmt.Sprint(op.Service, op.Name, args) }

func (r *region) call(op *client.Op, args client.Args) ([]client.Doc, error) {
	a := r.calls.get(callKey(op, args), func() answer {
		docs, err := r.tenancy.api.Call(r.ctx, r.name, op, args)
		// An identity domain answers 401 where other services say "not authorised".
		if op.Service != "identitydomains" {
			r.check(err)
			r.record(func(inv *Inventory) { inv.noteDisplayNames(docs) })
		}
		return answer{docs, err}
	})
	return a.docs, a.err
}

// anyPlace is a compartment that the user can be expected to read.
func (r *region) anyPlace() string {
	for _, c := range r.tenancy.places() {
		if !r.filter.covers(r.tenancy.ID) && r.filter.covers(c.ID) {
			return c.ID
		}
	}
	return r.tenancy.ID
}

func (r *region) domains() ([]string, error) {
	list := iam(identity.IdentityClient.ListAvailabilityDomains)
	docs, err := r.call(list, client.Args{"CompartmentId": r.anyPlace()})
	var names []string
	for _, doc := range docs {
		names = append(names, model.Text(doc, "name"))
	}
	slices.Sort(names)
	r.record(func(inv *Inventory) { inv.Domains[r.name] = names })
	return names, err
}

// topItem is the item at the top of every chain of parents. It has the namespace
// only for the lists that need it.
func (r *region) topItem(l *catalog.List) (*catalog.Item, error) {
	doc := client.Doc{
		"tenancy":     r.tenancy.ID,
		"region":      r.name,
		"homeRegion":  r.tenancy.HomeRegion,
		"firstRegion": r.filter.regions[0],
	}
	if !slices.ContainsFunc(l.Args, func(arg string) bool { return strings.Contains(arg, "{namespace}") }) {
		return &catalog.Item{Doc: doc}, nil
	}
	docs, err := r.call(getNamespace(), nil)
	if len(docs) > 0 {
		doc["namespace"] = docs[0]["value"]
		r.record(func(inv *Inventory) { inv.Namespace = model.Text(docs[0], "value") })
	}
	return &catalog.Item{Doc: doc}, err
}

// home is the region in which a list runs.
func (r *region) home(l *catalog.List) *region {
	if l.Global {
		return r.region(r.tenancy.HomeRegion)
	}
	return r
}

func (r *region) index(by indexKey) map[string][]*catalog.Item {
	return r.indexes.get(by, func() map[string][]*catalog.Item {
		index := map[string][]*catalog.Item{}
		for _, item := range r.list(by.list).items {
			for _, key := range keysOf(item, by.field) {
				if key != "" && (by.withEnded || !item.Ended) {
					index[key] = append(index[key], item)
				}
			}
		}
		return index
	})
}

func keysOf(item *catalog.Item, field string) (keys []string) {
	list, rest, isList := strings.Cut(field, ".*")
	switch {
	case strings.HasPrefix(field, "^"):
		return []string{item.Field(field)}
	case !isList:
		return []string{item.Text(field)}
	}
	for i := range model.List(item.Doc, list) {
		keys = append(keys, item.Text(fmt.Sprintf("%s.%d%s", list, i, rest)))
	}
	return keys
}

func (r *region) one(c catalog.Call, item *catalog.Item) (client.Doc, error) {
	docs, err := r.call(c.Op, c.ArgsFor(item))
	if len(docs) == 0 {
		return nil, err
	}
	return docs[0], nil
}

func getNamespace() *client.Op {
	return client.NewOp(objectstorage.NewObjectStorageClientWithConfigurationProvider,
		objectstorage.ObjectStorageClient.GetNamespace)
}
