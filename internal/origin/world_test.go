package origin

import (
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// applied is a world in which each instance has an object with just an ID.
type applied struct{}

func (applied) Keys(string) []any { return nil }

func (applied) Object(site eval.Site) eval.Object {
	return eval.Object{Attributes: model.Object{"id": idOf(site.Address().String())}}
}

func idOf(address string) string {
	return fmt.Sprintf("ocid1.thing.oc1..%08x", crc32.ChecksumIEEE([]byte(address)))
}

// estate is some code as it was applied, and the goals that a test gives it.
type estate struct {
	t testing.TB
	Task
}

func newEstate(t testing.TB, files map[string]string, opts eval.Options) *estate {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(strings.TrimPrefix(text, "\n")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	code, err := eval.Load(dir, opts)
	if err != nil {
		t.Fatal(err)
	}
	e := &estate{t, Task{Code: code, World: applied{}, Schemas: schema.Embedded(), MayMove: true}}
	e.Objects = map[model.Address]eval.Object{}
	sites, unknown := eval.NewRun(code, applied{}).Instances()
	if len(unknown) > 0 {
		t.Fatalf("the instances of %v are not known", unknown)
	}
	for _, site := range sites {
		attributes := site.Config()
		attributes["id"] = idOf(site.Address().String())
		e.Objects[site.Address()] = eval.Object{Attributes: attributes, Schema: e.Schemas(site.Address().Type)}
	}
	return e
}

func (e *estate) address(text string) model.Address {
	e.t.Helper()
	addr, err := model.ParseAddress(text)
	if err != nil {
		e.t.Fatal(err)
	}
	return addr
}

// value reads HCL, in which id("address") is the ID of an object.
func (e *estate) value(text string) any {
	e.t.Helper()
	for addr := range e.Objects {
		text = strings.ReplaceAll(text, "id("+addr.String()+")", model.Quote(idOf(addr.String())))
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		e.t.Fatal(diags)
	}
	return lang.Plain(lang.Constant(&hclsyntax.Attribute{Expr: expr}), nil)
}

// set changes a value of an object, as in the console. null removes it.
func (e *estate) set(address, dotted, value string) {
	e.t.Helper()
	addr := e.address(address)
	object, exists := e.Objects[addr]
	if !exists {
		e.t.Fatalf("there is no %s", addr)
	}
	before := object.Attributes
	object.Attributes = model.P(dotted).Set(before, e.value(value))
	e.Objects[addr] = object
	i := slices.IndexFunc(e.Goals, func(g Goal) bool { return g.Address == addr })
	if i < 0 {
		i = len(e.Goals)
		e.Goals = append(e.Goals, Goal{Address: addr})
	}
	e.Goals[i].Want = model.P("id").Set(object.Attributes, nil)
	for _, d := range merge.Diff(object.Schema, before, object.Attributes) {
		e.Goals[i].Paths = append(e.Goals[i].Paths, d.Path)
	}
}

func (e *estate) remove(address string) {
	e.Goals = append(e.Goals, Goal{Action: Remove, Address: e.address(address)})
}

func (e *estate) add(resourceType, config string) {
	addr := model.Address{Type: resourceType, Name: fmt.Sprint("new", len(e.Goals))}
	want, _ := e.value(config).(model.Object)
	attributes := maps.Clone(want)
	attributes["id"] = idOf(addr.String())
	e.Objects[addr] = eval.Object{Attributes: attributes, Schema: e.Schemas(resourceType)}
	e.Goals = append(e.Goals, Goal{Action: Add, Address: addr, Want: want})
}

// describe gives a result as the changed lines of each file, then the moves and the obstacles.
func describe(r *Result) string {
	var b strings.Builder
	edits := r.Code.Edits()
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		b.WriteString(name + "\n")
		before := string(r.Code.OnDisk(name))
		diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, string(edits[name])), 0)
		for _, hunk := range diff.Hunks {
			for _, line := range hunk.Lines {
				b.WriteString(map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+"}[line.Kind] + line.Content)
			}
		}
	}
	for _, from := range model.SortedAddresses(r.Moves) {
		fmt.Fprintf(&b, "%s is now %s\n", from, r.Moves[from])
	}
	for _, addr := range model.SortedAddresses(r.Outcomes) {
		for _, obstacle := range r.Outcomes[addr].Obstacles {
			fmt.Fprintf(&b, "not %s: %s\n", strings.TrimSpace(addr.String()+" "+obstacle.Path.String()), obstacle)
		}
	}
	return b.String()
}

// example is one change, and all that is to come of it.
type example struct {
	name   string
	change func(*estate)
	want   string
}

func runExamples(t *testing.T, files map[string]string, examples []example) {
	t.Helper()
	for _, test := range examples {
		t.Run(test.name, func(t *testing.T) {
			e := newEstate(t, files, eval.Options{})
			test.change(e)
			want := strings.TrimPrefix(test.want, "\n")
			if got := describe(Follow(e.Task)); got != want {
				t.Errorf("got:\n%swant:\n%s", got, want)
			}
			batched := newSearch(&e.Task)
			batched.minBatch = 1
			if got := describe(batched.follow()); got != want {
				t.Errorf("in batches, got:\n%swant:\n%s", got, want)
			}
		})
	}
}
