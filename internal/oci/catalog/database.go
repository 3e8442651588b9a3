package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"

	"github.com/tfsync/tfsync/internal/model"
)

// dbLists find DB systems and VM clusters, and the homes and databases on them. The provider
// reads a system's first home and database as part of the system.
type dbLists struct {
	systems, nodes                 *List
	infrastructures, clusters      *List
	homes, databases, associations *List
}

// The keys of Object.Facts for DB systems and VM clusters.
const (
	privateIPFact     = "private IP"
	hasDatabaseFact   = "has database"
	chosenServersFact = "on chosen servers"
)

func newDBLists() dbLists {
	type sdk = database.DatabaseClient
	db := database.NewDatabaseClientWithConfigurationProvider
	const sameCompartment = "CompartmentId={compartmentId}"
	var l dbLists
	l.infrastructures = inCompartments(call(db, sdk.ListCloudExadataInfrastructures)).
		get(call(db, sdk.GetCloudExadataInfrastructure, "CloudExadataInfrastructureId={id}"))
	l.clusters = inCompartments(call(db, sdk.ListCloudVmClusters)).ifAny(l.infrastructures, nil).
		get(call(db, sdk.GetCloudVmCluster, "CloudVmClusterId={id}"))
	l.systems = inCompartments(call(db, sdk.ListDbSystems)).ended("MIGRATED").
		get(call(db, sdk.GetDbSystem, "DbSystemId={id}"))
	homesOn := func(clusters *List) *List {
		return under(clusters, call(db, sdk.ListDbHomes, sameCompartment, "VmClusterId={id}"))
	}
	atCustomer := inCompartments(call(db, sdk.ListVmClusters))
	exascale := inCompartments(call(db, sdk.ListExadbVmClusters))
	l.homes = under(l.systems, call(db, sdk.ListDbHomes, sameCompartment, "DbSystemId={id}")).
		also(homesOn(l.clusters), homesOn(atCustomer), homesOn(exascale))
	l.databases = under(l.homes, call(db, sdk.ListDatabases, sameCompartment, "DbHomeId={id}")).
		get(call(db, sdk.GetDatabase, "DatabaseId={id}"))
	l.nodes = under(l.systems, call(db, sdk.ListDbNodes, sameCompartment, "DbSystemId={id}")).optional()
	l.associations = under(l.databases, call(db, sdk.ListDataGuardAssociations, "DatabaseId={id}"))
	return l
}

func databaseTypes() []*Type {
	type sdk = database.DatabaseClient
	db := database.NewDatabaseClientWithConfigurationProvider
	l := newDBLists()
	// Each night's backup passes through a state of its own.
	backups := []string{
		"lifecycleState", "lifecycleDetails",
		"lastBackupTimestamp", "lastBackupDurationInSeconds", "lastFailedBackupTimestamp",
	}

	return append(exadataTypes(l), []*Type{{
		Name:          "oci_database_db_system",
		List:          l.systems,
		IncompleteIn:  []string{"PROVISIONING"},
		AlsoRead:      l.systemParts,
		Volatile:      append([]string{"lastMaintenanceRunId", "nextMaintenanceRunId"}, backups...),
		CheckRead:     checkDBSystemRead,
		SeedsFromList: true,
		Adjust:        adjustDBSystem,
		Exposes:       []string{"db_home.0.id", "db_home.0.database.0.id"},
	}, {
		Name: "oci_database_db_home",
		List: l.homes,
		Owner: func(s Scan, o *Object) string {
			home, _ := l.firstParts(s, o.Parent)
			return ownedIf(home == o.Item, "its DB system")
		},
		// Its databases are resources of their own.
		Drop: []string{"database"},
		Adjust: func(d *Draft) {
			// The provider reads NONE, with which OCI makes homes on DB systems only.
			if d.Config["vm_cluster_id"] != nil {
				d.SeedAndIgnore("source", "VM_CLUSTER_NEW")
			}
		},
	}, {
		Name:     "oci_database_database",
		List:     l.databases,
		KnownBy:  []string{"db_home_id", "database.0.db_name"},
		Title:    "{dbName}",
		AlsoRead: func(s Scan, o *Object) []any { return noteStandby(s, o, l.associations, o.Item) },
		Owner: func(s Scan, o *Object) string {
			_, first := l.firstParts(s, o.Parent.Parent)
			return ownedIf(first == o.Item, "its DB system")
		},
		Volatile: backups,
		// It is in a block that was seeded from the reply, and counts only for a restore.
		Drop: []string{"database.vm_cluster_id"},
		Adjust: func(d *Draft) {
			adjustDatabase(d, "database.")
			d.AskForSecret("database.0.admin_password")
			d.SeedAndIgnore("source", "NONE")
		},
	}, {
		Name:        "oci_database_data_guard_association",
		List:        l.associations,
		Title:       "{^dbName} {role}",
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
		Adjust: func(d *Draft) {
			d.AskForSecret("pdb_admin_password")
			d.AskForSecret("tde_wallet_password")
		},
	}}...)
}

func (l dbLists) systemParts(s Scan, o *Object) []any {
	s.Need(l.databases, o.Item)
	o.Facts[privateIPFact] = privateIPOfNode(s, l.nodes, o)
	home, first := l.firstParts(s, o.Item)
	o.Facts[hasDatabaseFact] = first != nil
	if first == nil {
		return nil
	}
	return append([]any{home.Doc, first.Doc}, noteStandby(s, o, l.associations, first)...)
}

func checkDBSystemRead(o *Object, state model.Object) error {
	// A system that no list showed has no facts, and is expected to have a database.
	isExpected := o.Facts[hasDatabaseFact] != false
	return unreadIf(isExpected && model.Text(state, "db_home.0.database.0.id") == "", "its database")
}

// privateIPOfNode returns the address of a system with one node, or "". A cluster's cannot be chosen.
func privateIPOfNode(s Scan, nodes *List, system *Object) string {
	s.Want(nodes, system.Compartment)
	own := s.Where(nodes, "dbSystemId", system.Text("id"))
	if len(own) != 1 || own[0].Text("vnicId") == "" {
		return ""
	}
	vn := core.NewVirtualNetworkClientWithConfigurationProvider
	get := call(vn, core.VirtualNetworkClient.GetVnic, "VnicId={vnicId}")
	return model.Text(s.Ask(get, own[0]), "privateIp")
}

func adjustDBSystem(d *Draft) {
	adjustDatabase(d, "db_home.database.")
	if model.Text(d.State, "db_home.0.db_version") == "" {
		d.Protect("its first home is gone, and a DB system cannot be created without one")
	}
	if address, _ := d.Object.Facts[privateIPFact].(string); address != "" {
		d.SeedForCreation("private_ip", address)
	}
}

// adjustDatabase leaves out what the provider fills in for "not set". OCI refuses a recovery window of no days.
func adjustDatabase(d *Draft, block string) {
	d.OmitZeros(block + "db_backup_config.recovery_window_in_days")
	d.Omit(block+"db_backup_config.run_immediate_full_backup", false)
	d.Omit(block+"is_active_data_guard_enabled", false)
}

func exadataTypes(l dbLists) []*Type {
	type sdk = database.DatabaseClient
	db := database.NewDatabaseClientWithConfigurationProvider
	servers := under(l.infrastructures,
		call(db, sdk.ListDbServers, "CompartmentId={compartmentId}", "ExadataInfrastructureId={id}"))

	return []*Type{{
		Name:     "oci_database_cloud_exadata_infrastructure",
		List:     l.infrastructures,
		Volatile: []string{"lastMaintenanceRunId", "nextMaintenanceRunId", "availableStorageSizeInGBs"},
	}, {
		Name:   "oci_database_cloud_vm_cluster",
		List:   l.clusters,
		Within: "{cloudExadataInfrastructureId}",
		AlsoRead: func(s Scan, o *Object) []any {
			all := s.Where(servers, "^id", o.Within)
			o.Facts[chosenServersFact] = len(model.List(o.Doc, "dbServers")) != len(all)
			for _, server := range all {
				s.Name(server.Text("id"), server.Expand("{^displayName} {displayName}"))
			}
			return nil
		},
		Volatile:      []string{"lastUpdateHistoryEntryId", "iormConfigCache"},
		Drop:          []string{"ocpu_count"},
		SeedsFromList: true,
		Adjust: func(d *Draft) {
			// The servers come with the infrastructure, and a cluster that names none gets them all.
			if d.Object.Facts[chosenServersFact] != true {
				d.Set("db_servers", nil)
			}
		},
	}}
}

// firstParts picks as the provider does: the oldest home, unless it came more
// than a day after the system, and that home's oldest database. If either is
// terminated and still listed, it takes none.
func (l dbLists) firstParts(s Scan, system *Item) (home, database *Item) {
	home = oldest(s.History(l.homes, "dbSystemId", system.Text("id")))
	if home == nil || home.Ended || created(home).Sub(created(system)) > 24*time.Hour {
		return nil, nil
	}
	database = oldest(s.History(l.databases, "dbHomeId", home.Text("id")))
	if database != nil && database.Ended {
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
