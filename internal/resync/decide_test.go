package resync

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/state"
)

func recreateApp(w *world) {
	delete(w.cloud, idOf("subnet", "app"))
	w.addSubnet("app2", "app", "10.0.1.0/24")
}

// story is something that happens to an exported folder.
type story struct {
	happens func(w *world)
	// before and after are what status says around a sync.
	before, after string
	// code is a text that the code has after that sync, and state is what the address app then holds.
	code, state string
}

func consoleStories() map[string]story {
	return map[string]story{
		"nothing": {happens: func(*world) {}, state: "app"},
		"a rename": {
			happens: func(w *world) { w.inConsole("app", "display_name", "theirs") },
			before:  "changed app", code: `"theirs"`, state: "app",
		},
		"a new subnet": {
			happens: func(w *world) { w.addSubnet("web", "web", "10.0.3.0/24") },
			before:  "new web", code: `"oci_core_subnet" "web"`, state: "app",
		},
		"a deletion":   {happens: func(w *world) { delete(w.cloud, idOf("subnet", "app")) }, before: "deleted app"},
		"a recreation": {happens: recreateApp, before: "recreated app", state: "app2"},
		"two of the same name": {
			happens: func(w *world) {
				recreateApp(w)
				w.addSubnet("app3", "app", "10.0.1.0/24")
			},
			before: "ambiguous app", after: "ambiguous app", state: "app",
		},
		"one of the same name that cannot be read": {
			happens: func(w *world) {
				recreateApp(w)
				w.addSubnet("app3", "app", "10.0.1.0/24")
				w.unreadable[idOf("subnet", "app3")] = true
			},
			before: "unknown app", after: "unknown app", state: "app",
		},
		"access is lost": {
			happens: func(w *world) { w.unreadable[idOf("subnet", "app")] = true },
			before:  "unknown app", after: "unknown app", code: `"oci_core_subnet" "app"`, state: "app",
		},
		"a new subnet with a retired label": {
			happens: func(w *world) {
				w.files["moved.tf"] = []byte("moved {\n from = oci_core_subnet.web\n to = oci_core_subnet.app\n}\n")
				w.addSubnet("web", "web", "10.0.3.0/24")
			},
			before: "new root_web", state: "app",
		},
	}
}

func localStories() map[string]story {
	return map[string]story{
		"an edit": {
			happens: func(w *world) { w.inCode("\"app\"\n", "\"ours\"\n") },
			before:  "pending app", after: "pending app", code: `"ours"`, state: "app",
		},
		"an edit on both sides": {
			happens: func(w *world) {
				w.inCode("\"app\"\n", "\"ours\"\n")
				w.inConsole("app", "display_name", "theirs")
			},
			before: "conflict app", after: "conflict app", code: `"ours"`, state: "app",
		},
		"an applied edit": {happens: func(w *world) { w.applyRename("app", "ours") }, code: `"ours"`, state: "app"},
		"an applied edit, and another": {
			happens: func(w *world) {
				w.applyRename("app", "ours")
				w.inCode(`"ours"`, `"again"`)
			},
			before: "pending app", after: "pending app", code: `"again"`, state: "app",
		},
		"an applied edit that the code takes back": {
			happens: func(w *world) {
				w.applyRename("app", "ours")
				w.inCode(`"ours"`, `"app"`)
			},
			before: "conflict app", after: "conflict app", code: "\"app\"\n", state: "app",
		},
		"an applied edit that the console takes back": {
			happens: func(w *world) {
				w.applyRename("app", "ours")
				w.inConsole("app", "display_name", "app")
			},
			before: "changed app", code: "\"app\"\n", state: "app",
		},
		"a taint": {
			happens: func(w *world) { w.inState("app", func(e *state.Entry) { e.Tainted = true }) },
			before:  "pending app", after: "pending app", state: "app",
		},
		"a move that is not applied": {
			happens: func(w *world) {
				w.inCode(`"oci_core_subnet" "db"`, `"oci_core_subnet" "data"`)
				w.files["moved.tf"] = []byte("moved {\n from = oci_core_subnet.db\n to = oci_core_subnet.data\n}\n")
			},
			before: "other", state: "app",
		},
	}
}

func TestDecide(t *testing.T) {
	start := exported(t)
	stories := consoleStories()
	maps.Copy(stories, localStories())
	for name, s := range stories {
		t.Run(name, func(t *testing.T) {
			w := start.fork(t)
			s.happens(w)
			before := w.status()
			w.sync(Options{})
			held := strings.TrimPrefix(w.state.ID(subnet("app")), idOf("subnet", ""))
			if diff := cmp.Diff([]string{s.before, s.after, s.state}, []string{before, w.status(), held}); diff != "" {
				t.Error(diff)
			}
			if code := string(w.files["network.tf"]); !strings.Contains(code, s.code) {
				t.Errorf("there is no %s in\n%s", s.code, code)
			}
		})
	}
}

func TestPreferSettlesAConflict(t *testing.T) {
	start := exported(t)
	for side, want := range map[merge.Side]string{merge.Theirs: "", merge.Ours: "pending app"} {
		w := start.fork(t)
		localStories()["an applied edit that the code takes back"].happens(w)
		w.sync(Options{Prefer: side})
		if got := w.status(); got != want {
			t.Errorf("%v: status says %q", side, got)
		}
	}
}

func TestASharedStateTakesNoNewObjectBeforeTheCode(t *testing.T) {
	w := exported(t)
	w.shared = true
	w.addSubnet("web", "web", "10.0.3.0/24")
	w.sync(Options{})
	if w.state.Has(subnet("web")) || !strings.Contains(string(w.files[project.ImportsFile]), "oci_core_subnet.web") {
		t.Errorf("the state has %v, and the imports are\n%s", w.state.Addresses(), w.files[project.ImportsFile])
	}
}

func TestAnUnsafeBindingIsWithheld(t *testing.T) {
	w := exported(t)
	recreateApp(w)
	recreated := catalog.KeyOf("oci_core_subnet", region, idOf("subnet", "app2"))
	w.sync(Options{Unsafe: map[catalog.Key]string{recreated: "the plan replaces it"}})
	if got := w.state.ID(subnet("app")); got != idOf("subnet", "app") {
		t.Errorf("the state holds %s", got)
	}
}

func TestOnlyAFileInJSONSyntaxMayHoldAnOutputOfState(t *testing.T) {
	w := exported(t)
	w.must(w.state.SetOutputs(map[string]state.Output{"old": {Value: "x", Type: []byte(`"string"`)}}))
	w.files["modules.tf"] = []byte("module \"json\" {\n source = \"./json\"\n}\n")
	if got := w.status(); got != "other" {
		t.Errorf("beside module.json, status says %q of an output that the next apply removes", got)
	}
	w.files["outputs.tf.json"] = []byte(`{"output": {"old": {"value": "x"}}}`)
	if got := w.status(); got != "" {
		t.Errorf("beside a file in JSON syntax, status says %q", got)
	}
}

// busy has one change of each kind that a sync takes.
func busy(t *testing.T) *world {
	w := exported(t)
	recreateApp(w)
	w.addSubnet("web", "web", "10.0.3.0/24")
	delete(w.cloud, idOf("subnet", "db"))
	w.cloud[idOf("vcn", "hub")]["dns_label"] = "hub"
	return w
}

func TestEachChangeStandsAlone(t *testing.T) {
	start := busy(t)
	index, decision := start.decide(Options{})
	left := map[string]string{
		"hub": "deleted db, new web, recreated app",
		"db":  "changed hub, new web, recreated app",
		"web": "changed hub, deleted db, recreated app",
		"app": "changed hub, deleted db, new web",
	}
	if len(decision.Set.Changes) != len(left) {
		t.Fatalf("status says %s", start.status())
	}
	for addr, change := range decision.Set.Changes {
		one := decision.Set
		one.Changes = map[model.Address]*project.Change{addr: change}
		w := start.fork(t)
		w.commit(index.Contents, one)
		if got := w.status(); got != left[addr.Label()] {
			t.Errorf("with only %s taken, status says %q", addr, got)
		}
	}
}

func TestDecidingEditsNothing(t *testing.T) {
	w := busy(t)
	index := w.index()
	seen := w.observe(index)
	snapshot := func() []string {
		lock, err := index.Lock.Bytes()
		w.must(err)
		held, err := index.State.Bytes()
		w.must(err)
		decision, err := index.Decide(seen, Options{})
		w.must(err)
		update, err := index.Prepare(project.ChangeSet{
			Changes: decision.Set.Changes, Inputs: decision.Set.Inputs, Lock: decision.Set.Lock,
		})
		w.must(err)
		return []string{
			string(lock), string(held), string(update.Files["network.tf"]), string(update.Files[project.LockFile]),
		}
	}
	if diff := cmp.Diff(snapshot(), snapshot()); diff != "" {
		t.Error(diff)
	}
}
