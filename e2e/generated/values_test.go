package generated_test

import (
	"maps"
	"strings"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/ocisim/generated"
)

// values replace made-up ones. The generator refuses to leave out a field that OCI always sends.
func values() map[string]any {
	all := map[string]any{
		// The SDK's types allow values here that OCI does not.
		"ModelGroup.createType": "CREATE",
		"BdsInstance.nodes":     bigDataNodes("MASTER", "UTILITY", "WORKER", "WORKER", "WORKER"),

		// The provider speaks an older version of this API than the SDK does.
		"FunctionSummary.sourceDetails": nil,
		"Function": map[string]any{
			"image": "registry.example.com/shop/hook:1", "imageDigest": "sha256:0a1b", "sourceDetails": nil,
		},

		// The provider lacks the first variant of these, or cannot store it.
		"Asset":                               "VMWARE_VM",
		"AssetSource":                         "VMWARE",
		"AssetSourceSummary":                  "VMWARE",
		"Connection":                          "GENERIC",
		"ConnectionSummary":                   "GENERIC",
		"Schedule":                            "CRON",
		"DataSource":                          "PROMETHEUS_EMITTER",
		"DrProtectionGroupMember":             "VOLUME_GROUP",
		"ModelDeploymentConfigurationDetails": "SINGLE_MODEL",
		"ScheduleHttpActionDetails":           "INVOKE_ML_APPLICATION_PROVIDER_TRIGGER",
	}
	// The provider's list fails on an object that has one of these. Search then stands in, or the account says so.
	for _, field := range []string{
		"ModelSummary.precision", "MigrationAssetSummary.snapshots", "SecurityAssessmentSummary.ignoredAssessmentIds",
		"UserAssessmentSummary.ignoredAssessmentIds", "CloudExadataInfrastructureSummary.gridHomePath",
		"ExternalExadataInfrastructureSummary.gridHomePath", "OracleDbAzureConnectorSummary.privateEndpointIpAddress",
		"ScheduledTaskSummary.targetService", "KubernetesClusterDataSourceSummary.isDaemonSet",
		"MigrationAssetSummary.snapshotInfo", "OracleDbAzureConnectorSummary.privateEndpointDnsAlias",
		"EmManagedExternalHostInsightSummary.processorCount",
	} {
		all[field] = nil
	}
	maps.Copy(all, madeByUser())
	// This is what the read of searchedStock says. The list's summaries are the user's.
	all["ProtectionPolicy.isPredefinedPolicy"] = true
	return all
}

// madeByUser are the values without which a generated object would show a sign of what OCI made itself.
func madeByUser() map[string]any {
	return map[string]any{
		"AlertPolicySummary.isUserDefined":               true,
		"AssetSummary.assetSourceIds":                    nil,
		"AttributeSetSummary.isUserDefined":              true,
		"BaselineableMetricSummary.isOutOfBox":           false,
		"BdsMetastoreConfigurationSummary.metastoreType": "EXTERNAL",
		"CostAnomalyMonitorSummary.type":                 "CUSTOM",
		"EnrollmentStatusSummary.status":                 "INACTIVE",
		"LibraryMaskingFormatSummary.source":             "USER",
		"LogAnalyticsEntityTypeSummary.cloudType":        "NON_CLOUD",
		"ModelSummary.type":                              "CUSTOM",
		"MonitoredResourceTypeSummary.isSystemDefined":   false,
		"ProfileSummary.isServiceProvidedProfile":        false,
		"ProtectedDatabaseSummary.isReadOnlyResource":    false,
		"ProtectionPolicySummary.isPredefinedPolicy":     false,
		"ReportDefinitionSummary.isSeeded":               false,
		"ScheduledJobSummary.isRestricted":               false,
		"SecretSummary.isReplica":                        false,
		"SecurityAssessmentSummary.type":                 "SAVED",
		"SensitiveTypeSummary.source":                    "USER",
		"ServiceAttachmentSummary.isSkuBased":            false,
		"UnifiedAuditPolicyDefinitionSummary.isSeeded":   false,
		"UnifiedAuditPolicySummary.isSeeded":             false,
		"UserAssessmentSummary.type":                     "SAVED",
	}
}

func bigDataNodes(nodeTypes ...string) (nodes []any) {
	for _, nodeType := range nodeTypes {
		nodes = append(nodes, map[string]any{
			"nodeType": nodeType, "shape": "VM.Standard2.4", "subnetId": "ocid1.subnet.oc1.iad.aaaabigdata",
			"attachedBlockVolumes": []any{map[string]any{"volumeSizeInGBs": 150}},
		})
	}
	return nodes
}

// leftToGenerator are the simulator's own operations for long-tail types, and Search.
func leftToGenerator() []string {
	operations := []string{"SearchResources"}
	names := "AutoScalingConfiguration Image VolumeGroup VmCluster ExadbVmCluster DbNode EsxiHost"
	for name := range strings.FieldsSeq(names) {
		operations = append(operations, "List"+name+"s", "Get"+name)
	}
	return operations
}

// searchedOnly are Search's names for the types whose list never works.
const searchedOnly = "DbMgmtExternalMySqlDb MigrationPlan OdmsConnection OdmsMigration OpsiDatabaseInsight"

// searchedStock is Search's name for one of Oracle's own objects, which no list has.
const searchedStock = "ProtectionPolicy"

// withSearch adds a Search service that shows those alone.
func withSearch(api *generated.API) func(ocisim.Call) (ocisim.Route, bool) {
	search := func(r *ocisim.Request) ocisim.Reply {
		state := "ACTIVE"
		if api.Deleted() {
			state = "DELETED"
		}
		var results []map[string]string
		for name := range strings.FieldsSeq(searchedOnly + " " + searchedStock) {
			results = append(results, map[string]string{
				"resourceType": name, "identifier": searchedID(name),
				"compartmentId": r.Tenancy(), "displayName": name, "lifecycleState": state,
			})
		}
		return ocisim.JSON(map[string]any{"items": results})
	}
	return func(call ocisim.Call) (ocisim.Route, bool) {
		if call.Service == "query" {
			return ocisim.Route{Op: "SearchResources", Handle: search}, true
		}
		return api.Route(call)
	}
}
