// Package bench_test times each command with its default flags, in one run with
// `terraform plan`, against a simulated tenancy that takes 80 ms to answer.
package bench_test

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

var (
	sizes = flag.String("sizes", "100,1000", "numbers of resources")
	peers = flag.Int("peers", 10000, "the largest size at which to run a plain terraform plan")
)

const latency = 80 * time.Millisecond

// eachSize runs a benchmark on a fresh tenancy of each size.
func eachSize(b *testing.B, shape ocisim.Shape, run func(m *meter, size int)) {
	generated := func(b *testing.B, size int) *testbed.Bed { return testbed.New(b, ocisim.Generate(shape, size, 7)) }
	eachBed(b, generated, run)
}

func eachBed(b *testing.B, newBed func(b *testing.B, size int) *testbed.Bed, run func(m *meter, size int)) {
	for text := range strings.SplitSeq(*sizes, ",") {
		size, err := strconv.Atoi(text)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(text, func(b *testing.B) {
			measure(b, newBed(b, size), func(m *meter) { run(m, size) })
		})
	}
}

// measure needs -benchtime 1x, since a run changes its tenancy.
func measure(b *testing.B, bed *testbed.Bed, run func(m *meter)) {
	bed.Sim.SetFaults(ocisim.Faults{Latency: latency})
	m := newMeter(b, bed)
	run(m)
	m.report()
}

// BenchmarkDaily times the commands that keep a folder in agreement with its tenancy.
func BenchmarkDaily(b *testing.B) {
	for _, layout := range []string{"hcl", "tfvars"} {
		b.Run(layout, func(b *testing.B) {
			eachSize(b, ocisim.Mixed, func(m *meter, size int) {
				m.tfsync("export-no-verify", 0, "export", m.b.TempDir(), "--no-verify", "--layout", layout)
				m.tfsync("export", 0, "export", "--layout", layout)
				m.plan(size)
				m.tfsync("explain", 0, "explain")
				m.tfsync("repair", 0, "repair", "--yes")
				tagServers(m.bed.Console, 10)
				m.tfsync("status", 2, "status")
				m.tfsync("sync", 0, "sync", "--yes")
				m.against("plan", "export-no-verify", "export", "explain", "repair", "status", "sync")
			})
		})
	}
}

// BenchmarkLongTail is BenchmarkDaily with a further object that the provider lists for every ten resources.
func BenchmarkLongTail(b *testing.B) {
	eachSize(b, ocisim.Mixed, func(m *meter, size int) {
		volumes := ocisim.Where[core.Volume](m.bed.Console)
		for i := range size / 10 {
			volume := volumes[i%len(volumes)]
			ocisim.Add(m.bed.Console.Beside(volume), &core.VolumeGroup{
				DisplayName: new(fmt.Sprint("group-", i)), AvailabilityDomain: volume.AvailabilityDomain,
				SourceDetails: core.VolumeGroupSourceFromVolumesDetails{VolumeIds: []string{}},
			})
		}
		m.tfsync("export", 0, "export")
		m.plan(size)
		tagServers(m.bed.Console, 10)
		m.tfsync("status", 2, "status")
		m.tfsync("sync", 0, "sync", "--yes")
		m.against("plan", "export", "status", "sync")
	})
}

// BenchmarkOccasional times each of the other commands.
func BenchmarkOccasional(b *testing.B) {
	eachSize(b, ocisim.Mixed, func(m *meter, _ int) {
		vcn := *ocisim.Where[core.Vcn](m.bed.Console)[0].DisplayName
		m.tfsync("export-dry-run", 0, "export", "out", "--dry-run")
		m.tfsync("export-resource", 0, "export", "application", "--resource", vcn)
		m.bed.Tfsync("export", "out", "--no-verify").Want(0)
		m.tfsync("validate", 0, "validate", "out")
		m.tfsync("generate", 0, "generate", "out")
		m.tfsync("copy", 0, "copy", "standby", "--from", "out", "--region", "us-phoenix-1")

		folder := m.bed.In("out")
		m.tfsync("forget", 0, "forget", "out", "--address", firstAddress(folder, "oci_objectstorage_bucket"))
		folder.Terraform("state", "rm", firstAddress(folder, "oci_core_subnet")).Want(0)
		m.tfsync("import", 0, "import", "out")
		m.tfsync("adopt", 0, "adopt", "adopted", "--from", "out/terraform.tfstate")
		// This comes last, since every later plan would show its move.
		server := firstAddress(folder, "oci_core_instance")
		m.tfsync("rename", 0, "rename", "out", "--address", server, "--to", "bastion")
	})
}

func firstAddress(bed *testbed.Bed, resourceType string) string {
	_, rest, _ := strings.Cut(bed.Terraform("state", "list").Want(0).Stdout, "\n"+resourceType+".")
	name, _, _ := strings.Cut(rest, "\n")
	return resourceType + "." + name
}

// withoutRateLimited are the flags that leave out the services whose published limits would
// be all that is measured where there are many compartments.
func withoutRateLimited() []string { return []string{"--exclude", "oci_ons_*", "--exclude", "kms"} }

// BenchmarkEmptyCompartments times a tenancy in which nearly every list finds nothing.
func BenchmarkEmptyCompartments(b *testing.B) {
	const compartments, resources = 200, 100
	bed := testbed.New(b, ocisim.Generate(ocisim.Mixed, resources, 7))
	for i := range compartments {
		bed.Console.Compartment(fmt.Sprint("empty-", i), "Nothing is in it")
	}
	bed.Tfsync("export", "--no-verify").Want(0)
	measure(b, bed, func(m *meter) {
		m.plan(resources)
		m.tfsync("status", 0, "status")
		m.tfsync("status-quick", 0, "status", "--quick")
		tagServers(bed.Console, 10)
		m.tfsync("sync-quick", 0, "sync", "--quick", "--yes")
		m.against("plan", "status", "status-quick", "sync-quick")
	})
}

// BenchmarkShapes looks for a tenancy on which the cost is not linear.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range ocisim.Shapes()[1:] {
		b.Run(string(shape), func(b *testing.B) {
			eachSize(b, shape, func(m *meter, _ int) {
				// A plan of 10,000 rules of one NSG would take hours, whoever runs it.
				export := []string{"export", "--no-verify"}
				if shape == ocisim.ManyCompartments {
					export = append(export, withoutRateLimited()...)
				}
				m.tfsync("export-no-verify", 0, export...)
				m.tfsync("status", 0, "status")
			})
		})
	}
}

// BenchmarkStart times the commands that should answer at once.
func BenchmarkStart(b *testing.B) {
	bed := testbed.New(b, nil)
	for _, arg := range []string{"--help", "--version", "types"} {
		b.Run(arg, func(b *testing.B) {
			for b.Loop() {
				bed.Tfsync(arg).Want(0)
			}
		})
	}
}

// tagServers tags some servers, as a console user would.
func tagServers(c ocisim.Console, count int) {
	for _, server := range ocisim.Where[core.Instance](c)[:count] {
		server.FreeformTags = map[string]string{"changed": "in the console"}
		c.Save(server)
	}
}
