package ocisim

import (
	"github.com/oracle/oci-go-sdk/v65/logging"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"
	"github.com/oracle/oci-go-sdk/v65/ons"
	"github.com/oracle/oci-go-sdk/v65/sch"
)

func loggingService() Service {
	return Service{
		Host: "logging", Base: "/20200531", Gone: Vanishes,
		Kinds: []Kind{
			{
				Model: logging.LogGroup{}, Path: "/logGroups", OCID: "loggroup",
				Subtree: "isCompartmentIdInSubtree", Search: "LogGroup",
			},
			{
				Model: logging.Log{}, Path: "/logGroups/{logGroupId}/logs", OCID: "log",
				Summary: logging.LogSummary{}, Search: "Log",
			},
		},
		Acme: acmeLogging,
	}
}

func acmeLogging(a *AcmeTenancy) {
	c := a.Security
	group := Add(c, &logging.LogGroup{
		DisplayName: new("platform"), Description: new("Logs of shared services"),
		SystemTags: map[string]map[string]any{},
	})
	add := func(name string, kind logging.LogLogTypeEnum, configuration *logging.Configuration) {
		AddUnder(c, group, &logging.Log{
			DisplayName: &name, LogType: kind, IsEnabled: new(true), RetentionDuration: new(30),
			Configuration: configuration, SystemTags: map[string]map[string]any{},
		})
	}
	from := func(compartment *string, service, resource, category string) *logging.Configuration {
		return &logging.Configuration{
			CompartmentId: compartment,
			Source:        logging.OciService{Service: &service, Resource: &resource, Category: &category},
		}
	}
	backups := Find[objectstorage.Bucket](c, "backups")
	add("web-flows", "SERVICE", from(a.WebSubnet.CompartmentId, "flowlogs", *a.WebSubnet.Id, "all"))
	add("backup-writes", "SERVICE", from(backups.CompartmentId, "objectstorage", *backups.Name, "write"))
	add("shop", "CUSTOM", nil)
}

func connectorService() Service {
	return Service{
		Host: "service-connector-hub", Base: "/20200909",
		Kinds: []Kind{{
			Model: sch.ServiceConnector{}, Path: "/serviceConnectors", OCID: "serviceconnector", Wrapper: "items",
			Summary: sch.ServiceConnectorSummary{}, Search: "ServiceConnector",
		}},
		Acme: acmeConnectors,
	}
}

func acmeConnectors(a *AcmeTenancy) {
	c := a.Security
	archive := Find[objectstorage.Bucket](c, "audit-logs")
	group := Find[logging.LogGroup](c, "platform")
	Add(c, &sch.ServiceConnector{
		DisplayName: new("archive-audit"), Description: new("Keeps the audit trail"),
		SystemTags: map[string]map[string]any{},
		Source: sch.LoggingSourceDetailsResponse{LogSources: []sch.LogSource{
			{CompartmentId: &a.Root.compartment, LogGroupId: new("_Audit_Include_Subcompartment")},
			{CompartmentId: group.CompartmentId, LogGroupId: group.Id},
		}},
		Target: sch.ObjectStorageTargetDetailsResponse{
			BucketName: archive.Name, Namespace: archive.Namespace, ObjectNamePrefix: new("audit"),
			BatchRolloverSizeInMBs: new(100), BatchRolloverTimeInMs: new(420000),
		},
	})
	Add(c, &sch.ServiceConnector{
		DisplayName: new("shop-errors"), SystemTags: map[string]map[string]any{},
		Source: sch.LoggingSourceDetailsResponse{LogSources: []sch.LogSource{
			{CompartmentId: group.CompartmentId, LogGroupId: group.Id, LogId: Find[logging.Log](c, "shop").Id},
		}},
		Tasks: []sch.TaskDetailsResponse{sch.LogRuleTaskDetailsResponse{Condition: new("data.level='ERROR'")}},
		Target: sch.NotificationsTargetDetailsResponse{
			TopicId: Find[ons.NotificationTopic](c, "on-call").TopicId, EnableFormattedMessaging: new(true),
		},
	})
}
