package resync

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/choose"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
)

// withLinks adds a route table that the subnet db uses, and an attached volume.
func withLinks(w *world) {
	w.cloud[idOf("route_table", "private")] = model.Object{"display_name": "private", "vcn_id": idOf("vcn", "hub")}
	w.inConsole("db", "route_table_id", idOf("route_table", "private"))
	w.addVolume("data")
}

func (w *world) addVolume(name string) {
	w.cloud[idOf("volume", name)] = model.Object{
		"display_name": name, "availability_domain": "one", "size_in_gbs": "50",
	}
	w.cloud[idOf("volume_attachment", name)] = model.Object{
		"display_name":    name + "-disk",
		"attachment_type": "iscsi",
		"instance_id":     idOf("instance", "of"+name),
		"volume_id":       idOf("volume", name),
	}
}

func (w *world) deleteVolume(name string) {
	delete(w.cloud, idOf("volume", name))
	delete(w.cloud, idOf("volume_attachment", name))
}

// choosing syncs with verdicts by label, and takes what is left. It returns the notes of the findings.
func (w *world) choosing(opts Options, answers map[string]choose.Verdict) (notes string) {
	_, offer := w.decide(opts)
	review := choose.NewReview(offer.Set.Findings(), offer.Needs)
	for _, finding := range offer.Set.Findings() {
		if verdict, answered := answers[finding.Address.Label()]; answered {
			review.Answer(verdict, finding.Address)
		}
	}
	opts.Verdicts = choose.VerdictsOf(review.Choices())
	index, decision := w.decide(opts)
	w.commit(index.Contents, decision.Set)
	for _, finding := range decision.Set.Findings() {
		notes += finding.Note + "\n"
	}
	return notes
}

// choiceStory is a change, and what a verdict on one address leads to.
type choiceStory struct {
	happens func(w *world)
	on      string
	// after is what status then says, note a text of the sync's notes, and written what the code gains.
	after, note, written string
}

func skipStories() map[string]choiceStory {
	return map[string]choiceStory{
		"an edit": {
			happens: func(w *world) { w.inConsole("app", "display_name", "theirs") },
			on:      "app", after: "changed app", note: choose.NoteSkipped,
		},
		"a recreation": {happens: recreateApp, on: "app", after: "recreated app"},
		"a new parent": {
			happens: func(w *world) { w.addVolume("logs") },
			on:      "logs", after: "new logs, new logs_disk",
		},
		"a deletion with its link": {
			happens: func(w *world) { w.deleteVolume("data") },
			on:      "data", after: "deleted data, deleted data_disk",
		},
		"the edit that frees what was deleted": {
			happens: deleteRouteTable,
			on:      "db", after: "changed db, deleted private",
		},
		"a recreation that another resource follows unseen": {
			happens: recreateRouteTable,
			on:      "private", after: "recreated private",
		},
	}
}

func rejectStories() map[string]choiceStory {
	return map[string]choiceStory{
		"an edit": {
			happens: func(w *world) { w.inConsole("app", "display_name", "theirs") },
			on:      "app", after: "pending app", note: choose.NoteUndone,
		},
		"an edit that a refresh has stored, after the code dropped the argument": {
			happens: func(w *world) {
				w.files["network.tf"] = dropLine(w.files["network.tf"], `= "app"`)
				w.inConsole("app", "display_name", "theirs")
				w.refresh("app")
			},
			on: "app", after: "pending app", written: `= "app"`,
		},
		"a first tag": {
			happens: func(w *world) { w.inConsole("app", "freeform_tags", model.Object{"by": "hand"}) },
			on:      "app", after: "pending app", written: "freeform_tags = {}",
		},
		"a recreation whose link has another name": {
			happens: func(w *world) {
				w.addVolume("data2")
				tagged := model.P("freeform_tags").Set(w.cloud[idOf("volume", "data")], model.Object{"a": "b"})
				w.cloud[idOf("volume", "data2")] = tagged
				w.cloud[idOf("volume_attachment", "data2")]["instance_id"] = idOf("instance", "ofdata")
				w.deleteVolume("data")
			},
			on: "data", after: "pending data", note: choose.NoteBoundAnyway,
		},
		"a volume that has grown": {
			happens: func(w *world) {
				w.cloud[idOf("volume", "data")] = model.P("size_in_gbs").Set(w.cloud[idOf("volume", "data")], "100")
			},
			on: "data", after: "changed data", note: "OCI refuses to shrink a volume",
		},
		"a value that code cannot unset": {
			happens: func(w *world) { w.inConsole("app", "ipv6cidr_block", "fd00::/64") },
			on:      "app", after: "changed app", note: noteIrreversible,
		},
		"a deletion with its link": {
			happens: func(w *world) { w.deleteVolume("data") },
			on:      "data", after: "pending data, pending data_disk", note: choose.NoteRestored,
		},
		"the edit that frees what was deleted": {
			happens: func(w *world) {
				delete(w.cloud, idOf("route_table", "private"))
				w.inConsole("db", "route_table_id", idOf("routetable", "outside"))
			},
			on: "db", after: "pending db, pending private",
		},
		"a new volume, of which only the attachment is staged": {
			happens: func(w *world) { w.addVolume("logs") },
			on:      "logs", after: "new logs, pending logs_disk", note: choose.NoteNoLink,
		},
		"a recreation with another block": {
			happens: func(w *world) {
				recreateApp(w)
				w.inConsole("app2", "cidr_block", "10.0.9.0/24")
			},
			on: "app", after: "pending app", note: choose.NoteBoundAnyway,
		},
		"a recreation that only a replacement undoes": {
			happens: func(w *world) {
				w.cloud[idOf("volume", "data2")] = model.Object{"display_name": "data", "availability_domain": "two"}
				delete(w.cloud, idOf("volume", "data"))
				attachment := idOf("volume_attachment", "data")
				w.cloud[attachment] = model.P("volume_id").Set(w.cloud[attachment], idOf("volume", "data2"))
			},
			on: "data", after: "recreated data", note: "replace the live object, over availability_domain",
		},
	}
}

func dropLine(code []byte, with string) []byte {
	lines := strings.SplitAfter(string(code), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, with) })
	return []byte(strings.Join(lines, ""))
}

func deleteRouteTable(w *world) {
	delete(w.cloud, idOf("route_table", "private"))
	w.inConsole("db", "route_table_id", nil)
}

func recreateRouteTable(w *world) {
	w.cloud[idOf("route_table", "private2")] = w.cloud[idOf("route_table", "private")]
	delete(w.cloud, idOf("route_table", "private"))
	w.inConsole("db", "route_table_id", idOf("route_table", "private2"))
}

func TestVerdicts(t *testing.T) {
	start := exportedWith(t, hclgen.HCL, withLinks)
	byVerdict := map[choose.Verdict]map[string]choiceStory{choose.Skip: skipStories(), choose.Reject: rejectStories()}
	for verdict, stories := range byVerdict {
		for name, s := range stories {
			t.Run(string(verdict)+" "+name, func(t *testing.T) {
				w := start.fork(t)
				s.happens(w)
				before := string(w.files["network.tf"]) + string(w.files["variables.tf"])
				notes := w.choosing(Options{}, map[string]choose.Verdict{s.on: verdict})
				if got := w.status(); got != s.after || !strings.Contains(notes, s.note) {
					t.Errorf("status says %q, and the notes were\n%s", got, notes)
				}
				code := string(w.files["network.tf"]) + string(w.files["variables.tf"])
				if s.written == "" && code != before || !strings.Contains(code, s.written) {
					t.Errorf("the code:\n%s", cmp.Diff(before, code))
				}
			})
		}
	}
}

func TestCodeOnlyPushesNothing(t *testing.T) {
	w := busy(t)
	w.addVolume("logs")
	attachment := model.Address{Type: "oci_core_volume_attachment", Name: "logs_disk"}
	index, decision := w.decide(Options{CodeOnly: true, Verdicts: choose.Verdicts{attachment: choose.Reject}})
	decision.Set.Workbook = project.KeepWorkbook
	update, err := index.Prepare(decision.Set)
	w.must(err)
	if update.Pushes || !update.Waiting[subnet("web")] || !update.Waiting[subnet("app")] {
		t.Errorf("pushes: %v, waiting: %v", update.Pushes, update.Waiting)
	}
	for addr, want := range map[model.Address]string{
		subnet("app"): choose.NoteImportFirst, attachment: choose.NoteNotStaged, subnet("web"): "",
	} {
		if got := decision.Set.Changes[addr].Findings[0].Note; got != want {
			t.Errorf("the note on %s is %q", addr, got)
		}
	}
}
