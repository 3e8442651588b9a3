package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

func bucketTypes() []*Type {
	type sdk = objectstorage.ObjectStorageClient
	oss := objectstorage.NewObjectStorageClientWithConfigurationProvider
	bucket := []string{"NamespaceName={namespace}", "BucketName={name}"}
	buckets := inCompartments(call(oss, sdk.ListBuckets, "NamespaceName={namespace}")).
		get(call(oss, sdk.GetBucket, append(bucket, "Fields=autoTiering")...))
	retention := under(buckets, call(oss, sdk.ListRetentionRules, bucket...))
	const toBucket = "n/{namespace}/b/{}"

	return []*Type{{
		Name:     "oci_objectstorage_bucket",
		List:     buckets,
		Unique:   [][]string{{"namespace", "name"}},
		OCIDIn:   "bucket_id",
		ImportID: "n/{namespace}/b/{name}",
		AlsoRead: func(s Scan, o *Object) []any { return docs(s.Where(retention, "^id", o.OCID)) },
		Volatile: []string{"approximateCount", "approximateSize"},
		Exposes:  []string{"bucket_id"},
	}, {
		Name: "oci_objectstorage_object_lifecycle_policy",
		List: under(buckets, call(oss, sdk.GetObjectLifecyclePolicy, bucket...)).none(noLifecyclePolicy).
			shape(withoutEmptyPolicy),
		ImportID: "n/{namespace}/b/{^name}/l",
		Title:    "{^name}",
		ByName:   map[string]string{"bucket": toBucket},
		Adjust:   adjustLifecyclePolicy,
	}, {
		Name: "oci_objectstorage_replication_policy",
		// The destination of a replication is read-only, and lists no policy of its own.
		List: under(buckets, call(oss, sdk.ListReplicationPolicies, bucket...)).none(noReplication).
			when(func(_ Scan, b *Item) bool { return !b.True("isReadOnly") && b.Doc["replicationEnabled"] != false }),
		ImportID: "n/{namespace}/b/{^name}/replicationPolicies/{id}",
		Volatile: []string{"timeLastSync"},
		ByName: map[string]string{
			"bucket":                  toBucket,
			"destination_bucket_name": toBucket + "@destination_region_name",
		},
	}}
}

// withoutEmptyPolicy drops the empty policy with which a bucket that never had one may answer.
func withoutEmptyPolicy(_ *Item, policies []client.Doc) []client.Doc {
	if len(policies) == 0 || len(model.List(policies[0], "items")) == 0 {
		return nil
	}
	return policies
}

// adjustLifecyclePolicy spells out a filter that lets all through. It cannot be left out, and an
// empty block crashes the provider.
func adjustLifecyclePolicy(d *Draft) {
	for i, rule := range model.List(d.State, "rules") {
		at := model.Path{"rules", i, "object_name_filter"}
		if len(model.List(rule, "object_name_filter")) > 0 && model.IsEmpty(at.With(0).Get(d.Config)) {
			d.Config = at.Set(d.Config, []any{model.Object{"inclusion_patterns": []any{}}})
		}
	}
}

// noLifecyclePolicy tells a bucket that has no policy from one whose policy the user may not read.
func noLifecyclePolicy(bucket *Item, refusal *client.Error) bool {
	return refusal.Code == "LifecyclePolicyNotFound" ||
		client.Denied(refusal) && bucket.Text("objectLifecyclePolicyEtag") == ""
}

func noReplication(bucket *Item, refusal *client.Error) bool {
	return client.Denied(refusal) && !bucket.True("replicationEnabled")
}
