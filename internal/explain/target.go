package explain

import (
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/didyoumean"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/eval"
)

// findEmptyTargets finds each -target that selects nothing.
func (a *analysis) findEmptyTargets() {
	if len(a.Targets) == 0 {
		return
	}
	blocks := a.allAddresses()
	addresses := sortedKeys(blocks)
	for _, given := range a.Targets {
		target := canonical(given)
		if slices.ContainsFunc(addresses, func(address string) bool { return selects(target, address) }) {
			continue
		}
		meant := meantBy(target, addresses)
		a.finding(EmptyTarget, target, func(f *Finding) {
			f.Cause = "-target=" + target + " matches nothing, so it adds nothing to the plan, " +
				`and "No changes" says nothing about it.`
			f.Affected = meant
			f.Fix = "No address is close to it. List them with:" + a.command("state list")
			if len(meant) > 0 {
				flags := make([]string, len(meant))
				for i, address := range meant {
					flags[i] = flag("-target", address)
				}
				f.Location = location(blocks[meant[0]])
				f.Fix = "A target is a whole address, with its modules and their keys. Keep those that you meant:" +
					a.command("plan", flags...)
			}
		})
	}
}

// allAddresses finds every instance in state or in the code, with its block.
func (a *analysis) allAddresses() map[string]hcl.Range {
	blocks := map[string]hcl.Range{}
	for address := range a.byAddress {
		blocks[address] = hcl.Range{}
	}
	a.run.Root.Walk(func(s *eval.Scope) {
		for name, block := range s.Resources {
			keys, _ := s.InstanceKeys(name)
			for _, key := range keys {
				blocks[s.InstanceAddress(name, key)] = block.TypeRange
			}
		}
	})
	return blocks
}

// canonical spells an address as Terraform prints it.
func canonical(address string) string {
	steps, diags := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if diags.HasErrors() {
		return address
	}
	return eval.Spell(steps)
}

// selects reports whether a -target covers an address.
func selects(target, address string) bool {
	rest, ok := strings.CutPrefix(address, target)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// withoutKeys drops the instance keys from an address.
func withoutKeys(address string) string {
	steps, _ := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	names := slices.DeleteFunc(steps, func(step hcl.Traverser) bool {
		_, isKey := step.(hcl.TraverseIndex)
		return isKey
	})
	return model.PathOf(names).Pattern()
}

// meantBy guesses the addresses behind a target: those that only add modules
// before it, else those that only differ in keys, else the nearest spellings.
func meantBy(target string, addresses []string) []string {
	bare := withoutKeys(target)
	nearest := sync.OnceValue(func() string {
		var names []string
		for _, address := range addresses {
			names = append(names, parts(address, bare)...)
		}
		return didyoumean.Nearest(bare, sortedSet(names))
	})
	for _, matches := range []func(address string) bool{
		func(address string) bool {
			return strings.Contains(address+".", "."+target+".") || strings.Contains(address, "."+target+"[")
		},
		func(address string) bool { return strings.Contains("."+withoutKeys(address)+".", "."+bare+".") },
		func(address string) bool { return nearest() != "" && slices.Contains(parts(address, bare), nearest()) },
	} {
		meant := slices.DeleteFunc(slices.Clone(addresses), func(address string) bool { return !matches(address) })
		if len(meant) > 0 {
			return meant
		}
	}
	return nil
}

// parts returns the start and the end of an address, each with as many steps as
// a target has.
func parts(address, target string) []string {
	steps := strings.Split(withoutKeys(address), ".")
	n := min(len(steps), strings.Count(target, ".")+1)
	return []string{strings.Join(steps[:n], "."), strings.Join(steps[len(steps)-n:], ".")}
}
