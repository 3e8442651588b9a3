package bind

import (
	"testing"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

func TestMatch(t *testing.T) {
	cat := catalog.New()
	schemas := schema.Embedded()
	const subnet, gateway = "oci_core_subnet", "oci_core_internet_gateway"
	attributes := func(resourceType, name, cidr string) model.Object {
		all := model.Object{"compartment_id": "ocid1.compartment.c", "display_name": name}
		if resourceType != vcnType {
			all["vcn_id"] = "ocid1.vcn.v"
		}
		if cidr != "" {
			all["cidr_block"] = cidr
		}
		return all
	}
	// An offer with no CIDR block for a type that has one cannot be read.
	type offer struct{ id, name, cidr string }
	observe := func(resourceType string, o offer) live.Observation {
		object := cat.Type(resourceType).Unlisted(ashburn, o.id)
		object.Name = o.name
		seen := live.Observation{Object: object, Presence: live.Present}
		if o.cidr == "" && resourceType != gateway {
			seen.Why = "it is still provisioning"
		} else {
			seen.Live = export.Stored(object, schemas(resourceType), attributes(resourceType, o.name, o.cidr))
		}
		return seen
	}
	const cidr, otherCIDR = "10.0.0.0/24", "10.9.0.0/24"
	for _, c := range []struct {
		name, resourceType string
		codeStays          bool
		offers             []offer
		want               string
	}{
		{"one namesake", vcnType, false, []offer{{"a", "web", cidr}, {"b", "other", cidr}}, "a"},
		{"two namesakes", vcnType, false, []offer{{"a", "web", cidr}, {"b", "web", cidr}}, "doubt"},
		{"an unreadable namesake", vcnType, false, []offer{{"a", "web", cidr}, {"b", "web", ""}}, "doubt"},
		{"an unreadable stranger", vcnType, false, []offer{{"a", "web", cidr}, {"b", "other", ""}}, "a"},
		{"another CIDR that the code follows", vcnType, false, []offer{{"a", "web", otherCIDR}}, "a"},
		{"another CIDR than the code's", vcnType, true, []offer{{"a", "web", otherCIDR}}, "doubt"},
		{"the subnet with that CIDR", subnet, true, []offer{{"a", "other", cidr}}, "a"},
		{"a stranger's subnet", subnet, true, []offer{{"a", "other", otherCIDR}}, "nothing"},
		{"the VCN's one gateway", gateway, true, []offer{{"a", "other", ""}}, "a"},
	} {
		want := Want{Key: "key", Object: cat.Type(c.resourceType).Unlisted(ashburn, ""), CodeStays: c.codeStays}
		want.Attributes = attributes(c.resourceType, "web", cidr)
		var candidates []live.Observation
		for _, o := range c.offers {
			candidates = append(candidates, observe(c.resourceType, o))
		}
		matches, err := Match(schemas, []Want{want}, candidates, nil)
		got := "nothing"
		if found := matches.Found["key"]; found.Live != nil {
			got = found.Live.Object.ID
		} else if found.Doubt != nil {
			got = "doubt"
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %s, %v", c.name, got, err)
		}
	}
}
