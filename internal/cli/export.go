package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tfsync/tfsync/internal/app"
	"github.com/tfsync/tfsync/internal/model"
)

type exportFlags struct {
	app.ExportOptions
	resources  []string
	noWorkbook bool
	reports    app.Reports
}

func (c *command) exportCommand() *cobra.Command {
	var opts exportFlags
	cmd := &cobra.Command{
		Use:   "export [DIR]",
		Short: "Export a tenancy to code, a workbook and state, and prove the plan empty",
		Long: `Export lists the tenancy, reads each resource through the OCI provider, and writes code,
a workbook, an import script and state. It ends with a real plan, which should be empty.

Filters may be repeated. A reference to something outside them becomes a variable.`,
		Example: `  tfsync export out
  tfsync export out --dry-run
  tfsync export --dry-run --skip-state network --skip-state apps --html coverage.html
  tfsync export out --resource shop-vcn --resource shop-web-1
  tfsync export out --layout tfvars --region all
  tfsync export out --compartment Apps::Prod --service network --service compute
  tfsync export out --tag Ops.Team=payments --exclude 'scratch-*' --no-import`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.runExport(cmd, args, opts) },
	}
	c.exportOutputFlags(cmd, &opts)
	c.exportScopeFlags(cmd.Flags(), &opts)
	c.providerVersionFlag(cmd)
	c.patchFlag(cmd)
	return cmd
}

// exportOutputFlags say what an export writes.
func (c *command) exportOutputFlags(cmd *cobra.Command, opts *exportFlags) {
	flags := cmd.Flags()
	flags.StringVar(&opts.Layout, "layout", "",
		"`FORM` of the code: hcl (plain blocks; the default) or tfvars (for_each over variables)")
	flags.StringVar(&opts.Files, "files", "", "divide the files by `PART`: service or compartment (default: by size)")
	flags.StringVar(&opts.Workbook, "workbook", "", "a CD3 template `FILE`, of which a copy is filled")
	flags.BoolVar(&opts.noWorkbook, "no-workbook", false, "write no workbook, here or in later syncs")
	cmd.MarkFlagsMutuallyExclusive("workbook", "no-workbook")
	flags.StringVar(&opts.Split, "split", "",
		"write a root module with its own state for each `PART`: service or compartment")
	flags.StringVar((*string)(&c.shared.NameTemplate), "name-template", "",
		"`TEMPLATE` for new addresses, here and in later syncs, "+
			"of {name}, {parent}, {compartment}, {compartment_path}, {region}, {type} and {tag:KEY}")
	c.dryRunFlag(cmd, "show what would be exported, and write nothing; with --skip-state, a coverage report")
	flags.StringVar(&opts.reports.HTML, "html", "", "with --dry-run, also write a self-contained report to `FILE`")
	flags.BoolVar(&opts.NoImport, "no-import", false, "leave state alone, and write imports.tf for later")
}

// exportScopeFlags say which objects an export takes.
func (c *command) exportScopeFlags(flags *pflag.FlagSet, opts *exportFlags) {
	scope := &opts.Scope
	flags.StringSliceVar(&scope.Regions, "region", nil, "a `REGION`, or all (default: the profile's)")
	flags.StringSliceVar(&scope.Compartments, "compartment", nil, "a compartment's `PATH` or OCID, with its subtree")
	flags.StringSliceVar(&scope.Services, "service", nil, "a `SERVICE`, as listed by tfsync types")
	flags.StringSliceVar(&scope.Types, "type", nil, "a Terraform `TYPE`; * matches any text")
	flags.StringArrayVar(&opts.resources, "resource", nil,
		"only the object with this `NAME` or OCID, with what belongs to it")
	flags.StringArrayVar(&scope.Tags, "tag", nil,
		"only what has this `TAG`, with what belongs to it: key, key=value or Namespace.Key=value")
	flags.BoolVar(&scope.Deep, "deep", false,
		"look for every type in every compartment, also where Search shows none; later syncs do too")
	flags.StringArrayVar(&scope.Excludes, "exclude", nil,
		"leave out a service, type, compartment, OCID or `NAME`; * matches any text")
	flags.StringArrayVar(&opts.SkipStates, "skip-state", nil,
		"leave out what this state `FILE`, the states in a folder, "+
			"or the stack with this OCID manage; later syncs do too")
	flags.StringSliceVar(&c.shared.TakeStacks, "take-stack", nil,
		"also export what the Resource Manager stack with this `OCID` manages, or what all do")
}

func (c *command) runExport(cmd *cobra.Command, args []string, f exportFlags) error {
	f.Options = c.options(args)
	if cmd.Flags().Changed("no-workbook") {
		f.NoWorkbook = &f.noWorkbook
	}
	if f.reports.HTML != "" && !f.DryRun {
		return errors.New("--html is for a preview: add --dry-run, or run `tfsync status --html` after the export")
	}
	if err := f.reports.Prepare(&f.Options); err != nil {
		return err
	}
	for _, name := range f.resources {
		f.Scope.Resources = append(f.Scope.Resources, model.Choice{Name: name})
	}
	result, err := app.Export(cmd.Context(), f.ExportOptions)
	if err != nil {
		return err
	}
	if f.reports.HTML != "" {
		if err := writePreviewPage(f.reports, result); err != nil {
			return err
		}
	}
	return c.finish(result, result.Outcome(), func(w io.Writer) { c.printExported(w, result) })
}

func (c *command) printExported(w io.Writer, r *app.Exported) {
	switch {
	case r.DryRun:
		printPreview(w, r)
		if r.Again != nil {
			fmt.Fprintln(w)
			c.printCompared(w, r.Again.Compared)
		}
		fmt.Fprintf(w, "\n%s\n", previewHeadline(r))
	case r.Again == nil:
		printFirstExport(w, r)
	default:
		// An export into a folder that has one already is a sync.
		c.printCompared(w, r.Again.Compared)
		printNotListed(w, r.Account)
		printSynced(w, r.Again)
	}
}

func printFirstExport(w io.Writer, r *app.Exported) {
	printAccount(w, r.Account)
	printStacks(w, r.Stacks)
	fmt.Fprintln(w)
	folders := r.Parts
	if folders == nil {
		folders = []*app.Exported{r}
	}
	for _, folder := range folders {
		if r.Parts != nil {
			printPartTitle(w, folder.Dir)
		}
		printReceipt(w, folder.State)
		printList(w, "Warnings:", folder.Warnings)
		printClosingPlan(w, folder.Written)
	}
	planHasChanges := slices.ContainsFunc(folders, func(folder *app.Exported) bool {
		return folder.Plan != nil && len(folder.Plan.Changes) > 0
	})
	switch {
	case r.Outcome() == app.Failed:
		// The error above says what to do.
	case folders[0].State == nil && r.Parts != nil:
		fmt.Fprintf(w, "Next: import with `tfsync import %s`.\n", r.Dir)
	case folders[0].State == nil:
		fmt.Fprintf(w, "Next: in %s, import with one of `tfsync import`, `sh import.sh` or `%s apply`.\n",
			r.Dir, r.Tool)
	case r.Outcome() == app.Partial:
		fmt.Fprintf(w, "Next: clear the causes above, then run `tfsync sync %s` to add the rest.\n", r.Dir)
	case planHasChanges:
		fmt.Fprintf(w, "Next: do not apply yet; fix the causes above, then check with `tfsync explain %s`.\n", r.Dir)
	default:
		fmt.Fprintf(w, "Next: commit %s to git, and run `tfsync status %s` after console changes.\n", r.Dir, r.Dir)
	}
}
