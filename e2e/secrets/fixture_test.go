package secrets

import (
	"encoding/base64"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/apigateway"
	"github.com/oracle/oci-go-sdk/v65/containerinstances"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/functions"
	lb "github.com/oracle/oci-go-sdk/v65/loadbalancer"
	"github.com/oracle/oci-go-sdk/v65/ons"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// marker is in every planted secret, and no search for it depends on letter case.
const marker = "hush"

const vaultSecret = "ocid1.vaultsecret.oc1.iad.aaaaaaaaoutside"

func services() []ocisim.Service {
	kind := func(model any, path, search string) ocisim.Kind {
		return ocisim.Kind{Model: model, Path: path, OCID: strings.ToLower(search), Search: search}
	}
	return []ocisim.Service{
		{
			Host: "apigateway", Base: "/20190501",
			Kinds: []ocisim.Kind{kind(apigateway.Deployment{}, "/deployments", "ApiDeployment")},
		},
		{
			Host: "functions", Base: "/20181201",
			Kinds: []ocisim.Kind{kind(functions.Application{}, "/applications", "FunctionsApplication")},
		},
		{Host: "compute-containers", Base: "/20210415", Kinds: []ocisim.Kind{
			kind(containerinstances.ContainerInstance{}, "/containerInstances", "ContainerInstance"),
			kind(containerinstances.Container{}, "/containers", "Container"),
		}},
	}
}

// tenancy has a distinct secret in each kind of place.
type tenancy struct {
	ocisim.Console
	subnet       *core.Subnet
	server       *core.Instance
	application  *functions.Application
	container    *containerinstances.Container
	deployment   *apigateway.Deployment
	balancer     *lb.LoadBalancer
	subscription *ons.Subscription
	// planted are the secrets that the tenancy has now.
	planted []string
}

func (t *tenancy) build(s *ocisim.Sim) {
	t.Console = s.Console()
	vcn := t.CreateVCN("main", "10.0.0.0/16", "main")
	t.subnet = t.CreateSubnet(vcn, &core.Subnet{DisplayName: new("app"), CidrBlock: new("10.0.1.0/24")})
	t.server = t.Launch(ocisim.Server{Name: "web", Subnet: t.subnet})
	t.application = t.addApplication("hooks", nil)
	t.container = ocisim.Add(t.Console,
		&containerinstances.Container{DisplayName: new("cache"), ImageUrl: new("registry.example.com/redis:7")})
	vnic := ocisim.Add(t.Console,
		&core.Vnic{DisplayName: new("cache"), SubnetId: t.subnet.Id, PrivateIp: new("10.0.1.200")})
	ocisim.Add(t.Console, &containerinstances.ContainerInstance{
		DisplayName: new("cache"), AvailabilityDomain: new(t.AD(1)), Shape: new("CI.Standard.E4.Flex"),
		ContainerRestartPolicy: "ALWAYS",
		ShapeConfig: &containerinstances.ContainerInstanceShapeConfig{
			Ocpus: new(float32(1)), MemoryInGBs: new(float32(4)),
		},
		Containers:     []containerinstances.ContainerInstanceContainer{{ContainerId: t.container.Id}},
		ContainerCount: new(1),
		Vnics:          []containerinstances.ContainerVnic{{VnicId: vnic.Id}},
	})
	t.deployment = ocisim.Add(t.Console,
		&apigateway.Deployment{DisplayName: new("shop"), GatewayId: new(t.OCID("apigateway")), PathPrefix: new("/v1")})
	t.balancer = t.CreateLoadBalancer("front", t.subnet, ocisim.BackendSet("web", 80))
	t.subscription = t.Subscribe(t.CreateTopic("alerts", "Alerts"), "CUSTOM_HTTPS", "https://example.com/")
	t.plant("a")
}

func (t *tenancy) addApplication(name string, config map[string]string) *functions.Application {
	return ocisim.Add(t.Console, &functions.Application{
		DisplayName: &name, SubnetIds: []string{*t.subnet.Id}, Shape: "GENERIC_X86", Config: config,
	})
}

// plant gives every secret a value of the given generation.
func (t *tenancy) plant(generation string) {
	t.planted = nil
	word := func(place string) string {
		t.planted = append(t.planted, marker+place+generation)
		return marker + place + generation
	}
	random := func(place string) string { return word(place) + "9Zq4Xw7Kp2" }

	t.server.Metadata = map[string]string{
		"ssh_authorized_keys": ocisim.SSHKey, "role": "web",
		"user_data": script(generation),
		"ssh_key":   "-----BEGIN PRIVATE" + " KEY-----\n" + word("pem") + "\n-----END PRIVATE KEY-----",
		"env":       `[{"name":"DB_PASSWORD","value":"` + word("pair") + `"}]`,
	}
	t.server.ExtendedMetadata = map[string]any{"app": map[string]any{"mode": "live", "password": word("json")}}
	t.server.FreeformTags = map[string]string{"team": "shop", "admin_password": word("tag")}
	t.application.Config = map[string]string{
		"LEVEL": "info", "TOKEN_TTL": "60", "DB_SECRET": vaultSecret,
		"DATABASE_URL": "postgres://app:" + word("url") + "@db/x", "DB_PASS": word("pass"),
		"JWT_SIGNING_KEY": word("jwt"),
		"AUTHORIZATION":   "Bearer " + word("bearer"), "CHAT": "https://hooks.example.com/services/T1/" + word("chat"),
		"UPLOAD": "https://objectstorage.example.com/p/" + word("par") + "/n/acme/b/in/o/", "BLOB": random("blob"),
		"GREETING": "Welcome to the shop, dear " + generation + "!",
	}
	t.container.Arguments = []string{"--port", "6379", "--requirepass", word("arg")}
	t.container.EnvironmentVariables = map[string]string{"MODE": "batch", "REDIS_AUTH": word("env")}
	t.deployment.Specification = specification(word("header"), word("query"))
	t.setRules("203.0.113.0/24", word("rule"))
	t.subscription.Endpoint = new("https://example.com/" + word("endpoint"))
	t.Save(t.server, t.application, t.container, t.deployment, t.subscription)
	t.planted = append(t.planted, script(generation))
}

func script(generation string) string {
	return base64.StdEncoding.EncodeToString([]byte(marker + marker + marker + " " + generation))
}

func (t *tenancy) setRules(allowed, key string) {
	t.balancer.RuleSets = map[string]lb.RuleSet{"guard": {Name: new("guard"), Items: []lb.Rule{
		lb.AllowRule{Conditions: []lb.RuleCondition{lb.SourceIpAddressCondition{AttributeValue: &allowed}}},
		lb.AddHttpRequestHeaderRule{Header: new("X-Auth-Key"), Value: &key},
		lb.AddHttpResponseHeaderRule{Header: new("X-Frame-Options"), Value: new("DENY")},
	}}}
	t.Save(t.balancer)
}

func specification(header, query string) *apigateway.ApiSpecification {
	return &apigateway.ApiSpecification{Routes: []apigateway.ApiSpecificationRoute{{
		Path: new("/orders"), Methods: []apigateway.ApiSpecificationRouteMethodsEnum{"GET"},
		Backend: apigateway.HttpBackend{Url: new("https://orders.example.com")},
		RequestPolicies: &apigateway.ApiSpecificationRouteRequestPolicies{
			HeaderTransformations: &apigateway.HeaderTransformationPolicy{SetHeaders: &apigateway.SetHeaderPolicy{
				Items: []apigateway.SetHeaderPolicyItem{
					{Name: new("Authorization"), Values: []string{header}, IfExists: "OVERWRITE"},
				},
			}},
			QueryParameterTransformations: &apigateway.QueryParameterTransformationPolicy{
				SetQueryParameters: &apigateway.SetQueryParameterPolicy{
					Items: []apigateway.SetQueryParameterPolicyItem{
						{Name: new("api_key"), Values: []string{query}, IfExists: "OVERWRITE"},
					},
				},
			},
		},
	}}}
}
