package catalog

import (
	"github.com/oracle/oci-go-sdk/v65/mysql"

	"github.com/tfsync/tfsync/internal/model"
)

func mysqlTypes() []*Type {
	systems := mysql.NewDbSystemClientWithConfigurationProvider
	configurations := mysql.NewMysqlaasClientWithConfigurationProvider
	getConfiguration := func(field string) Call {
		return call(configurations, mysql.MysqlaasClient.GetConfiguration, "ConfigurationId={"+field+"}")
	}
	// Oracle's configurations are not listed, so a variable gets its name from here.
	nameConfigurationIn := func(field string) func(Scan, *Object) []any {
		get := getConfiguration(field)
		return func(s Scan, o *Object) []any {
			if id := o.Text(field); id != "" {
				s.Name(id, model.Text(s.Try(get, o.Item), "displayName"))
			}
			return nil
		}
	}

	return []*Type{{
		Name: "oci_mysql_mysql_db_system",
		List: inCompartments(call(systems, mysql.DbSystemClient.ListDbSystems)).
			get(call(systems, mysql.DbSystemClient.GetDbSystem, "DbSystemId={id}")),
		AlsoRead: nameConfigurationIn("configurationId"),
		Volatile: []string{"pointInTimeRecoveryDetails", "currentPlacement", "timeUpdated"},
		Drop:     []string{"state"},
		Adjust: func(d *Draft) {
			// OCI returns not even the administrator's name.
			d.AskForSecret("admin_username")
			d.AskForSecret("admin_password")
		},
	}, {
		Name: "oci_mysql_mysql_configuration",
		// Every compartment would list the hundreds of Oracle's own.
		List: inCompartments(call(configurations, mysql.MysqlaasClient.ListConfigurations, "Type=CUSTOM")).
			get(getConfiguration("id")),
		AlsoRead:      nameConfigurationIn("parentConfigurationId"),
		SeedsFromList: true,
		Adjust: func(d *Draft) {
			// The provider reads back only the options that state has already.
			if options := model.List(d.Object.Doc, "options"); len(options) > 0 {
				d.SeedAndIgnore("options", options)
			}
		},
	}}
}
