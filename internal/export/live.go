// Package export turns what the provider read into an estate: it derives a
// configuration that plans as a no-op, names and links the objects, and divides them into parts.
package export

import (
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// Live is an object as the provider read it. Its Config holds plain values and
// secrets; Assemble links a copy.
type Live struct {
	catalog.Draft
	Schema  *schema.Block
	Private []byte
	// Label, if not "", is the name that the user had for it. It is kept where it can be.
	Label string
	// Fingerprint is the one under which a later run need not read the object.
	Fingerprint string
	// Lost names the settings that OCI reports, and that reach neither code nor state.
	Lost []string

	// address is set in the copy that Assemble works on.
	address model.Address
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

// ImportPrintsSecret reports whether the plan of an import block would show one
// of the object's secrets. Terraform masks only what the schema marks there: under
// ignore_changes a value takes its marks from state, and an import has none yet.
func (l *Live) ImportPrintsSecret() bool {
	if l.Object.Type.HasUnmarkedSecret(l.State) {
		return true
	}
	return slices.ContainsFunc(secret.Paths(l.Config), func(at model.Path) bool {
		hidden, _ := at.Get(l.Config).(model.Secret)
		return hidden.Value != "" && !l.Schema.Any(at, func(f *schema.Field) bool { return f.Sensitive })
	})
}

// IDs are those by which other objects can refer to this one or its parts.
func (l *Live) IDs() []string {
	ids := []string{l.Object.ID, l.Object.OCID, model.Text(l.State, "id")}
	ids = slices.AppendSeq(ids, maps.Values(l.Object.Exposes))
	for _, attr := range l.Object.Type.Exposes {
		ids = append(ids, model.Text(l.State, attr))
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}
