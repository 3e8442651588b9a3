package importer

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
)

func TestWithoutBlocksKeepsTheRest(t *testing.T) {
	a := &model.Resource{Address: model.Address{Type: "t", Name: "this", Key: "a"}, ID: "1"}
	b := &model.Resource{Address: model.Address{Type: "t", Name: "this", Key: "b"}, ID: "2"}
	const mine = "\n# mine\nlocals {}\n"
	both := Blocks(&model.Estate{Resources: []*model.Resource{a, b}})
	got, err := WithoutBlocks([]byte(string(both)+mine), func(addr model.Address) bool { return addr == a.Address })
	if diff := cmp.Diff(string(Blocks(&model.Estate{Resources: []*model.Resource{b}}))+mine, string(got)); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if got, err := WithoutBlocks(both, func(model.Address) bool { return true }); got != nil || err != nil {
		t.Errorf("with all done: %q, %v", got, err)
	}
}
