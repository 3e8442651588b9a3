package export

import (
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

func TestAnArgumentFindsItsFieldInTheAPIsSpelling(t *testing.T) {
	doc := model.Object{
		"displayName": "name", "enabled": "enabled", "isStateless": "stateless", "sizeInGBs": "size", "$ref": "ref",
	}
	for argument, want := range map[string]any{
		"display_name": "name",
		"is_enabled":   "enabled",
		"stateless":    "stateless",
		"size_in_gbs":  "size",
		"size_in_gb":   "size",
		"ref":          "ref",
	} {
		if got := FieldsNamed(doc, argument); len(got) != 1 || got[0] != want {
			t.Errorf("%s finds %v", argument, got)
		}
	}
	for _, argument := range []string{"name", "size_in_mbs", "state"} {
		if got := FieldsNamed(doc, argument); got != nil {
			t.Errorf("%s finds %v", argument, got)
		}
	}
}
