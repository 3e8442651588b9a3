package sheets

import (
	"cmp"

	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

const (
	mountTargetHeader = "MountTarget Name"
	fileSystemHeader  = "FSS Name"
)

func fileStorageSheet() *t.Sheet {
	return &t.Sheet{
		Name: "FSS",
		Help: "Mount targets, file systems and their exports, one export option a row. A mount target or file system " +
			"may stand alone. A row with only a Path and options adds to the export above.",
		Order: []string{
			t.RegionHeader,
			"Compartment Name",
			availabilityDomain().Header,
			mountTargetHeader,
			"Network Details",
			"MountTarget IP",
			"MountTarget Hostname",
			"NSGs",
			fileSystemHeader,
			"Source Snapshot",
			"Snapshot Policy",
			"Replication Information",
		},
		Prepare: prepareExport,
		Parts: []*t.Part{{
			Noun:    "export",
			Type:    "oci_file_storage_export",
			Key:     []string{mountTargetHeader, fileSystemHeader, "Path"},
			Unique:  true,
			Columns: []t.Column{t.Col("Path", "path", t.Text())},
			Parts: []*t.Part{{
				Noun:    "export option",
				Block:   "export_options",
				Ordered: true,
				Columns: exportOptionColumns(),
			}},
		}, {
			Noun:   "mount target",
			Type:   "oci_file_storage_mount_target",
			Key:    []string{mountTargetHeader},
			UsedBy: &t.Use{Part: "export", Path: "export_set_id", Attr: "export_set_id"},
			Columns: t.Tagged("MountTarget",
				t.CompartmentName(),
				availabilityDomain(),
				t.Col(mountTargetHeader, "display_name", t.Text()),
				networkDetails("subnet_id").Formerly("MountTarget SubnetName"),
				t.Col("MountTarget IP", "ip_address", t.IP()),
				t.Col("MountTarget Hostname", "hostname_label", t.Text()),
				t.Col("NSGs", "nsg_ids", nsgs("subnet_id")),
			),
		}, fileSystemPart()},
	}
}

func fileSystemPart() *t.Part {
	snapshots := t.Target{Noun: "snapshot", Kind: "snapshot", Outside: true}
	policies := t.Target{
		Noun:    "snapshot policy",
		Types:   []string{"oci_file_storage_filesystem_snapshot_policy"},
		Kind:    "filesystemsnapshotpolicy",
		Outside: true,
	}
	return &t.Part{
		Noun:   "file system",
		Type:   "oci_file_storage_file_system",
		Key:    []string{fileSystemHeader},
		UsedBy: &t.Use{Part: "export", Path: "file_system_id"},
		Columns: t.Tagged("",
			t.CompartmentName(),
			availabilityDomain(),
			t.Col(fileSystemHeader, "display_name", t.Text()),
			t.Col("Source Snapshot", "source_snapshot_id", t.Ref(snapshots)),
			t.Col("Snapshot Policy", "filesystem_snapshot_policy_id", t.RefIn(policies)),
		),
		Parts: []*t.Part{{
			Noun:    "replication",
			Type:    "oci_file_storage_replication",
			Link:    "source_id",
			Packed:  "\n",
			Columns: t.Tagged("Replication", replicationColumn()),
		}},
	}
}

// prepareExport reads CD3's continuation rows, and gives an export the option that CD3 would.
func prepareExport(above, row t.Cells) {
	const privileged = "Require PS Port (true|false)"
	if row.Cell("Path") == "" {
		return
	}
	continues := row.Cell(t.RegionHeader) == "" && row.Cell("Path") == above.Cell("Path")
	if continues {
		for _, header := range []string{t.RegionHeader, mountTargetHeader, fileSystemHeader} {
			row.SetCell(header, cmp.Or(row.Cell(header), above.Cell(header)))
		}
	}
	if row.Cell(privileged) == "" {
		row.SetCell(privileged, t.Bool().Text(nil, !continues))
	}
}

func exportOptionColumns() []t.Column {
	return []t.Column{
		t.Col("Source CIDR", "source", t.Text()).Or(anywhere),
		t.Col("Access (READ_ONLY|READ_WRITE)", "access", t.Enum("READ_ONLY", "READ_WRITE")).Or("READ_WRITE"),
		t.Col("GID", "anonymous_gid", t.Number()).Or("65534"),
		t.Col("UID", "anonymous_uid", t.Number()).Or("65534"),
		t.Col("IDSquash (NONE|ALL|ROOT)", "identity_squash", t.Enum("NONE", "ALL", "ROOT")).Or("NONE"),
		t.Col("Require PS Port (true|false)", "require_privileged_source_port", t.Bool()).
			Note("Blank is true on an export's first row, and false after it."),
		t.Col("Is Anonymous Access Allowed", "is_anonymous_access_allowed", t.Bool()).Or("false"),
		t.Col("Allowed Auth", "allowed_auth", t.List(",", t.Enum("SYS", "KRB5", "KRB5I", "KRB5P"))).Or("SYS"),
	}
}

func replicationColumn() t.Column {
	target := t.Ref(t.Target{
		Noun:      "file system",
		Types:     []string{"oci_file_storage_file_system"},
		Kind:      "filesystem",
		Outside:   true,
		AnyRegion: true,
	})
	return t.Column{
		Header: "Replication Information",
		Stage:  t.Linking,
		Format: t.Format{Syntax: "`target[::minutes[::name]]`; one a line"},
		Get: func(c *t.Ctx) string {
			fileSystem := target.Text(c.Inside("::"), c.Get("target_id"))
			return fileSystem + "::" + c.Text("replication_interval") + "::" + c.Show(c.Get("display_name"))
		},
		Set: func(c *t.Ctx, text string) error {
			fields := cell.Fields(text, "::", 3)
			if fields[0] == "" {
				return t.Bad(text+" names no target", "write target::minutes::name")
			}
			c.Fail(c.Read("replication_interval", t.Number(), fields[1]))
			c.Fail(c.Read("display_name", t.Text(), cmp.Or(fields[2], c.Show(c.Parent.Name())+"-replication")))
			return c.Read("target_id", target, fields[0])
		},
	}
}
