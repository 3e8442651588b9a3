package ocisim

import (
	"cmp"

	"github.com/oracle/oci-go-sdk/v65/core"
	fs "github.com/oracle/oci-go-sdk/v65/filestorage"
	object "github.com/oracle/oci-go-sdk/v65/objectstorage"
)

func fileStorageWrites() []writable {
	no := new(false)
	exportSet := namedBy("exportSetId")
	return []writable{
		{
			model: fs.FileSystem{}, held: true,
			create: forms{fs.CreateFileSystemDetails{}}, update: forms{fs.UpdateFileSystemDetails{}},
			defaults: fs.FileSystem{
				AreQuotaRulesEnabled: no, IsHydrated: new(true), ReplicationSourceCount: new(0),
				CloneAttachStatus: "DETACHED",
			},
			more: []operation{
				updater("ToggleQuotaRules", "POST /{key}/actions/toggleQuotaRules", fs.ToggleQuotaRulesDetails{}),
			},
		},
		{
			model: fs.MountTarget{}, prepare: checks(prepareMountTarget), created: does(completeMountTarget),
			create: forms{fs.CreateMountTargetDetails{}}, update: forms{fs.UpdateMountTargetDetails{}},
			defaults:  fs.MountTarget{IdmapType: "NONE", RequestedThroughput: new(int64(1))},
			followers: []related{exportSet},
			parts: []related{
				exportSet, exportSet.then(pointingAt(fs.Export{}, "exportSetId")),
				namedBy("privateIpIds").then(namedBy("vnicId")),
			},
		},
		{model: fs.ExportSet{}, update: forms{fs.UpdateExportSetDetails{}}},
		{
			model: fs.Snapshot{}, prepare: checks(prepareSnapshot), defaults: fs.Snapshot{SnapshotType: "USER"},
			create: forms{fs.CreateSnapshotDetails{}}, update: forms{fs.UpdateSnapshotDetails{}},
		},
		{
			model: fs.Export{}, prepare: besideOwner("fileSystemId"),
			create: forms{fs.CreateExportDetails{}}, update: forms{fs.UpdateExportDetails{}},
			defaults: fs.Export{IsIdmapGroupsForSysAuth: no},
		},
		{
			model: fs.Replication{}, remote: "targetId", prepare: checks(prepareReplication),
			create: forms{fs.CreateReplicationDetails{}}, update: forms{fs.UpdateReplicationDetails{}},
			defaults: fs.Replication{ReplicationInterval: new(int64(60)), DeltaStatus: "IDLE"},
			created:  does(startReplication), deleted: does(stopReplication),
		},
	}
}

func prepareMountTarget(w *write, target *fs.MountTarget) error {
	target.ObservedThroughput = target.RequestedThroughput
	if form, ok := w.form.(*fs.CreateMountTargetDetails); ok {
		return w.checkAddress(linked[core.Subnet](w, form.SubnetId), form.IpAddress)
	}
	return nil
}

func completeMountTarget(w *write, target *fs.MountTarget) {
	form := w.form.(*fs.CreateMountTargetDetails)
	subnet := linked[core.Subnet](w, target.SubnetId)
	vnic := w.addVNIC(subnet, &core.Vnic{
		DisplayName: target.DisplayName, HostnameLabel: form.HostnameLabel, PrivateIp: form.IpAddress,
	})
	target.PrivateIpIds = []string{*w.PrimaryIP(vnic).Id}
	w.giveExportSet(target, subnet)
}

func prepareSnapshot(w *write, snapshot *fs.Snapshot) error {
	if w.isNew() {
		w.beside(snapshot.FileSystemId)
		snapshot.Id = new(w.OCID("snapshot"))
		snapshot.ProvenanceId = snapshot.Id
	}
	return nil
}

func prepareReplication(w *write, replication *fs.Replication) error {
	source := linked[fs.FileSystem](w, replication.SourceId)
	if source == nil || linked[fs.FileSystem](w, replication.TargetId) == nil {
		return absent("sourceId and targetId must lead to file systems")
	}
	replication.AvailabilityDomain = source.AvailabilityDomain
	return nil
}

func startReplication(w *write, replication *fs.Replication) {
	target := linked[fs.FileSystem](w, replication.TargetId)
	replication.ReplicationTargetId = new(w.Beside(target).OCID("replicationtarget"))
	w.noteReplication(replication, replication.ReplicationTargetId, +1)
}

func stopReplication(w *write, replication *fs.Replication) { w.noteReplication(replication, nil, -1) }

func (w *write) noteReplication(replication *fs.Replication, targetID *string, change int) {
	source := linked[fs.FileSystem](w, replication.SourceId)
	target := linked[fs.FileSystem](w, replication.TargetId)
	source.ReplicationSourceCount = new(*cmp.Or(source.ReplicationSourceCount, new(0)) + change)
	target.ReplicationTargetId = targetID
	w.Save(source, target)
}

func objectStorageWrites() []writable {
	no := new(false)
	return []writable{
		{
			model: object.Bucket{}, prepare: checks(prepareBucket), create: forms{object.CreateBucketDetails{}},
			defaults: object.Bucket{
				PublicAccessType: "NoPublicAccess", StorageTier: "Standard", Versioning: "Disabled",
				AutoTiering:         "Disabled",
				ObjectEventsEnabled: no, ReplicationEnabled: no, IsReadOnly: no, Etag: new("1"),
				ApproximateCount: new(int64(0)), ApproximateSize: new(int64(0)),
			},
			more: []operation{updater("UpdateBucket", "POST /{key}", object.UpdateBucketDetails{})},
		},
		{
			model: object.RetentionRule{}, replaces: true,
			create: forms{object.CreateRetentionRuleDetails{}}, update: forms{object.UpdateRetentionRuleDetails{}},
		},
		{
			model: object.ReplicationPolicy{}, create: forms{object.CreateReplicationPolicyDetails{}},
			defaults: object.ReplicationPolicy{Status: "ACTIVE", StatusMessage: new("The policy is active.")},
			prepare:  checks(checkDestination), created: markReplicated(true), deleted: markReplicated(false),
		},
		{model: object.ObjectLifecyclePolicy{}, more: []operation{
			{name: "PutObjectLifecyclePolicy", route: "PUT ", body: forms{object.PutObjectLifecyclePolicyDetails{}},
				run: putLifecycle},
			{name: "DeleteObjectLifecyclePolicy", route: "DELETE ", run: deleteLifecycle},
		}},
	}
}

func prepareBucket(w *write, bucket *object.Bucket) error {
	if namespace := w.request.HTTP.PathValue("namespace"); namespace != w.sim.Namespace() {
		return absent("the namespace %s is not this tenancy's", namespace)
	}
	bucket.Namespace = new(w.sim.Namespace())
	bucket.CreatedBy = cmp.Or(bucket.CreatedBy, new(w.sim.UserID()))
	return nil
}

func (w *write) destinationOf(policy *object.ReplicationPolicy) *object.Bucket {
	for _, bucket := range Where[object.Bucket](w.Console, "name", *policy.DestinationBucketName) {
		if w.Beside(bucket).region == *policy.DestinationRegionName {
			return bucket
		}
	}
	return nil
}

func checkDestination(w *write, policy *object.ReplicationPolicy) error {
	if w.destinationOf(policy) == nil {
		return absent("%s has no bucket %s", *policy.DestinationRegionName, *policy.DestinationBucketName)
	}
	return nil
}

func markReplicated(on bool) effect {
	return does(func(w *write, policy *object.ReplicationPolicy) {
		source := w.object.parent.Model.(*object.Bucket)
		source.ReplicationEnabled = &on
		w.Save(source)
		if destination := w.destinationOf(policy); destination != nil {
			destination.IsReadOnly = &on
			w.Save(destination)
		}
	})
}

func putLifecycle(w *write) error {
	rules := w.form.(*object.PutObjectLifecyclePolicyDetails).Items
	w.result = w.SetLifecycle(w.parent.Model.(*object.Bucket), rules...)
	return nil
}

func deleteLifecycle(w *write) error {
	bucket := w.parent.Model.(*object.Bucket)
	deleteAll(w.Console, Under[object.ObjectLifecyclePolicy](w.Console, bucket))
	bucket.ObjectLifecyclePolicyEtag = nil
	w.Save(bucket)
	return nil
}
