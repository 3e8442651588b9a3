package sheets

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const eventPrefix = "com.oraclecloud."

func eventsSheet() *t.Sheet {
	return &t.Sheet{
		Name: "Events",
		Help: "Event rules. Each row adds the event type com.oraclecloud.<Service Name>.<Resource> to its rule, and " +
			"may add an action.",
		Parts: []*t.Part{{
			Noun: "event rule",
			Type: "oci_events_rule",
			Key:  []string{"Compartment Name", "Event Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("Event Name"),
				t.Col("Event Description", "description", t.Text()),
				t.Col("Event is Enabled", "is_enabled", t.Bool()).Must().Or("true"),
				eventData(),
			),
			Parts: []*t.Part{{
				Noun:    "event type",
				Block:   "condition",
				Key:     []string{"Service Name", "Resource"},
				View:    eventTypes(),
				Repeats: true,
				Columns: []t.Column{
					eventTypePart("Service Name", 0),
					eventTypePart("Resource", 1),
				},
			}, {
				Noun:    "action",
				Block:   "actions.0.actions",
				Key:     []string{"Action Type", "Topic"},
				Repeats: true,
				Columns: []t.Column{
					t.Col("Action Type", "action_type", t.Enum("ONS", "FAAS", "OSS")).Must().Or("ONS"),
					actionTarget(),
					t.Col("Action is Enabled", "is_enabled", t.Bool()).Must().Or("true"),
					t.Col("Action Description", "description", t.Text()),
				},
			}},
		}},
	}
}

// eventTypePart is a column for the i-th half of <Service Name>.<Resource>.
func eventTypePart(header string, i int) t.Column {
	return t.Column{
		Header:    header,
		Mandatory: true,
		Format:    t.Text().Format,
		Get: func(c *t.Ctx) string {
			return c.Show(cell.Fields(strings.TrimPrefix(c.Text("value"), eventPrefix), ".", 2)[i])
		},
		Set: func(c *t.Ctx, _ string) error {
			c.Set("value", eventPrefix+cell.Unescape(c.Cell("Service Name")+"."+c.Cell("Resource")))
			return nil
		},
	}
}

func actionTarget() t.Column {
	targets := map[string]t.Target{
		"topic_id":    topicTarget(),
		"function_id": functionTarget(),
		"stream_id":   streamTarget(),
	}
	path := func(c *t.Ctx) string {
		byActionType := map[string]string{"FAAS": "function_id", "OSS": "stream_id"}
		return cmp.Or(byActionType[c.Text("action_type")], "topic_id")
	}
	return t.Column{
		Header:    "Topic",
		Stage:     t.Linking,
		Mandatory: true,
		Format:    t.Format{Syntax: "name of the topic, function or stream, or an OCID", Free: true},
		Get:       func(c *t.Ctx) string { return t.Ref(targets[path(c)]).Text(c, c.Get(path(c))) },
		Set: func(c *t.Ctx, text string) error {
			for other := range targets {
				c.Set(other, nil)
			}
			return c.Read(path(c), namedOCID(targets[path(c)]), text)
		},
	}
}

func eventTypes() *t.View {
	return &t.View{
		Get: func(rule *t.Node) []any {
			var types any
			if json.Unmarshal(conditionOf(rule).fields["eventType"], &types) != nil || types == nil {
				return nil
			}
			if list, ok := types.([]any); ok {
				return list
			}
			return []any{types}
		},
		Set: func(rule *t.Node, types []any) {
			k := conditionOf(rule)
			k.fields["eventType"], _ = json.Marshal(types)
			if len(types) == 0 {
				delete(k.fields, "eventType")
			}
			k.store(rule)
		},
	}
}

func eventData() t.Column {
	return t.Column{
		Header: "Additional Data",
		Path:   "condition",
		Stage:  t.Linking,
		Format: t.Format{Syntax: "a JSON object that an event's data must match"},
		Get: func(c *t.Ctx) string {
			k := conditionOf(c.Node)
			if !k.readable {
				return c.InCode()
			}
			if data := string(k.fields["data"]); data != "{}" {
				return t.Text().Text(c, k.toValue(data))
			}
			return ""
		},
		Set: func(c *t.Ctx, text string) error {
			k := conditionOf(c.Node)
			v, err := t.Text().Parse(c, cmp.Or(text, "{}"), k.toValue(string(k.fields["data"])))
			if err != nil {
				return err
			}
			data := []byte(k.toText(v))
			if err := json.Unmarshal(data, &map[string]any{}); err != nil {
				return t.Bad("this is not a JSON object: "+err.Error(), `write it like {"compartmentName":["prod"]}`)
			}
			k.fields["data"] = data
			k.store(c.Node)
			return nil
		},
	}
}

// condition is a rule's JSON, in which each reference stands as its number between two marks.
type condition struct {
	fields   map[string]json.RawMessage
	symbols  []any
	readable bool
}

// symbolMark is a noncharacter, so no text holds it.
const symbolMark = "\ufdd0"

func conditionOf(rule *t.Node) *condition {
	k := &condition{}
	k.readable = json.Unmarshal([]byte(k.toText(rule.Get("condition"))), &k.fields) == nil
	if k.fields == nil {
		k.fields = map[string]json.RawMessage{}
	}
	return k
}

// toText replaces each reference in a value by its number, and remembers it.
func (k *condition) toText(v any) string {
	var b strings.Builder
	model.Walk(v, func(_ model.Path, part any) {
		if text, ok := part.(string); ok {
			b.WriteString(text)
		} else if part != nil {
			fmt.Fprint(&b, symbolMark, len(k.symbols), symbolMark)
			k.symbols = append(k.symbols, part)
		}
	})
	return b.String()
}

// toValue is the inverse of toText.
func (k *condition) toValue(text string) any {
	var parts []any
	for i, part := range strings.Split(text, symbolMark) {
		if n, err := strconv.Atoi(part); i%2 == 1 && err == nil && n >= 0 && n < len(k.symbols) {
			parts = append(parts, k.symbols[n])
		} else {
			parts = append(parts, part)
		}
	}
	return model.Join(parts...)
}

// store puts the event types first, as the console does, since the provider compares text.
func (k *condition) store(rule *t.Node) {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(k.fields)) {
		if member := strconv.Quote(key) + ":" + string(k.fields[key]); key == "eventType" {
			members = slices.Insert(members, 0, member)
		} else {
			members = append(members, member)
		}
	}
	rule.Set("condition", k.toValue("{"+strings.Join(members, ",")+"}"))
}
