package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// deferral is an argument that makes Terraform defer the read of a data source until pending changes are applied.
type deferral struct {
	in *eval.Module
	// owner is the data source or module call that has the line.
	owner string
	block *hclsyntax.Block
	attr  *hclsyntax.Attribute
	data  *resource
	// pending is never empty.
	pending []*resource
}

// deferralsOf finds what makes Terraform put a read off although its arguments may
// be known: its own depends_on, that of a module around it, or a managed
// resource that it names directly.
func (a *analysis) deferralsOf(data *resource) (deferrals []deferral) {
	s, ok := a.siteOf(data)
	if !ok {
		return nil
	}
	add := func(in *eval.Scope, owner string, block *hclsyntax.Block, attr *hclsyntax.Attribute) {
		if pending := a.pendingFor(in, attr); len(pending) > 0 {
			deferrals = append(deferrals, deferral{in.Module, eval.Join(in.Path, owner), block, attr, data, pending})
		}
	}
	lang.EachArgument(s.Block.Body, func(attr *hclsyntax.Attribute) { add(s.Scope, data.name, s.Block, attr) })
	for in := s.Scope; in.Parent != nil; in = in.Caller.Scope {
		if attr := in.Call().Body.Attributes["depends_on"]; attr != nil {
			add(in.Caller.Scope, "module."+in.Name, in.Call(), attr)
		}
	}
	return deferrals
}

// wait is an argument in one instance of a module.
type wait struct {
	in   *eval.Scope
	attr *hclsyntax.Attribute
}

// pendingFor lists the pending changes that an argument waits for. To wait for
// a module is to wait for all that it depends on too.
func (a *analysis) pendingFor(in *eval.Scope, attr *hclsyntax.Attribute) []*resource {
	pending, ok := a.waits[wait{in, attr}]
	if ok {
		return pending
	}
	for _, n := range a.nodesIn(in.Module, attr) {
		if n.isResource() {
			pending = append(pending, a.byBlock[eval.Join(in.Address, n.name)]...)
		} else if attr.Name == "depends_on" {
			pending = append(pending, a.pendingUpstream(n)...)
		}
	}
	pending = slices.DeleteFunc(pending, func(r *resource) bool { return !r.pending() })
	// A replacement is more often an effect than the edit that someone made.
	rank := map[plan.Action]int{plan.Replace: 1}
	slices.SortStableFunc(pending, func(x, y *resource) int {
		return cmp.Or(rank[x.action()]-rank[y.action()], cmp.Compare(x.address, y.address))
	})
	a.waits[wait{in, attr}] = slices.Compact(pending)
	return a.waits[wait{in, attr}]
}

func (a *analysis) pendingUpstream(start node) []*resource {
	pending, ok := a.pendings[start]
	if !ok {
		for _, n := range a.upstream(start) {
			for _, r := range a.byBlockAddress[n.address()] {
				if r.pending() {
					pending = append(pending, r)
				}
			}
		}
		a.pendings[start] = pending
	}
	return pending
}

// whyDeferred explains why a data source is only read during apply.
func (a *analysis) whyDeferred(data *resource) []reason {
	return a.remembered(data, nil, func() (reasons []reason) {
		read := stepAt(a.rangeOf(data, nil), data.address+" is not read until apply")
		unknown := a.whyUnknown(data, nil)
		for _, h := range a.deferralsOf(data) {
			// To move a reference does not help where its value is unknown anyway.
			hasOtherCause := slices.ContainsFunc(unknown, func(why reason) bool { return why.Kind != DeferredRead })
			if h.attr.Name == "depends_on" || !hasOtherCause {
				reasons = append(reasons, a.deferredBy(h).then(read))
			}
		}
		reasons = append(reasons, followedBy(unknown, read)...)
		if len(reasons) > 0 {
			return reasons
		}
		f := a.finding(DeferredRead, a.blockAddress(data), func(f *Finding) {
			f.Cause = a.blockAddress(data) + " is not read until apply, so all that it gives is unknown."
			f.Location = read.Location
			f.Fix = "Give it only arguments that are known at plan time, or pass the value in without a lookup."
		})
		return []reason{{Finding: f, chain: []Step{read}}}
	})
}

func (h *deferral) String() string {
	if h.attr.Name == "depends_on" {
		return "depends_on of " + h.owner
	}
	return "reference in " + h.attr.Name + " of " + h.owner
}

// deferredBy returns the finding of the pending change that a deferral waits for.
func (a *analysis) deferredBy(h deferral) reason {
	first := h.pending[0]
	f := a.finding(DeferredRead, first.address, func(f *Finding) {
		f.Fix = "Change these lines. Where a lookup must find something that the same apply creates, " +
			"pass in that resource's ID instead."
	})
	return reason{Finding: f, deferral: &h, chain: []Step{
		stepAt(a.rangeOf(first, nil), first.address+" "+first.outcomeText()),
		stepAt(h.attr.SrcRange, "the "+h.String()+" waits for that"),
	}}
}

// fixDeferral adds to a finding's fix the edit that lets a data source be read at plan time.
func (a *analysis) fixDeferral(f *Finding, h *deferral) {
	f.fix.expect(isRead, h.data, nil)
	if a.fixedLines[fixedLine{f, h.attr}] {
		return
	}
	a.fixedLines[fixedLine{f, h.attr}] = true
	at := location(h.attr.SrcRange)
	if f.Cause == "" {
		pending := make([]string, len(h.pending))
		for i, r := range h.pending {
			pending[i] = r.address
		}
		f.Location = at
		f.Cause = fmt.Sprintf("The %s puts a read off until apply, because of a pending change to %s. "+
			"What it looks up is unknown, though it may not have changed.", h, firstFew(pending))
	}
	advice := "Remove the " + h.String()
	edits := editor{h.in.Folder}.remove(h.attr.SrcRange)
	if h.attr.Name != "depends_on" {
		advice = "Move the " + h.String() + " into a local value"
		edits = a.throughLocals(h)
	}
	f.details = append(f.details, "\n- "+strings.TrimSuffix(advice+" ("+at+")", " ()")+".")
	f.fix.add(h.in.Folder, edits)
}

type fixedLine struct {
	finding *Finding
	line    *hclsyntax.Attribute
}

// localUse is the reference that a new local stands for, so that no two get one name.
type localUse struct {
	block     *hclsyntax.Block
	reference string
}

// throughLocals moves an argument's references to managed resources into locals.
func (a *analysis) throughLocals(h *deferral) (edits []edit) {
	for _, ref := range a.run.References(h.attr.Expr) {
		if n := nodeOf(h.in, ref); !n.isResource() || strings.HasPrefix(n.name, "data.") {
			continue
		}
		text := h.in.Text(ref.SourceRange())
		use := localUse{h.block, text}
		name := model.Slug("for " + h.block.Labels[1] + " " + strings.TrimPrefix(text, "oci_"))
		for h.in.Locals[name] != nil || cmp.Or(a.newLocals[name], use) != use {
			name += "_too"
		}
		a.newLocals[name] = use
		end := h.block.CloseBraceRange
		end.Start = end.End
		edits = append(edits, editor{h.in.Folder}.replace(end, "\n\nlocals {\n  "+name+" = "+text+"\n}")...)
		edits = append(edits, editor{h.in.Folder}.replace(ref.SourceRange(), "local."+name)...)
	}
	return edits
}

// deferredNearby is the best guess where an unknown value cannot be traced: the
// deferred reads in the resource's own module.
func (a *analysis) deferredNearby(r *resource) (reasons []reason) {
	guess := Step{What: "probably through code that could not be traced"}
	for _, data := range a.deferred[r.module] {
		reasons = append(reasons, followedBy(a.whyDeferred(data), guess)...)
	}
	return reasons
}
