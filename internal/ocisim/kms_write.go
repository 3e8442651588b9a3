package ocisim

import (
	"fmt"

	kms "github.com/oracle/oci-go-sdk/v65/keymanagement"
)

func kmsWrites() []writable {
	schedule := func(name string, body any) operation {
		return operation{
			name: "Schedule" + name + "Deletion", route: "POST /{key}/actions/scheduleDeletion",
			body: forms{body}, run: (*write).delete,
		}
	}
	return []writable{
		{
			model: kms.Vault{}, permanent: true, created: does(completeVault),
			create: forms{kms.CreateVaultDetails{}}, update: forms{kms.UpdateVaultDetails{}},
			defaults: kms.Vault{IsPrimary: new(true), IsVaultReplicable: new(true)},
			parts:    []related{pointingAt(kms.Key{}, "vaultId")},
			more: []operation{
				schedule("Vault", kms.ScheduleVaultDeletionDetails{}),
				action("CreateVaultReplica", "createReplica", createReplica),
				action("DeleteVaultReplica", "deleteReplica", deleteReplica),
			},
		},
		{
			model: kms.Key{}, permanent: true, prepare: checks(prepareKey),
			create: forms{kms.CreateKeyDetails{}}, update: forms{kms.UpdateKeyDetails{}},
			defaults: kms.Key{ProtectionMode: "HSM", IsPrimary: new(true), IsAutoRotationEnabled: new(false)},
			more: []operation{
				schedule("Key", kms.ScheduleKeyDeletionDetails{}),
				setter("EnableKey", "enable", stateField, "ENABLED"),
				setter("DisableKey", "disable", stateField, "DISABLED"),
			},
		},
	}
}

func completeVault(w *write, vault *kms.Vault) {
	host := fmt.Sprintf("bv%04daaaac", w.next("vault"))
	vault.WrappingkeyId = new(w.OCID("key"))
	vault.ManagementEndpoint = vaultEndpoint(host, "management", w.region)
	vault.CryptoEndpoint = vaultEndpoint(host, "crypto", w.region)
}

func createReplica(w *write, vault *kms.Vault, form *kms.CreateVaultReplicaDetails) error {
	if len(w.children(w.object)) > 0 {
		return conflict("the vault %q has a replica already", *vault.DisplayName)
	}
	w.ReplicateVault(vault, *form.ReplicaRegion)
	return nil
}

func deleteReplica(w *write, vault *kms.Vault, form *kms.DeleteVaultReplicaDetails) error {
	deleteAll(w.Console, Under[kms.VaultReplicaSummary](w.Console, vault, "region", *form.ReplicaRegion))
	for _, replica := range Where[kms.Vault](w.Console, "id", *vault.Id) {
		if replica != vault {
			w.Purge(replica)
		}
	}
	vault.ReplicaDetails = nil
	w.Save(vault)
	return nil
}

func prepareKey(w *write, key *kms.Key) error {
	if !w.isNew() {
		return nil
	}
	vaults := Where[kms.Vault](w.Console, "managementEndpoint", "https://"+w.host)
	if len(vaults) == 0 {
		return absent("no vault is at %s", w.host)
	}
	key.VaultId = vaults[0].Id
	key.CurrentKeyVersion = new(w.OCID("keyversion"))
	return nil
}
