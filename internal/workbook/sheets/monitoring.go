package sheets

import (
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const topicType = "oci_ons_notification_topic"

func monitoringSheets() []*t.Sheet {
	return []*t.Sheet{notificationsSheet(), eventsSheet(), alarmsSheet(), connectorsSheet()}
}

func topicTarget() t.Target {
	return t.Target{Noun: "topic", Types: []string{topicType}, Kind: "onstopic", Outside: true}
}

func streamTarget() t.Target {
	return t.Target{Noun: "stream", Types: []string{"oci_streaming_stream"}, Kind: "stream", Outside: true}
}

func functionTarget() t.Target {
	return t.Target{Noun: "function", Types: []string{"oci_functions_function"}, Kind: "fnfunc", Outside: true}
}

func notificationsSheet() *t.Sheet {
	protocols := t.Enum("EMAIL", "SMS", "SLACK", "PAGERDUTY", "CUSTOM_HTTPS", "HTTPS=CUSTOM_HTTPS",
		"ORACLE_FUNCTIONS").Open()
	return &t.Sheet{
		Name: "Notifications",
		Help: "Topics and their subscriptions, one subscription a row. " +
			"The URL of a webhook is a secret, and is not shown.",
		Parts: []*t.Part{{
			Noun:   "topic",
			Type:   topicType,
			Key:    []string{"Compartment Name", "Topic"},
			Unique: true,
			Columns: t.Tagged("",
				t.CompartmentName(),
				nameColumn("Topic"),
				description(),
			),
			Parts: []*t.Part{{
				Noun: "subscription",
				Type: "oci_ons_subscription",
				Link: "topic_id",
				Columns: t.Tagged("Subscription",
					t.Col("Protocol", "protocol", protocols).Must(),
					subscriptionEndpoint(),
					t.Col("Subscription Compartment Name", "compartment_id", t.Compartment()).
						Note("Blank means the topic's."),
				),
				Finish: func(c *t.Ctx) { c.LabelFrom(c.Parent.Name(), c.Text("protocol")) },
			}},
		}},
	}
}

func subscriptionEndpoint() t.Column {
	return t.Column{
		Header: "Endpoint",
		Path:   "endpoint",
		Stage:  t.Linking,
		Format: t.Format{Syntax: "an address, a phone number, a function or a URL", Free: true},
		Doc:    "`generate` moves a URL to the secrets file and clears the cell.",
		Get: func(c *t.Ctx) string {
			if _, secret := c.Get("endpoint").(model.Secret); secret {
				return ""
			}
			return t.Ref(functionTarget()).Text(c, c.Get("endpoint"))
		},
		Set: func(c *t.Ctx, text string) error {
			protocol := c.Text("protocol")
			isWebhook := !slices.Contains([]string{"EMAIL", "SMS", "ORACLE_FUNCTIONS"}, protocol)
			switch {
			case isWebhook || strings.Contains(text, "://"):
				secret, _ := c.Get("endpoint").(model.Secret)
				secret.Value = cell.Unescape(text)
				c.Set("endpoint", secret)
				return nil
			case text == "":
				return t.Bad("Endpoint is blank", "fill it in")
			case protocol == "ORACLE_FUNCTIONS":
				return c.Read("endpoint", namedOCID(functionTarget()), text)
			}
			return c.Read("endpoint", t.Text(), text)
		},
	}
}

// namedOCID is a reference that may also be written name::ocid.
func namedOCID(target t.Target) t.Codec {
	codec := t.Ref(target)
	codec.Parse = func(c *t.Ctx, text string, _ any) (any, error) {
		if _, id := cell.CutLast(text, "::"); t.IsOCID(id) {
			text = id
		}
		return target.Find(c, text)
	}
	return codec
}

func alarmsSheet() *t.Sheet {
	destination := topicTarget()
	destination.Types = append(destination.Types, streamTarget().Types...)
	duration := t.Text().Where("a duration such as `PT5M`", func(text string) error {
		if !strings.HasPrefix(text, "P") {
			return t.Bad(text+" is not a duration", "write PT5M for five minutes, or PT2H for two hours")
		}
		return nil
	})
	return &t.Sheet{
		Name: "Alarms",
		Help: "Alarms, one a row.",
		Parts: []*t.Part{{
			Noun: "alarm",
			Type: "oci_monitoring_alarm",
			Key:  []string{"Compartment Name", "Alarm Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("Alarm Name"),
				t.Col("Is Enabled", "is_enabled", t.Bool()).Must().Or("true"),
				t.Col("Severity", "severity", t.Enum("CRITICAL", "ERROR", "WARNING", "INFO")).Must(),
				t.Col("Body", "body", t.Text()),
				t.Col("Metric Compartment Name", "metric_compartment_id", t.Compartment()).OrCell("Compartment Name"),
				t.Col("Namespace", "namespace", t.Text()).Must(),
				t.Col("Query", "query", t.Text()).Must(),
				t.Col("Trigger Delay Minutes", "pending_duration", duration),
				t.Col("Destination Topic Name", "destinations", t.List(",", t.Ref(destination))).Must(),
				t.Col("Message Format", "message_format", t.Enum("RAW", "PRETTY_JSON", "ONS_OPTIMIZED")),
				t.Col("Repeat Notification Duration", "repeat_notification_duration", duration),
			),
		}},
	}
}
