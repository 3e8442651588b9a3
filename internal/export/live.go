package export

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/tf/state"
)

// Live is an object as the provider read it. Its Config holds plain values and
// secrets; Assemble links a copy.
type Live struct {
	catalog.Draft
	Schema  *schema.Block
	Private []byte
	// Label, if not "", is the name that the user had for it. It is kept where it can be.
	Label string
	// Address is set by Assemble.
	Address model.Address
}

func (l *Live) instance() provider.Instance {
	return provider.Instance{Type: l.Object.Type.Name, Schema: l.Schema, State: l.State, Private: l.Private}
}

// StateID is the id in state, or "" where that is the import ID.
func (l *Live) StateID() string {
	if id := model.Text(l.State, "id"); id != l.Object.ID {
		return id
	}
	return ""
}

// Entry is the object's entry in state, without dependencies.
func (l *Live) Entry(addr model.Address, providerConfig string) state.Entry {
	return state.Entry{
		Address: addr, Provider: providerConfig, SchemaVersion: l.Schema.Version,
		Attributes: l.State, Private: l.Private, Sensitive: l.sensitivePaths(),
	}
}

// sensitivePaths lists the secrets in the code, and not all that the schema
// marks. Terraform plans an update where the state's marks differ from its own,
// and in 1.5 its own are only the code's. Later releases add the schema's marks
// to both sides when they refresh.
func (l *Live) sensitivePaths() []model.Path {
	paths := map[string]model.Path{}
	model.Walk(l.Config, func(at model.Path, leaf any) {
		if _, secret := leaf.(model.Secret); secret {
			at = addressable(l.Schema, at)
			paths[at.String()] = at
		}
	})
	return slices.SortedFunc(maps.Values(paths), func(a, b model.Path) int { return strings.Compare(a.String(), b.String()) })
}

func isSensitive(f *schema.Field) bool { return f.Sensitive }

// addressable cuts a path where it enters a set, whose elements have no address,
// or a value that the schema marks as a whole.
func addressable(block *schema.Block, at model.Path) model.Path {
	for n := 1; n < len(at); n++ {
		if f := block.At(at[:n]); f.Kind == schema.Set || f.Sensitive {
			return at[:n]
		}
	}
	return at
}
