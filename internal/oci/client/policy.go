package client

import (
	"errors"
	"slices"
)

// grant is a policy statement for a read call that the verb "read" does not cover.
type grant struct {
	operation string
	// resourceType is the type that the provider reads with the operation.
	resourceType string
	statement    string
}

// readAll covers every other call.
const readAll = "Allow group tfsync to read all-resources in tenancy " +
	"where all {request.permission != 'OBJECT_READ', request.permission != 'SECRET_BUNDLE_READ'}"

// grants follow Oracle's policy reference. The verb "use" also allows changes,
// which each condition takes away again.
func grants() []grant {
	return []grant{{
		operation:    "ListNetworkSecurityGroupSecurityRules",
		resourceType: "oci_core_network_security_group_security_rule",
		statement: "Allow group tfsync to use network-security-groups in tenancy " +
			"where request.permission = 'NETWORK_SECURITY_GROUP_LIST_SECURITY_RULES'",
	}, {
		// Its permission, ONS_TOPIC_SUBSCRIBE, would also allow deleting a subscription.
		operation:    "GetSubscription",
		resourceType: "oci_ons_subscription",
		statement:    "Allow group tfsync to use ons-topics in tenancy where request.operation = 'GetSubscription'",
	}}
}

// Policy returns every statement that tfsync needs.
func Policy() []string {
	statements := []string{readAll}
	for _, g := range grants() {
		statements = append(statements, g.statement)
	}
	return statements
}

// CallNeeds names the statement that allows a call which was denied.
func CallNeeds(err error) string {
	refusal, ok := errors.AsType[*Error](err)
	return needs(func(g grant) bool { return ok && g.operation == refusal.Op })
}

// Describe is the text of a call's error, with the statement if the call was denied.
func Describe(err error) string {
	if Denied(err) {
		return err.Error() + "; " + CallNeeds(err)
	}
	return err.Error()
}

// ReadNeeds names the statement that lets the provider read a resource type.
func ReadNeeds(resourceType string) string {
	return needs(func(g grant) bool { return g.resourceType == resourceType })
}

func needs(matches func(grant) bool) string {
	statement := readAll
	if i := slices.IndexFunc(grants(), matches); i >= 0 {
		statement = grants()[i].statement
	}
	return "it needs the policy statement `" + statement + "`"
}
