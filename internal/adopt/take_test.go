package adopt

import (
	"testing"

	"github.com/tfsync/tfsync/internal/model"
)

func TestLabelOfKeepsWhatTheUserChose(t *testing.T) {
	for address, want := range map[string]string{
		`oci_core_vcn.hub`:                    "hub",
		`oci_core_vcn.this`:                   "this",
		`oci_core_subnet.tier[0]`:             "tier",
		`oci_core_subnet.tier[2]`:             "tier_2",
		`oci_core_subnet.this["App-1"]`:       "App-1",
		`module.shop.oci_core_instance.this`:  "shop",
		`module.shop.oci_core_instance.db`:    "shop_db",
		`module.vm["a"].oci_core_volume.v[1]`: "a_1",
		`module.iam-groups["admins"].oci_identity_user_group_membership.m["ana"]`: "admins_ana",
	} {
		addr, err := model.ParseAddress(address)
		if got := labelOf(addr); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", address, got, err, want)
		}
	}
}
