package ocisim

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/oracle/oci-go-sdk/v65/core"
	db "github.com/oracle/oci-go-sdk/v65/database"
	"github.com/oracle/oci-go-sdk/v65/mysql"
)

func databaseWrites() []writable {
	nodes := pointingAt(db.DbNode{}, "dbSystemId")
	homes := pointingAt(db.DbHome{}, "dbSystemId")
	databases := []related{pointingAt(db.Database{}, "dbHomeId")}
	pluggables := []related{pointingAt(db.PluggableDatabase{}, "containerDatabaseId")}
	return []writable{
		{
			model: db.DbSystem{}, prepare: checks(prepareDBSystem), created: does(completeDBSystem),
			create: forms{db.LaunchDbSystemDetails{}}, update: forms{db.UpdateDbSystemDetails{}},
			defaults: db.DbSystem{
				LicenseModel: "LICENSE_INCLUDED", NodeCount: new(1), ListenerPort: new(1521), TimeZone: new("UTC"),
				DataStoragePercentage: new(80), RecoStorageSizeInGB: new(256), DiskRedundancy: "HIGH",
				FaultDomains: []string{"FAULT-DOMAIN-1"}, StorageVolumePerformanceMode: "BALANCED",
				DbSystemOptions: &db.DbSystemOptions{StorageManagement: "ASM"},
			},
			parts: []related{nodes, nodes.then(namedBy("vnicId")), homes}, followers: []related{nodes, homes},
		},
		{
			model: db.DbHome{}, prepare: checks(prepareDBHome), created: does(createFirstDatabase),
			create: forms{db.CreateDbHomeWithDbSystemIdDetails{}, db.CreateDbHomeWithVmClusterIdDetails{}},
			update: forms{db.UpdateDbHomeDetails{}}, deleting: checks(mustHaveNoDatabase),
			parts: databases, followers: databases,
		},
		{
			model: db.Database{}, prepare: checks(prepareDatabase), created: does(createFirstPluggable),
			create: forms{db.CreateNewDatabaseDetails{}}, update: forms{db.UpdateDatabaseDetails{}},
			defaults: db.Database{
				CharacterSet: new("AL32UTF8"), NcharacterSet: new("AL16UTF16"), DbWorkload: new("OLTP"),
				IsCdb: new(true),
			},
			parts: pluggables, followers: pluggables,
		},
		{
			model: db.PluggableDatabase{}, prepare: besideOwner("containerDatabaseId"),
			create: forms{db.CreatePluggableDatabaseDetails{}}, update: forms{db.UpdatePluggableDatabaseDetails{}},
			defaults: db.PluggableDatabase{OpenMode: "READ_WRITE", IsRestricted: new(false)},
		},
	}
}

// checkPassword applies the rules that the database services have in common:
// a length, both cases and a digit.
func checkPassword(name, password string, length int) error {
	if password == "" {
		return missing(name)
	}
	has := func(class func(rune) bool) bool { return strings.ContainsFunc(password, class) }
	if len(password) < length || !has(unicode.IsUpper) || !has(unicode.IsLower) || !has(unicode.IsDigit) {
		return invalid("%s is too weak", name)
	}
	return nil
}

func prepareDBSystem(w *write, system *db.DbSystem) error {
	launch, ok := w.form.(*db.LaunchDbSystemDetails)
	if !ok {
		return nil
	}
	subnet := linked[core.Subnet](w, system.SubnetId)
	system.Domain = cmp.Or(system.Domain, subnet.SubnetDomainName)
	system.DataStorageSizeInGBs = launch.InitialDataStorageSizeInGB
	system.Version = launch.DbHome.DbVersion
	system.MaintenanceWindow = launch.MaintenanceWindowDetails
	if err := checkPassword("dbHome.database.adminPassword", *launch.DbHome.Database.AdminPassword, 9); err != nil {
		return err
	}
	return w.checkAddress(subnet, launch.PrivateIp)
}

// completeDBSystem adds a system's node with its addresses, and its first home.
func completeDBSystem(w *write, system *db.DbSystem) {
	launch := w.form.(*db.LaunchDbSystemDetails)
	subnet := linked[core.Subnet](w, system.SubnetId)
	vnic := w.addVNIC(subnet, &core.Vnic{
		DisplayName: system.Hostname, HostnameLabel: system.Hostname, PrivateIp: launch.PrivateIp,
	})
	Add(w.Console, &db.DbNode{DbSystemId: system.Id, VnicId: vnic.Id, Hostname: system.Hostname})
	secondary := func(suffix string) []string {
		return []string{*w.addPrivateIP(vnic, &core.PrivateIp{
			DisplayName: new(*system.Hostname + suffix), IpAddress: w.freeAddress(subnet), IsPrimary: new(false),
		}).Id}
	}
	system.ScanIpIds = secondary("-scan")
	system.VipIds = secondary("-vip")
	home := convert[db.CreateDbHomeWithDbSystemIdDetails](launch.DbHome)
	home.DbSystemId = system.Id
	w.also(db.DbHome{}, home)
}

func prepareDBHome(w *write, home *db.DbHome) error {
	if !w.isNew() {
		return nil
	}
	w.beside(cmp.Or(home.DbSystemId, home.VmClusterId))
	home.DbHomeLocation = new("/u01/app/oracle/product/19.0.0.0/" + *home.DisplayName)
	if home.VmClusterId != nil {
		home.DbHomeLocation = new("/u02/app/oracle/product/19.0.0.0/dbhome_1")
	}
	if w.body["database"] == nil {
		return nil
	}
	return checkPassword("database.adminPassword", w.body.text("database.adminPassword"), 9)
}

// mustHaveNoDatabase applies only to Exadata. Elsewhere a home's databases go with it.
func mustHaveNoDatabase(w *write, home *db.DbHome) error {
	if home.VmClusterId != nil && len(Where[db.Database](w.Console, "dbHomeId", *home.Id)) > 0 {
		return conflict("the home %q still holds a database", *home.DisplayName)
	}
	return nil
}

func createFirstDatabase(w *write, home *db.DbHome) {
	if first := w.body["database"]; first != nil {
		w.also(db.Database{}, &db.CreateNewDatabaseDetails{
			DbHomeId: home.Id, Database: convert[db.CreateDatabaseDetails](first),
		})
	}
}

// prepareDatabase takes a new database's settings from where the request nests them.
func prepareDatabase(w *write, database *db.Database) error {
	if !w.isNew() {
		return nil
	}
	home := linked[db.DbHome](w, database.DbHomeId)
	if home == nil {
		return missing("dbHomeId")
	}
	fields := w.body["database"].(tree).clone()
	fields.fillFrom(treeOf(database))
	if err := fields.into(database); err != nil {
		return err
	}
	w.beside(home.Id)
	database.DbSystemId = home.DbSystemId
	database.VmClusterId = home.VmClusterId
	unique := *database.DbName + "_" + strings.ToLower(regionKey(w.region))
	database.DbUniqueName = cmp.Or(database.DbUniqueName, &unique)
	return checkPassword("database.adminPassword", fields.text("adminPassword"), 9)
}

func createFirstPluggable(w *write, database *db.Database) {
	if database.PdbName != nil {
		w.CreatePluggableDatabase(database, *database.PdbName)
	}
}

func exadataWrites() []writable {
	no := new(false)
	homes := []related{pointingAt(db.DbHome{}, "vmClusterId")}
	servers := []related{pointingAt(db.DbServer{}, "exadataInfrastructureId")}
	return []writable{
		{
			model: db.AutonomousDatabase{}, prepare: checks(prepareAutonomous),
			create: forms{db.CreateAutonomousDatabaseDetails{}}, update: forms{db.UpdateAutonomousDatabaseDetails{}},
			defaults: db.AutonomousDatabase{
				CpuCoreCount: new(0), DbVersion: new("19c"), DbWorkload: "OLTP", CharacterSet: new("AL32UTF8"),
				NcharacterSet: new("AL16UTF16"), IsDedicated: no, IsFreeTier: no, IsAutoScalingEnabled: no,
				IsAutoScalingForStorageEnabled: no, KmsKeyId: new("ORACLE_MANAGED_KEY"),
				BackupRetentionPeriodInDays: new(60), OpenMode: "READ_WRITE", PermissionLevel: "UNRESTRICTED",
				DataSafeStatus: "NOT_REGISTERED", AutonomousMaintenanceScheduleType: "REGULAR",
			},
			more: []operation{
				setter("StartAutonomousDatabase", "start", stateField, "AVAILABLE"),
				setter("StopAutonomousDatabase", "stop", stateField, "STOPPED"),
			},
		},
		{
			model: db.CloudExadataInfrastructure{}, held: true, created: does(addDBServers),
			create:   forms{db.CreateCloudExadataInfrastructureDetails{}},
			update:   forms{db.UpdateCloudExadataInfrastructureDetails{}},
			defaults: db.CloudExadataInfrastructure{ComputeCount: new(2), StorageCount: new(3)}, parts: servers,
			followers: servers,
		},
		{
			model: db.CloudVmCluster{}, prepare: checks(prepareVMCluster), parts: homes, followers: homes,
			create: forms{db.CreateCloudVmClusterDetails{}}, update: forms{db.UpdateCloudVmClusterDetails{}},
		},
	}
}

func prepareAutonomous(w *write, database *db.AutonomousDatabase) error {
	if w.body["dataStorageSizeInTBs"] != nil {
		database.DataStorageSizeInGBs = new(*database.DataStorageSizeInTBs * 1024)
	}
	if !w.isNew() || w.body["secretId"] != nil {
		return nil
	}
	return checkPassword("adminPassword", w.body.text("adminPassword"), 12)
}

func addDBServers(w *write, rack *db.CloudExadataInfrastructure) {
	for n := 1; n <= *rack.ComputeCount; n++ {
		Add(w.Console, &db.DbServer{DisplayName: new(fmt.Sprint("dbServer-", n)), ExadataInfrastructureId: rack.Id})
	}
}

func prepareVMCluster(w *write, cluster *db.CloudVmCluster) error {
	rack := linked[db.CloudExadataInfrastructure](w, cluster.CloudExadataInfrastructureId)
	if len(cluster.DbServers) == 0 {
		for _, server := range Where[db.DbServer](w.Console, "exadataInfrastructureId", *rack.Id) {
			cluster.DbServers = append(cluster.DbServers, *server.Id)
		}
	}
	cluster.Shape = rack.Shape
	cluster.AvailabilityDomain = rack.AvailabilityDomain
	cluster.NodeCount = new(len(cluster.DbServers))
	cluster.OcpuCount = new(float32(*cluster.CpuCoreCount))
	return nil
}

func mysqlWrites() []writable {
	return []writable{
		{
			model: mysql.Configuration{}, held: true, defaults: mysql.Configuration{Type: "CUSTOM"},
			create: forms{mysql.CreateConfigurationDetails{}}, update: forms{mysql.UpdateConfigurationDetails{}},
		},
		{
			model: mysql.DbSystem{}, prepare: checks(prepareMySQL), deleting: checks(mustBeUnprotected),
			create: forms{mysql.CreateDbSystemDetails{}}, update: forms{mysql.UpdateDbSystemDetails{}},
			defaults: mysql.DbSystem{
				Port: new(3306), PortX: new(33060), IsHighlyAvailable: new(false), DataStorageSizeInGBs: new(50),
				DataStorage:  &mysql.DataStorage{IsAutoExpandStorageEnabled: new(false)},
				DatabaseMode: "READ_WRITE", AccessMode: "UNRESTRICTED", CrashRecovery: "ENABLED",
			},
			more: []operation{
				setter("StartDbSystem", "start", stateField, "ACTIVE"),
				setter("StopDbSystem", "stop", stateField, "INACTIVE"),
			},
		},
	}
}

func prepareMySQL(w *write, system *mysql.DbSystem) error {
	system.DataStorage.DataStorageSizeInGBs = system.DataStorageSizeInGBs
	if !w.isNew() {
		return nil
	}
	subnet := linked[core.Subnet](w, system.SubnetId)
	if err := w.checkAddress(subnet, system.IpAddress); err != nil {
		return err
	}
	if system.IpAddress == nil {
		system.IpAddress = w.freeAddress(subnet)
	}
	// A system that is restored from something keeps that one's administrator.
	if source := w.body.text("source.sourceType"); source != "" && source != "NONE" {
		return nil
	}
	system.Source = nil
	if w.body.text("adminUsername") == "" {
		return missing("adminUsername")
	}
	return checkPassword("adminPassword", w.body.text("adminPassword"), 8)
}

func mustBeUnprotected(_ *write, system *mysql.DbSystem) error {
	if system.DeletionPolicy != nil && *system.DeletionPolicy.IsDeleteProtected {
		return conflict("the DB system %q is protected against deletion", *system.DisplayName)
	}
	return nil
}
