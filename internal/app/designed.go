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
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/schema"
)

// This file holds what import does for code that was generated from a workbook.

// answerVariables sets the variables that a workbook left open, where the
// tenancy has one answer. Terraform cannot plan until all have a value.
func (b *binding) answerVariables(ctx context.Context) error {
	if len(generate.Unset(b.lock.Known())) == 0 {
		return nil
	}
	code, err := readFolderCode(b.folder, b.catalog, b.lock.Known(), b.lock.Settings, schema.Embedded())
	if err != nil {
		return err
	}
	finder, err := b.finder(ctx, b.lock.Settings.Scope.Compartments)
	if err != nil {
		return err
	}
	if named := code.Estate.Variables[model.TenancyInput].Value; named != "" && named != finder.Tenancy.ID {
		return fmt.Errorf("%s names tenancy %s, but the credentials are for %s: %w", hclgen.InputsFile, named, finder.Tenancy.ID, errOtherTenancy)
	}
	values, err := finder.Answer(ctx, code.Estate)
	if err != nil {
		return err
	}
	var set []string
	variables := maps.Clone(code.Estate.Variables)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if v := variables[name]; v.Value == "" {
			v.Value, set = values[name], append(set, name)
			variables[name] = v
		}
	}
	answered := generate.WithValues(code.Estate, variables)
	if err := b.editCode(code, answered, generate.WithValues(b.lock.Workbook(), variables)); err != nil {
		return err
	}
	if len(set) > 0 {
		b.Progress.Say("Set from the tenancy in " + hclgen.InputsFile + ": " + strings.Join(set, ", "))
	}
	return b.checkAnswered(answered)
}

func (b *binding) checkAnswered(code *model.Estate) error {
	unset := slices.DeleteFunc(generate.Unset(code), func(line string) bool {
		name, _, _ := strings.Cut(line, ":")
		return os.Getenv("TF_VAR_"+name) != ""
	})
	// The user's own flags may supply the rest.
	if len(unset) == 0 || len(b.opts.PlanArgs) > 0 {
		return nil
	}
	return fmt.Errorf("the tenancy has no single answer for these variables; set them in %s and run import again:\n  %s",
		hclgen.InputsFile, strings.Join(unset, "\n  "))
}

// listPending adds what the next apply would change in the objects that were just bound by name.
func (b *binding) listPending() {
	bound := map[string]*export.Live{}
	for _, binding := range b.decided.Bindings {
		if e := b.lock.Entries[binding.Address]; e != nil && e.Cloud == nil {
			bound[binding.Address.String()] = binding.Live
		}
	}
	for _, rc := range b.decided.Plan.ResourceChanges {
		live := bound[rc.Address]
		addr, err := model.ParseAddress(rc.Address)
		if live == nil || err != nil || !rc.Change.Actions.Update() {
			continue
		}
		before, _ := rc.Change.Before.(model.Object)
		after, _ := rc.Change.After.(model.Object)
		change := merge.Change{Kind: merge.Pending, Address: addr, Type: addr.Type, ID: live.Object.ID, Note: "the workbook differs from the tenancy"}
		change.Attributes = merge.Edits(schema.Embedded()(addr.Type), before, &model.Resource{Address: addr, Config: after}, nil)
		b.result.Changes = append(b.result.Changes, change)
		b.result.Pending++
	}
	merge.Sort(b.result.Changes)
}

// namedResolvers are requests for the resolvers that a workbook describes. OCI
// makes one with each VCN, and the code names it by its OCID.
func (b *binding) namedResolvers() (requests []bind.Request) {
	for _, r := range b.lock.Workbook().Resources {
		if id, _ := r.Config["resolver_id"].(model.Input); r.Address.Type == "oci_dns_resolver" && r.ID == "" && id.Value != "" {
			requests = append(requests, bind.Request{Address: r.Address, ID: id.Value, Region: r.Region, From: hclgen.InputsFile, Optional: true})
		}
	}
	return requests
}

// orderPlugins puts each new server's plugins in the order that OCI has them. A
// workbook cannot say it, and in any other order they would plan a change for ever.
func (b *binding) orderPlugins(ctx context.Context) error {
	live := map[model.Address]model.Object{}
	for _, binding := range b.decided.Bindings {
		if e := b.lock.Entries[binding.Address]; e != nil && e.Cloud == nil {
			live[binding.Address] = binding.Live.State
		}
	}
	rows, changed := generate.WithPluginOrder(b.lock.Workbook(), live)
	if !changed {
		return nil
	}
	code, err := readFolderCode(b.folder, b.catalog, b.lock.Known(), b.lock.Settings, schema.Embedded())
	if err != nil {
		return err
	}
	ordered, _ := generate.WithPluginOrder(code.Estate, live)
	if err := b.editCode(code, ordered, rows); err != nil {
		return err
	}
	// The last plan was of the old code.
	if b.decided.Plan, err = b.plan(ctx); err != nil {
		return err
	}
	return b.describe()
}

// editCode stores new code, and the estate that the workbook then agrees with.
func (b *binding) editCode(code *hclgen.Code, after, rows *model.Estate) error {
	edited, err := code.Edit(after, nil)
	if err != nil {
		return err
	}
	files := map[string][]byte{}
	maps.Copy(files, edited.Files)
	b.lock.SetWorkbook(rows)
	if files[project.LockFile], err = b.lock.Bytes(); err != nil {
		return err
	}
	_, err = b.folder.Write(files)
	return err
}
