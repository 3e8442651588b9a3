package provider

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// lastValue is the one that a process gets.
func lastValue(env []string, name string) (value string) {
	for _, entry := range env {
		if text, found := strings.CutPrefix(entry, name+"="); found {
			value = text
		}
	}
	return value
}

const servicesVariable = "OCI_DEVELOPER_TOOL_CONFIGURATION_FILE_PATH"

func TestCommandHasOnlyTheGivenEnvironment(t *testing.T) {
	t.Setenv("OCI_REGION", "inherited")
	cmd, err := command(Config{Binary: "provider", Env: []string{"GOGC=50", "TF_LOG_SDK=trace"}}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"GOGC":                 "50",
		"HTTP_REQUEST_TIMEOUT": "60s",
		"TF_LOG_SDK":           "off",
		"OCI_REGION":           "",
		servicesVariable:       "",
	} {
		if got := lastValue(cmd.Environ(), name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestCommandListsTheServicesToLoad(t *testing.T) {
	config := Config{Binary: "provider", Env: []string{servicesVariable + "=the user's"}, Services: []string{"core"}}
	cmd, err := command(config, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(lastValue(cmd.Env, servicesVariable))
	if want := `{"services":["workrequests","core"]}`; err != nil || string(content) != want {
		t.Errorf("got %s, %v, want %s", content, err, want)
	}
}

func TestCrashLogKeepsOnlyTheCause(t *testing.T) {
	const request = `[DEBUG] {"adminPassword": "Tr0ub4dor"}`
	for _, c := range []struct {
		line, want string
		isPanic    bool
	}{
		{"goroutine 1 [running]:", "", false},
		{"panic: index out of range", " (panic: index out of range)", true},
		{"fatal error: out of memory", " (fatal error: out of memory)", false},
		{"panic: " + strings.Repeat("x", 500), " (panic: " + strings.Repeat("x", 193) + ")", true},
	} {
		var log crashLog
		for _, line := range []string{request, c.line, "\n", request} {
			if n, err := log.Write([]byte(line)); n != len(line) || err != nil {
				t.Fatal(n, err)
			}
		}
		err := log.explain(errDied)
		if err.Error() != errDied.Error()+c.want || !errors.Is(err, errDied) || errors.Is(err, ErrPanic) != c.isPanic {
			t.Errorf("%.30s: got %v", c.line, err)
		}
	}
}

func TestAFailedStartFailsEveryCallAndLeavesNoFiles(t *testing.T) {
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	client := New(Config{Binary: filepath.Join(scratch, "absent"), Services: []string{"core"}})
	defer client.Close()
	_, first := client.Schemas(t.Context())
	_, second := client.Read(t.Context(), Instance{Schema: thing()})
	for _, err := range []error{first, second} {
		if _, failed := errors.AsType[StartError](err); !failed || !errors.Is(err, os.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestAClosedClientStartsNothing(t *testing.T) {
	client := New(Config{Binary: "absent"})
	client.Close()
	if _, err := client.Schemas(t.Context()); err == nil || !strings.Contains(err.Error(), "closed") {
		t.Errorf("got %v", err)
	}
}
