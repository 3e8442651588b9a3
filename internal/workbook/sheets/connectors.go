package sheets

import (
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func connectorsSheet() *t.Sheet {
	const source, target = "source.0.", "target.0."
	targetKinds := t.Enum("objectStorage", "notifications", "streaming", "monitoring", "functions", "loggingAnalytics")
	analytics := t.Target{
		Noun:    "Log Analytics group",
		Types:   []string{"oci_log_analytics_log_analytics_log_group"},
		Kind:    "loganalyticsloggroup",
		Outside: true,
	}
	return &t.Sheet{
		Name: "ServiceConnectors",
		Help: "Connectors, one a row. Fill in the cells of the source's kind and of the target's. " +
			"Streams, topics and log groups are compartment@name.",
		Parts: []*t.Part{{
			Noun: "connector",
			Type: "oci_sch_service_connector",
			Key:  []string{"Compartment Name", "Display Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("Display Name"),
				description(),
				t.Col("Source Kind", source+"kind", t.Enum("logging", "streaming", "monitoring", "plugin")).Must(),
				t.Col("Target Kind", target+"kind", targetKinds).Must(),
				t.Col("Source Log Group Names", source+"log_sources", t.List(",", logSource())),
				t.Col("Source Stream Name", source+"stream_id", refWithCompartment(streamTarget())),
				t.Col("Source Monitoring Details", source+"monitoring_sources", t.List(";", metricSource())),
				t.Col("Target Log Source Identifier", target+"log_source_identifier", t.Text()),
				t.Col("Target Log Group Name", target+"log_group_id", refWithCompartment(analytics)),
				t.Col("Target Stream Name", target+"stream_id", refWithCompartment(streamTarget())),
				targetBucket(),
				t.Col("Target Object Name Prefix", target+"object_name_prefix", t.Text()),
				t.Col("Target Topic Name", target+"topic_id", refWithCompartment(topicTarget())),
				targetMetric(),
				t.Col("Target Function Details", target+"function_id", refWithCompartment(functionTarget())),
			),
		}},
	}
}

// withAtSigns reads the & that older workbooks have in place of @.
func withAtSigns(text string) string {
	if strings.Contains(text, "@") {
		return text
	}
	return strings.ReplaceAll(text, "&", "@")
}

// refWithCompartment is a reference written compartment@name, or compartment@application@name.
func refWithCompartment(target t.Target) t.Codec {
	codec := t.RefIn(target)
	codec.Parse = func(c *t.Ctx, text string, _ any) (any, error) {
		path, name := cell.CutLast(withAtSigns(text), "@")
		return target.FindIn(c, cell.Fields(path, "@", 2)[0], name)
	}
	return codec
}

func logSource() t.Codec {
	audit := t.Enum("Audit=_Audit", "Audit_In_Subcompartment=_Audit_Include_Subcompartment")
	groups := t.Target{Noun: "log group", Types: []string{"oci_logging_log_group"}, Kind: "loggroup", Outside: true}
	logs := func(group any) t.Codec {
		target := t.Target{Noun: "log", Types: []string{"oci_logging_log"}, Kind: "log", Outside: true}
		return t.Ref(target.Within("log_group_id", func(*t.Ctx) any { return group }))
	}
	return t.Codec{
		Stage: t.Linking,
		Format: t.Format{
			Syntax: "`compartment@group[@log]`, where the group may be `Audit` or `Audit_In_Subcompartment`",
		},
		Show: func(c *t.Ctx, v any) string {
			c = c.Inside("@")
			home := model.Get(v, "compartment_id")
			group := model.Get(v, "log_group_id")
			name := audit.Text(c, group)
			if _, literal := group.(string); !literal {
				name = t.Ref(groups.In(home)).Text(c, group)
			}
			log := logs(group).Text(c, model.Get(v, "log_id"))
			return strings.TrimRight(t.Compartment().Text(c, home)+"@"+name+"@"+log, "@")
		},
		Parse: func(c *t.Ctx, text string, _ any) (any, error) {
			fields := cell.Fields(withAtSigns(text), "@", 3)
			home, err := t.Compartment().Parse(c, fields[0], nil)
			if err != nil {
				return nil, err
			}
			group, err := audit.Value(c, fields[1], nil)
			if err != nil {
				if group, err = groups.FindIn(c, fields[0], fields[1]); err != nil {
					return nil, err
				}
			}
			log, err := logs(group).Value(c, fields[2], nil)
			source := model.P("log_group_id").Set(model.Object{"compartment_id": home}, group)
			return model.P("log_id").Set(source, log), err
		},
	}
}

// parseBracketed reads compartment@[a,b].
func parseBracketed(c *t.Ctx, text, form string) (compartment any, items []string, err error) {
	path, list := cell.CutLast(withAtSigns(text), "@")
	items = cell.Split(strings.Trim(list, "[]"), ",")
	if path == "" || len(items) == 0 {
		return nil, nil, t.Bad(text+" is not of the form "+form, "write "+form)
	}
	for i := range items {
		items[i] = cell.Unescape(items[i])
	}
	compartment, err = t.Compartment().Parse(c, path, nil)
	return compartment, items, err
}

func showBracketed(c *t.Ctx, compartment any, items ...any) string {
	c = c.Inside("@")
	return t.Compartment().Text(c, compartment) + "@[" + t.List(",", t.Text()).Text(c, items) + "]"
}

func metricSource() t.Codec {
	const form = "compartment@[namespace,namespace]"
	return t.Codec{
		Stage:  t.Linking,
		Format: t.Format{Syntax: "`" + form + "`"},
		Show: func(c *t.Ctx, v any) string {
			var names []any
			for _, namespace := range model.List(v, "namespace_details.0.namespaces") {
				names = append(names, model.Get(namespace, "namespace"))
			}
			return showBracketed(c, model.Get(v, "compartment_id"), names...)
		},
		Parse: func(c *t.Ctx, text string, _ any) (any, error) {
			compartment, names, err := parseBracketed(c, text, form)
			namespaces := make([]any, len(names))
			for i, name := range names {
				namespaces[i] = model.Object{"namespace": name, "metrics": []any{model.Object{"kind": "all"}}}
			}
			details := model.Object{"kind": "selected", "namespaces": namespaces}
			return model.Object{"compartment_id": compartment, "namespace_details": []any{details}}, err
		},
	}
}

func targetMetric() t.Column {
	const form = "compartment@[metric,namespace]"
	paths := []string{"target.0.compartment_id", "target.0.metric", "target.0.metric_namespace"}
	return t.Column{
		Header: "Target Monitoring Details",
		Stage:  t.Linking,
		Format: t.Format{Syntax: "`" + form + "`"},
		Get: func(c *t.Ctx) string {
			if c.Get(paths[1]) == nil {
				return ""
			}
			return showBracketed(c, c.Get(paths[0]), c.Get(paths[1]), c.Get(paths[2]))
		},
		Set: func(c *t.Ctx, text string) error {
			values := make([]any, len(paths))
			if text != "" {
				compartment, names, err := parseBracketed(c, text, form)
				if err != nil {
					return err
				} else if len(names) != 2 {
					return t.Bad(text+" is not of the form "+form, "name one metric and its namespace")
				}
				values = []any{compartment, names[0], names[1]}
			}
			for i, path := range paths {
				c.Set(path, values[i])
			}
			return nil
		},
	}
}

// targetBucket refers to a bucket that has a row, and else keeps its name.
func targetBucket() t.Column {
	buckets := t.Target{Noun: "bucket", Types: []string{"oci_objectstorage_bucket"}, Attr: "name"}
	codec := t.Ref(buckets)
	codec.Syntax = "name of a bucket"
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		if c.Get("target.0.namespace") == nil {
			c.Set("target.0.namespace", c.Namespace())
		}
		if bucket, _ := buckets.Lookup(c, text); bucket != nil {
			return bucket.Ref("name"), nil
		}
		return t.Text().Parse(c, text, old)
	}
	return t.Col("Target Bucket Name", "target.0.bucket", codec)
}
