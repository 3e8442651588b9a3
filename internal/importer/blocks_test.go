package importer

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
)

func blocksFor(t *testing.T, resources ...*model.Resource) []byte {
	t.Helper()
	blocks, err := Blocks(&model.Estate{Resources: resources}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

func TestFilesNameWhatStillPlans(t *testing.T) {
	listener := &model.Resource{Address: model.Address{Type: "oci_load_balancer_listener", Name: "https"}, ID: "1"}
	e := &model.Estate{Resources: []*model.Resource{listener}}
	for _, config := range []model.Object{nil, {"routing_policy_name": "paths"}} {
		listener.Config = config
		for _, file := range [][]byte{blocksFor(t, listener), Script(e, nil, "terraform")} {
			named := strings.Contains(string(file), "#   oci_load_balancer_listener: an update")
			if named != (config != nil) {
				t.Errorf("with %v:\n%s", config, file)
			}
		}
	}
}

func TestWithoutBlocksKeepsTheRest(t *testing.T) {
	a := &model.Resource{Address: model.Address{Type: "t", Name: "this", Key: "a"}, ID: "1"}
	b := &model.Resource{Address: model.Address{Type: "t", Name: "this", Key: "b"}, ID: "2"}
	const mine = "\n# mine\nlocals {}\n"
	both := blocksFor(t, a, b)
	got, err := withoutBlocks([]byte(string(both)+mine), func(addr model.Address) bool { return addr == a.Address })
	if diff := cmp.Diff(string(blocksFor(t, b))+mine, string(got)); err != nil || diff != "" {
		t.Error(err, diff)
	}
	got, err = withoutBlocks(both, func(addr model.Address) bool { return addr == b.Address })
	if diff := cmp.Diff(string(blocksFor(t, a)), string(got)); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if got, err := withoutBlocks(both, func(model.Address) bool { return true }); got != nil || err != nil {
		t.Errorf("with all done: %q, %v", got, err)
	}
}
