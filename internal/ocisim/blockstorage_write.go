package ocisim

import (
	"cmp"
	"encoding/json"

	"github.com/oracle/oci-go-sdk/v65/core"
)

func blockStorageWrites() []writable {
	no := new(false)
	assignment := []related{pointingAt(core.VolumeBackupPolicyAssignment{}, "assetId")}
	return []writable{
		{
			model: core.Volume{}, prepare: sizeVolume, created: assignPolicy, deleting: mustBeDetached,
			parts:  assignment,
			create: forms{core.CreateVolumeDetails{}}, update: forms{core.UpdateVolumeDetails{}},
			defaults: core.Volume{VpusPerGB: new(int64(10)), IsHydrated: new(true), IsAutoTuneEnabled: no},
			more:     []operation{updater("UpdateVolumeKmsKey", "PUT /{key}/kmsKey", core.UpdateVolumeKmsKeyDetails{})},
		},
		{
			model: core.BootVolume{}, prepare: sizeVolume, created: assignPolicy, deleting: mustBeDetached,
			parts:  assignment,
			create: forms{core.CreateBootVolumeDetails{}}, update: forms{core.UpdateBootVolumeDetails{}},
			defaults: core.BootVolume{VpusPerGB: new(int64(10)), IsHydrated: new(true)},
			more: []operation{
				updater("UpdateBootVolumeKmsKey", "PUT /{key}/kmsKey", core.UpdateBootVolumeKmsKeyDetails{}),
			},
		},
		{
			model: core.VolumeGroup{}, prepare: checks(prepareVolumeGroup), parts: assignment,
			create: forms{core.CreateVolumeGroupDetails{}}, update: forms{core.UpdateVolumeGroupDetails{}},
			defaults: core.VolumeGroup{IsHydrated: new(true)},
		},
		{
			model: core.ParavirtualizedVolumeAttachment{}, prepare: prepareVolumeAttachment,
			create: forms{
				core.AttachParavirtualizedVolumeDetails{}, core.AttachIScsiVolumeDetails{},
				core.AttachEmulatedVolumeDetails{},
			},
			defaults: tree{"isReadOnly": false, "isShareable": false, "isPvEncryptionInTransitEnabled": false},
		},
		{
			model: core.VolumeBackupPolicy{}, held: true,
			create: forms{core.CreateVolumeBackupPolicyDetails{}},
			update: forms{core.UpdateVolumeBackupPolicyDetails{}},
		},
		{
			model: core.VolumeBackupPolicyAssignment{}, create: forms{core.CreateVolumeBackupPolicyAssignmentDetails{}},
			prepare: checks(prepareAssignment), created: does(replaceAssignment),
		},
	}
}

func gigabytes(fields tree) int64 {
	size, _ := fields["sizeInGBs"].(json.Number)
	n, _ := size.Int64()
	return n
}

// sizeVolume sizes a volume or boot volume: as asked, as its source is, or at a terabyte.
func sizeVolume(w *write) error {
	size := gigabytes(treeOf(w.model))
	var least int64
	if source := w.byID(w.body.text("sourceDetails.id")); source != nil {
		least = gigabytes(treeOf(source.Model))
		setText(field(w.model, "imageId"), source.Fields["imageId"])
	}
	if !w.isNew() {
		least = gigabytes(treeOf(w.old))
	}
	size = cmp.Or(size, least, 1024)
	if size < least {
		return invalid("a volume of %d GB cannot shrink to %d", least, size)
	}
	setValue(w.model, "sizeInGBs", &size)
	setValue(w.model, "sizeInMBs", new(size*1024))
	return nil
}

func assignPolicy(w *write) {
	if policy := w.byID(w.body.text("backupPolicyId")); policy != nil {
		w.AssignBackupPolicy(w.model, policy.Model.(*core.VolumeBackupPolicy))
	}
}

func volumeAttachments(w *write, volume *Object) []*Object {
	block := pointingAt(core.ParavirtualizedVolumeAttachment{}, "volumeId")(w, volume)
	return append(block, pointingAt(core.BootVolumeAttachment{}, "bootVolumeId")(w, volume)...)
}

func mustBeDetached(w *write) error {
	if len(volumeAttachments(w, w.object)) > 0 {
		return conflict("%s %q is attached to an instance", w.kind.Name, w.name())
	}
	return nil
}

func prepareVolumeAttachment(w *write) error {
	instance := linked[core.Instance](w, new(w.body.text("instanceId")))
	volume := w.byID(w.body.text("volumeId"))
	w.beside(instance.Id)
	if len(volumeAttachments(w, volume)) > 0 && w.body["isShareable"] != true {
		return conflict("the volume %q is attached already", volume.Name())
	}
	if attachment, ok := w.model.(*core.IScsiVolumeAttachment); ok {
		attachment.Ipv4 = new("169.254.2.2")
		attachment.Port = new(3260)
		attachment.Iqn = new("iqn.2015-12.com.oracleiaas:" + volume.Name())
		attachment.EncryptionInTransitType = cmp.Or(attachment.EncryptionInTransitType, "NONE")
		if w.body["useChap"] == true {
			attachment.ChapUsername = attachment.VolumeId
			attachment.ChapSecret = new("chap-" + SecretMarker)
		}
	}
	return sameDomain(new(volume.Fields["availabilityDomain"]), instance.AvailabilityDomain)
}

func prepareAssignment(w *write, assignment *core.VolumeBackupPolicyAssignment) error {
	if w.byID(*assignment.AssetId) == nil {
		return absent("assetId leads to nothing: %s", *assignment.AssetId)
	}
	w.beside(assignment.AssetId)
	return nil
}

// replaceAssignment ends a volume's earlier assignment: it has one policy at a time.
func replaceAssignment(w *write, assignment *core.VolumeBackupPolicyAssignment) {
	for _, other := range Where[core.VolumeBackupPolicyAssignment](w.Console, "assetId", *assignment.AssetId) {
		if other != assignment {
			w.Delete(other)
		}
	}
}

func prepareVolumeGroup(w *write, group *core.VolumeGroup) error {
	if w.isNew() {
		source, ofVolumes := group.SourceDetails.(core.VolumeGroupSourceFromVolumesDetails)
		if !ofVolumes {
			return notSimulated("a volume group that is cloned or restored")
		}
		group.VolumeIds = source.VolumeIds
	}
	var size int64
	for _, id := range group.VolumeIds {
		volume := w.byID(id)
		if volume == nil {
			return absent("volumeIds leads to nothing: %s", id)
		}
		size += gigabytes(treeOf(volume.Model))
	}
	group.SizeInGBs = &size
	group.SizeInMBs = new(size * 1024)
	return nil
}
