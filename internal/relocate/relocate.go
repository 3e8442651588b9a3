// Package relocate decides what the copy of a tfsync folder holds, for another
// region or tenancy. It does no I/O.
//
// Begin makes the code fit the target, and leaves questions that only the target
// can answer. Finish takes the answers, and gives the change set of the new folder.
package relocate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
)

// Source is the folder that is copied.
type Source struct {
	Catalog *catalog.Catalog
	// Lock has the addresses that the code's moved blocks give.
	Lock *project.Lock
	Code *hclgen.Code
	// Files are those that Code was read from.
	Files map[string][]byte
	// Others are the further files that may carry over, such as templates and local modules.
	Others map[string][]byte
}

// Target is where the copy is to be applied.
type Target struct {
	// Settings hold the tenancy, and how to sign in to it.
	Settings   project.Settings
	HomeRegion string
	// Regions maps the source's regions to the target's. The key "" stands for the first.
	Regions map[string]string
	// Code says how the copy's code is written.
	Code hclgen.Options
}

// Draft is a copy whose variables do not have the target's values yet.
type Draft struct {
	source Source
	target Target
	// sameTenancy says that only the region changes.
	sameTenancy bool
	// regions maps each region of the source that has a counterpart.
	regions map[string]string
	// homeOnly is the key in regions of a provider that is there just for the target's home region, or "".
	homeOnly string
	// shared holds the resources that belong to the whole tenancy, and so are not copied within it.
	shared map[model.Address]bool
	// copied holds the resources that are copied, by the OCID that they have in the source.
	copied map[string]model.Address

	// secrets are the values of those that the source's resources use.
	secrets []string

	// variables still have the source's values, except for those that hold a region.
	variables map[string]model.Variable
	// byValue names the variable for each of the source's values.
	byValue map[string]string
	// declared holds the name of every variable, the user's too.
	declared map[string]bool

	files map[string][]byte
	code  *hclgen.Code
	// afterFirstApply holds the variables that name something which the copy itself creates, and what creates it.
	afterFirstApply map[string]model.Address
	tasks           []Task
	notes           []string
}

// Begin makes a folder's code fit a target.
func Begin(source Source, target Target) (*Draft, error) {
	d := &Draft{
		source:      source,
		target:      target,
		sameTenancy: tenancyOf(source) == target.Settings.Tenancy,
		secrets:     secretsOf(source),
		shared:      map[model.Address]bool{},
		copied:      map[string]model.Address{},
		variables:   maps.Clone(source.Code.Estate.Variables),
		byValue:     map[string]string{},
		declared:    map[string]bool{},
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(d.variables))) {
		d.byValue[d.variables[name].Value] = name
	}
	delete(d.byValue, "")
	d.classifyResources()
	if err := d.mapRegions(); err != nil {
		return nil, err
	}
	if err := d.rewriteFiles(); err != nil {
		return nil, err
	}
	if err := d.editResources(); err != nil {
		return nil, err
	}
	d.afterFirstApply = d.variablesAfterFirstApply()
	return d, nil
}

func tenancyOf(source Source) string {
	if source.Lock.Settings.Tenancy != "" {
		return source.Lock.Settings.Tenancy
	}
	return source.Code.Estate.Variables[model.TenancyInput].Value
}

// classifyResources tells the resources that are copied from those that are shared.
func (d *Draft) classifyResources() {
	for _, r := range d.source.Code.Estate.Resources {
		if d.sameTenancy && d.isTenancyWide(r) {
			d.shared[r.Address] = true
		} else if id := d.ocidOf(r.Address); id != "" {
			d.copied[id] = r.Address
		}
	}
}

// isTenancyWide reports whether a resource is seen from every region, so that a tenancy has it once.
func (d *Draft) isTenancyWide(r *model.Resource) bool {
	switch r.Address.Type {
	case "oci_dns_zone":
		return r.Config["scope"] != "PRIVATE"
	case "oci_dns_rrset":
		return d.isInPublicZone(r)
	}
	t := d.source.Catalog.Type(r.Address.Type)
	return t != nil && isTenancyWideType(t) || t == nil && isIdentity(r.Address.Type)
}

// isInPublicZone keeps a copy from writing over the records that the original serves.
func (d *Draft) isInPublicZone(records *model.Resource) bool {
	switch zone := records.Config["zone_name_or_id"].(type) {
	case model.Ref:
		parent := d.source.Code.Resource(zone.To)
		return parent != nil && d.isTenancyWide(parent)
	case model.Input:
		if isOCID(zone.Value) && regionOf(zone.Value) != "" {
			// That OCID goes, so the user says which zone is meant.
			return false
		}
	}
	return records.Config["view_id"] == nil && records.Config["scope"] != "PRIVATE"
}

// read evaluates the copy's code. It takes from the source what code cannot say, and no ID.
func (d *Draft) read(files map[string][]byte) (*hclgen.Code, error) {
	known := d.source.Lock.Known()
	known.Variables = d.variables
	known.Regions = nil
	known.HomeRegion = d.target.HomeRegion
	for _, r := range known.Resources {
		r.ID = ""
		r.Region = ""
	}
	code, err := hclgen.Read(files, known, d.target.Code)
	if err != nil {
		return nil, fmt.Errorf("the copy's code would not be valid: %w", err)
	}
	return code, nil
}
