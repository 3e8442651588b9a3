package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"

	"github.com/tfsync/tfsync/internal/model"
)

// dbSystems finds DB systems, and the first home and database of each, which the
// provider reads as part of the system.
type dbSystems struct{ systems, homes, databases *List }

func databaseTypes() []*Type {
	type sdk = database.DatabaseClient
	db := database.NewDatabaseClientWithConfigurationProvider
	var l dbSystems
	racks := inCompartments(call(db, sdk.ListCloudExadataInfrastructures)).
		get(call(db, sdk.GetCloudExadataInfrastructure, "CloudExadataInfrastructureId={id}"))
	clusters := inCompartments(call(db, sdk.ListCloudVmClusters)).ifAny(racks, nil).get(call(db, sdk.GetCloudVmCluster, "CloudVmClusterId={id}"))
	l.systems = inCompartments(call(db, sdk.ListDbSystems)).get(call(db, sdk.GetDbSystem, "DbSystemId={id}")).ended("MIGRATED")
	homesOn := func(clusters *List) *List {
		return under(clusters, call(db, sdk.ListDbHomes, "CompartmentId={compartmentId}", "VmClusterId={id}"))
	}
	atCustomer := inCompartments(call(db, sdk.ListVmClusters))
	exascale := inCompartments(call(db, sdk.ListExadbVmClusters))
	l.homes = under(l.systems, call(db, sdk.ListDbHomes, "CompartmentId={compartmentId}", "DbSystemId={id}")).
		also(homesOn(clusters), homesOn(atCustomer), homesOn(exascale))
	l.databases = under(l.homes, call(db, sdk.ListDatabases, "CompartmentId={compartmentId}", "DbHomeId={id}")).
		get(call(db, sdk.GetDatabase, "DatabaseId={id}"))
	nodes := under(l.systems, call(db, sdk.ListDbNodes, "CompartmentId={compartmentId}", "DbSystemId={id}")).elective()
	associations := under(l.databases, call(db, sdk.ListDataGuardAssociations, "DatabaseId={id}"))
	// Each night's backup passes through a state of its own.
	backups := []string{"lifecycleState", "lifecycleDetails", "lastBackupTimestamp", "lastBackupDurationInSeconds", "lastFailedBackupTimestamp"}

	return append(exadataTypes(racks, clusters), []*Type{{
		Name: "oci_database_db_system", List: l.systems, Unready: []string{"PROVISIONING"},
		Covers: func(s Scan, o *Object) []any {
			s.Need(l.databases, o.Item)
			o.Facts["private IP"] = privateIPOfNode(s, nodes, o)
			home, first := l.firstParts(s, o.Item)
			if o.Facts["has database"] = first != nil; first == nil {
				return nil
			}
			return append([]any{home.Doc, first.Doc}, noteStandby(s, o, associations, first)...)
		},
		Volatile: append([]string{"lastMaintenanceRunId", "nextMaintenanceRunId"}, backups...),
		Whole: func(o *Object, state model.Object) error {
			return missing(o.Facts["has database"] != false && model.Text(state, "db_home.0.database.0.id") == "", "its database")
		},
		SeedsFromList: true,
		Mend:          mendDBSystem,
		Exposes:       []string{"db_home.0.id", "db_home.0.database.0.id"},
	}, {
		Name: "oci_database_db_home", List: l.homes,
		Owner: func(s Scan, o *Object) string {
			home, _ := l.firstParts(s, o.Parent)
			return ownedIf(home == o.Item, "its DB system")
		},
		// Its databases are resources of their own.
		Drop: []string{"database"},
		Mend: func(d *Draft) {
			// The provider reads NONE, with which OCI makes homes on DB systems only.
			if d.Config["vm_cluster_id"] != nil {
				d.Seed("source", "VM_CLUSTER_NEW")
				d.Keep(model.P("source"), NotReadBack)
			}
		},
	}, {
		Name: "oci_database_database", List: l.databases,
		KnownBy: []string{"db_home_id", "database.0.db_name"},
		Title:   "{dbName}",
		Covers:  func(s Scan, o *Object) []any { return noteStandby(s, o, associations, o.Item) },
		Owner: func(s Scan, o *Object) string {
			_, first := l.firstParts(s, o.Parent.Parent)
			return ownedIf(first == o.Item, "its DB system")
		},
		Volatile: backups,
		// It is in a block that was seeded from the reply, and counts only for a restore.
		Drop: []string{"database.vm_cluster_id"},
		Mend: func(d *Draft) {
			mendDatabase(d, "database.")
			d.Ask("database.0.admin_password")
			d.Seed("source", "NONE")
			d.Keep(model.P("source"), NotReadBack)
		},
	}, {
		Name: "oci_database_data_guard_association", Title: "{^dbName} {role}",
		List:        associations,
		Unsupported: "the provider cannot import a Data Guard association, so the code has two separate databases",
	}, {
		Name: "oci_database_pluggable_database",
		List: under(l.databases, call(db, sdk.ListPluggableDatabases, "DatabaseId={id}")).
			when(func(_ Scan, container *Item) bool { return container.Doc["isCdb"] != false }),
		Title: "{pdbName}",
		Owner: func(_ Scan, o *Object) string {
			return ownedIf(strings.EqualFold(o.Text("pdbName"), o.Parent.Text("pdbName")), "its container database")
		},
		Volatile: []string{"lifecycleState", "lifecycleDetails", "openMode", "pdbNodeLevelDetails", "isRestricted"},
		Mend: func(d *Draft) {
			d.Ask("pdb_admin_password")
			d.Ask("tde_wallet_password")
		},
	}}...)
}

// privateIPOfNode returns the address of a system with one node, or "". A cluster's cannot be chosen.
func privateIPOfNode(s Scan, nodes *List, system *Object) string {
	s.Want(nodes, system.Compartment)
	own := s.Where(nodes, "dbSystemId", system.Text("id"))
	if len(own) != 1 || own[0].Text("vnicId") == "" {
		return ""
	}
	get := call(core.NewVirtualNetworkClientWithConfigurationProvider, core.VirtualNetworkClient.GetVnic, "VnicId={vnicId}")
	return model.Text(s.Ask(get, own[0]), "privateIp")
}

func mendDBSystem(d *Draft) {
	mendDatabase(d, "db_home.database.")
	if model.Text(d.State, "db_home.0.db_version") == "" {
		d.Protect("its first home is gone, and a DB system cannot be created without one")
	}
	if address, _ := d.Object.Facts["private IP"].(string); address != "" {
		d.SeedForCreation("private_ip", address)
	}
}

// mendDatabase leaves out what the provider fills in for "not set". OCI refuses a recovery window of no days.
func mendDatabase(d *Draft, block string) {
	d.OmitZeros(block + "db_backup_config.recovery_window_in_days")
	d.Omit(block+"db_backup_config.run_immediate_full_backup", false)
	d.Omit(block+"is_active_data_guard_enabled", false)
}

func exadataTypes(racks, clusters *List) []*Type {
	type sdk = database.DatabaseClient
	db := database.NewDatabaseClientWithConfigurationProvider
	servers := under(racks, call(db, sdk.ListDbServers, "CompartmentId={compartmentId}", "ExadataInfrastructureId={id}"))

	return []*Type{{
		Name: "oci_database_cloud_exadata_infrastructure", List: racks,
		Volatile: []string{"lastMaintenanceRunId", "nextMaintenanceRunId", "availableStorageSizeInGBs"},
	}, {
		Name: "oci_database_cloud_vm_cluster", List: clusters, Within: "{cloudExadataInfrastructureId}",
		Covers: func(s Scan, o *Object) []any {
			all := s.Where(servers, "^id", o.Within)
			o.Facts["on chosen servers"] = len(model.List(o.Doc, "dbServers")) != len(all)
			for _, server := range all {
				s.Name(server.Text("id"), server.Expand("{^displayName} {displayName}"))
			}
			return nil
		},
		Volatile:      []string{"lastUpdateHistoryEntryId", "iormConfigCache"},
		Drop:          []string{"ocpu_count"},
		SeedsFromList: true,
		Mend: func(d *Draft) {
			// The servers come with the infrastructure, and a cluster that names none gets them all.
			if d.Object.Facts["on chosen servers"] != true {
				d.Set("db_servers", nil)
			}
		},
	}}
}

// firstParts picks as the provider does: the oldest home, unless it came more
// than a day after the system, and that home's oldest database. If either is
// terminated and still listed, it takes none.
func (l dbSystems) firstParts(s Scan, system *Item) (home, database *Item) {
	home = oldest(s.History(l.homes, "dbSystemId", system.Text("id")))
	if home == nil || home.Ended || created(home).Sub(created(system)) > 24*time.Hour {
		return nil, nil
	}
	if database = oldest(s.History(l.databases, "dbHomeId", home.Text("id"))); database != nil && database.Ended {
		return nil, nil
	}
	return home, database
}

func oldest(items []*Item) *Item {
	if len(items) == 0 {
		return nil
	}
	return slices.MinFunc(items, func(a, b *Item) int { return created(a).Compare(created(b)) })
}

func created(item *Item) time.Time {
	at, _ := time.Parse(time.RFC3339, item.Text("timeCreated"))
	return at
}
