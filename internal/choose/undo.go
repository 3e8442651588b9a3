package choose

import (
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/schema/quirks"
)

// WhyIrreversible returns the note for rejected edits of which OCI would refuse to undo one, or "".
func WhyIrreversible(resourceType string, rejected []merge.Attribute) string {
	for _, edit := range rejected {
		if what := quirks.Of(resourceType, edit.Path).Refusal(edit.New, edit.Old); what != "" {
			return NoteIrreversible(what)
		}
	}
	return ""
}

// WhyUndoReplaces returns the note for rejected edits that only a replacement would undo, or "".
func WhyUndoReplaces(block *schema.Block, resourceType string, rejected []merge.Attribute) string {
	replacing := merge.OnlyReplacing(block, resourceType, rejected)
	if len(replacing) == 0 {
		return ""
	}
	return NoteWouldReplace("Terraform would then replace the live object, over " + merge.PathList(replacing))
}
