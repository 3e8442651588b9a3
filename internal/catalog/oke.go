package catalog

import (
	"strings"

	"github.com/oracle/oci-go-sdk/v65/containerengine"

	"github.com/tfsync/tfsync/internal/model"
)

func okeTypes(l *shared) []*Type {
	type client = containerengine.ContainerEngineClient
	oke := containerengine.NewContainerEngineClientWithConfigurationProvider
	clusters := inCompartments(call(oke, client.ListClusters)).get(call(oke, client.GetCluster, "ClusterId={id}"))
	getAutoscaler := call(oke, client.GetAddon, "ClusterId={clusterId}", "AddonName=ClusterAutoscaler")

	return []*Type{{
		Name: "oci_containerengine_cluster", List: clusters,
		Drop: []string{"options.open_id_connect_token_authentication_config.configuration_file"},
	}, {
		Name: "oci_containerengine_node_pool", List: l.nodePools,
		Within: "{clusterId}",
		Covers: func(s Scan, o *Object) []any {
			nameImage(s, o.Text("nodeSourceDetails.imageId"))
			o.Facts["autoscaled"] = autoscales(s.Try(getAutoscaler, o.Item), o)
			return []any{o.Facts["autoscaled"]}
		},
		Volatile: []string{"nodes"},
		Drop:     []string{"subnet_ids", "quantity_per_subnet", "node_image_id", "node_image_name"},
		Mend: func(d *Draft) {
			if d.Object.Facts["autoscaled"] == true {
				d.Keep(model.P("node_config_details.0.size"), "the cluster autoscaler owns it")
			}
		},
	}}
}

// autoscales reports whether the autoscaler add-on manages a pool: by its OCID
// in "nodes", or by its tags in "nodeGroupAutoDiscovery".
func autoscales(addon model.Object, pool *Object) bool {
	for _, setting := range model.List(addon, "configurations") {
		value := model.Text(setting, "value")
		switch model.Text(setting, "key") {
		case "nodes":
			if strings.Contains(value, pool.ID) {
				return true
			}
		case "nodeGroupAutoDiscovery":
			_, tags, found := strings.Cut(value, "nodepoolTags:")
			tags, _, _ = strings.Cut(tags, ",")
			for tag := range strings.SplitSeq(tags, "&") {
				key, want, _ := strings.Cut(tag, "=")
				found = found && (pool.Text("freeformTags."+key) == want || pool.Text("definedTags."+key) == want)
			}
			if found {
				return true
			}
		}
	}
	return false
}
