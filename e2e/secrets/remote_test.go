package secrets

import (
	"testing"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func (f folder) wantSafePlan(summary string) {
	f.T.Helper()
	plan := f.Terraform("plan", "-no-color").Want(0).WantOutput(summary)
	f.wantNoSecret("the plan", plan.Stdout+plan.Stderr)
}

func TestNoPlanOfASharedStatePrintsASecret(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.UseHTTPBackend()
	f.run(0, "export --no-import --no-verify").WantOutput("held back")
	f.wantSafePlan("to import, 0 to add, 0 to change")
	f.run(0, "import").WantOutput("what was held back is now in")
	f.wantStored()
	f.settled()

	t.Log("two functions are new, and one has a password")
	f.cloud.addApplication("billing", map[string]string{"DB_PASSWORD": marker + "new"})
	f.cloud.addApplication("plain", map[string]string{"LEVEL": "info"})
	f.run(0, "sync --yes --no-verify").WantOutput("oci_functions_application.billing", "run `tfsync import`")
	f.wantSafePlan("1 to import, 0 to add, 0 to change")

	t.Log("a server comes back with another key, for which the old code would replace it")
	f.cloud.Recreate(f.cloud.server, func(s *ocisim.Server) {
		s.Instance.Metadata["ssh_authorized_keys"] = ocisim.SSHKey + "2"
	})
	f.run(2, "sync --yes --no-verify").WantOutput("held back")
	f.wantCode("!to = oci_core_instance.web")

	t.Log("import takes those, and no other change")
	f.cloud.application.Config["LEVEL"] = "debug"
	f.cloud.Save(f.cloud.application)
	f.run(0, "import")
	f.wantCode(`"billing"`, ocisim.SSHKey+"2", `!"debug"`)
	f.run(0, "sync --yes --no-verify")
	f.settled()
}

func TestImportBlocksOfALocalStateSayWhatTheyPrint(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.run(0, "export --no-import --no-verify --type oci_functions_application").
		WantOutput("prints the secrets of", "oci_functions_application.hooks")
	f.wantCode("# oci_functions_application.hooks")
}
