package ocisim

import "github.com/oracle/oci-go-sdk/v65/mysql"

func mysqlService() Service {
	return Service{
		Host: "mysql", Base: "/20190415",
		Kinds: []Kind{
			{
				Model: mysql.DbSystem{}, Path: "/dbSystems", OCID: "mysqldbsystem",
				Summary: mysql.DbSystemSummary{}, Search: "MysqlDbSystem",
			},
			{
				Model: mysql.Configuration{}, Path: "/configurations", OCID: "mysqlconfiguration",
				Summary: mysql.ConfigurationSummary{},
			},
		},
		Acme: acmeMySQL,
	}
}

func acmeMySQL(a *AcmeTenancy) {
	c := a.Data
	shape := new("MySQL.2")
	none := map[string]map[string]any{}
	stock := Add(a.Root, &mysql.Configuration{
		DisplayName: new("MySQL.2.Standalone"), ShapeName: shape, Type: "DEFAULT",
	})
	tuned := Add(c, &mysql.Configuration{
		DisplayName: new("catalog-tuning"), Description: new("Many short connections"), ShapeName: shape,
		Type: "CUSTOM", ParentConfigurationId: stock.Id, SystemTags: none,
		InitVariables: &mysql.InitializationVariables{LowerCaseTableNames: "CASE_SENSITIVE"},
		Variables: &mysql.ConfigurationVariables{
			MaxConnections: new(2000), LocalInfile: new(false), TimeZone: new("UTC"),
		},
	})
	Add(c, &mysql.DbSystem{
		DisplayName:          new("catalog"),
		Description:          new("Product catalog"),
		ShapeName:            shape,
		ConfigurationId:      tuned.Id,
		MysqlVersion:         new("8.4.4"),
		SubnetId:             a.DBSubnet.Id,
		NsgIds:               []string{*a.DBNSG.Id},
		AvailabilityDomain:   new(c.AD(1)),
		FaultDomain:          new("FAULT-DOMAIN-2"),
		HostnameLabel:        new("catalog"),
		IpAddress:            new("10.1.3.200"),
		Port:                 new(3306),
		PortX:                new(33060),
		IsHighlyAvailable:    new(false),
		DataStorageSizeInGBs: new(100),
		DataStorage: &mysql.DataStorage{
			IsAutoExpandStorageEnabled: new(false), DataStorageSizeInGBs: new(100),
		},
		BackupPolicy: &mysql.BackupPolicy{
			IsEnabled: new(true), WindowStartTime: new("02:00"), RetentionInDays: new(7), SoftDelete: "ENABLED",
			PitrPolicy: &mysql.PitrPolicy{IsEnabled: new(true)},
		},
		Maintenance: &mysql.MaintenanceDetails{WindowStartTime: new("SUNDAY 03:00")},
		DeletionPolicy: &mysql.DeletionPolicyDetails{
			AutomaticBackupRetention: "RETAIN", FinalBackup: "REQUIRE_FINAL_BACKUP", IsDeleteProtected: new(true),
		},
		DatabaseMode:       "READ_WRITE",
		AccessMode:         "UNRESTRICTED",
		CrashRecovery:      "ENABLED",
		DatabaseManagement: "DISABLED",
		SecureConnections:  &mysql.SecureConnectionDetails{CertificateGenerationType: "SYSTEM"},
		SystemTags:         none,
		SecurityAttributes: none,
	})
}
