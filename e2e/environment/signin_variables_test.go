package environment

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func TestProfileAndFileFromTheCLIsVariables(t *testing.T) {
	bed := newBed(t)
	right := bed.Read(filepath.Join(bed.Home, ".oci", "config"))
	wrong := strings.ReplaceAll(right, bed.Sim.TenancyID(), "ocid1.tenancy.oc1..other")
	secret(bed, "config", wrong)
	file := secret(bed, "cli", wrong+strings.Replace(right, "DEFAULT", "work", 1))
	bed.Setenv("OCI_CLI_CONFIG_FILE", file)
	bed.Setenv("OCI_CLI_PROFILE", "work")

	// The flag outranks the variable, and its key is refused at once.
	bed.Tfsync("export", "--profile", "DEFAULT").Want(1).WantOutput("OCI did not accept profile DEFAULT")
	if calls := bed.Sim.TotalCalls(); calls > 6 {
		t.Errorf("a wrong key was tried %d times", calls)
	}

	wantExport(bed, apiKeyID(bed), exporting(bed))
	wantInProviders(bed, `config_file_profile = "work"`)

	// The folder keeps to its profile in a shell that is set up for other work.
	bed.Setenv("OCI_CLI_PROFILE", "DEFAULT")
	bed.Setenv("OCI_CLI_REGION", ocisim.Phoenix)
	want := fmt.Sprintf("Signing in to tenancy %s, region %s, with profile work of %s\nRegions to read: %s\n",
		bed.Sim.TenancyID(), ocisim.Phoenix, file, ocisim.Ashburn)
	if status := bed.Tfsync("status").Want(0); !strings.HasPrefix(status.Stderr, want) {
		t.Errorf("want stderr to start with:\n%s\ngot:\n%s", want, status.Stderr)
	}
}

func TestKeyFromTheCLIsVariablesAlone(t *testing.T) {
	bed := newBed(t)
	bed.Setenv("OCI_CLI_TENANCY", bed.Sim.TenancyID())
	bed.Setenv("OCI_CLI_USER", bed.Sim.UserID())
	bed.Setenv("OCI_CLI_FINGERPRINT", ocisim.Fingerprint)
	bed.Setenv("OCI_CLI_KEY_CONTENT", bed.Read(keyFile(bed)))
	bed.Setenv("OCI_CLI_REGION", ocisim.Ashburn)
	bed.Unsetenv("OCI_CONFIG_FILE")
	must(t, os.RemoveAll(filepath.Join(bed.Home, ".oci")))
	wantExport(bed, apiKeyID(bed), exporting(bed))
}
