package environment

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestTofuFilesPickTofu(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny, testbed.WithTool("tofu"))
	must(t, os.Symlink(testbed.Tool(t, "terraform"), filepath.Join(bed.Home, "bin", "terraform")))
	bed.Write("backend.tf", "terraform {\n  backend \"s3\" {}\n}\n")
	bed.Write("backend.tofu", "# OpenTofu reads this in place of backend.tf.\n")
	bed.Tfsync("export", "--no-verify", "--service", "network").Want(0).WantOutput("the local backend")

	must(t, os.Rename(bed.Path("network.tf"), bed.Path("network.tofu")))
	vcn := ocisim.Find[core.Vcn](bed.Console, "main")
	bed.Console.Beside(vcn).CreateNATGateway(vcn, "out")
	bed.Tfsync("sync", "--yes").Want(0).WantOutput(`tofu plan says "No changes"`)
	if !strings.Contains(bed.Read("network.tofu"), "oci_core_nat_gateway") || bed.Files()["network.tf"] != "" {
		t.Error("the new block is not in the file that OpenTofu reads")
	}
	bed.Sh("import.sh").Want(0).WantOutput("0 imported")

	bed.Setenv("PATH", filepath.Join(bed.Home, "bin"))
	must(t, os.Remove(filepath.Join(bed.Home, "bin", "tofu")))
	bed.Tfsync("status").Want(1).WantOutput("only OpenTofu reads network.tofu")
}

func TestTerragruntUnitIsToldHowToRun(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, nil)
	const advice = "terragrunt exec --in-download-dir -- tfsync "
	bed.Write("live/unit/terragrunt.hcl", `terraform { source = "../../module" }`)
	for _, command := range []string{"export", "status", "sync", "forget", "generate", "import", "repair", "explain"} {
		bed.Tfsync(command, "live/unit").Want(1).WantOutput(advice + command)
	}
	bed.Tfsync("adopt", "new", "--from", "live").Want(1).WantOutput(advice + "adopt")
	if files := bed.Files(); len(files) != 1 {
		t.Errorf("something was written: %v", files)
	}

	t.Log("a unit with code of its own gets a note, and Terragrunt's copy gets none")
	for dir, noted := range map[string]bool{"own": true, "live/unit/.terragrunt-cache/a/b": false} {
		bed.Write(dir+"/terragrunt.hcl", "")
		bed.Write(dir+"/main.tf", "locals { a = 1 }\n")
		if result := bed.In(dir).Tfsync("explain").Want(0); strings.Contains(result.Stderr, advice) != noted {
			t.Errorf("in %s:\n%s", dir, result)
		}
	}
	copied := bed.In("live/unit/.terragrunt-cache/a/b")
	copied.Tfsync("status").Want(0)
	copied.Tfsync("sync", "--yes").Want(1).WantOutput("edits there would be lost")
}
