package catalog

import (
	"strings"

	"github.com/oracle/oci-go-sdk/v65/events"
	"github.com/oracle/oci-go-sdk/v65/monitoring"
	"github.com/oracle/oci-go-sdk/v65/ons"
)

func monitoringTypes() []*Type {
	rules := events.NewEventsClientWithConfigurationProvider
	alarms := monitoring.NewMonitoringClientWithConfigurationProvider
	control := ons.NewNotificationControlPlaneClientWithConfigurationProvider
	data := ons.NewNotificationDataPlaneClientWithConfigurationProvider
	topics := inCompartments(call(control, ons.NotificationControlPlaneClient.ListTopics))
	// A subscription can be moved away from its topic. The service allows 60 of
	// these calls a minute, so they are made only where there is a topic at all.
	subscriptions := inCompartments(call(data, ons.NotificationDataPlaneClient.ListSubscriptions)).ifAny(topics, nil)

	return []*Type{{
		Name:     "oci_ons_notification_topic",
		List:     topics,
		ImportID: "{topicId}",
		Unique:   [][]string{{"name"}},
	}, {
		Name:   "oci_ons_subscription",
		List:   subscriptions,
		Within: "{topicId}",
		Describe: func(s Scan, o *Object) []string {
			topic := ""
			if item := first(s.Where(topics, "topicId", o.Within)); item != nil {
				topic = item.Text("name")
			}
			if mailbox, _, ok := strings.Cut(o.Text("endpoint"), "@"); ok && o.Text("protocol") == "EMAIL" {
				return []string{topic, mailbox}
			}
			return []string{topic, o.Text("protocol")}
		},
	}, {
		Name: "oci_events_rule",
		List: inCompartments(call(rules, events.EventsClient.ListRules)).
			get(call(rules, events.EventsClient.GetRule, "RuleId={id}")),
	}, {
		Name: "oci_monitoring_alarm",
		List: inCompartments(call(alarms, monitoring.MonitoringClient.ListAlarms)).
			subtree("CompartmentIdInSubtree=true").
			get(call(alarms, monitoring.MonitoringClient.GetAlarm, "AlarmId={id}")),
	}}
}
