package ocisim

import (
	"net/url"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/database"
)

func databaseService() Service {
	return Service{
		Host: "database", Base: "/20160918", Live: "AVAILABLE", Gone: "TERMINATED",
		Kinds: []Kind{
			{
				Model: database.DbSystem{}, Path: "/dbSystems", OCID: "dbsystem",
				Summary: database.DbSystemSummary{}, Search: "DbSystem",
			},
			{Model: database.DbNode{}, Path: "/dbNodes", OCID: "dbnode", Search: "DbNode"},
			{Model: database.DbHome{}, Path: "/dbHomes", OCID: "dbhome", Search: "DbHome"},
			{
				Model: database.Database{}, Path: "/databases", OCID: "database",
				Need: []string{compartmentField, "dbHomeId|systemId"}, Search: "Database",
			},
			{
				Model: database.DataGuardAssociation{}, Path: "/databases/{databaseId}/dataGuardAssociations",
				OCID: "dgassociation",
			},
			{
				Model: database.PluggableDatabase{}, Path: "/pluggableDatabases", OCID: "pluggabledatabase",
				Need: []string{"compartmentId|databaseId"}, Search: "PluggableDatabase",
				Match: func(query url.Values, fields map[string]string) bool {
					return !query.Has("databaseId") || query.Get("databaseId") == fields["containerDatabaseId"]
				},
			},
		},
		Acme: acmeDatabase,
	}
}

const databaseVersion = "19.26.0.0.0"

// LaunchDBSystem creates a DB system with its node, first home and first
// database, and returns the system and the database.
func (c Console) LaunchDBSystem(
	subnet *core.Subnet, name, shape, dbName string,
) (*database.DbSystem, *database.Database) {
	hostname := strings.ToLower(dbName)
	system := Add(c, &database.DbSystem{
		DisplayName: &name, Shape: &shape, SubnetId: subnet.Id, Hostname: &hostname, Domain: subnet.SubnetDomainName,
		SshPublicKeys: []string{SSHKey}, DatabaseEdition: "ENTERPRISE_EDITION", LicenseModel: "LICENSE_INCLUDED",
		Version: new(databaseVersion), CpuCoreCount: new(2), NodeCount: new(1), DataStorageSizeInGBs: new(256),
		RecoStorageSizeInGB: new(256), DataStoragePercentage: new(80), DiskRedundancy: "HIGH",
		FaultDomains: []string{"FAULT-DOMAIN-1"}, ListenerPort: new(1521), TimeZone: new("UTC"),
		StorageVolumePerformanceMode: "BALANCED", DbSystemOptions: &database.DbSystemOptions{StorageManagement: "ASM"},
		SystemTags: map[string]map[string]any{}, SecurityAttributes: map[string]map[string]any{},
	})
	vnic := c.createVNIC(subnet, &core.Vnic{DisplayName: &hostname, HostnameLabel: &hostname, IsPrimary: new(true)})
	Add(c, &database.DbNode{DbSystemId: system.Id, VnicId: vnic.Id, Hostname: &hostname})
	system.ScanIpIds = []string{*c.AddSecondaryIP(vnic, hostname+"-scan").Id}
	system.VipIds = []string{*c.AddSecondaryIP(vnic, hostname+"-vip").Id}
	c.Save(system)
	return system, c.CreateDatabase(c.CreateDBHome(system, hostname+"-home"), dbName)
}

// CreateDBHome adds a home to a DB system.
func (c Console) CreateDBHome(system *database.DbSystem, name string) *database.DbHome {
	return Add(c.Beside(system), &database.DbHome{
		DisplayName: &name, DbSystemId: system.Id, DbVersion: new(databaseVersion),
		DbHomeLocation: new("/u01/app/oracle/product/19.0.0.0/" + name),
		SystemTags:     map[string]map[string]any{},
	})
}

// CreateDatabase adds a database, with automatic backups, to a home.
func (c Console) CreateDatabase(home *database.DbHome, name string) *database.Database {
	db := Add(c.Beside(home), &database.Database{
		DbName: &name, DbUniqueName: new(name + "_" + strings.ToLower(regionKey(c.region))), PdbName: new(name + "PDB"),
		DbHomeId: home.Id, DbSystemId: home.DbSystemId, VmClusterId: home.VmClusterId,
		CharacterSet: new("AL32UTF8"), NcharacterSet: new("AL16UTF16"), DbWorkload: new("OLTP"), IsCdb: new(true),
		DbBackupConfig: &database.DbBackupConfig{
			AutoBackupEnabled: new(true), RecoveryWindowInDays: new(30), AutoBackupWindow: "SLOT_TWO",
			AutoFullBackupDay: "SUNDAY",
		},
		SystemTags: map[string]map[string]any{},
	})
	c.CreatePluggableDatabase(db, *db.PdbName)
	return db
}

// CreatePluggableDatabase adds a pluggable database to a container database.
func (c Console) CreatePluggableDatabase(container *database.Database, name string) *database.PluggableDatabase {
	return Add(c.Beside(container), &database.PluggableDatabase{
		PdbName: &name, ContainerDatabaseId: container.Id, OpenMode: "READ_WRITE", IsRestricted: new(false),
		SystemTags: map[string]map[string]any{},
	})
}

func acmeDatabase(a *AcmeTenancy) {
	c := a.Data
	orders, db := c.LaunchDBSystem(a.DBSubnet, "orders", "VM.Standard.E4.Flex", "ORDERS")
	orders.NsgIds = []string{*a.DBNSG.Id}
	orders.FreeformTags = map[string]string{"role": "database"}
	db.FreeformTags = map[string]string{"data": "customer"}
	c.Save(orders, db)
	c.CreatePluggableDatabase(db, "RETURNS")

	// Only bare metal systems take further homes and databases.
	reporting, first := c.LaunchDBSystem(a.DBSubnet, "reporting", "BM.DenseIO2.52", "REPORTS")
	c.CreateDatabase(Find[database.DbHome](c, *first.DbHomeId), "STAGING")
	c.CreateDatabase(c.CreateDBHome(reporting, "archive-home"), "ARCHIVE")
}
