package secrets

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/keymanagement"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestTheSecretsFileStaysRight(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.run(0, "export --no-verify")
	exported := f.Read(secretsFile)

	t.Log("a clone lacks the file")
	f.remove(secretsFile)
	f.run(0, "status").WantOutput("missing from "+secretsFile, "instance.web.metadata.user_data", "rule_set.guard")
	f.Tfsync("explain", "--", "-replace=oci_core_instance.web").
		WantOutput("would be created without its metadata.user_data", "hooks.config.db_pass")
	f.run(0, "sync --yes --no-verify")
	if got := f.Read(secretsFile); got != exported {
		t.Fatalf("sync restored\n%s\nwant\n%s", got, exported)
	}

	t.Log("a refresh stores the rotated secrets before tfsync sees them")
	f.cloud.plant("b")
	f.Terraform("apply", "-refresh-only", "-auto-approve").Want(0)
	f.run(0, "sync --yes --no-verify").WantOutput("config.DB_PASS", "metadata.user_data")
	f.wantStored()

	t.Log("a colleague's sync brings lock file and state up to date, but not this file")
	f.Write(secretsFile, exported)
	f.run(0, "sync --yes --no-verify")
	f.wantStored()

	t.Log("an edit is reported, and outlives a change beside it")
	f.Replace(secretsFile, marker+"pemb", marker+"mine")
	f.Replace(secretsFile, marker+"passb", marker+"edit")
	f.Replace(secretsFile, marker+"ruleb", marker+"mine")
	f.cloud.server.Metadata["role"] = "api"
	f.cloud.Save(f.cloud.server)
	f.run(2, "sync --yes --no-verify")
	f.run(2, "status").WantOutput("3 pending", "edited in "+secretsFile, "ignore_changes has config.DB_PASS")

	t.Log("the cloud changes them too")
	f.cloud.plant("c")
	f.run(2, "sync --yes --no-verify").WantOutput("3 conflict")
	if !strings.Contains(f.Read(secretsFile), marker+"edit") {
		t.Error("the edit is lost")
	}
	f.run(0, "sync --yes --no-verify --prefer cloud")
	f.wantStored()
	f.settled()
}

func TestTfsyncsOwnIgnoreHidesNoDrift(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.run(0, "export --no-verify --service loadbalancer")
	f.cloud.setRules("0.0.0.0/0", marker+"rulea")
	f.run(2, "status").WantOutput(`"203.0.113.0/24" -> "0.0.0.0/0"`)
	f.run(0, "sync --yes --no-verify")
	f.wantCode(`"0.0.0.0/0"`)
	f.settled()

	t.Log("no plan would show the user's edit")
	f.write("attribute_value", `"10.0.0.0/8"`)
	f.run(2, "status").WantOutput("pending", "ignore_changes has items")
}

func TestWhatIsSecretFollowsTheUserAndTheValue(t *testing.T) {
	inBothLayouts(t, func(f folder, layout string) {
		f.run(0, "export --no-verify --type oci_functions_application --type oci_core_instance --layout "+layout)
		config := f.cloud.application.Config

		f.T.Log("the user spells out two hidden values, and a document loses its password")
		f.write("GREETING", `"Welcome to the shop, dear a!"`)
		f.write("DB_PASS", `"`+config["DB_PASS"]+`"`)
		f.cloud.server.ExtendedMetadata = map[string]any{"app": map[string]any{"mode": "live"}}
		f.cloud.Save(f.cloud.server)
		f.quiet(0, "sync --yes --no-verify")
		document := map[string]string{"hcl": `jsonencode({ mode = "live" })`, "tfvars": `{\"mode\":\"live\"}`}[layout]
		f.wantCode("dear a!", config["DB_PASS"], `!config["GREETING"]`, `!config["DB_PASS"]`)
		f.wantCode(document, `!extended_metadata["app"]`)
		f.wantNoSecret("the lock file", f.Read("tfsync.lock.json"))
		f.settled()

		f.T.Log("a public value follows the cloud, and a credential is hidden again")
		config["GREETING"] = "Hello again, and welcome to the shop!"
		config["DB_PASS"] = marker + "next"
		f.cloud.Save(f.cloud.application)
		f.run(0, "sync --yes --no-verify")
		f.wantCode(config["GREETING"], `config["DB_PASS"]`)
		f.settled()

		f.T.Log("the user's edit of it is planned, and a token in its place is hidden")
		f.write("GREETING", `"Goodbye, and thank you for the visit!"`)
		f.run(2, "sync --yes --no-verify").WantOutput("pending")
		config["GREETING"] = marker + "9Zq4Xw7Kp2"
		f.cloud.Save(f.cloud.application)
		f.run(2, "sync --yes --no-verify").WantOutput("conflict")
		f.run(0, "sync --yes --no-verify --prefer cloud")
		f.settled()
	})
}

func TestOtherIgnoredValues(t *testing.T) {
	t.Parallel()
	f := folder{Bed: testbed.New(t, ocisim.Acme)}
	f.run(0, "export --no-verify --type oci_kms_key --type oci_database_db_system")

	t.Log("a key's rotation is ignored because the provider cannot read it back")
	keys := ocisim.Where[keymanagement.Key](f.Console)
	key := keys[slices.IndexFunc(keys, func(k *keymanagement.Key) bool { return k.AutoKeyRotationDetails != nil })]
	key.AutoKeyRotationDetails.RotationIntervalInDays = new(123)
	f.Console.Save(key)

	t.Log("a password that OCI never returns is added, and then edited")
	name := regexp.MustCompile(`"[^"]+admin_password"`).FindString(f.Read("database.tf"))
	f.Write(secretsFile, "secrets = {\n  "+name+` = "`+marker+"one\"\n}\n")
	f.run(0, "sync --yes --no-verify").WantOutput("rotation_interval_in_days")
	f.wantCode("rotation_interval_in_days = 123")
	f.Replace(secretsFile, marker+"one", marker+"two")
	f.run(2, "status").WantOutput("admin_password", "set it in the console too")
	f.run(0, "sync --yes --no-verify --prefer local")
	f.settled()
}
