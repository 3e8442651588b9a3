package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
	"github.com/oracle/oci-go-sdk/v65/filestorage"
	"github.com/oracle/oci-go-sdk/v65/limits"
	"github.com/oracle/oci-go-sdk/v65/ocvp"
)

// SearchType is what Search shows of a type that has a list of its own. Search's copy may be stale, so it is never
// exported, but whatever no list accounts for still needs a fate.
type SearchType struct {
	// name is Search's, in lower case. Most OCIDs have it as their kind.
	name string
	// Types are those that such an object can have, the usual one first.
	Types []*Type
	// Results lists what Search shows.
	Results *List
	Gap
}

// Gap describes the live objects that a type's list misses although no call fails. A list without a gap is
// exhaustive: what it lacks is gone.
type Gap struct {
	Fate Fate
	Why  string
	// Get, if set, tells such an object from one that was deleted.
	Get Call
}

// listedInSearch has a line for each of Search's names for what the lists find, followed by the types.
const listedInSearch = `alarm monitoring_alarm
autonomousdatabase database_autonomous_database
bastion bastion_bastion
bootvolume core_boot_volume
bucket objectstorage_bucket
budget budget_budget
cloudexadatainfrastructure database_cloud_exadata_infrastructure
cloudguarddetectorrecipe cloud_guard_detector_recipe
cloudguardresponderrecipe cloud_guard_responder_recipe
cloudguardtarget cloud_guard_target
cloudvmcluster database_cloud_vm_cluster
clusterscluster containerengine_cluster
clustersvirtualnodepool containerengine_virtual_node_pool
compartment identity_compartment
cpe core_cpe
customerdnszone dns_zone
database database_database
dbhome database_db_home
dbsystem database_db_system
dedicatedvmhost core_dedicated_vm_host
dhcpoptions core_dhcp_options core_default_dhcp_options
dnsresolver dns_resolver
dnsview dns_view
drg core_drg
drgattachment core_drg_attachment core_drg_attachment_management
drgroutedistribution core_drg_route_distribution
drgroutetable core_drg_route_table
dynamicresourcegroup identity_dynamic_group identity_domains_dynamic_resource_group
eventrule events_rule
export file_storage_export
filesystem file_storage_file_system
fssreplication file_storage_replication
group identity_group identity_domains_group
instance core_instance
instanceconfiguration core_instance_configuration
instancepool core_instance_pool
internetgateway core_internet_gateway
ipsecconnection core_ipsec
key kms_key
loadbalancer load_balancer_load_balancer
localpeeringgateway core_local_peering_gateway
log logging_log
loggroup logging_log_group
mounttarget file_storage_mount_target
mysqlconfiguration mysql_mysql_configuration
mysqldbsystem mysql_mysql_db_system
natgateway core_nat_gateway
networkfirewall network_firewall_network_firewall
networkfirewallpolicy network_firewall_network_firewall_policy
networkloadbalancer network_load_balancer_network_load_balancer
networksecuritygroup core_network_security_group
onssubscription ons_subscription
onstopic ons_notification_topic
pluggabledatabase database_pluggable_database
policy identity_policy
privateip core_private_ip
publicip core_public_ip
publicippool core_public_ip_pool
quota limits_quota
remotepeeringconnection core_remote_peering_connection
routetable core_route_table core_default_route_table
securitylist core_security_list core_default_security_list
serviceconnector sch_service_connector
servicegateway core_service_gateway
subnet core_subnet
tagdefault identity_tag_default
tagnamespace identity_tag_namespace
user identity_user identity_domains_user
vault kms_vault
vcn core_vcn
vlan core_vlan
vmwarecluster ocvp_cluster
vmwaresddc ocvp_sddc
volume core_volume
volumebackuppolicy core_volume_backup_policy`

// gaps holds the gap of each list that has one, by Search's name.
func gaps() map[string]Gap {
	type network = core.VirtualNetworkClient
	vn := core.NewVirtualNetworkClientWithConfigurationProvider
	db := database.NewDatabaseClientWithConfigurationProvider
	files := filestorage.NewFileStorageClientWithConfigurationProvider
	vmware := ocvp.NewClusterClientWithConfigurationProvider
	quotas := limits.NewQuotasClientWithConfigurationProvider

	orphan := func(get Call) Gap {
		const why = "it belongs to something that is outside the filters, or that tfsync does not list"
		return Gap{Unsupported, why, get}
	}
	cloudGuard := Gap{Fate: Filtered, Why: "Cloud Guard is off, or reports in another region"}
	inDomain := Gap{
		Fate: Unsupported,
		Why:  "only Search shows it: its identity domain is not active, or it was deleted",
	}
	return map[string]Gap{
		"cloudguarddetectorrecipe":  cloudGuard,
		"cloudguardresponderrecipe": cloudGuard,
		"cloudguardtarget":          cloudGuard,
		"dynamicresourcegroup":      inDomain,
		"group":                     inDomain,
		"user":                      inDomain,

		"database": orphan(call(db, database.DatabaseClient.GetDatabase, "DatabaseId={id}")),
		"dbhome":   orphan(call(db, database.DatabaseClient.GetDbHome, "DbHomeId={id}")),
		"pluggabledatabase": orphan(call(db, database.DatabaseClient.GetPluggableDatabase,
			"PluggableDatabaseId={id}")),
		"drgroutedistribution": orphan(call(vn, network.GetDrgRouteDistribution, "DrgRouteDistributionId={id}")),
		"drgroutetable":        orphan(call(vn, network.GetDrgRouteTable, "DrgRouteTableId={id}")),
		"export":               orphan(call(files, filestorage.FileStorageClient.GetExport, "ExportId={id}")),
		"privateip":            orphan(call(vn, network.GetPrivateIp, "PrivateIpId={id}")),
		"vmwarecluster":        orphan(call(vmware, ocvp.ClusterClient.GetCluster, "ClusterId={id}")),

		"key":      {Fate: Owned, Why: "its primary vault"},
		"publicip": {Owned, ephemeralOwner, call(vn, network.GetPublicIp, "PublicIpId={id}")},
		"quota": {
			Unsupported, "tfsync lists quotas in the root compartment only",
			call(quotas, limits.QuotasClient.GetQuota, "QuotaId={id}"),
		},
	}
}

// addSearchTypes returns the names in Search that the lists cover.
func (c *Catalog) addSearchTypes(search *List) (names []string) {
	gapOf := gaps()
	for line := range strings.Lines(listedInSearch) {
		row := strings.Fields(line)
		name := row[0]
		searchType := &SearchType{name: name, Gap: gapOf[name]}
		searchType.Results = searchResults(search, func(found string) bool { return found == name })
		for _, typeName := range row[1:] {
			searchType.Types = append(searchType.Types, c.byName["oci_"+typeName])
		}
		c.SearchTypes = append(c.SearchTypes, searchType)
		names = append(names, name)
	}
	return names
}

// SearchTypeOf returns what Search shows of a type that has a list of its own, or nil if it shows none.
func (c *Catalog) SearchTypeOf(t *Type) *SearchType {
	for _, searchType := range c.SearchTypes {
		if slices.Contains(searchType.Types, t) {
			return searchType
		}
	}
	return nil
}

// TypesLike returns the types that Search cannot tell from one, itself among them.
func (c *Catalog) TypesLike(t *Type) []*Type {
	if searchType := c.SearchTypeOf(t); searchType != nil {
		return searchType.Types
	}
	return []*Type{t}
}

// TypesOfOCID returns the listed types that an OCID can have, going by its kind.
func (c *Catalog) TypesOfOCID(id string) []*Type {
	kind, _, _ := strings.Cut(strings.TrimPrefix(id, "ocid1."), ".")
	for _, searchType := range c.SearchTypes {
		if searchType.name == kind {
			return searchType.Types
		}
	}
	// Most other kinds are a part of the type's name.
	letters := strings.NewReplacer("_", "", "-", "")
	words := letters.Replace(cmp.Or(map[string]string{
		"tagdefinition": "identity_tag", "dnspolicy": "steering_policy", "dnsattachment": "steering_policy_attachment",
	}[kind], kind))
	isListed := func(t *Type) bool { return t.List != nil && !t.LongTail }
	alike := c.where(func(t *Type) bool {
		return isListed(t) && slices.ContainsFunc(c.TypesLike(t), func(like *Type) bool {
			return strings.Contains(letters.Replace(like.Name), words)
		})
	})
	if len(alike) > 0 {
		return alike
	}
	// Rules have no OCID, and Search would have shown the rest.
	return c.where(func(t *Type) bool { return isListed(t) && !t.ReadLists && c.SearchTypeOf(t) == nil })
}
