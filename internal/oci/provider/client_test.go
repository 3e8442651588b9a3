package provider_test

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/testbed"
)

// The provider is not configured here, so it has no client with which to call anything.
func TestRealProvider(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out the tests that run the provider")
	}
	client := provider.New(provider.Config{Binary: testbed.Provider(t), Services: []string{"core"}})
	defer client.Close()
	vcn, err := client.Import(t.Context(), "oci_core_vcn", "ocid1.vcn.oc1.iad.a")
	if err != nil {
		t.Fatal(err)
	}
	t.Run("schemas", func(t *testing.T) { testSchemas(t, client) })
	t.Run("validate and plan", func(t *testing.T) { testValidateAndPlan(t, client, vcn) })
	t.Run("a crash fails no other call", func(t *testing.T) { testCrash(t, client, vcn) })
}

func testSchemas(t *testing.T, client *provider.Client) {
	block, err := client.Schema(t.Context(), "oci_core_security_list")
	if err != nil {
		t.Fatal(err)
	}
	if f := block.Fields["ingress_security_rules"]; !f.IsBlock || f.Kind != schema.Set || !f.Optional {
		t.Errorf("the rules are %+v", f)
	}
	if f := block.At(model.P("ingress_security_rules.0.icmp_options.0.type")); f.Kind != schema.Number || !f.Required {
		t.Errorf("the ICMP type is %+v", f)
	}
	if f := block.Fields["time_created"]; f.Settable() || !f.Computed {
		t.Errorf("the time of creation is %+v", f)
	}
	// Its service was not loaded.
	if _, err := client.Schema(t.Context(), "oci_dns_zone"); !errors.Is(err, provider.ErrNoSuchType) {
		t.Errorf("a DNS zone gives %v", err)
	}
}

func testValidateAndPlan(t *testing.T, client *provider.Client, vcn provider.Instance) {
	refusal, refused := errors.AsType[provider.Diagnostics](client.Validate(t.Context(), vcn, model.Object{}))
	if !refused || refusal[0].Path.String() != "compartment_id" {
		t.Errorf("a VCN with no compartment gives %+v", refusal)
	}

	vcn.State = model.P("dns_label").Set(vcn.State, "old")
	config := model.Object{"compartment_id": "ocid1.compartment.oc1..a", "dns_label": "new"}
	isLabel := func(at model.Path) bool { return at.String() == "dns_label" }
	plan, err := client.Plan(t.Context(), vcn, config, nil)
	if err != nil || !slices.ContainsFunc(plan.Changed, isLabel) || !slices.ContainsFunc(plan.Replace, isLabel) {
		t.Errorf("a new label changes %v and replaces %v: %v", plan.Changed, plan.Replace, err)
	}
	plan, err = client.Plan(t.Context(), vcn, config, []model.Ignore{{Path: model.P("dns_label")}})
	if err != nil || slices.ContainsFunc(plan.Changed, isLabel) || len(plan.Replace) > 0 {
		t.Errorf("an ignored label changes %v and replaces %v: %v", plan.Changed, plan.Replace, err)
	}
}

func testCrash(t *testing.T, client *provider.Client, vcn provider.Instance) {
	valid := model.Object{"compartment_id": "ocid1.compartment.oc1..a"}
	crashed := make(chan struct{})
	var others sync.WaitGroup
	for range 4 {
		others.Go(func() {
			// Calls are in flight before the crash and during it, and one follows it.
			for isLast := false; !isLast; {
				isLast = isClosed(crashed)
				if err := client.Validate(t.Context(), vcn, valid); err != nil {
					t.Errorf("another call failed: %v", err)
					return
				}
			}
		})
	}
	// A provider that is not configured panics on a read.
	_, err := client.Read(t.Context(), vcn)
	close(crashed)
	others.Wait()
	if !errors.Is(err, provider.ErrPanic) {
		t.Errorf("the read gives %v", err)
	}
}

func isClosed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
