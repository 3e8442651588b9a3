package relocate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/model"
)

// PatchFile puts back the links that the first apply has to do without.
const PatchFile = "second-apply.patch"

// creators lists the types that bring an object of some kind with them, under their own name or one made from it.
func creators(kind string) []string {
	return map[string][]string{
		"privateip": {
			"oci_core_instance", "oci_core_vnic_attachment", "oci_network_firewall_network_firewall",
			"oci_load_balancer_load_balancer", "oci_network_load_balancer_network_load_balancer",
		},
		"vnic":        {"oci_core_instance", "oci_core_vnic_attachment"},
		"dnsresolver": {"oci_core_vcn"},
		"dnsview":     {"oci_core_vcn"},
		"dbserver":    {"oci_database_cloud_exadata_infrastructure"},
	}[kind]
}

// variablesAfterFirstApply finds the variables whose values exist only once a part of the copy is applied.
func (d *Draft) variablesAfterFirstApply() map[string]model.Address {
	late := map[string]model.Address{}
	for name, v := range d.variables {
		if addr, copied := d.copied[v.Value]; copied {
			late[name] = addr
		}
		// A resolver's resource only takes over what its VCN brings, so this outranks the above.
		for _, r := range d.code.Estate.Resources {
			if slices.Contains(creators(v.Kind), r.Address.Type) && r.Region == d.regions[v.Region] &&
				isNamedAfter(v.Title, r) {
				late[name] = r.Address
			}
		}
	}
	return late
}

func isNamedAfter(title string, r *model.Resource) bool {
	return slices.ContainsFunc([]string{"display_name", "create_vnic_details.0.display_name"}, func(path string) bool {
		name := model.Text(r.Config, path)
		return name != "" && (title == name || title == "VNIC for "+name || strings.HasPrefix(title, name+" dbServer"))
	})
}

// generatingDRG returns the DRG of a route table that OCI generates with it. Such a table is imported, not created.
func (d *Draft) generatingDRG(r *model.Resource) (drg model.Address, ok bool) {
	entry := d.source.Lock.Entries[r.Address]
	link, linked := r.Config["drg_id"].(model.Ref)
	isProtected := entry != nil && entry.Guards.PreventDestroy != ""
	return link.To, linked && isProtected && r.Address.Type == "oci_core_drg_route_table"
}

// firstTargets returns the resources that must exist before the rest can be applied, sorted.
func (d *Draft) firstTargets() []model.Address {
	targets := slices.Collect(maps.Values(d.afterFirstApply))
	for _, r := range d.code.Estate.Resources {
		if drg, ok := d.generatingDRG(r); ok {
			targets = append(targets, drg)
		}
	}
	slices.SortFunc(targets, model.Address.Compare)
	return slices.Compact(targets)
}

// steps returns the commands that create the estate. Where that takes two
// applies, the first creates only what the second has to be told of.
func (d *Draft) steps(variables map[string]model.Variable) ([]string, error) {
	tool := d.target.Settings.Tool
	steps := []string{tool + " init"}
	var flags []string
	for _, addr := range d.firstTargets() {
		flags = append(flags, "-target="+explain.ShellWord(addr.String()))
	}
	if len(flags) == 0 {
		return append(steps, tool+" apply"), nil
	}
	for _, name := range slices.Sorted(maps.Keys(d.afterFirstApply)) {
		flags = append(flags, "-var="+name+"=later")
	}
	steps = append(steps, tool+" apply "+strings.Join(flags, " "))
	patched, err := d.postponeLinks(variables)
	if patched {
		steps = append(steps, "git apply "+PatchFile)
	}
	return append(steps, "tfsync import", tool+" apply"), err
}

// firstApply returns the blocks that the first apply may reach. Terraform orders whole blocks.
func (d *Draft) firstApply() map[model.Address]bool {
	needs := map[model.Address][]model.Address{}
	for _, r := range d.code.Estate.Resources {
		needs[r.Address.Block()] = append(needs[r.Address.Block()], r.References()...)
	}
	reached := map[model.Address]bool{}
	for queue := d.firstTargets(); len(queue) > 0; queue = queue[1:] {
		if block := queue[0].Block(); !reached[block] {
			reached[block] = true
			queue = append(queue, needs[block]...)
		}
	}
	return reached
}

// postponeLinks takes the variables of afterFirstApply out of what the first apply creates, and
// adds the patch that puts them back. It reports whether there were any.
func (d *Draft) postponeLinks(variables map[string]model.Variable) (bool, error) {
	reached := d.firstApply()
	first := withValues(d.code.Estate, variables)
	changed := false
	for _, r := range first.Resources {
		if reached[r.Address.Block()] && d.needsFirstApply(r.Config) {
			r.Config = d.forFirstApply(r.Config)
			changed = true
		}
	}
	if !changed {
		return false, nil
	}
	d.variables = variables
	code, err := d.read(d.files)
	if err != nil {
		return false, err
	}
	edited, err := code.Edit(first, nil)
	if err != nil {
		return false, err
	}
	if len(edited.Refused) > 0 {
		return false,
			fmt.Errorf("the first apply needs an edit that only you can make in the original: %s", edited.Refused[0])
	}
	var patch strings.Builder
	for _, name := range slices.Sorted(maps.Keys(edited.Files)) {
		patch.WriteString(udiff.Unified("a/"+name, "b/"+name, string(edited.Files[name]), string(d.files[name])))
		d.files[name] = edited.Files[name]
	}
	d.files[PatchFile] = []byte(patch.String())
	return true, nil
}

func (d *Draft) needsFirstApply(value any) (found bool) {
	model.Walk(value, func(_ model.Path, leaf any) {
		input, _ := leaf.(model.Input)
		_, isLate := d.afterFirstApply[input.Name]
		found = found || isLate
	})
	return found
}

// forFirstApply drops each argument that holds a variable of afterFirstApply. Of a list, such
// as a table's rules, it drops just those elements.
func (d *Draft) forFirstApply(config model.Object) model.Object {
	config = maps.Clone(config)
	for name, value := range config {
		if list, isList := value.([]any); isList {
			config[name] = slices.DeleteFunc(slices.Clone(list), d.needsFirstApply)
		} else if d.needsFirstApply(value) {
			delete(config, name)
		}
	}
	return config
}
