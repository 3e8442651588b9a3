package ocisim

import (
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/filestorage"
)

func fileStorageService() Service {
	perAD := []string{compartmentField, "availabilityDomain"}
	return Service{
		Host: "filestorage", Base: "/20171215",
		Kinds: []Kind{
			{Model: filestorage.FileSystem{}, Path: "/fileSystems", OCID: "filesystem", Need: perAD, Summary: filestorage.FileSystemSummary{}, Search: "FileSystem"},
			{Model: filestorage.MountTarget{}, Path: "/mountTargets", OCID: "mounttarget", Need: perAD, Summary: filestorage.MountTargetSummary{}, Search: "MountTarget"},
			{Model: filestorage.ExportSet{}, Path: "/exportSets", OCID: "exportset", Need: perAD, Summary: filestorage.ExportSetSummary{}},
			{Model: filestorage.Export{}, Path: "/exports", OCID: "export", Need: []string{"compartmentId|exportSetId|fileSystemId"}, Summary: filestorage.ExportSummary{}},
			{Model: filestorage.Snapshot{}, Path: "/snapshots", OCID: "snapshot", Need: []string{"compartmentId|fileSystemId"}},
			{Model: filestorage.Replication{}, Path: "/replications", OCID: "replication", Need: perAD, Summary: filestorage.ReplicationSummary{}},
		},
		Acme: acmeFileStorage,
	}
}

// CreateMountTarget creates a mount target with the export set, VNIC and private IP that it owns.
func (c Console) CreateMountTarget(subnet *core.Subnet, name string) *filestorage.MountTarget {
	ad := new(c.AD(1))
	vnic := c.createVNIC(subnet, &core.Vnic{DisplayName: &name, HostnameLabel: &name, IsPrimary: new(true)})
	set := Add(c, &filestorage.ExportSet{DisplayName: new(name + " - export set"), AvailabilityDomain: ad, VcnId: subnet.VcnId})
	return Add(c, &filestorage.MountTarget{
		DisplayName: &name, AvailabilityDomain: ad, SubnetId: subnet.Id, ExportSetId: set.Id, PrivateIpIds: []string{*c.PrimaryIP(vnic).Id},
		IdmapType: "NONE", RequestedThroughput: new(int64(1)), ObservedThroughput: new(int64(1)), SystemTags: map[string]map[string]any{},
	})
}

// CreateFileSystem creates an empty file system in the first availability domain.
func (c Console) CreateFileSystem(name string) *filestorage.FileSystem {
	return Add(c, &filestorage.FileSystem{
		DisplayName: &name, AvailabilityDomain: new(c.AD(1)), AreQuotaRulesEnabled: new(false), IsHydrated: new(true),
		ReplicationSourceCount: new(0), CloneAttachStatus: "DETACHED", SystemTags: map[string]map[string]any{},
	})
}

// ReplicateFileSystem copies a file system, hourly, to a new one in a region.
func (c Console) ReplicateFileSystem(source *filestorage.FileSystem, region, name string) *filestorage.Replication {
	there := c.Beside(source).InRegion(region)
	target := there.CreateFileSystem(name)
	target.ReplicationTargetId, source.ReplicationSourceCount = new(there.OCID("replicationtarget")), new(*source.ReplicationSourceCount+1)
	c.Save(source, target)
	return Add(c.Beside(source), &filestorage.Replication{
		DisplayName: new("to-" + name), AvailabilityDomain: source.AvailabilityDomain, SourceId: source.Id, TargetId: target.Id,
		ReplicationTargetId: target.ReplicationTargetId, ReplicationInterval: new(int64(60)), DeltaStatus: "IDLE", SystemTags: map[string]map[string]any{},
	})
}

func acmeFileStorage(a *AcmeTenancy) {
	c := a.Prod
	target := c.CreateMountTarget(a.AppSubnet, "files")
	uploads := c.CreateFileSystem("uploads")
	c.ReplicateFileSystem(uploads, c.sim.regions[len(c.sim.regions)-1], "uploads-replica")
	client := func(source string, access filestorage.ClientOptionsAccessEnum) filestorage.ClientOptions {
		return filestorage.ClientOptions{
			Source: &source, Access: access, IdentitySquash: "ROOT", RequirePrivilegedSourcePort: new(true),
			AnonymousUid: new(int64(65534)), AnonymousGid: new(int64(65534)), IsAnonymousAccessAllowed: new(false),
			AllowedAuth: []filestorage.ClientOptionsAllowedAuthEnum{"SYS"},
		}
	}
	Add(c, &filestorage.Export{
		ExportSetId: target.ExportSetId, FileSystemId: uploads.Id, Path: new("/uploads"), IsIdmapGroupsForSysAuth: new(false),
		ExportOptions: []filestorage.ClientOptions{client("10.1.2.0/24", "READ_WRITE"), client("10.1.1.0/24", "READ_ONLY")},
	})
}
