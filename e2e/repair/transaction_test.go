package repair

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// These tests use terraform_data, which is built in: the transaction is the
// same for any provider, and the OCI one costs a second a run.
const dataCode = `
variable "keys" { type = set(string) }
module "child" { source = "../child" }
resource "terraform_data" "d" { for_each = var.keys }
`

// stateServer is Terraform's http backend.
type stateServer struct {
	mu            sync.Mutex
	data          []byte
	locked        bool
	refuse, lose  bool
	writeWhenLock []byte // what a racing writer stores just before the next lock
}

func (s *stateServer) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *stateServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case r.Method == http.MethodGet && s.data == nil:
		w.WriteHeader(http.StatusNotFound)
	case r.Method == http.MethodGet:
		_, _ = w.Write(s.data)
	case r.Method == "LOCK" && s.locked:
		w.WriteHeader(http.StatusLocked)
		_, _ = io.WriteString(w, `{"ID": "held-by-ana"}`)
	case r.Method == "LOCK" && s.writeWhenLock != nil:
		s.data = s.writeWhenLock
		s.writeWhenLock = nil
	case r.Method == http.MethodPost && s.refuse:
		w.WriteHeader(http.StatusForbidden)
	case r.Method == http.MethodPost && !s.lose:
		s.data, _ = io.ReadAll(r.Body)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

// dataBed returns a folder that is not initialised yet, and its http backend if it has one.
func dataBed(t *testing.T, tool, backend string) (*testbed.Bed, *stateServer) {
	bed := testbed.New(t, nil, testbed.WithTool(tool)).In("my root")
	bed.Setenv("TF_VAR_keys", `["a", "b"]`)
	bed.Write("main.tf", dataCode)
	bed.Write("../child/main.tf", "locals { unused = 1 }\n")
	switch backend {
	case "workspace":
		bed.Setenv("TF_WORKSPACE", "blue")
	case "http":
		return bed, useHTTP(bed)
	}
	return bed, nil
}

func useHTTP(bed *testbed.Bed) *stateServer {
	server := &stateServer{}
	web := httptest.NewServer(server)
	bed.T.Cleanup(web.Close)
	const settings = "terraform {\n backend \"http\" {\n address = @\n lock_address = @\n unlock_address = @\n }\n}\n"
	bed.Write("backend.tf", strings.ReplaceAll(settings, "@", model.Quote(web.URL)))
	return server
}

func find(bed *testbed.Bed) *exec.Tool {
	tool, err := exec.Find(bed.Dir, exec.Options{Path: testbed.Tool(bed.T, bed.Tool), Env: bed.Env})
	must(bed.T, err)
	return tool
}

// edit is a transaction, and the state that it is to push.
type edit struct {
	*state.Transaction
	bed    *testbed.Bed
	edited *state.State
}

// adding begins a transaction that adds one entry.
func adding(bed *testbed.Bed, key string) edit {
	bed.T.Helper()
	tx, err := state.Begin(bed.T.Context(), find(bed))
	must(bed.T, err)
	edited := tx.State.Clone()
	must(bed.T, edited.Put(state.Entry{
		Address:  model.Address{Type: "terraform_data", Name: "d", Key: key},
		Provider: state.ProviderConfig("terraform.io/builtin/terraform", ""), Attributes: model.Object{"id": key},
	}))
	return edit{Transaction: tx, bed: bed, edited: edited}
}

// push commits the edit as every command does.
func (e edit) push() (state.Receipt, error) {
	folder, err := project.Acquire(e.bed.Dir)
	must(e.bed.T, err)
	defer func() { must(e.bed.T, folder.Close()) }()
	update := &project.Update{State: e.edited, Pushes: true}
	done, err := folder.Commit(e.bed.T.Context(), update, e.Transaction)
	return *done.State, err
}

func commit(t *testing.T, e edit) state.Receipt {
	t.Helper()
	receipt, err := e.push()
	must(t, err)
	return receipt
}

func wantKeys(bed *testbed.Bed, keys ...string) {
	bed.T.Helper()
	var want string
	for _, key := range keys {
		want += `terraform_data.d["` + key + "\"]\n"
	}
	if got := bed.Terraform("state", "list").Want(0).Stdout; got != want {
		bed.T.Errorf("the state holds\n%swant\n%s", got, want)
	}
}

func TestTransaction(t *testing.T) {
	for _, name := range []string{
		"terraform local", "terraform workspace", "terraform http", "tofu workspace", "tofu http",
	} {
		t.Run(name, func(t *testing.T) {
			tool, backend, _ := strings.Cut(name, " ")
			bed, _ := dataBed(t, tool, backend)
			first := commit(t, adding(bed, "a"))
			want := map[string]string{
				"local": "local backend, workspace default", "workspace": "local backend, workspace blue",
				"http": "http backend",
			}[backend]
			if !strings.Contains(first.Backend.String(), want) {
				t.Errorf("pushed to %s", first.Backend)
			}

			tx, files := adding(bed, "b"), bed.Files()
			tx.edited.Remove(tx.State.Addresses()[0])
			edited, err := tx.edited.Bytes()
			must(t, err)
			plan, err := find(bed).Plan(t.Context(), exec.PlanOptions{State: edited})
			must(t, err)
			diff := cmp.Diff([]string{`create terraform_data.d["a"]`}, testbed.Actions(plan)) +
				cmp.Diff(files, bed.Files())
			if diff != "" {
				t.Errorf("the plan did not use the copy, or wrote: %s", diff)
			}

			receipt := commit(t, adding(bed, "b"))
			wantKeys(bed, "a", "b")
			if _, err := tx.push(); !errors.Is(err, state.ErrRaced) {
				t.Errorf("an overtaken transaction gave %v", err)
			}
			if again := commit(t, adding(bed, "b")); again.Changed != 0 || again.Backup != "" {
				t.Errorf("no change, yet %+v", again)
			}
			if info, err := os.Stat(receipt.Backup); err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("the backup: %v, %v", info, err)
			}
			bed.Terraform("state", "push", "-force", receipt.Backup).Want(0)
			wantKeys(bed, "a")
		})
	}
}

func TestTransactionFaultsOnHTTP(t *testing.T) {
	bed, server := dataBed(t, "terraform", "http")
	commit(t, adding(bed, "a"))
	racer := adding(bed, "racer").edited
	racer.Serial++
	theirs, err := racer.Bytes()
	must(t, err)

	for _, fault := range []struct {
		set  func()
		want string
	}{
		{func() { server.locked = true }, "is locked, so nothing was pushed"},
		{func() { server.refuse = true }, "the state is as it was"},
		{func() { server.lose = true }, "cannot be confirmed"},
		{func() { server.writeWhenLock = theirs }, state.ErrRaced.Error()},
	} {
		server.set(func() {
			server.locked = false
			server.refuse = false
			server.lose = false
			fault.set()
		})
		_, err := adding(bed, "b").push()
		wantError(t, err, fault.want)
	}
	commit(t, adding(bed, "b"))
	wantKeys(bed, "a", "b", "racer")
}

func TestTransactionUnderALocalLock(t *testing.T) {
	bed, _ := dataBed(t, "terraform", "local")
	commit(t, adding(bed, "a"))
	bed.Terraform("init").Want(0)

	// An apply holds the lock while it waits for an answer, which it never gets.
	holder := bed.Command("terraform", "apply", "-input=true")
	holder.Env = append(holder.Env, "TF_INPUT=1")
	answer, err := holder.StdinPipe()
	must(t, err)
	must(t, holder.Start())
	for err = os.ErrNotExist; err != nil; time.Sleep(20 * time.Millisecond) {
		_, err = os.Stat(bed.Path(".terraform.tfstate.lock.info"))
	}
	_, err = adding(bed, "b").push()
	wantError(t, err, "is locked")
	must(t, answer.Close())
	_ = holder.Wait()
	wantKeys(bed, "a")
}

func TestOneObjectNeverGetsTwoAddresses(t *testing.T) {
	bed, _ := dataBed(t, "terraform", "local")
	tx := adding(bed, "a")
	for _, name := range []string{"one", "two"} {
		must(t, tx.edited.Put(state.Entry{
			Address: model.Address{Type: "oci_core_vcn", Name: name}, Provider: "p",
			Attributes: model.Object{"id": "ocid1.vcn.1"},
		}))
	}
	_, err := tx.push()
	wantError(t, err, "oci_core_vcn.one and oci_core_vcn.two would both hold")
}

func TestTerraformFailuresNameTheFix(t *testing.T) {
	bed, _ := dataBed(t, "terraform", "local")
	bed.Unsetenv("TF_VAR_keys")
	_, err := find(bed).Plan(t.Context(), exec.PlanOptions{})
	wantError(t, err, "main.tf:2: No value for required variable")

	bed.Write("main.tf",
		"terraform {\n required_providers {\n oci = { source = \"oracle/oci\", version = \"0.0.1\" }\n }\n}\n")
	wantError(t, find(bed).Init(t.Context()), "Run `terraform init` in "+bed.Dir)

	_, err = exec.Find(bed.Dir, exec.Options{Path: bed.Path("none")})
	wantError(t, err, "pass --terraform")

	standIn := func(script string) *exec.Tool {
		must(t, os.WriteFile(bed.Path("tool"), []byte("#!/bin/sh\n"+script), 0o700))
		tool, err := exec.Find(bed.Dir, exec.Options{Path: bed.Path("tool")})
		must(t, err)
		return tool
	}
	wantError(t, standIn(`echo '{"terraform_version": "1.5.6"}'`).Init(t.Context()),
		"is version 1.5.6, and tfsync needs 1.5.7")

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for err := os.ErrNotExist; err != nil; time.Sleep(10 * time.Millisecond) {
			_, err = os.Stat(bed.Path("started"))
		}
		cancel()
	}()
	err = standIn("trap 'echo clean >stopped; exit 1' INT\n: >started\nwhile :; do sleep 0.05; done").Init(ctx)
	if !errors.Is(err, context.Canceled) || bed.Read("stopped") != "clean\n" {
		t.Errorf("an interrupted command gave %v", err)
	}
}

func TestEncryptedStateIsRefused(t *testing.T) {
	bed, _ := dataBed(t, "tofu", "local")
	bed.Write("main.tf", `terraform {
  encryption {
    key_provider "pbkdf2" "k" { passphrase = "a passphrase for one test" }
    method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
    state { method = method.aes_gcm.m }
  }
}
resource "terraform_data" "d" {}
`)
	bed.Terraform("apply", "-auto-approve").Want(0)
	if _, err := state.Begin(t.Context(), find(bed)); !errors.Is(err, state.ErrEncrypted) {
		t.Errorf("got %v", err)
	}
}
