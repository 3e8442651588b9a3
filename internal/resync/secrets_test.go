package resync

import (
	"testing"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
)

func TestWhoChangedASecret(t *testing.T) {
	for name, c := range map[string]struct {
		versions
		want secretStatus
	}{
		"a clone":                   {versions{inState: "a", inCloud: "a"}, missing},
		"both made the same change": {versions{inFile: "b", inState: "a", inCloud: "b", recorded: true}, inAgreement},
		"rotated, then refreshed": {
			versions{inFile: "a", inState: "b", inCloud: "b", recorded: true, fileAgreed: true}, rotated,
		},
		"edited": {
			versions{inFile: "b", inState: "a", inCloud: "a", recorded: true, cloudAgreed: true}, edited,
		},
		"both, then refreshed": {versions{inFile: "b", inState: "c", inCloud: "c", recorded: true}, bothChanged},
		"no digest: rotated":   {versions{inFile: "a", inState: "a", inCloud: "b"}, rotated},
		"no digest: refreshed": {
			versions{inFile: "a", inState: "b", inCloud: "b", onlyExplanation: true}, rotated,
		},
		"no digest: might be an edit": {versions{inFile: "a", inState: "b", inCloud: "b"}, edited},
		"no digest: both": {
			versions{inFile: "b", inState: "a", inCloud: "c", onlyExplanation: true}, bothChanged,
		},
	} {
		if got := c.status(); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestAnUnchangedObjectIsReadOnlyIfItLacksASecret(t *testing.T) {
	doc := model.Object{"a": "one", "b": model.Object{"password": "two", "port": model.Number("1")}}
	o := &catalog.Object{Item: &catalog.Item{Doc: doc}}
	for value, want := range map[string]bool{
		"one": true, `{"password":"two","port":1}`: true, "old": false, `{"password":"old"}`: false, "42": false,
	} {
		if repliesWith(o, []string{value}) != want {
			t.Errorf("%s: want %t", value, want)
		}
	}
}
