package ocisim

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
)

// SSHKey is the public key on every simulated server.
const SSHKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHRmc3luYy1zaW11bGF0ZWQta2V5LTAwMDAwMDAw ops@example.com"

// SecretMarker is in every secret that a fixture plants. Search output for it,
// and for UserData(), which holds it encoded.
const SecretMarker = "planted-secret-7f3a"

// UserData returns the cloud-init script of the fixtures' servers, as the API holds it.
func UserData() string {
	return base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\necho " + SecretMarker + " > /etc/app-token\n"))
}

const platformImage = "Oracle-Linux-9.5-2025.02.28-0"

func computeService() Service {
	s := coreService(
		Kind{Model: core.Image{}, Path: "/images", OCID: "image", Gone: "DELETED", Search: "Image", ListsOracles: true},
		Kind{
			Model: core.Instance{}, Path: "/instances", OCID: "instance", Live: "RUNNING", Search: "Instance",
			// listInstances serves the list.
			NoList: true,
		},
		Kind{
			Model: core.VnicAttachment{}, Path: "/vnicAttachments", OCID: "vnicattachment", Live: "ATTACHED",
			Gone: "DETACHED",
		},
		Kind{
			Model: core.InstanceConfiguration{}, Path: "/instanceConfigurations", OCID: "instanceconfiguration",
			Summary: core.InstanceConfigurationSummary{}, Search: "InstanceConfiguration",
		},
		Kind{
			Model: core.InstancePool{}, Path: "/instancePools", OCID: "instancepool", Live: "RUNNING",
			Summarize: summarizePool, Search: "InstancePool",
		},
		Kind{
			Model: core.InstanceSummary{}, Name: "InstancePoolInstance", Path: "/instancePools/{poolId}/instances",
			Need: []string{compartmentField},
		},
	)
	s.Provide = func(root Console) {
		for _, region := range root.sim.regions {
			Add(root.InRegion(region).In(""), &core.Image{
				DisplayName: new(platformImage), OperatingSystem: new("Oracle Linux"), OperatingSystemVersion: new("9"),
				CreateImageAllowed: new(true), LaunchMode: "PARAVIRTUALIZED", SizeInMBs: new(int64(47694)),
			})
		}
	}
	s.Routes = []Route{{Op: "ListShapes", Path: "/shapes", Handle: listShapes}}
	s.Acme = acmeCompute
	return s
}

// listShapes offers the same few shapes for every image, in every domain.
func listShapes(r *Request) Reply {
	if !r.Query.Has(compartmentField) {
		return Failure(http.StatusBadRequest, "MissingParameter", "Missing "+compartmentField)
	} else if !r.mayList() {
		return NotFound()
	}
	names := []string{
		"VM.Standard.E4.Flex", "VM.Standard.E5.Flex", "VM.Standard3.Flex", "VM.Standard.A1.Flex", "VM.Standard2.1",
	}
	shapes := []core.Shape{}
	for _, name := range names {
		shape := core.Shape{
			Shape: &name, Ocpus: new(float32(1)), MemoryInGBs: new(float32(16)),
			IsFlexible: new(strings.HasSuffix(name, ".Flex")),
		}
		if *shape.IsFlexible {
			shape.OcpuOptions = &core.ShapeOcpuOptions{Min: new(float32(1)), Max: new(float32(64))}
			shape.MemoryOptions = &core.ShapeMemoryOptions{MinInGBs: new(float32(1)), MaxInGBs: new(float32(1024))}
		}
		if wanted := r.Query.Get("shape"); wanted == "" || wanted == name {
			shapes = append(shapes, shape)
		}
	}
	return JSON(shapes)
}

// PlatformImage returns the Oracle Linux image of the current region.
func (c Console) PlatformImage() *core.Image {
	return inRegion(c, Where[core.Image](c, "displayName", platformImage))
}

// Server is the console's form for a new instance. Only Name and Subnet are needed.
type Server struct {
	Name   string
	Subnet *core.Subnet
	// Shape is VM.Standard.E4.Flex, with 1 OCPU, by default.
	Shape string
	OCPUs float32
	// AD is the availability domain's number: 1 by default.
	AD int
	// PublicIP asks for an ephemeral public address.
	PublicIP bool
	// BootVolume starts the server from an existing volume, not from the platform image.
	BootVolume *core.BootVolume
	// Instance and VNIC hold any further settings, such as tags and metadata.
	Instance core.Instance
	VNIC     core.Vnic
}

// Plugins builds an agent configuration from name and state pairs, in that order.
func Plugins(pairs ...string) *core.InstanceAgentConfig {
	config := &core.InstanceAgentConfig{
		IsMonitoringDisabled: new(false), IsManagementDisabled: new(false), AreAllPluginsDisabled: new(false),
	}
	for i := 0; i < len(pairs); i += 2 {
		config.PluginsConfig = append(config.PluginsConfig, core.InstanceAgentPluginConfigDetails{
			Name: &pairs[i], DesiredState: core.InstanceAgentPluginConfigDetailsDesiredStateEnum(pairs[i+1]),
		})
	}
	return config
}

// Launch creates an instance with its primary VNIC, private IP and boot volume.
func (c Console) Launch(server Server) *core.Instance {
	instance := c.instanceOf(server)
	boot := server.BootVolume
	if boot != nil {
		instance.SourceDetails = core.InstanceSourceViaBootVolumeDetails{BootVolumeId: boot.Id}
	} else {
		instance.SourceDetails = core.InstanceSourceViaImageDetails{ImageId: instance.ImageId}
		boot = Add(c, &core.BootVolume{
			AvailabilityDomain: instance.AvailabilityDomain, DisplayName: new(server.Name + " (Boot Volume)"),
			ImageId:   instance.ImageId,
			SizeInGBs: new(int64(50)), SizeInMBs: new(int64(51200)), VpusPerGB: new(int64(10)), IsHydrated: new(true),
		})
	}
	Add(c, instance)
	Add(c, &core.BootVolumeAttachment{
		AvailabilityDomain: instance.AvailabilityDomain, InstanceId: instance.Id, BootVolumeId: boot.Id,
	})

	vnic := &server.VNIC
	vnic.IsPrimary = new(true)
	vnic.DisplayName = cmp.Or(vnic.DisplayName, &server.Name)
	c.attachVNIC(instance, server.Subnet, vnic, nil)
	if server.PublicIP {
		c.Beside(vnic).addPublicIP(&core.PublicIp{
			DisplayName: new("publicip20250303090000"), Lifetime: "EPHEMERAL", Scope: "AVAILABILITY_DOMAIN",
			AvailabilityDomain: instance.AvailabilityDomain,
		}, c.PrimaryIP(vnic))
	}
	return instance
}

func (c Console) instanceOf(server Server) *core.Instance {
	i := &server.Instance
	ocpus := cmp.Or(server.OCPUs, 1)
	i.DisplayName = &server.Name
	i.Shape = new(cmp.Or(server.Shape, "VM.Standard.E4.Flex"))
	i.AvailabilityDomain = new(c.AD(cmp.Or(server.AD, 1)))
	i.Region = new(strings.ToLower(regionKey(c.region)))
	i.FaultDomain = cmp.Or(i.FaultDomain, new("FAULT-DOMAIN-1"))
	i.ImageId = cmp.Or(i.ImageId, c.PlatformImage().Id)
	i.LaunchMode = "PARAVIRTUALIZED"
	i.ShapeConfig = cmp.Or(i.ShapeConfig, &core.InstanceShapeConfig{
		Ocpus: &ocpus, MemoryInGBs: new(16 * ocpus), Vcpus: new(2 * int(ocpus)), NetworkingBandwidthInGbps: &ocpus,
		MaxVnicAttachments: new(2), Gpus: new(0), LocalDisks: new(0),
		ProcessorDescription: new("2.55 GHz AMD EPYC 7J13"),
	})
	i.LaunchOptions = cmp.Or(i.LaunchOptions, &core.LaunchOptions{
		BootVolumeType: "PARAVIRTUALIZED", Firmware: "UEFI_64", NetworkType: "PARAVIRTUALIZED",
		RemoteDataVolumeType:           "PARAVIRTUALIZED",
		IsPvEncryptionInTransitEnabled: new(true), IsConsistentVolumeNamingEnabled: new(true),
	})
	i.InstanceOptions = cmp.Or(i.InstanceOptions, &core.InstanceOptions{AreLegacyImdsEndpointsDisabled: new(true)})
	i.AvailabilityConfig = cmp.Or(i.AvailabilityConfig, &core.InstanceAvailabilityConfig{
		RecoveryAction: "RESTORE_INSTANCE",
	})
	i.AgentConfig = cmp.Or(i.AgentConfig, Plugins("Compute Instance Monitoring", "ENABLED", "Bastion", "DISABLED"))
	i.SystemTags = orEmpty(i.SystemTags)
	i.ExtendedMetadata = orEmpty(i.ExtendedMetadata)
	i.SecurityAttributes = orEmpty(i.SecurityAttributes)
	i.SecurityAttributesState = "STABLE"
	if i.Metadata == nil {
		i.Metadata = map[string]string{"ssh_authorized_keys": SSHKey}
	}
	return i
}

func orEmpty[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

// AttachVNIC gives an instance a secondary VNIC, which needs a display name.
func (c Console) AttachVNIC(instance *core.Instance, subnet *core.Subnet, vnic *core.Vnic) *core.VnicAttachment {
	vnic.IsPrimary = new(false)
	return c.attachVNIC(instance, subnet, vnic, vnic.DisplayName)
}

func (c Console) attachVNIC(
	instance *core.Instance, subnet *core.Subnet, vnic *core.Vnic, name *string,
) *core.VnicAttachment {
	vnic.AvailabilityDomain = instance.AvailabilityDomain
	c.createVNIC(subnet, vnic)
	return Add(c.Beside(instance), &core.VnicAttachment{
		AvailabilityDomain: instance.AvailabilityDomain, InstanceId: instance.Id, VnicId: vnic.Id, SubnetId: subnet.Id,
		DisplayName: name, NicIndex: new(0), VlanTag: new(1000 + c.next(*instance.Id)),
	})
}

// PrimaryVNIC returns the VNIC that an instance was launched with.
func (c Console) PrimaryVNIC(instance *core.Instance) *core.Vnic {
	return Find[core.Vnic](c, *Where[core.VnicAttachment](c, "instanceId", *instance.Id)[0].VnicId)
}

// BootVolumeOf returns an instance's boot volume.
func (c Console) BootVolumeOf(instance *core.Instance) *core.BootVolume {
	return Find[core.BootVolume](c, *Where[core.BootVolumeAttachment](c, "instanceId", *instance.Id)[0].BootVolumeId)
}

// Terminate ends an instance, with its VNICs, attachments and boot volume.
func (c Console) Terminate(instance *core.Instance) {
	c.DeleteVolume(c.TerminateKeepingBootVolume(instance))
}

// TerminateKeepingBootVolume is Terminate, but leaves and returns the boot volume.
func (c Console) TerminateKeepingBootVolume(instance *core.Instance) *core.BootVolume {
	boot := c.BootVolumeOf(instance)
	for _, attachment := range Where[core.VnicAttachment](c, "instanceId", *instance.Id) {
		c.deleteVNIC(Find[core.Vnic](c, *attachment.VnicId))
	}
	for _, attachment := range c.attachmentsOf(instance) {
		c.Delete(attachment)
	}
	c.Delete(instance)
	return boot
}

func (c Console) attachmentsOf(instance *core.Instance) (all []any) {
	id := *instance.Id
	all = appendModels(all, Where[core.VnicAttachment](c, "instanceId", id))
	all = appendModels(all, Where[core.BootVolumeAttachment](c, "instanceId", id))
	all = appendModels(all, Where[core.ParavirtualizedVolumeAttachment](c, "instanceId", id))
	return appendModels(all, Where[core.IScsiVolumeAttachment](c, "instanceId", id))
}

func appendModels[T any](all []any, models []*T) []any {
	for _, model := range models {
		all = append(all, model)
	}
	return all
}

// MoveServer moves an instance, and with it its attachments, to another compartment.
func (c Console) MoveServer(instance *core.Instance, compartmentID string) {
	for _, model := range append(c.attachmentsOf(instance), instance) {
		c.Move(model, compartmentID)
	}
}

// Recreate terminates an instance and launches it again with the same name,
// settings and private address, then attaches its block volumes to the new one.
// change, which may be nil, edits the form first; setting its BootVolume to the
// old instance's keeps that volume.
func (c Console) Recreate(old *core.Instance, change func(*Server)) *core.Instance {
	c = c.Beside(old)
	vnic := c.PrimaryVNIC(old)
	domain := *old.AvailabilityDomain
	server := Server{
		Name: *old.DisplayName, Subnet: Find[core.Subnet](c, *vnic.SubnetId), Shape: *old.Shape,
		OCPUs: *old.ShapeConfig.Ocpus, AD: domainNumber(domain), PublicIP: vnic.PublicIp != nil,
		Instance: core.Instance{
			FaultDomain: old.FaultDomain, Metadata: maps.Clone(old.Metadata), AgentConfig: old.AgentConfig,
			FreeformTags: maps.Clone(old.FreeformTags), DefinedTags: old.DefinedTags,
		},
		VNIC: core.Vnic{
			DisplayName: vnic.DisplayName, HostnameLabel: vnic.HostnameLabel, PrivateIp: vnic.PrivateIp,
			NsgIds:              vnic.NsgIds,
			SkipSourceDestCheck: vnic.SkipSourceDestCheck, FreeformTags: maps.Clone(vnic.FreeformTags),
			DefinedTags: vnic.DefinedTags,
		},
	}
	if change != nil {
		change(&server)
	}
	paravirtualized := Where[core.ParavirtualizedVolumeAttachment](c, "instanceId", *old.Id)
	iscsi := Where[core.IScsiVolumeAttachment](c, "instanceId", *old.Id)
	boot := c.TerminateKeepingBootVolume(old)
	if boot != server.BootVolume {
		c.DeleteVolume(boot)
	}
	instance := c.Launch(server)
	if *instance.AvailabilityDomain != domain {
		return instance // A volume cannot leave its availability domain.
	}
	for _, attachment := range paravirtualized {
		c.AttachVolume(instance, Find[core.Volume](c, *attachment.VolumeId))
	}
	for _, attachment := range iscsi {
		c.AttachVolumeISCSI(instance, Find[core.Volume](c, *attachment.VolumeId))
	}
	return instance
}

// domainNumber returns the 1, 2 or 3 that ends the name of an availability domain.
func domainNumber(domain string) int { return int(domain[len(domain)-1] - '0') }

func acmeCompute(a *AcmeTenancy) {
	bastion := a.Network.Launch(Server{
		Name: "jump-host", Subnet: a.PublicSubnet, VNIC: core.Vnic{HostnameLabel: new("jump")},
	})
	a.Network.ReservePublicIP("jump-host", a.Network.PrimaryIP(a.Network.PrimaryVNIC(bastion)))
	a.Network.ReservePublicIP("spare", nil)

	c := a.Prod
	for n := 1; n <= 2; n++ {
		name := fmt.Sprintf("web-%d", n)
		c.Launch(Server{
			Name: name, Subnet: a.WebSubnet, AD: n, OCPUs: 2,
			Instance: core.Instance{
				Metadata: map[string]string{"ssh_authorized_keys": SSHKey, "user_data": UserData()},
				AgentConfig: Plugins("Vulnerability Scanning", "ENABLED", "Compute Instance Monitoring", "ENABLED",
					"Bastion", "DISABLED"),
				FreeformTags: map[string]string{"role": "web"},
				DefinedTags:  Tags("Operations", "Environment", "prod", "CostCenter", "200"),
			},
			VNIC: core.Vnic{
				HostnameLabel: &name, NsgIds: []string{*a.WebNSG.Id}, FreeformTags: map[string]string{"zone": "front"},
			},
		})
	}
	app := c.Launch(Server{
		Name: "app-1", Subnet: a.AppSubnet, Shape: "VM.Standard.E5.Flex", OCPUs: 4,
		VNIC: core.Vnic{HostnameLabel: new("app-1")},
	})
	c.AddSecondaryIP(c.PrimaryVNIC(app), "app-floating")
	c.AttachVNIC(app, a.DBSubnet, &core.Vnic{
		DisplayName: new("app-1-db"), FreeformTags: map[string]string{"zone": "data"},
	})
	c.createPool("batch", a.AppSubnet, 2)

	a.Dev.Launch(Server{Name: "sandbox", Subnet: a.DevSubnet, Instance: core.Instance{LifecycleState: "STOPPED"}})
	a.Dev.Terminate(a.Dev.Launch(Server{Name: "old-build", Subnet: a.DevSubnet}))
}
