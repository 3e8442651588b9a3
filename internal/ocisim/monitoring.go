package ocisim

import (
	"encoding/json"

	"github.com/oracle/oci-go-sdk/v65/events"
	"github.com/oracle/oci-go-sdk/v65/monitoring"
	"github.com/oracle/oci-go-sdk/v65/ons"
)

func notificationService() Service {
	return Service{
		Host: "notification", Base: "/20181201",
		Kinds: []Kind{
			{
				Model: ons.NotificationTopic{}, Name: "Topic", Path: "/topics", Key: "topicId", OCID: "onstopic",
				Gone: Vanishes, Search: "OnsTopic",
			},
			{
				Model: ons.Subscription{}, Path: "/subscriptions", OCID: "onssubscription", Gone: Vanishes,
				Summarize: summarizeSubscription, Search: "OnsSubscription",
			},
		},
		Acme: acmeNotifications,
	}
}

// A subscription has its delivery policy as text, and its summary as an object.
func summarizeSubscription(model any) any {
	s, _ := model.(*ons.Subscription)
	var policy *ons.DeliveryPolicy
	if s.DeliverPolicy != nil && json.Unmarshal([]byte(*s.DeliverPolicy), &policy) != nil {
		policy = nil
	}
	return ons.SubscriptionSummary{
		Id: s.Id, TopicId: s.TopicId, Protocol: s.Protocol, Endpoint: s.Endpoint, CompartmentId: s.CompartmentId,
		CreatedTime:    s.CreatedTime,
		LifecycleState: ons.SubscriptionSummaryLifecycleStateEnum(s.LifecycleState), DeliveryPolicy: policy,
		FreeformTags: s.FreeformTags, DefinedTags: s.DefinedTags,
	}
}

func topicEndpoint(region string) string {
	return "https://cell1.notification." + region + ".oci.oraclecloud.com"
}

// CreateTopic creates a notification topic.
func (c Console) CreateTopic(name, description string) *ons.NotificationTopic {
	return Add(c, &ons.NotificationTopic{
		Name: &name, Description: &description, ApiEndpoint: new(topicEndpoint(c.region)),
	})
}

const defaultDeliveryPolicy = `{"backoffRetryPolicy":{"maxRetryDuration":7200000,"policyType":"EXPONENTIAL"}}`

// Subscribe adds a confirmed subscription to a topic.
func (c Console) Subscribe(topic *ons.NotificationTopic, protocol, endpoint string) *ons.Subscription {
	return Add(c, &ons.Subscription{
		TopicId: topic.TopicId, Protocol: &protocol, Endpoint: &endpoint,
		CreatedTime:   new(topic.TimeCreated.UnixMilli()),
		DeliverPolicy: new(defaultDeliveryPolicy),
	})
}

func acmeNotifications(a *AcmeTenancy) {
	onCall := a.Security.CreateTopic("on-call", "Wakes somebody up")
	a.Security.Subscribe(onCall, "EMAIL", "platform@example.com")
	a.Security.Subscribe(onCall, "SLACK", "https://hooks.example.com/services/"+SecretMarker)
	a.Prod.Subscribe(onCall, "PAGERDUTY", "https://events.example.com/integration/"+SecretMarker+"/enqueue")
	a.Network.CreateTopic("network-changes", "Changes to the shared networks")
}

func eventsService() Service {
	return Service{
		Host: "events", Base: "/20181201",
		Kinds: []Kind{
			{
				Model: events.Rule{}, Path: "/rules", OCID: "eventrule", Summary: events.RuleSummary{},
				Search: "EventRule",
			},
		},
		Acme: func(a *AcmeTenancy) {
			c := a.Network
			Add(c, &events.Rule{
				DisplayName: new("network-changes"), Description: new("Tell the network team"), IsEnabled: new(true),
				Condition: new(`{"eventType":["com.oraclecloud.virtualnetwork.deletevcn",` +
					`"com.oraclecloud.virtualnetwork.updateroutetable"],"data":{}}`),
				Actions: &events.ActionList{Actions: []events.Action{events.NotificationServiceAction{
					Id: new(c.OCID("eventaction")), LifecycleMessage: new(""), LifecycleState: "ACTIVE",
					IsEnabled: new(true),
					TopicId:   Find[ons.NotificationTopic](c, "network-changes").TopicId,
				}}},
			})
		},
	}
}

func monitoringService() Service {
	return Service{
		Host: "telemetry", Base: "/20180401",
		Kinds: []Kind{
			{
				Model: monitoring.Alarm{}, Path: "/alarms", OCID: "alarm", Subtree: "compartmentIdInSubtree",
				Summary: monitoring.AlarmSummary{}, Search: "Alarm",
			},
		},
		Acme: func(a *AcmeTenancy) {
			c := a.Prod
			Add(c, &monitoring.Alarm{
				DisplayName:                              new("high-cpu"),
				MetricCompartmentId:                      &c.compartment,
				MetricCompartmentIdInSubtree:             new(false),
				IsEnabled:                                new(true),
				Namespace:                                new("oci_computeagent"),
				Query:                                    new("CpuUtilization[5m].mean() > 90"),
				Severity:                                 "CRITICAL",
				Body:                                     new("A server is overloaded"),
				Resolution:                               new("1m"),
				PendingDuration:                          new("PT5M"),
				EvaluationSlackDuration:                  new("PT3M"),
				MessageFormat:                            "ONS_OPTIMIZED",
				Destinations:                             []string{*Find[ons.NotificationTopic](c, "on-call").TopicId},
				RuleName:                                 new("BASE"),
				IsNotificationsPerMetricDimensionEnabled: new(false),
			})
		},
	}
}
