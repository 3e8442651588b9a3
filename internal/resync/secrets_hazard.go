package resync

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
)

func byPath(a, b merge.Attribute) int { return cmp.Compare(a.Path.String(), b.Path.String()) }

// secretEdits lists the secrets that applying a resource's code would change,
// and those of which only a plan can tell. To the merge all secrets are alike.
func (p *proposal) secretEdits(code *model.Resource) (edits, doubts []merge.Attribute) {
	addr := code.Address
	block := p.Schemas(code.Address.Type)
	model.Walk(code.Config, func(at model.Path, leaf any) {
		secret, ok := leaf.(model.Secret)
		if !ok || code.Ignores(at) || setAround(block, at) != nil {
			return
		}
		stored, _ := at.Get(p.attributes(addr)).(string)
		actual := stored
		wanted := secret.Value
		if live := p.lives[addr]; live != nil {
			actual, _ = at.Get(live.State).(string)
		}
		// An expression of unknown value still gives what state holds.
		if own, ok := p.Code.OwnSecret(addr, at); ok {
			wanted = cmp.Or(own.Value, stored)
		}
		switch a := (merge.Attribute{Path: at, Old: model.Secret{}, New: model.Secret{}}); {
		case actual == "" || actual == wanted:
		case wanted == "":
			doubts = append(doubts, a)
		default:
			edits = append(edits, a)
		}
	})
	slices.SortFunc(edits, byPath)
	slices.SortFunc(doubts, byPath)
	return edits, doubts
}
