package sheets

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func governanceSheets() []*t.Sheet {
	return []*t.Sheet{networkSourcesSheet(), quotasSheet(), budgetsSheet()}
}

func networkSourcesSheet() *t.Sheet {
	return &t.Sheet{
		Name: "NetworkSources",
		Home: true,
		Help: "Network sources, one a row. OCI Networks are vcn=range,range, with semicolons between VCNs.",
		Parts: []*t.Part{{
			Noun:   "network source",
			Type:   "oci_identity_network_source",
			Key:    []string{"Name"},
			Unique: true,
			Derive: inRoot,
			Columns: t.Tagged("",
				nameColumn("Name"),
				description().OrCell("Name"),
				t.Col("Public Networks", "public_source_list", t.List(",", t.Text())),
				t.Col("OCI Networks", "virtual_source_list", t.List(";", vcnRanges())).
					Note("Without a VCN, it is the one that holds the range."),
			),
		}},
	}
}

func vcnRanges() t.Codec {
	vcns := vcnTarget()
	ranges := t.List(",", t.Text())
	vcns.AnyRegion = true
	return t.Codec{
		Stage:  t.Linking,
		Format: t.Format{Syntax: "`[vcn=]range,range`"},
		Show: func(c *t.Ctx, v any) string {
			c = c.Inside("=")
			return vcns.Show(c, model.Get(v, "vcn_id")) + "=" + ranges.Text(c, model.Get(v, "ip_ranges"))
		},
		Parse: func(c *t.Ctx, text string, old any) (any, error) {
			vcnText, rest := cell.CutLast(text, "=")
			list, err := ranges.Value(c, rest, model.Get(old, "ip_ranges"))
			if err != nil || model.IsEmpty(list) {
				return nil, t.Bad(text+" has no ranges", "write vcn=10.0.0.0/24")
			}
			var vcn any
			if vcnText != "" {
				vcn, err = vcns.Find(c, vcnText)
			} else {
				vcn = vcnHolding(c, model.Text(list, "0"))
			}
			return model.Object{"vcn_id": vcn, "ip_ranges": list}, err
		},
	}
}

// vcnHolding finds the one VCN that a range is in, or else makes a variable for it.
func vcnHolding(c *t.Ctx, text string) any {
	first, _, _ := strings.Cut(text, "/")
	ip, _ := netip.ParseAddr(first)
	vcns := slices.DeleteFunc(c.All(vcnType), func(vcn *t.Node) bool {
		return !slices.ContainsFunc(rangesOf(vcn, "cidr_blocks", "cidr_block"), func(b cidrRange) bool {
			return b.Contains(ip)
		})
	})
	if len(vcns) == 1 {
		return vcns[0].Ref("id")
	}
	return c.Undefined("vcn", "of "+text, "VCN")
}

func quotasSheet() *t.Sheet {
	return &t.Sheet{
		Name: "Quotas",
		Home: true,
		Help: "Quota policies, one a row, with one statement on each line of the cell.",
		Parts: []*t.Part{{
			Noun:   "quota",
			Type:   "oci_limits_quota",
			Key:    []string{"Name"},
			Unique: true,
			Derive: inRoot,
			Columns: t.Tagged("",
				nameColumn("Name"),
				description().OrCell("Name"),
				t.Col("Quota Policy", "statements", t.List("\n", t.Text())).Must(),
			),
		}},
	}
}

func budgetsSheet() *t.Sheet {
	return &t.Sheet{
		Name: "Budgets",
		Home: true,
		Help: "Budgets, one alert rule a row. A row with no name adds its rule to the budget above. " +
			"A rule is ACTUAL::70% or FORECAST::200.",
		Parts: []*t.Part{{
			Noun:      "budget",
			Type:      "oci_budget_budget",
			Key:       []string{"Name"},
			Continues: true,
			Derive:    inRoot,
			Fixed:     map[string]any{"reset_period": "MONTHLY"},
			Columns: t.Tagged("",
				displayName("Name"),
				description(),
				t.Col("Scope", "target_type", t.Enum("COMPARTMENT", "TAG")).Must().Or("COMPARTMENT"),
				budgetTarget(),
				t.Col("Schedule", "processing_period_type", t.Enum("MONTH", "SINGLE_USE", "INVOICE")).Or("MONTH"),
				t.Col("Amount", "amount", t.Number()).Must(),
				t.Col("Start Day", "budget_processing_period_start_offset", t.Between("a day of the month", 1, 31)),
				t.Col("Budget Start Date", "start_date", calendarDay()),
				t.Col("Budget End Date", "end_date", calendarDay()),
			),
			Parts: []*t.Part{{
				Noun: "alert rule",
				Type: "oci_budget_alert_rule",
				Link: "budget_id",
				Columns: t.Tagged("Alert",
					alertRule(),
					t.Col("Alert Recipients", "recipients", t.Text()),
					t.Col("Alert Message", "message", t.Text()),
				),
				Finish: func(c *t.Ctx) { c.LabelFrom(c.Parent.Name(), c.Text("type"), c.Text("threshold")) },
			}},
		}},
	}
}

func budgetTarget() t.Column {
	codec := func(c *t.Ctx) t.Codec {
		if c.Get("target_type") == "TAG" {
			return t.Text()
		}
		return t.Compartment()
	}
	return t.Column{
		Header:    "Target",
		Path:      "targets",
		Stage:     t.Placing,
		Mandatory: true,
		Format:    t.Format{Syntax: "a compartment, or `Namespace.Key.value`"},
		Get:       func(c *t.Ctx) string { return codec(c).Text(c, c.Get("targets.0")) },
		Set:       func(c *t.Ctx, text string) error { return c.Read("targets.0", codec(c), text) },
	}
}

func alertRule() t.Column {
	kinds := t.Enum("ACTUAL", "FORECAST")
	return t.Column{
		Header:    "Alert Rules",
		Path:      "threshold",
		Mandatory: true,
		Format:    t.Format{Syntax: "`ACTUAL` or `FORECAST`, then `::` and an amount or a percentage"},
		Get: func(c *t.Ctx) string {
			text := c.Show(c.Get("type")) + "::" + c.Show(c.Get("threshold"))
			if c.Get("threshold_type") == "PERCENTAGE" {
				text += "%"
			}
			return text
		},
		Set: func(c *t.Ctx, text string) error {
			fields := cell.Fields(text, "::", 2)
			amount, percent := strings.CutSuffix(fields[1], "%")
			if fields[0] == "" || amount == "" {
				return t.Bad(text+" is not an alert rule", "write it like ACTUAL::70% or FORECAST::200")
			}
			c.Set("threshold_type", "ABSOLUTE")
			if percent {
				c.Set("threshold_type", "PERCENTAGE")
			}
			c.Fail(c.Read("type", kinds, fields[0]))
			return c.Read("threshold", t.Number(), strings.TrimSpace(amount))
		},
	}
}

// calendarDay is an instant that is written as its day, where it is midnight in UTC.
func calendarDay() t.Codec {
	return t.Codec{
		Format: t.Format{Syntax: "a date, `YYYY-MM-DD`"},
		Show:   func(c *t.Ctx, v any) string { return strings.TrimSuffix(c.Show(v), "T00:00:00Z") },
		Parse: func(_ *t.Ctx, text string, _ any) (any, error) {
			// A spreadsheet keeps a date as a count of days.
			if days, err := strconv.ParseFloat(text, 64); err == nil && days > 36500 && days < 110000 {
				return time.Date(1899, time.December, 30+int(days), 0, 0, 0, 0, time.UTC).Format(time.RFC3339), nil
			}
			for _, layout := range []string{
				time.RFC3339,
				time.DateTime,
				"2006-1-2",
				"2006/1/2",
				"2006.1.2",
				"2 Jan 2006",
				"2-Jan-2006",
				"2 January 2006",
				"Jan 2, 2006",
				"January 2, 2006",
			} {
				if at, err := time.Parse(layout, text); err == nil {
					return at.UTC().Format(time.RFC3339Nano), nil
				}
			}
			return nil, t.Bad(text+" is not a date with its year first", "write it like 2025-06-30")
		},
	}
}
