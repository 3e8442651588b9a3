package export

import (
	"testing"
	"time"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// BenchmarkPlanOfEachLayout reports the CPU time of Terraform's own plan, with
// its provider, at 1,000 resources.
func BenchmarkPlanOfEachLayout(b *testing.B) {
	bed := testbed.New(b, ocisim.Generate(ocisim.Mixed, 1000, 1))
	spent := map[string]time.Duration{"hcl": 0, "tfvars": 0}
	for layout := range spent {
		bed.In(layout).Tfsync("export", "--no-verify", "--layout", layout).Want(0)
	}
	for b.Loop() {
		for layout := range spent {
			plan := bed.In(layout).Command(bed.Tool, "plan", "-detailed-exitcode")
			bed.Run(plan).Want(0)
			spent[layout] += plan.ProcessState.UserTime() + plan.ProcessState.SystemTime()
		}
	}
	for layout, total := range spent {
		b.ReportMetric(total.Seconds()/float64(b.N), layout+"-cpu-s")
	}
	b.ReportMetric(float64(spent["tfvars"])/float64(spent["hcl"]), "tfvars/hcl")
}
