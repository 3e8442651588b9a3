package ocisim

import (
	"cmp"
	"fmt"

	"github.com/oracle/oci-go-sdk/v65/core"
)

// nextAddress takes a subnet's next free address. The first two are OCI's own.
func (c Console) nextAddress(subnet *core.Subnet) *string {
	return new(address(*subnet.CidrBlock, 1+c.next(*subnet.Id)))
}

// createVNIC adds a VNIC and its primary private IP.
func (c Console) createVNIC(subnet *core.Subnet, vnic *core.Vnic) *core.Vnic {
	n := c.next("mac address")
	vnic.SubnetId = subnet.Id
	vnic.MacAddress = new(fmt.Sprintf("02:00:17:00:%02X:%02X", n>>8&255, n&255))
	vnic.SkipSourceDestCheck = cmp.Or(vnic.SkipSourceDestCheck, new(false))
	if vnic.PrivateIp == nil {
		vnic.PrivateIp = c.nextAddress(subnet)
	}
	// A VNIC lives in its subnet's compartment, not its owner's.
	c = c.Beside(subnet)
	Add(c, vnic)
	c.addPrivateIP(vnic, &core.PrivateIp{
		DisplayName: vnic.DisplayName, HostnameLabel: vnic.HostnameLabel, IpAddress: vnic.PrivateIp,
		IsPrimary: new(true),
	})
	return vnic
}

func (c Console) addPrivateIP(vnic *core.Vnic, ip *core.PrivateIp) *core.PrivateIp {
	ip.VnicId = vnic.Id
	ip.SubnetId = vnic.SubnetId
	ip.AvailabilityDomain = vnic.AvailabilityDomain
	ip.IpState = "ASSIGNED"
	ip.Lifetime = "EPHEMERAL"
	return Add(c.Beside(vnic), ip)
}

// deleteVNIC removes a VNIC with its private IPs. Reserved public IPs are released.
func (c Console) deleteVNIC(vnic *core.Vnic) {
	for _, ip := range Where[core.PrivateIp](c, "vnicId", *vnic.Id) {
		for _, public := range Where[core.PublicIp](c, "privateIpId", *ip.Id) {
			if public.Lifetime == "EPHEMERAL" {
				c.Delete(public)
				continue
			}
			assign(public, nil)
			c.Save(public)
		}
		c.Delete(ip)
	}
	c.Delete(vnic)
}

// PrimaryIP returns the private IP that came with a VNIC.
func (c Console) PrimaryIP(vnic *core.Vnic) *core.PrivateIp {
	return Where[core.PrivateIp](c, "vnicId", *vnic.Id, "ipAddress", *vnic.PrivateIp)[0]
}

// AddSecondaryIP gives a VNIC another private address.
func (c Console) AddSecondaryIP(vnic *core.Vnic, name string) *core.PrivateIp {
	subnet := Find[core.Subnet](c, *vnic.SubnetId)
	return c.addPrivateIP(vnic, &core.PrivateIp{
		DisplayName: &name, IpAddress: c.nextAddress(subnet), IsPrimary: new(false),
	})
}

// ReservePublicIP creates a reserved public IP, and assigns it unless the private IP is nil.
func (c Console) ReservePublicIP(name string, to *core.PrivateIp) *core.PublicIp {
	return c.addPublicIP(&core.PublicIp{DisplayName: &name, Lifetime: "RESERVED", Scope: "REGION"}, to)
}

func (c Console) addPublicIP(ip *core.PublicIp, to *core.PrivateIp) *core.PublicIp {
	ip.IpAddress = c.publicAddress()
	if to != nil {
		assign(ip, to.Id)
		if *to.IsPrimary {
			Edit(c, *to.VnicId, func(vnic *core.Vnic) { vnic.PublicIp = ip.IpAddress })
		}
	}
	return Add(c, ip)
}

// assign points a public IP at a private one, or with nil at nothing.
func assign(ip *core.PublicIp, privateIPID *string) {
	ip.PrivateIpId = privateIPID
	ip.AssignedEntityId = privateIPID
	ip.AssignedEntityType = "PRIVATE_IP"
	ip.LifecycleState = "ASSIGNED"
	if privateIPID == nil {
		ip.AssignedEntityType = ""
		ip.LifecycleState = "AVAILABLE"
	}
}
