package explain

import (
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/plan"
)

// isSecret reports whether a value at a path of a resource must not be printed.
func (a *analysis) isSecret(r *resource, at model.Path, leaf any) bool {
	block := a.schemaOf(r)
	// Nothing is known of another provider's types.
	if block == nil {
		return true
	}
	if r.secrets == nil {
		r.secrets = secret.ValuesIn(block, r.before, r.after)
	}
	return r.secrets.Has(at, leaf) || plan.IsSensitive(r.change, at) ||
		secret.JudgeValue(block, r.before, at, leaf) != secret.Public ||
		secret.JudgeValue(block, r.after, at, leaf) != secret.Public
}

// masked returns a value of a resource with model.Secret for what must not be printed.
func (a *analysis) masked(r *resource, at model.Path, v any) any {
	return model.Map(v, func(inside model.Path, leaf any) any {
		if !model.IsEmpty(leaf) && !model.IsOpaque(leaf) && a.isSecret(r, at.With(inside...), leaf) {
			return model.Secret{}
		}
		return leaf
	})
}

func isMasked(v any) bool { return model.Holds(v, nil, model.IsSecret) }

// show is a value of a resource, fit to print.
func (a *analysis) show(r *resource, at model.Path, v any) string {
	if v == nil {
		return "unset"
	}
	const limit = 160
	text := []rune(literal(a.masked(r, at, v)))
	if len(text) > limit {
		return string(text[:limit]) + "..."
	}
	return string(text)
}
