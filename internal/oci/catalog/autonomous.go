package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/database"

	"github.com/tfsync/tfsync/internal/model"
)

func autonomousTypes() []*Type {
	type sdk = database.DatabaseClient
	db := database.NewDatabaseClientWithConfigurationProvider
	return []*Type{{
		Name: "oci_database_autonomous_database",
		List: inCompartments(call(db, sdk.ListAutonomousDatabases)).
			get(call(db, sdk.GetAutonomousDatabase, "AutonomousDatabaseId={id}")),
		Volatile: []string{
			"usedDataStorageSizeInGBs", "usedDataStorageSizeInTBs", "actualUsedDataStorageSizeInTBs",
			"allocatedStorageSizeInTBs", "totalBackupStorageSizeInGBs", "nextLongTermBackupTimeStamp",
			"timeMaintenanceBegin", "timeMaintenanceEnd", "timeOfLastRefresh", "timeOfLastRefreshPoint",
			"timeOfNextRefresh", "standbyDb", "localStandbyDb", "apexDetails", "lifecycleState", "lifecycleDetails",
			"availableUpgradeVersions", "timeEarliestAvailableDbVersionUpgrade",
			"timeLatestAvailableDbVersionUpgrade", "timeEarliestAvailableAdUpdate", "timeLatestAvailableAdUpdate",
			"timeReclamationOfFreeAutonomousDatabase", "timeDeletionOfFreeAutonomousDatabase",
		},
		// Besides the power state, two requests that OCI carries out once.
		Drop:   []string{"state", "time_maintenance_pause_until", "time_scheduled_db_version_upgrade"},
		Adjust: adjustAutonomous,
	}}
}

func adjustAutonomous(d *Draft) {
	d.Omit("kms_key_id", "ORACLE_MANAGED_KEY")
	keepOneSize(d)
	if d.Config["is_refreshable_clone"] != true {
		d.AskForSecret("admin_password")
		return
	}
	// Without its source it would be created as an ordinary database. It has its origin's password.
	d.SeedForCreation("source", "CLONE_TO_REFRESHABLE")
}

// keepOneSize keeps one of each pair of sizes, since OCI refuses both.
func keepOneSize(d *Draft) {
	if d.Config["compute_count"] != nil {
		d.Set("cpu_core_count", nil)
		d.Set("ocpu_count", nil)
	}
	size := func(name string) int64 {
		number, _ := d.Config[name].(model.Number)
		n, _ := number.Int64()
		return n
	}
	if gb := size("data_storage_size_in_gb"); gb > 0 && gb != 1024*size("data_storage_size_in_tbs") {
		d.Set("data_storage_size_in_tbs", nil)
	} else {
		d.Set("data_storage_size_in_gb", nil)
	}
}
