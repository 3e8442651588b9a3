package ocisim

import (
	"fmt"
	"maps"
	"slices"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/identity"
)

// Links in a recording may lead to nothing, and are left so. These are the three
// things that are made up, since in OCI they always exist.

// addMissingCompartments makes up each compartment that an entry is in and that was not recorded.
func (r *Recording) addMissingCompartments(root Console) {
	missing := map[string]bool{}
	for _, e := range r.Entries {
		if id := r.compartmentOf(e); id != "" && id != r.Tenancy && r.Find(id) == nil {
			missing[id] = true
		}
	}
	for i, id := range slices.Sorted(maps.Keys(missing)) {
		name := fmt.Sprintf("unrecorded-%d", i+1)
		Add(root, &identity.Compartment{Id: &id, Name: &name, Description: &name})
	}
}

// addMissingVNICs gives each instance a primary VNIC, in a subnet that does not exist.
func (r *Recording) addMissingVNICs(root Console) {
	connected := map[string]bool{}
	for _, attachment := range r.In("vnicAttachments") {
		if vnic := r.Find(attachment.Text("vnicId")); vnic != nil && vnic.Body["isPrimary"] == true {
			connected[attachment.Text("instanceId")] = true
		}
	}
	subnet := root.OCID("subnet")
	for _, instance := range r.In("instances") {
		if connected[instance.Key] {
			continue
		}
		c := root.In(r.compartmentOf(instance))
		domain := instance.Text("availabilityDomain")
		vnic := Add(c, &core.Vnic{
			AvailabilityDomain: &domain, SubnetId: &subnet, IsPrimary: new(true), SkipSourceDestCheck: new(false),
			PrivateIp: new(address("10.255.0.0/16", 1+c.next(subnet))),
		})
		Add(c, &core.VnicAttachment{
			AvailabilityDomain: &domain, InstanceId: &instance.Key, SubnetId: &subnet,
			VnicId: vnic.Id, NicIndex: new(0),
		})
	}
}

// addMissingAddresses gives each mount target the private IPs that it names.
func (r *Recording) addMissingAddresses(root Console) {
	for _, target := range r.In("mountTargets") {
		c := root.In(r.compartmentOf(target))
		subnet := target.Text("subnetId")
		block := "10.254.0.0/16"
		if recorded := r.Find(subnet); recorded != nil {
			block = recorded.Text("cidrBlock")
		}
		ids, _ := target.Body["privateIpIds"].([]any)
		for _, id := range ids {
			if id, _ := id.(string); r.Find(id) == nil {
				Add(c, &core.PrivateIp{
					Id: &id, SubnetId: &subnet, VnicId: new(c.OCID("vnic")), IsPrimary: new(true),
					IpAddress: new(address(block, 100+c.next("mount target address"))),
				})
			}
		}
	}
}
