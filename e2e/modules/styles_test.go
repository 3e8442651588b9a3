package modules

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestConsoleChangesGoToTheInputs(t *testing.T) {
	t.Parallel()
	for style, want := range map[string][]string{
		"cd3": {
			`ocpus = "4" # enough outside the sales`, `"Bastion" = "ENABLED"`,
			`private_ip = "10.0.1.99" # in the firewall's list`,
			`shop_web_security_rule4 = { nsg_id = "shop_web"`, `destination_port_range_max = "9090"`,
			"# The load balancer's way in.",
			"####ADD_NEW_INGRESS_SEC_RULES", "size_in_gbs = 200",
		},
		"zone": {
			`"default_shape": "VM.Standard.E4.Flex"`, `"shape": "VM.Standard.E5.Flex"`,
			`"volume_size": 200`, `"enabled": true`,
			`"description": "metrics", "protocol": "TCP"`,
			"# no secrets there - Allow group Operators to use instances", "!made-by",
		},
		"company": {
			"data_size = 200 # GB", `variable "data_size" { default = 10 }`, `common_tags = { company = "acme" }`,
			`["read all-resources", "use instances"]`, `{ name = "metrics", port = 9090 }`,
			"{ Bastion = true }", "ocpus = 4",
		},
	} {
		t.Run(style, func(t *testing.T) {
			t.Parallel()
			e := built(t, style)
			e.wantUnchanged(".", func() {
				e.run("status").Want(0).WantOutput("Tenancy, code and state agree.")
				e.changeInConsole()
				wantKinds := map[string]int{"changed": 6, "new": 1, "deleted": 2, "recreated": 1}
				if diff := cmp.Diff(wantKinds, e.status().kinds()); diff != "" {
					t.Error(diff, e.run("status"))
				}
			})
			e.wantUnchanged("modules", func() { e.run("sync", "--yes").Want(0) })
			e.WantEmptyPlan(e.planFlags...)
			e.wantInputs(append(want, "!batch", "!8080", "!.oc1.", "store", "ana", "front", "Ops.Team",
				"10.0.8.0/24", "5432")...)
			e.wantUnchanged(".", func() {
				e.run("sync", "--yes").Want(0).WantOutput("Files: unchanged.")
				e.run("status", "--no-verify").Want(0).WantOutput("Tenancy, code and state agree.")
			})
		})
	}
}
