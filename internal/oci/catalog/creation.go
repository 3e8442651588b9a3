package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// creation is what a type's code needs, beyond an empty plan, to create and replace its object.
type creation struct {
	// origins are the arguments that say what the object was copied or restored from.
	origins []string
	// statuses are top-level arguments that the provider reads, and refuses on create.
	statuses []string
	// createFirst is set for a type that any edit replaces, and that OCI does not delete while others use it.
	createFirst bool
	// irreplaceable says why no code could make an object again, or "".
	irreplaceable func(*Draft) string
	// adjust writes the arguments that follow from what was read.
	adjust func(*Draft)
}

// creationOf is one table for all types, since those of the long tail have no entry of their own.
func creationOf(resourceType string) creation {
	from := func(origins ...string) creation { return creation{origins: origins} }
	switch strings.TrimPrefix(resourceType, "oci_") {
	case "core_volume":
		return from("source_details", "volume_backup_id")
	case "core_boot_volume":
		return creation{origins: []string{"source_details"}, irreplaceable: ifMadeByLaunch}
	case "core_volume_group":
		return creation{statuses: []string{"volume_ids"}, adjust: setCurrentMembers}
	case "core_image":
		return creation{origins: []string{"instance_id"}, irreplaceable: ifSourceIsUnknown}
	case "core_instance":
		return from("instance_configuration_id")
	case "core_instance_configuration":
		return creation{origins: []string{"instance_id"}, createFirst: true}
	case "load_balancer_certificate":
		return creation{createFirst: true}
	case "file_storage_file_system":
		return creation{origins: []string{"source_snapshot_id"}, statuses: []string{"clone_attach_status"}}
	case "database_autonomous_database":
		return creation{origins: []string{"source_id", "autonomous_database_backup_id"}, irreplaceable: ifStandby}
	case "database_autonomous_container_database":
		return creation{origins: []string{"autonomous_container_database_backup_id"}, irreplaceable: ifStandby}
	case "database_cloud_vm_cluster":
		return creation{statuses: []string{"tde_key_store_type"}}
	case "database_db_system":
		return creation{origins: []string{"source_db_system_id"}, irreplaceable: ifStandby}
	case "database_database":
		origins := []string{"database.0.backup_id", "database.0.source_database_id"}
		return creation{origins: origins, irreplaceable: ifStandby}
	case "database_database_software_image":
		return from("source_db_home_id")
	case "database_pluggable_database":
		return from("pdb_creation_type_details")
	case "mysql_mysql_configuration":
		return creation{origins: []string{"parent_configuration_id"}, createFirst: true}
	case "mysql_mysql_db_system", "psql_db_system":
		return from("source")
	case "golden_gate_deployment":
		return from("deployment_backup_id", "source_deployment_id")
	case "devops_repository":
		return from("parent_repository_id")
	case "disaster_recovery_dr_plan":
		return from("source_plan_id")
	case "cloud_migrations_migration_plan":
		return from("source_migration_plan_id")
	}
	return creation{}
}

// Statuses are the arguments that the provider reads for a type, and refuses on create.
func (t *Type) Statuses() []string { return creationOf(t.Name).statuses }

// FitForCreation makes a configuration that plans empty one that could also create its object.
func (d *Draft) FitForCreation() {
	c := creationOf(d.Object.Type.Name)
	if c.adjust != nil {
		c.adjust(d)
	}
	for _, status := range c.statuses {
		d.Set(status, nil)
	}
	for _, origin := range c.origins {
		if hasOCID(model.Get(d.Config, origin)) {
			d.IgnoreChanges(model.P(origin), model.AnOrigin)
		}
	}
	d.Guards.CreateBeforeDestroy = c.createFirst
	if c.irreplaceable != nil {
		d.Protect(c.irreplaceable(d))
	}
}

// Protect gives the resource prevent_destroy. The reason completes "This code cannot make it again:".
func (d *Draft) Protect(reason string) {
	if d.Guards.PreventDestroy == "" {
		d.Guards.PreventDestroy = reason
	}
}

// SeedForCreation writes an argument that the provider sends on create, and never reads.
func (d *Draft) SeedForCreation(dotted string, v any) {
	d.SeedForOwnCode(dotted, v)
	d.IgnoreChanges(model.P(dotted), model.AtCreation)
}

// SeedForOwnCode is Seed for a value that may be in state only while the code has it too. A user's code that
// lacks it would plan to remove it.
func (d *Draft) SeedForOwnCode(dotted string, v any) {
	if d.ownSeeds == nil {
		d.ownSeeds = map[string]any{}
	}
	d.ownSeeds[dotted] = model.Get(d.State, dotted)
	d.Seed(dotted, v)
}

// StateFor returns the state that suits some code, which is nil if it is not known.
// It has what SeedForOwnCode wrote only where the code has it too.
func (d *Draft) StateFor(code *model.Resource) model.Object {
	state := d.State
	for dotted, read := range d.ownSeeds {
		at := model.P(dotted)
		if !d.seedSuits(code, at) {
			state = at.Set(state, read)
		}
	}
	return state
}

// Unseed takes what SeedForOwnCode wrote out of the configuration, which then says only what state does.
func (d *Draft) Unseed() {
	for dotted, read := range d.ownSeeds {
		if model.IsEmpty(read) {
			read = nil
		}
		d.Set(dotted, read)
	}
}

// seedSuits is false where the seeded value would make the code plan a change that counts only at creation.
func (d *Draft) seedSuits(code *model.Resource, at model.Path) bool {
	if code == nil || at.Get(code.Config) == nil {
		return false
	}
	onlyAtCreation := (&model.Resource{Ignore: d.Ignore}).Ignores(at)
	sameValue := fmt.Sprint(at.Get(code.Config)) == fmt.Sprint(at.Get(d.State))
	return !onlyAtCreation || code.Ignores(at) || sameValue
}

func hasOCID(v any) (found bool) {
	model.Walk(v, func(_ model.Path, leaf any) {
		text, _ := leaf.(string)
		found = found || strings.HasPrefix(text, "ocid1.")
	})
	return found
}

// setCurrentMembers makes a volume group of the volumes that it has now, whatever it was made from. Each is a
// resource of its own, so to clone the group again would create duplicates.
func setCurrentMembers(d *Draft) {
	source := model.Object{"type": "volumeIds", "volume_ids": model.List(d.State, "volume_ids")}
	d.Set("source_details", []any{source})
	d.IgnoreChanges(model.P("source_details"), "a change would replace the group: set volume_ids to change its members")
}

func ifSourceIsUnknown(d *Draft) string {
	if d.Config["instance_id"] != nil || d.Config["image_source_details"] != nil {
		return ""
	}
	return "OCI does not say what a custom image was made from"
}

func ifMadeByLaunch(d *Draft) string {
	if len(model.List(d.State, "source_details")) > 0 {
		return ""
	}
	return "only the launch of a server makes a boot volume that is no copy"
}

// standbyFact is what AlsoRead notes for a database that follows another through Data Guard.
const standbyFact = "standby"

func ifStandby(d *Draft) string {
	if d.Object.Facts[standbyFact] == true || isStandbyRole(model.Text(d.State, "role")) {
		return "it is a Data Guard standby, and would come back as an unrelated database"
	}
	return ""
}

func isStandbyRole(role string) bool {
	return slices.Contains([]string{"STANDBY", "DISABLED_STANDBY", "SNAPSHOT_STANDBY", "BACKUP_COPY"}, role)
}

// noteStandby records whether a database is a standby, by an association or in a group.
// It returns what that adds to the fingerprint.
func noteStandby(s Scan, o *Object, associations *List, database *Item) []any {
	var roles []string
	for _, association := range s.Where(associations, "databaseId", database.Text("id")) {
		roles = append(roles, association.Text("role"))
	}
	for _, member := range model.List(database.Doc, "dataGuardGroup.members") {
		if model.Text(member, "databaseId") == database.Text("id") {
			roles = append(roles, model.Text(member, "role"))
		}
	}
	if !slices.ContainsFunc(roles, isStandbyRole) {
		return nil
	}
	o.Facts[standbyFact] = true
	return []any{standbyFact}
}
