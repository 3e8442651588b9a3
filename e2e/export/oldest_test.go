package export

import (
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// The other tests run the newest releases.
func TestOldestSupportedReleases(t *testing.T) {
	t.Parallel()
	for tool, layout := range map[string]string{"terraform-oldest": "tfvars", "tofu-oldest": "hcl"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			binary := testbed.Tool(t, tool)
			bed := testbed.New(t, ocisim.Small)
			bed.Tfsync("export", "--terraform", binary, "--layout", layout).Want(0).WantOutput("No changes")
			bed.Console.Recreate(ocisim.Find[core.Instance](bed.Console, "web-1"), func(*ocisim.Server) {})
			bed.Tfsync("sync", "--terraform", binary, "--yes").Want(0).WantOutput("recreated", "No changes")
		})
	}
}
