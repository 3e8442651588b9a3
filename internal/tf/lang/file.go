package lang

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/sync/errgroup"
)

// Limits on a file, far above real use.
const (
	maxFileSize = 128 << 20
	maxNesting  = 10_000
)

// File is a parsed file. The ranges in Body are offsets into Source, which
// keeps any byte-order mark and CRLF.
type File struct {
	Name   string
	Source []byte
	Body   *hclsyntax.Body
}

// Text returns the source of a range.
func (f *File) Text(r hcl.Range) string { return string(r.SliceBytes(f.Source)) }

// ParseFile parses a .tf or .tfvars file.
func ParseFile(name string, source []byte) (*File, error) {
	if err := CheckLimits(name, source); err != nil {
		return nil, err
	}
	file, diags := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	if err := Error(diags); err != nil {
		return nil, err
	}
	body, _ := file.Body.(*hclsyntax.Body)
	return &File{Name: name, Source: source, Body: body}, nil
}

// CheckLimits keeps the recursive parser from running out of stack.
func CheckLimits(name string, source []byte) error {
	if len(source) > maxFileSize {
		return fmt.Errorf("%s is larger than %d MB: split it", name, maxFileSize>>20)
	}
	depth := 0
	for _, c := range source {
		switch c {
		case '(', '[', '{':
			depth++
			if depth > maxNesting {
				return fmt.Errorf("%s opens more than %d brackets inside one another", name, maxNesting)
			}
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return nil
}

// ParseFiles parses the named files in parallel, and keeps their order.
func ParseFiles(names []string, sources map[string][]byte) ([]*File, error) {
	files := make([]*File, len(names))
	errs := make([]error, len(names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		group.Go(func() error {
			files[i], errs[i] = ParseFile(name, sources[name])
			return nil
		})
	}
	return files, cmp.Or(group.Wait(), errors.Join(errs...))
}

// Error turns the first error among the diagnostics into "file:line: what",
// or returns nil. Later ones mostly follow from it.
func Error(diags hcl.Diagnostics) error {
	for _, d := range diags {
		if d.Severity != hcl.DiagError {
			continue
		}
		what := strings.TrimSuffix(d.Summary+": "+strings.Join(strings.Fields(d.Detail), " "), ": ")
		if d.Subject == nil {
			return errors.New(what)
		}
		return fmt.Errorf("%s: %s", Location(*d.Subject), what)
	}
	return nil
}

// Location is the start of a range, as "file:line".
func Location(r hcl.Range) string { return fmt.Sprintf("%s:%d", r.Filename, r.Start.Line) }
