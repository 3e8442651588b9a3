package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/filestorage"

	"github.com/tfsync/tfsync/internal/cloud"
	"github.com/tfsync/tfsync/internal/model"
)

func fileStorageTypes() []*Type {
	type client = filestorage.FileStorageClient
	fss := filestorage.NewFileStorageClientWithConfigurationProvider
	systems := inADs(call(fss, client.ListFileSystems)).get(call(fss, client.GetFileSystem, "FileSystemId={id}"))
	getIP := call(core.NewVirtualNetworkClientWithConfigurationProvider, core.VirtualNetworkClient.GetPrivateIp, "PrivateIpId={id}")

	return []*Type{{
		Name: "oci_file_storage_file_system", List: systems,
		Owner: ownedByOKE, Volatile: []string{"meteredBytes"},
	}, {
		Name:  "oci_file_storage_mount_target",
		List:  inADs(call(fss, client.ListMountTargets)).get(call(fss, client.GetMountTarget, "MountTargetId={id}")).ended("FAILED"),
		Owner: ownedByOKE,
		Covers: func(s Scan, o *Object) (ips []any) {
			for _, id := range model.List(o.Doc, "privateIpIds") {
				ips = append(ips, s.Try(getIP, &Item{Doc: cloud.Doc{"id": id}}))
			}
			return ips
		},
		Needs: []string{"core"}, Exposes: []string{"export_set_id"},
	}, {
		Name:   "oci_file_storage_export",
		List:   under(systems, call(fss, client.ListExports, "FileSystemId={id}")).get(call(fss, client.GetExport, "ExportId={id}")),
		Title:  "{path}",
		Within: "{fileSystemId}",
		Owner:  func(_ Scan, o *Object) string { return ownedIf(madeByOKE(o.Parent), "an OKE cluster") },
	}, {
		Name: "oci_file_storage_replication", Within: "{sourceId}",
		List: inADs(call(fss, client.ListReplications)).get(call(fss, client.GetReplication, "ReplicationId={id}")).
			ifAny(systems, func(system *Item) bool { return system.Text("replicationSourceCount") != "0" }),
		Volatile: []string{"deltaProgress", "deltaStatus", "lastSnapshotId", "recoveryPointTime"},
	}}
}
