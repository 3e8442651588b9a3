package ocisim

import "github.com/oracle/oci-go-sdk/v65/objectstorage"

func objectStorageService() Service {
	const bucket = "/n/{namespace}/b/{bucket}"
	return Service{
		Host: "objectstorage",
		Kinds: []Kind{
			{
				Model: objectstorage.Bucket{}, Path: "/n/{namespace}/b", Key: "name", OCID: "bucket",
				Summary: objectstorage.BucketSummary{}, Search: "Bucket",
			},
			{Model: objectstorage.ObjectLifecyclePolicy{}, Path: bucket + "/l", Singleton: true},
			{Model: objectstorage.ReplicationPolicy{}, Path: bucket + "/replicationPolicies"},
			{Model: objectstorage.RetentionRule{}, Path: bucket + "/retentionRules", Wrapper: "items"},
		},
		Routes: []Route{
			{Op: "GetNamespace", Path: "/n", Handle: func(r *Request) Reply { return JSON(r.sim.Namespace()) }},
		},
		Acme: acmeObjectStorage,
	}
}

// Namespace returns the tenancy's Object Storage namespace.
func (s *Sim) Namespace() string { return s.namespace }

// CreateBucket creates a private bucket in the standard tier.
func (c Console) CreateBucket(name string) *objectstorage.Bucket {
	return Add(c, &objectstorage.Bucket{
		Name: &name, Namespace: new(c.sim.Namespace()), CreatedBy: new(c.sim.UserID()), Etag: new("1"),
		PublicAccessType: "NoPublicAccess", StorageTier: "Standard", Versioning: "Disabled", AutoTiering: "Disabled",
		ObjectEventsEnabled: new(false), ReplicationEnabled: new(false), IsReadOnly: new(false),
		ApproximateCount: new(int64(0)), ApproximateSize: new(int64(0)),
	})
}

// SetLifecycle gives a bucket its lifecycle policy.
func (c Console) SetLifecycle(
	bucket *objectstorage.Bucket, rules ...objectstorage.ObjectLifecycleRule,
) *objectstorage.ObjectLifecyclePolicy {
	deleteAll(c, Under[objectstorage.ObjectLifecyclePolicy](c, bucket))
	bucket.ObjectLifecyclePolicyEtag = new("1")
	c.Save(bucket)
	return AddUnder(c, bucket, &objectstorage.ObjectLifecyclePolicy{Items: rules})
}

// Replicate copies a bucket to a new, read-only one in another region.
func (c Console) Replicate(bucket *objectstorage.Bucket, region, destination string) *objectstorage.ReplicationPolicy {
	replica := c.Beside(bucket).InRegion(region).CreateBucket(destination)
	replica.IsReadOnly = new(true)
	bucket.ReplicationEnabled = new(true)
	c.Save(replica, bucket)
	return AddUnder(c, bucket, &objectstorage.ReplicationPolicy{
		Name: new("to-" + destination), DestinationRegionName: &region, DestinationBucketName: &destination,
		Status: "ACTIVE", StatusMessage: new("The policy is active."),
	})
}

func acmeObjectStorage(a *AcmeTenancy) {
	c := a.Prod
	backups := c.CreateBucket("backups")
	c.SetLifecycle(backups,
		objectstorage.ObjectLifecycleRule{
			Name: new("archive-dumps"), Action: new("ARCHIVE"), TimeAmount: new(int64(30)), TimeUnit: "DAYS",
			IsEnabled: new(true), Target: new("objects"),
			ObjectNameFilter: &objectstorage.ObjectNameFilter{InclusionPrefixes: []string{"dumps/"}},
		},
		objectstorage.ObjectLifecycleRule{
			Name: new("expire"), Action: new("DELETE"), TimeAmount: new(int64(1)), TimeUnit: "YEARS",
			IsEnabled: new(true), Target: new("objects"),
		})
	if regions := c.sim.regions; len(regions) > 1 {
		c.Replicate(backups, regions[1], "backups-replica")
	}
	assets := c.CreateBucket("shop-assets")
	assets.Versioning = "Enabled"
	assets.FreeformTags = map[string]string{"role": "web"}
	c.Save(assets)
	AddUnder(c, a.Security.CreateBucket("audit-logs"), &objectstorage.RetentionRule{
		DisplayName: new("keep-a-year"),
		Duration:    &objectstorage.Duration{TimeAmount: new(int64(365)), TimeUnit: "DAYS"},
	})
}
