package export

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

const mostMends = 12

// ErrUnfit marks an object that was read, but for which no code can be written.
var ErrUnfit = errors.New("no configuration plans empty")

// ErrSecretID marks an object whose ID would carry a credential into the lock file and the import files.
var ErrSecretID = errors.New("its name, which is part of its ID, looks like a credential: rename it")

// Check asks the provider to validate and plan a configuration, and mends it
// until the plan is a no-op.
func Check(ctx context.Context, plugin *provider.Client, l *Live) error {
	if secret.Redact(l.Object.ID) != l.Object.ID {
		return ErrSecretID
	}
	for round := 0; ; round++ {
		config := l.withoutSecrets()
		err := plugin.Validate(ctx, l.instance(), config)
		if refusal, refused := errors.AsType[provider.Diagnostics](err); refused {
			if round < mostMends && l.mendRefusal(refusal) {
				continue
			}
			// The detail may quote the value, which may be a secret.
			return fmt.Errorf("%w: the provider refuses what it read at %s: %s", ErrUnfit, refusal[0].Path, summary(refusal[0]))
		} else if err != nil {
			return err
		}
		plan, err := plugin.Plan(ctx, l.instance(), config, l.Ignore)
		if refusal, refused := errors.AsType[provider.Diagnostics](err); refused {
			return fmt.Errorf("%w: the provider refuses to plan what it read: %s", ErrUnfit, summary(refusal[0]))
		}
		if err != nil || len(plan.Changed) == 0 {
			return err
		}
		if round >= mostMends || !l.mendPlan(plan) {
			return fmt.Errorf("%w: %s would change", ErrUnfit, firmChanges(plan)[0])
		}
		l.hideSecrets()
	}
}

func summary(d provider.Diagnostic) string {
	text, _, _ := strings.Cut(d.Summary, ", got ")
	return secret.Redact(text)
}

// mendRefusal drops one optional argument that the provider refuses, such as
// one of two twins. The plan then shows whether the resource can do without.
func (l *Live) mendRefusal(refusal provider.Diagnostics) bool {
	slices.SortFunc(refusal, func(a, b provider.Diagnostic) int { return strings.Compare(b.Path.String(), a.Path.String()) })
	for _, d := range refusal {
		if f := l.Schema.At(d.Path); len(d.Path) > 0 && f != nil && f.Optional && d.Path.Get(l.Config) != nil {
			l.Config = d.Path.Set(l.Config, nil)
			return true
		}
	}
	return false
}

// firmChanges leaves out the values that are only unknown because others change.
func firmChanges(plan provider.Plan) []model.Path {
	firm := slices.DeleteFunc(slices.Clone(plan.Changed), func(at model.Path) bool { return at.Get(plan.Planned) == provider.Unknown{} })
	if len(firm) == 0 {
		return plan.Changed
	}
	return firm
}

// mendPlan reports whether it changed anything.
func (l *Live) mendPlan(plan provider.Plan) (mended bool) {
	for _, at := range firmChanges(plan) {
		for len(at) > 1 && !l.Schema.At(at).Settable() && !l.Schema.At(at).Computed {
			at = at[:len(at)-1]
		}
		f, prior := l.Schema.At(at), at.Get(l.State)
		switch written := at.Get(l.Config); {
		case prior == nil && at.Get(plan.Planned) == provider.Unknown{}:
			// A computed collection that the API omits would be "known after apply" for ever.
			if f.Elem != nil {
				l.State, mended = at.Set(l.State, emptyOf(f)), true
			}
		case !f.Settable():
		case model.IsEmpty(prior) && written == nil && !model.IsEmpty(at.Get(plan.Planned)):
			// The provider has a default for something that it does not read.
			l.Keep(at, catalog.NotReadBack)
			mended = true
		default:
			if whole := l.inFull(f, at, prior); !reflect.DeepEqual(whole, written) {
				l.Config, mended = at.Set(l.Config, whole), true
			}
		}
	}
	return mended
}

func emptyOf(f *schema.Field) any {
	if f.Kind == schema.Map {
		return model.Object{}
	}
	return []any{}
}

// inFull derives an argument with nothing left out for the sake of neatness.
func (l *Live) inFull(f *schema.Field, at model.Path, v any) any {
	if !f.IsBlock {
		return v
	}
	isOutdated := outdated(l.Schema, l.State)
	return derive(f, at, v, func(at model.Path, f *schema.Field, v any) bool {
		return !isOutdated(at, f) && (!model.IsEmpty(v) || !f.Computed && (!f.IsBlock || v == nil))
	})
}
