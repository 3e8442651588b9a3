package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

func openedPort() merge.Change {
	rule := func(source string) model.Object {
		ports := model.Object{"min": model.Number("3389"), "max": model.Number("3389")}
		return model.Object{"protocol": "6", "source": source, "tcp_options": []any{ports}}
	}
	return merge.Change{
		Kind: merge.Changed, Address: model.Address{Type: "oci_core_security_list", Name: "web"}, Compartment: "zoo",
		Risk:  "opens TCP 3389 to 0.0.0.0/0",
		By:    &merge.Actor{Who: "ana", When: time.Unix(0, 0), How: "console"},
		After: model.Object{"ingress_security_rules": []any{rule("0.0.0.0/0"), rule("10.0.0.0/8")}},
		Attributes: []merge.Attribute{
			{Path: model.P("ingress_security_rules"), New: rule("0.0.0.0/0"), Risky: true},
			{Path: model.P("ingress_security_rules.1.source"), Old: "10.1.0.0/16", New: "10.0.0.0/8"},
		},
	}
}

func TestRiskyChangesComeFirstAndAreNotGreen(t *testing.T) {
	server := merge.Change{
		Kind:    merge.New,
		Address: model.Address{Type: "oci_core_instance", Name: "gpu"},
		After: model.Object{
			"shape": "VM.GPU.A10.1", "display_name": "", "metadata": model.Object{"user_data": "hunter2"},
		},
	}
	var got strings.Builder
	if err := Diff(&got, []merge.Change{server, openedPort()}, true); err != nil {
		t.Fatal(err)
	}
	styles := strings.NewReplacer("\x1b["+warning+"m", "<warning>", "\x1b[32m", "<green>", "\x1b[2m", "", "\x1b[0m", "")
	want := `<warning>Risky changes
  <warning>~ changed   oci_core_security_list.web
      <warning>RISK: opens TCP 3389 to 0.0.0.0/0
      by ana, console, 1970-01-01 00:00 UTC
      in compartment zoo
      <warning>+ ingress tcp 3389 from 0.0.0.0/0
      ~ ingress tcp 3389 from 10.1.0.0/16 -> ingress tcp 3389 from 10.0.0.0/8

  <green>+ new       oci_core_instance.gpu
      <green>+ shape: "VM.GPU.A10.1"

`
	if diff := cmp.Diff(want, styles.Replace(got.String())); diff != "" {
		t.Error(diff)
	}
}

func markdownOf(t *testing.T, page Page) string {
	t.Helper()
	var text strings.Builder
	if err := Markdown(&text, page); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	const text = "@all `a` | \\| <img>\n```\n# b"
	c := openedPort()
	c.By.Who = text
	c.Note = text
	got := markdownOf(t, Page{Title: text, Folder: "out", Changes: []merge.Change{c}, Warnings: []string{"#1"}})
	for _, want := range []string{
		"## Drift in tenancy ```` @all `a` | \\| <img> ``` # b ````\n",
		"| ```` @all `a` \\| \\ \\| <img> ``` # b, console, 1970-01-01 00:00 UTC ```` |\n",
		"\n# @all `a` | \\| <img> ``` # b\n",
		"\n- `#1`\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestMarkdownFitsAPullRequest(t *testing.T) {
	var changes []merge.Change
	for i := range 5000 {
		changes = append(changes, merge.Change{
			Kind: merge.Changed, Address: model.Address{Type: "oci_core_vcn", Name: fmt.Sprint("v", i)},
			Attributes: []merge.Attribute{{Path: model.P("display_name"), New: strings.Repeat("語", 2*longestText)}},
		})
	}
	for _, n := range []int{60, len(changes)} {
		got := markdownOf(t, Page{Changes: append(changes[:n:n], openedPort()), Unread: []string{"a list"}})
		if len(got) > MarkdownLimit {
			t.Errorf("%d changes take %d bytes", n, len(got))
		}
		for _, want := range []string{"opens TCP 3389", "a list", "more did not fit here", "</details>"} {
			if !strings.Contains(got, want) {
				t.Errorf("the report of %d changes lacks %q", n, want)
			}
		}
	}
}
