package guides

import (
	"fmt"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// setPlace gives the sample folders the variables that say where their objects are.
func setPlace(bed *testbed.Bed, c ocisim.Console) {
	bed.Setenv("TF_VAR_compartment_id", c.CompartmentID())
	bed.Setenv("TF_VAR_availability_domain", c.AD(1))
	bed.Setenv("TF_VAR_image_id", *c.PlatformImage().Id)
}

// importScript binds the sample CD3 folder to the Small tenancy.
func importScript(c ocisim.Console) string {
	group := ocisim.Find[core.NetworkSecurityGroup](c, "web")
	return fmt.Sprintf(`
terraform import 'module.vcns["main"].oci_core_vcn.vcn' %s
terraform import 'module.subnets["main_web"].oci_core_subnet.subnet' %s
terraform import 'module.nsgs["main_web"].oci_core_network_security_group.network_security_group' %s
terraform import 'module.nsg-rules["main_web_security_rule1"].oci_core_network_security_group_security_rule.nsg_rule' %s
terraform import 'module.instances["web-1"].oci_core_instance.instance' %s
terraform import 'module.block-volumes["data"].oci_core_volume.block_volume' %s
terraform import 'module.block-volumes["data"].oci_core_volume_attachment.block_vol_instance_attachment[0]' %s
`,
		*group.VcnId,
		*ocisim.Find[core.Subnet](c, "web").Id,
		*group.Id,
		"networkSecurityGroups/"+*group.Id+"/securityRules/"+*ocisim.Under[core.SecurityRule](c, group)[0].Id,
		*ocisim.Find[core.Instance](c, "web-1").Id,
		*ocisim.Find[core.Volume](c, "data").Id,
		*ocisim.Where[core.ParavirtualizedVolumeAttachment](c)[0].Id)
}

func followFromCD3(r *reader) {
	c := r.consoleOf("dana")
	setPlace(r.Bed, c)
	r.In("old").CopySample("cd3/folder")
	old := r.In("old/ashburn")
	old.Write("import_commands.sh", importScript(c))
	// The code lacks this tag, and the pending change puts the servers' lookups off.
	ocisim.Edit(c, "web", func(s *core.Subnet) { s.FreeformTags = map[string]string{"tier": "front"} })

	r.runIn(old, "tfsync import --script . --patch fix.patch").Want(2).WantOutput("withheld")
	old.Sh("-c", "git apply fix.patch").Want(0)
	r.runIn(old, "tfsync import --script . --patch fix.patch").Want(0).WantOutput("No changes")
	r.run("tfsync adopt new --from old").Want(0).WantOutput("No changes")
	r.Sh("-c", "terraform -chdir=old/ashburn state pull >old.tfstate").Want(0)
	r.run("tfsync export out --skip-state old.tfstate").Want(0).
		WantOutput("7 filtered: managed by a state", "No changes")
}

func followTroubleshooting(r *reader) {
	old := r.In("old/ashburn")
	resizeVolume(r.consoleOf("dana"), 200)
	old.Replace("acme.auto.tfvars", `instance = "web-1"`, `instance = "web-1", size_in_gbs = 100`)
	const finding = "OCI refuses to shrink a volume"
	r.runIn(old, "tfsync explain").Want(2).WantOutput(finding)
	r.runIn(old, "tfsync explain --patch fix.patch").Want(2).WantOutput(finding, "Patch:")
	old.Terraform("plan", "-out=saved.tfplan").Want(0)
	r.runIn(old, "tfsync explain --plan saved.tfplan").Want(2).WantOutput(finding)
	old.Sh("-c", "git apply fix.patch").Want(0)
	r.runIn(old, "tfsync explain -- -target=oci_core_instance.instance").Want(2).
		WantOutput("empty-target", `module.instances["web-1"]`)
}

func followState(r *reader) {
	c := r.consoleOf("dana")
	c.Recreate(ocisim.Find[core.Instance](c, "web-1"), nil)
	r.runIn(r.In("old/ashburn"), "tfsync repair --yes").Want(0).WantOutput("2 bound")
}

func emptyShop(s *ocisim.Sim) { s.Console().Compartment("shop", "The shop") }

func followModules(r *reader) {
	shop := r.Console.In(*ocisim.Find[identity.Compartment](r.Console, "shop").Id)
	setPlace(r.Bed, shop)
	r.CopySample("modules/company")
	code := r.In("root")
	code.Init()
	code.Apply("-var-file=envs/prod.tfvars")

	ocisim.Edit(shop, "shop", func(v *core.Vcn) { v.DisplayName = new("store") })
	shop.AllowTCP(ocisim.Where[core.NetworkSecurityGroup](shop)[0], "10.0.0.0/16", 9090, "metrics")
	volume := ocisim.Where[core.Volume](shop)[0]
	volume.SizeInGBs = new(int64(200))
	shop.Save(volume)
	r.runIn(code, "tfsync sync --yes -- -var-file=envs/prod.tfvars").Want(0).WantOutput("No changes")
}

func followVariables(r *reader) {
	r.runIn(r.In("root"), "tfsync status -- -var-file=envs/prod.tfvars -var data_size=300").Want(2).
		WantOutput("pending", "300")
}
