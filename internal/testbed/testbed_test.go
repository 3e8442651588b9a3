package testbed_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) {
	testbed.Main(m, func() int {
		fmt.Println("arguments:", os.Args[1:])
		return 3
	})
}

func TestBinaryRunsAsTfsync(t *testing.T) {
	bed := testbed.New(t, nil)
	bed.Tfsync("export", "out").Want(3).WantOutput("arguments: [export out]")
	bed.Sh("-c", "tfsync status").Want(3).WantOutput("arguments: [status]")
}

const providers = `
terraform {
  required_providers {
    oci = { source = "oracle/oci" }
  }
}
`

func TestPlanSeesConsoleEdit(t *testing.T) {
	for _, tool := range []string{"terraform", "tofu"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, ocisim.Tiny, testbed.WithTool(tool))
			vcn := ocisim.Find[core.Vcn](bed.Console, "main")
			bed.Write("main.tf", providers+fmt.Sprintf(`
resource "oci_core_vcn" "main" {
  compartment_id = %q
  display_name   = "main"
}
`, *vcn.CompartmentId))
			bed.Init()
			bed.Terraform("import", "oci_core_vcn.main", *vcn.Id).Want(0)
			bed.WantEmptyPlan()

			vcn.DisplayName = new("renamed")
			bed.Console.Save(vcn)
			bed.WantPlan("update oci_core_vcn.main")
		})
	}
}
