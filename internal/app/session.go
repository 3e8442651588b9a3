package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/live"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/auditlog"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// session is a run's connection to the tenancy, to Terraform and to the provider.
type session struct {
	opts        Options
	catalog     *catalog.Catalog
	credentials *client.Credentials
	api         *client.API
	tool        *exec.Tool
	toolOptions exec.Options
	reader      *live.Reader
	// auditLog is nil until a reviewer needs it.
	auditLog *auditlog.Log

	// runner returns the tool that may run init: the folder's, or in a dry run that of a scratch folder.
	runner  func() (*exec.Tool, error)
	scratch *exec.Scratch
	// installer is runner, except while a new folder has no code to run init on.
	installer    func() (*exec.Tool, error)
	installation *installation

	// listsOnly is set for a preview that has no provider.
	listsOnly bool
	// skipped are the states that --skip-state named in this run, and then the stacks that were found.
	skipped []namedState

	// scan is nil until the run has listed the objects of the state.
	scan *stateScan

	// reports are those of every plan so far, since they share one patch.
	reports []*explain.Report
}

// installation is the outcome of the one attempt to find or install the provider.
type installation struct {
	once     sync.Once
	provider exec.Provider
	err      error
}

var errOtherTenancy = errors.New("choose the right ones with --profile or --config-file")

// connect loads the credentials and finds Terraform, as the flags say or else as
// the folder remembers. It makes no call and starts nothing.
func connect(opts Options, remembered project.Settings) (_ *session, err error) {
	opts.SignIn.Folder = client.Remembered{
		Choice:  client.Choice{Auth: remembered.Auth, Profile: remembered.Profile},
		Tenancy: remembered.Tenancy,
	}
	credentials, err := client.Load(opts.SignIn)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			credentials.Close()
		}
	}()
	opts.Progress.Say("Signing in to " + credentials.String())
	s := &session{opts: opts, catalog: catalog.New(), credentials: credentials}
	if s.api, err = client.New(credentials, opts.Parallelism); err != nil {
		return nil, err
	}
	s.api.OnWait(newWaits(opts.Progress).begin)
	if remembered.Tenancy != "" && remembered.Tenancy != credentials.Tenancy {
		return nil, fmt.Errorf("this folder belongs to tenancy %s, but the credentials are for %s: %w",
			remembered.Tenancy, credentials.Tenancy, errOtherTenancy)
	}
	s.toolOptions = exec.Options{Path: opts.Terraform, Prefer: remembered.Tool, NoInit: opts.DryRun}
	s.toolOptions.MayBeMissing = opts.preview
	s.toolOptions.ServicesOf = s.catalog.ServicesFor
	s.toolOptions.RetryPlan = credentials.Retry401
	signIn := credentials.Env()
	for _, name := range slices.Sorted(maps.Keys(signIn)) {
		s.toolOptions.Env = append(s.toolOptions.Env, name+"="+signIn[name])
	}
	if s.tool, err = exec.Find(opts.Dir, s.toolOptions); err != nil {
		return nil, err
	}
	s.runner = sync.OnceValues(s.findRunner)
	s.installer = s.runner
	s.installation = &installation{}

	// The provider takes each credential from TF_VAR_ first, so a stray one would mix two identities.
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "TF_VAR_") })
	s.reader = live.NewReader(s.catalog, s.api, func(ctx context.Context) (string, error) {
		installed, err := s.provider(ctx)
		return installed.Path, err
	}, append(env, s.toolOptions.Env...), opts.Parallelism)
	return s, nil
}

func (s *session) findRunner() (_ *exec.Tool, err error) {
	if !s.opts.DryRun {
		return s.tool, nil
	}
	if s.scratch, err = s.tool.Scratch(nil); err != nil {
		return nil, err
	}
	return s.scratch.Tool, nil
}

// in returns a session for a part of a split export, which shares the connections and the provider.
func (s *session) in(dir string) (_ *session, err error) {
	part := *s
	part.opts.Dir = dir
	part.runner = func() (*exec.Tool, error) { return part.tool, nil }
	part.tool, err = exec.Find(dir, s.toolOptions)
	return &part, err
}

func (s *session) close() {
	s.auditLog.Close()
	s.reader.Close()
	s.scratch.Close()
	s.credentials.Close()
}

// provider returns the installed provider, after running init if need be.
func (s *session) provider(ctx context.Context) (exec.Provider, error) {
	if s.listsOnly {
		return exec.Provider{}, nil
	}
	in := s.installation
	in.once.Do(func() { in.provider, in.err = s.installProvider(ctx) })
	return in.provider, in.err
}

func (s *session) installProvider(ctx context.Context) (exec.Provider, error) {
	if installed, err := s.tool.Provider(); err == nil {
		return installed, nil
	}
	defer s.opts.Progress.Start("Installing the provider").End()
	tool, err := s.installer()
	if err != nil {
		return exec.Provider{}, err
	}
	if err := tool.Init(ctx); err != nil {
		return exec.Provider{}, err
	}
	return tool.Provider()
}

// expect tells the reader the types of a folder's resources, before it starts a provider.
func (s *session) expect(addresses []model.Address) {
	for _, addr := range addresses {
		if t := s.catalog.Type(addr.Type); t != nil {
			s.reader.Expect(t)
		}
	}
}

// store returns the tool that reaches the state. A local one needs no init.
func (s *session) store() (*exec.Tool, error) {
	backend, err := s.tool.Backend()
	if err != nil || backend.Type == "local" {
		return s.tool, err
	}
	return s.runner()
}

// begin pulls the state.
func (s *session) begin(ctx context.Context) (*state.Transaction, error) {
	store, err := s.store()
	if err != nil {
		return nil, err
	}
	return state.Begin(ctx, store)
}

// signedIn returns settings that remember the tenancy, and how this run reached it.
func (s *session) signedIn(settings project.Settings) project.Settings {
	settings.Tenancy = s.credentials.Tenancy
	settings.Tool = s.tool.Name()
	settings.Auth = s.credentials.SignIn.Auth
	settings.Profile = s.credentials.SignIn.Profile
	return settings
}

// observer reads the tenancy's regions and compartments. known are compartments
// to start from, for a user who may not list them all.
func (s *session) observer(ctx context.Context, known []string, read live.ReadFunc) (*live.Observer, error) {
	tenancy, err := s.openTenancy(ctx, known)
	if err != nil {
		return nil, err
	}
	return live.NewObserver(s.catalog, tenancy, read, s.opts.Progress), nil
}

func (s *session) openTenancy(ctx context.Context, known []string) (*discover.Tenancy, error) {
	tenancy, err := discover.Open(ctx, s.api, known)
	if err == nil && !s.listsOnly {
		tenancy.Provider = s.reader
	}
	return tenancy, err
}

// readChecked reads an object for which tfsync is to write the code.
func (s *session) readChecked(ctx context.Context, o *catalog.Object) (*export.Live, error) {
	l, err := s.reader.Read(ctx, o)
	return l, s.credentials.Explain(err)
}

// readForState reads an object for the user's own code. The check also mends the
// state, but whether tfsync's code for the object would plan empty does not matter.
func (s *session) readForState(ctx context.Context, o *catalog.Object) (*export.Live, error) {
	l, err := s.readChecked(ctx, o)
	if l != nil {
		return l, nil
	}
	return nil, err
}

// resolve turns the regions of some filters into identifiers.
func (s *session) resolve(tenancy *discover.Tenancy, filters project.Scope) (scope discover.Scope, err error) {
	scope = discover.Scope(filters)
	scope.Regions, err = tenancy.Regions(filters.Regions)
	if err == nil && !slices.Equal(scope.Regions, []string{s.credentials.StartRegion}) {
		s.opts.Progress.Say("Regions to read: " + strings.Join(scope.Regions, ", "))
	}
	return scope, err
}

// locator works out the regions of a state's entries, and of a plan's resources.
func (s *session) locator(stored *state.State, lock *project.Lock, tenancy *discover.Tenancy) *bind.Locator {
	locator := bind.NewLocator(s.catalog, stored, lock, tenancy.HomeRegion, s.credentials.Region)
	locator.RegionInCode = s.regionInCode
	return locator
}

func (s *session) regionInCode(plan *tfjson.Plan, alias string) string {
	code, err := s.opts.loadCode(workspaceOf(s.tool))
	if err != nil {
		// The plan says what is wrong with the code.
		return ""
	}
	args := code.ProviderArguments(plan, alias)
	return cmp.Or(args["region"], s.credentials.RegionOf(args["config_file_profile"]))
}
