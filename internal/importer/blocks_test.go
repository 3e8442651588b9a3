package importer

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfsync/tfsync/internal/model"
)

func TestFilesNameWhatStillPlans(t *testing.T) {
	listener := &model.Resource{Address: model.Address{Type: "oci_load_balancer_listener", Name: "https"}, ID: "1"}
	e := &model.Estate{Resources: []*model.Resource{listener}}
	for _, config := range []model.Object{nil, {"routing_policy_name": "paths"}} {
		listener.Config = config
		for _, file := range [][]byte{Blocks(e), Script(e, nil, "terraform")} {
			if named := strings.Contains(string(file), "#   oci_load_balancer_listener: an update"); named != (config != nil) {
				t.Errorf("with %v:\n%s", config, file)
			}
		}
	}
}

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
