package roundtrip_test

import (
	"regexp"
	"slices"
)

// exception is something that the round trip tolerates. It must occur in each
// run that it is listed for, or the test fails.
type exception struct {
	reason string
	// in is how the names of those runs begin: "acme", "acme/hcl", or "" for all.
	in string
	// signs are regular expressions for the refusals and differences that it causes.
	signs []string
}

func (e exception) matches(finding string) bool {
	return slices.ContainsFunc(e.signs, func(sign string) bool { return regexp.MustCompile(sign).MatchString(finding) })
}

// whatOCIDoes lists what is no fault of the code: OCI or the provider does it, or code should not.
func whatOCIDoes() []exception {
	return []exception{
		{
			reason: "the provider leaves a compartment in place, unless enable_delete is set",
			signs:  []string{`^Compartment .*: left after the destroy`},
		},
		{
			reason: "a new server runs: code that held the power state would undo each start and stop",
			signs:  []string{`^Instance .*: lifecycleState: "STOPPED" -> "RUNNING"`},
		},
		{
			reason: "a new subscription waits to be confirmed", in: "acme",
			signs: []string{`^Subscription: lifecycleState: "ACTIVE" -> "PENDING"`},
		},
		{
			reason: "Kubernetes creates these for the workloads in a cluster", in: "acme",
			signs: []string{`^(Volume "csi-.*"|VolumeAttachment .*|LoadBalancer "9d2f6c1e-.*"): only in the source`},
		},
		{
			reason: "OCI refuses to create a VTAP that is running", in: "acme",
			signs: []string{`^Vtap .*: isVtapEnabled: true -> false`},
		},
		{
			reason: "a range of one's own addresses is in one place at a time", in: "acme",
			signs: []string{`^PublicIpPool .*: cidrBlocks\[0\]: .* -> null`},
		},
		{
			reason: "a new key's rotation cannot start in the past", in: "acme",
			signs: []string{`^Key .*: autoKeyRotationDetails.timeOfScheduleStart: `},
		},
		{
			reason: "the provider sends OCI's own default for an instance configuration's boot volume", in: "acme",
			signs: []string{`^InstanceConfiguration .*bootVolumeVpusPerGB: null -> 10$`},
		},
		{
			reason: "a backend's name, which holds its server's OCID, is made anew and with a dot", in: "acme",
			signs: []string{`^NetworkLoadBalancer .*backends\[0\].name: ".*:22" -> ".*\.22"`},
		},
		{
			reason: "the provider sends no criteria as MATCH_ALL, which means the same", in: "awkward",
			signs: []string{`: matchCriteria\[0\].matchType: null -> "MATCH_ALL"`},
		},
	}
}

// updatesThatFail are the updates of acme's code that the provider gives up on before it calls OCI.
func updatesThatFail() []string {
	return []string{
		// Its recipes have no detector_rules, and the provider sends that list as null.
		"update oci_cloud_guard_target.prod",
		// Its auto_key_rotation_details has no time_of_schedule_start, and the provider parses "" as a time.
		"update oci_kms_key.customer_data",
	}
}
