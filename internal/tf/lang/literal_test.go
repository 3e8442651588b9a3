package lang_test

import (
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

func TestLiteralInEachStyle(t *testing.T) {
	v := model.Object{"a b": []any{1e6, true, nil}, "for": "${x}", "key": model.Secret{Value: "hush"}, "unset": ""}
	const items = `"a b" = [1000000, true, null], "for" = "$${x}", key = (sensitive)`
	for want, style := range map[string]lang.Style{
		`{ ` + items + `, unset = "" }`: {},
		`{` + items + `, unset = ""}`:   {Tight: true},
		`{ ` + items + ` }`:             {OmitEmpty: true},
	} {
		if got := style.Literal(v); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
