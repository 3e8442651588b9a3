package sync

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
)

var benchSize = flag.Int("resources", 1000, "the size of the benchmark's tenancy")

// BenchmarkResync times status and sync beside a refresh of the same folder,
// with ten console changes and 80 ms a call.
func BenchmarkResync(b *testing.B) {
	for _, layout := range []string{"hcl", "tfvars"} {
		b.Run(layout, func(b *testing.B) {
			f := exported(b, ocisim.Generate(ocisim.Mixed, *benchSize, 1), "terraform", "--layout", layout)
			f.Sim.SetFaults(ocisim.Faults{Latency: 80 * time.Millisecond})
			spent, round := map[string]float64{}, 0
			timed := func(name string, step func()) {
				start := time.Now()
				step()
				spent[name] += time.Since(start).Seconds()
			}
			for b.Loop() {
				round++
				changed := tagSome(f.Console, 10, fmt.Sprint(round))
				timed("refresh", func() { f.Terraform("plan", "-refresh-only").Want(0) })
				timed("status", func() {
					if found := f.run(2, "status"); len(found) != changed {
						b.Fatalf("status found %d of %d changes", len(found), changed)
					}
				})
				timed("sync", func() { f.run(0, "sync", "--yes") })
			}
			for name, seconds := range spent {
				b.ReportMetric(seconds/float64(round), name+"-s")
			}
			b.ReportMetric(spent["status"]/spent["refresh"], "status/refresh")
			b.ReportMetric(spent["sync"]/spent["refresh"], "sync/refresh")
		})
	}
}

// tagSome tags up to n servers and subnets, and returns how many.
func tagSome(c ocisim.Console, n int, value string) (done int) {
	servers, subnets := ocisim.Where[core.Instance](c), ocisim.Where[core.Subnet](c)
	for _, server := range servers[:min(n/2, len(servers))] {
		server.FreeformTags, done = map[string]string{"round": value}, done+1
		c.Save(server)
	}
	for _, subnet := range subnets[:min(n-done, len(subnets))] {
		subnet.FreeformTags, done = map[string]string{"round": value}, done+1
		c.Save(subnet)
	}
	return done
}
