package hclgen

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// target is a place in a resource's values, and what may be written there.
type target struct {
	out *splice.Set
	in  *instance
	at  model.Path
	f   *schema.Field
	// inEntry is set inside the entry of a table.
	inEntry bool
	// endsLine is set where nothing follows the value on its line, so that it may be a heredoc.
	endsLine bool
	// literal is set in a tfvars file or a default, which can refer to nothing.
	literal bool
	// shared is set where the text serves several resources.
	shared bool
}

func (s target) step(step any) target {
	if _, named := step.(string); named && s.f != nil && s.f.IsBlock {
		// An entry holds a lone block as an object, with no index.
		s.at = s.at.With(0)
		s.f = s.f.Elem
	}
	s.at = s.at.With(step)
	s.f = stepInto(s.f, step)
	s.endsLine = false
	return s
}

const sharedText = "the block serves several resources: change it by hand"

func (ed *editor) refuse(s target, at hcl.Range, why string) {
	if len(s.at) == 0 {
		// Reading the result again finds each argument that this leaves behind.
		return
	}
	addr := ed.addressAfter(s.in.Address)
	ed.refused = append(ed.refused, Refusal{addr, s.at, lang.Location(at), why})
	// The value that stays may refer to something that was to go.
	stays := model.Resource{Config: model.Object{"": s.at[:1].Get(ed.before[addr].Config)}}
	for _, to := range stays.References() {
		if ed.wanted[to] == nil && ed.before[to] != nil {
			ed.protected.keepResource(Refusal{Address: to, Location: lang.Location(at), Why: stillReferredTo})
		}
	}
}

// text writes a value for a place in the code, or refuses it.
func (ed *editor) text(s target, at hcl.Range, v any) (text string, ok bool) {
	if s.shared {
		ed.refuse(s, at, sharedText)
		return "", false
	}
	if s.literal {
		v, ok = asConstant(ed.withInputValues(v))
		if !ok {
			ed.refuse(s, at, "a variable's value cannot refer to a resource or a secret: change it by hand")
			return "", false
		}
	}
	style := ed.styleOf(at.Filename)
	style.functions = !s.literal
	// A value of several lines puts its heredocs on lines of their own.
	style.heredocs = style.heredocs && (s.endsLine || !isText(v))
	v = style.apply(s.f, v)
	if s.inEntry {
		return encodedText(s.f, v), true
	}
	return valueText(s.f, v), true
}

// asConstant puts the value of each Input in its place. It fails if a reference of any kind is left.
func asConstant(v any) (constant any, ok bool) {
	ok = true
	constant = model.MapParts(v, func(_ model.Path, leaf any) any {
		switch leaf := leaf.(type) {
		case model.Input:
			ok = ok && leaf.Value != ""
			return leaf.Value
		case model.Ref, model.Secret, model.Opaque:
			ok = false
		}
		return leaf
	})
	return constant, ok
}

// patchBody changes the attributes and nested blocks of a block.
func (ed *editor) patchBody(s target, block *hclsyntax.Block, before, after model.Object) {
	b := s.f.Block
	style := ed.styleOf(block.TypeRange.Filename)
	names := differing(before, after)
	slices.SortFunc(names, func(x, y string) int { return compareArguments(b, x, y) })
	for _, name := range names {
		inner := s.step(name)
		attr := block.Body.Attributes[name]
		switch {
		case attr != nil && after[name] != nil:
			ed.patch(inner, attr.Expr, before[name], after[name])
		case attr == nil && inner.f != nil && inner.f.IsBlock:
			ed.patchBlocks(inner, block, b, before[name], elements(after[name]))
		case s.shared:
			ed.refuse(inner, block.TypeRange, sharedText)
		case attr != nil:
			s.out.Body(block).Remove(attr.SrcRange)
		case after[name] != nil:
			ed.insertArgument(s.out, block, b, name, name+" = "+valueText(inner.f, style.apply(inner.f, after[name])))
		}
	}
}

// patchBlocks changes the nested blocks of one type.
func (ed *editor) patchBlocks(s target, parent *hclsyntax.Block, b *schema.Block, before any, after []any) {
	name := fmt.Sprint(s.at[len(s.at)-1])
	blocks := lang.Blocks(parent.Body, name)
	if i := slices.IndexFunc(blocks, func(block *hclsyntax.Block) bool { return block.Type == "dynamic" }); i >= 0 {
		ed.refuse(s, blocks[i].TypeRange, "a dynamic block makes these: change its values by hand")
		return
	}
	style := ed.styleOf(parent.TypeRange.Filename)
	old := elements(before)
	item := func(i int) splice.Item {
		return splice.Item{Text: nestedText(name, s.f, style.apply(s.f.Elem, after[i])), Paragraph: true}
	}
	for _, step := range alignment(s.f, old, after) {
		switch {
		case step.from >= 0 && step.to >= 0:
			ed.patchBody(s.step(step.to), blocks[step.from], fields(old[step.from]), fields(after[step.to]))
		case s.shared:
			ed.refuse(s, parent.TypeRange, sharedText)
		case step.to < 0:
			s.out.Body(parent).Remove(blocks[step.from].Range())
		case len(blocks) == 0:
			ed.insertArgument(s.out, parent, b, name, item(step.to).Text)
		case step.previous < 0:
			s.out.Body(parent).InsertBefore(blocks[0].Range(), item(step.to))
		default:
			s.out.Body(parent).InsertAfter(blocks[step.previous].Range(), item(step.to))
		}
	}
}

// change is what becomes of one element of a list. An index of -1 is none.
type change struct {
	from, to int
	// previous is the old element after which a new one goes.
	previous int
}

func alignment(f *schema.Field, before, after []any) (changes []change) {
	source := slices.Repeat([]int{-1}, len(after))
	for from, to := range merge.Align(f, before, after) {
		if to < 0 {
			changes = append(changes, change{from: from, to: -1})
		} else {
			source[to] = from
		}
	}
	previous := -1
	for to, from := range source {
		changes = append(changes, change{from, to, previous})
		previous = max(previous, from)
	}
	return changes
}

// insertArgument adds an attribute or a nested block where Render would put it.
func (ed *editor) insertArgument(out *splice.Set, block *hclsyntax.Block, b *schema.Block, name, text string) {
	var previous hcl.Range
	neighbour := ""
	consider := func(other string, at hcl.Range) {
		isMeta := other == "provider" || other == "for_each" || other == "count"
		sortsBefore := b.Fields[other] != nil && other != "timeouts" && compareArguments(b, other, name) <= 0
		if (isMeta || sortsBefore) && at.Start.Byte >= previous.Start.Byte {
			previous = at
			neighbour = other
		}
	}
	for other, attr := range block.Body.Attributes {
		consider(other, attr.SrcRange)
	}
	for _, nested := range block.Body.Blocks {
		consider(lang.BlockType(nested), nested.Range())
	}
	ownRank := rank(name, b.Fields[name])
	neighbourRank := rank(neighbour, b.Fields[neighbour])
	startsTags := ownRank == rankTags && neighbourRank != rankTags
	followsMetaOrBlock := neighbour != "" && (b.Fields[neighbour] == nil || neighbourRank == rankBlock)
	apart := ownRank == rankBlock || startsTags || followsMetaOrBlock
	out.Body(block).InsertAfter(previous, splice.Item{Text: text, Paragraph: apart})
}

// insertItem adds an item to an object, in the order of a block's arguments or,
// if the block is nil, of the alphabet.
func (ed *editor) insertItem(out *splice.Set, object *hclsyntax.ObjectConsExpr, b *schema.Block, key, text string) {
	var previous hcl.Range
	written := keyText(key)
	for _, item := range object.Items {
		other, _ := ed.eval.Key(item.KeyExpr, nil)
		if b != nil && compareArguments(b, other, key) < 0 || b == nil && other < key {
			previous = itemRange(item)
		}
		if at := item.KeyExpr.Range(); b == nil && ed.files[at.Filename][at.Start.Byte] == '"' {
			written = model.Quote(key)
		}
	}
	out.Object(object).InsertAfter(previous, splice.Item{Text: written + " = " + text})
}

// patch makes an expression that gives one value give another.
func (ed *editor) patch(s target, expr hclsyntax.Expression, before, after any) {
	if writtenAlike(before, after) {
		return
	}
	expr, why := ed.definition(&s, expr)
	if why != "" {
		ed.refuse(s, expr.Range(), why)
		return
	}
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "jsonencode" && len(call.Args) == 1 {
		old := documentOf(s.f, before)
		document := documentOf(s.f, after)
		if old != nil && document != nil {
			s.f = nil
			ed.patch(s, call.Args[0], old, document)
			return
		}
	}
	oldObject, wasObject := before.(model.Object)
	object, isObject := after.(model.Object)
	oldList, wasList := before.([]any)
	list, isList := after.([]any)
	tuple, _ := expr.(*hclsyntax.TupleConsExpr)
	switch _, literal := expr.(*hclsyntax.ObjectConsExpr); {
	case wasObject && isObject && (literal || isCall(expr, "merge")):
		ed.patchObject(s, expr, oldObject, object)
	case wasList && isList && tuple != nil && len(tuple.Exprs) == len(oldList):
		ed.patchList(s, tuple, oldList, list)
	case !ed.isPlain(expr):
		ed.refuse(s, expr.Range(), "the value comes from the code's own expression: change it by hand")
	default:
		ed.replaceValue(s, expr, after)
	}
}

func (ed *editor) replaceValue(s target, expr hclsyntax.Expression, v any) {
	// The provider takes large numbers as strings, and people write them bare.
	if old, ok := expr.(*hclsyntax.LiteralValueExpr); ok && old.Val.Type() == cty.Number && s.f != nil {
		if n, err := strconv.Atoi(fmt.Sprint(v)); err == nil && strconv.Itoa(n) == v {
			v = model.Number(strconv.Itoa(n))
		}
	}
	s.endsLine = ed.endsLine(expr.Range())
	if text, ok := ed.text(s, expr.Range(), v); ok {
		s.out.Replace(expr.Range(), text)
	}
}

// patchObject changes a literal object, or a merge of several. There, a key that
// the last literal lacks is added to it, and so overrides what is merged in.
func (ed *editor) patchObject(s target, expr hclsyntax.Expression, before, after model.Object) {
	call, merged := expr.(*hclsyntax.FunctionCallExpr)
	object, _ := expr.(*hclsyntax.ObjectConsExpr)
	if merged && len(call.Args) > 0 {
		object, _ = call.Args[len(call.Args)-1].(*hclsyntax.ObjectConsExpr)
	}
	if object == nil {
		ed.refuse(s, expr.Range(), "the merge does not end in a map of the resource's own: change it by hand")
		return
	}
	var b *schema.Block
	if f := s.f; f != nil && f.IsBlock {
		b = f.Elem.Block
	} else if f != nil {
		b = f.Block
	}
	items := ed.items(object, s.in.scope)
	keys := differing(before, after)
	if b != nil {
		slices.SortFunc(keys, func(x, y string) int { return compareArguments(b, x, y) })
	}
	for _, key := range keys {
		inner := s.step(key)
		item := items[key]
		// An attribute of object type must name every field, so one that goes is set to null.
		needsKey := after[key] != nil || b != nil && !s.inEntry
		switch {
		case item.KeyExpr != nil && needsKey:
			ed.patch(inner, item.ValueExpr, before[key], after[key])
		case after[key] != nil:
			inner.endsLine = ed.hasOneItemPerLine(object)
			if text, ok := ed.text(inner, object.Range(), after[key]); ok {
				ed.insertItem(s.out, object, b, key, text)
			}
		case s.shared:
			ed.refuse(inner, object.Range(), sharedText)
		case item.KeyExpr != nil:
			s.out.Object(object).Remove(itemRange(item))
		default:
			const why = "the value comes from a map that is merged in, or from a default: remove it by hand"
			ed.refuse(inner, expr.Range(), why)
		}
	}
}

func (ed *editor) patchList(s target, tuple *hclsyntax.TupleConsExpr, before, after []any) {
	for _, step := range alignment(s.f, before, after) {
		switch {
		case step.from >= 0 && step.to >= 0:
			ed.patch(s.step(step.to), tuple.Exprs[step.from], before[step.from], after[step.to])
		case s.shared:
			ed.refuse(s, tuple.Range(), sharedText)
		case step.to < 0:
			s.out.Tuple(tuple).Remove(tuple.Exprs[step.from].Range())
		default:
			var previous hcl.Range
			if step.previous >= 0 {
				previous = tuple.Exprs[step.previous].Range()
			}
			if text, ok := ed.text(s.step(step.to), tuple.Range(), after[step.to]); ok {
				s.out.Tuple(tuple).InsertAfter(previous, splice.Item{Text: text})
			}
		}
	}
}
