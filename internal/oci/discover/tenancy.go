// Package discover lists a tenancy by the catalog. It gives every object that it
// sees a fate and a fingerprint, and says what it could not list.
package discover

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/identity"
	"golang.org/x/sync/errgroup"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// Tenancy is the frame that a scan works in.
type Tenancy struct {
	ID         string
	HomeRegion string
	// Subscribed are all its regions, sorted.
	Subscribed []string
	// Compartments holds, by OCID, the root and each compartment that was seen.
	Compartments map[string]*Compartment
	// Partial is the error that kept the compartment tree from being listed whole.
	Partial error
	// Provider lists the long tail. Without one, a scan has only what Search shows of it.
	Provider Provider

	api *client.API
}

// Compartment is a place in the tree.
type Compartment struct {
	ID, Parent string
	// Path is "root", or the names below the root: "Apps::Prod".
	Path string
	// Ended is set only once it is DELETED: OCI returns a compartment that is not empty from DELETING to ACTIVE.
	Ended bool
	doc   client.Doc
	// unlisted is the refusal that may hide compartments below it.
	unlisted error
}

// Open reads a tenancy's regions and compartments. As the first call of a run,
// it is also what finds out whether OCI accepts the credentials. The known
// compartment OCIDs let a user in who may not list the tree.
func Open(ctx context.Context, api *client.API, known []string) (*Tenancy, error) {
	credentials := api.Credentials()
	t := &Tenancy{ID: credentials.Tenancy, api: api}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return t.readRegions(ctx, credentials.StartRegion) })
	group.Go(func() error { return t.readCompartments(ctx, credentials.StartRegion, known) })
	if err := group.Wait(); err != nil {
		return nil, credentials.Explain(err)
	}
	return t, nil
}

func iam[Request, Response any](
	method func(identity.IdentityClient, context.Context, Request) (Response, error),
) *client.Op {
	return client.NewOp(identity.NewIdentityClientWithConfigurationProvider, method)
}

func (t *Tenancy) readRegions(ctx context.Context, region string) error {
	list := iam(identity.IdentityClient.ListRegionSubscriptions)
	docs, err := t.api.Call(ctx, region, list, client.Args{"TenancyId": t.ID})
	if err != nil && !client.Denied(err) {
		return err
	}
	// Identity can be read in any region, so a user who may not see the
	// subscriptions can still export from the one in the profile.
	t.HomeRegion = region
	for _, doc := range docs {
		// A region refuses the credentials until its subscription is complete.
		if doc["status"] != "IN_PROGRESS" {
			t.Subscribed = append(t.Subscribed, model.Text(doc, "regionName"))
		}
		if doc["isHomeRegion"] == true {
			t.HomeRegion = model.Text(doc, "regionName")
		}
	}
	slices.Sort(t.Subscribed)
	return nil
}

func (t *Tenancy) readCompartments(ctx context.Context, region string, known []string) error {
	listTree := func(accessLevel string) ([]client.Doc, error) {
		args := client.Args{"CompartmentId": t.ID, "CompartmentIdInSubtree": "true", "AccessLevel": accessLevel}
		return t.api.Call(ctx, region, iam(identity.IdentityClient.ListCompartments), args)
	}
	docs, err := listTree("ANY")
	if client.Denied(err) {
		t.Partial = err
		docs, err = listTree("ACCESSIBLE")
	}
	unlisted := map[string]error{t.ID: t.Partial}
	if client.Denied(err) {
		docs, err = t.walkDown(ctx, region, known, unlisted)
	}
	t.Compartments = tree(t.ID, docs)
	for id, c := range t.Compartments {
		c.unlisted = unlisted[id]
	}
	return err
}

// walkDown lists the subtrees of the given compartments one level at a time.
// It notes in unlisted, by OCID, where that was refused.
func (t *Tenancy) walkDown(
	ctx context.Context, region string, tops []string, unlisted map[string]error,
) ([]client.Doc, error) {
	get := iam(identity.IdentityClient.GetCompartment)
	list := iam(identity.IdentityClient.ListCompartments)
	var docs []client.Doc
	for _, id := range tops {
		if !strings.HasPrefix(id, "ocid1.compartment.") {
			continue
		}
		top, err := t.api.Call(ctx, region, get, client.Args{"CompartmentId": id})
		if client.Denied(err) {
			// Its contents may be readable all the same.
			top = []client.Doc{{"id": id}}
		} else if err != nil {
			return nil, err
		}
		docs = append(docs, top...)
	}
	if len(docs) == 0 {
		return nil, fmt.Errorf("this user may not list compartments (%w): "+
			"allow `inspect compartments in tenancy`, or name one by OCID with --compartment", t.Partial)
	}
	for i := 0; i < len(docs); i++ {
		id := model.Text(docs[i], "id")
		children, err := t.api.Call(ctx, region, list, client.Args{"CompartmentId": id})
		if err != nil && !client.Denied(err) {
			return nil, err
		}
		unlisted[id] = err
		docs = append(docs, children...)
	}
	return docs, nil
}

func tree(root string, docs []client.Doc) map[string]*Compartment {
	all := map[string]*Compartment{}
	for _, doc := range docs {
		id := model.Text(doc, "id")
		deleted := doc["lifecycleState"] == "DELETED"
		all[id] = &Compartment{ID: id, Parent: model.Text(doc, "compartmentId"), Ended: deleted, doc: doc}
	}
	all[root] = &Compartment{ID: root, Path: "root"}
	for _, c := range all {
		var names []string
		for at := c; at != nil && at.ID != root && len(names) < len(all); at = all[at.Parent] {
			names = append(names, cmp.Or(model.Text(at.doc, "name"), "compartment"))
		}
		slices.Reverse(names)
		c.Path = cmp.Or(c.Path, strings.Join(names, "::"))
	}
	return all
}

// Name asks for the tenancy's name.
func (t *Tenancy) Name(ctx context.Context) (string, error) {
	docs, err := t.api.Call(ctx, t.HomeRegion, iam(identity.IdentityClient.GetTenancy), client.Args{"TenancyId": t.ID})
	if err != nil || len(docs) == 0 {
		return "", err
	}
	return model.Text(docs[0], "name"), nil
}

// Tops returns the root, or for a user who may not see it whole, the highest compartments that were seen.
func (t *Tenancy) Tops() (tops []string) {
	for id, c := range t.Compartments {
		if t.Partial != nil && id != t.ID && (c.Parent == t.ID || t.Compartments[c.Parent] == nil) {
			tops = append(tops, id)
		}
	}
	if len(tops) == 0 {
		return []string{t.ID}
	}
	slices.Sort(tops)
	return tops
}

// Path names a compartment for people.
func (t *Tenancy) Path(id string) string {
	if c := t.Compartments[id]; c != nil {
		return c.Path
	}
	return id
}

// inside reports whether a compartment is one of tops, or lies below one.
func (t *Tenancy) inside(id string, tops map[string]bool) bool {
	for range len(t.Compartments) {
		c := t.Compartments[id]
		if tops[id] || tops[t.ID] {
			return true
		} else if c == nil {
			break
		}
		id = c.Parent
	}
	return false
}

// places are the compartments that can hold something of the user's, by OCID.
func (t *Tenancy) places() []*Compartment {
	var places []*Compartment
	for _, id := range slices.Sorted(maps.Keys(t.Compartments)) {
		if c := t.Compartments[id]; !c.Ended && !strings.HasPrefix(c.Path+"::", catalog.PaaSCompartment+"::") {
			places = append(places, c)
		}
	}
	return places
}

// Regions resolves what the user asked for: identifiers, city names or "all".
// The first of the result gets the default provider.
func (t *Tenancy) Regions(asked []string) ([]string, error) {
	own := t.api.Credentials().StartRegion
	if len(asked) == 0 {
		return []string{own}, nil
	}
	var regions []string
	for _, name := range asked {
		name = strings.ToLower(strings.TrimSpace(name))
		matches := slices.DeleteFunc(slices.Clone(t.Subscribed), func(region string) bool {
			return name != "all" && region != client.RegionID(name) && !strings.Contains(region+"-", "-"+name+"-")
		})
		switch {
		case name == "all" && len(matches) > 0:
			matches = append([]string{t.HomeRegion}, matches...)
		case len(t.Subscribed) == 0 && name != "all":
			matches = []string{client.RegionID(name)}
		case len(matches) != 1:
			const hidden = "those that this user may see (allow `inspect tenancies in tenancy`)"
			return nil, fmt.Errorf("--region %s does not name one of this tenancy's regions: choose from %s",
				name, cmp.Or(strings.Join(t.Subscribed, ", "), hidden))
		}
		for _, region := range matches {
			if !slices.Contains(regions, region) {
				regions = append(regions, region)
			}
		}
	}
	return regions, nil
}
