package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/model"
)

// volatileVolumeFields are those that change with its load, or while it is restored.
func volatileVolumeFields() []string { return []string{"autoTunedVpusPerGB", "isHydrated"} }

func volumeTypes(l *shared) []*Type {
	type sdk = core.BlockstorageClient
	block := core.NewBlockstorageClientWithConfigurationProvider
	compute := core.NewComputeClientWithConfigurationProvider
	listAttachments := call(compute, core.ComputeClient.ListVolumeAttachments, "CompartmentId={compartmentId}")
	volumes := inCompartments(call(block, sdk.ListVolumes))
	policies := inCompartments(call(block, sdk.ListVolumeBackupPolicies))
	getPolicy := call(block, sdk.GetVolumeBackupPolicy, "PolicyId={policyId}")
	assigned := func(id string) Call { return call(block, sdk.GetVolumeBackupPolicyAssetAssignment, "AssetId="+id) }
	onServers := under(l.bootAttachments, assigned("{bootVolumeId}")).
		when(func(s Scan, attachment *Item) bool { return l.partOwner(s, attachment.Text("instanceId")) == "" })
	onSpareBootVolumes := under(l.bootVolumes, assigned("{id}")).
		when(func(s Scan, volume *Item) bool { return l.serverOn(s, volume) == nil })
	// Search finds the groups themselves, so a refusal here leaves nothing else unseen.
	groups := inCompartments(call(block, sdk.ListVolumeGroups)).optional()
	assignments := under(volumes, assigned("{id}")).
		when(func(_ Scan, volume *Item) bool { return !madeByOKE(volume) }).
		also(onServers, onSpareBootVolumes, under(groups, assigned("{id}")))

	return []*Type{{
		Name:     "oci_core_volume",
		List:     volumes,
		Owner:    ownedByOKE,
		Volatile: volatileVolumeFields(),
		Adjust:   adjustVolume,
	}, {
		Name: "oci_core_boot_volume",
		List: l.bootVolumes,
		Owner: func(s Scan, o *Object) string {
			s.Want(l.bootAttachments, o.Compartment)
			return l.bootVolumeOwner(s, o.Item)
		},
		Volatile: volatileVolumeFields(),
		Adjust:   adjustBootVolume,
	}, {
		Name:    "oci_core_volume_attachment",
		List:    under(l.instances, listAttachments).by("instanceId", "id"),
		KnownBy: []string{"instance_id", "volume_id"},
		Within:  "{instanceId}",
		Describe: func(s Scan, o *Object) []string {
			return []string{nameOf(s, l.instances, o.Within), nameOf(s, volumes, o.Text("volumeId"))}
		},
		Owner:    func(s Scan, o *Object) string { return l.partOwner(s, o.Within) },
		Volatile: []string{"iscsiLoginState"},
		Adjust: func(d *Draft) {
			if model.Text(d.State, "chap_username") != "" {
				d.SeedForCreation("use_chap", true)
			}
		},
	}, {
		Name:  "oci_core_volume_backup_policy",
		List:  policies,
		Owner: func(_ Scan, o *Object) string { return ownedIf(o.Text("compartmentId") == "", "OCI") },
	}, {
		Name:    "oci_core_volume_backup_policy_assignment",
		List:    assignments,
		KnownBy: []string{"asset_id"},
		Within:  "{assetId}",
		Describe: func(s Scan, o *Object) []string {
			if server := o.Field("^instanceId"); server != "" {
				return []string{nameOf(s, l.instances, server), "boot"}
			}
			return []string{o.Field("^displayName")}
		},
		AlsoRead: func(s Scan, o *Object) []any {
			s.Name(o.Text("policyId"), model.Text(s.Try(getPolicy, o.Item), "displayName"))
			return nil
		},
	}}
}

// serverOn returns the server that runs on a boot volume, or nil.
func (l *shared) serverOn(s Scan, volume *Item) *Item {
	if attachment := first(s.Where(l.bootAttachments, "bootVolumeId", volume.Text("id"))); attachment != nil {
		return attachment.Parent
	}
	return nil
}

// bootVolumeOwner leaves the user a volume that a server was launched from:
// the server's code says nothing of its size or its key.
func (l *shared) bootVolumeOwner(s Scan, volume *Item) string {
	server := l.serverOn(s, volume)
	if server == nil {
		return ""
	}
	launchedFrom := server.Text("sourceDetails.bootVolumeId") == volume.Text("id")
	return ownedIf(!launchedFrom || l.instanceOwner(s, server) != "", "its instance")
}

func adjustBootVolume(d *Draft) {
	adjustVolume(d)
	if len(model.List(d.State, "source_details")) == 0 {
		d.Set("source_details", []any{model.Object{"type": "bootVolume"}})
		d.IgnoreChanges(model.P("source_details"), "the provider requires a source, and this volume has none")
	}
}

func adjustVolume(d *Draft) {
	// The policies have replaced this switch, which would contradict an edit to them.
	if d.Config["autotune_policies"] != nil || d.Config["is_auto_tune_enabled"] == false {
		d.Set("is_auto_tune_enabled", nil)
	}
}
