package bench_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/tfsync/tfsync/internal/testbed"
)

type inputs = map[string]any

// applicationSize is how many resources addApplication asks for.
const applicationSize = 20

// addApplication adds to the inputs of the folder in CD3's style a network with its servers.
func addApplication(all map[string]inputs, n int) {
	name := fmt.Sprint("app", n)
	all["vcns"][name] = inputs{"display_name": name, "cidr_blocks": []string{"10.0.0.0/16"}}
	all["nsgs"][name] = inputs{"vcn_id": name, "display_name": name}
	all["policies"][name] = inputs{
		"name": name, "policy_description": name,
		"policy_statements": []string{"Allow group " + name + " to read all-resources in compartment shop"},
	}
	ports := func(port int) inputs {
		return inputs{"tcp": []inputs{{"destination_port_range_min": port, "destination_port_range_max": port}}}
	}
	all["seclists"][name] = inputs{
		"vcn_id": name, "display_name": name,
		"ingress_sec_rules": []inputs{{"protocol": "6", "source": "10.0.0.0/16", "options": ports(22)}},
	}
	for i := range 6 {
		all["nsg_rules"][fmt.Sprint(name, "_rule", i)] = inputs{
			"nsg_id": name, "direction": "INGRESS", "protocol": "6",
			"source": "10.0.0.0/16", "source_type": "CIDR_BLOCK", "options": ports(8000 + i),
		}
	}
	for i := range 2 {
		part := fmt.Sprint(name, "-", i)
		cidr := fmt.Sprintf("10.0.%d.0/24", i)
		all["subnets"][part] = inputs{"vcn_id": name, "display_name": part, "cidr_block": cidr}
		for _, server := range []string{part + "a", part + "b"} {
			all["instances"][server] = inputs{
				"display_name": server, "subnet_id": part, "nsg_ids": []string{name},
				"shape": "VM.Standard.E4.Flex", "ocpus": 1,
			}
		}
		all["blockvolumes"][part] = inputs{"display_name": part, "size_in_gbs": 50, "attach_to_instance": part + "a"}
	}
}

// appliedModules builds a folder in CD3's style, with one module instance for each object.
func appliedModules(b *testing.B, size int) *testbed.Bed {
	top := testbed.New(b, nil)
	shop := top.Console.Compartment("shop", "The shop")
	top.CopySample("modules/cd3")
	bed := top.In("root")
	bed.Sh("-c", "rm *.auto.tfvars").Want(0)
	bed.Setenv("TF_VAR_compartment_id", shop.CompartmentID())
	bed.Setenv("TF_VAR_availability_domain", shop.AD(1))
	bed.Setenv("TF_VAR_image_id", *shop.PlatformImage().Id)

	all := map[string]inputs{}
	variables := []string{"vcns", "subnets", "seclists", "nsgs", "nsg_rules", "instances", "blockvolumes", "policies"}
	for _, variable := range variables {
		all[variable] = inputs{}
	}
	for n := range size / applicationSize {
		addApplication(all, n)
	}
	text, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		b.Fatal(err)
	}
	bed.Write("terraform.tfvars.json", string(text))
	bed.Init()
	bed.Apply()
	return bed
}

// BenchmarkModules times status and sync in code that tfsync did not write.
func BenchmarkModules(b *testing.B) {
	eachBed(b, appliedModules, func(m *meter, size int) {
		m.plan(size)
		m.tfsync("first-status", 0, "status")
		m.bed.Tfsync("sync", "--yes", "--no-verify").Want(0)
		tagServers(m.bed.Console, 10)
		m.tfsync("status", 2, "status")
		m.tfsync("sync", 0, "sync", "--yes")
		m.against("plan", "first-status", "status", "sync")
	})
}
