package ocisim

import (
	"fmt"

	"github.com/oracle/oci-go-sdk/v65/database"
)

func exadataService() Service {
	return Service{
		Host: "database", Base: "/20160918", Live: "AVAILABLE", Gone: "TERMINATED",
		Kinds: []Kind{
			{
				Model: database.AutonomousDatabase{}, Path: "/autonomousDatabases", OCID: "autonomousdatabase",
				Summary: database.AutonomousDatabaseSummary{}, Search: "AutonomousDatabase",
			},
			{
				Model: database.CloudExadataInfrastructure{}, Path: "/cloudExadataInfrastructures",
				OCID: "cloudexadatainfrastructure", Search: "CloudExadataInfrastructure",
			},
			{
				Model: database.DbServer{}, Path: "/dbServers", OCID: "dbserver", Gone: "DELETED",
				Need: []string{compartmentField, "exadataInfrastructureId"},
			},
			{
				Model: database.CloudVmCluster{}, Path: "/cloudVmClusters", OCID: "cloudvmcluster",
				Summary: database.CloudVmClusterSummary{}, Search: "CloudVmCluster",
			},
			{
				Model: database.VmCluster{}, Path: "/vmClusters", OCID: "vmcluster",
				Summary: database.VmClusterSummary{}, Search: "VmCluster",
			},
			{
				Model: database.ExadbVmCluster{}, Path: "/exadbVmClusters", OCID: "exadbvmcluster",
				Summary: database.ExadbVmClusterSummary{}, Search: "ExadbVmCluster",
			},
		},
		Acme: func(a *AcmeTenancy) {
			acmeAutonomous(a)
			acmeExadata(a)
		},
	}
}

func acmeAutonomous(a *AcmeTenancy) {
	create := func(c Console, name, dbName string, db *database.AutonomousDatabase) {
		db.DisplayName = &name
		db.DbName = &dbName
		db.DbVersion = new("19c")
		db.CharacterSet = new("AL32UTF8")
		db.NcharacterSet = new("AL16UTF16")
		db.ComputeModel = "ECPU"
		db.ComputeCount = new(float32(2))
		db.CpuCoreCount = new(0)
		db.IsDedicated = new(false)
		db.IsFreeTier = new(false)
		db.IsAutoScalingEnabled = new(true)
		db.IsAutoScalingForStorageEnabled = new(false)
		db.KmsKeyId = new("ORACLE_MANAGED_KEY")
		db.EncryptionKey = database.OracleManagedKeyDetails{}
		db.BackupRetentionPeriodInDays = new(60)
		db.OpenMode = "READ_WRITE"
		db.PermissionLevel = "UNRESTRICTED"
		db.DataSafeStatus = "NOT_REGISTERED"
		db.AutonomousMaintenanceScheduleType = "REGULAR"
		db.SystemTags = map[string]map[string]any{}
		db.SecurityAttributes = map[string]map[string]any{}
		Add(c, db)
	}
	create(a.Data, "warehouse", "WAREHOUSE", &database.AutonomousDatabase{
		DbWorkload: "DW", DataStorageSizeInTBs: new(1), DataStorageSizeInGBs: new(1024),
		LicenseModel: "BRING_YOUR_OWN_LICENSE", DatabaseEdition: "ENTERPRISE_EDITION",
		SubnetId: a.DBSubnet.Id, NsgIds: []string{*a.DBNSG.Id}, PrivateEndpointLabel: new("warehouse"),
		PrivateEndpointIp:        new("10.1.3.210"),
		IsMtlsConnectionRequired: new(false),
		CustomerContacts:         []database.CustomerContact{{Email: new("platform@example.com")}},
		DbToolsDetails: []database.DatabaseTool{
			{Name: "APEX", IsEnabled: new(true)},
			{Name: "OML", IsEnabled: new(true), ComputeCount: new(float32(8)), MaxIdleTimeInMinutes: new(60)},
		},
	})
	create(a.Dev, "sandbox", "SANDBOX", &database.AutonomousDatabase{
		DbWorkload: "OLTP", DataStorageSizeInGBs: new(20), LicenseModel: "LICENSE_INCLUDED",
		IsMtlsConnectionRequired: new(true),
		WhitelistedIps:           []string{"203.0.113.0/24", *a.DevVCN.Id + ";10.2.0.0/24"},
	})
}

func acmeExadata(a *AcmeTenancy) {
	c := a.Data
	none := map[string]map[string]any{}
	rack := Add(c, &database.CloudExadataInfrastructure{
		DisplayName: new("exadata"), Shape: new("Exadata.X9M"), ComputeCount: new(2), StorageCount: new(3),
		SystemTags: none,
		MaintenanceWindow: &database.MaintenanceWindow{
			Preference: "NO_PREFERENCE", PatchingMode: "ROLLING", IsCustomActionTimeoutEnabled: new(false),
		},
	})
	var servers []string
	for n := 1; n <= *rack.ComputeCount; n++ {
		server := Add(c, &database.DbServer{
			DisplayName: new(fmt.Sprint("dbServer-", n)), ExadataInfrastructureId: rack.Id,
		})
		servers = append(servers, *server.Id)
	}
	cluster := Add(c, &database.CloudVmCluster{
		DisplayName: new("finance"), ClusterName: new("finance"), CloudExadataInfrastructureId: rack.Id,
		Shape: rack.Shape, DbServers: servers, SubnetId: a.DBSubnet.Id, BackupSubnetId: a.AppSubnet.Id,
		NsgIds: []string{*a.DBNSG.Id}, Hostname: new("fin-k2xqa"), Domain: a.DBSubnet.SubnetDomainName,
		CpuCoreCount: new(8), OcpuCount: new(float32(8)), MemorySizeInGBs: new(120), DbNodeStorageSizeInGBs: new(120),
		DataStorageSizeInTBs: new(4.0), DataStoragePercentage: new(80), GiVersion: new(databaseVersion),
		SshPublicKeys: []string{SSHKey}, LicenseModel: "LICENSE_INCLUDED", TimeZone: new("UTC"),
		IsLocalBackupEnabled: new(false), IsSparseDiskgroupEnabled: new(false), ScanListenerPortTcp: new(1521),
		ScanListenerPortTcpSsl: new(2484), NodeCount: rack.ComputeCount, SystemTags: none,
		SecurityAttributes: none,
	})
	home := Add(c, &database.DbHome{
		DisplayName: new("finance-home"), VmClusterId: cluster.Id, DbVersion: new(databaseVersion),
		DbHomeLocation: new("/u02/app/oracle/product/19.0.0.0/dbhome_1"), SystemTags: none,
	})
	c.CreatePluggableDatabase(c.CreateDatabase(home, "LEDGER"), "PAYROLL")
}
