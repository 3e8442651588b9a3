package sheets

import (
	"cmp"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const autonomousType = "oci_database_autonomous_database"

func autonomousSheet() *t.Sheet {
	source := t.Target{
		Noun:      "autonomous database",
		Types:     []string{autonomousType},
		Kind:      "autonomousdatabase",
		AnyRegion: true,
	}
	return &t.Sheet{
		Name: "ADB",
		Help: "Autonomous databases, one a row. CPU Detail is ECPU::2 or OCPU::1, and the size TB::1 or GB::100. " +
			"Network Details makes a private endpoint.",
		Parts: []*t.Part{{
			Noun: "autonomous database",
			Type: autonomousType,
			Key:  []string{"Compartment Name", "ADB Display Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("ADB Display Name"),
				t.Col("Source ID", "source_id", t.Ref(source)).Note("A new row with one is a full clone."),
				t.Col("Network Details", "subnet_id", autonomousSubnet()).Formerly("Subnet Name"),
				t.Col("Whitelisted IP Addresses", "whitelisted_ips", t.List(",", t.Text())),
				t.Col("DB Name", "db_name", t.Text()).Must(),
				t.Col("Database Edition", "database_edition", t.Enum("STANDARD_EDITION", "ENTERPRISE_EDITION")),
				autonomousPassword(),
				autonomousCPU(),
				t.Col("Private Endpoint IP", "private_endpoint_ip", t.IP()),
				t.Col("Is Auto Scaling Enabled", "is_auto_scaling_enabled", t.Bool()),
				autonomousStorage(),
				t.Col("Database Workload", "db_workload", t.Enum("ADW=DW", "ATP=OLTP", "JSON=AJD", "APEX").Open()),
				t.Col("DB Version", "db_version", t.Text()),
				t.Col("License Model", "license_model", licenseModel()),
				t.Col("Character Set", "character_set", t.Text()),
				t.Col("nCharacter Set", "ncharacter_set", t.Text()),
				t.Col("NSGs", "nsg_ids", nsgs("subnet_id")),
			),
			Finish: func(c *t.Ctx) {
				// OCI takes an edition only with the user's own licence.
				if c.Get("license_model") == "LICENSE_INCLUDED" {
					c.Set("database_edition", nil)
				}
				if c.Get("source_id") != nil {
					c.Set("source", "DATABASE")
					c.Set("clone_type", "FULL")
				}
			},
		}},
	}
}

// autonomousSubnet also reads compartment@vcn::compartment@subnet.
func autonomousSubnet() t.Codec {
	codec := subnetRef()
	codec.Parse = func(c *t.Ctx, text string, old any) (any, error) {
		if fields := cell.Fields(text, "@", 3); fields[2] != "" {
			text = fields[0] + "@" + cell.Fields(fields[1], "::", 2)[0] + "::" + fields[2]
		}
		return parseSubnet(c, text, old)
	}
	return codec
}

func autonomousPassword() t.Column {
	col := password("Admin Password", "admin_password").Note("It may also be the OCID of a secret in a vault.")
	set := col.Set
	col.Set = func(c *t.Ctx, text string) error {
		if !t.IsOCID(text) {
			return set(c, text)
		}
		id, _, err := c.Direct(text)
		c.Set("secret_id", id)
		return err
	}
	return col
}

// unitAndAmount reads unit::amount, or an amount alone.
func unitAndAmount(c *t.Ctx, text string, units t.Codec, bare string) (unit, amount any, err error) {
	word, number := cell.CutLast(text, "::")
	if unit, err = units.Value(c, cmp.Or(word, bare), nil); err != nil {
		return nil, nil, err
	}
	amount, err = t.Number().Value(c, number, nil)
	return unit, amount, err
}

func autonomousCPU() t.Column {
	return t.Column{
		Header:  "CPU Detail",
		Aliases: []string{"CPU Core Count"},
		Path:    "compute_count",
		Format:  t.Format{Syntax: "`ECPU::<count>` or `OCPU::<count>`"},
		Get: func(c *t.Ctx) string {
			if count := cmp.Or(c.Show(c.Get("compute_count")), c.Show(c.Get("cpu_core_count"))); count != "" {
				return cmp.Or(c.Show(c.Get("compute_model")), "OCPU") + "::" + count
			}
			return ""
		},
		Set: func(c *t.Ctx, text string) error {
			unit, count, err := unitAndAmount(c, text, t.Enum("ECPU", "OCPU"), cmp.Or(c.Text("compute_model"), "OCPU"))
			if err == nil && count != nil {
				c.Set("compute_model", unit)
			}
			c.Set("compute_count", count)
			c.Set("cpu_core_count", nil)
			return err
		},
	}
}

func autonomousStorage() t.Column {
	const terabytes, gigabytes = "data_storage_size_in_tbs", "data_storage_size_in_gb"
	return t.Column{
		Header:  "Data Storage Size",
		Aliases: []string{"Data Storage Size in TB"},
		Format:  t.Format{Syntax: "`TB::<size>` or `GB::<size>`; a number alone is in TB"},
		Get: func(c *t.Ctx) string {
			if c.Get(gigabytes) != nil {
				return "GB::" + c.Show(c.Get(gigabytes))
			}
			return strings.TrimSuffix("TB::"+c.Show(c.Get(terabytes)), "TB::")
		},
		Set: func(c *t.Ctx, text string) error {
			unit, size, err := unitAndAmount(c, text, t.Enum("TB="+terabytes, "GB="+gigabytes), "TB")
			c.Set(terabytes, nil)
			c.Set(gigabytes, nil)
			if path, ok := unit.(string); ok {
				c.Set(path, size)
			}
			return err
		},
	}
}
