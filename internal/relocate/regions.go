package relocate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// mapRegions gives a counterpart to each region that holds something of its own, or refuses.
func (d *Draft) mapRegions() error {
	old := d.source.Code.Estate.Regions
	if len(old) == 0 {
		return errors.New("the folder names no region yet: set the variable region in its terraform.tfvars")
	}
	d.regions = maps.Clone(d.target.Regions)
	if first, given := d.regions[""]; given {
		if d.regions[old[0]] != "" {
			return fmt.Errorf("--region gives %s two counterparts: keep one", old[0])
		}
		d.regions[old[0]] = first
		delete(d.regions, "")
	}
	inUse := []string{old[0]}
	for _, r := range d.source.Code.Estate.Resources {
		if r.Region != "" && !d.isTenancyWide(r) && !slices.Contains(inUse, r.Region) {
			inUse = append(inUse, r.Region)
		}
	}
	for _, region := range inUse {
		if d.regions[region] == "" {
			return fmt.Errorf("the folder has resources in %s, and each needs a place: add --region %s=REGION",
				strings.Join(inUse, " and "), region)
		}
	}
	taken := map[string]string{}
	for _, from := range slices.Sorted(maps.Keys(d.regions)) {
		to := d.regions[from]
		switch {
		case !slices.Contains(old, from) && d.byValue[from] == "":
			return fmt.Errorf("--region %s=%s: the folder does not use %[1]s, only %[3]s", from, to,
				strings.Join(old, " and "))
		case !slices.Contains(inUse, from):
			continue
		case taken[to] != "":
			return fmt.Errorf("%s and %s would both go to %s: give each a region of its own", taken[to], from, to)
		case d.sameTenancy && slices.Contains(inUse, to):
			return fmt.Errorf("the folder has resources in %s already: choose another region, or another tenancy "+
				"with --profile", to)
		}
		taken[to] = from
	}
	return nil
}

// editProviders points each provider at its new region, signs it in as the target
// needs, and removes those that have nothing left to do.
func (d *Draft) editProviders(module *lang.Module, out *splice.Set) (homeAlias string) {
	var first *hclsyntax.Block
	hasHome := false
	aliases := map[string]bool{}
	inUse := d.aliasesInUse(module)
	for _, block := range module.Others {
		if block.Type != "provider" || !slices.Equal(block.Labels, []string{"oci"}) {
			continue
		}
		alias := constantText(block.Body.Attributes["alias"])
		if alias != "" && !inUse[alias] {
			removeBlock(module, out, block)
			continue
		}
		aliases[alias] = true
		from := d.source.Code.RegionOf(alias)
		if d.regions[from] == d.target.HomeRegion && (alias == "" || !hasHome) {
			homeAlias = alias
			hasHome = true
		}
		if alias == "" {
			first = block
		}
		region := d.input(from, strings.TrimSpace(alias+" region"), regionVariable(from))
		setArgument(out, block, "region", "var."+region.Name)
		d.signIn(block, out)
	}
	if hasHome {
		return homeAlias
	}
	homeAlias = model.Labels([]model.Wish{{Name: "home"}}, func(alias string) bool { return aliases[alias] })[0]
	d.addHomeProvider(module, out, first, homeAlias)
	return homeAlias
}

func regionVariable(region string) model.Variable {
	return model.Variable{Description: "Identifier of a region", Value: region, Kind: model.KindRegion}
}

// homeKey stands among the source's regions for the target's home region.
const homeKey = "home"

func (d *Draft) addHomeProvider(module *lang.Module, out *splice.Set, first *hclsyntax.Block, alias string) {
	// The source's home region keeps its role, and its variable, unless it has been given another.
	d.homeOnly = d.source.Code.Estate.HomeRegion
	if d.homeOnly == "" || d.regions[d.homeOnly] != "" {
		d.homeOnly = homeKey
	}
	d.regions[d.homeOnly] = d.target.HomeRegion
	region := d.input(d.homeOnly, "home region", regionVariable(d.homeOnly))
	settings := []string{"alias = " + model.Quote(alias), "region = var." + region.Name}
	file := "providers.tf"
	signIn := d.target.Code.SignInArguments()
	for _, name := range slices.Sorted(maps.Keys(signIn)) {
		settings = append(settings, name+" = "+signIn[name])
	}
	if first != nil {
		file = first.TypeRange.Filename
		if tags := first.Body.Attributes["ignore_defined_tags"]; tags != nil {
			settings = append(settings, "ignore_defined_tags = "+module.Text(tags.Expr.Range()))
		}
	}
	appendBlock(module, out, file, `provider "oci"`, settings)
}

// aliasesInUse returns the aliases that are named by anything but a tenancy-wide resource.
func (d *Draft) aliasesInUse(module *lang.Module) map[string]bool {
	inUse := map[string]bool{}
	wide := d.tenancyWideBlocks()
	for name, block := range module.Resources {
		if !wide[name] {
			inUse[aliasOf(block)] = true
		}
	}
	for _, call := range module.Calls {
		if given := call.Body.Attributes["providers"]; given != nil {
			for _, steps := range given.Expr.Variables() {
				inUse[aliasIn(steps)] = true
			}
		}
	}
	return inUse
}

// tenancyWideBlocks returns the resource blocks that have only tenancy-wide resources.
func (d *Draft) tenancyWideBlocks() map[string]bool {
	wide := map[string]bool{}
	for _, r := range d.source.Code.Estate.Resources {
		block := r.Address.Block().String()
		soFar, seen := wide[block]
		wide[block] = d.isTenancyWide(r) && (soFar || !seen)
	}
	return wide
}

// moveHome gives the tenancy-wide resources the provider of the target's home region.
func (d *Draft) moveHome(module *lang.Module, out *splice.Set, homeAlias string) {
	for name, wide := range d.tenancyWideBlocks() {
		block := module.Resources[name]
		switch {
		case !wide || aliasOf(block) == homeAlias:
		case homeAlias == "":
			out.Body(block).Remove(block.Body.Attributes["provider"].SrcRange)
		default:
			setArgument(out, block, "provider", "oci."+homeAlias)
		}
	}
}

// signIn makes a provider sign in as this run did, and takes the source's credentials out.
func (d *Draft) signIn(block *hclsyntax.Block, out *splice.Set) {
	settings := d.target.Code.SignInArguments()
	for _, name := range []string{
		"config_file_profile", "auth",
		"tenancy_ocid", "user_ocid", "fingerprint", "private_key", "private_key_path", "private_key_password",
	} {
		if value, wanted := settings[name]; wanted {
			setArgument(out, block, name, value)
		} else if old := block.Body.Attributes[name]; old != nil {
			out.Body(block).Remove(old.SrcRange)
		}
	}
}
