package longtail_test

import (
	"github.com/oracle/oci-go-sdk/v65/announcementsservice"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/keymanagement"
	"github.com/oracle/oci-go-sdk/v65/sch"
	"github.com/oracle/oci-go-sdk/v65/securityattribute"
	"github.com/oracle/oci-go-sdk/v65/streaming"
	"github.com/oracle/oci-go-sdk/v65/zpr"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func addConnector(c ocisim.Console, name string, target sch.TargetDetailsResponse) {
	audit := sch.LogSource{CompartmentId: new(c.CompartmentID()), LogGroupId: new("_Audit")}
	ocisim.Add(c, &sch.ServiceConnector{
		DisplayName: &name,
		Source:      sch.LoggingSourceDetailsResponse{LogSources: []sch.LogSource{audit}},
		Target:      target,
	})
}

func addLogAnalytics(root, c ocisim.Console) {
	ocisim.Add(root, &analyticsNamespace{Name: namespace, IsOnboarded: true})
	group := ocisim.Add(c, &analyticsLogGroup{Name: "audit", Description: "The audit trail"})
	addConnector(c, "to-analytics", sch.LoggingAnalyticsTargetDetailsResponse{LogGroupId: group.ID})
}

func addStreams(c ocisim.Console, subnet *core.Subnet, key *keymanagement.Key) {
	kafka := &streaming.KafkaSettings{
		AutoCreateTopicsEnable: new(false), LogRetentionHours: new(24), NumPartitions: new(1),
	}
	defaultPool := ocisim.Add(c, &streaming.StreamPool{Name: new("DefaultPool"), KafkaSettings: kafka})
	endpoint := streaming.PrivateEndpointSettings{SubnetId: subnet.Id, PrivateEndpointIp: new("10.0.1.40")}
	private := ocisim.Add(c, &streaming.StreamPool{
		Name: new("private"), IsPrivate: new(true), KafkaSettings: kafka,
		CustomEncryptionKey:     &streaming.CustomEncryptionKey{KmsKeyId: key.Id, KeyState: "ACTIVE"},
		PrivateEndpointSettings: &endpoint,
	})
	addStream(c, "clicks", defaultPool)
	addConnector(c, "to-siem", sch.StreamingTargetDetailsResponse{StreamId: addStream(c, "siem", private).Id})
}

func addStream(c ocisim.Console, name string, pool *streaming.StreamPool) *streaming.Stream {
	return ocisim.Add(c, &streaming.Stream{
		Name: &name, Partitions: new(1), RetentionInHours: new(24), StreamPoolId: pool.Id,
	})
}

// addZPR turns on Zero Trust Packet Routing.
func addZPR(root ocisim.Console) {
	ocisim.Add(root, &zpr.Configuration{ZprStatus: "ENABLED"})
	addNamespace := func(name string, attributes ...string) {
		holder := ocisim.Add(root, &securityattribute.SecurityAttributeNamespace{
			Name: &name, Description: new("Attributes of " + name), Mode: []string{"enforce"},
		})
		for _, attribute := range attributes {
			ocisim.AddUnder(root, holder, &securityattribute.SecurityAttribute{
				Name: &attribute, Description: new("The " + attribute), SecurityAttributeNamespaceName: &name,
				Validator: securityattribute.EnumSecurityAttributeValidator{Values: []string{"web", "db"}},
			})
		}
	}
	addNamespace("oracle-zpr", "sensitivity", "network")
	addNamespace("shop", "tier")
	ocisim.Add(root, &zpr.ZprPolicy{
		Name: new("tiers"), Description: new("The web tier reaches the database"),
		Statements: []string{"in network:web VCN allow shop.tier:web endpoints to connect to shop.tier:db endpoints"},
	})
}

// subscribe adds an announcement subscription that has a filter group for each service.
func subscribe(c ocisim.Console, name string, topicID *string, services ...string) {
	groups := map[string]announcementsservice.FilterGroup{}
	for _, service := range services {
		filters := []announcementsservice.Filter{{Type: "SERVICE", Value: &service}}
		groups[service] = announcementsservice.FilterGroup{Name: &service, Filters: filters}
	}
	ocisim.Add(c, &announcementsservice.AnnouncementSubscription{
		DisplayName: &name, OnsTopicId: topicID, FilterGroups: groups, PreferredTimeZone: new("UTC"),
	})
}
