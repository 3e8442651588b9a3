package workbook

import (
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// hideTypedSecrets makes a secret of each credential that was typed into an ordinary
// cell, such as a tag. Generate then moves it to the secrets file like a password.
func hideTypedSecrets(result *Result, base *model.Estate, schemas schema.Source) {
	known := map[model.Address]*model.Resource{}
	if base != nil {
		known = base.ByAddress()
	}
	for i, r := range result.Estate.Resources {
		if block := schemas(r.Address.Type); block != nil {
			result.Estate.Resources[i] = withTypedHidden(block, r, known[r.Address])
		}
	}
	for i, p := range result.Problems {
		result.Problems[i].Cause = secret.Redact(p.Cause)
		result.Problems[i].Fix = secret.Redact(p.Fix)
	}
}

// withTypedHidden hides a resource's newly typed secrets. A value that the base has
// in clear too stays as it is. The base is nil for a new row.
func withTypedHidden(block *schema.Block, r, base *model.Resource) *model.Resource {
	var old model.Object
	if base != nil {
		old = base.Config
	}
	hidden := *r
	for _, at := range secret.InClear(block, r.Config) {
		text, isText := at.Get(r.Config).(string)
		madePublic := secret.Judge(block, old, at) != secret.Public && secret.StaysPublic(r.Config, at)
		if !isText || madePublic || secret.ValuesIn(block, old).Has(at, text) {
			continue
		}
		typed := model.Secret{Value: text}
		hidden.Config = at.Set(hidden.Config, typed)
		// In a resource that exists, an ignore would keep the next apply from sending the value.
		if entry := secret.Ignore(block, at, typed); base == nil && !hidden.Ignores(entry.Path) {
			hidden.Ignore = append(hidden.Ignore, entry)
		}
	}
	return &hidden
}
