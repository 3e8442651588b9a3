package catalog

import (
	"cmp"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
)

// tuning are the fields of a volume that follow its load, or its restoring.
func tuning() []string { return []string{"autoTunedVpusPerGB", "isHydrated"} }

func volumeTypes(l *shared) []*Type {
	type sdk = core.BlockstorageClient
	block := core.NewBlockstorageClientWithConfigurationProvider
	volumes := inCompartments(call(block, sdk.ListVolumes))
	policies := inCompartments(call(block, sdk.ListVolumeBackupPolicies))
	getPolicy := call(block, sdk.GetVolumeBackupPolicy, "PolicyId={policyId}")
	assignments := under(volumes, call(block, sdk.GetVolumeBackupPolicyAssetAssignment, "AssetId={id}")).
		when(func(_ Scan, volume *Item) bool { return !madeByOKE(volume) }).
		also(under(l.bootAttachments, call(block, sdk.GetVolumeBackupPolicyAssetAssignment, "AssetId={bootVolumeId}")).
			when(func(s Scan, attachment *Item) bool { return l.partOwner(s, attachment.Text("instanceId")) == "" }))

	return []*Type{{
		Name: "oci_core_volume", List: volumes,
		Owner: ownedByOKE, Volatile: tuning(),
		Mend: func(d *Draft) {
			// The policies have replaced this switch, which would contradict an edit to them.
			if d.Config["autotune_policies"] != nil || d.Config["is_auto_tune_enabled"] == false {
				d.Set("is_auto_tune_enabled", nil)
			}
		},
	}, {
		Name:    "oci_core_volume_attachment",
		KnownBy: []string{"instance_id", "volume_id"},
		List: under(l.instances, call(core.NewComputeClientWithConfigurationProvider, core.ComputeClient.ListVolumeAttachments,
			"CompartmentId={compartmentId}")).by("instanceId", "id"),
		Within: "{instanceId}",
		Describe: func(s Scan, o *Object) string {
			return nameOf(s, l.instances, o.Within) + " " + nameOf(s, volumes, o.Text("volumeId"))
		},
		Owner:   func(s Scan, o *Object) string { return l.partOwner(s, o.Within) },
		Secrets: []string{"chap_secret"}, Volatile: []string{"iscsiLoginState"},
	}, {
		Name: "oci_core_volume_backup_policy", List: policies,
		Owner: func(_ Scan, o *Object) string { return ownedIf(o.Text("compartmentId") == "", "OCI") },
	}, {
		Name: "oci_core_volume_backup_policy_assignment", List: assignments,
		KnownBy: []string{"asset_id"},
		Within:  "{assetId}",
		Describe: func(s Scan, o *Object) string {
			return cmp.Or(nameOf(s, volumes, o.Within), nameOf(s, l.instances, o.Field("^instanceId"))+" boot")
		},
		Covers: func(s Scan, o *Object) []any {
			s.Name(o.Text("policyId"), model.Text(s.Try(getPolicy, o.Item), "displayName"))
			return nil
		},
	}}
}
