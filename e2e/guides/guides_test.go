// Package guides keeps the commands in the README and the docs true.
package guides

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

const root = "../.."

// commands returns the tfsync lines of a page's code blocks, without prompts and
// comments, and the commands that it quotes in its sentences.
func commands(t *testing.T, page string) (shown, quoted []string) {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	fenced := false
	inSentence := regexp.MustCompile("`(tfsync [a-z-][^`]*)`")
	for line := range strings.Lines(string(text)) {
		code, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "$ "), " #")
		switch {
		case strings.HasPrefix(code, "```"):
			fenced = !fenced
		case (fenced || strings.HasPrefix(line, "    ")) && strings.HasPrefix(code, "tfsync "):
			shown = append(shown, strings.TrimSpace(code))
		default:
			for _, match := range inSentence.FindAllStringSubmatch(line, -1) {
				quoted = append(quoted, match[1])
			}
		}
	}
	return shown, quoted
}

func TestEveryCommandAndFlagExists(t *testing.T) {
	bed := testbed.New(t, nil)
	pages, _ := filepath.Glob(root + "/docs/*.md")
	top, _ := filepath.Glob(root + "/*.md")
	help := map[string]testbed.Result{}
	for _, page := range append(top, pages...) {
		shown, quoted := commands(t, page)
		for _, command := range append(shown, quoted...) {
			own, _, _ := strings.Cut(command, " -- ")
			words := strings.Fields(own)[1:]
			if _, asked := help[words[0]]; !asked {
				help[words[0]] = bed.Tfsync(words[0], "--help")
			}
			if help[words[0]].Code != 0 {
				t.Errorf("%s: `%s`: %s", page, command, help[words[0]].Stderr)
			}
			for _, word := range words[1:] {
				flag, _, _ := strings.Cut(word, "=")
				if strings.HasPrefix(flag, "--") && !strings.Contains(help[words[0]].Stdout, " "+flag+" ") {
					t.Errorf("%s: `%s`: there is no %s", page, command, flag)
				}
			}
		}
	}
	if len(help) < 8 {
		t.Errorf("found only %d commands in the docs", len(help))
	}
}

// addShop makes what the guide to exporting names.
func addShop(console ocisim.Console) {
	c := console.Beside(ocisim.Find[core.Subnet](console, "web"))
	vcn := c.CreateVCN("shop-vcn", "10.9.0.0/16", "")
	subnet := c.CreateSubnet(vcn, &core.Subnet{DisplayName: new("shop-front"), CidrBlock: new("10.9.1.0/24")})
	c.Launch(ocisim.Server{Name: "app-1", Subnet: subnet})
	c.Launch(ocisim.Server{Name: "shop-web-1", Subnet: subnet})
	c.CreateLoadBalancer("shop-lb", subnet, ocisim.BackendSet("web", 80))
}

// TestTaskGuides types each command of the guides into a shell, in the order of the page.
func TestTaskGuides(t *testing.T) {
	bed := testbed.New(t, ocisim.Small)
	out := bed.In("out")
	rename := func(from, to string) func() {
		return func() { ocisim.Edit(bed.Console, from, func(v *core.Vcn) { v.DisplayName = &to }) }
	}
	type step struct {
		command string
		before  func()
		in      *testbed.Bed
		code    int
		output  string
	}
	for _, guide := range []struct {
		page  string
		steps []step
	}{
		{"export.md", []step{
			{
				"tfsync export out --dry-run --resource app-1", func() { addShop(bed.Console) }, bed, 0,
				"oci_core_instance.app_1",
			},
			{"tfsync export out", nil, bed, 0, "No changes"},
			{"tfsync export --dry-run --skip-state network --skip-state apps/pulled.tfstate --html " +
				"coverage.html", func() {
				bed.Write("network/terraform.tfstate", out.Read("terraform.tfstate"))
				bed.Write("apps/pulled.tfstate", out.Read("terraform.tfstate"))
			}, bed, 0, "apps/pulled.tfstate"},
			{
				"tfsync export shop --resource shop-vcn --resource shop-web-1 --resource shop-lb", nil, bed, 0,
				"No changes",
			},
		}},
		{"sync.md", []step{
			{"tfsync status out", rename("main", "shop"), bed, 2, `"main" -> "shop"`},
			{"tfsync sync out", nil, bed, 2, "Nothing was written"},
			{"tfsync sync out --yes", nil, bed, 0, "No changes"},
			{"tfsync forget out --address oci_core_subnet.web", nil, bed, 0, "No changes"},
			{"tfsync status . --json --html drift.html > drift.json", rename("shop", "store"), out, 2, ""},
		}},
	} {
		shown, _ := commands(t, filepath.Join(root, "docs", guide.page))
		var run []string
		for _, s := range guide.steps {
			run = append(run, s.command)
			if s.before != nil {
				s.before()
			}
			// The bed trims the SDK for Terraform's sake in whatever is not tfsync itself.
			s.in.Sh("-c", "unset OCI_DEVELOPER_TOOL_CONFIGURATION_FILE_PATH; "+s.command).
				Want(s.code).WantOutput(s.output)
		}
		for _, command := range shown {
			command, _, _ = strings.Cut(command, " || ")
			if !slices.Contains(run, command) {
				t.Errorf("%s shows `%s`, which this test does not run", guide.page, command)
			}
		}
	}
	for _, file := range []string{"drift.json", "drift.html"} {
		if !strings.Contains(out.Read(file), "store") {
			t.Errorf("%s lacks the change", file)
		}
	}
}
