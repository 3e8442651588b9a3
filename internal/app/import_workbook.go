package app

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/generate"
	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// This file holds what import does for code that was generated from a workbook.

// fromWorkbook is the code and the rows of such a folder, as import completes them.
type fromWorkbook struct {
	contents *project.Contents
	code     *model.Estate
	rows     *model.Estate
}

// edit puts what has changed so far into a change set.
func (d *fromWorkbook) edit(set *project.ChangeSet) {
	set.EditCode(d.contents.Code.Estate, d.code)
	set.EditRows(project.Rows{Agreed: d.contents.Lock.Workbook()}, project.Rows{Agreed: d.rows}, project.UpdateCells)
}

// answerVariables sets the variables that a workbook left open, where the
// tenancy has one answer. Terraform cannot plan until all have a value.
func (b *binding) answerVariables(ctx context.Context, d *fromWorkbook, set *project.ChangeSet) error {
	if len(generate.Unset(b.contents.Lock.Known())) == 0 {
		return nil
	}
	tenancy := b.observer.Tenancy.ID
	if named := d.code.Variables[model.TenancyInput].Value; named != "" && named != tenancy {
		return fmt.Errorf("%s names tenancy %s, but the credentials are for %s: %w",
			hclgen.InputsFile, named, tenancy, errOtherTenancy)
	}
	values, err := bind.Answer(ctx, b.observer, d.code)
	if err != nil {
		return err
	}
	var answered []string
	variables := maps.Clone(d.code.Variables)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if v := variables[name]; v.Value == "" {
			v.Value = values[name]
			variables[name] = v
			answered = append(answered, name)
		}
	}
	d.code = generate.WithValues(d.code, variables)
	d.rows = generate.WithValues(d.rows, variables)
	d.edit(set)
	if len(answered) > 0 {
		b.opts.Progress.Say("Set from the tenancy in " + hclgen.InputsFile + ": " + strings.Join(answered, ", "))
	}
	return nil
}

func (b *binding) checkAnswered(code *model.Estate) error {
	unset := slices.DeleteFunc(generate.Unset(code), func(line string) bool {
		name, _, _ := strings.Cut(line, ":")
		return os.Getenv("TF_VAR_"+name) != ""
	})
	// The user's own flags may supply the rest.
	if len(unset) == 0 || len(b.opts.PlanArgs) > 0 || len(generate.Unset(b.contents.Lock.Known())) == 0 {
		return nil
	}
	return fmt.Errorf("the tenancy has no single answer for these variables; "+
		"set them in %s and run import again:\n  %s",
		hclgen.InputsFile, strings.Join(unset, "\n  "))
}

// requestsByID are for the objects that OCI makes itself, such as a VCN's resolver, and that the code names by OCID.
func (d *fromWorkbook) requestsByID() (requests []bind.Request) {
	for _, r := range d.rows.Resources {
		id, _ := r.Config[catalog.IDArgument(r.Address.Type)].(model.Input)
		if r.ID != "" || id.Value == "" {
			continue
		}
		requests = append(requests, bind.Request{
			Address:  r.Address,
			ID:       id.Value,
			Region:   r.Region,
			From:     hclgen.InputsFile,
			Optional: true,
		})
	}
	return requests
}

// boundByName returns the objects of the rows that had none.
func (d *fromWorkbook) boundByName(bindings []bind.Binding) map[model.Address]*export.Live {
	bound := map[model.Address]*export.Live{}
	for _, binding := range bindings {
		if e := d.contents.Lock.Entries[binding.Address]; e != nil && e.Cloud == nil {
			bound[binding.Address] = binding.Live
		}
	}
	return bound
}

// orderPlugins puts each new server's plugins in the order that OCI has them. A
// workbook cannot say it, and in any other order they would plan a change for ever.
func (b *binding) orderPlugins(ctx context.Context, d *fromWorkbook, decided *bind.Result) (err error) {
	states := map[model.Address]model.Object{}
	for addr, l := range d.boundByName(decided.Bindings) {
		states[addr] = l.State
	}
	rows, changed := generate.WithPluginOrder(d.rows, states)
	if !changed {
		return nil
	}
	d.rows = rows
	d.code, _ = generate.WithPluginOrder(d.code, states)
	d.edit(&decided.Set)
	// The last plan was of the old code.
	decided.Trial, err = b.Try(ctx, decided.Set)
	return err
}

// notePending adds what the next apply would change in the objects that were just bound by name.
func (d *fromWorkbook) notePending(decided *bind.Result) {
	changes := plan.ByAddress(decided.Trial.Plan)
	for addr, l := range d.boundByName(decided.Bindings) {
		if plan.ActionOf(changes[addr]) != plan.Update {
			continue
		}
		before, _ := changes[addr].Change.Before.(model.Object)
		after, _ := changes[addr].Change.After.(model.Object)
		planned := &model.Resource{Address: addr, Config: after}
		change := decided.Set.At(addr)
		change.Findings = append(change.Findings, merge.Change{
			Kind:       merge.Pending,
			Standing:   merge.Settled,
			Address:    addr,
			Type:       addr.Type,
			ID:         l.Object.ID,
			Note:       "the workbook differs from the tenancy",
			Attributes: merge.Edits(schema.Embedded()(addr.Type), before, planned, nil),
		})
	}
}
