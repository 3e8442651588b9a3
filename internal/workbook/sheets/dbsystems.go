package sheets

import (
	"slices"
	"strings"

	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func licenseModel() t.Codec { return t.Enum("LICENSE_INCLUDED", "BRING_YOUR_OWN_LICENSE") }

func dbSystemsSheet() *t.Sheet {
	const database = "db_home.0.database.0."
	adminPassword := password("DB Admin Password", database+"admin_password")
	// CD3 refuses a blank here.
	adminPassword.Get = func(*t.Ctx) string { return t.NoPassword }
	editions := t.Enum("STANDARD_EDITION", "ENTERPRISE_EDITION", "ENTERPRISE_EDITION_HIGH_PERFORMANCE",
		"ENTERPRISE_EDITION_EXTREME_PERFORMANCE").Open()
	retention := t.Col("Back up Retention Period", database+"db_backup_config.0.recovery_window_in_days", t.Number())
	return &t.Sheet{
		Name: "DBSystems-VM-BM",
		Help: "Database systems, one a row, each with its first home and database. " +
			"A password typed here moves to the secrets file.",
		Parts: []*t.Part{{
			Noun: "DB system",
			Type: "oci_database_db_system",
			Key:  []string{"Compartment Name", "DB System Display Name"},
			Columns: slices.Concat(
				t.Tagged("",
					t.CompartmentName(),
					availabilityDomain(),
					networkDetails("subnet_id"),
					displayName("DB System Display Name"),
					t.Col("Shape", "shape", shapeName()).Must(),
					t.Col("Node Count", "node_count", t.Number()),
					t.Col("CPU Core Count", "cpu_core_count", t.Number()),
					t.Col("Database Edition", "database_edition", editions),
					t.Col("Data Storage Size in GB", "data_storage_size_in_gb", t.Number()),
					t.Col("Data Storage Percentage", "data_storage_percentage", t.Number()),
					t.Col("Disk Redundancy", "disk_redundancy", t.Enum("HIGH", "NORMAL")),
					t.Col("License Model", "license_model", licenseModel()),
					t.Col("Hostname Prefix", "hostname", t.Text()).Must(),
					t.Col("DB Name", database+"db_name", t.Text()).Must(),
					t.Col("DB Version", "db_home.0.db_version", t.Text()),
					t.Col("PDB Name", database+"pdb_name", t.Text()),
					adminPassword,
					t.Col("DB Workload", database+"db_workload", t.Enum("OLTP", "DSS")),
					t.Col("Enable Automatic Backups", database+"db_backup_config.0.auto_backup_enabled", t.Bool()),
					t.Col("SSH Key Var Name", "ssh_public_keys", t.List("\n", t.SSHKey())).Must().Or("ssh_public_key"),
					t.Col("Character Set", database+"character_set", t.Text()),
					t.Col("nCharacter Set", database+"ncharacter_set", t.Text()),
					retention,
					t.Col("Time Zone", "time_zone", t.Text()),
					t.Col("NSGs", "nsg_ids", nsgs("subnet_id")),
				),
				t.Tags("DB", strings.TrimSuffix(database, ".")),
			),
		}},
	}
}
