package catalog

import (
	"slices"
	"strings"
)

// Accepts reports whether a field of the API's reply is a setting of the type: one that its create
// or update request has.
func (t *Type) Accepts(field string) bool {
	if t.GetReply != nil {
		get, _ := t.GetReply("")
		return get.Op.Accepts(field)
	}
	return t.List != nil && t.List.Op != nil && t.List.Op.Accepts(field)
}

// HoldsElsewhere reports whether the code holds a field of the API's reply in other
// resources or in another form, so that it is not lost if no argument has it.
func (t *Type) HoldsElsewhere(field string) bool {
	var fields []string
	switch strings.TrimPrefix(t.Name, "oci_") {
	case "identity_user_capabilities_management", "core_route_table_attachment", "core_drg_attachment_management":
		// The reply is that of another resource, of which this manages one part.
		return true
	case "core_default_dhcp_options", "core_default_route_table", "core_default_security_list":
		fields = []string{"vcnId"}
	case "core_instance_configuration":
		// The code spells out what was taken from a server.
		fields = []string{"source"}
	case "core_virtual_circuit":
		fields = []string{"providerName", "providerServiceName"}
	case "load_balancer_load_balancer", "network_load_balancer_network_load_balancer":
		fields = []string{
			"backendSets", "certificates", "hostnames", "listeners", "pathRouteSets", "ruleSets", "sslCipherSuites",
		}
	case "load_balancer_backend_set", "network_load_balancer_backend_set":
		fields = []string{"backends"}
	}
	return slices.Contains(fields, field)
}
