package export

import (
	"fmt"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"
	oke "github.com/oracle/oci-go-sdk/v65/containerengine"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
	"github.com/oracle/oci-go-sdk/v65/dns"
	"github.com/oracle/oci-go-sdk/v65/events"
	"github.com/oracle/oci-go-sdk/v65/filestorage"
	"github.com/oracle/oci-go-sdk/v65/identity"
	lb "github.com/oracle/oci-go-sdk/v65/loadbalancer"
	"github.com/oracle/oci-go-sdk/v65/logging"
	"github.com/oracle/oci-go-sdk/v65/monitoring"
	fw "github.com/oracle/oci-go-sdk/v65/networkfirewall"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// messy is a tenancy that has been in use for years.
func messy(s *ocisim.Sim) {
	c := s.Console()
	messyIdentity(c)
	for depth := 1; depth <= 6; depth++ {
		c = c.Compartment(fmt.Sprint("level", depth), "Nested")
	}
	subnet := messyNetwork(c)
	messyServers(c, subnet)
	messyVolumes(c, subnet)
	messyDatabases(c, subnet)
	messyDNS(c)
	messyBuckets(c)
	messyEdge(c, subnet)
	messyFleet(c, subnet)
	messyServices(c, subnet)
}

func messyIdentity(root ocisim.Console) {
	root.AddBuiltins()
	namespace := ocisim.Add(root, &identity.TagNamespace{
		Name: new("Old"), Description: new(""), IsRetired: new(true), LifecycleState: "INACTIVE",
	})
	root.CreateTag(namespace, "cost(eur),net", "A name that URLs escape")
	plain := root.CreateTag(namespace, "Any", "")
	plain.Validator = identity.DefaultTagDefinitionValidator{}
	root.Save(plain)
	root.CreateUser(&identity.User{
		Name: new("former@example.com"), Description: new(""), LifecycleState: "INACTIVE",
		InactiveStatus: new(int64(4)),
	})
	root.CreateUser(&identity.User{
		Name: new("oracleidentitycloudservice/ops@example.com"), Description: new("Federated"),
		IdentityProviderId: new(root.OCID("saml2idp")),
	})
}

func messyNetwork(c ocisim.Console) *core.Subnet {
	vcn := c.CreateVCN("dual", "10.0.0.0/16", "dual")
	vcn.CidrBlocks = []string{"10.0.0.0/16", "172.16.0.0/20"}
	vcn.Ipv6CidrBlocks = []string{"2001:db8:0:100::/56"}
	vcn.Ipv6PrivateCidrBlocks = []string{"fd00:1::/48"}
	vcn.SecurityAttributes = map[string]map[string]any{
		"oracle-zpr": {"sensitivity": map[string]any{"value": "high", "mode": "enforce"}},
	}
	c.Save(vcn)
	gateway := ocisim.Add(c, &core.InternetGateway{
		VcnId: vcn.Id, DisplayName: new("internet"), IsEnabled: new(true), LifecycleState: "PROVISIONING",
	})
	local := ocisim.RouteTo("10.0.0.0/16", vcn.Id)
	old := ocisim.RouteTo(ocisim.Anywhere, gateway.Id)
	local.RouteType = "LOCAL"
	old.RouteType = ""
	old.CidrBlock = old.Destination
	ocisim.Edit(c, *vcn.DefaultRouteTableId, func(t *core.RouteTable) {
		t.DisplayName = new("renamed")
		t.RouteRules = []core.RouteRule{local, old, ocisim.RouteTo("::/0", gateway.Id)}
	})

	fromPort := ocisim.IngressTCP("10.0.0.0/8", 53)
	anyPort := ocisim.IngressTCP("10.1.0.0/16", 1)
	ping := ocisim.IngressICMP("::/0", 128, nil)
	fromPort.TcpOptions = &core.TcpOptions{SourcePortRange: fromPort.TcpOptions.DestinationPortRange}
	anyPort.TcpOptions = &core.TcpOptions{}
	anyPort.Description = new("")
	ping.Protocol = new("58")
	gre := core.IngressSecurityRule{Protocol: new("47"), Source: new("192.0.2.0/24")}
	c.CreateSecurityList(vcn, "odd", fromPort, anyPort, ping, gre, gre)
	nsg := c.CreateNSG(vcn, "odd")
	orphan := c.AllowTCP(nsg, c.OCID("networksecuritygroup"), 22, "Its source was deleted")
	orphan.IsValid = new(false)
	c.Save(orphan)
	ocisim.AddUnder(c, nsg, &core.SecurityRule{
		Direction: "EGRESS", Protocol: new("17"), Destination: new("::/0"), DestinationType: "CIDR_BLOCK",
		UdpOptions: &core.UdpOptions{},
	})
	made := ocisim.Add(c, &core.NetworkSecurityGroup{
		VcnId: vcn.Id, DisplayName: new("frontend"),
		DefinedTags: ocisim.Tags("Oracle-Tags", "CreatedBy", c.OCID("cluster")),
	})
	c.AllowTCP(made, ocisim.Anywhere, 443, "")

	ocisim.Add(c, &core.DhcpOptions{VcnId: vcn.Id, DisplayName: new("custom"), Options: []core.DhcpOption{
		core.DhcpDnsOption{ServerType: "CustomDnsServer", CustomDnsServers: []string{"192.0.2.54", "192.0.2.53"}},
	}})
	ocisim.Add(c, &core.NatGateway{
		VcnId: vcn.Id, DisplayName: new("counted"),
		DefinedTags: map[string]map[string]any{"Old": {"Any": 42, "A": "a", "B": true, "C": "c"}},
	})
	ocisim.Add(c, &core.Drg{DisplayName: new("first generation")})
	empty := c.CreateSubnet(vcn, &core.Subnet{
		DisplayName: new("empty"), CidrBlock: new("10.0.2.0/24"), AvailabilityDomain: new(c.AD(2)),
		LifecycleState: "UPDATING",
	})
	ocisim.Add(c, &core.PrivateIp{
		DisplayName: new("waiting"), SubnetId: empty.Id, IpAddress: new("10.0.2.9"), IsPrimary: new(false),
		Lifetime: "RESERVED", IpState: "AVAILABLE",
	})
	return c.CreateSubnet(vcn, &core.Subnet{
		DisplayName: new("dual"), CidrBlock: new("10.0.1.0/24"), DnsLabel: new("dual"),
		Ipv6CidrBlock: new("2001:0db8:0000:0101:0000:0000:0000:0000/64"),
		Ipv6CidrBlocks: []string{
			"2001:0db8:0000:0101:0000:0000:0000:0000/64", "fd00:0001:0000:0001:0000:0000:0000:0000/64",
		},
	})
}

func messyServers(c ocisim.Console, subnet *core.Subnet) {
	launch := func(name, shape string, instance core.Instance) *core.Instance {
		return c.Launch(ocisim.Server{Name: name, Subnet: subnet, Shape: shape, Instance: instance})
	}
	metal := launch("metal", "BM.Standard3.64", core.Instance{
		ImageId: new(c.OCID("image")),
		PlatformConfig: core.IntelIcelakeBmPlatformConfig{
			IsSecureBootEnabled: new(false), IsSymmetricMultiThreadingEnabled: new(true), NumaNodesPerSocket: "NPS1",
		},
		IpxeScript: new("#!ipxe\nchain ${next-server}\n"),
	})
	vlan := ocisim.Add(c,
		&core.Vlan{DisplayName: new("layer2"), VcnId: subnet.VcnId, CidrBlock: new("10.0.8.0/24"), VlanTag: new(100)})
	vnic := ocisim.Add(c,
		&core.Vnic{DisplayName: new("trunk"), VlanId: vlan.Id, IsPrimary: new(false), SkipSourceDestCheck: new(true)})
	ocisim.Add(c, &core.VnicAttachment{
		InstanceId: metal.Id, VnicId: vnic.Id, VlanId: vlan.Id, NicIndex: new(1), VlanTag: new(100),
	})

	launch("spot", "", core.Instance{
		PreemptibleInstanceConfig: &core.PreemptibleInstanceConfigDetails{
			PreemptionAction: core.TerminatePreemptionAction{PreserveBootVolume: new(false)},
		},
		PlatformConfig: core.AmdVmPlatformConfig{IsSymmetricMultiThreadingEnabled: new(true)},
		ShapeConfig: &core.InstanceShapeConfig{
			Ocpus: new(float32(1)), MemoryInGBs: new(float32(1.7)), BaselineOcpuUtilization: "BASELINE_1_8",
		},
		LicensingConfigs: []core.LicensingConfig{{Type: "WINDOWS", LicenseType: "OCI_PROVIDED"}},
		Metadata:         map[string]string{"admin_pwd": ocisim.SecretMarker, "empty": ""},
		ExtendedMetadata: map[string]any{
			"plain": "text", "count": 3, "nested": map[string]any{"b": "<2>", "a": []any{1, true}},
			"database": map[string]any{"user": "app", "password": ocisim.SecretMarker},
		},
	})
	kept := c.TerminateKeepingBootVolume(launch("restored", "", core.Instance{}))
	c.Launch(ocisim.Server{
		Name: "restored", Subnet: subnet, BootVolume: kept, PublicIP: true,
		Instance: core.Instance{LifecycleState: "CREATING_IMAGE"},
	})

	replaced := launch("new disk", "", core.Instance{})
	old := c.BootVolumeOf(replaced)
	c.Delete(ocisim.Where[core.BootVolumeAttachment](c, "instanceId", *replaced.Id)[0])
	c.Purge(old)
	disk := ocisim.Add(c,
		&core.BootVolume{DisplayName: new("second"), SizeInGBs: new(int64(100)), VpusPerGB: new(int64(20))})
	ocisim.Add(c, &core.BootVolumeAttachment{InstanceId: replaced.Id, BootVolumeId: disk.Id})

	c.AttachVolume(launch("going", "", core.Instance{LifecycleState: "TERMINATING"}),
		c.CreateVolume("left behind", 1, 50))
}

func messyVolumes(c ocisim.Console, subnet *core.Subnet) {
	source := c.CreateVolume("source", 1, 50)
	clone := c.CreateVolume("clone", 1, 50)
	restored := c.CreateVolume("restored", 1, 50)
	source.IsAutoTuneEnabled = new(true)
	source.AutoTunedVpusPerGB = new(int64(0))
	source.AutotunePolicies = []core.AutotunePolicy{
		core.PerformanceBasedAutotunePolicy{MaxVpusPerGB: new(int64(60))}, core.DetachedVolumeAutotunePolicy{},
	}
	source.BlockVolumeReplicas = []core.BlockVolumeReplicaInfo{
		{
			DisplayName: new("far"), BlockVolumeReplicaId: new(c.OCID("blockvolumereplica")),
			AvailabilityDomain: new(c.InRegion("eu-frankfurt-1").AD(2)),
		},
	}
	clone.SourceDetails = core.VolumeSourceFromVolumeDetails{Id: source.Id}
	clone.LifecycleState = "FAULTY"
	restored.SourceDetails = core.VolumeSourceFromVolumeBackupDetails{Id: new(c.OCID("volumebackup"))}
	restored.LifecycleState = "RESTORING"
	c.Save(source, clone, restored)

	legacy := c.Launch(ocisim.Server{Name: "legacy", Subnet: subnet, Shape: "VM.Standard1.1"})
	legacy.SourceDetails = nil
	legacy.AgentConfig = nil
	legacy.InstanceOptions = nil
	legacy.AvailabilityConfig = nil
	legacy.LaunchMode = "EMULATED"
	c.Save(legacy)
	ocisim.Add(c, &core.EmulatedVolumeAttachment{
		InstanceId: legacy.Id, VolumeId: clone.Id, IsReadOnly: new(true), IsShareable: new(true),
	})
}

func messyDatabases(c ocisim.Console, subnet *core.Subnet) {
	// An upgrade leaves the database in a home that is much younger than the system.
	upgraded, _ := c.LaunchDBSystem(subnet, "upgraded", "VM.Standard2.1", "OLD")
	upgraded.TimeCreated = &common.SDKTime{Time: upgraded.TimeCreated.Add(-900 * 24 * time.Hour)}
	upgraded.LifecycleState = "NEEDS_ATTENTION"
	c.Save(upgraded)

	_, first := c.LaunchDBSystem(subnet, "emptied", "BM.DenseIO2.52", "FIRST")
	second := c.CreateDatabase(ocisim.Find[database.DbHome](c, *first.DbHomeId), "SECOND")
	second.DbBackupConfig = &database.DbBackupConfig{AutoBackupEnabled: new(false)}
	c.Save(second)
	c.Delete(first)

	_, nightly := c.LaunchDBSystem(subnet, "nightly", "VM.Standard2.1", "NIGHT")
	nightly.DbBackupConfig.BackupDestinationDetails = []database.BackupDestinationDetails{
		{Type: "DBRS", DbrsPolicyId: new(c.OCID("recoveryservicepolicy"))},
	}
	c.Save(nightly)
}

func messyDNS(c ocisim.Console) {
	zone := c.CreateZone("example.com", nil)
	c.AddRecords(zone, "*", "A", "192.0.2.1")
	c.AddRecords(zone, "", "MX", "10 mail.example.com.", "20 backup.example.com.")
	c.AddRecords(zone, "", "CAA", `0 issue "example.org"`)
	c.AddRecords(zone, "v6", "AAAA", "2001:db8::1")
	c.AddRecords(zone, "_sip._tcp", "SRV", "10 60 5060 sip.example.com.")
	c.AddRecords(zone, "0/25", "NS", "ns.example.org.")
	c.AddRecords(zone, "key._domainkey", "TXT", `"v=DKIM1; p=`+strings.Repeat("A", 240)+`" "BBBB"`,
		`"v=spf1" "exists:%{i}.example.com" "-all"`)
	secondary := c.CreateZone("example.net", nil)
	secondary.ZoneType = "SECONDARY"
	secondary.ExternalMasters = []dns.ExternalMaster{{Address: new("192.0.2.53")}}
	c.Save(secondary)
	c.AddRecords(secondary, "copied", "A", "192.0.2.2")
}

func messyBuckets(c ocisim.Console) {
	bucket := c.CreateBucket("Old.Logs_2019")
	bucket.StorageTier = "Archive"
	bucket.Versioning = "Suspended"
	bucket.AutoTiering = ""
	bucket.Metadata = map[string]string{"owner": "ops"}
	c.Save(bucket)
	c.SetLifecycle(bucket, objectstorage.ObjectLifecycleRule{
		Name: new("abort"), Action: new("ABORT"), TimeAmount: new(int64(7)), TimeUnit: "DAYS", IsEnabled: new(false),
		Target: new("multipart-uploads"),
	}, objectstorage.ObjectLifecycleRule{
		Name: new("purge"), Action: new("DELETE"), TimeAmount: new(int64(1)), TimeUnit: "YEARS",
		IsEnabled: new(true), Target: new("objects"),
		ObjectNameFilter: &objectstorage.ObjectNameFilter{},
	})
	ocisim.AddUnder(c, bucket, &objectstorage.RetentionRule{DisplayName: new("legal hold")})
	ocisim.AddUnder(c, bucket, &objectstorage.RetentionRule{
		DisplayName: new("locked"), Duration: &objectstorage.Duration{TimeAmount: new(int64(7)), TimeUnit: "YEARS"},
		TimeRuleLocked: &common.SDKTime{Time: time.Date(2020, time.May, 1, 12, 0, 0, 123e6, time.UTC)},
	})
	c.SetLifecycle(c.CreateBucket("emptied"))
}

func messyEdge(c ocisim.Console, subnet *core.Subnet) {
	set := ocisim.BackendSet("tcp_22", 22, "10.0.1.200")
	set.HealthChecker = &lb.HealthChecker{
		Protocol: new("TCP"), Port: new(22), ReturnCode: new(200), ResponseBodyRegex: new(".*"),
	}
	set.Backends = append(set.Backends, lb.Backend{
		Name: new("[2001:db8::5]:22"), IpAddress: new("2001:db8::5"), Port: new(22), Weight: new(1), Offline: new(true),
	})
	balancer := c.CreateLoadBalancer("fixed", subnet, set)
	balancer.ShapeName = new("100Mbps")
	balancer.ShapeDetails = nil
	balancer.LifecycleState = "FAILED"
	balancer.RuleSets = map[string]lb.RuleSet{"origin": {Name: new("origin"), Items: []lb.Rule{
		lb.AddHttpRequestHeaderRule{Header: new("X-Api-Key"), Value: new(ocisim.SecretMarker)},
		lb.AddHttpRequestHeaderRule{Header: new("Authorization"), Value: new("Bearer " + ocisim.SecretMarker)},
		lb.AddHttpResponseHeaderRule{Header: new("X-Frame-Options"), Value: new("DENY")},
	}}}
	c.Save(balancer)

	policy := ocisim.Add(c,
		&fw.NetworkFirewallPolicy{DisplayName: new("edge"), SystemTags: map[string]map[string]any{}})
	ocisim.AddUnder(c, policy,
		&fw.TcpService{Name: new("https"), PortRanges: []fw.PortRange{{MinimumPort: new(443), MaximumPort: new(443)}}})
}

func messyFleet(c ocisim.Console, subnet *core.Subnet) {
	cluster := c.CreateCluster("basic", subnet, subnet)
	cluster.Type = "BASIC_CLUSTER"
	cluster.EndpointConfig = nil
	cluster.Options.OpenIdConnectTokenAuthenticationConfig = &oke.OpenIdConnectTokenAuthenticationConfig{
		IsOpenIdConnectAuthEnabled: new(false),
	}
	cluster.ImagePolicyConfig = &oke.ImagePolicyConfig{IsPolicyEnabled: new(false)}
	pool := c.CreateNodePool(cluster, "spot", subnet, 0)
	pool.LifecycleState = "NEEDS_ATTENTION"
	pool.NodeShape = new("VM.Standard2.1")
	pool.NodeShapeConfig = nil
	pool.NodePoolCyclingDetails = &oke.NodePoolCyclingDetails{}
	pool.NodeConfigDetails.NodePoolPodNetworkOptionDetails = oke.OciVcnIpNativeNodePoolPodNetworkOptionDetails{
		PodSubnetIds: []string{*subnet.Id},
	}
	pool.NodeConfigDetails.PlacementConfigs = []oke.NodePoolPlacementConfigDetails{
		{AvailabilityDomain: new(c.AD(1)), SubnetId: subnet.Id},
		{
			AvailabilityDomain: new(c.AD(2)), SubnetId: subnet.Id,
			PreemptibleNodeConfig: &oke.PreemptibleNodeConfigDetails{PreemptionAction: oke.TerminatePreemptionAction{}},
		},
	}
	c.Save(cluster, pool)

	ocisim.Add(c, &core.InstanceConfiguration{DisplayName: new("sparse"), InstanceDetails: core.ComputeInstanceDetails{
		LaunchDetails: &core.InstanceConfigurationLaunchInstanceDetails{
			Shape: new("VM.Standard2.1"), CreateVnicDetails: &core.InstanceConfigurationCreateVnicDetails{},
			AgentConfig:    &core.InstanceConfigurationLaunchInstanceAgentConfigDetails{},
			LaunchOptions:  &core.InstanceConfigurationLaunchOptions{},
			PlatformConfig: core.InstanceConfigurationAmdVmLaunchInstancePlatformConfig{},
			SourceDetails:  core.InstanceConfigurationInstanceSourceViaImageDetails{ImageId: c.PlatformImage().Id},
		},
		BlockVolumes: []core.InstanceConfigurationBlockVolumeDetails{{
			AttachDetails: core.InstanceConfigurationIscsiAttachVolumeDetails{},
			CreateDetails: &core.InstanceConfigurationCreateVolumeDetails{SizeInGBs: new(int64(50))},
		}},
		SecondaryVnics: []core.InstanceConfigurationAttachVnicDetails{
			{CreateVnicDetails: &core.InstanceConfigurationCreateVnicDetails{SubnetId: subnet.Id}},
		},
	}})
}

func messyServices(c ocisim.Console, subnet *core.Subnet) {
	then := &common.SDKTime{Time: time.Date(2021, time.June, 1, 0, 0, 0, 0, time.UTC)}
	none := map[string]map[string]any{}
	topic := c.CreateTopic("alerts", "")
	unconfirmed := c.Subscribe(topic, "EMAIL", "ops@example.com")
	unconfirmed.LifecycleState = "PENDING"
	c.Save(unconfirmed)
	ocisim.Add(c, &events.Rule{
		DisplayName: new("off"), IsEnabled: new(false), LifecycleState: "INACTIVE",
		Condition: new(`{"data": {"compartmentId": ["` + c.CompartmentID() + `"]}}`),
		Actions: &events.ActionList{Actions: []events.Action{
			events.NotificationServiceAction{
				Id: new(c.OCID("eventaction")), LifecycleState: "DELETED", TopicId: new(c.OCID("onstopic")),
			},
			events.NotificationServiceAction{
				Id: new(c.OCID("eventaction")), LifecycleState: "INACTIVE", IsEnabled: new(false),
				TopicId: topic.TopicId,
			},
			events.FaaSAction{
				Id: new(c.OCID("eventaction")), LifecycleState: "FAILED", IsEnabled: new(true),
				FunctionId: new(c.OCID("fnfunc")),
			},
		}},
	})
	ocisim.Add(c, &monitoring.Alarm{
		DisplayName: new("muted"), MetricCompartmentId: new(c.CompartmentID()), IsEnabled: new(false),
		Namespace: new("oci_vcn"), Severity: "INFO",
		Query:        new(`VnicEgressDropsSecurityList[1m]{resourceId = "` + *subnet.Id + `"}.sum() > 0`),
		Destinations: []string{*topic.TopicId},
		Suppression:  &monitoring.Suppression{TimeSuppressFrom: then, TimeSuppressUntil: then},
		Overrides:    []monitoring.AlarmOverride{{Severity: "ERROR", RuleName: new("worse")}},
	})
	group := ocisim.Add(c, &logging.LogGroup{DisplayName: new("Default_Group"), SystemTags: none})
	ocisim.AddUnder(c, group, &logging.Log{
		DisplayName: new("custom"), LogType: "CUSTOM", IsEnabled: new(false),
		LifecycleState: "INACTIVE", SystemTags: none,
	})
	key := c.CreateKey(c.CreateVault("old", "DEFAULT"), "retired", "AES", 32)
	key.LifecycleState = "DISABLED"
	c.Save(key)

	ocisim.Add(c, &database.AutonomousDatabase{
		DisplayName: new("free"), DbName: new("FREE"), DbWorkload: "APEX", IsFreeTier: new(true),
		LifecycleState: "STOPPED", SystemTags: none, SecurityAttributes: none,
		CpuCoreCount: new(1), DataStorageSizeInTBs: new(1), DataStorageSizeInGBs: new(20),
		BackupConfig:           &database.AutonomousDatabaseBackupConfig{},
		LongTermBackupSchedule: &database.LongTermBackUpScheduleDetails{IsDisabled: new(true)},
		ResourcePoolSummary:    &database.ResourcePoolSummary{},
		ScheduledOperations: []database.ScheduledOperationDetails{
			{DayOfWeek: &database.DayOfWeek{Name: "MONDAY"}, ScheduledStopTime: new("19:00")},
			{DayOfWeek: &database.DayOfWeek{Name: "SUNDAY"}},
		},
	})
	shared := c.CreateFileSystem("locked")
	shared.Locks = []filestorage.ResourceLock{{Type: "DELETE", TimeCreated: then}}
	c.Save(shared)
	ocisim.Add(c, &filestorage.Export{
		ExportSetId: c.CreateMountTarget(subnet, "nfs").ExportSetId, FileSystemId: shared.Id, Path: new("/"),
	})
}
