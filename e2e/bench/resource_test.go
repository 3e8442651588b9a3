package bench_test

import (
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// BenchmarkOneResource counts the calls of --resource, with its closing plan,
// beside those of a whole export without one.
func BenchmarkOneResource(b *testing.B) {
	for _, shape := range []ocisim.Shape{ocisim.Mixed, ocisim.OneCompartment, ocisim.ManyCompartments} {
		b.Run(string(shape), func(b *testing.B) {
			eachSize(b, shape, func(m *meter, size int) {
				bed := m.bed
				bed.Sim.SetFaults(ocisim.Faults{})
				calls := func(name string, args ...string) int {
					bed.Sim.ResetCalls()
					bed.Tfsync(append([]string{"export", name}, args...)...).Want(0)
					m.metrics[name+"-calls"] = float64(bed.Sim.TotalCalls())
					return bed.Sim.TotalCalls()
				}
				vcn := calls("vcn", "--resource", *ocisim.Where[core.Vcn](bed.Console)[0].DisplayName)
				server := calls("server", "--resource", *ocisim.Where[core.Instance](bed.Console)[0].DisplayName)
				whole := calls("whole", append(withoutRateLimited(), "--no-verify")...)
				if size >= 10000 && 10*max(vcn, server) > whole {
					m.b.Errorf("--resource made %d and %d calls, and the whole export %d", vcn, server, whole)
				}
			})
		})
	}
}
