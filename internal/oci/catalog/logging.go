package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/logging"
	"github.com/oracle/oci-go-sdk/v65/sch"
)

func loggingTypes() []*Type {
	logs := logging.NewLoggingManagementClientWithConfigurationProvider
	hub := sch.NewServiceConnectorClientWithConfigurationProvider
	// One call can cover a subtree, but OCI does not promise to refuse it to a user who may see only a part.
	groups := inCompartments(call(logs, logging.LoggingManagementClient.ListLogGroups))

	return []*Type{{
		Name: "oci_logging_log_group",
		List: groups,
	}, {
		Name:     "oci_logging_log",
		List:     under(groups, call(logs, logging.LoggingManagementClient.ListLogs, "LogGroupId={id}")),
		ImportID: "logGroupId/{^id}/logId/{id}",
		// A bucket's log names the bucket; all others have an OCID here.
		ByName: map[string]string{"configuration.source.resource": "n/{namespace}/b/{}"},
	}, {
		Name: "oci_sch_service_connector",
		List: inCompartments(call(hub, sch.ServiceConnectorClient.ListServiceConnectors)).
			get(call(hub, sch.ServiceConnectorClient.GetServiceConnector, "ServiceConnectorId={id}")),
		Drop:   []string{"state"},
		ByName: map[string]string{"target.bucket": "n/{target.0.namespace}/b/{}"},
	}}
}
