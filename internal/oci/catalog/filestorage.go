package catalog

import (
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
	getIP := call(core.NewVirtualNetworkClientWithConfigurationProvider, core.VirtualNetworkClient.GetPrivateIp, "PrivateIpId={id}")

	return []*Type{{
		Name: "oci_file_storage_file_system", List: systems,
		Owner: ownedByOKE, Volatile: []string{"meteredBytes"},
	}, {
		Name:  "oci_file_storage_mount_target",
		List:  targets,
		Owner: ownedByOKE,
		Beyond: func(o *Object) string {
			if o.State() == "FAILED" {
				return "it exists in the state FAILED, which the provider cannot read: delete it, and make it again"
			}
			return ""
		},
		Covers: func(s Scan, o *Object) (ips []any) {
			for _, id := range model.List(o.Doc, "privateIpIds") {
				ips = append(ips, s.Try(getIP, &Item{Doc: client.Doc{"id": id}}))
			}
			return ips
		},
		Needs: []string{"core"}, Exposes: []string{"export_set_id"},
	}, {
		Name: "oci_file_storage_export_set",
		List: under(targets, call(fss, sdk.ListExportSets,
			"CompartmentId={compartmentId}", "AvailabilityDomain={availabilityDomain}")).by("id", "exportSetId"),
		Owner:       func(Scan, *Object) string { return "its mount target" },
		Unsupported: "it comes with its mount target, whose ID the provider needs and cannot read back",
	}, {
		Name: "oci_file_storage_snapshot", List: under(systems, call(fss, sdk.ListSnapshots, "FileSystemId={id}")),
		Owner:       func(Scan, *Object) string { return "a backup or replication" },
		Unsupported: "it is a copy of data, which no code can make again",
	}, {
		Name:   "oci_file_storage_export",
		List:   under(systems, call(fss, sdk.ListExports, "FileSystemId={id}")).get(call(fss, sdk.GetExport, "ExportId={id}")),
		Title:  "{path}",
		Within: "{fileSystemId}",
		Owner:  func(_ Scan, o *Object) string { return ownedIf(madeByOKE(o.Parent), "an OKE cluster") },
	}, {
		Name: "oci_file_storage_replication", Within: "{sourceId}",
		List: inADs(call(fss, sdk.ListReplications)).get(call(fss, sdk.GetReplication, "ReplicationId={id}")).
			ifAny(systems, func(system *Item) bool { return system.Text("replicationSourceCount") != "0" }),
		Volatile: []string{"deltaProgress", "deltaStatus", "lastSnapshotId", "recoveryPointTime"},
	}}
}
