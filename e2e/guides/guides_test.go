// Package guides keeps the README and the docs true: their commands, the output that they quote, and their links.
package guides

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/cli"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m, cli.Main) }

// guide is a page, with the test that does what it shows.
type guide struct {
	page   string
	follow func(*reader)
}

// series is pages that share a tenancy and a working folder. Each goes on from what the one before it left.
type series struct {
	name    string
	fixture ocisim.Fixture
	guides  []guide
}

func allSeries() []series {
	return []series{
		{"drift", smallWithSandbox, []guide{
			{"README.md", followReadme},
			{"docs/resource-manager.md", followResourceManager},
			{"docs/sync.md", followSync},
			{"docs/review.md", followReview},
		}},
		{"export", ocisim.Small, []guide{
			{"docs/export.md", followExport},
			{"docs/services.md", followServices},
			{"docs/workbook.md", followWorkbook},
		}},
		{"copy", tinyWithFirewall, []guide{
			{"docs/names.md", followNames},
			{"docs/moving.md", followMoving},
		}},
		{"cd3", ocisim.Small, []guide{
			{"docs/from-cd3.md", followFromCD3},
			{"docs/troubleshooting.md", followTroubleshooting},
			{"docs/state.md", followState},
		}},
		{"modules", emptyShop, []guide{
			{"docs/modules.md", followModules},
			{"docs/variables.md", followVariables},
		}},
	}
}

// reader works through the examples of one page.
type reader struct {
	*testbed.Bed
	// left are the examples that have not been run yet.
	left []example
}

// run is runIn for the working folder.
func (r *reader) run(command string) testbed.Result {
	r.T.Helper()
	return r.runIn(r.Bed, command)
}

// runIn types the page's next command into a shell, and checks the output that the page quotes.
func (r *reader) runIn(bed *testbed.Bed, command string) testbed.Result {
	r.T.Helper()
	// The bed trims the SDK for Terraform's sake in whatever is not tfsync itself.
	result := bed.Sh("-c", "unset OCI_DEVELOPER_TOOL_CONFIGURATION_FILE_PATH; "+command)
	if len(r.left) == 0 || r.left[0].command != command {
		r.T.Fatalf("`%s` is not the page's next command; it has %q", command, r.left)
	}
	if line := r.left[0].missingLine(result.Stderr + result.Stdout); line != "" {
		r.T.Errorf("`%s` does not print what the page shows: %s\n%s", command, line, result)
	}
	r.left = r.left[1:]
	return result
}

func TestGuides(t *testing.T) {
	for _, s := range allSeries() {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			bed := testbed.New(t, s.fixture, testbed.WithProviderServices("objectstorage"))
			for _, g := range s.guides {
				t.Log("following", g.page)
				r := &reader{Bed: bed, left: readPage(t, g.page).examples}
				g.follow(r)
				for _, e := range r.left {
					t.Errorf("%s shows `%s`, which this test does not run", g.page, e.command)
				}
			}
		})
	}
}

func TestEveryPageWithACommandIsFollowed(t *testing.T) {
	var followed []string
	for _, s := range allSeries() {
		for _, g := range s.guides {
			followed = append(followed, g.page)
		}
	}
	for _, name := range pageNames(t) {
		examples := readPage(t, name).examples
		if len(examples) > 0 && !slices.Contains(followed, name) {
			t.Errorf("%s shows `%s`, and is not in allSeries", name, examples[0].command)
		}
	}
}

// A command in a sentence or a table often has placeholders, so it is only checked against the help.
func TestCommandsInSentencesExist(t *testing.T) {
	bed := testbed.New(t, nil)
	quoted := regexp.MustCompile("`tfsync ([a-z-][^`]*)`")
	help := map[string]testbed.Result{}
	for _, name := range pageNames(t) {
		for _, match := range quoted.FindAllStringSubmatch(strings.Join(readPage(t, name).prose, ""), -1) {
			own, _, _ := strings.Cut(match[1], " -- ")
			words := strings.Fields(own)
			command := words[0]
			if _, asked := help[command]; !asked {
				help[command] = bed.Tfsync(command, "--help")
			}
			if help[command].Code != 0 {
				t.Errorf("%s: %s: %s", name, match[0], help[command].Stderr)
			}
			for _, word := range words[1:] {
				flag, _, _ := strings.Cut(word, "=")
				if strings.HasPrefix(flag, "--") && !strings.Contains(help[command].Stdout, " "+flag+" ") {
					t.Errorf("%s: %s: there is no %s", name, match[0], flag)
				}
			}
		}
	}
	if len(help) == 0 {
		t.Error("found no commands")
	}
}
