package ocisim

import (
	"math"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/filestorage"
)

func fileStorageService() Service {
	perAD := []string{compartmentField, "availabilityDomain"}
	return Service{
		Host: "filestorage", Base: "/20171215",
		Kinds: []Kind{{
			Model: filestorage.FileSystem{}, Path: "/fileSystems", OCID: "filesystem", Need: perAD,
			Summary: filestorage.FileSystemSummary{}, Search: "FileSystem",
		}, {
			Model: filestorage.MountTarget{}, Path: "/mountTargets", OCID: "mounttarget", Need: perAD,
			Summary: filestorage.MountTargetSummary{}, Search: "MountTarget",
		}, {
			Model: filestorage.ExportSet{}, Path: "/exportSets", OCID: "exportset", Need: perAD,
			Summary: filestorage.ExportSetSummary{},
		}, {
			Model: filestorage.Export{}, Path: "/exports", OCID: "export",
			Need: []string{"compartmentId|exportSetId|fileSystemId"}, Summary: filestorage.ExportSummary{},
		}, {
			Model: filestorage.Snapshot{}, Path: "/snapshots", OCID: "snapshot",
			Need: []string{"compartmentId|fileSystemId"},
		}, {
			Model: filestorage.Replication{}, Path: "/replications", OCID: "replication", Need: perAD,
			Summary: filestorage.ReplicationSummary{},
		}},
		Acme: acmeFileStorage,
	}
}

// CreateMountTarget creates a mount target with the export set, VNIC and private IP that it owns.
func (c Console) CreateMountTarget(subnet *core.Subnet, name string) *filestorage.MountTarget {
	vnic := c.createVNIC(subnet, &core.Vnic{DisplayName: &name, HostnameLabel: &name, IsPrimary: new(true)})
	target := &filestorage.MountTarget{
		DisplayName: &name, AvailabilityDomain: new(c.AD(1)), SubnetId: subnet.Id,
		PrivateIpIds: []string{*c.PrimaryIP(vnic).Id}, IdmapType: "NONE",
		RequestedThroughput: new(int64(1)), ObservedThroughput: new(int64(1)), SystemTags: map[string]map[string]any{},
	}
	c.giveExportSet(target, subnet)
	return Add(c, target)
}

func (c Console) giveExportSet(target *filestorage.MountTarget, subnet *core.Subnet) {
	unlimited := new(int64(math.MaxInt64))
	target.ExportSetId = Add(c, &filestorage.ExportSet{
		DisplayName: new(*target.DisplayName + " - export set"), AvailabilityDomain: target.AvailabilityDomain,
		VcnId: subnet.VcnId, MaxFsStatBytes: unlimited, MaxFsStatFiles: unlimited,
	}).Id
}

// CreateFileSystem creates an empty file system in the first availability domain.
func (c Console) CreateFileSystem(name string) *filestorage.FileSystem {
	return Add(c, &filestorage.FileSystem{
		DisplayName: &name, AvailabilityDomain: new(c.AD(1)), AreQuotaRulesEnabled: new(false), IsHydrated: new(true),
		ReplicationSourceCount: new(0), CloneAttachStatus: "DETACHED", SystemTags: map[string]map[string]any{},
	})
}

// TakeSnapshot takes a snapshot of a file system, as a user does.
func (c Console) TakeSnapshot(system *filestorage.FileSystem, name string) *filestorage.Snapshot {
	id := c.OCID("snapshot")
	return Add(c.Beside(system), &filestorage.Snapshot{
		Id: &id, ProvenanceId: &id, Name: &name, FileSystemId: system.Id, SnapshotType: "USER",
		SystemTags: map[string]map[string]any{},
	})
}

// ReplicateFileSystem copies a file system, hourly, to a new one in a region.
func (c Console) ReplicateFileSystem(source *filestorage.FileSystem, region, name string) *filestorage.Replication {
	there := c.Beside(source).InRegion(region)
	target := there.CreateFileSystem(name)
	target.ReplicationTargetId = new(there.OCID("replicationtarget"))
	source.ReplicationSourceCount = new(*source.ReplicationSourceCount + 1)
	c.Save(source, target)
	return Add(c.Beside(source), &filestorage.Replication{
		DisplayName: new("to-" + name), AvailabilityDomain: source.AvailabilityDomain,
		SourceId: source.Id, TargetId: target.Id, ReplicationTargetId: target.ReplicationTargetId,
		ReplicationInterval: new(int64(60)), DeltaStatus: "IDLE", SystemTags: map[string]map[string]any{},
	})
}

func acmeFileStorage(a *AcmeTenancy) {
	c := a.Prod
	target := c.CreateMountTarget(a.AppSubnet, "files")
	Edit(c, *target.ExportSetId, func(set *filestorage.ExportSet) { set.MaxFsStatBytes = new(int64(1 << 40)) })
	uploads := c.CreateFileSystem("uploads")
	c.TakeSnapshot(uploads, "before-launch")
	c.ReplicateFileSystem(uploads, c.sim.regions[len(c.sim.regions)-1], "uploads-replica")
	client := func(source string, access filestorage.ClientOptionsAccessEnum) filestorage.ClientOptions {
		return filestorage.ClientOptions{
			Source: &source, Access: access, IdentitySquash: "ROOT", RequirePrivilegedSourcePort: new(true),
			AnonymousUid: new(int64(65534)), AnonymousGid: new(int64(65534)), IsAnonymousAccessAllowed: new(false),
			AllowedAuth: []filestorage.ClientOptionsAllowedAuthEnum{"SYS"},
		}
	}
	Add(c, &filestorage.Export{
		ExportSetId: target.ExportSetId, FileSystemId: uploads.Id, Path: new("/uploads"),
		IsIdmapGroupsForSysAuth: new(false),
		ExportOptions: []filestorage.ClientOptions{
			client("10.1.2.0/24", "READ_WRITE"), client("10.1.1.0/24", "READ_ONLY"),
		},
	})
}
