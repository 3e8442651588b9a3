package state

import (
	"github.com/tfsync/tfsync/internal/model"
)

// step is one step of a path in sensitive_attributes.
type step struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
}

// encodePaths tells attributes from map keys by position: the provider nests
// objects only in lists, so a name that follows a name is a key.
func encodePaths(paths []model.Path) [][]step {
	out := make([][]step, len(paths))
	for i, path := range paths {
		afterName := false
		for _, at := range path {
			_, isName := at.(string)
			switch {
			case !isName:
				out[i] = append(out[i], step{"index", model.Object{"type": "number", "value": at}})
			case afterName:
				out[i] = append(out[i], step{"index", model.Object{"type": "string", "value": at}})
			default:
				out[i] = append(out[i], step{"get_attr", at})
			}
			afterName = isName
		}
	}
	return out
}

// decodePaths cuts a path short at an element of a set, so that the whole set
// counts as sensitive.
func decodePaths(stored [][]step) []model.Path {
	var paths []model.Path
	for _, steps := range stored {
		var path model.Path
		for _, s := range steps {
			at := s.Value
			if s.Type == "index" {
				at = model.Get(at, "value")
			}
			if number, ok := at.(model.Number); ok {
				i, _ := number.Int64()
				at = int(i)
			} else if _, ok := at.(string); !ok {
				break
			}
			path = append(path, at)
		}
		paths = append(paths, path)
	}
	return paths
}
