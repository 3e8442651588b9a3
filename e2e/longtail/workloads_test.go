package longtail_test

import (
	"github.com/oracle/oci-go-sdk/v65/apigateway"
	"github.com/oracle/oci-go-sdk/v65/artifacts"
	"github.com/oracle/oci-go-sdk/v65/containerinstances"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/functions"
	"github.com/oracle/oci-go-sdk/v65/keymanagement"
	"github.com/oracle/oci-go-sdk/v65/nosql"
	"github.com/oracle/oci-go-sdk/v65/psql"
	"github.com/oracle/oci-go-sdk/v65/vault"
	"github.com/oracle/oci-go-sdk/v65/waf"

	"github.com/tfsync/tfsync/internal/ocisim"
)

const image = "iad.ocir.io/" + namespace + "/shop/web:1.4"

func freeTier() map[string]map[string]any {
	return map[string]map[string]any{"orcl-cloud": {"free-tier-retained": "true"}}
}

func webTier() map[string]map[string]any {
	return map[string]map[string]any{"shop": {"tier": map[string]any{"value": "web", "mode": "enforce"}}}
}

// everything has the objects of a landing zone, and of a shop that runs in it.
func everything(s *ocisim.Sim) {
	ocisim.Tiny(s)
	root := s.Console()
	subnet := ocisim.Find[core.Subnet](root, "web")
	c := inApp(root)
	key := c.CreateKey(c.CreateVault("shop", "DEFAULT"), "data", "AES", 32)

	addLogAnalytics(root, c)
	addStreams(c, subnet, key)
	addZPR(root)

	ocisim.Add(c, &artifacts.ContainerRepository{
		DisplayName: new("shop/web"), Namespace: new(namespace), LifecycleState: "AVAILABLE",
	})
	ocisim.Add(c, &artifacts.GenericRepository{
		DisplayName: new("releases"), IsImmutable: new(true), LifecycleState: "AVAILABLE",
	})
	addAPI(c, subnet, addFunctions(c, subnet), addSecrets(c, key))
	addFirewall(c, subnet)
	addContainers(c, subnet)
	addPostgreSQL(c, subnet)
	addIndex(c, addTable(c, "carts"), "by_owner")
	addCore(c)
}

func addFunctions(c ocisim.Console, subnet *core.Subnet) *function {
	application := ocisim.Add(c, &functions.Application{
		DisplayName: new("hooks"), SubnetIds: []string{*subnet.Id}, Shape: "GENERIC_X86",
		Config:             map[string]string{"LEVEL": "info", "DB_PASSWORD": ocisim.SecretMarker},
		TraceConfig:        &functions.ApplicationTraceConfig{IsEnabled: new(false)},
		SecurityAttributes: webTier(),
	})
	ocisim.Add(c, &function{
		Name: "unzip", ApplicationID: application.Id, Memory: 256, Timeout: 300,
		Source: map[string]string{"sourceType": "PRE_BUILT_FUNCTIONS", "pbfListingId": c.OCID("fnpbflisting")},
	})
	return ocisim.Add(c, &function{
		Name: "checkout", ApplicationID: application.Id, Memory: 128, Timeout: 30,
		Image: image, ImageDigest: "sha256:ca0eeb6fb05351dfc8759c20733c91def84cb8007aa89a5bf606bc8b315b9fc7",
		Config:      map[string]string{"STRIPE_KEY": ocisim.SecretMarker},
		Concurrency: map[string]string{"strategy": "NONE"},
	})
}

func addSecrets(c ocisim.Console, key *keymanagement.Key) *vault.Secret {
	add := func(name string, secret vault.Secret) *vault.Secret {
		secret.SecretName = &name
		secret.VaultId = key.VaultId
		secret.KeyId = key.Id
		return ocisim.Add(c, &secret)
	}
	add("deploy-key", vault.Secret{
		IsAutoGenerationEnabled: new(true),
		SecretGenerationContext: vault.SshKeyGenerationContext{GenerationTemplate: "RSA_4096"},
	})
	add("copied", vault.Secret{IsReplica: new(true)})
	return add("oauth-client", vault.Secret{
		SecretRules: []vault.SecretRule{vault.SecretExpiryRule{SecretVersionExpiryInterval: new("P90D")}},
	})
}

func addAPI(c ocisim.Console, subnet *core.Subnet, checkout *function, clientSecret *vault.Secret) {
	gateway := ocisim.Add(c, &apigateway.Gateway{
		DisplayName: new("edge"), EndpointType: "PUBLIC", SubnetId: subnet.Id,
		ResponseCacheDetails: apigateway.NoCache{},
	})
	signIn := apigateway.TokenAuthenticationPolicy{
		TokenHeader: new("Authorization"), TokenAuthScheme: new("Bearer"),
		ValidationPolicy: apigateway.TokenAuthenticationRemoteDiscoveryValidationPolicy{
			ClientDetails: apigateway.CustomClientAppDetails{
				ClientId: new("shop"), ClientSecretId: clientSecret.Id, ClientSecretVersionNumber: new(int64(1)),
			},
			SourceUriDetails: apigateway.DiscoveryUriSourceUriDetails{Uri: new("https://login.example.com/discovery")},
		},
	}
	stock := apigateway.HttpBackend{Url: new("https://stock.example.com"), ReadTimeoutInSeconds: new(float32(10))}
	apiKey := apigateway.SetHeaderPolicyItem{Name: new("X-Api-Key"), Values: []string{ocisim.SecretMarker}}
	withKey := &apigateway.HeaderTransformationPolicy{
		SetHeaders: &apigateway.SetHeaderPolicy{Items: []apigateway.SetHeaderPolicyItem{apiKey}},
	}
	ocisim.Add(c, &apigateway.Deployment{
		DisplayName: new("shop"), GatewayId: gateway.Id, PathPrefix: new("/v1"),
		Specification: &apigateway.ApiSpecification{
			RequestPolicies: &apigateway.ApiSpecificationRequestPolicies{Authentication: signIn},
			Routes: []apigateway.ApiSpecificationRoute{{
				Path:    new("/checkout"),
				Methods: []apigateway.ApiSpecificationRouteMethodsEnum{"POST"},
				Backend: apigateway.OracleFunctionBackend{FunctionId: checkout.ID},
			}, {
				Path:            new("/stock"),
				Backend:         stock,
				RequestPolicies: &apigateway.ApiSpecificationRouteRequestPolicies{HeaderTransformations: withKey},
			}},
		},
	})
}

func addFirewall(c ocisim.Console, subnet *core.Subnet) {
	offices := ocisim.Add(c, &waf.NetworkAddressListAddresses{
		DisplayName: new("offices"), Addresses: []string{"203.0.113.0/24"},
	})
	ocisim.Add(c, &waf.NetworkAddressListVcnAddresses{
		DisplayName:  new("inside"),
		VcnAddresses: []waf.PrivateAddresses{{VcnId: subnet.VcnId, Addresses: subnet.CidrBlock}},
	})
	fromOffices := waf.AccessControlRule{
		Name: new("offices"), ActionName: new("allow"), ConditionLanguage: "JMESPATH",
		Condition: new("address_in_network_address_list(connection.source.address, ['" + *offices.Id + "'])"),
	}
	injection := waf.ProtectionRule{
		Name: new("injection"), ActionName: new("refuse"), ConditionLanguage: "JMESPATH",
		ProtectionCapabilities: []waf.ProtectionCapability{{Key: new("942270"), Version: new(1)}},
	}
	policy := ocisim.Add(c, &waf.WebAppFirewallPolicy{
		DisplayName: new("shield"), SystemTags: freeTier(),
		Actions: []waf.Action{
			waf.AllowAction{Name: new("allow")},
			waf.ReturnHttpResponseAction{Name: new("refuse"), Code: new(403)},
		},
		RequestAccessControl: &waf.RequestAccessControl{
			DefaultActionName: new("refuse"), Rules: []waf.AccessControlRule{fromOffices},
		},
		RequestProtection: &waf.RequestProtection{
			Rules: []waf.ProtectionRule{injection}, BodyInspectionSizeLimitInBytes: new(8192),
		},
	})
	balancer := c.CreateLoadBalancer("front", subnet, ocisim.BackendSet("web", 80))
	ocisim.Add(c, &waf.WebAppFirewallLoadBalancer{
		DisplayName: new("front"), LoadBalancerId: balancer.Id, WebAppFirewallPolicyId: policy.Id,
	})
}

func addContainers(c ocisim.Console, subnet *core.Subnet) {
	vnic := ocisim.Add(c, &core.Vnic{SubnetId: subnet.Id, PrivateIp: new("10.0.1.50")})
	healthCheck := containerinstances.ContainerTcpHealthCheck{Port: new(8080)}
	mount := containerinstances.VolumeMount{MountPath: new("/etc/shop"), VolumeName: new("settings")}
	container := ocisim.Add(c, &containerinstances.Container{
		DisplayName: new("worker"), ImageUrl: new(image),
		EnvironmentVariables: map[string]string{"MODE": "batch", "API_TOKEN": ocisim.SecretMarker},
		VolumeMounts:         []containerinstances.VolumeMount{mount},
		HealthChecks:         []containerinstances.ContainerHealthCheck{healthCheck},
		SecurityContext:      containerinstances.LinuxSecurityContext{IsRootFileSystemReadonly: new(true)},
	})
	settings := containerinstances.ContainerConfigFileVolume{
		Name: new("settings"), Configs: []containerinstances.ContainerConfigFile{{FileName: new("shop.yaml")}},
	}
	size := containerinstances.ContainerInstanceShapeConfig{Ocpus: new(float32(1)), MemoryInGBs: new(float32(4))}
	login := containerinstances.BasicImagePullSecret{RegistryEndpoint: new("iad.ocir.io")}
	ocisim.Add(c, &containerinstances.ContainerInstance{
		DisplayName: new("workers"), Shape: new("CI.Standard.E4.Flex"), ContainerRestartPolicy: "ALWAYS",
		ShapeConfig:      &size,
		Containers:       []containerinstances.ContainerInstanceContainer{{ContainerId: container.Id}},
		Vnics:            []containerinstances.ContainerVnic{{VnicId: vnic.Id}},
		Volumes:          []containerinstances.ContainerVolume{settings},
		ImagePullSecrets: []containerinstances.ImagePullSecret{login},
	})
}

func addPostgreSQL(c ocisim.Console, subnet *core.Subnet) {
	configuration := ocisim.Add(c, &psql.Configuration{
		DisplayName: new("tuned"), DbVersion: new("16"), IsFlexible: new(true), Shape: new("PostgreSQL.X86"),
		CompatibleShapes: []string{"VM.Standard.E5.Flex", "VM.Standard3.Flex"},
		ConfigurationDetails: &psql.ConfigurationDetails{Items: []psql.ConfigParams{
			{ConfigKey: new("max_connections"), DefaultConfigValue: new("100"), OverridenConfigValue: new("400")},
			{ConfigKey: new("work_mem"), DefaultConfigValue: new("4096")},
		}},
	})
	ocisim.Add(c, &psql.DbSystem{
		DisplayName: new("orders"), DbVersion: new("16.4"), ConfigId: configuration.Id, AdminUsername: new("shop"),
		SystemType: "OCI_OPTIMIZED_STORAGE", Shape: new("VM.Standard.E5.Flex"),
		InstanceCount: new(1), InstanceOcpuCount: new(2), InstanceMemorySizeInGBs: new(32),
		StorageDetails: psql.OciOptimizedStorageDetails{IsRegionallyDurable: new(true), Iops: new(int64(75000))},
		NetworkDetails: &psql.NetworkDetails{SubnetId: subnet.Id, PrimaryDbEndpointPrivateIp: new("10.0.1.60")},
		Source:         psql.NoneSourceDetails{},
		ManagementPolicy: &psql.ManagementPolicy{
			MaintenanceWindowStart: new("SUN 02:00"), BackupPolicy: psql.NoneBackupPolicy{},
		},
	})
}

func addTable(c ocisim.Console, name string) *nosql.Table {
	return ocisim.Add(c, &nosql.Table{
		Name:         &name,
		DdlStatement: new("CREATE TABLE " + name + " (id STRING, owner STRING, PRIMARY KEY(SHARD(id)))"),
		TableLimits: &nosql.TableLimits{
			CapacityMode: "ON_DEMAND", MaxReadUnits: new(0), MaxWriteUnits: new(0), MaxStorageInGBs: new(25),
		},
	})
}

func addIndex(c ocisim.Console, table *nosql.Table, name string) *nosql.Index {
	return ocisim.AddUnder(c, table, &nosql.Index{
		Name: &name, TableName: table.Name, Keys: []nosql.IndexKey{{ColumnName: new("owner")}},
	})
}

func addCore(c ocisim.Console) {
	members := []string{*c.CreateVolume("data", 1, 50).Id}
	ocisim.Add(c, &core.VolumeGroup{
		DisplayName: new("shop"), VolumeIds: members,
		SourceDetails: core.VolumeGroupSourceFromVolumesDetails{VolumeIds: members},
	})
	ocisim.Add(c, &core.Image{DisplayName: new("golden"), LaunchMode: "PARAVIRTUALIZED"})
	peering := core.CrossConnectMapping{
		CustomerBgpPeeringIp: new("10.255.0.2/30"), OracleBgpPeeringIp: new("10.255.0.1/30"),
		BgpMd5AuthKey: new(ocisim.SecretMarker),
	}
	ocisim.Add(c, &core.VirtualCircuit{
		DisplayName: new("datacenter"), Type: "PRIVATE", LifecycleState: "PROVISIONED",
		GatewayId:          c.CreateDRG("hub").Id,
		BandwidthShapeName: new("1 Gbps"), CustomerAsn: new(int64(65001)), CustomerBgpAsn: new(65001),
		ProviderServiceId: new(c.OCID("providerservice")), CrossConnectMappings: []core.CrossConnectMapping{peering},
	})
}
