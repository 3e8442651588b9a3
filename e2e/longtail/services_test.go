package longtail_test

import (
	"strings"

	"github.com/oracle/oci-go-sdk/v65/announcementsservice"
	"github.com/oracle/oci-go-sdk/v65/apigateway"
	"github.com/oracle/oci-go-sdk/v65/artifacts"
	"github.com/oracle/oci-go-sdk/v65/containerinstances"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/functions"
	"github.com/oracle/oci-go-sdk/v65/nosql"
	"github.com/oracle/oci-go-sdk/v65/psql"
	"github.com/oracle/oci-go-sdk/v65/securityattribute"
	"github.com/oracle/oci-go-sdk/v65/streaming"
	"github.com/oracle/oci-go-sdk/v65/vault"
	"github.com/oracle/oci-go-sdk/v65/waf"
	"github.com/oracle/oci-go-sdk/v65/zpr"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// function is as the provider's version of the API has it, which is older than the SDK's.
type function struct {
	ID            *string           `json:"id"`
	CompartmentID *string           `json:"compartmentId"`
	ApplicationID *string           `json:"applicationId"`
	Name          string            `json:"displayName"`
	State         string            `json:"lifecycleState"`
	Image         string            `json:"image,omitempty"`
	ImageDigest   string            `json:"imageDigest,omitempty"`
	Source        map[string]string `json:"sourceDetails,omitempty"`
	Memory        int               `json:"memoryInMBs"`
	Timeout       int               `json:"timeoutInSeconds"`
	Config        map[string]string `json:"config"`
	Concurrency   map[string]string `json:"provisionedConcurrencyConfig"`
}

// These two spare the test the SDK's package for Log Analytics, which is large.
type (
	analyticsNamespace struct {
		CompartmentID *string `json:"compartmentId"`
		Name          string  `json:"namespaceName"`
		IsOnboarded   bool    `json:"isOnboarded"`
	}
	analyticsLogGroup struct {
		ID            *string `json:"id"`
		CompartmentID *string `json:"compartmentId"`
		Name          string  `json:"displayName"`
		Description   string  `json:"description"`
	}
)

// staleTable is what Search still shows of a NoSQL table that is gone.
type staleTable struct {
	ID            *string `json:"id"`
	CompartmentID *string `json:"compartmentId"`
	Name          *string `json:"name"`
	State         string  `json:"lifecycleState"`
}

// indexed is a kind that Search shows.
func indexed(path, search string, model, summary any) ocisim.Kind {
	kind := unindexed(path, strings.ToLower(search), model, summary)
	kind.Search = search
	return kind
}

func unindexed(path, ocid string, model, summary any) ocisim.Kind {
	return ocisim.Kind{Path: path, OCID: ocid, Model: model, Summary: summary}
}

// withArrays is a service whose lists are bare arrays.
func withArrays(host, base string, kinds ...ocisim.Kind) ocisim.Service {
	return ocisim.Service{Host: host, Base: base, Kinds: kinds}
}

// withCollections is a service whose lists are under "items".
func withCollections(host, base string, kinds ...ocisim.Kind) ocisim.Service {
	for i := range kinds {
		kinds[i].Wrapper = "items"
	}
	return withArrays(host, base, kinds...)
}

// landingZoneServices are here, and not in the simulator, to keep their SDK packages out of the binary.
func landingZoneServices() []ocisim.Service {
	return []ocisim.Service{
		withCollections("announcements", "/20180904",
			unindexed("/announcementSubscriptions", "announcementsubscription",
				announcementsservice.AnnouncementSubscription{},
				announcementsservice.AnnouncementSubscriptionSummary{})),
		withCollections("loganalytics", "/20200601",
			ocisim.Kind{Model: analyticsNamespace{}, Path: "/namespaces", Key: "namespaceName"},
			ocisim.Kind{
				Model: analyticsLogGroup{}, OCID: "loganalyticsloggroup",
				Path: "/namespaces/" + namespace + "/logAnalyticsLogGroups",
			}),
		withArrays("security-attribute", "/20240815",
			indexed("/securityAttributeNamespaces", "SecurityAttributeNamespace",
				securityattribute.SecurityAttributeNamespace{}, nil),
			ocisim.Kind{
				Model: securityattribute.SecurityAttribute{}, Summary: securityattribute.SecurityAttributeSummary{},
				Path: "/securityAttributeNamespaces/{securityAttributeNamespaceId}/securityAttributes",
				OCID: "securityattribute", Key: "name",
			}),
		withArrays("streaming", "/20180418",
			unindexed("/streampools", "streampool", streaming.StreamPool{}, streaming.StreamPoolSummary{}),
			indexed("/streams", "Stream", streaming.Stream{}, streaming.StreamSummary{})),
		withCollections("zpr", "/20240301",
			ocisim.Kind{Model: zpr.Configuration{}, Path: "/configuration", OCID: "zprconfiguration", Singleton: true},
			indexed("/zprPolicies", "ZprPolicy", zpr.ZprPolicy{}, nil)),
	}
}

func workloadServices() []ocisim.Service {
	functionKind := indexed("/functions", "FunctionsFunction", function{}, nil)
	functionKind.Need = []string{"applicationId"}
	addressLists := unindexed("/networkAddressLists", "webappfirewallnetworkaddresslist",
		waf.NetworkAddressListAddresses{}, nil)
	addressLists.Variants = []any{waf.NetworkAddressListVcnAddresses{}}
	return []ocisim.Service{
		withCollections("apigateway", "/20190501",
			indexed("/gateways", "ApiGateway", apigateway.Gateway{}, apigateway.GatewaySummary{}),
			indexed("/deployments", "ApiDeployment", apigateway.Deployment{}, apigateway.DeploymentSummary{})),
		withCollections("artifacts", "/20160918",
			indexed("/container/repositories", "ContainerRepo",
				artifacts.ContainerRepository{}, artifacts.ContainerRepositorySummary{}),
			unindexed("/repositories", "artifactrepository", artifacts.GenericRepository{}, nil)),
		withCollections("compute-containers", "/20210415",
			indexed("/containerInstances", "ContainerInstance",
				containerinstances.ContainerInstance{}, containerinstances.ContainerInstanceSummary{}),
			indexed("/containers", "Container", containerinstances.Container{}, nil)),
		withArrays("functions", "/20181201", functionKind,
			indexed("/applications", "FunctionsApplication", functions.Application{}, functions.ApplicationSummary{})),
		withArrays("iaas", "/20160918",
			indexed("/virtualCircuits", "VirtualCircuit", core.VirtualCircuit{}, nil),
			ocisim.Kind{Name: "PublicPrefixes", Path: "/virtualCircuits/{id}/publicPrefixes", NoGet: true}),
		withCollections("nosql", "/20190828",
			indexed("/tables", "NoSQLTable", nosql.Table{}, nosql.TableSummary{}),
			ocisim.Kind{
				Model: nosql.Index{}, Summary: nosql.IndexSummary{}, Path: "/tables/{tableId}/indexes", Key: "name",
			},
			ocisim.Kind{Model: staleTable{}, Path: "/stale", Search: "NoSQLTable", NoList: true, NoGet: true}),
		withCollections("postgresql", "/20220915",
			ocisim.Kind{
				Name: "PostgreSQLSystem", Model: psql.DbSystem{}, Summary: psql.DbSystemSummary{},
				Path: "/dbSystems", OCID: "postgresqldbsystem", Search: "PostgresqlDbSystem",
			},
			indexed("/configurations", "PostgresqlConfiguration", psql.Configuration{}, psql.ConfigurationSummary{})),
		withArrays("vaults", "/20180608", indexed("/secrets", "VaultSecret", vault.Secret{}, vault.SecretSummary{})),
		withCollections("waf", "/20210930", addressLists,
			indexed("/webAppFirewalls", "WebAppFirewall", waf.WebAppFirewallLoadBalancer{}, nil),
			indexed("/webAppFirewallPolicies", "WebAppFirewallPolicy",
				waf.WebAppFirewallPolicy{}, waf.WebAppFirewallPolicySummary{})),
	}
}
