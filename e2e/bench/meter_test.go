package bench_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tfsync/tfsync/internal/testbed"
)

// meter runs commands and keeps their figures.
type meter struct {
	b       *testing.B
	bed     *testbed.Bed
	seconds map[string]float64
	// metrics are by unit.
	metrics map[string]float64
}

func newMeter(b *testing.B, bed *testbed.Bed) *meter {
	return &meter{b: b, bed: bed, seconds: map[string]float64{}, metrics: map[string]float64{}}
}

func (m *meter) report() {
	m.b.ReportMetric(0, "ns/op")
	for unit, value := range m.metrics {
		m.b.ReportMetric(value, unit)
	}
}

// against reports the times of some commands as shares of another's, if that was run.
func (m *meter) against(unit string, names ...string) {
	for _, name := range names {
		if m.seconds[unit] > 0 && m.seconds[name] > 0 {
			m.metrics[name+"/"+unit] = m.seconds[name] / m.seconds[unit]
		}
	}
}

func (m *meter) tfsync(name string, code int, args ...string) {
	m.b.Helper()
	peak := m.run(name, code, m.bed.Command("tfsync", args...))
	m.metrics[name+"-MiB"] = float64(peak.withoutTerraform >> 20)
	if peak.all > peak.withoutTerraform {
		m.metrics[name+"-with-terraform-MiB"] = float64(peak.all >> 20)
	}
}

// plan times one `terraform plan` that finds no change, up to the size of -peers.
func (m *meter) plan(size int) {
	m.b.Helper()
	if size <= *peers {
		m.peer("plan", 0, m.bed.Tool, "plan", "-detailed-exitcode")
	}
}

// peer runs a program as its users would, without the test bed's trimmed provider.
func (m *meter) peer(name string, code int, program string, args ...string) {
	m.b.Helper()
	cmd := m.bed.Command(program, args...)
	cmd.Env = slices.Clone(m.bed.Env)
	m.metrics[name+"-MiB"] = float64(m.run(name, code, cmd).all >> 20)
}

// run notes a command's time, CPU time and API calls, and returns its peak of memory.
func (m *meter) run(name string, code int, cmd *exec.Cmd) (peak memory) {
	m.b.Helper()
	m.bed.Sim.ResetCalls()
	var output strings.Builder
	cmd.Stdout = &output
	cmd.Stderr = &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		m.b.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for running := true; running; {
		select {
		case <-ended:
			running = false
		case <-time.After(250 * time.Millisecond):
			now := memoryOf(strconv.Itoa(cmd.Process.Pid))
			peak.all = max(peak.all, now.all)
			peak.withoutTerraform = max(peak.withoutTerraform, now.withoutTerraform)
		}
	}
	m.seconds[name] = time.Since(start).Seconds()
	if got := cmd.ProcessState.ExitCode(); got != code {
		m.b.Fatalf("%s ended with exit code %d, not %d:\n%.3000s", name, got, code, &output)
	}
	m.metrics[name+"-s"] = m.seconds[name]
	m.metrics[name+"-cpu-s"] = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	if calls := m.bed.Sim.TotalCalls(); calls > 0 {
		m.metrics[name+"-calls"] = float64(calls)
	}
	return peak
}

// memory is the resident bytes of a process and all below it.
type memory struct {
	all int
	// withoutTerraform leaves out each run of Terraform or OpenTofu, with the providers that it starts.
	withoutTerraform int
}

type process struct {
	name   string
	parent string
	bytes  int
}

// memoryOf is zero where there is no /proc.
func memoryOf(root string) (total memory) {
	running := processes()
	for pid, p := range running {
		inTerraform := false
		for pid != "" && pid != root {
			name := running[pid].name
			inTerraform = inTerraform || name == "terraform" || name == "tofu"
			pid = running[pid].parent
		}
		if pid != root {
			continue
		}
		total.all += p.bytes
		if !inTerraform {
			total.withoutTerraform += p.bytes
		}
	}
	return total
}

func processes() map[string]process {
	// These count from the field after the program's name, which is in brackets. See proc_pid_stat(5).
	const parentField, pagesField = 1, 21
	running := map[string]process{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is valid
	for _, file := range files {
		content, _ := os.ReadFile(file) // the process may have ended
		_, rest, _ := strings.Cut(string(content), "(")
		name, rest, _ := strings.Cut(rest, ") ")
		fields := strings.Fields(rest)
		if len(fields) > pagesField {
			pages, _ := strconv.Atoi(fields[pagesField])
			running[filepath.Base(filepath.Dir(file))] = process{name, fields[parentField], pages * os.Getpagesize()}
		}
	}
	return running
}
