package ocisim

import (
	"fmt"
	"net/url"

	"github.com/oracle/oci-go-sdk/v65/core"
)

func blockStorageService() Service {
	s := coreService(
		Kind{
			Model: core.Volume{}, Path: "/volumes", OCID: "volume", Need: []string{"compartmentId|volumeGroupId"},
			Search: "Volume",
		},
		Kind{
			Model: core.BootVolume{}, Path: "/bootVolumes", OCID: "bootvolume",
			Need: []string{"compartmentId|volumeGroupId"}, Search: "BootVolume",
		},
		Kind{Model: core.VolumeGroup{}, Path: "/volumeGroups", OCID: "volumegroup", Search: "VolumeGroup"},
		Kind{
			Model: core.BootVolumeAttachment{}, Path: "/bootVolumeAttachments", OCID: "bootvolumeattachment",
			Live: "ATTACHED", Gone: "DETACHED", Need: []string{compartmentField, "availabilityDomain"},
		},
		Kind{
			Model:    core.ParavirtualizedVolumeAttachment{},
			Variants: []any{core.IScsiVolumeAttachment{}, core.EmulatedVolumeAttachment{}},
			Name:     "VolumeAttachment",
			Path:     "/volumeAttachments",
			OCID:     "volumeattachment",
			Live:     "ATTACHED",
			Gone:     "DETACHED",
		},
		Kind{
			Model: core.VolumeBackupPolicy{}, Path: "/volumeBackupPolicies", OCID: "volumebackuppolicy",
			Need: []string{}, Match: matchPolicyOwner, Search: "VolumeBackupPolicy",
		},
		Kind{
			Model: core.VolumeBackupPolicyAssignment{}, Path: "/volumeBackupPolicyAssignments",
			OCID: "volumebackuppolicyassign", Need: []string{"assetId"},
		},
	)
	s.Provide = provideBackupPolicies
	s.Acme = acmeBlockStorage
	return s
}

// matchPolicyOwner lists Oracle's policies when, and only when, no compartment is named.
func matchPolicyOwner(query url.Values, fields map[string]string) bool {
	return fields[compartmentField] == query.Get(compartmentField)
}

func provideBackupPolicies(root Console) {
	for _, region := range root.sim.regions {
		for i, name := range []string{"bronze", "silver", "gold"} {
			period := []core.VolumeBackupSchedulePeriodEnum{"ONE_MONTH", "ONE_WEEK", "ONE_DAY"}[i]
			Add(root.InRegion(region).In(""),
				&core.VolumeBackupPolicy{DisplayName: &name, Schedules: []core.VolumeBackupSchedule{
					{BackupType: "INCREMENTAL", Period: period, RetentionSeconds: new(31557600), OffsetSeconds: new(0)},
				}})
		}
	}
}

// OracleBackupPolicy returns the current region's "bronze", "silver" or "gold".
func (c Console) OracleBackupPolicy(name string) *core.VolumeBackupPolicy {
	return inRegion(c, Where[core.VolumeBackupPolicy](c, "displayName", name))
}

// CreateVolume creates a block volume in an availability domain.
func (c Console) CreateVolume(name string, ad int, gigabytes int64) *core.Volume {
	return Add(c, &core.Volume{
		DisplayName: &name, AvailabilityDomain: new(c.AD(ad)), SizeInGBs: &gigabytes, SizeInMBs: new(gigabytes * 1024),
		VpusPerGB: new(int64(10)), IsHydrated: new(true), IsAutoTuneEnabled: new(false),
		SystemTags: map[string]map[string]any{},
	})
}

// CloneBootVolume copies a boot volume. The copy has no server.
func (c Console) CloneBootVolume(source *core.BootVolume, name string) *core.BootVolume {
	return Add(c, &core.BootVolume{
		DisplayName: &name, AvailabilityDomain: source.AvailabilityDomain, ImageId: source.ImageId,
		SizeInGBs: source.SizeInGBs, SizeInMBs: source.SizeInMBs, VpusPerGB: source.VpusPerGB, IsHydrated: new(true),
		SourceDetails: core.BootVolumeSourceFromBootVolumeDetails{Id: source.Id},
		SystemTags:    map[string]map[string]any{},
	})
}

// DeleteVolume deletes a volume or boot volume, and its backup assignment.
func (c Console) DeleteVolume(volume any) {
	deleteAll(c, Where[core.VolumeBackupPolicyAssignment](c, "assetId", text(field(volume, "id"))))
	c.Delete(volume)
}

// attachmentName is what OCI calls an attachment that was given no name.
func (c Console) attachmentName() *string {
	return new(fmt.Sprintf("volumeattachment2025030309%04d", c.next("volume attachment")))
}

// AttachVolume attaches a block volume as a paravirtualized disk.
func (c Console) AttachVolume(instance *core.Instance, volume *core.Volume) *core.ParavirtualizedVolumeAttachment {
	return Add(c.Beside(instance), &core.ParavirtualizedVolumeAttachment{
		AvailabilityDomain: instance.AvailabilityDomain, InstanceId: instance.Id, VolumeId: volume.Id,
		DisplayName: c.attachmentName(), IsReadOnly: new(false), IsShareable: new(false),
		IsPvEncryptionInTransitEnabled: new(false),
	})
}

// AttachVolumeISCSI attaches a block volume over iSCSI, with a CHAP secret.
func (c Console) AttachVolumeISCSI(instance *core.Instance, volume *core.Volume) *core.IScsiVolumeAttachment {
	return Add(c.Beside(instance), &core.IScsiVolumeAttachment{
		AvailabilityDomain: instance.AvailabilityDomain, InstanceId: instance.Id, VolumeId: volume.Id,
		DisplayName: c.attachmentName(), IsReadOnly: new(false), IsShareable: new(false),
		IsPvEncryptionInTransitEnabled: new(false), EncryptionInTransitType: "NONE",
		Ipv4: new("169.254.2.2"), Port: new(3260),
		Iqn: new("iqn.2015-12.com.oracleiaas:" + *volume.DisplayName), ChapUsername: volume.Id,
		ChapSecret: new("chap-" + SecretMarker),
	})
}

// AssignBackupPolicy gives a volume or boot volume a backup policy.
func (c Console) AssignBackupPolicy(volume any, policy *core.VolumeBackupPolicy) *core.VolumeBackupPolicyAssignment {
	return Add(c.Beside(volume), &core.VolumeBackupPolicyAssignment{
		AssetId: new(text(field(volume, "id"))), PolicyId: policy.Id,
	})
}

func acmeBlockStorage(a *AcmeTenancy) {
	c := a.Prod
	nightly := Add(c, &core.VolumeBackupPolicy{DisplayName: new("nightly"), Schedules: []core.VolumeBackupSchedule{{
		BackupType: "INCREMENTAL", Period: "ONE_DAY", RetentionSeconds: new(14 * 86400), OffsetType: "STRUCTURED",
		OffsetSeconds: new(0), HourOfDay: new(2), DayOfWeek: "MONDAY", DayOfMonth: new(1), Month: "JANUARY",
		TimeZone: "UTC",
	}}})
	web := Find[core.Instance](c, "web-1")
	app := Find[core.Instance](c, "app-1")
	content := c.CreateVolume("web-content", 1, 100)
	c.AttachVolume(web, content)
	c.AssignBackupPolicy(content, nightly)
	data := c.CreateVolume("app-data", 1, 500)
	c.AttachVolumeISCSI(app, data)
	c.AssignBackupPolicy(data, c.OracleBackupPolicy("gold"))
	c.AssignBackupPolicy(c.BootVolumeOf(app), c.OracleBackupPolicy("bronze"))
	c.CloneBootVolume(c.BootVolumeOf(app), "app-before-upgrade")
	c.DeleteVolume(c.CreateVolume("scratch", 1, 50))
}
