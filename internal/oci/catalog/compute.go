package catalog

import (
	"cmp"
	"errors"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// servers finds instances and what is attached to them.
type servers struct {
	*shared
	attachments, privateIPs *List
	getVNIC, getBootVolume  Call
	clusters                computeClusters
}

func computeTypes(l *shared) []*Type {
	type sdk = core.VirtualNetworkClient
	vn := core.NewVirtualNetworkClientWithConfigurationProvider
	compute := core.NewComputeClientWithConfigurationProvider
	block := core.NewBlockstorageClientWithConfigurationProvider
	listAttachments := call(compute, core.ComputeClient.ListVnicAttachments, "CompartmentId={compartmentId}")
	c := servers{
		shared:        l,
		clusters:      newComputeClusters(l.instances),
		attachments:   under(l.instances, listAttachments).by("instanceId", "id"),
		getVNIC:       call(vn, sdk.GetVnic, "VnicId={vnicId}"),
		getBootVolume: call(block, core.BlockstorageClient.GetBootVolume, "BootVolumeId={bootVolumeId}"),
	}
	// By way of the attachments, since the subnets may lie outside the scope.
	onServers := func() *List {
		return under(c.attachments, call(vn, sdk.ListPrivateIps, "SubnetId={subnetId}")).by("vnicId", "vnicId").
			when(func(_ Scan, attachment *Item) bool { return attachment.Text("subnetId") != "" })
	}
	c.privateIPs = onServers()
	// A subnet also has the addresses of services, and reserved ones that wait for a VNIC.
	inSubnets := under(l.subnets, call(vn, sdk.ListPrivateIps, "SubnetId={id}"))
	inVLANs := under(l.vlans, call(vn, sdk.ListPrivateIps, "VlanId={id}"))

	return []*Type{{
		Name:         "oci_core_instance",
		List:         l.instances,
		IncompleteIn: []string{"PROVISIONING"},
		// These are the boot volume's.
		Volatile:  volatileVolumeFields(),
		Owner:     func(s Scan, o *Object) string { return l.instanceOwner(s, o.Item) },
		AlsoRead:  c.instanceParts,
		CheckRead: checkInstanceRead,
		// The API takes OCPUs or vCPUs, not both.
		Drop:    []string{"state", "shape_config.vcpus"},
		Exposes: []string{"boot_volume_id"},
		Adjust:  adjustInstance,
	}, {
		Name:         "oci_core_vnic_attachment",
		List:         c.attachments,
		IncompleteIn: []string{"ATTACHING"},
		KnownBy:      []string{"instance_id", "create_vnic_details.0.subnet_id|create_vnic_details.0.vlan_id"},
		Within:       "{instanceId}",
		Describe:     c.describeAttachment,
		Owner:        c.attachmentOwner,
		AlsoRead:     c.attachedVNIC,
		CheckRead: func(_ *Object, state model.Object) error {
			return unreadIf(len(model.List(state, "create_vnic_details")) == 0, "its VNIC")
		},
		Exposes: []string{"vnic_id"},
		Adjust:  adjustVNIC,
	}, {
		Name:    "oci_core_private_ip",
		List:    onServers().also(inSubnets, inVLANs),
		KnownBy: []string{"vnic_id|vlan_id", "ip_address"},
		Within:  "{vnicId}",
		Owner:   c.privateIPOwner,
		Adjust: func(d *Draft) {
			// The subnet is the VNIC's; the API takes only one of them.
			if d.Config["vnic_id"] != nil || d.Config["vlan_id"] != nil {
				d.Set("subnet_id", nil)
			}
		},
	}, {
		Name: "oci_core_public_ip",
		List: publicIPs(l, inSubnets),
		// The provider takes this step on the way to AVAILABLE for a deletion.
		IncompleteIn: []string{"UNASSIGNED"},
		Owner: func(_ Scan, o *Object) string {
			return ownedIf(o.Text("lifetime") == "EPHEMERAL", ephemeralOwner)
		},
		AlsoRead: c.noteBalancer,
		Adjust: func(d *Draft) {
			if d.Object.Facts[onBalancerFact] == true {
				d.Set("private_ip_id", nil)
				d.IgnoreChanges(model.P("private_ip_id"), "the load balancer that names this address owns it")
			}
		},
		UnlinkInCycle: []string{"private_ip_id"},
	}}
}

func (c servers) describeAttachment(s Scan, o *Object) []string {
	vnic := cmp.Or(model.Text(s.Try(c.getVNIC, o.Item), "displayName"), o.Name)
	return []string{nameOf(s, c.instances, o.Within), vnic}
}

// attachmentOwner leaves the user only the secondary VNICs of their own servers.
func (c servers) attachmentOwner(s Scan, o *Object) string {
	if owner := c.partOwner(s, o.Within); owner != "" {
		return owner
	}
	if o.Text("vnicId") == "" {
		return ownedIf(o.Parent.Text("lifecycleState") == "PROVISIONING", "its instance")
	}
	return ownedIf(s.Get(c.getVNIC, o.Item)["isPrimary"] == true, "its instance")
}

func (c servers) attachedVNIC(s Scan, o *Object) []any {
	vnic := s.Get(c.getVNIC, o.Item)
	return append([]any{vnic}, c.noteReservedIP(s, o, vnic)...)
}

func (c servers) privateIPOwner(s Scan, o *Object) string {
	attachment := first(s.Where(c.attachments, "vnicId", o.Text("vnicId")))
	switch {
	case o.True("isPrimary"):
		return "its VNIC"
	case o.Text("vnicId") == "":
		return ownedIf(c.isApplianceIP(s, o.ID), "a VMware SDDC")
	case attachment == nil:
		return "the service or unlisted server whose VNIC it is on"
	}
	return c.partOwner(s, attachment.Text("instanceId"))
}

const ephemeralOwner = "what it is assigned to"

// publicIPs lists the reserved addresses, and the ephemeral ones. Those lie in the compartment of their NAT gateway
// or private IP, so only such places get a call.
func publicIPs(l *shared, privateIPs *List) *List {
	list := func(args ...string) Call {
		return call(core.NewVirtualNetworkClientWithConfigurationProvider,
			core.VirtualNetworkClient.ListPublicIps, args...)
	}
	const beside, ephemeral = "CompartmentId={compartmentId}", "Lifetime=EPHEMERAL"
	onGateways := under(l.natGateways, list(beside, ephemeral, "Scope=REGION")).by("assignedEntityId", "id")
	inDomain := list(beside, ephemeral, "Scope=AVAILABILITY_DOMAIN", "AvailabilityDomain={availabilityDomain}")
	onVNICs := under(privateIPs, inDomain).by("assignedEntityId", "id").
		when(func(_ Scan, ip *Item) bool { return ip.True("isPrimary") && ip.Text("availabilityDomain") != "" })
	return inCompartments(l.reservedIPs.Call).also(onGateways, onVNICs)
}

// The keys of Object.Facts for a reserved IP, whose link only one side may write, and for a boot volume.
const (
	hasBootVolumeFact = "has boot volume"
	reservedIPFact    = "has reserved IP"
	onBalancerFact    = "on a load balancer"
	bootKeyFact       = "boot volume's key"
)

// noteReservedIP records that a VNIC's public address is a resource of its own.
// It returns what that adds to the fingerprint.
func (c servers) noteReservedIP(s Scan, o *Object, vnic client.Doc) []any {
	address := model.Text(vnic, "publicIp")
	if address == "" || len(s.Where(c.reservedIPs, "ipAddress", address)) == 0 {
		return nil
	}
	o.Facts[reservedIPFact] = true
	return []any{reservedIPFact}
}

// noteBalancer records that a load balancer took a reserved IP, and so assigned it.
func (c servers) noteBalancer(s Scan, o *Object) []any {
	if o.Text("lifetime") != "RESERVED" || o.Text("privateIpId") == "" {
		return nil
	}
	for _, balancers := range []*List{c.loadBalancers, c.networkLoadBalancers} {
		s.Want(balancers, o.Compartment)
		if len(s.Where(balancers, "ipAddresses.*.reservedIp.id", o.ID)) > 0 {
			o.Facts[onBalancerFact] = true
			return []any{onBalancerFact}
		}
	}
	return nil
}

// instanceParts finds the primary VNIC and the boot volume, which the provider
// reads as part of an instance.
func (c servers) instanceParts(s Scan, o *Object) []any {
	var parts []any
	s.Want(c.bootAttachments, o.Compartment)
	for _, attachment := range s.Where(c.attachments, "instanceId", o.ID) {
		if vnic := s.Try(c.getVNIC, attachment); vnic["isPrimary"] == true {
			parts = append(parts, vnic)
			parts = append(parts, c.noteReservedIP(s, o, vnic)...)
			o.Exposes[model.PrimaryVNIC] = attachment.Text("vnicId")
		}
	}
	for _, ip := range s.Where(c.privateIPs, "vnicId", o.Exposes[model.PrimaryVNIC]) {
		if ip.True("isPrimary") {
			o.Exposes[model.PrimaryIP] = ip.Text("id")
		}
	}
	if attachment := first(s.Where(c.bootAttachments, "instanceId", o.ID)); attachment != nil {
		parts = append(parts, c.bootVolumeParts(s, o, attachment)...)
	}
	nameImage(s, o.Text("sourceDetails.imageId"))
	return append(parts, c.clusters.noteMembership(s, o)...)
}

func (c servers) bootVolumeParts(s Scan, o *Object, attachment *Item) []any {
	id := attachment.Text("bootVolumeId")
	o.Exposes["boot_volume_id"] = id
	// The provider takes the first attachment listed, even that of a volume that was replaced and is gone.
	o.Facts[hasBootVolumeFact] = len(s.History(c.bootAttachments, "instanceId", o.ID)) == 1
	var volume client.Doc
	if listed := first(s.Where(c.bootVolumes, "id", id)); listed != nil {
		volume = listed.Doc
	} else {
		volume = s.Try(c.getBootVolume, attachment)
	}
	key := model.Text(volume, "kmsKeyId")
	if key == "" {
		return []any{volume}
	}
	o.Facts[bootKeyFact] = key
	return []any{volume, key}
}

// nameImage lets an image's variable be named after it. Images get deleted, and
// then the variable is named after its user.
func nameImage(s Scan, id string) {
	if id != "" {
		get := call(core.NewComputeClientWithConfigurationProvider, core.ComputeClient.GetImage, "ImageId={id}")
		s.Name(id, model.Text(s.Try(get, &Item{Doc: client.Doc{"id": id}}), "displayName"))
	}
}

func checkInstanceRead(o *Object, state model.Object) error {
	fromImage := model.Text(state, "source_details.0.source_type") == "image"
	lacksSize := fromImage && model.Text(state, "source_details.0.boot_volume_size_in_gbs") == ""
	lacksVolume := model.Text(state, "boot_volume_id") == "" || lacksSize
	return errors.Join(
		unreadIf(len(model.List(state, "create_vnic_details")) == 0, "its primary VNIC"),
		unreadIf(o.Facts[hasBootVolumeFact] == true && lacksVolume, "its boot volume"),
	)
}

func adjustInstance(d *Draft) {
	seedComputeCluster(d)
	adjustVNIC(d)
	adjustBootSource(d)
	// At launch OCI refuses the option unless this says the same.
	if model.Get(d.State, "launch_options.0.is_pv_encryption_in_transit_enabled") == true {
		d.SeedForCreation("is_pv_encryption_in_transit_enabled", true)
	}
	d.OmitZeros("shape_config.nvmes", "shape_config.local_volume_size_in_gbs")
	d.OmitZeros("platform_config.percentage_of_cores_enabled")
	// State holds the switches of bare metal as false for a virtual machine.
	if strings.HasSuffix(model.Text(d.State, "platform_config.0.type"), "_VM") {
		d.Omit("platform_config.are_virtual_instructions_enabled", false)
		d.Omit("platform_config.is_access_control_service_enabled", false)
		d.Omit("platform_config.is_input_output_memory_management_unit_enabled", false)
	}
	// Where it saw no boot volume, the provider makes the performance up.
	if model.Text(d.State, "source_details.0.boot_volume_size_in_gbs") == "" && d.Config["source_details"] != nil {
		d.Set("source_details.0.boot_volume_vpus_per_gb", nil)
	}
}

func adjustBootSource(d *Draft) {
	switch key := d.Object.Facts[bootKeyFact]; model.Text(d.State, "source_details.0.source_type") {
	case "bootVolume":
		// The volume is a resource of its own, which the server's replacement needs.
		d.SeedForCreation("preserve_boot_volume", true)
	case "image":
		// The key is the volume's, and the provider looks for it only in the server.
		const at = "source_details.0.kms_key_id"
		read := model.Text(d.State, at)
		if key == nil || key == read {
			return
		}
		d.SeedForOwnCode(at, key)
		if read != "" {
			d.IgnoreChanges(model.P(at), "the provider reads the key that the volume had at launch")
		}
	}
}

// adjustVNIC leaves out the switches that only count at launch: the provider
// reads them as false whatever they were, and a change replaces the server.
func adjustVNIC(d *Draft) {
	d.Omit("create_vnic_details.assign_ipv6ip", false)
	d.Omit("create_vnic_details.assign_private_dns_record", false)
	// A VNIC has one public address, so an ephemeral one would keep the reserved one out.
	if d.Object.Facts[reservedIPFact] == true {
		d.SeedForCreation("create_vnic_details.0.assign_public_ip", "false")
	}
}
