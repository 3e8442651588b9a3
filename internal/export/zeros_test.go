package export

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
)

func object(t *testing.T, text string) (o model.Object) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&o); err != nil {
		t.Fatal(err)
	}
	return o
}

// derived is what becomes of a state and the reply that it was read from, for a type without quirks.
func derived(t *testing.T, resourceType, state, reply string) *Live {
	o := (&catalog.Type{Name: resourceType}).Listed("", &catalog.Item{Doc: object(t, reply)})
	return Derive(o, provider.Instance{Schema: schema.Embedded()(resourceType), State: object(t, state)})
}

func TestOnlyZerosThatOCISaidAreWritten(t *testing.T) {
	for _, c := range []struct{ name, resourceType, state, reply, want string }{{
		name: "a null", resourceType: "oci_core_instance",
		state: `{"availability_config": [{"is_live_migration_preferred": false, "recovery_action": "STOP_INSTANCE"}]}`,
		reply: `{"availabilityConfig": {"isLiveMigrationPreferred": null, "recoveryAction": "STOP_INSTANCE"}}`,
		want:  `{"availability_config": [{"recovery_action": "STOP_INSTANCE"}]}`,
	}, {
		name: "a real false, beside a field that the reply lacks", resourceType: "oci_core_instance",
		state: `{"agent_config": [{"is_monitoring_disabled": false, "is_management_disabled": false}]}`,
		reply: `{"agentConfig": {"isMonitoringDisabled": false}}`,
		want:  `{"agent_config": [{"is_monitoring_disabled": false}]}`,
	}, {
		name: "a block of nothing but nulls", resourceType: "oci_core_instance",
		state: `{"instance_options": [{"are_legacy_imds_endpoints_disabled": false}]}`,
		reply: `{"instanceOptions": {"areLegacyImdsEndpointsDisabled": null}}`,
		want:  `{}`,
	}, {
		name: "elements in another order", resourceType: "oci_database_autonomous_database",
		state: `{"db_tools_details": [{"name": "APEX", "is_enabled": false}, {"name": "OML", "is_enabled": false}]}`,
		reply: `{"dbToolsDetails": [{"name": "OML", "isEnabled": false}, {"name": "APEX", "isEnabled": null}]}`,
		want:  `{"db_tools_details": [{"name": "APEX"}, {"name": "OML", "is_enabled": false}]}`,
	}, {
		name: "a block that the provider puts together", resourceType: "oci_database_database",
		state: `{"database": [{"db_backup_config": [{"auto_backup_enabled": false, "recovery_window_in_days": 0}]}]}`,
		reply: `{"dbBackupConfig": {"autoBackupEnabled": false, "recoveryWindowInDays": null}}`,
		want:  `{"database": [{"db_backup_config": [{"auto_backup_enabled": false}]}]}`,
	}} {
		if diff := cmp.Diff(object(t, c.want), derived(t, c.resourceType, c.state, c.reply).Config); diff != "" {
			t.Errorf("%s:\n%s", c.name, diff)
		}
	}
}

func TestAUserNameBringsAPlaceForItsPassword(t *testing.T) {
	for state, want := range map[string]any{
		`{"username": "gg"}`: model.Secret{},
		`{"username": "gg", "password_secret_id": "ocid1.vaultsecret.oc1.iad.a"}`: nil,
		`{"display_name": "gg"}`: nil,
	} {
		if got := derived(t, "oci_golden_gate_connection", state, `{}`).Config["password"]; got != want {
			t.Errorf("%s: the password is %v", state, got)
		}
	}
}
