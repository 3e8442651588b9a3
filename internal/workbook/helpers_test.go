package workbook

import (
	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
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
