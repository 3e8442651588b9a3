package sheets

import (
	"strconv"
	"strings"
	"time"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func bucketsSheet() *t.Sheet {
	replication := t.Record("::",
		t.F("name", t.Text()),
		t.F("destination_region_name", t.Region()),
		t.F("destination_bucket_name", replicaBucket()))
	return &t.Sheet{
		Name: "Buckets",
		Help: "Object Storage buckets, with one row for each lifecycle rule. A blank Visibility is private.",
		Parts: []*t.Part{{
			Noun:   "bucket",
			Type:   "oci_objectstorage_bucket",
			Key:    []string{"Bucket Name"},
			Unique: true,
			Derive: inNamespace,
			Columns: t.Tagged("",
				t.CompartmentName(),
				plainName("Bucket Name"),
				t.Col("Storage Tier", "storage_tier", t.Enum("Standard", "Archive")),
				t.Col("Auto Tiering", "auto_tiering", t.Enum("Enabled=InfrequentAccess", "Disabled")),
				t.Col("Object Versioning", "versioning", t.Enum("Enabled", "Disabled", "Suspended")),
				t.Col("Emit Object Events", "object_events_enabled", t.Flag("Enabled", "Disabled")),
				visibility(),
				t.Col("Retention Rules", "retention_rules", t.List("\n", retentionRule())),
			),
			Parts: []*t.Part{{
				Noun:     "replication policy",
				Type:     "oci_objectstorage_replication_policy",
				Link:     "bucket",
				LinkAttr: "name",
				One:      true,
				Derive:   inNamespace,
				Columns:  []t.Column{recordColumn("Replication Policy", replication)},
			}, lifecyclePolicyPart()},
		}},
	}
}

func inNamespace(c *t.Ctx) { c.Set("namespace", c.Namespace()) }

func lifecyclePolicyPart() *t.Part {
	patterns := func(header, attr string) t.Column {
		// The headers are misspelt in CD3.
		return t.Col("Lifecyle "+header, "object_name_filter.0."+attr, t.List(",", t.Text())).
			Formerly("Lifecycle " + header)
	}
	targetAndAction := t.Record("::",
		t.F("target", t.Enum("objects", "multipart-uploads", "previous-object-versions")),
		t.F("action", t.Enum("ARCHIVE", "DELETE", "INFREQUENT_ACCESS", "ABORT")))
	period := t.Record("::", t.F("time_amount", t.Number()), t.F("time_unit", timeUnit()))
	return &t.Part{
		Noun:     "lifecycle policy",
		Type:     "oci_objectstorage_object_lifecycle_policy",
		Link:     "bucket",
		LinkAttr: "name",
		One:      true,
		Derive:   inNamespace,
		Shows:    func(c *t.Ctx) bool { return len(objects(c.Node, "rules")) > 0 },
		Parts: []*t.Part{{
			Noun:   "lifecycle rule",
			Block:  "rules",
			Key:    []string{"Lifecycle Policy Name"},
			Unique: true,
			Columns: []t.Column{
				t.Col("Lifecycle Policy Name", "name", t.Text()),
				recordColumn("Lifecycle Target and Action", targetAndAction),
				t.Col("Lifecycle Policy Enabled", "is_enabled", t.Bool()),
				recordColumn("Lifecycle Rule Period", period),
				patterns("Exclusion Patterns", "exclusion_patterns"),
				patterns("Inclusion Patterns", "inclusion_patterns"),
				patterns("Inclusion Prefixes", "inclusion_prefixes"),
			},
		}},
	}
}

func timeUnit() t.Codec { return t.Enum("DAYS", "YEARS") }

func visibility() t.Column {
	words := t.Enum("Private=NoPublicAccess", "Public=ObjectRead", "PublicWithoutList=ObjectReadWithoutList")
	col := t.Col("Visibility", "access_type", words).Note("Blank is private, although CD3 takes it for public.")
	col.Set = func(c *t.Ctx, text string) error {
		if text == "" {
			c.Warn("Visibility is blank, which CD3 takes for public; tfsync makes the bucket private",
				"write Private or Public")
			text = "Private"
		}
		return c.Read("access_type", words, text)
	}
	return col
}

func retentionRule() t.Codec {
	record := t.Record("::", t.F("display_name", t.Text()), t.F("duration.0.time_amount", t.Number()),
		t.F("duration.0.time_unit", timeUnit()), t.Opt("time_rule_locked", lockTime()))
	return t.Codec{
		Format: t.Format{Syntax: "`name::amount::DAYS[::lock time]` (or `YEARS`), or `name::indefinite`"},
		Show: func(c *t.Ctx, v any) string {
			if model.Get(v, "duration.0") == nil {
				return c.Inside("::").Show(model.Get(v, "display_name")) + "::indefinite"
			}
			return record.Show(c, v)
		},
		Parse: func(c *t.Ctx, text string, old any) (any, error) {
			if fields := cell.Fields(text, "::", 2); strings.EqualFold(fields[1], "indefinite") {
				return model.Object{"display_name": cell.Unescape(fields[0])}, nil
			}
			return record.Parse(c, text, old)
		},
	}
}

// lockTime is a time in RFC 3339, or a day as CD3 writes it.
func lockTime() t.Codec {
	return t.Codec{
		Show: (*t.Ctx).Show,
		Parse: func(_ *t.Ctx, text string, _ any) (any, error) {
			if _, err := time.Parse(time.RFC3339, text); err == nil {
				return text, nil
			}
			for _, layout := range []string{"02-01-2006", time.DateOnly} {
				if day, err := time.Parse(layout, text); err == nil {
					return day.Format(time.RFC3339), nil
				}
			}
			return nil, t.Bad(strconv.Quote(text)+" is not a time",
				"write DD-MM-YYYY, or a time such as 2030-06-30T00:00:00Z")
		},
	}
}

// replicaBucket is a bucket's name, which the code may take from a bucket of another region.
func replicaBucket() t.Codec {
	codec := t.Text()
	codec.Show = func(c *t.Ctx, v any) string {
		if bucket := c.Resolve(v); bucket != nil {
			return c.Show(bucket.Name())
		}
		return c.Show(v)
	}
	return codec
}
