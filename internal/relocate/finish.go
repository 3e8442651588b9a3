package relocate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/generate"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
)

// Answers are what the target offers.
type Answers struct {
	// Values are by the name of a variable.
	Values map[string]string
	// Shapes holds each region's compute shapes. A region is missing if they could not be listed.
	Shapes map[string][]string
}

// Copy is the new folder, and what its user must know.
type Copy struct {
	Set project.ChangeSet `json:"-"`
	// Regions maps the source's to the copy's.
	Regions   map[string]string `json:"regions"`
	Resources int               `json:"resources"`
	// Shared are the resources that stay with the source, since the tenancy has them once.
	Shared []model.Address `json:"shared"`
	// LookedUp names the variables whose values were found in the target.
	LookedUp []string `json:"looked_up"`
	// Tasks are what only the user can settle.
	Tasks []Task   `json:"tasks"`
	Notes []string `json:"notes"`
	// Steps are the commands that create the estate, to be run in the new folder.
	Steps []string `json:"steps"`

	isLeftover func(ocid string) bool
}

// Questions returns the copy's estate, without a value for each variable that the target must be asked for.
func (d *Draft) Questions() *model.Estate {
	questions := *d.code.Estate
	questions.Variables = map[string]model.Variable{}
	uses := usesOf(d.code.Estate)
	for name, v := range d.variables {
		_, isLate := d.afterFirstApply[name]
		hasNoName := v.Title == "" && v.Kind != model.KindNamespace
		switch {
		case d.isValidInTarget(v) || isLate || hasNoName:
			// The caller looks up every variable without a value, so these need one.
			v.Value = cmp.Or(v.Value, "not asked")
		case v.Region != "" && d.regions[v.Region] == "":
			v.Value = "not asked"
		default:
			v.Value = ""
			v.Region = d.regions[v.Region]
			if v.Region == "" && v.Kind == "image" && uses[name] != nil {
				v.Region = uses[name][0].resource.Region
			}
		}
		questions.Variables[name] = v
	}
	return &questions
}

// isValidInTarget reports whether a variable keeps its value.
func (d *Draft) isValidInTarget(v model.Variable) bool {
	switch {
	case v.Value == "":
		return false
	case v.Kind == model.KindRegion || v.Kind == model.KindSSHKey:
		return true
	case isOCID(v.Value):
		return !d.isSourceOnly(v.Value)
	}
	return d.sameTenancy && (v.Kind == model.KindNamespace || v.Kind == model.KindDomainURL)
}

// Finish gives the variables the target's values, and returns the new folder.
func (d *Draft) Finish(answers Answers) (*Copy, error) {
	c := &Copy{Regions: maps.Clone(d.regions), LookedUp: []string{}, Shared: []model.Address{}}
	delete(c.Regions, d.homeOnly)
	c.Shared = slices.AppendSeq(c.Shared, maps.Keys(d.shared))
	slices.SortFunc(c.Shared, model.Address.Compare)

	variables := map[string]model.Variable{}
	found := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(d.variables)) {
		v := d.variables[name]
		if !d.isValidInTarget(v) {
			v.Value = cmp.Or(answers.Values[name], d.otherDomain(name, answers))
			if d.isInOldRegion(v.Value) {
				// The lookup also sees the home region, which may be the source's.
				v.Value = ""
			}
			found[v.Value] = true
			if v.Value != "" {
				c.LookedUp = append(c.LookedUp, name)
			}
		}
		v.Region = d.regions[v.Region]
		variables[name] = v
	}
	c.isLeftover = func(ocid string) bool { return d.isSourceOnly(ocid) && !found[ocid] }
	if err := d.setValues(variables); err != nil {
		return nil, err
	}
	d.listBlanks(variables)

	estate := withValues(d.code.Estate, variables)
	d.findTasks(estate, answers)
	var err error
	if c.Steps, err = d.steps(variables); err != nil {
		return nil, err
	}
	d.addOthers()
	c.Set = d.changeSet(estate)
	c.Resources = len(estate.Resources)
	c.Tasks = append([]Task{}, d.tasks...)
	c.Notes = append([]string{}, d.notes...)
	return c, nil
}

// otherDomain returns the availability domain that stands in where the target has fewer, or "".
func (d *Draft) otherDomain(name string, answers Answers) string {
	v := d.variables[name]
	number, err := strconv.Atoi(strings.TrimPrefix(v.Title, "AD"))
	if v.Kind != model.KindAD || answers.Values[name] != "" || err != nil || number < 1 {
		return ""
	}
	var offered []string
	for other, sibling := range d.variables {
		if sibling.Kind == model.KindAD && sibling.Region == v.Region && answers.Values[other] != "" {
			offered = append(offered, answers.Values[other])
		}
	}
	if len(offered) == 0 {
		return ""
	}
	slices.Sort(offered)
	domain := offered[(number-1)%len(offered)]
	if usesOf(d.code.Estate)[name] != nil {
		d.notes = append(d.notes, fmt.Sprintf("%s has no %s, so %s is %s", d.regions[v.Region], v.Title, name, domain))
	}
	return domain
}

// withValues differs from generate.WithValues in that a variable may lose its value.
func withValues(e *model.Estate, variables map[string]model.Variable) *model.Estate {
	blank := e.Clone()
	blank.Variables = variables
	for _, r := range blank.Resources {
		r.Config, _ = model.AsWritten(r.Config).(model.Object)
	}
	return generate.WithValues(blank, variables)
}

// changeSet starts a folder whose resources are agreed with the workbook and bound to nothing.
func (d *Draft) changeSet(estate *model.Estate) project.ChangeSet {
	settings := d.target.Settings
	settings.Layout = d.source.Lock.Settings.Layout
	settings.Files = d.source.Lock.Settings.Files
	settings.ProviderVersion = d.source.Lock.Settings.ProviderVersion
	watched := slices.DeleteFunc(slices.Clone(estate.Regions), func(region string) bool {
		return region == d.regions[d.homeOnly]
	})
	settings.Scope = d.scope(watched)
	set := project.ChangeSet{Lock: project.NewLock(settings), Start: &project.Start{Files: d.files, HasCode: true}}
	set.EditCode(nil, estate)
	set.EditRows(project.Rows{}, project.Rows{Agreed: d.rowsOf(estate)}, project.ReplaceCells)
	return set
}

// rowsOf leaves out what a workbook does not show: the user's own resources, and what only Terraform can work out.
func (d *Draft) rowsOf(estate *model.Estate) *model.Estate {
	rows := estate.Clone()
	rows.Resources = slices.DeleteFunc(rows.Resources, func(r *model.Resource) bool {
		return d.source.Lock.Entries[r.Address] == nil
	})
	for _, r := range rows.Resources {
		config := maps.Clone(r.Config)
		model.Walk(r.Config, func(at model.Path, leaf any) {
			if _, unknown := leaf.(model.Opaque); unknown {
				delete(config, at[:1].String())
			}
		})
		r.Config = config
	}
	return rows
}
