package longtail_test

import (
	"strings"

	"github.com/oracle/oci-go-sdk/v65/adm"
	"github.com/oracle/oci-go-sdk/v65/aidocument"
	"github.com/oracle/oci-go-sdk/v65/ailanguage"
	"github.com/oracle/oci-go-sdk/v65/aivision"
	"github.com/oracle/oci-go-sdk/v65/apigateway"
	"github.com/oracle/oci-go-sdk/v65/apmcontrolplane"
	"github.com/oracle/oci-go-sdk/v65/artifacts"
	"github.com/oracle/oci-go-sdk/v65/clusterplacementgroups"
	"github.com/oracle/oci-go-sdk/v65/containerinstances"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/databasetools"
	"github.com/oracle/oci-go-sdk/v65/datacatalog"
	"github.com/oracle/oci-go-sdk/v65/datascience"
	"github.com/oracle/oci-go-sdk/v65/devops"
	"github.com/oracle/oci-go-sdk/v65/disasterrecovery"
	"github.com/oracle/oci-go-sdk/v65/email"
	"github.com/oracle/oci-go-sdk/v65/functions"
	"github.com/oracle/oci-go-sdk/v65/licensemanager"
	"github.com/oracle/oci-go-sdk/v65/logging"
	"github.com/oracle/oci-go-sdk/v65/mediaservices"
	"github.com/oracle/oci-go-sdk/v65/nosql"
	"github.com/oracle/oci-go-sdk/v65/oda"
	"github.com/oracle/oci-go-sdk/v65/opa"
	"github.com/oracle/oci-go-sdk/v65/queue"
	"github.com/oracle/oci-go-sdk/v65/recovery"
	"github.com/oracle/oci-go-sdk/v65/redis"
	"github.com/oracle/oci-go-sdk/v65/resourcemanager"
	"github.com/oracle/oci-go-sdk/v65/resourcescheduler"
	"github.com/oracle/oci-go-sdk/v65/streaming"
	"github.com/oracle/oci-go-sdk/v65/vault"
	"github.com/oracle/oci-go-sdk/v65/visualbuilder"
	"github.com/oracle/oci-go-sdk/v65/vulnerabilityscanning"
	"github.com/oracle/oci-go-sdk/v65/waa"
	"github.com/oracle/oci-go-sdk/v65/waf"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// services serves the long tail. It lives here to keep these SDK packages out of the binary.
func services() []ocisim.Service {
	kind := func(model any, path, search string) ocisim.Kind {
		return ocisim.Kind{Model: model, Path: path, OCID: strings.ToLower(search), Search: search}
	}
	at := func(host, base string, kinds ...ocisim.Kind) ocisim.Service {
		return ocisim.Service{Host: host, Base: base, Kinds: kinds}
	}
	return []ocisim.Service{
		at("adm", "/20220421", kind(adm.KnowledgeBase{}, "/knowledgeBases", "AdmKnowledgeBase")),
		at("apigateway", "/20190501", kind(apigateway.Gateway{}, "/gateways", "ApiGateway")),
		at("apm-cp", "/20200630", kind(apmcontrolplane.ApmDomain{}, "/apmDomains", "ApmDomain")),
		at("artifacts", "/20160918", kind(artifacts.ContainerRepository{}, "/container/repositories", "ContainerRepo")),
		at("clusterplacementgroups", "/20230801", kind(clusterplacementgroups.ClusterPlacementGroup{}, "/clusterPlacementGroups", "ClusterPlacementGroup")),
		at("compute-containers", "/20210415", kind(containerinstances.ContainerInstance{}, "/containerInstances", "ContainerInstance"),
			kind(containerinstances.Container{}, "/containers", "Container")),
		at("email", "/20170907", kind(email.EmailDomain{}, "/emailDomains", "EmailDomain"), kind(email.Sender{}, "/senders", "EmailSender")),
		at("datacatalog", "/20190325", kind(datacatalog.Catalog{}, "/catalogs", "DataCatalog")),
		at("datascience", "/20190101", kind(datascience.Project{}, "/projects", "DataScienceProject")),
		at("dbtools", "/20201005", kind(databasetools.DatabaseToolsPrivateEndpoint{}, "/databaseToolsPrivateEndpoints", "DatabaseToolsPrivateEndpoint")),
		at("devops", "/20210630", kind(devops.Project{}, "/projects", "DevopsProject"), kind(devops.BuildPipeline{}, "/buildPipelines", "DevopsBuildPipeline")),
		at("digitalassistant-api", "/20190506", kind(oda.OdaInstance{}, "/odaInstances", "OdaInstance")),
		at("disaster-recovery", "/20220125", kind(disasterrecovery.DrProtectionGroup{}, "/drProtectionGroups", "DrProtectionGroup")),
		at("aiservice", "/20221109", kind(aidocument.Project{}, "/projects", "AiDocumentProject")),
		// The provider speaks an older version of this API than the SDK's models do.
		at("functions", "/20181201", kind(functions.Application{}, "/applications", "FunctionsApplication")),
		at("aiservice", "/20221001", kind(ailanguage.Project{}, "/projects", "AiLanguageProject")),
		at("licensemanager", "/20220430", kind(licensemanager.ProductLicense{}, "/productLicenses", "LicenseManagerProductLicense")),
		at("logging", "/20200531", kind(logging.LogSavedSearch{}, "/logSavedSearches", "LogSavedSearch")),
		at("mediaservices", "/20211101", kind(mediaservices.StreamDistributionChannel{}, "/streamDistributionChannels", "StreamDistributionChannel")),
		at("messaging", "/20210201", kind(queue.Queue{}, "/queues", "Queue")),
		at("nosql", "/20190828", kind(nosql.Table{}, "/tables", "NoSQLTable")),
		at("process", "/20210621", kind(opa.OpaInstance{}, "/opaInstances", "OpaInstance")),
		at("recovery", "/20210216", kind(recovery.ProtectionPolicy{}, "/protectionPolicies", "ProtectionPolicy")),
		at("redis", "/20220315", kind(redis.RedisCluster{}, "/redisClusters", "RedisCluster")),
		at("resource-scheduler", "/20240430", kind(resourcescheduler.Schedule{}, "/schedules", "ResourceSchedule")),
		at("resourcemanager", "/20180917", kind(resourcemanager.PrivateEndpoint{}, "/privateEndpoints", "OrmPrivateEndpoint"),
			kind(resourcemanager.Template{}, "/templates", "OrmTemplate")),
		at("streaming", "/20180418", kind(streaming.Stream{}, "/streams", "Stream")),
		at("vaults", "/20180608", kind(vault.Secret{}, "/secrets", "VaultSecret")),
		at("aiservice", "/20220125", kind(aivision.Project{}, "/projects", "AiVisionProject")),
		at("visualbuilder", "/20210601", kind(visualbuilder.VbInstance{}, "/vbInstances", "VisualBuilderInstance")),
		at("vss-cp-api", "/20210215", kind(vulnerabilityscanning.HostScanTarget{}, "/hostScanTargets", "VssHostScanTarget")),
		at("waa", "/20211230", kind(waa.WebAppAccelerationPolicy{}, "/webAppAccelerationPolicies", "WebAppAccelerationPolicy")),
		at("waf", "/20210930", kind(waf.WebAppFirewallPolicy{}, "/webAppFirewallPolicies", "WebAppFirewallPolicy")),
	}
}

// tail adds one of each to the small tenancy.
func tail(s *ocisim.Sim) {
	ocisim.Small(s)
	subnet := ocisim.Find[core.Subnet](s.Console(), "web")
	c := s.Console().Beside(subnet)
	applications(c, subnet)
	data(c, subnet)
	operations(c, subnet)
}

func applications(c ocisim.Console, subnet *core.Subnet) {
	ocisim.Add(c, &apigateway.Gateway{DisplayName: new("edge"), EndpointType: "PUBLIC", SubnetId: subnet.Id})
	ocisim.Add(c, &functions.Application{
		DisplayName: new("hooks"), SubnetIds: []string{*subnet.Id}, Shape: "GENERIC_X86",
		Config: map[string]string{"LEVEL": "info", "DB_PASSWORD": ocisim.SecretMarker},
	})
	ocisim.Add(c, &artifacts.ContainerRepository{DisplayName: new("shop/web"), LifecycleState: "AVAILABLE"})
	vnic := c.PrimaryVNIC(ocisim.Find[core.Instance](c, "web-1"))
	container := ocisim.Add(c, &containerinstances.Container{
		DisplayName: new("worker"), ImageUrl: new("registry.example.com/shop/worker:1"), EnvironmentVariables: map[string]string{"MODE": "batch"},
	})
	ocisim.Add(c, &containerinstances.ContainerInstance{
		DisplayName: new("workers"), AvailabilityDomain: new(c.AD(1)), Shape: new("CI.Standard.E4.Flex"), ContainerRestartPolicy: "ALWAYS",
		ShapeConfig: &containerinstances.ContainerInstanceShapeConfig{Ocpus: new(float32(1)), MemoryInGBs: new(float32(4))},
		Containers:  []containerinstances.ContainerInstanceContainer{{ContainerId: container.Id}}, ContainerCount: new(1),
		Vnics: []containerinstances.ContainerVnic{{VnicId: vnic.Id}},
	})
	ocisim.Add(c, &queue.Queue{
		DisplayName: new("orders"), RetentionInSeconds: new(86400), VisibilityInSeconds: new(30), TimeoutInSeconds: new(30),
	})
	ocisim.Add(c, &streaming.Stream{Name: new("clicks"), Partitions: new(1), RetentionInHours: new(24), StreamPoolId: new(c.OCID("streampool"))})
	ocisim.Add(c, &email.EmailDomain{Name: new("example.com")})
	ocisim.Add(c, &email.Sender{EmailAddress: new("shop@example.com")})
	ocisim.Add(c, &oda.OdaInstance{DisplayName: new("assistant"), ShapeName: "DEVELOPMENT"})
	ocisim.Add(c, &opa.OpaInstance{DisplayName: new("approvals"), ShapeName: "DEVELOPMENT"})
	ocisim.Add(c, &visualbuilder.VbInstance{DisplayName: new("forms"), NodeCount: new(1)})
	ocisim.Add(c, &mediaservices.StreamDistributionChannel{DisplayName: new("videos")})
	ocisim.Add(c, &waa.WebAppAccelerationPolicy{DisplayName: new("cache")})
	ocisim.Add(c, &waf.WebAppFirewallPolicy{DisplayName: new("shield"), Actions: []waf.Action{waf.AllowAction{Name: new("allow")}}})
}

func data(c ocisim.Console, subnet *core.Subnet) {
	ocisim.Add(c, &aidocument.Project{DisplayName: new("invoices")})
	ocisim.Add(c, &ailanguage.Project{DisplayName: new("reviews")})
	ocisim.Add(c, &aivision.Project{DisplayName: new("shelves")})
	ocisim.Add(c, &datacatalog.Catalog{DisplayName: new("glossary")})
	ocisim.Add(c, &datascience.Project{DisplayName: new("forecast")})
	ocisim.Add(c, &databasetools.DatabaseToolsPrivateEndpoint{
		DisplayName: new("sql"), SubnetId: subnet.Id, EndpointServiceId: new(c.OCID("databasetoolsendpointservice")),
	})
	ocisim.Add(c, &nosql.Table{
		Name: new("carts"), DdlStatement: new("CREATE TABLE carts (id STRING, PRIMARY KEY(SHARD(id)))"),
		TableLimits: &nosql.TableLimits{MaxReadUnits: new(10), MaxWriteUnits: new(10), MaxStorageInGBs: new(1), CapacityMode: "PROVISIONED"},
	})
	ocisim.Add(c, &redis.RedisCluster{
		DisplayName: new("sessions"), NodeCount: new(1), NodeMemoryInGBs: new(float32(2)), SoftwareVersion: "REDIS_7_0", SubnetId: subnet.Id,
	})
	ocisim.Add(c, &vault.Secret{SecretName: new("shop-db"), VaultId: new(c.OCID("vault")), KeyId: new(c.OCID("key"))})
}

func operations(c ocisim.Console, subnet *core.Subnet) {
	ocisim.Add(c, &adm.KnowledgeBase{DisplayName: new("libraries")})
	ocisim.Add(c, &apmcontrolplane.ApmDomain{DisplayName: new("traces"), IsFreeTier: new(true)})
	ocisim.Add(c, &clusterplacementgroups.ClusterPlacementGroup{
		Name: new("near"), Description: new("Low latency"), AvailabilityDomain: new(c.AD(1)), ClusterPlacementGroupType: "STANDARD",
	})
	project := ocisim.Add(c, &devops.Project{Name: new("shop"), NotificationConfig: &devops.NotificationConfig{TopicId: new(c.OCID("onstopic"))}})
	ocisim.Add(c, &devops.BuildPipeline{DisplayName: new("build"), ProjectId: project.Id})
	ocisim.Add(c, &disasterrecovery.DrProtectionGroup{
		DisplayName: new("primary"), Role: "UNCONFIGURED",
		LogLocation: &disasterrecovery.ObjectStorageLogLocation{Namespace: new("logs"), Bucket: new("dr")},
	})
	ocisim.Add(c, &licensemanager.ProductLicense{DisplayName: new("Oracle Database Enterprise Edition"), Status: "OK", LicenseUnit: "OCPU", IsVendorOracle: new(true)})
	ocisim.Add(c, &logging.LogSavedSearch{Name: new("errors"), Query: new(`search "` + c.CompartmentID() + `" | where level = 'ERROR'`)})
	ocisim.Add(c, &recovery.ProtectionPolicy{DisplayName: new("month"), BackupRetentionPeriodInDays: new(31)})
	ocisim.Add(c, &resourcemanager.PrivateEndpoint{DisplayName: new("stacks"), VcnId: subnet.VcnId, SubnetId: subnet.Id})
	ocisim.Add(c, &resourcemanager.Template{DisplayName: new("landing zone")})
	ocisim.Add(c, &resourcescheduler.Schedule{
		DisplayName: new("nightly stop"), Action: "STOP_RESOURCE", RecurrenceType: "CRON", RecurrenceDetails: new("0 20 * * *"),
		Resources: []resourcescheduler.Resource{{Id: ocisim.Find[core.Instance](c, "web-1").Id}},
	})
	ocisim.Add(c, &vulnerabilityscanning.HostScanTarget{
		DisplayName: new("servers"), TargetCompartmentId: new(c.CompartmentID()), HostScanRecipeId: new(c.OCID("vsshostscanrecipe")),
	})
}
