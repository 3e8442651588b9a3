package catalog

import (
	"strings"

	"github.com/oracle/oci-go-sdk/v65/autoscaling"
	"github.com/oracle/oci-go-sdk/v65/certificates"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
	"github.com/oracle/oci-go-sdk/v65/filestorage"
	"github.com/oracle/oci-go-sdk/v65/logging"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// getReplyAt makes a type's GetReply of the call with which the provider reads it.
func getReplyAt(t *Type, row *Row) func(importID string) (Call, model.Path) {
	return func(importID string) (Call, model.Path) {
		parts := t.partsOf(importID)
		part := func(name string) string { return parts[name] }
		host := row.Host
		if !strings.HasPrefix(host, "https://") {
			host = ExpandID(host, part)
		}
		service, operation, _ := strings.Cut(row.Get, ".")
		address := client.Args{"Host": host, "Path": ExpandID(row.Path, part)}
		return Call{Op: client.NewGet(service, operation), Fixed: address}, nil
	}
}

// longTailGets take the place of the table's calls for some types whose package of the SDK is linked anyway.
// Its requests also show the settings for which the provider has no argument.
func longTailGets() map[string]Call {
	type dbSDK = database.DatabaseClient
	type networkSDK = core.VirtualNetworkClient
	db := database.NewDatabaseClientWithConfigurationProvider
	network := core.NewVirtualNetworkClientWithConfigurationProvider
	return map[string]Call{
		"oci_autoscaling_auto_scaling_configuration": call(autoscaling.NewAutoScalingClientWithConfigurationProvider,
			autoscaling.AutoScalingClient.GetAutoScalingConfiguration, "AutoScalingConfigurationId={id}"),
		// Only this other service returns what a bundle holds.
		"oci_certificates_management_ca_bundle": call(certificates.NewCertificatesClientWithConfigurationProvider,
			certificates.CertificatesClient.GetCaBundle, "CaBundleId={id}"),
		"oci_core_cluster_network": call(core.NewComputeManagementClientWithConfigurationProvider,
			core.ComputeManagementClient.GetClusterNetwork, "ClusterNetworkId={id}"),
		"oci_core_compute_capacity_reservation": call(core.NewComputeClientWithConfigurationProvider,
			core.ComputeClient.GetComputeCapacityReservation, "CapacityReservationId={id}"),
		"oci_core_cross_connect":       call(network, networkSDK.GetCrossConnect, "CrossConnectId={id}"),
		"oci_core_cross_connect_group": call(network, networkSDK.GetCrossConnectGroup, "CrossConnectGroupId={id}"),
		"oci_core_virtual_circuit":     call(network, networkSDK.GetVirtualCircuit, "VirtualCircuitId={id}"),
		"oci_database_autonomous_container_database": call(db,
			dbSDK.GetAutonomousContainerDatabase, "AutonomousContainerDatabaseId={id}"),
		"oci_database_autonomous_vm_cluster": call(db, dbSDK.GetAutonomousVmCluster, "AutonomousVmClusterId={id}"),
		"oci_database_cloud_autonomous_vm_cluster": call(db,
			dbSDK.GetCloudAutonomousVmCluster, "CloudAutonomousVmClusterId={id}"),
		"oci_database_exadata_infrastructure": call(db, dbSDK.GetExadataInfrastructure, "ExadataInfrastructureId={id}"),
		"oci_database_exadb_vm_cluster":       call(db, dbSDK.GetExadbVmCluster, "ExadbVmClusterId={id}"),
		"oci_database_vm_cluster":             call(db, dbSDK.GetVmCluster, "VmClusterId={id}"),
		"oci_file_storage_filesystem_snapshot_policy": call(filestorage.NewFileStorageClientWithConfigurationProvider,
			filestorage.FileStorageClient.GetFilesystemSnapshotPolicy, "FilesystemSnapshotPolicyId={id}"),
		"oci_logging_unified_agent_configuration": call(logging.NewLoggingManagementClientWithConfigurationProvider,
			logging.LoggingManagementClient.GetUnifiedAgentConfiguration, "UnifiedAgentConfigurationId={id}"),
	}
}
