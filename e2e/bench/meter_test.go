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
	metrics []func()
}

func (m *meter) note(value float64, unit string) {
	m.metrics = append(m.metrics, func() { m.b.ReportMetric(value, unit) })
}

func (m *meter) report() {
	m.b.ReportMetric(0, "ns/op")
	for _, metric := range m.metrics {
		metric()
	}
}

func (m *meter) ratio(a, b string) {
	if m.seconds[b] > 0 {
		m.note(m.seconds[a]/m.seconds[b], a+"/"+b)
	}
}

func (m *meter) tfsync(name string, code int, args ...string) {
	m.run(name, code, m.bed.Command("tfsync", args...))
}

func (m *meter) terraform(name string, code int, args ...string) {
	m.peer(name, code, m.bed.Tool, args...)
}

// peer runs a program as its users would, without the test bed's trimmed provider.
func (m *meter) peer(name string, code int, program string, args ...string) {
	cmd := m.bed.Command(program, args...)
	cmd.Env = slices.Clone(m.bed.Env)
	m.run(name, code, cmd)
}

func (m *meter) run(name string, code int, cmd *exec.Cmd) {
	m.b.Helper()
	m.bed.Sim.ResetCalls()
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		m.b.Fatal(err)
	}
	ended, peak := make(chan error), 0
	go func() { ended <- cmd.Wait() }()
	for running := true; running; {
		select {
		case <-ended:
			running = false
		case <-time.After(250 * time.Millisecond):
			peak = max(peak, resident(strconv.Itoa(cmd.Process.Pid)))
		}
	}
	m.seconds[name] = time.Since(start).Seconds()
	if got := cmd.ProcessState.ExitCode(); got != code {
		m.b.Fatalf("%s ended with exit code %d, not %d:\n%.3000s", name, got, code, &output)
	}
	m.note(m.seconds[name], name+"-s")
	m.note(float64(peak>>20), name+"-MiB")
	if calls := m.bed.Sim.TotalCalls(); calls > 0 {
		m.note(float64(calls), name+"-calls")
	}
}

// resident is the memory of a process and all below it, where /proc tells.
func resident(root string) (bytes int) {
	parents, pages := map[string]string{}, map[string]int{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file)
		// The fields follow the program's name, which is in brackets.
		if fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:])); len(fields) > 21 {
			pid := filepath.Base(filepath.Dir(file))
			parents[pid] = fields[1]
			pages[pid], _ = strconv.Atoi(fields[21])
		}
	}
	for pid, n := range pages {
		for pid != "" && pid != root {
			pid = parents[pid]
		}
		if pid == root {
			bytes += n * os.Getpagesize()
		}
	}
	return bytes
}
