package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

// exadataLevel is one step from an Exadata rack down to a pluggable database.
type exadataLevel struct {
	header, noun, resourceType, kind string
	// link is the attribute that refers to the level above.
	link string
}

// exadataLevels is the levels from the rack down to one sheet's own.
type exadataLevels []exadataLevel

func exadataSheets() []*t.Sheet {
	all := exadataLevels{{
		header:       "Exadata Infra Display Name",
		noun:         "Exadata infrastructure",
		resourceType: "oci_database_cloud_exadata_infrastructure",
		kind:         "cloudexadatainfrastructure",
	}, {
		header:       "VM Cluster Display Name",
		noun:         "VM cluster",
		resourceType: "oci_database_cloud_vm_cluster",
		kind:         "cloudvmcluster",
		link:         "cloud_exadata_infrastructure_id",
	}, {
		header:       "DB Home Name",
		noun:         "database home",
		resourceType: "oci_database_db_home",
		kind:         "dbhome",
		link:         "vm_cluster_id",
	}, {
		header:       "CDB Name",
		noun:         "container database",
		resourceType: "oci_database_database",
		kind:         "database",
		link:         "db_home_id",
	}, {
		header:       "PDB Name",
		noun:         "pluggable database",
		resourceType: "oci_database_pluggable_database",
		kind:         "pluggabledatabase",
		link:         "container_database_id",
	}}
	return []*t.Sheet{
		all[:1].sheet("EXA-Infra", "Exadata infrastructures", "display_name", nil, infrastructureColumns()),
		all[:2].sheet("EXA-VMClusters", "Exadata VM clusters", "display_name", nil, vmClusterColumns()),
		all[:3].sheet("EXA-DBHomes", "Database homes on Exadata", "display_name",
			map[string]any{"source": "VM_CLUSTER_NEW"},
			t.Tagged("", t.Col("DB Version", "db_version", t.Text()).Must())),
		all[:4].sheet("EXA-CDBs", "Container databases on Exadata", "database.0.db_name",
			map[string]any{"source": "NONE"}, containerColumns()),
		all.sheet("EXA-PDBs", "Further pluggable databases on Exadata", "pdb_name", nil, pluggableColumns()),
	}
}

func (l exadataLevels) last() exadataLevel { return l[len(l)-1] }

func (l exadataLevels) above() exadataLevels { return l[:len(l)-1] }

func (l exadataLevels) sheet(name, what, namePath string, fixed map[string]any, columns []t.Column) *t.Sheet {
	part := &t.Part{
		Noun:  l.last().noun,
		Type:  l.last().resourceType,
		Fixed: fixed,
		Shows: func(c *t.Ctx) bool { return l.isOnExadata(c.Node) },
	}
	part.Columns = []t.Column{l.compartment()}
	for i := range l.above() {
		part.Columns = append(part.Columns, l.ancestorColumn(i))
	}
	part.Columns = append(part.Columns, t.Col(l.last().header, namePath, t.Text()).Must())
	for _, col := range part.Columns {
		part.Key = append(part.Key, col.Header)
	}
	part.Columns = slices.Concat(part.Columns, columns)
	return &t.Sheet{Name: name, Help: what + ", one a row.", Parts: []*t.Part{part}}
}

// isOnExadata tells what is on Exadata from the homes and databases of DB systems.
func (l exadataLevels) isOnExadata(n *t.Node) bool {
	if len(l) == 1 {
		return true
	}
	if parent := n.Follow(l.last().link); parent != nil {
		return parent.Address.Type == l.above().last().resourceType && l.above().isOnExadata(parent)
	}
	return n.Get(l.last().link) != nil
}

// ancestorAt returns the resource of level i that a row's own is under, or nil.
func (l exadataLevels) ancestorAt(n *t.Node, i int) *t.Node {
	for ; len(l) > i+1; l = l.above() {
		n = n.Follow(l.last().link)
	}
	return n
}

func (l exadataLevels) compartment() t.Column {
	const cluster = 1
	if len(l) <= cluster+1 {
		return t.CompartmentName()
	}
	col := t.NewRowOnly("Compartment Name", "The VM cluster's. It is changed on that sheet.").From(t.CompartmentList)
	col.Get = func(c *t.Ctx) string {
		return t.Compartment().Text(c, l.ancestorAt(c.Node, cluster).Get("compartment_id"))
	}
	return col
}

// under is the target for a level's resources under one parent, or under any.
func (s exadataLevel) under(parent any) t.Target {
	target := t.Target{Noun: s.noun, Types: []string{s.resourceType}, Kind: s.kind}
	return target.Within(s.link, func(*t.Ctx) any { return parent })
}

// ancestorColumn is the column of level i. The nearest one is the row's link; those
// before it tell namesakes apart.
func (l exadataLevels) ancestorColumn(i int) t.Column {
	nearest := i == len(l)-2
	return t.Column{
		Header:    l[i].header,
		Stage:     t.Linking,
		Mandatory: nearest,
		Format:    t.Ref(l[i].under(nil)).Format,
		Get: func(c *t.Ctx) string {
			v := l.ancestorAt(c.Node, i+1).Get(l[i+1].link)
			return t.Ref(l[i].under(l.ancestorAt(c.Node, i).Get(l[i].link))).Text(c.Inside("@"), v)
		},
		Set: func(c *t.Ctx, _ string) error {
			if !nearest && (c.IsNew() || c.Edited(l.above().last().header)) {
				return nil
			}
			return l.relink(c)
		},
	}
}

// relink finds the row's parent by going down its ancestors' cells.
func (l exadataLevels) relink(c *t.Ctx) error {
	var parent any
	for i, step := range l.above() {
		path, name := cell.CutLast(c.Cell(step.header), "@")
		target := step.under(parent)
		plain := cell.Unescape(name)
		isExplicit := t.IsOCID(name) || strings.HasSuffix(name, "]")
		known := isExplicit || len(target.Candidates(c, plain)) > 0 || c.HasInput(step.kind, plain)
		parent = nil
		// A far ancestor that nothing defines only fails to narrow the search.
		if known || i == len(l)-2 {
			var err error
			if parent, err = target.FindIn(c, path, name); err != nil {
				return err
			}
		}
	}
	c.Set(l.last().link, parent)
	return nil
}

func infrastructureColumns() []t.Column {
	return t.Tagged("",
		availabilityDomain(),
		t.Col("Shape", "shape", shapeName()).Must(),
		t.Col("Database Servers", "compute_count", t.Number()),
		t.Col("Storage Servers", "storage_count", t.Number()),
		t.Col("Database Server Type", "database_server_type", t.Text()),
		t.Col("Storage Server Type", "storage_server_type", t.Text()),
	)
}

func pluggableColumns() []t.Column {
	return t.Tagged("",
		databasePassword("PDB Admin Password", "pdb_admin_password"),
		databasePassword("TDE Wallet Password", "tde_wallet_password"),
	)
}

func vmClusterColumns() []t.Column {
	return t.Tagged("",
		t.Col("Client Network Details", "subnet_id", subnetRef()).Must().Formerly("Client Subnet Name"),
		t.Col("Backup Network Details", "backup_subnet_id", subnetRef()).Must().Formerly("Backup Subnet Name"),
		t.Col("CPU Core Count", "cpu_core_count", t.Number()).Must(),
		t.Col("License Model", "license_model", licenseModel()),
		t.Col("Hostname Prefix", "hostname", t.Text()).Must(),
		t.Col("Oracle Grid Infrastructure Version", "gi_version", t.Text()).Must(),
		t.Col("DB Node Storage Size in GBS", "db_node_storage_size_in_gbs", t.Number()),
		t.Col("Memory Size in GBS", "memory_size_in_gbs", t.Number()),
		t.Col("Data Storage Size in TBS", "data_storage_size_in_tbs", t.Number()),
		t.Col("DB Servers", "db_servers", t.List(",", dbServer())),
		t.Col("Allocate storage for Exadata sparse snapshots", "is_sparse_diskgroup_enabled", t.Bool()),
		t.Col("Allocate storage for local backups", "is_local_backup_enabled", t.Bool()),
		t.Col("SSH Key Var Name", "ssh_public_keys", t.List("\n", t.SSHKey())).Must().Or("ssh_public_key"),
		t.Col("Time Zone", "time_zone", t.Text()),
		t.Col("NSGs", "nsg_ids", nsgs("subnet_id")),
		t.Col("Backup Network NSGs", "backup_network_nsg_ids", nsgs("backup_subnet_id")),
	)
}

// dbServer is a variable whose title starts with the rack's name, since every
// rack has a dbServer-1.
func dbServer() t.Codec {
	const kind = "dbserver"
	rack := func(c *t.Ctx) string {
		decl, _ := c.Variable(c.Get("cloud_exadata_infrastructure_id"))
		return cmp.Or(c.Follow("cloud_exadata_infrastructure_id").Name(), decl.Title, c.Name()) + " "
	}
	return t.Codec{
		Stage:  t.Linking,
		Format: t.Format{Syntax: "name of a server, such as `dbServer-1`, or an OCID"},
		Show: func(c *t.Ctx, v any) string {
			if decl, _ := c.Variable(v); strings.HasPrefix(decl.Title, rack(c)) {
				return c.Show(strings.TrimPrefix(decl.Title, rack(c)))
			}
			return c.Show(v)
		},
		Parse: func(c *t.Ctx, text string, _ any) (any, error) {
			if v, ok, err := c.Direct(text); ok {
				return v, err
			}
			return c.Undefined(kind, rack(c)+cell.Unescape(text), "database server"), nil
		},
	}
}

func containerColumns() []t.Column {
	const db, backup = "database.0.", "database.0.db_backup_config.0."
	policy := t.Target{
		Noun:    "protection policy",
		Types:   []string{"oci_recovery_protection_policy"},
		Kind:    "recoveryservicepolicy",
		Outside: true,
	}
	slots := t.Enum("SLOT_ONE", "SLOT_TWO", "SLOT_THREE", "SLOT_FOUR", "SLOT_FIVE", "SLOT_SIX",
		"SLOT_SEVEN", "SLOT_EIGHT", "SLOT_NINE", "SLOT_TEN", "SLOT_ELEVEN", "SLOT_TWELVE")
	return append([]t.Column{
		t.Col("DB Unique Name", db+"db_unique_name", t.Text()),
		t.Col("Default PDB Name", db+"pdb_name", t.Text()),
		databasePassword("Admin Password", db+"admin_password"),
		databasePassword("TDE Wallet Password", db+"tde_wallet_password"),
		t.Col("SID Prefix", db+"sid_prefix", t.Text()),
		t.Col("Character Set", db+"character_set", t.Text()),
		t.Col("Ncharacter Set", db+"ncharacter_set", t.Text()),
		t.Col("Auto Backup Enabled", backup+"auto_backup_enabled", t.Bool()),
		t.Col("Backup Dest Type", backup+"backup_destination_details.0.type", t.Enum("OBJECT_STORE", "DBRS").Open()),
		t.Col("DBRS policy ID", backup+"backup_destination_details.0.dbrs_policy_id", t.Ref(policy)),
		t.Col("Recovery Window in Days", backup+"recovery_window_in_days", t.Number()),
		t.Col("Auto Full Backup Day", backup+"auto_full_backup_day",
			t.Enum("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY")),
		t.Col("Auto Full Backup Window", backup+"auto_full_backup_window", slots),
		t.Col("Auto Backup Window", backup+"auto_backup_window", slots),
		t.Col("Backup Deletion Policy", backup+"backup_deletion_policy",
			t.Enum("DELETE_IMMEDIATELY", "DELETE_AFTER_RETENTION_PERIOD")),
		t.Col("Run Immediate Full Backup", backup+"run_immediate_full_backup", t.Bool()),
	}, t.Tags("", "database.0")...)
}

// databasePassword keeps the OCID of a vault's secret from becoming the password itself.
func databasePassword(header, path string) t.Column {
	col := password(header, path)
	set := col.Set
	col.Set = func(c *t.Ctx, text string) error {
		if t.IsOCID(text) {
			c.Warn("this database cannot take its password from a vault", "put the password into the secrets file")
			text = t.NoPassword
		}
		return set(c, text)
	}
	return col
}
