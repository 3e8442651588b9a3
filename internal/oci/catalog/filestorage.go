package catalog

import (
	"math"
	"strconv"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/filestorage"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

func fileStorageTypes() []*Type {
	type sdk = filestorage.FileStorageClient
	fss := filestorage.NewFileStorageClientWithConfigurationProvider
	systems := inADs(call(fss, sdk.ListFileSystems)).get(call(fss, sdk.GetFileSystem, "FileSystemId={id}"))
	targets := inADs(call(fss, sdk.ListMountTargets)).get(call(fss, sdk.GetMountTarget, "MountTargetId={id}"))
	listSets := call(fss, sdk.ListExportSets,
		"CompartmentId={compartmentId}", "AvailabilityDomain={availabilityDomain}")
	sets := under(targets, listSets).by("id", "exportSetId").get(call(fss, sdk.GetExportSet, "ExportSetId={id}"))
	exports := under(systems, call(fss, sdk.ListExports, "FileSystemId={id}")).
		get(call(fss, sdk.GetExport, "ExportId={id}"))

	return []*Type{{
		Name:     "oci_file_storage_file_system",
		List:     systems,
		Owner:    ownedByOKE,
		Volatile: []string{"meteredBytes"},
	}, {
		Name:           "oci_file_storage_mount_target",
		List:           targets,
		Owner:          ownedByOKE,
		WhyUnsupported: refusedMountTarget,
		AlsoRead:       mountTargetAddresses,
		Needs:          []string{"core"},
		Exposes:        []string{"export_set_id"},
	}, {
		Name:          "oci_file_storage_export_set",
		List:          sets,
		KnownBy:       []string{"mount_target_id"},
		Owner:         exportSetOwner,
		Adjust:        adjustExportSet,
		SeedsFromList: true,
		TakesOver:     true,
	}, {
		Name:     "oci_file_storage_snapshot",
		List:     under(systems, call(fss, sdk.ListSnapshots, "FileSystemId={id}")),
		Unique:   [][]string{{"file_system_id", "name"}},
		Owner:    snapshotOwner,
		Volatile: []string{"exclusiveBytes", "isCloneSource"},
		Adjust:   func(d *Draft) { d.Protect("a new snapshot would hold today's data") },
	}, {
		Name:   "oci_file_storage_export",
		List:   exports,
		Title:  "{path}",
		Within: "{fileSystemId}",
		Owner:  func(_ Scan, o *Object) string { return ownedIf(madeByOKE(o.Parent), "an OKE cluster") },
	}, {
		Name:   "oci_file_storage_replication",
		Within: "{sourceId}",
		List: inADs(call(fss, sdk.ListReplications)).get(call(fss, sdk.GetReplication, "ReplicationId={id}")).
			ifAny(systems, func(system *Item) bool { return system.Text("replicationSourceCount") != "0" }),
		Volatile: []string{"deltaProgress", "deltaStatus", "lastSnapshotId", "recoveryPointTime"},
	}}
}

func refusedMountTarget(o *Object) string {
	if o.State() == "FAILED" {
		return "it exists in the state FAILED, which the provider cannot read: delete it, and make it again"
	}
	return ""
}

// mountTargetAddresses returns the private IPs, from which the provider takes the address and the host name.
func mountTargetAddresses(s Scan, o *Object) (addresses []any) {
	get := call(core.NewVirtualNetworkClientWithConfigurationProvider, core.VirtualNetworkClient.GetPrivateIp,
		"PrivateIpId={id}")
	for _, id := range model.List(o.Doc, "privateIpIds") {
		addresses = append(addresses, s.Try(get, &Item{Doc: client.Doc{"id": id}}))
	}
	return addresses
}

// exportSetOwner leaves the user the sets that were renamed or given limits.
func exportSetOwner(_ Scan, o *Object) string {
	target := o.Parent
	if target.Text("exportSetId") != o.ID || target.Ended || madeByOKE(target) {
		return "its mount target"
	}
	isUnlimited := func(field string) bool {
		return o.Text(field) == "" || o.Text(field) == strconv.FormatInt(math.MaxInt64, 10)
	}
	// OCI names a set after its mount target, which may have been renamed since.
	isAsCreated := strings.HasSuffix(o.Name, " - export set") &&
		isUnlimited("maxFsStatBytes") && isUnlimited("maxFsStatFiles")
	// The summary of a set lacks its limits.
	return ownedIf(isAsCreated && o.Err == nil, "its mount target")
}

// adjustExportSet writes the mount target, which the provider requires and never reads.
func adjustExportSet(d *Draft) {
	if target := d.Object.Field("^id"); target != "" {
		d.Seed("mount_target_id", target)
	}
	d.IgnoreChanges(model.P("mount_target_id"), NotReadBack)
}

func snapshotOwner(_ Scan, o *Object) string {
	// A clone or a replica inherits the snapshots of its source.
	isInherited := o.Text("provenanceId") != "" && o.Text("provenanceId") != o.ID
	switch {
	case o.Text("snapshotType") == "POLICY_BASED":
		return "a snapshot policy"
	case o.Text("snapshotType") == "REPLICATION":
		return "a backup or replication"
	case isInherited:
		return "the file system that it was copied with"
	}
	return ownedIf(madeByOKE(o.Parent), "an OKE cluster")
}
