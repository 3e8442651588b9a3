package workbook

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/report"
	"github.com/tfsync/tfsync/internal/schema"
)

// fatal is what the helpers need of testing.T and rapid.T.
type fatal interface {
	Helper()
	Fatalf(format string, args ...any)
}

var schemas = schema.Embedded()

func write(t fatal, estate *model.Estate, into []byte) []byte {
	t.Helper()
	data, err := Write(estate, Options{Schemas: schemas, Into: into})
	if err != nil {
		t.Fatalf("Write: %v", err)
	}
	return data
}

func read(t fatal, data []byte, base *model.Estate) *Result {
	t.Helper()
	result, err := Read(data, base, schemas)
	if err != nil {
		t.Fatalf("Read: %v", err)
	}
	return result
}

func wantNoErrors(t fatal, result *Result) *model.Estate {
	t.Helper()
	if errs := result.Errors(); len(errs) > 0 {
		t.Fatalf("%d errors: %v", len(errs), errs[:min(len(errs), 8)])
	}
	return result.Estate
}

func wantSame(t fatal, want, got *model.Estate) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("the estates differ (-want +got):\n%s", diff)
	}
}

// edits lists how one estate differs from another: "+ address", "- address" and "address.path: old -> new".
func edits(before, after *model.Estate) (lines []string) {
	old := before.ByAddress()
	now := after.ByAddress()
	short := func(addr model.Address) string { return strings.TrimPrefix(addr.String(), "oci_") }
	for _, r := range after.Resources {
		if old[r.Address] == nil {
			lines = append(lines, "+ "+short(r.Address))
			continue
		}
		for _, a := range merge.Diff(schemas(r.Address.Type), old[r.Address].Config, r.Config) {
			lines = append(lines,
				fmt.Sprintf("%s.%s: %s -> %s", short(r.Address), a.Path, report.Value(a.Old), report.Value(a.New)))
		}
	}
	for _, r := range before.Resources {
		if now[r.Address] == nil {
			lines = append(lines, "- "+short(r.Address))
		}
	}
	return lines
}

// wantLines checks that each line holds the pieces, separated by "...", of its pattern.
func wantLines(t fatal, got []string, patterns ...string) {
	t.Helper()
	matches := func(line, pattern string) bool {
		for piece := range strings.SplitSeq(pattern, "...") {
			_, rest, found := strings.Cut(line, piece)
			line = rest
			if !found {
				return false
			}
		}
		return true
	}
	if !slices.EqualFunc(got, patterns, matches) {
		t.Fatalf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(patterns, "\n"))
	}
}

func problems(result *Result) (lines []string) {
	for _, p := range result.Problems {
		lines = append(lines, map[bool]string{false: "error ", true: "warning "}[p.Warning]+p.String())
	}
	return lines
}

// sampleUnderShort runs only about one case in five of a table under -short. Each case
// saves and reads whole workbooks of some fifty sheets. The name decides, so it is always the same ones.
func sampleUnderShort(t *testing.T) {
	t.Helper()
	if testing.Short() && crc32.ChecksumIEEE([]byte(t.Name()))%5 != 0 {
		t.Skip("-short runs only some of these cases")
	}
}

func skipUnderShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("this takes several large workbooks")
	}
}
