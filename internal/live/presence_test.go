package live

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

const region = "us-ashburn-1"

func object(t *catalog.Type, id, compartment string, fate catalog.Fate) *catalog.Object {
	o := t.Unlisted(region, id)
	o.OCID = id
	o.Compartment = compartment
	o.Fate = fate
	return o
}

// scan is an inventory in which a type was listed, everywhere or not.
func scan(t *catalog.Type, everywhere bool, objects ...*catalog.Object) *discover.Inventory {
	slices.SortFunc(objects, catalog.Compare)
	return &discover.Inventory{
		Tenancy: &discover.Tenancy{},
		Objects: objects,
		Listed:  map[discover.TypeIn]bool{{Type: t.Name, Region: region}: everywhere},
	}
}

func TestJudge(t *testing.T) {
	cat := catalog.New()
	vcn := cat.Type("oci_core_vcn")
	listedAs := func(fate catalog.Fate) *discover.Inventory { return scan(vcn, true, object(vcn, "v", "c", fate)) }
	refused := scan(vcn, false)
	refused.Failures = []discover.Failure{
		{Type: vcn.Name, Region: region, Compartment: "c", Err: errors.New("no answer")},
	}
	notFound := reading{err: ErrNotFound}
	for _, c := range []struct {
		name          string
		read          reading
		first, second *discover.Inventory
		want          Presence
		why           string
	}{
		{"listed", reading{}, listedAs(catalog.Wanted), nil, Present, ""},
		{"read outside the scope", reading{live: &export.Live{}}, nil, nil, Present, ""},
		{
			"terminated, though the provider reads it",
			reading{live: &export.Live{}}, listedAs(catalog.Terminated), nil, Gone, "",
		},
		{"not found, and in no list", notFound, scan(vcn, true), nil, Gone, ""},
		{"not found, with part of the tenancy listed", notFound, scan(vcn, false), nil, Unknown, "every compartment"},
		{"not found, and in no wider list", notFound, scan(vcn, false), scan(vcn, true), Gone, ""},
		{
			"not found, but in a wider list",
			notFound, scan(vcn, false), listedAs(catalog.Wanted), Unknown, "may not read",
		},
		{"not found, and a list failed", notFound, refused, nil, Unknown, "no answer"},
		{"the read failed", reading{err: errors.New("timeout")}, scan(vcn, true), nil, Unknown, "timeout"},
		{"never read", reading{}, scan(vcn, true), nil, Unknown, "neither"},
		{
			"listed, and refused",
			notFound, listedAs(catalog.Wanted), listedAs(catalog.Wanted), Present, ErrNotFound.Error(),
		},
		{"deleted between list and read", notFound, listedAs(catalog.Wanted), scan(vcn, true), Gone, ""},
	} {
		got := judge(vcn.Unlisted(region, "v"), c.read, c.first, c.second)
		if got.Presence != c.want || !strings.Contains(got.Why, c.why) || c.why == "" && got.Why != "" {
			t.Errorf("%s: got %v, because %q", c.name, got.Presence, got.Why)
		}
	}
}

func TestAChildGoesWithItsParent(t *testing.T) {
	cat := catalog.New()
	balancer := cat.Type("oci_load_balancer_load_balancer")
	listener := cat.Type("oci_load_balancer_listener")
	byParent := map[catalog.Fate]Presence{catalog.Terminated: Gone, catalog.Wanted: Gone, catalog.Unreadable: Unknown}
	for fate, want := range byParent {
		inv := scan(listener, false, object(balancer, "lb", "c", fate))
		got := judge(listener.Unlisted(region, "loadBalancers/lb/listeners/https"), reading{err: ErrNotFound}, inv, nil)
		if got.Presence != want {
			t.Errorf("with a parent that is %v: got %v, because %q", fate, got.Presence, got.Why)
		}
	}
}

func TestMassDisappearance(t *testing.T) {
	cat := catalog.New()
	vcn := cat.Type("oci_core_vcn")
	volume := cat.Type("oci_core_volume")
	for _, c := range []struct {
		name               string
		gone               int
		terminal, ended    bool
		shownInCompartment *catalog.Type
		want               Presence
	}{
		{name: "two", gone: 2, want: Gone},
		{name: "all of a compartment", gone: 3, want: Unknown},
		{name: "all, each seen terminated", gone: 30, terminal: true, want: Gone},
		{name: "all of a deleted compartment", gone: 30, ended: true, want: Gone},
		{name: "a few, beside another type", gone: 9, shownInCompartment: volume, want: Gone},
		{name: "many, beside another type", gone: 10, shownInCompartment: volume, want: Unknown},
		{name: "many, from a list that shows one", gone: 30, shownInCompartment: vcn, want: Gone},
	} {
		found := Observations{}
		for i := range c.gone {
			o := object(vcn, fmt.Sprint("ocid1.vcn.", i), "c", catalog.Wanted)
			found[o.Key()] = Observation{Object: o, Presence: Gone, terminal: c.terminal}
		}
		inv := scan(vcn, true)
		if c.shownInCompartment != nil {
			inv.Objects = append(inv.Objects, object(c.shownInCompartment, "other", "c", catalog.Wanted))
		}
		tenancy := &discover.Tenancy{Compartments: map[string]*discover.Compartment{"c": {Ended: c.ended}}}
		for _, seen := range doubtMassDisappearance(found, tenancy, []*discover.Inventory{inv}) {
			if seen.Presence != c.want {
				t.Fatalf("%s: got %v, because %q", c.name, seen.Presence, seen.Why)
			}
		}
	}
}
