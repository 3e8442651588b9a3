package catalog

import (
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// landingZoneQuirks are those of the services that Oracle's landing zones set up.
func landingZoneQuirks(typeOf func(name string) *Type) quirks {
	toLogAnalytics := connectorsToLogAnalytics(typeOf("oci_sch_service_connector").List)
	return quirks{
		"announcements_service_announcement_subscription": adjustWith(adjustAnnouncementSubscription),

		"log_analytics_namespace": func(t *Type) {
			t.List.Source.Near.also(toLogAnalytics)
			t.NamedBy = "namespace"
			t.Title = "onboarding"
		},
		"log_analytics_log_analytics_log_group": func(t *Type) {
			t.List.Source.Near.also(toLogAnalytics)
			// OCI refuses a log group until the namespace is onboarded.
			t.ByName = map[string]string{"namespace": "compartmentId/{tenancy}/namespace/{}"}
		},

		"zpr_configuration": func(t *Type) { t.Title = "ZPR" },

		"streaming_stream": func(t *Type) {
			t.wholes = []link{to("{streamPoolId}", "streaming_stream_pool")}
			t.AlsoRead = noteDefaultPool(typeOf("oci_streaming_stream_pool").List)
			t.Adjust = adjustStream
		},
	}
}

// connectorsToLogAnalytics lists the service connectors that write to Log Analytics. Search does not index
// log groups, and such a connector usually shares its compartment with one.
func connectorsToLogAnalytics(connectors *List) *List {
	return under(connectors, Call{}).
		when(func(_ Scan, connector *Item) bool { return connector.Text("target.kind") == "loggingAnalytics" }).
		shape(func(connector *Item, _ []client.Doc) []client.Doc { return []client.Doc{connector.Doc} })
}

// adjustAnnouncementSubscription leaves out the filter groups if there are several. The provider takes only one.
func adjustAnnouncementSubscription(d *Draft) {
	if len(model.List(d.State, "filter_groups")) > 1 {
		d.Set("filter_groups", nil)
		d.Protect("it has several filter groups, and the provider can create only one")
	}
}

const (
	// defaultStreamPool is what OCI makes in a compartment for the streams that are created without a pool.
	defaultStreamPool = "DefaultPool"
	defaultPoolFact   = "OCID of the default pool"
)

func noteDefaultPool(pools *List) func(Scan, *Object) []any {
	return func(s Scan, stream *Object) []any {
		s.Want(pools, stream.Compartment)
		for _, pool := range s.Where(pools, "compartmentId", stream.Compartment) {
			if pool.Text("name") == defaultStreamPool {
				stream.Facts[defaultPoolFact] = pool.Text("id")
			}
		}
		return nil
	}
}

// adjustStream keeps one of two arguments that exclude each other. A compartment stands for its default pool.
func adjustStream(d *Draft) {
	pool := d.Config["stream_pool_id"]
	if pool == nil || pool == d.Object.Facts[defaultPoolFact] {
		d.Set("stream_pool_id", nil)
	} else {
		d.Set("compartment_id", nil)
	}
}
