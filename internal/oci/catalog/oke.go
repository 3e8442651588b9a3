package catalog

import (
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/containerengine"

	"github.com/tfsync/tfsync/internal/model"
)

func okeTypes(l *shared) []*Type {
	type sdk = containerengine.ContainerEngineClient
	oke := containerengine.NewContainerEngineClientWithConfigurationProvider
	clusters := inCompartments(call(oke, sdk.ListClusters)).get(call(oke, sdk.GetCluster, "ClusterId={id}"))
	// Only enhanced clusters have add-ons to manage, and virtual nodes.
	enhanced := func(cluster *Item) bool { return cluster.Text("type") == "ENHANCED_CLUSTER" }
	getAutoscaler := call(oke, sdk.GetAddon, "ClusterId={clusterId}", "AddonName=ClusterAutoscaler")

	return []*Type{{
		Name:     "oci_containerengine_cluster",
		List:     clusters,
		Volatile: []string{"availableKubernetesUpgrades"},
		Drop:     []string{"options.open_id_connect_token_authentication_config.configuration_file"},
	}, {
		Name:   "oci_containerengine_node_pool",
		List:   l.nodePools,
		Within: "{clusterId}",
		AlsoRead: func(s Scan, o *Object) []any {
			nameImage(s, o.Text("nodeSourceDetails.imageId"))
			o.Facts[autoscaledFact] = autoscales(s.Ask(getAutoscaler, o.Item), o)
			return []any{o.Facts[autoscaledFact]}
		},
		Volatile: []string{"nodes"},
		Drop:     []string{"subnet_ids", "quantity_per_subnet", "node_image_id", "node_image_name"},
		Adjust: func(d *Draft) {
			d.OmitZeros("node_config_details.node_pool_pod_network_option_details.max_pods_per_node")
			keepOldPoolArguments(d)
			if d.Object.Facts[autoscaledFact] == true {
				d.IgnoreChanges(model.P("node_config_details.0.size"), "the cluster autoscaler owns it")
			}
		},
	}, {
		Name:   "oci_containerengine_virtual_node_pool",
		Within: "{clusterId}",
		List:   inCompartments(call(oke, sdk.ListVirtualNodePools)).ifAny(clusters, enhanced),
	}, {
		Name: "oci_containerengine_addon",
		List: under(clusters, call(oke, sdk.ListAddons, "ClusterId={id}")).
			when(func(_ Scan, cluster *Item) bool { return enhanced(cluster) }).
			get(call(oke, sdk.GetAddon, "ClusterId={^id}", "AddonName={name}")),
		ImportID: "clusters/{^id}/addons/{name}",
		Title:    "{^name} {name}",
		KnownBy:  []string{"cluster_id", "addon_name"},
		Owner:    func(_ Scan, o *Object) string { return ownedIf(isUneditedAddon(o.Item), "its cluster") },
		Volatile: []string{"currentInstalledVersion", "addonError"},
		Adjust: func(d *Draft) {
			d.SeedAndIgnore("override_existing", false)
			d.SeedAndIgnore("remove_addon_resources_on_delete", false)
		},
	}}
}

// keepOldPoolArguments puts back the older arguments, which are dropped, for a pool that has only those.
func keepOldPoolArguments(d *Draft) {
	if d.Config["node_config_details"] == nil {
		d.Set("subnet_ids", d.State["subnet_ids"])
		d.Set("quantity_per_subnet", d.State["quantity_per_subnet"])
	}
	if d.Config["node_source_details"] == nil {
		d.Set("node_image_id", d.State["node_image_id"])
	}
}

// isUneditedAddon recognises an add-on that came with the cluster and was never configured.
func isUneditedAddon(addon *Item) bool {
	essential := []string{"CoreDNS", "KubeProxy", "Flannel", "OciVcnIpNative", "NvidiaGpuPlugin"}
	isConfigured := addon.Text("version") != "" || !model.IsEmpty(addon.Doc["configurations"])
	return slices.Contains(essential, addon.Text("name")) && !isConfigured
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
			if hasDiscoveryTags(pool, value) {
				return true
			}
		}
	}
	return false
}

// hasDiscoveryTags reports whether a pool has every tag of a setting such as "nodepoolTags:a=1&b=2,minSize:1".
func hasDiscoveryTags(pool *Object, setting string) bool {
	_, rest, found := strings.Cut(setting, "nodepoolTags:")
	if !found {
		return false
	}
	tags, _, _ := strings.Cut(rest, ",")
	for tag := range strings.SplitSeq(tags, "&") {
		key, want, _ := strings.Cut(tag, "=")
		if pool.Text("freeformTags."+key) != want && pool.Text("definedTags."+key) != want {
			return false
		}
	}
	return true
}
