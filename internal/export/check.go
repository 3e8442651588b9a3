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

// maxCorrections bounds the rounds of Check, in case two corrections undo each other.
const maxCorrections = 12

// ErrUnfit marks an object that was read, but for which no code can be written.
var ErrUnfit = errors.New("no configuration plans empty")

// ErrSecretID marks an object whose ID would carry a credential into the lock file and the import files.
var ErrSecretID = errors.New("its name, which is part of its ID, looks like a credential: rename it")

// Check asks the provider to validate and plan a configuration, and corrects it
// until the plan is a no-op.
func Check(ctx context.Context, plugin *provider.Client, l *Live) error {
	if secret.Redact(l.Object.ID) != l.Object.ID {
		return ErrSecretID
	}
	for round := 0; ; round++ {
		mayCorrect := round < maxCorrections
		config := l.withoutSecrets()
		err := plugin.Validate(ctx, l.instance(), config)
		if refusal, refused := errors.AsType[provider.Diagnostics](err); refused {
			if mayCorrect && l.omitRefusedArgument(refusal) {
				continue
			}
			return fmt.Errorf("%w: the provider refuses what it read at %s: %s",
				ErrUnfit, refusal[0].Path, summaryWithoutValue(refusal[0]))
		}
		if err != nil {
			return err
		}
		plan, err := plugin.Plan(ctx, l.instance(), config, l.Ignore)
		if refusal, refused := errors.AsType[provider.Diagnostics](err); refused {
			return fmt.Errorf("%w: the provider refuses to plan what it read: %s",
				ErrUnfit, summaryWithoutValue(refusal[0]))
		}
		if err != nil || len(plan.Changed) == 0 {
			return err
		}
		if !mayCorrect || !l.correctChanges(plan) {
			return fmt.Errorf("%w: %s would change", ErrUnfit, causesOf(plan)[0])
		}
		l.hideSecrets()
	}
}

// summaryWithoutValue leaves out the parts of a diagnostic that may quote the value, which may be a secret.
func summaryWithoutValue(d provider.Diagnostic) string {
	text, _, _ := strings.Cut(d.Summary, ", got ")
	return secret.Redact(text)
}

// omitRefusedArgument drops one optional argument that the provider refuses, such as one of two that conflict,
// and reports whether there was one. The plan then shows whether the resource can do without.
func (l *Live) omitRefusedArgument(refusal provider.Diagnostics) bool {
	// The provider reports in no fixed order, and each run must drop the same argument.
	slices.SortFunc(refusal, func(a, b provider.Diagnostic) int {
		return strings.Compare(b.Path.String(), a.Path.String())
	})
	for _, d := range refusal {
		if f := l.Schema.At(d.Path); len(d.Path) > 0 && f != nil && f.Optional && d.Path.Get(l.Config) != nil {
			l.Config = d.Path.Set(l.Config, nil)
			return true
		}
	}
	return false
}

// causesOf returns a plan's changes, less the values that are only unknown because others change.
func causesOf(plan provider.Plan) []model.Path {
	isUnknown := func(at model.Path) bool { return at.Get(plan.Planned) == provider.Unknown{} }
	known := slices.DeleteFunc(slices.Clone(plan.Changed), isUnknown)
	if len(known) == 0 {
		return plan.Changed
	}
	return known
}

// correctChanges tries to take away the cause of each planned change. It reports whether it edited anything.
func (l *Live) correctChanges(plan provider.Plan) (corrected bool) {
	for _, at := range causesOf(plan) {
		// An element of a list or a map is corrected through the attribute that holds it.
		for len(at) > 1 && !l.Schema.At(at).Settable() && !l.Schema.At(at).Computed {
			at = at[:len(at)-1]
		}
		if l.correctChange(at, at.Get(plan.Planned)) {
			corrected = true
		}
	}
	return corrected
}

func (l *Live) correctChange(at model.Path, planned any) (corrected bool) {
	f := l.Schema.At(at)
	prior := at.Get(l.State)
	written := at.Get(l.Config)
	switch {
	case prior == nil && planned == provider.Unknown{}:
		if f.Elem == nil {
			return false
		}
		// A computed collection that the API omits would be "known after apply" for ever.
		l.State = at.Set(l.State, emptyOf(f))
		return true
	case !f.Settable():
		return false
	case model.IsEmpty(prior) && written == nil && !model.IsEmpty(planned):
		// The provider has a default for something that it does not read.
		l.IgnoreChanges(at, catalog.NotReadBack)
		return true
	}
	full := l.inFull(f, at, prior)
	if reflect.DeepEqual(full, written) {
		return false
	}
	l.Config = at.Set(l.Config, full)
	return true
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
	isSuperseded := superseded(l.Schema, l.State)
	return derive(f, at, v, func(at model.Path, f *schema.Field, v any) bool {
		switch {
		case isSuperseded(at, f):
			return false
		case !model.IsEmpty(v):
			return true
		}
		// An empty value is spelt out, unless the provider would compute it or it is a list of no blocks.
		return !f.Computed && (!f.IsBlock || v == nil)
	})
}
