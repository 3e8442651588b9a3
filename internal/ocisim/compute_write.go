package ocisim

import (
	"cmp"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
)

func computeWrites() []writable {
	no := new(false)
	attachments := []related{
		pointingAt(core.VnicAttachment{}, "instanceId"),
		pointingAt(core.BootVolumeAttachment{}, "instanceId"),
		pointingAt(core.ParavirtualizedVolumeAttachment{}, "instanceId"),
	}
	return []writable{
		{
			model: core.Instance{}, prepare: checks(prepareInstance), created: does(completeInstance),
			create: forms{core.LaunchInstanceDetails{}}, update: forms{core.UpdateInstanceDetails{}},
			defaults: core.Instance{
				FaultDomain:             new("FAULT-DOMAIN-1"),
				LaunchMode:              "PARAVIRTUALIZED",
				SecurityAttributesState: "STABLE",
				LaunchOptions: &core.LaunchOptions{
					BootVolumeType: "PARAVIRTUALIZED", Firmware: "UEFI_64", NetworkType: "PARAVIRTUALIZED",
					RemoteDataVolumeType: "PARAVIRTUALIZED", IsConsistentVolumeNamingEnabled: new(true),
				},
				InstanceOptions:    &core.InstanceOptions{AreLegacyImdsEndpointsDisabled: no},
				AvailabilityConfig: &core.InstanceAvailabilityConfig{RecoveryAction: "RESTORE_INSTANCE"},
				AgentConfig:        Plugins(),
				Metadata:           map[string]string{},
				ExtendedMetadata:   map[string]any{},
			},
			parts: append(attachments, bootVolumeUnlessPreserved), followers: attachments,
			more: []operation{{name: "InstanceAction", route: "POST /{key}", run: switchPower}},
		},
		{
			model: core.VnicAttachment{}, create: forms{core.AttachVnicDetails{}},
			defaults: core.VnicAttachment{NicIndex: new(0)}, parts: []related{namedBy("vnicId")},
			prepare: checks(prepareVNICAttachment), created: does(createAttachedVNIC),
		},
		{
			model: core.DedicatedVmHost{}, held: true,
			defaults: core.DedicatedVmHost{FaultDomain: new("FAULT-DOMAIN-1")},
			create:   forms{core.CreateDedicatedVmHostDetails{}},
			update:   forms{core.UpdateDedicatedVmHostDetails{}},
		},
	}
}

func bootVolumeUnlessPreserved(w *write, instance *Object) []*Object {
	if w.request.Query.Get("preserveBootVolume") == "true" {
		return nil
	}
	return pointingAt(core.BootVolumeAttachment{}, "instanceId").then(namedBy("bootVolumeId"))(w, instance)
}

func switchPower(w *write) error {
	switch action := w.request.Query.Get("action"); action {
	case "STOP", "SOFTSTOP":
		return w.change(tree{stateField: "STOPPED"})
	case "START", "RESET", "SOFTRESET":
		return w.change(tree{stateField: "RUNNING"})
	default:
		return invalid("the action %q is unknown, or not simulated", action)
	}
}

func prepareInstance(w *write, instance *core.Instance) error {
	if instance.Shape == nil {
		return missing("shape")
	}
	if err := sizeInstance(w, instance); err != nil {
		return err
	}
	if !w.isNew() {
		return checkInstanceUpdate(w, instance)
	}
	launch := w.form.(*core.LaunchInstanceDetails)
	instance.Region = new(strings.ToLower(regionKey(w.region)))
	// At launch only the top-level field turns encryption on. That in launchOptions is for updates.
	encrypted := cmp.Or(launch.IsPvEncryptionInTransitEnabled, new(false))
	if option := w.body.get("launchOptions.isPvEncryptionInTransitEnabled"); option != nil && option != *encrypted {
		return invalid("Overriding PvEncryptionInTransitEnabled in LaunchOptions is not supported")
	}
	instance.LaunchOptions.IsPvEncryptionInTransitEnabled = encrypted
	if len(launch.LaunchVolumeAttachments) > 0 {
		return notSimulated("launchVolumeAttachments")
	}
	if err := chooseSource(w, instance); err != nil {
		return err
	}
	return w.checkVNIC(primaryVNICForm(launch))
}

// sizeInstance works out what follows from a shape's OCPUs.
func sizeInstance(w *write, instance *core.Instance) error {
	if instance.ShapeConfig == nil && strings.HasSuffix(*instance.Shape, ".Flex") {
		return missing("a flexible shape's shapeConfig")
	}
	if !w.isNew() && w.body["shapeConfig"] == nil {
		return nil
	}
	config := cmp.Or(instance.ShapeConfig, &core.InstanceShapeConfig{})
	if w.body.get("shapeConfig.ocpus") == nil && w.body.get("shapeConfig.vcpus") != nil {
		config.Ocpus = new(float32(*config.Vcpus) / 2)
	}
	config.Ocpus = cmp.Or(config.Ocpus, new(float32(1)))
	config.MemoryInGBs = cmp.Or(config.MemoryInGBs, new(16**config.Ocpus))
	config.Vcpus = new(2 * int(*config.Ocpus))
	config.NetworkingBandwidthInGbps = config.Ocpus
	config.MaxVnicAttachments = new(2)
	config.Gpus = new(0)
	config.LocalDisks = new(0)
	config.ProcessorDescription = new("2.55 GHz AMD EPYC 7J13")
	instance.ShapeConfig = config
	return nil
}

func checkInstanceUpdate(w *write, instance *core.Instance) error {
	if w.body["sourceDetails"] != nil {
		return notSimulated("the replacement of a boot volume")
	}
	for _, key := range []string{"user_data", "ssh_authorized_keys"} {
		if instance.Metadata[key] != w.old.(*core.Instance).Metadata[key] {
			return invalid("the metadata %s cannot change after launch", key)
		}
	}
	return nil
}

func chooseSource(w *write, instance *core.Instance) error {
	switch source := instance.SourceDetails.(type) {
	case core.InstanceSourceViaBootVolumeDetails:
		boot := linked[core.BootVolume](w, source.BootVolumeId)
		if len(Where[core.BootVolumeAttachment](w.Console, "bootVolumeId", *boot.Id)) > 0 {
			return conflict("the boot volume %q is attached already", *boot.DisplayName)
		}
		instance.ImageId = boot.ImageId
		return sameDomain(boot.AvailabilityDomain, instance.AvailabilityDomain)
	case core.InstanceSourceViaImageDetails:
		instance.ImageId = source.ImageId
	}
	if instance.ImageId == nil {
		return missing("sourceDetails")
	}
	// The size and speed asked for show only on the boot volume.
	source := core.InstanceSourceViaImageDetails{ImageId: instance.ImageId}
	if key := w.body.text("sourceDetails.kmsKeyId"); key != "" {
		source.KmsKeyId = &key
	}
	instance.SourceDetails = source
	return nil
}

func sameDomain(volume, instance *string) error {
	if !strings.EqualFold(*volume, *instance) {
		return invalid("the volume is in %s, and the instance in %s", *volume, *instance)
	}
	return nil
}

func primaryVNICForm(launch *core.LaunchInstanceDetails) *core.CreateVnicDetails {
	form := *cmp.Or(launch.CreateVnicDetails, &core.CreateVnicDetails{})
	form.SubnetId = cmp.Or(form.SubnetId, launch.SubnetId)
	form.HostnameLabel = cmp.Or(form.HostnameLabel, launch.HostnameLabel)
	return &form
}

func (w *write) checkVNIC(form *core.CreateVnicDetails) error {
	if form.VlanId != nil {
		return notSimulated("a VNIC in a VLAN")
	}
	subnet := linked[core.Subnet](w, form.SubnetId)
	if err := w.checkAddress(subnet, form.PrivateIp); err != nil {
		return err
	}
	if form.AssignPublicIp != nil && *form.AssignPublicIp && *subnet.ProhibitPublicIpOnVnic {
		return invalid("the subnet %q allows no public IPs", *subnet.DisplayName)
	}
	return w.checkSameVCN(*subnet.VcnId, form.NsgIds...)
}

// createInstanceVNIC adds a VNIC, which unless told otherwise gets a public IP where its subnet allows one.
func (w *write) createInstanceVNIC(instance *core.Instance, form *core.CreateVnicDetails) *core.Vnic {
	subnet := linked[core.Subnet](w, form.SubnetId)
	vnic := convert[core.Vnic](form)
	// Only the VNIC that comes with the launch is primary.
	_, atLaunch := w.form.(*core.LaunchInstanceDetails)
	vnic.IsPrimary = &atLaunch
	vnic.DisplayName = cmp.Or(vnic.DisplayName, instance.DisplayName)
	vnic.AvailabilityDomain = instance.AvailabilityDomain
	w.addVNIC(subnet, vnic)
	wantsPublicIP := cmp.Or(form.AssignPublicIp, new(!*subnet.ProhibitPublicIpOnVnic))
	if *wantsPublicIP {
		w.Beside(vnic).addPublicIP(&core.PublicIp{
			DisplayName: new("publicip" + vnic.TimeCreated.Format("20060102150405")), Lifetime: "EPHEMERAL",
			Scope: "AVAILABILITY_DOMAIN", AvailabilityDomain: instance.AvailabilityDomain,
		}, w.PrimaryIP(vnic))
	}
	return vnic
}

// completeInstance adds an instance's boot volume and primary VNIC.
func completeInstance(w *write, instance *core.Instance) {
	launch := w.form.(*core.LaunchInstanceDetails)
	var boot *core.BootVolume
	if source, ok := launch.SourceDetails.(core.InstanceSourceViaBootVolumeDetails); ok {
		boot = linked[core.BootVolume](w, source.BootVolumeId)
	} else {
		source, _ := launch.SourceDetails.(core.InstanceSourceViaImageDetails)
		size := cmp.Or(source.BootVolumeSizeInGBs, new(int64(50)))
		boot = Add(w.Console, &core.BootVolume{
			DisplayName: new(*instance.DisplayName + " (Boot Volume)"), AvailabilityDomain: instance.AvailabilityDomain,
			ImageId: instance.ImageId, KmsKeyId: source.KmsKeyId, SizeInGBs: size, SizeInMBs: new(*size * 1024),
			VpusPerGB: cmp.Or(source.BootVolumeVpusPerGB, new(int64(10))), IsHydrated: new(true),
		})
	}
	Add(w.Console, &core.BootVolumeAttachment{
		AvailabilityDomain: instance.AvailabilityDomain, InstanceId: instance.Id, BootVolumeId: boot.Id,
	})
	vnic := w.createInstanceVNIC(instance, primaryVNICForm(launch))
	Add(w.Console, &core.VnicAttachment{
		AvailabilityDomain: instance.AvailabilityDomain, InstanceId: instance.Id, VnicId: vnic.Id,
		SubnetId: vnic.SubnetId, NicIndex: new(0), VlanTag: new(1000 + w.next(*instance.Id)),
	})
}

// beside puts a new model in the compartment and availability domain of the object that it belongs to.
func (w *write) beside(ownerID *string) {
	owner := w.byID(*ownerID)
	w.compartment = owner.Fields[compartmentField]
	if domain := owner.Fields["availabilityDomain"]; domain != "" {
		setText(field(w.model, "availabilityDomain"), domain)
	}
}

func prepareVNICAttachment(w *write, attachment *core.VnicAttachment) error {
	w.beside(attachment.InstanceId)
	return w.checkVNIC(w.form.(*core.AttachVnicDetails).CreateVnicDetails)
}

func createAttachedVNIC(w *write, attachment *core.VnicAttachment) {
	instance := linked[core.Instance](w, attachment.InstanceId)
	vnic := w.createInstanceVNIC(instance, w.form.(*core.AttachVnicDetails).CreateVnicDetails)
	attachment.VnicId = vnic.Id
	attachment.SubnetId = vnic.SubnetId
	attachment.VlanTag = new(1000 + w.next(*instance.Id))
}
