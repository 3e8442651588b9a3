package hclgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

const ignoredTagsLocal = "ignored_defined_tags"

// Alias is the alias of a region's provider in new code, or "" for the default
// provider. It is never the region's identifier, since the code may be applied
// elsewhere.
func Alias(e *model.Estate, region string) string {
	switch {
	case region == "" || len(e.Regions) == 0 || region == e.Regions[0]:
		return ""
	case region == e.HomeRegion:
		return "home"
	}
	wish := model.Wish{Name: model.City(region), Noun: "region"}
	return model.Labels([]model.Wish{wish}, func(string) bool { return false })[0]
}

// RegionInput names the variable that holds one of the estate's regions. The
// code declares it if the estate does not.
func RegionInput(e *model.Estate, region string) string {
	usual := strings.TrimPrefix(Alias(e, region)+"_region", "_")
	holds := func(name string) bool {
		v := e.Variables[name]
		return v.Kind == model.KindRegion && v.Value == region
	}
	if !holds(usual) {
		for _, name := range slices.Sorted(maps.Keys(e.Variables)) {
			if holds(name) {
				return name
			}
		}
	}
	return uniqueName(usual, func(name string) bool {
		v, taken := e.Variables[name]
		return taken && !holds(name) && (v.Kind != model.KindRegion || v.Value != "")
	})
}

// Providers returns a providers.tf that is enough for terraform init, before
// anything is known of the tenancy. The source may be "" for oracle/oci.
func Providers(source, versions string) []byte {
	var out, settings lines
	settings.add(requirementsText(source, versions))
	out.add("terraform " + settings.braces())
	return out.file()
}

func providersFile(e *model.Estate, opts Options) []byte {
	var out lines
	out.paragraph(settingsText(opts))
	if len(opts.IgnoredTags) > 0 {
		var local lines
		local.add("# OCI sets these tags itself. An entry with a prefix reaches the tags of a nested block.")
		tags := make([]string, len(opts.IgnoredTags))
		for i, tag := range opts.IgnoredTags {
			tags[i] = model.Quote(tag)
		}
		local.attr(ignoredTagsLocal, onePerLine("[", tags, "]"))
		out.paragraph("locals " + local.braces())
	}
	for _, region := range regionsOf(e) {
		out.paragraph(providerText(Alias(e, region), RegionInput(e, region), providerSettings(opts)))
	}
	return out.file()
}

// regionsOf stands in one unnamed region for an estate that names none yet.
func regionsOf(e *model.Estate) []string {
	if len(e.Regions) == 0 {
		return []string{""}
	}
	return e.Regions
}

func requirementsText(source, versions string) string {
	var oci, required lines
	oci.attr("source", model.Quote(cmp.Or(source, "oracle/oci")))
	if versions != "" {
		oci.attr("version", model.Quote(versions))
	}
	required.attr("oci", oci.braces())
	return "required_providers " + required.braces()
}

func settingsText(opts Options) string {
	var settings lines
	settings.add("# Terraform 1.16.0 skips all but the first import block of a for_each resource.")
	settings.attr("required_version", `">= 1.5.7, != 1.16.0"`)
	if !opts.OwnRequirements {
		settings.paragraph(requirementsText("", opts.ProviderVersion))
	}
	return "terraform " + settings.braces()
}

// SignInArguments returns, as HCL by name, the provider's arguments that say how it signs in.
func (o Options) SignInArguments() map[string]string {
	arguments := map[string]string{}
	if o.Auth != "" && !strings.EqualFold(o.Auth, "ApiKey") {
		arguments["auth"] = model.Quote(o.Auth)
	}
	// A session token is the one mode that has no default profile.
	if profile := cmp.Or(o.Profile, "DEFAULT"); profile != "DEFAULT" || strings.EqualFold(o.Auth, "SecurityToken") {
		arguments["config_file_profile"] = model.Quote(profile)
	}
	return arguments
}

// providerSettings are the arguments that every region's provider shares.
func providerSettings(opts Options) lines {
	var out lines
	signIn := opts.SignInArguments()
	for _, name := range sortedKeys(signIn) {
		out.attr(name, signIn[name])
	}
	if len(opts.IgnoredTags) > 0 {
		out.attr("ignore_defined_tags", "local."+ignoredTagsLocal)
	}
	return out
}

func providerText(alias, regionInput string, settings lines) string {
	var out lines
	if alias != "" {
		out.attr("alias", model.Quote(alias))
	}
	out.attr("region", "var."+regionInput)
	return `provider "oci" ` + append(out, settings...).braces()
}
