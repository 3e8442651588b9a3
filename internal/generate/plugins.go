package generate

import (
	"reflect"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
)

// WithPluginOrder returns an estate whose servers list their agent plugins in
// the order of their live states, and whether that differs from e. Plugins that
// a state lacks come last.
func WithPluginOrder(e *model.Estate, live map[model.Address]model.Object) (*model.Estate, bool) {
	const path = "agent_config.0.plugins_config"
	out, changed := *e, false
	out.Resources = slices.Clone(e.Resources)
	for i, r := range e.Resources {
		plugins := model.List(r.Config, path)
		actual := model.List(live[r.Address], path)
		rank := func(plugin any) int {
			name := model.Text(plugin, "name")
			if at := slices.IndexFunc(actual, func(p any) bool { return model.Text(p, "name") == name }); at >= 0 {
				return at
			}
			return len(actual)
		}
		sorted := slices.Clone(plugins)
		slices.SortStableFunc(sorted, func(a, b any) int { return rank(a) - rank(b) })
		if !reflect.DeepEqual(sorted, plugins) {
			ordered := *r
			ordered.Config = model.P(path).Set(r.Config, sorted)
			out.Resources[i] = &ordered
			changed = true
		}
	}
	return &out, changed
}
