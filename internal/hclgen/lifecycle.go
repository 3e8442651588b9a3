package hclgen

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

const (
	preventDestroy      = "prevent_destroy"
	createBeforeDestroy = "create_before_destroy"
)

// metaLines are what follows a block's arguments.
func metaLines(resources []*model.Resource, dependsOn []model.Address) lines {
	var out lines
	if len(dependsOn) > 0 {
		out.paragraph(dependsOnText(dependsOn))
	}
	ignore := ignoresOf(resources)
	guards := guardsOf(resources)
	if len(ignore) > 0 || guards != (model.Guards{}) {
		out.paragraph(lifecycleText(guards, ignore))
	}
	return out
}

func lifecycleText(guards model.Guards, ignore []model.Ignore) string {
	var out lines
	for _, text := range guardTexts(guards) {
		out.paragraph(text)
	}
	if len(ignore) > 0 {
		out.paragraph("ignore_changes = " + ignoreText(ignore))
	}
	return "lifecycle " + out.braces()
}

func guardTexts(guards model.Guards) (texts []string) {
	if guards.PreventDestroy != "" {
		why := comment("This code cannot make it again: " + guards.PreventDestroy + ".")
		texts = append(texts, why+"\n"+preventDestroy+" = true")
	}
	if guards.CreateBeforeDestroy {
		why := comment("An edit replaces it, and OCI does not delete one that is in use.")
		texts = append(texts, why+"\n"+createBeforeDestroy+" = true")
	}
	return texts
}

// guardsOf returns the guards that a block needs for all its resources.
func guardsOf(resources []*model.Resource) (all model.Guards) {
	for _, r := range resources {
		all.PreventDestroy = cmp.Or(all.PreventDestroy, r.Guards.PreventDestroy)
		all.CreateBeforeDestroy = all.CreateBeforeDestroy || r.Guards.CreateBeforeDestroy
	}
	return all
}

// statedIn leaves out the guards for which a block has no setting, whatever its value.
func statedIn(block *hclsyntax.Block, guards model.Guards) model.Guards {
	var settings hclsyntax.Attributes
	if lifecycle := lang.FirstBlock(block.Body, "lifecycle"); lifecycle != nil {
		settings = lifecycle.Body.Attributes
	}
	if settings[preventDestroy] == nil {
		guards.PreventDestroy = ""
	}
	if settings[createBeforeDestroy] == nil {
		guards.CreateBeforeDestroy = false
	}
	return guards
}

// editLifecycle adds the guards and the entries of ignore_changes that are wanted,
// and removes the entries that tfsync wrote and no longer needs. Only the user removes a guard.
func (ed *editor) editLifecycle(d *declaration, resources []*model.Resource) {
	want := ignoresOf(resources)
	ignoresAll := hasIgnore(d.ignore, nil)
	add := slices.DeleteFunc(slices.Clone(want), func(entry model.Ignore) bool {
		return ignoresAll || hasIgnore(d.ignore, entry.Path)
	})
	stale := slices.DeleteFunc(slices.Clone(d.ignore), func(entry model.Ignore) bool {
		return entry.Reason == "" || hasIgnore(want, entry.Path)
	})
	wanted := guardsOf(resources)
	guards := model.Guards{}.Gained(statedIn(d.Block, wanted), wanted)
	adds := len(add) > 0 || guards != (model.Guards{})

	lifecycle := lang.FirstBlock(d.Body, "lifecycle")
	switch {
	case !adds && len(stale) == 0:
		return
	case lifecycle == nil:
		ed.out.Body(d.Block).Append(splice.Item{Text: lifecycleText(guards, add), Paragraph: true})
	case !adds && ed.compactText(lifecycle) == withoutSpaces(lifecycleText(model.Guards{}, stale)):
		ed.out.Body(d.Block).Remove(lifecycle.Range())
	default:
		for _, text := range guardTexts(guards) {
			ed.out.Body(lifecycle).Append(splice.Item{Text: text, Paragraph: true})
		}
		ed.editIgnores(lifecycle, add, stale)
	}
}

func (ed *editor) editIgnores(lifecycle *hclsyntax.Block, add, stale []model.Ignore) {
	attr := lifecycle.Body.Attributes["ignore_changes"]
	if attr == nil && len(add) > 0 {
		ed.out.Body(lifecycle).Append(splice.Item{Text: "ignore_changes = " + ignoreText(add)})
	}
	entries, isList := exprOf(attr).(*hclsyntax.TupleConsExpr)
	if !isList {
		return
	}
	for _, entry := range add {
		ed.out.Tuple(entries).Append(splice.Item{Text: ignoreEntryText(entry)})
	}
	for _, expr := range entries.Exprs {
		if i := indexOfIgnore(stale, lang.IgnoredPath(expr)); i >= 0 {
			ed.out.Tuple(entries).Remove(expr.Range(), comment(stale[i].Reason))
		}
	}
}
