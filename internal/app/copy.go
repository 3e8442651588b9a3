package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/relocate"
	"github.com/tfsync/tfsync/internal/schema"
)

// CopyOptions are the flags of copy.
type CopyOptions struct {
	Options
	From string
	// Regions are each "NEW", for the folder's first region, or "OLD=NEW".
	Regions []string
}

// Copied is the result of copy.
type Copied struct {
	Dir     string `json:"dir"`
	Tenancy string `json:"tenancy"`
	*relocate.Copy
	Files []string `json:"files"`
}

// Outcome is Differences while something is left for the user.
func (r *Copied) Outcome() Outcome {
	if len(r.Tasks) > 0 {
		return Differences
	}
	return Done
}

// Copy writes a folder that creates another's estate in another region or tenancy.
func Copy(ctx context.Context, opts CopyOptions) (*Copied, error) {
	old, err := readOriginal(opts.From, opts.PlanArgs)
	if err != nil {
		return nil, err
	}
	return inFolder(opts.Options, func(folder *project.Folder) (*Copied, error) {
		if _, err := folder.Lock(); !errors.Is(err, project.ErrNoLock) {
			return nil, fmt.Errorf("%s is a tfsync folder already: name a new folder for the copy", opts.Dir)
		}
		remembered := old.Lock.Settings
		if in := opts.SignIn; in.Profile != "" || in.ConfigFile != "" || in.Auth != "" {
			// Only a flag leads to another tenancy, and never a variable that was set for other work.
			remembered = project.Settings{Tool: remembered.Tool}
		}
		s, err := connect(opts.Options, remembered)
		if err != nil {
			return nil, err
		}
		defer s.close()
		if err := s.checkEmpty(ctx, folder); err != nil {
			return nil, err
		}
		decided, err := s.decideCopy(ctx, old, opts.Regions)
		if err != nil {
			return nil, err
		}
		update, err := during(s.opts.Progress, "Making the files", func() (*project.Update, error) {
			return prepareCopy(folder, decided, old.book)
		})
		if err != nil {
			return nil, err
		}
		done, err := folder.Commit(ctx, update, nil)
		return &Copied{Dir: opts.Dir, Tenancy: s.credentials.Tenancy, Copy: decided, Files: done.Files}, err
	})
}

// checkEmpty refuses a folder with code of its own, or whose backend leads to a state that is in use.
func (s *session) checkEmpty(ctx context.Context, folder *project.Folder) error {
	if err := checkNoOCICode(s.catalog, folder, ""); err != nil {
		return err
	}
	tx, err := s.begin(ctx)
	if err != nil {
		return err
	}
	if held := tx.State.Addresses(); len(held) > 0 {
		return fmt.Errorf("the state of %s has %s, and a copy needs an empty one: give it a backend of its own",
			folder.Dir, held[0])
	}
	return nil
}

func (s *session) decideCopy(ctx context.Context, old *original, regions []string) (*relocate.Copy, error) {
	observer, err := s.observer(ctx, old.Lock.Settings.Scope.Compartments, s.readChecked)
	if err != nil {
		return nil, err
	}
	target := relocate.Target{Settings: s.signedIn(project.Settings{}), HomeRegion: observer.Tenancy.HomeRegion}
	if target.Regions, err = pairRegions(observer.Tenancy, regions); err != nil {
		return nil, err
	}
	target.Settings.Layout = old.Lock.Settings.Layout
	target.Settings.NoWorkbook = old.Lock.Settings.NoWorkbook
	target.Settings.NameTemplate = old.Lock.Settings.NameTemplate
	target.Code = codeOptions(s.catalog, target.Settings, schema.Embedded())
	target.Code.Variables.ForElsewhere = true
	draft, err := relocate.Begin(old.Source, target)
	if err != nil {
		return nil, err
	}
	answers, err := askTarget(ctx, observer, draft)
	if err != nil {
		return nil, s.credentials.Explain(err)
	}
	return draft.Finish(answers)
}

// pairRegions reads the values of --region. The key of a bare one is "".
func pairRegions(tenancy *discover.Tenancy, flags []string) (map[string]string, error) {
	pairs := map[string]string{}
	for _, flag := range flags {
		from, to, isPair := strings.Cut(flag, "=")
		if isPair {
			from = client.RegionID(strings.ToLower(strings.TrimSpace(from)))
		} else {
			to = flag
			from = ""
		}
		if pairs[from] != "" || strings.EqualFold(to, "all") || to == "" {
			return nil, fmt.Errorf("--region %s: give one region for the folder's first, and each further "+
				"one as OLD=NEW", flag)
		}
		resolved, err := tenancy.Regions([]string{to})
		if err != nil {
			return nil, err
		}
		pairs[from] = resolved[0]
	}
	return pairs, nil
}

func askTarget(ctx context.Context, observer *live.Observer, draft *relocate.Draft) (relocate.Answers, error) {
	questions := draft.Questions()
	values, err := bind.Answer(ctx, observer, questions)
	if err != nil {
		return relocate.Answers{}, err
	}
	answers := relocate.Answers{Values: values, Shapes: map[string][]string{}}
	for _, r := range questions.Resources {
		if _, asked := answers.Shapes[r.Region]; asked || relocate.ComputeShape(r) == "" {
			continue
		}
		shapes, err := observer.Tenancy.Stock(ctx, r.Region, discover.KindShape)
		if err != nil && !client.Denied(err) {
			return relocate.Answers{}, err
		}
		answers.Shapes[r.Region] = slices.Sorted(maps.Keys(shapes))
	}
	return answers, nil
}

// prepareCopy writes the rows into the original's workbook, so that the user's own
// sheets stay, unless an OCID of the original would stay with them.
func prepareCopy(folder *project.Folder, decided *relocate.Copy, book []byte) (*project.Update, error) {
	contents, err := folder.Contents(nil, nil)
	if err != nil {
		return nil, err
	}
	contents.Book.Data = book
	update, err := contents.Prepare(decided.Set)
	if err != nil {
		return nil, err
	}
	leftovers := decided.Leftovers(update.Files)
	if book != nil && slices.Contains(leftovers, project.WorkbookFile) {
		note := project.WorkbookFile + " is written anew, without any sheets and notes of yours, since it had " +
			"OCIDs of the original"
		decided.Notes = append(decided.Notes, note)
		return prepareCopy(folder, decided, nil)
	}
	if len(leftovers) > 0 {
		return nil, fmt.Errorf("an OCID of the original would stay in %s, so nothing was written: put it in a "+
			"variable there, and copy again",
			strings.Join(leftovers, ", "))
	}
	return update, nil
}
