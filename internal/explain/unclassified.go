package explain

import (
	"fmt"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// These are the destroys and replacements that fit no other kind.

// firstFew names the first items of a list, and counts the rest.
func firstFew(items []string) string {
	const most = 3
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func (a *analysis) whyDeleted(r *resource) reason {
	if created := a.created[typeAndName{r.typ, nameOf(r.before)}]; len(created) == 1 && r.change.DeposedKey == "" {
		return a.whyRenamed(r, created[0])
	}
	block := a.blockAddress(r)
	at := a.rangeOf(r, nil)
	if s, ok := a.siteOf(r); ok && s.Expand(s.Block).By != nil {
		at = s.Expand(s.Block).By.SrcRange
	}
	fix := "If that is not meant, put it back. To keep the object without managing it, remove it from state first."
	var cause string
	switch r.change.ActionReason {
	case tfjson.ActionReasonDeleteBecauseNoResourceConfig, tfjson.ActionReasonDeleteBecauseNoMoveTarget:
		cause = block + " is in state, but no longer in the code"
	case tfjson.ActionReasonDeleteBecauseNoModule:
		block = a.missingModule(r)
		cause = "The code no longer has an instance of " + block + " that is in state"
	case tfjson.ActionReasonDeleteBecauseCountIndex, tfjson.ActionReasonDeleteBecauseEachKey:
		cause = "The count or for_each of " + block + " no longer gives a key that is in state"
	case tfjson.ActionReasonDeleteBecauseWrongRepetition:
		cause = block + " has gained or lost count or for_each"
		fix = "Add a moved block from each old address to its new one."
	default:
		block = ""
		cause = "The plan was made with -destroy, or gives no reason"
		fix = "If that is not meant, plan again without -destroy."
	}
	if r.change.DeposedKey != "" {
		cause = "An earlier apply replaced " + r.address + ", and failed to destroy the old object"
		fix = "Apply to destroy it. The current object stays."
	}
	f := a.finding(Destroyed, cause, func(f *Finding) {
		f.Cause = cause + "."
		f.Fix = fix
		if block != "" {
			f.Location = location(at)
		}
	})
	return reason{Finding: f, chain: []Step{stepAt(at, r.address+" is destroyed")}}
}

// missingModule is the first call on the way to a resource that lacks its instance.
func (a *analysis) missingModule(r *resource) (path string) {
	s := a.run.Root
	for _, call := range (model.Address{Module: r.module}).Calls() {
		path = eval.Join(path, "module."+call.Name)
		if s.Children[call.Name] == nil {
			break
		}
		if x := s.Expand(s.Calls[call.Name]); x.By != nil && !x.Has(call.Key) {
			break
		}
		s = s.Child(call.Name, call.Key)
	}
	return path
}

func (a *analysis) whyRenamed(old, created *resource) reason {
	at := a.rangeOf(created, nil)
	f := a.finding(Destroyed, "renamed "+a.blockAddress(old), func(f *Finding) {
		f.Cause = a.blockAddress(old) + " looks renamed: " +
			"the plan destroys it, and creates one of the same name at another address."
		f.Location = location(at)
		f.Fix = "If it is the same object, say so in the root module:"
	})
	moved := fmt.Sprintf("\n  moved {\n    from = %s\n    to   = %s\n  }", old.address, created.address)
	f.details = append(f.details, moved)
	chain := []Step{stepAt(at, created.address+" is created"), {What: old.address + " is destroyed"}}
	return reason{Finding: f, chain: chain}
}

func (a *analysis) whyReplacedUnchanged(r *resource) reason {
	key := a.blockAddress(r)
	at := a.rangeOf(r, nil)
	cause := key + " is replaced, and the plan names no attribute."
	fix := "Read the plan's entry for it before you apply."
	switch r.change.ActionReason {
	case tfjson.ActionReasonReplaceBecauseTainted:
		key = r.address
		cause = r.address + " is tainted: its creation or a provisioner failed, or someone marked it."
		fix = "If the object is sound, clear the mark:" + a.command("untaint", ShellWord(r.address))
	case tfjson.ActionReasonReplaceByRequest:
		key = "-replace"
		cause = "The plan was made with -replace."
		fix = "If that is not meant, plan again without it."
	case tfjson.ActionReasonReplaceByTriggers:
		cause = "The replace_triggered_by of " + key + " names something that changes."
		fix = "If that is not meant, name one attribute there, not a whole resource."
	default:
	}
	f := a.finding(Replaced, key, func(f *Finding) {
		f.Cause = cause
		f.Location = location(at)
		f.Fix = fix
	})
	return reason{Finding: f, chain: []Step{stepAt(at, r.address+" is replaced")}}
}

// whyUnsettled is the end of the trail where a new or updated resource feeds
// an argument that cannot change in place.
func (a *analysis) whyUnsettled(r *resource) reason {
	at := a.rangeOf(r, nil)
	what := r.address + " " + r.outcomeText()
	if r.isGone() {
		what = r.address + " was deleted outside Terraform and is created again"
	}
	f := a.finding(Replaced, "unsettled "+r.address, func(f *Finding) {
		f.Cause = what + ", and what depends on it cannot change in place."
		f.Location = location(at)
		f.Fix = "Apply that change alone and plan again. If the values stay the same, so does the rest:" +
			a.command("apply", flag("-target", r.address))
		// A new object has a new ID, so to create it first would only put the replacement off.
		if r.isGone() {
			f.Fix = "If the others were only copied from it, add the argument that names it to their ignore_changes; " +
				"in a folder that tfsync wrote, `tfsync sync` does that. " +
				"Otherwise they need the new object, and are replaced."
		}
	})
	return reason{Finding: f, chain: []Step{stepAt(at, what)}}
}
