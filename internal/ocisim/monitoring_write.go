package ocisim

import (
	"github.com/oracle/oci-go-sdk/v65/events"
	"github.com/oracle/oci-go-sdk/v65/healthchecks"
	"github.com/oracle/oci-go-sdk/v65/logging"
	"github.com/oracle/oci-go-sdk/v65/monitoring"
	"github.com/oracle/oci-go-sdk/v65/ons"
	"github.com/oracle/oci-go-sdk/v65/sch"
)

func monitoringWrites() []writable {
	no := new(false)
	return []writable{
		{
			model: ons.NotificationTopic{}, unique: "name", created: does(setTopicEndpoint),
			create: forms{ons.CreateTopicDetails{}}, update: forms{ons.TopicAttributesDetails{}},
			parts: []related{pointingAt(ons.Subscription{}, "topicId")},
		},
		{
			model: ons.Subscription{}, prepare: checks(prepareSubscription),
			create: forms{ons.CreateSubscriptionDetails{}}, update: forms{ons.UpdateSubscriptionDetails{}},
			defaults: ons.Subscription{
				DeliverPolicy: new(defaultDeliveryPolicy),
			},
		},
		{
			model: events.Rule{}, loose: true, prepare: checks(prepareActions),
			create: forms{events.CreateRuleDetails{}}, update: forms{events.UpdateRuleDetails{}},
		},
		{
			model: monitoring.Alarm{}, loose: true,
			create: forms{monitoring.CreateAlarmDetails{}}, update: forms{monitoring.UpdateAlarmDetails{}},
			defaults: monitoring.Alarm{
				MetricCompartmentIdInSubtree: no, Resolution: new("1m"), PendingDuration: new("PT1M"),
				RuleName:                new("BASE"),
				EvaluationSlackDuration: new("PT3M"), MessageFormat: "RAW",
				IsNotificationsPerMetricDimensionEnabled: no,
			},
		},
	}
}

func setTopicEndpoint(w *write, topic *ons.NotificationTopic) {
	topic.ApiEndpoint = new(topicEndpoint(w.region))
}

func prepareSubscription(w *write, subscription *ons.Subscription) error {
	if policy := w.body["deliveryPolicy"]; policy != nil {
		subscription.DeliverPolicy = new(string(JSON(policy).Body))
	}
	if !w.isNew() {
		return nil
	}
	if *subscription.Endpoint == "" {
		return missing("endpoint")
	}
	subscription.CreatedTime = new(createdAt(w.sim.seq).UnixMilli())
	// Whoever is at the endpoint has to confirm it, unless that is a function.
	if *subscription.Protocol != "ORACLE_FUNCTIONS" {
		subscription.LifecycleState = "PENDING"
	}
	return nil
}

func prepareActions(w *write, rule *events.Rule) error {
	list := treeOf(rule.Actions)
	for _, action := range list["actions"].([]any) {
		action.(tree).fillFrom(tree{"id": w.OCID("eventaction"), stateField: "ACTIVE", "lifecycleMessage": ""})
	}
	return list.into(rule.Actions)
}

func healthCheckWrites() []writable {
	atHome := func(w *write) { setText(field(w.model, "homeRegion"), w.region) }
	return []writable{
		{
			model: healthchecks.HttpMonitor{}, created: atHome,
			create: forms{healthchecks.CreateHttpMonitorDetails{}},
			update: forms{healthchecks.UpdateHttpMonitorDetails{}},
		},
		{
			model: healthchecks.PingMonitor{}, created: atHome,
			create: forms{healthchecks.CreatePingMonitorDetails{}},
			update: forms{healthchecks.UpdatePingMonitorDetails{}},
		},
	}
}

func loggingWrites() []writable {
	return []writable{
		{
			model: logging.LogGroup{}, unique: "displayName", deleting: mustBeEmpty,
			create: forms{logging.CreateLogGroupDetails{}}, update: forms{logging.UpdateLogGroupDetails{}},
			more: []operation{mover("LogGroup").reporting("RELATED")},
		},
		{
			model: logging.Log{}, unique: "displayName", loose: true,
			create: forms{logging.CreateLogDetails{}}, update: forms{logging.UpdateLogDetails{}},
			defaults: logging.Log{IsEnabled: new(true), RetentionDuration: new(30)},
		},
		{
			model: sch.ServiceConnector{}, loose: true,
			create: forms{sch.CreateServiceConnectorDetails{}}, update: forms{sch.UpdateServiceConnectorDetails{}},
			more: []operation{
				setter("ActivateServiceConnector", "activate", stateField, "ACTIVE"),
				setter("DeactivateServiceConnector", "deactivate", stateField, "INACTIVE"),
			},
		},
	}
}
