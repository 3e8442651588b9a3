package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema/quirks"
	"github.com/tfsync/tfsync/internal/tf/eval"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// findStaleProvisioner finds a step that sets up a host, and that does not run
// again when the host is rebuilt.
func (a *analysis) findStaleProvisioner(step *resource) {
	trigger := quirks.OfType(step.typ).Trigger
	if trigger == "" || !step.stays() {
		return
	}
	s, ok := a.siteOf(step)
	if !ok {
		return
	}
	for _, reach := range a.hostsOf(step, s) {
		host := reach.r
		if host.stays() && a.triggersOn(step, s, trigger, host) {
			continue
		}
		cause := "%s is rebuilt, but %s, which sets it up, has no trigger on its ID and will not run again."
		forNow := " For now, run the step again yourself:"
		hostOutcome := host.outcomeText()
		if host.stays() {
			// Neither state nor the plan says whether the host is newer than the step.
			cause = "If %s has been rebuilt, it lacks what %s sets up: " +
				"that step has no trigger on its ID, so no plan runs it again."
			forNow = " The next apply then runs the step once more. If the host lacks its set-up, run it now:"
			hostOutcome = "may be newer than the step"
		}
		f := a.finding(StaleProvisioner, a.blockAddress(step)+" "+a.blockAddress(host), func(f *Finding) {
			f.Location = location(s.Block.TypeRange)
			f.Cause = fmt.Sprintf(cause, a.blockAddress(host), a.blockAddress(step))
			f.Fix = "Add the host's ID to " + trigger + "." + forNow
			if id := a.hostID(step, s, host); id != "" {
				f.fix.add(s.Folder, addTrigger(s, trigger, id))
			} else {
				f.Fix = "Pass the host's ID into the step's module, and add it to " + trigger + "." + forNow
			}
		})
		f.fix.expect(reruns, step, nil)
		f.details = append(f.details, a.command("apply", flag("-replace", step.address)))
		chain := append([]Step{stepAt(a.rangeOf(host, nil), host.address+" "+hostOutcome)}, reach.steps()...)
		last := stepAt(s.Block.TypeRange, step.address+" reaches it by "+reach.name()+", and does not run again")
		f.affect(step, append(chain, last))
	}
}

// hostsOf finds the servers that a step's provisioners reach. A bastion is only
// on the way, and a script may name other servers, so a connection's host decides.
func (a *analysis) hostsOf(step *resource, s eval.Site) (hosts []source) {
	var hostArgs, otherArgs []*hclsyntax.Attribute
	for _, provisioner := range lang.Blocks(s.Block.Body, "provisioner") {
		if when := provisioner.Body.Attributes["when"]; when != nil && hcl.ExprAsKeyword(when.Expr) == "destroy" {
			continue
		}
		otherArgs = append(otherArgs, lang.Attributes(provisioner.Body)...)
		connections := append(lang.Blocks(provisioner.Body, "connection"), lang.Blocks(s.Block.Body, "connection")...)
		for _, connection := range connections {
			if attr := connection.Body.Attributes["host"]; attr != nil {
				hostArgs = append(hostArgs, attr)
			}
		}
	}
	if hostArgs == nil {
		hostArgs = otherArgs
	}
	for _, attr := range hostArgs {
		sources := a.tracer(s.Env).trace(attr.Expr, nil, everySource)
		for _, ref := range a.run.References(attr.Expr) {
			if ref.RootName() == "self" {
				at := model.PathOf(ref)[1:]
				if eval.TextOf(at, 0) == "output" {
					at[0] = "input"
				}
				sources = append(sources, a.sourcesOf(step, at, everySource)...)
			}
		}
		for _, from := range a.behindLookups(sources, map[*resource]bool{}) {
			isKnown := slices.ContainsFunc(hosts, func(h source) bool { return h.r == from.r })
			if strings.HasSuffix(from.r.typ, "_instance") && !isKnown {
				hosts = append(hosts, from)
			}
		}
	}
	return hosts
}

// behindLookups returns the managed resources among sources, and those that
// their data sources are given.
func (a *analysis) behindLookups(sources []source, seen map[*resource]bool) (managed []source) {
	for _, from := range sources {
		switch {
		case from.r == nil:
		case !from.r.isData():
			managed = append(managed, from)
		case !seen[from.r]:
			seen[from.r] = true
			managed = append(managed, a.behindLookups(a.sourcesOf(from.r, nil, everySource), seen)...)
		}
	}
	return managed
}

func (a *analysis) triggersOn(step *resource, s eval.Site, trigger string, host *resource) bool {
	sources := a.sourcesOf(step, model.Path{trigger}, everySource)
	if attr := lang.Lifecycle(s.Block, "replace_triggered_by"); attr != nil {
		sources = append(sources, a.tracer(s.Env).trace(attr.Expr, nil, everySource)...)
	}
	return slices.ContainsFunc(sources, func(from source) bool {
		isID := len(from.path) == 0 || from.path[0] == "id"
		return isID && from.r != nil && a.blockAddress(from.r) == a.blockAddress(host)
	})
}

// hostID returns an expression that gives each instance of a step the ID of its
// own host, or "" if the step's module has none.
func (a *analysis) hostID(step *resource, s eval.Site, host *resource) string {
	var candidates []string
	keys := []string{"", "[count.index]", "[each.key]", eval.KeyText(host.key)}
	for _, key := range keys {
		candidates = append(candidates, host.name+key+".id")
	}
	for _, name := range sortedKeys(s.Variables) {
		candidates = append(candidates, "var."+name)
	}
	for _, name := range sortedKeys(s.Locals) {
		candidates = append(candidates, "local."+name)
	}
	for _, name := range sortedKeys(s.Children) {
		for _, output := range sortedKeys(s.Children[name].Outputs) {
			for _, key := range append(keys[:3:3], "[0]") {
				candidates = append(candidates, "module."+name+key+"."+output)
			}
		}
	}
	for _, text := range append(candidates, "each.value.id") {
		expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
		fails := func(instance *resource) bool { return !a.givesHostID(instance, expr) }
		if !diags.HasErrors() && !slices.ContainsFunc(a.byBlockAddress[a.blockAddress(step)], fails) {
			return text
		}
	}
	return ""
}

func (a *analysis) givesHostID(step *resource, expr hclsyntax.Expression) bool {
	s, ok := a.siteOf(step)
	if !ok {
		return true
	}
	sources := a.tracer(s.Env).trace(expr, nil, everySource)
	if len(sources) != 1 || !slices.Equal(sources[0].path, model.Path{"id"}) {
		return false
	}
	isSingle := !eval.OrUnknown(s.ValueAt(expr, nil)).CanIterateElements()
	return isSingle && slices.ContainsFunc(a.hostsOf(step, s), func(h source) bool { return h.r == sources[0].r })
}

func addTrigger(s eval.Site, trigger, id string) []edit {
	attr := s.Block.Body.Attributes[trigger]
	f := editor{s.Folder}
	if attr == nil {
		return f.appendTo(s.Block, splice.Item{Text: trigger + " = { host_id = " + id + " }", Paragraph: true})
	}
	whole := attr.Expr.Range()
	switch expr := attr.Expr.(type) {
	case *hclsyntax.TupleConsExpr:
		return f.extendList(attr, []string{id})
	case *hclsyntax.ObjectConsExpr:
		return f.edit(whole, id, func(out *splice.Set) {
			out.Object(expr).Append(splice.Item{Text: "host_id = " + id})
		})
	}
	if trigger == "triggers_replace" {
		return f.replace(whole, "["+s.Text(whole)+", "+id+"]")
	}
	return f.replace(whole, "merge("+s.Text(whole)+", { host_id = "+id+" })")
}
