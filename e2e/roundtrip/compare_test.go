package roundtrip_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/e2e/roundtrip"
	"github.com/tfsync/tfsync/internal/ocisim"
)

func TestCompare(t *testing.T) {
	start := func(options ocisim.Options) *ocisim.Sim {
		sim, err := ocisim.New(options)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(sim.Close)
		ocisim.Awkward(sim)
		return sim
	}
	source := start(ocisim.Options{})
	target := start(ocisim.Options{Name: "copy"})
	if differences := roundtrip.Compare(source, target); len(differences) > 0 {
		t.Fatalf("tenancies that differ only in their IDs: %v", differences)
	}

	c := target.Console()
	c.Delete(ocisim.Find[core.SecurityList](c, "resource"))
	c.CreateVolume("extra", 1, 50)
	ocisim.Edit(c, "blocked", func(g *core.NatGateway) { g.BlockTraffic = nil })
	ocisim.Edit(c, "switched off", func(g *core.InternetGateway) {
		g.VcnId = ocisim.Where[core.Vcn](c, "cidrBlock", "10.1.0.0/16")[0].Id
	})
	ocisim.Edit(c, "front door", func(v *core.Vnic) {
		v.FreeformTags["stale"] = *ocisim.Find[core.Drg](source.Console(), "edge").Id
	})
	var got []string
	for _, d := range roundtrip.Compare(source, target) {
		got = append(got, d.Object+" "+d.Field)
	}
	want := []string{
		`SecurityList "resource" `,
		`InternetGateway "switched off" vcnId`,
		`NatGateway "blocked" blockTraffic`,
		`Vnic "front door" freeformTags.stale`,
		`Volume "extra" `,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
