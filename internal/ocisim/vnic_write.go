package ocisim

import (
	"cmp"
	"net/netip"

	"github.com/oracle/oci-go-sdk/v65/core"
)

func addressWrites() []writable {
	return []writable{
		{
			model: core.Vnic{}, update: forms{core.UpdateVnicDetails{}}, updated: does(copyHostnameToPrimaryIP),
			parts: []related{pointingAt(core.PrivateIp{}, "vnicId")},
		},
		{
			model: core.PrivateIp{}, prepare: checks(preparePrivateIP), deleting: checks(mustBeSecondary),
			create: forms{core.CreatePrivateIpDetails{}}, update: forms{core.UpdatePrivateIpDetails{}},
			defaults: core.PrivateIp{IsPrimary: new(false), IpState: "ASSIGNED", Lifetime: "EPHEMERAL"},
			parts:    []related{pointingAt(core.PublicIp{}, "privateIpId", "lifetime", "EPHEMERAL")},
			deleted:  func(w *write) { w.releasePublicIPs(w.object.ID()) },
		},
		{
			model: core.PublicIp{}, prepare: checks(preparePublicIP),
			create: forms{core.CreatePublicIpDetails{}}, update: forms{core.UpdatePublicIpDetails{}},
			created: does(showOnVNIC), updated: does(showOnVNIC), deleted: does(showOnVNIC),
			more: []operation{
				publicIPBy("IpAddress", core.GetPublicIpByIpAddressDetails{}),
				publicIPBy("PrivateIpId", core.GetPublicIpByPrivateIpIdDetails{}),
			},
		},
	}
}

// freeAddress picks an address in a subnet. OCI picks any; this counts down from
// the top, away from the addresses that fixtures use and code may ask for later.
func (w *write) freeAddress(subnet *core.Subnet) *string {
	size := 1 << (32 - netip.MustParsePrefix(*subnet.CidrBlock).Bits())
	for {
		n := size - 1 - w.next("free address in "+*subnet.Id)
		if n < 2 {
			panic("the subnet " + *subnet.DisplayName + " is full")
		}
		if ip := address(*subnet.CidrBlock, n); w.checkAddress(subnet, &ip) == nil {
			return &ip
		}
	}
}

// checkAddress wants an address, if one is asked for, to be in the subnet and free.
func (w *write) checkAddress(subnet *core.Subnet, ip *string) error {
	if subnet == nil {
		return missing("subnetId")
	}
	if ip == nil {
		return nil
	}
	parsed, _ := netip.ParseAddr(*ip)
	inside := false
	for _, block := range subnet.Ipv4CidrBlocks {
		if netip.MustParsePrefix(block).Contains(parsed) {
			inside = true
		}
	}
	if !inside {
		return invalid("%s is not in the subnet %q", *ip, *subnet.DisplayName)
	}
	if len(Where[core.PrivateIp](w.Console, "subnetId", *subnet.Id, "ipAddress", *ip)) > 0 {
		return conflict("%s is taken in the subnet %q", *ip, *subnet.DisplayName)
	}
	return nil
}

// addVNIC adds a VNIC at its own address, or at a free one.
func (w *write) addVNIC(subnet *core.Subnet, vnic *core.Vnic) *core.Vnic {
	if vnic.PrivateIp == nil {
		vnic.PrivateIp = w.freeAddress(subnet)
	}
	vnic.IsPrimary = cmp.Or(vnic.IsPrimary, new(true))
	return w.createVNIC(subnet, vnic)
}

// copyHostnameToPrimaryIP gives a VNIC's host name to its primary private IP, where it belongs.
func copyHostnameToPrimaryIP(w *write, vnic *core.Vnic) {
	ip := w.PrimaryIP(vnic)
	ip.HostnameLabel = vnic.HostnameLabel
	w.Save(ip)
}

func preparePrivateIP(w *write, ip *core.PrivateIp) error {
	if vnic := linked[core.Vnic](w, ip.VnicId); vnic != nil {
		ip.SubnetId = vnic.SubnetId
		ip.AvailabilityDomain = vnic.AvailabilityDomain
	}
	if !w.isNew() {
		return nil
	}
	if vlan := linked[core.Vlan](w, ip.VlanId); vlan != nil {
		w.compartment = *vlan.CompartmentId
		return nil
	}
	subnet := linked[core.Subnet](w, ip.SubnetId)
	if err := w.checkAddress(subnet, ip.IpAddress); err != nil {
		return err
	}
	w.compartment = *subnet.CompartmentId
	if ip.IpAddress == nil {
		ip.IpAddress = w.freeAddress(subnet)
	}
	return nil
}

func mustBeSecondary(_ *write, ip *core.PrivateIp) error {
	if ip.IsPrimary != nil && *ip.IsPrimary {
		return conflict("a primary private IP goes only with its VNIC")
	}
	return nil
}

func preparePublicIP(w *write, ip *core.PublicIp) error {
	if w.isNew() {
		ip.IpAddress = w.publicAddress()
		ip.Scope = "REGION"
	} else if _, given := w.body["privateIpId"]; !given {
		return nil
	}
	to := linked[core.PrivateIp](w, ip.PrivateIpId)
	if to == nil && ip.Lifetime == "EPHEMERAL" {
		return missing("an ephemeral public IP's privateIpId")
	}
	if to == nil {
		assign(ip, nil)
		return nil
	}
	if subnet := linked[core.Subnet](w, to.SubnetId); subnet != nil && *subnet.ProhibitPublicIpOnVnic {
		return invalid("the subnet %q allows no public IPs", *subnet.DisplayName)
	}
	for _, other := range pointingAt(core.PublicIp{}, "privateIpId")(w, w.objectOf(to)) {
		if other != w.object {
			return conflict("the private IP %s has a public IP already", *to.IpAddress)
		}
	}
	if ip.Lifetime == "EPHEMERAL" {
		ip.Scope = "AVAILABILITY_DOMAIN"
		ip.AvailabilityDomain = to.AvailabilityDomain
	}
	assign(ip, to.Id)
	return nil
}

// showOnVNIC keeps a VNIC's publicIp true after a change to a public IP.
func showOnVNIC(w *write, ip *core.PublicIp) {
	for _, vnic := range Where[core.Vnic](w.Console, "publicIp", *ip.IpAddress) {
		vnic.PublicIp = nil
		w.Save(vnic)
	}
	to := linked[core.PrivateIp](w, ip.PrivateIpId)
	if to == nil || !*to.IsPrimary || w.byID(*ip.Id) == nil {
		return
	}
	if vnic := linked[core.Vnic](w, to.VnicId); vnic != nil {
		vnic.PublicIp = ip.IpAddress
		w.Save(vnic)
	}
}

// releasePublicIPs returns the reserved addresses of something deleted to their pool.
func (w *write) releasePublicIPs(entityID string) {
	for _, ip := range Where[core.PublicIp](w.Console, "assignedEntityId", entityID) {
		assign(ip, nil)
		w.Save(ip)
	}
}

// publicIPBy serves a read that is sent as a POST, and that only an apply makes.
func publicIPBy(by string, body any) operation {
	name := lowerFirst(by)
	find := func(w *write) error {
		found := Where[core.PublicIp](w.Console, name, w.body.text(name))
		if len(found) == 0 {
			return absent("no public IP has that %s", name)
		}
		w.result = found[0]
		return nil
	}
	return operation{name: "GetPublicIpBy" + by, route: "POST /actions/getBy" + by, body: forms{body}, run: find}
}
