package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
)

// vtapTypes are traffic mirroring, and the capture filters that it shares with flow logs.
func vtapTypes(vcns, logs *List) []*Type {
	type sdk = core.VirtualNetworkClient
	network := core.NewVirtualNetworkClientWithConfigurationProvider
	listFilters := call(network, sdk.ListCaptureFilters)
	filterBesideVCN := Hint{List: beside(vcns, listFilters)}
	filteredFlowLog := Hint{List: logs, Counts: func(log *Item) bool {
		return log.Text("configuration.source.parameters.capture_filter") != ""
	}}

	return []*Type{{
		Name: "oci_core_capture_filter",
		List: inCompartments(listFilters).onHints(filterBesideVCN, filteredFlowLog),
		Adjust: func(d *Draft) {
			// The provider reads "any code" as -1, and would send that to OCI.
			d.Omit("flow_log_capture_filter_rules.icmp_options.code", model.Number("-1"))
			d.Omit("vtap_capture_filter_rules.icmp_options.code", model.Number("-1"))
		},
	}, {
		Name: "oci_core_vtap",
		List: inCompartments(call(network, sdk.ListVtaps)).onHints(filterBesideVCN),
		// It starts and stops the mirroring, and OCI refuses to create a VTAP that has it set.
		Drop:     []string{"is_vtap_enabled"},
		Volatile: []string{"isVtapEnabled", "lifecycleStateDetails"},
	}}
}
