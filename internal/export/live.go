package export

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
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
	return secret.Marks(l.Schema, l.Config)
}

// ImportPrintsSecret reports whether the plan of an import block would show one
// of the object's secrets. Terraform masks only what the schema marks there: under
// ignore_changes a value takes its marks from state, and an import has none yet.
func (l *Live) ImportPrintsSecret() bool {
	return slices.ContainsFunc(secret.Paths(l.Config), func(at model.Path) bool {
		hidden, _ := at.Get(l.Config).(model.Secret)
		return hidden.Value != "" && !l.Schema.Any(at, func(f *schema.Field) bool { return f.Sensitive })
	})
}
