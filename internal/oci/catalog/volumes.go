package catalog

import (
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
	assigned := func(id string) Call { return call(block, sdk.GetVolumeBackupPolicyAssetAssignment, "AssetId="+id) }
	onServers := under(l.bootAttachments, assigned("{bootVolumeId}")).
		when(func(s Scan, attachment *Item) bool { return l.partOwner(s, attachment.Text("instanceId")) == "" })
	onSpareBootVolumes := under(l.bootVolumes, assigned("{id}")).
		when(func(s Scan, volume *Item) bool { return l.bootVolumeOwner(s, volume) == "" })
	assignments := under(volumes, assigned("{id}")).
		when(func(_ Scan, volume *Item) bool { return !madeByOKE(volume) }).
		also(onServers, onSpareBootVolumes)

	return []*Type{{
		Name: "oci_core_volume", List: volumes,
		Owner: ownedByOKE, Volatile: tuning(),
		Mend: mendVolume,
	}, {
		Name: "oci_core_boot_volume", List: l.bootVolumes,
		Owner: func(s Scan, o *Object) string {
			s.Want(l.bootAttachments, o.Compartment)
			return l.bootVolumeOwner(s, o.Item)
		},
		Beyond: func(o *Object) string {
			if o.Doc["sourceDetails"] == nil {
				return "a boot volume that no listed server uses; " +
					"the provider manages only one that is cloned or restored"
			}
			return ""
		},
		Volatile: tuning(), Mend: mendVolume,
	}, {
		Name:    "oci_core_volume_attachment",
		KnownBy: []string{"instance_id", "volume_id"},
		List: under(l.instances, call(core.NewComputeClientWithConfigurationProvider, core.ComputeClient.ListVolumeAttachments,
			"CompartmentId={compartmentId}")).by("instanceId", "id"),
		Within: "{instanceId}",
		Describe: func(s Scan, o *Object) string {
			return nameOf(s, l.instances, o.Within) + " " + nameOf(s, volumes, o.Text("volumeId"))
		},
		Owner:    func(s Scan, o *Object) string { return l.partOwner(s, o.Within) },
		Volatile: []string{"iscsiLoginState"},
	}, {
		Name: "oci_core_volume_backup_policy", List: policies,
		Owner: func(_ Scan, o *Object) string { return ownedIf(o.Text("compartmentId") == "", "OCI") },
	}, {
		Name: "oci_core_volume_backup_policy_assignment", List: assignments,
		KnownBy: []string{"asset_id"},
		Within:  "{assetId}",
		Describe: func(s Scan, o *Object) string {
			if server := o.Field("^instanceId"); server != "" {
				return nameOf(s, l.instances, server) + " boot"
			}
			return o.Field("^displayName")
		},
		Covers: func(s Scan, o *Object) []any {
			s.Name(o.Text("policyId"), model.Text(s.Try(getPolicy, o.Item), "displayName"))
			return nil
		},
	}}
}

func (l *shared) bootVolumeOwner(s Scan, volume *Item) string {
	return ownedIf(len(s.Where(l.bootAttachments, "bootVolumeId", volume.Text("id"))) > 0, "its instance")
}

func mendVolume(d *Draft) {
	// The policies have replaced this switch, which would contradict an edit to them.
	if d.Config["autotune_policies"] != nil || d.Config["is_auto_tune_enabled"] == false {
		d.Set("is_auto_tune_enabled", nil)
	}
}
