package app

import (
	"cmp"
	"context"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfsync/tfsync/internal/bind"
	"github.com/tfsync/tfsync/internal/explain"
	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
)

// finder looks for objects anywhere in the tenancy. known are compartments to
// start from, for a user who may not list them all.
func (s *session) finder(ctx context.Context, known []string) (*bind.Finder, error) {
	tenancy, _, err := s.open(ctx, project.Scope{Compartments: known})
	if err != nil {
		return nil, err
	}
	return &bind.Finder{
		Catalog: s.catalog, Tenancy: tenancy, RegionInCode: s.regionInCode,
		Phase: func(name string) func() { return s.Progress.Start(name).End },
		Reader: func(ctx context.Context, o *catalog.Object) (*export.Live, error) {
			// The check also mends the state. Whether it ends well is a matter of
			// tfsync's own code for the object, which is not being written here.
			live, err := s.reader.Read(ctx, o)
			if live != nil {
				return live, nil
			}
			return nil, err
		},
	}, nil
}

func (s *session) regionInCode(plan *tfjson.Plan, alias string) string {
	code, err := explain.Load(s.Dir)
	if err != nil {
		// The plan says what is wrong with the code.
		return ""
	}
	args := code.ProviderArguments(plan, alias)
	return cmp.Or(args["region"], s.credentials.RegionOf(args["config_file_profile"]))
}
