package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/autoscaling"
	"github.com/oracle/oci-go-sdk/v65/certificates"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
	"github.com/oracle/oci-go-sdk/v65/filestorage"
	"github.com/oracle/oci-go-sdk/v65/functions"
	"github.com/oracle/oci-go-sdk/v65/logging"
)

// longTailGets fetch OCI's own reply for some types in longtail.tsv. It tells a null from a zero, and has the values
// that the provider fails to store. Most are types that have blocks, and whose service tfsync links anyway.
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
		// The provider drops an application's security attributes.
		"oci_functions_application": call(functions.NewFunctionsManagementClientWithConfigurationProvider,
			functions.FunctionsManagementClient.GetApplication, "ApplicationId={id}"),
		"oci_logging_unified_agent_configuration": call(logging.NewLoggingManagementClientWithConfigurationProvider,
			logging.LoggingManagementClient.GetUnifiedAgentConfiguration, "UnifiedAgentConfigurationId={id}"),
	}
}
