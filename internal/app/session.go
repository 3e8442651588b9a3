package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/tf/exec"
)

// session is a run's connection to the tenancy, to Terraform and to the provider.
type session struct {
	Options
	catalog     *catalog.Catalog
	credentials *client.Credentials
	api         *client.API
	tool        *exec.Tool
	toolOptions exec.Options
	standIn     *exec.StandIn
	reader      *export.Reader
	// provider returns the installed provider, after running init if need be.
	// It is first called when something must be read.
	provider func() (exec.Provider, error)
	// planFlags are the user's own flags for each plan.
	planFlags explain.Flags
	// findings are those of every plan so far, since they share one patch.
	findings []*explain.Finding
}

var errOtherTenancy = errors.New("choose the right ones with --profile or --config-file")

// connect loads the credentials and finds Terraform, as the flags say or else as
// the folder remembers. It makes no call and starts nothing.
func connect(ctx context.Context, opts Options, remembered project.Settings) (_ *session, err error) {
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
	s := &session{Options: opts, catalog: catalog.New(), credentials: credentials}
	if s.api, err = client.New(credentials, opts.Parallelism); err != nil {
		return nil, err
	}
	s.api.OnWait(newWaits(opts.Progress).begin)
	if remembered.Tenancy != "" && remembered.Tenancy != credentials.Tenancy {
		return nil, fmt.Errorf("this folder belongs to tenancy %s, but the credentials are for %s: %w",
			remembered.Tenancy, credentials.Tenancy, errOtherTenancy)
	}
	s.toolOptions = exec.Options{Path: opts.Terraform, Prefer: remembered.Tool, NoInit: opts.readOnly}
	s.toolOptions.RetryPlan = credentials.Retry401
	signIn := credentials.Env()
	for _, name := range slices.Sorted(maps.Keys(signIn)) {
		s.toolOptions.Env = append(s.toolOptions.Env, name+"="+signIn[name])
	}
	if s.tool, err = exec.Find(opts.Dir, s.toolOptions); err != nil {
		return nil, err
	}
	installer, err := s.installer()
	if err != nil {
		credentials.Close()
		return nil, err
	}
	s.provider = func() (exec.Provider, error) {
		if err := installer.Init(ctx); err != nil {
			return exec.Provider{}, err
		}
		return installer.Provider()
	}
	// The provider takes each credential from TF_VAR_ first, so a stray one would mix two identities.
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "TF_VAR_") })
	s.reader = export.NewReader(s.catalog, s.api, func() (string, error) {
		installed, err := s.provider()
		return installed.Path, err
	}, append(env, s.toolOptions.Env...), opts.Parallelism)
	return s, nil
}

// installer returns the tool that may run init. Where that would write in a
// folder that must stay as it is, a stand-in fetches the provider and a remote state.
func (s *session) installer() (*exec.Tool, error) {
	if !s.readOnly {
		return s.tool, nil
	}
	if _, err := s.tool.Provider(); err == nil {
		return s.tool, nil
	}
	backend, err := s.tool.Backend()
	if err != nil {
		return nil, err
	}
	if s.standIn, err = s.tool.StandIn(); err != nil {
		return nil, err
	}
	if backend.Remote() {
		s.tool = s.standIn.Tool
	}
	return s.standIn.Tool, nil
}

func (s *session) close() {
	s.reader.Close()
	s.standIn.Close()
	s.credentials.Close()
}

// open reads the tenancy's frame, and resolves a scope against it.
func (s *session) open(ctx context.Context, scope project.Scope) (*discover.Tenancy, discover.Scope, error) {
	tenancy, err := discover.Open(ctx, s.api, scope.Compartments)
	if err != nil {
		return nil, discover.Scope{}, err
	}
	resolved := discover.Scope(scope)
	resolved.Regions, err = tenancy.Regions(scope.Regions)
	if err == nil && !slices.Equal(resolved.Regions, []string{s.credentials.StartRegion}) {
		s.Progress.Say("Regions to read: " + strings.Join(resolved.Regions, ", "))
	}
	return tenancy, resolved, err
}

const readingPhase = "Reading through the provider"

// newBatch reads objects as they are added, and shows that as a phase. End the
// phase after waiting for the batch.
func (s *session) newBatch(ctx context.Context, read func(context.Context, *catalog.Object) (*export.Live, error)) (*export.Batch, Phase) {
	phase := s.Progress.Start(readingPhase)
	return s.batchIn(ctx, phase, read), phase
}

// batchIn is a further batch of a phase.
func (s *session) batchIn(ctx context.Context, phase Phase, read func(context.Context, *catalog.Object) (*export.Live, error)) *export.Batch {
	return export.NewBatch(ctx, func(ctx context.Context, o *catalog.Object) (*export.Live, error) {
		phase.Expect(1)
		defer phase.Advance(1)
		live, err := read(ctx, o)
		return live, s.credentials.Explain(err)
	})
}

// planArgs let Terraform's plan go as wide as tfsync does.
func (o Options) planArgs() []string { return []string{"-parallelism=" + strconv.Itoa(o.Parallelism)} }

// push ends a state transaction, as a phase.
func (s *session) push(ctx context.Context, tx *importer.Transaction) (*importer.Receipt, error) {
	receipt, err := during(s.Progress, "Writing state to "+tx.Backend.String(), func() (importer.Receipt, error) { return tx.Commit(ctx) })
	return &receipt, err
}
