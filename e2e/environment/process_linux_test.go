package environment

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

// providersOf finds the provider processes that were started from a bed's folder.
func providersOf(bed *testbed.Bed) (pids []int) {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range lines {
		line, _ := os.ReadFile(file)
		if bytes.HasPrefix(line, []byte(bed.Dir+"/")) && bytes.Contains(line, []byte("terraform-provider-oci")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestKilledProviderIsRestarted(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small, testbed.WithoutShortcuts())
	undisturbed := undisturbedExport(bed)
	killed := 0
	kill := func() {
		for _, pid := range providersOf(bed) {
			killed++
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
	var once sync.Once
	remove := bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if call.Op == "GetSubnet" {
			once.Do(kill)
		}
		return ocisim.Pass
	})
	bed.Tfsync("export", "--no-verify").Want(0)
	remove()
	if killed != 1 {
		t.Fatalf("killed %d providers, want 1", killed)
	}
	wantSameAsUndisturbed(t, bed, undisturbed)
}

func TestResourceThatKillsTheProviderIsNamed(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Tiny, testbed.WithoutShortcuts())
	bed.Sim.Intercept(func(call ocisim.Call) ocisim.Fault {
		if pids := providersOf(bed); call.Op == "GetSubnet" && len(pids) > 0 {
			for _, pid := range pids {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		return ocisim.Pass
	})
	bed.Tfsync("export", "--no-verify", "--type", "oci_core_subnet").Want(3).
		WantOutput(`oci_core_subnet "web"`, "the provider process died")
}

// stopAtInstance runs an export that has read all but the instance, and sends it a signal.
func stopAtInstance(t *testing.T, bed *testbed.Bed, signal os.Signal) *exec.Cmd {
	t.Helper()
	defer bed.Sim.Fail("GetInstance", ocisim.Hang)()
	cmd := bed.Command("tfsync", "export", "--no-verify")
	cmd.Stderr = &strings.Builder{}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	waitFor(t, "the VCN to be read", func() bool {
		journal, _ := os.ReadFile(bed.Path(".tfsync/reads.jsonl"))
		return bytes.Contains(journal, []byte(" oci_core_vcn "))
	})
	if len(providersOf(bed)) == 0 {
		t.Fatal("no provider is running")
	}
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	waitFor(t, "the provider to end", func() bool { return len(providersOf(bed)) == 0 })
	if files := bed.Files(); len(files) > 0 {
		t.Errorf("%d files were left behind", len(files))
	}
	return cmd
}

func waitFor(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func TestStoppedExportResumes(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, ocisim.Small, testbed.WithoutShortcuts())
	undisturbed := undisturbedExport(bed)
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGKILL} {
		bed := bed.In(t.TempDir())
		cmd := stopAtInstance(t, bed, signal)
		said, _ := cmd.Stderr.(*strings.Builder)
		if signal == os.Interrupt &&
			(cmd.ProcessState.ExitCode() != 1 || !strings.Contains(said.String(), "interrupted")) {
			t.Errorf("Ctrl-C gave exit code %d and:\n%s", cmd.ProcessState.ExitCode(), said)
		}
		bed.Sim.ResetCalls()
		bed.Tfsync("export", "--no-verify").Want(0)
		if calls := bed.Sim.Calls(); calls["GetVcn"] != 0 || calls["GetInstance"] == 0 {
			t.Errorf("after %v, want the instance read and not the VCN, but the calls were %v", signal, calls)
		}
		wantSameAsUndisturbed(t, bed, undisturbed)
	}
}
