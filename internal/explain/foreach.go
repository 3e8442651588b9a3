package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// unexpandedBlock is a resource or module call whose instances cannot be counted yet.
type unexpandedBlock struct {
	in      *eval.Scope
	name    string
	block   *hclsyntax.Block
	by      *hclsyntax.Attribute
	sources []source
}

func (s unexpandedBlock) node() node {
	return node{s.in.Module, strings.Replace(s.name, "module.", "call.", 1)}
}

// isAt reports whether an error points at the block's count or for_each.
func (s unexpandedBlock) isAt(at *tfjson.Range) bool {
	sameFile := s.by.SrcRange.Filename == strings.ReplaceAll(at.Filename, `\`, "/")
	return sameFile && s.by.Expr.Range().Start.Line == at.Start.Line
}

// Explains reports whether the partial plan of a failed run shows the cause of an
// error: unknown keys, or a destroy that prevent_destroy has stopped.
func Explains(d tfjson.Diagnostic) bool {
	return isUnknownKeys(d) || strings.HasSuffix(strings.ToLower(d.Summary), "instance cannot be destroyed")
}

// isUnknownKeys reports whether an error is that of a count or for_each which
// depends on an apply.
func isUnknownKeys(d tfjson.Diagnostic) bool {
	isAboutKeys := d.Summary == "Invalid for_each argument" || d.Summary == "Invalid count argument"
	return isAboutKeys && strings.Contains(d.Detail, "until apply")
}

// findUnknownKeys explains a plan that failed over count or for_each. Terraform
// stops at the first of a series, so all are looked for, to stage them at once.
func (a *analysis) findUnknownKeys() {
	all := a.unexpandedBlocks()
	commands := ""
	for _, targets := range a.stages(all) {
		commands += a.command("apply", targets...)
	}
	for _, s := range all {
		for _, from := range s.sources {
			a.reportUnknownKeys(s, from, commands+a.command("apply"))
		}
	}
	for _, d := range a.Errors {
		isTraced := func(s unexpandedBlock) bool { return s.isAt(d.Range) }
		if !isUnknownKeys(d) || d.Range == nil || slices.ContainsFunc(all, isTraced) {
			continue
		}
		at := fmt.Sprintf("%s:%d", d.Range.Filename, d.Range.Start.Line)
		a.finding(UnknownForEach, at, func(f *Finding) {
			f.Cause = "A count or for_each depends on a value that is not known until apply. " +
				"It could not be traced to a resource."
			f.Location = at
			f.Fix = lastingFix
			f.Affected = []string{}
		})
	}
}

const lastingFix = "For good, take the keys or the count from values in the code (names, or a flag), " +
	"and keep IDs in the values."

func (a *analysis) unexpandedBlocks() (all []unexpandedBlock) {
	a.run.Root.Walk(func(in *eval.Scope) {
		check := func(name string, block *hclsyntax.Block) {
			x := in.Expand(block)
			isPlanned := func(r *resource) bool { return r.change != nil }
			if x.Known || slices.ContainsFunc(a.byBlock[eval.Join(in.Address, name)], isPlanned) {
				return
			}
			var at model.Path
			if x.By.Name == "for_each" {
				at = model.Path{keysStep{}}
			}
			unknown := a.tracer(in.Top()).trace(x.By.Expr, at, allUnknownSources)
			if sources := a.toApply(unknown, map[string]bool{}); len(sources) > 0 {
				all = append(all, unexpandedBlock{in, name, block, x.By, sources})
			}
		}
		for _, name := range sortedKeys(in.Resources) {
			check(name, in.Resources[name])
		}
		for _, name := range sortedKeys(in.Calls) {
			check("module."+name, in.Calls[name])
		}
	})
	return all
}

// toApply returns the managed resources that must be applied before the sources
// are known. A data source is known once all that it waits for is.
func (a *analysis) toApply(sources []source, seen map[string]bool) (managed []source) {
	for _, from := range sources {
		if from.r == nil || seen[from.r.address] {
			continue
		}
		seen[from.r.address] = true
		if !from.r.isData() {
			managed = append(managed, from)
			continue
		}
		behind := a.sourcesOf(from.r, nil, allUnknownSources)
		for _, h := range a.deferralsOf(from.r) {
			for _, r := range h.pending {
				via := &hop{name: h.attr.Name + " of " + h.owner, argument: argument{attr: h.attr}}
				behind = append(behind, source{r: r, at: h.attr.SrcRange, via: via})
			}
		}
		for _, earlier := range a.toApply(behind, seen) {
			read := &hop{name: from.r.address + ", which is not read until apply", earlier: earlier.via}
			read.attr = &hclsyntax.Attribute{SrcRange: a.rangeOf(from.r, nil)}
			earlier.via = from.via.after(read)
			managed = append(managed, earlier)
		}
	}
	return managed
}

// after returns a copy of a chain of hops, with another chain before it.
func (h *hop) after(first *hop) *hop {
	if h == nil {
		return first
	}
	return &hop{h.name, h.argument, h.earlier.after(first)}
}

// stages returns the -target flags of each apply. A target waits until the keys
// of all that it depends on are known, and one that another pulls in is left out.
func (a *analysis) stages(all []unexpandedBlock) [][]string {
	needs := map[node][]node{}
	targets := map[node][]string{}
	for _, s := range all {
		for _, from := range s.sources {
			n := node{a.run.Scope(from.r.module).Module, from.r.name}
			needs[s.node()] = append(needs[s.node()], n)
			targets[n] = append(targets[n], eval.Join(from.r.module, from.r.name))
		}
	}
	stage := map[node]int{}
	var stageOf func(node) int
	stageOf = func(n node) int {
		if _, ok := stage[n]; !ok {
			stage[n] = 0
			for _, up := range a.upstream(n) {
				for _, need := range needs[up] {
					stage[n] = max(stage[n], stageOf(need)+1)
				}
			}
		}
		return stage[n]
	}
	implied := map[node]bool{}
	for n := range targets {
		for _, up := range a.upstream(n)[1:] {
			implied[up] = implied[up] || targets[up] != nil && stageOf(up) == stageOf(n)
		}
	}
	flags := make([][]string, len(targets)+1)
	for n, addresses := range targets {
		for _, address := range addresses {
			if i := min(stageOf(n), len(targets)); !implied[n] {
				flags[i] = sortedSet(append(flags[i], flag("-target", address)))
			}
		}
	}
	return slices.DeleteFunc(flags, func(stage []string) bool { return stage == nil })
}

func (a *analysis) reportUnknownKeys(s unexpandedBlock, from source, commands string) {
	address := eval.Join(s.in.Address, s.name)
	f := a.finding(UnknownForEach, a.blockAddress(from.r), func(f *Finding) {
		f.Location = location(s.by.SrcRange)
		f.Cause = fmt.Sprintf("The %s of %s depends on %s, which is not known until apply.",
			s.by.Name, address, from.name())
		f.Fix = lastingFix + " To get through now, apply in stages:" + commands
		f.Chain = append([]Step{stepAt(a.rangeOf(from.r, nil), from.r.address+" "+from.r.outcomeText())},
			from.steps()...)
		failure := "the " + s.by.Name + " of " + address + " is unknown, so the plan fails"
		f.Chain = append(f.Chain, stepAt(s.by.SrcRange, failure))
	})
	f.Affected = append(f.Affected, address)
	if edits := a.keyByPosition(s); edits != nil {
		f.fix.add(s.in.Folder, edits)
		f.fix.expectations = append(f.fix.expectations, expectation{effect: hasKeys, address: address})
	}
}

// keyByPosition rewrites a for_each over unknown values so that it keeps the
// keys of the collection that holds them. That is only safe where nothing uses
// the keys: not each.key, not other code, and not state.
func (a *analysis) keyByPosition(s unexpandedBlock) []edit {
	used := s.by.Name != "for_each"
	isEachKey := func(ref hcl.Traversal) bool { return model.PathOf(ref).HasPrefix(model.Path{"each", "key"}) }
	lang.EachArgument(s.block.Body, func(attr *hclsyntax.Attribute) {
		used = used || slices.ContainsFunc(attr.Expr.Variables(), isEachKey)
	})
	blockAddress := eval.Join(s.in.Path, s.name)
	for block := range a.byBlockAddress {
		used = used || selects(blockAddress, block)
	}
	if used || indexes(s.in.Folder, s.name) {
		return nil
	}
	e := s.in.Top()
	isKeyed := func(collection hclsyntax.Expression) bool {
		if ref, ok := collection.(*hclsyntax.ScopeTraversalExpr); ok {
			// The instances of another block have that block's keys.
			name, rest := eval.Split(model.PathOf(ref.Traversal))
			if len(rest) == 0 && (e.Resources[name] != nil || ref.Traversal.RootName() == "module") {
				return true
			}
		}
		_, ok := eval.ElementsOf(e.Value(collection))
		return ok
	}
	switch expr := s.by.Expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "toset" && len(expr.Args) == 1 && isKeyed(expr.Args[0]) {
			return editor{e.Folder}.replace(expr.Range(), "{ for i, v in "+e.Text(expr.Args[0].Range())+" : i => v }")
		}
	case *hclsyntax.ForExpr:
		if expr.KeyExpr != nil && expr.CondExpr == nil && !expr.Group && expr.KeyVar == "" && isKeyed(expr.CollExpr) {
			key := expr.ValVar + "_key"
			over := e.Text(expr.CollExpr.Range())
			value := e.Text(expr.ValExpr.Range())
			text := fmt.Sprintf("{ for %s, %s in %s : %s => %s }", key, expr.ValVar, over, key, value)
			return editor{e.Folder}.replace(expr.Range(), text)
		}
	}
	return nil
}

// indexes reports whether the module's code picks an instance of a block by key.
func indexes(f *eval.Folder, name string) bool {
	for _, file := range f.Files {
		if strings.Contains(string(file.Source), name+"[") {
			return true
		}
	}
	return false
}
