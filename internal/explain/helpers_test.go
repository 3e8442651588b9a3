package explain

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

var unknown = model.Opaque{}

// planBuilder writes plans by hand, for decisions that need no Terraform.
type planBuilder struct{ *tfjson.Plan }

func newPlan() planBuilder { return planBuilder{&tfjson.Plan{FormatVersion: "1.2"}} }

func resourceChange(address string, before, edits model.Object, actions ...tfjson.Action) *tfjson.ResourceChange {
	addr, err := model.ParseAddress(strings.Replace(address, "data.oci", "oci", 1))
	if err != nil {
		panic(err)
	}
	c := &tfjson.ResourceChange{
		Address: address, ModuleAddress: addr.Module, Mode: tfjson.ManagedResourceMode,
		Type: addr.Type, Name: addr.Name, Index: addr.Key,
		Change: &tfjson.Change{Actions: actions},
	}
	if strings.Contains(address, "data.oci") {
		c.Mode = tfjson.DataResourceMode
	}
	after := model.Object{}
	maps.Copy(after, before)
	maps.Copy(after, edits)
	if before != nil {
		c.Change.Before = before
	}
	if !c.Change.Actions.Delete() {
		c.Change.AfterUnknown = model.Object{}
		if unknownAt(after, nil) {
			c.Change.AfterUnknown = model.Map(after, func(_ model.Path, leaf any) any { return model.IsOpaque(leaf) })
		}
		c.Change.After = model.Map(after, func(_ model.Path, leaf any) any {
			if model.IsOpaque(leaf) {
				return nil
			}
			return leaf
		})
	}
	return c
}

func (p planBuilder) add(address string, before, edits model.Object, actions ...tfjson.Action) planBuilder {
	p.ResourceChanges = append(p.ResourceChanges, resourceChange(address, before, edits, actions...))
	return p
}

func (p planBuilder) last() *tfjson.ResourceChange {
	return p.ResourceChanges[len(p.ResourceChanges)-1]
}

func (p planBuilder) keep(address string, live model.Object) planBuilder {
	return p.add(address, live, nil, tfjson.ActionNoop)
}

func (p planBuilder) update(address string, live, edits model.Object) planBuilder {
	return p.add(address, live, edits, tfjson.ActionUpdate)
}

func (p planBuilder) create(address string, values model.Object) planBuilder {
	return p.add(address, nil, model.P("id").Set(values, unknown), tfjson.ActionCreate)
}

func (p planBuilder) destroy(address string, live model.Object, why tfjson.ActionReason) planBuilder {
	p.add(address, live, nil, tfjson.ActionDelete).last().ActionReason = why
	return p
}

func (p planBuilder) replace(address string, live, edits model.Object, paths ...string) planBuilder {
	c := p.add(address, live, model.P("id").Set(edits, unknown), tfjson.ActionDelete, tfjson.ActionCreate).last()
	for _, path := range paths {
		c.Change.ReplacePaths = append(c.Change.ReplacePaths, []any(model.P(path)))
	}
	return p
}

func (p planBuilder) deferred(address, result string) planBuilder {
	return p.add(address, nil, model.Object{result: unknown}, tfjson.ActionRead)
}

// read adds a data source that was read at plan time.
func (p planBuilder) read(address string, values model.Object) planBuilder {
	return p.add(address, values, nil, tfjson.ActionNoop)
}

// was says what state held for the last resource before the refresh.
func (p planBuilder) was(old model.Object) planBuilder {
	live, _ := p.last().Change.Before.(model.Object)
	stale := maps.Clone(live)
	maps.Copy(stale, old)
	p.ResourceDrift = append(p.ResourceDrift, resourceChange(p.last().Address, stale, live, tfjson.ActionUpdate))
	return p
}

func write(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t testing.TB, files map[string]string) *Code { return loadDir(t, write(t, files)) }

func loadDir(t testing.TB, dir string) *Code {
	t.Helper()
	code, err := Load(dir, eval.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func explainMain(t testing.TB, main string, p planBuilder) *Report {
	t.Helper()
	return analyze(t, Input{Plan: p.Plan, Code: load(t, map[string]string{"main.tf": main}), Schema: schema.Embedded()})
}

func text(report *Report) string {
	var b strings.Builder
	_ = report.Write(&b)
	return b.String()
}

func only(t testing.TB, report *Report, kind Kind) *Finding {
	t.Helper()
	if len(report.Findings) != 1 || report.Findings[0].Kind != kind {
		t.Fatalf("want one %s finding, got:\n%.3000s", kind, text(report))
	}
	return report.Findings[0]
}

func none(t testing.TB, report *Report) {
	t.Helper()
	if len(report.Findings) > 0 {
		t.Errorf("want no finding, got:\n%s", text(report))
	}
}

func wantIn(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

// patched explains a plan, has git apply the patch, and returns one file.
func patched(t *testing.T, dir string, p planBuilder, name string) string {
	t.Helper()
	patch, base := Patch(dir, analyze(t, Input{Plan: p.Plan, Code: loadDir(t, dir), Schema: schema.Embedded()}))
	git := exec.CommandContext(t.Context(), "git", "-c", "core.autocrlf=false", "apply", "-")
	git.Dir = base
	git.Stdin = bytes.NewReader(patch)
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s\n%s", err, out, patch)
	}
	loadDir(t, dir)
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
