package sheets

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	mysqlConfigurationType = "oci_mysql_mysql_configuration"
	mysqlVariables         = "variables.0"
)

func mysqlSheets() []*t.Sheet { return []*t.Sheet{mysqlSystemsSheet(), mysqlConfigurationsSheet()} }

func mysqlConfiguration() t.Codec {
	return t.RefIn(t.Target{
		Noun:    "configuration",
		Types:   []string{mysqlConfigurationType},
		Kind:    "mysqlconfiguration",
		Outside: true,
	})
}

// mysqlUsername fills the blank in the secrets file where the code has one, since OCI does not return the name.
func mysqlUsername() t.Column {
	const path = "admin_username"
	col := t.Col("Username", path, t.Text())
	inSecretsFile := func(c *t.Ctx) bool {
		_, hidden := c.Config[path].(model.Secret)
		return hidden
	}
	plain := col
	blank := password(col.Header, path)
	col.Get = func(c *t.Ctx) string {
		if inSecretsFile(c) {
			return blank.Get(c)
		}
		return plain.Get(c)
	}
	col.Set = func(c *t.Ctx, text string) error {
		if inSecretsFile(c) {
			return blank.Set(c, text)
		}
		return plain.Set(c, text)
	}
	return col
}

func mysqlSystemsSheet() *t.Sheet {
	const backup, deletion = "backup_policy.0.", "deletion_policy.0."
	enabled := t.Enum("ENABLED", "DISABLED", "true=ENABLED", "false=DISABLED", "1=ENABLED", "0=DISABLED")
	return &t.Sheet{
		Name: "MySQL-DBSystems",
		Help: "MySQL DB systems, one a row. The maintenance window is a day and a time in UTC, such as TUESDAY 12:50.",
		Parts: []*t.Part{{
			Noun: "MySQL DB system",
			Type: "oci_mysql_mysql_db_system",
			Key:  []string{"Compartment Name", "Display Name"},
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("Display Name"),
				description(),
				t.Col("Hostname Label", "hostname_label", t.Text()),
				t.Col("HA", "is_highly_available", t.Bool()),
				availabilityDomain(),
				t.Col("Fault Domain", "fault_domain", faultDomain()),
				networkDetails("subnet_id"),
				t.Col("Shape", "shape_name", shapeName()).Must(),
				mysqlUsername(),
				databasePassword("Password", "admin_password"),
				t.Col("IP Address", "ip_address", t.IP()),
				t.Col("Backup policy is enabled", backup+"is_enabled", t.Bool()),
				t.Col("Backup policy pitr policy is enabled", backup+"pitr_policy.0.is_enabled", t.Bool()),
				t.Col("Backup policy Retention in days", backup+"retention_in_days", t.Number()),
				t.Col("Backup policy window start time", backup+"window_start_time", t.Text()),
				t.Col("Crash Recovery is Enabled", "crash_recovery", enabled),
				t.Col("Data Storage (in Gbs)", "data_storage_size_in_gb", t.Number()),
				t.Col("Database Management is Enabled", "database_management", enabled),
				t.Col("Deletion policy automatic backup retention", deletion+"automatic_backup_retention",
					t.Enum("DELETE", "RETAIN")),
				t.Col("Deletion policy final backup", deletion+"final_backup",
					t.Enum("SKIP_FINAL_BACKUP", "REQUIRE_FINAL_BACKUP")),
				t.Col("Deletion policy is deleted protected", deletion+"is_delete_protected", t.Bool()),
				t.Col("Maintenance window start time", "maintenance.0.window_start_time", t.Text()),
				t.Col("Port", "port", t.Port()),
				t.Col("Port_x", "port_x", t.Port()),
				t.Col("Source Type", "source.0.source_type", t.Enum("NONE", "BACKUP", "PITR", "IMPORTURL")),
				t.Col("Configuration id", "configuration_id", mysqlConfiguration()),
				t.Col("NSGs", "nsg_ids", nsgs("subnet_id")),
			),
		}},
	}
}

func mysqlConfigurationsSheet() *t.Sheet {
	return &t.Sheet{
		Name: "MySQL-Configurations",
		Help: "MySQL configurations, one variable a row. " +
			"A row with no name adds its variable to the configuration above.",
		Parts: []*t.Part{{
			Noun:      "configuration",
			Type:      mysqlConfigurationType,
			Key:       []string{"Compartment Name", "Display Name"},
			Continues: true,
			Columns: t.Tagged("",
				t.CompartmentName(),
				displayName("Display Name"),
				description(),
				t.Col("Shape Name", "shape_name", shapeName()).Must(),
				t.Col("Parent Configuration", "parent_configuration_id", mysqlConfiguration()),
			),
			Parts: []*t.Part{{
				Noun:  "variable",
				Block: mysqlVariables,
				Key:   []string{"users_variable_name"},
				View:  variablesView(),
				Columns: []t.Column{
					variableColumn("users_variable_name", "value.name"),
					variableColumn("users_variable_value", "value.setting"),
				},
			}},
		}},
	}
}

func variablesView() *t.View {
	return &t.View{
		Get: func(n *t.Node) (list []any) {
			variables, _ := n.Get(mysqlVariables).(model.Object)
			for _, name := range slices.Sorted(maps.Keys(variables)) {
				list = append(list, model.Object{"name": name, "setting": variables[name]})
			}
			return list
		},
		Set: func(n *t.Node, list []any) {
			variables := model.Object{}
			for _, v := range list {
				name := model.Text(v, "name")
				if variables[name] != nil {
					n.Report("display_name", t.Warning, "the variable "+name+" has two rows, and the last one counts",
						"delete the other")
				}
				variables = model.Path{name}.Set(variables, model.Get(v, "setting"))
			}
			n.Set(mysqlVariables, variables)
		},
	}
}

// variableColumn is one of a variable's two cells, which are read together.
func variableColumn(header, path string) t.Column {
	col := t.Col(header, path, t.Text()).Must()
	col.Set = func(c *t.Ctx, _ string) error {
		name := strings.ToLower(c.Cell("users_variable_name"))
		text := c.Cell("users_variable_value")
		if !c.Parent.Has(mysqlVariables + "." + name) {
			// CD3's drop-down list has names that end in their value.
			name = strings.TrimSuffix(name, "_"+strings.ToLower(text))
		}
		f := c.Parent.Field(mysqlVariables + "." + name)
		if f == nil {
			return t.BadAt("users_variable_name", "a configuration has no variable "+cell.Unescape(name),
				"write its name as MySQL does, such as max_connections")
		}
		if !c.Parent.IsNew() {
			c.Warn("this edit forces replacement: Terraform will destroy "+c.Parent.Address.String()+
				" and create it again", "undo the edit unless that is what you want")
		}
		codecs := map[schema.Kind]t.Codec{schema.Bool: t.Bool(), schema.Number: t.Number(), schema.String: t.Text()}
		c.Set("value.name", name)
		return c.Read("value.setting", codecs[f.Kind], text)
	}
	return col
}
