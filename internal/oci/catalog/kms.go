package catalog

import (
	"slices"

	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/keymanagement"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

func kmsTypes() []*Type {
	type sdk = keymanagement.KmsVaultClient
	kms := keymanagement.NewKmsVaultClientWithConfigurationProvider
	management := func(p common.ConfigurationProvider) (keymanagement.KmsManagementClient, error) {
		return keymanagement.NewKmsManagementClientWithConfigurationProvider(p, "")
	}
	const host = "Host={managementEndpoint}"
	// Teams often keep their keys in a vault that another compartment holds.
	vaults := inCompartments(call(kms, sdk.ListVaults)).everywhere().
		get(call(kms, sdk.GetVault, "VaultId={id}"))
	keys := inCompartments(call(management, keymanagement.KmsManagementClient.ListKeys, host)).under(vaults).
		// A vault's endpoint answers only once the vault is ready.
		when(func(_ Scan, vault *Item) bool { return !isReplica(vault) && vault.Text("lifecycleState") != "CREATING" }).
		get(call(management, keymanagement.KmsManagementClient.GetKey, host, "KeyId={id}"))
	replicas := under(vaults, call(kms, sdk.ListVaultReplicas, "VaultId={id}")).
		when(func(_ Scan, vault *Item) bool { return vault.Doc["replicaDetails"] != nil && !isReplica(vault) }).
		shape(func(_ *Item, docs []client.Doc) []client.Doc {
			isGone := func(d client.Doc) bool { return d["status"] == "DELETED" || d["status"] == "DELETING" }
			return slices.DeleteFunc(slices.Clone(docs), isGone)
		})
	needs := []string{"kms"}

	return []*Type{{
		Name:    "oci_kms_vault",
		List:    vaults,
		Needs:   needs,
		Owner:   func(_ Scan, o *Object) string { return ownedIf(isReplica(o.Item), "its primary vault") },
		Drop:    []string{"time_of_deletion"},
		Exposes: []string{"management_endpoint"},
	}, {
		Name:          "oci_kms_key",
		List:          keys,
		Needs:         needs,
		ImportID:      "managementEndpoint/{managementEndpoint}/keys/{id}",
		Volatile:      []string{"currentKeyVersion"},
		Drop:          []string{"time_of_deletion"},
		SeedsFromList: true,
		Adjust: func(d *Draft) {
			days := model.Get(d.Object.Doc, "autoKeyRotationDetails.rotationIntervalInDays")
			if days != nil && d.Object.True("isAutoRotationEnabled") {
				d.SeedAndIgnore("auto_key_rotation_details", []any{model.Object{"rotation_interval_in_days": days}})
			}
		},
	}, {
		Name:     "oci_kms_vault_replication",
		List:     replicas,
		Needs:    needs,
		ImportID: "{^id}:{region}",
		Title:    "{^displayName}",
	}}
}

// isReplica recognises the read-only copy of a vault in another region.
func isReplica(vault *Item) bool {
	return vault.Doc["isPrimary"] == false && vault.Doc["replicaDetails"] != nil
}
