package bench_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oracle/oci-go-sdk/v65/identity"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// atOneThousand runs a benchmark whose result is a share, for which one size is enough.
func atOneThousand(b *testing.B, run func(m *meter)) {
	measure(b, testbed.New(b, ocisim.Generate(ocisim.Mixed, 1000, 7)), run)
}

// discoveryScript runs the provider's own export on all the compartments in its arguments at once.
// It does not retry the lists that the simulator lacks.
const discoveryScript = `
provider=$(find -L .terraform -name 'terraform-provider-oci*' -type f)
for id; do
  mkdir -p "found/$id"
  "$provider" -command=export -compartment_id="$id" -output_path="found/$id" -retry_timeout=0s \
    -services=core,identity,object_storage,file_storage,database,dns,containerengine >"found/$id.log" 2>&1 &
done
wait`

// BenchmarkScriptedRoute times the best that can be scripted without tfsync: the provider's
// own export, then import blocks. It gets tfsync's blocks and code for the second step,
// since its own code does not plan.
func BenchmarkScriptedRoute(b *testing.B) {
	atOneThousand(b, func(m *meter) {
		m.tfsync("export", 0, "export")
		m.bed = m.bed.In(b.TempDir())
		m.bed.Tfsync("export", "--no-verify", "--no-import").Want(0)

		args := []string{"-c", discoveryScript, "sh", m.bed.Sim.TenancyID()}
		for _, c := range ocisim.Where[identity.Compartment](m.bed.Console) {
			args = append(args, *c.Id)
		}
		m.peer("discovery", 0, "sh", args...)
		found := m.bed.Sh("-c", `cat found/*/*.tf | grep -c '^resource'`).Stdout
		if strings.TrimSpace(found) == "0" {
			b.Fatal("the provider's export found nothing")
		}
		m.peer("blocks", 0, m.bed.Tool, "apply", "-auto-approve", "-parallelism=64")
		m.seconds["scripted"] = m.seconds["discovery"] + m.seconds["blocks"]
		m.against("export", "scripted")
	})
}

// BenchmarkUnusedServices shows what it costs to look for all that a tenancy does not have.
func BenchmarkUnusedServices(b *testing.B) {
	atOneThousand(b, func(m *meter) {
		m.tfsync("all", 0, "export", "all", "--no-verify")
		m.tfsync("used", 0, "export", "used", "--no-verify", "--service", "identity,network,compute,storage")
		m.against("used", "all")
	})
}

// BenchmarkAttribution times status with 10 changes, with and without the audit log. It
// alternates the two and takes the median of each, since they differ by less than two runs do.
func BenchmarkAttribution(b *testing.B) {
	atOneThousand(b, func(m *meter) {
		m.bed.Tfsync("export", "--no-verify").Want(0)
		tagServers(m.bed.Console, 10)
		m.bed.Sim.ResetCalls()
		if got := strings.Count(m.bed.Tfsync("status").Want(2).Stdout, ocisim.ConsoleUser); got != 10 {
			b.Fatalf("%d of 10 changes have their actor", got)
		}
		m.metrics["searches"] = float64(m.bed.Sim.Calls()["SearchLogs"])

		const rounds = 9
		args := map[string][]string{"with": {"status"}, "without": {"status", "--no-audit"}}
		seconds := map[string][]float64{}
		for range rounds {
			for name := range args {
				start := time.Now()
				m.bed.Tfsync(args[name]...).Want(2)
				seconds[name] = append(seconds[name], time.Since(start).Seconds())
			}
		}
		for name := range args {
			slices.Sort(seconds[name])
			m.seconds[name] = seconds[name][rounds/2]
			m.metrics[name+"-s"] = m.seconds[name]
		}
		m.against("without", "with")
	})
}
