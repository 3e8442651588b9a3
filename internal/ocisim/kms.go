package ocisim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/keymanagement"
)

func kmsService() Service {
	return Service{
		Host: "kms", Base: "/20180608", Gone: "PENDING_DELETION",
		Kinds: []Kind{
			{
				Model: keymanagement.Vault{}, Path: "/vaults", OCID: "vault", Summary: keymanagement.VaultSummary{},
				Search: "Vault",
			},
			{
				Model: keymanagement.VaultReplicaSummary{}, Name: "VaultReplica",
				Path: "/vaults/{vaultId}/replicas", Key: "region", NoList: true, NoGet: true,
			},
			{
				Model: keymanagement.Key{}, Path: "/keys", OCID: "key", Live: "ENABLED", PerHost: true,
				Summary: keymanagement.KeySummary{}, Search: "Key",
			},
		},
		Routes: []Route{{
			Op: "ListVaultReplicas", Path: "/vaults/{vaultId}/actions/listReplicas",
			Handle: func(r *Request) Reply {
				return r.list(kindFor[keymanagement.VaultReplicaSummary](r.sim))
			},
		}},
		Acme: acmeKMS,
	}
}

func vaultEndpoint(name, plane, region string) *string {
	return new(fmt.Sprintf("https://%s-%s.kms.%s.oraclecloud.com", name, plane, region))
}

// CreateVault creates a vault with endpoints of its own.
func (c Console) CreateVault(name string, kind keymanagement.VaultVaultTypeEnum) *keymanagement.Vault {
	host := fmt.Sprintf("bv%04daaaac", c.next("vault"))
	return Add(c, &keymanagement.Vault{
		DisplayName: &name, VaultType: kind, IsPrimary: new(true), IsVaultReplicable: new(true),
		WrappingkeyId:      new(c.OCID("key")),
		ManagementEndpoint: vaultEndpoint(host, "management", c.region),
		CryptoEndpoint:     vaultEndpoint(host, "crypto", c.region),
	})
}

// CreateKey adds a key to a vault, in the current compartment. Its length is in bytes.
func (c Console) CreateKey(
	vault *keymanagement.Vault, name string, algorithm keymanagement.KeyShapeAlgorithmEnum, length int,
) *keymanagement.Key {
	return Add(c.At(*vault.ManagementEndpoint), &keymanagement.Key{
		DisplayName: &name, VaultId: vault.Id, KeyShape: &keymanagement.KeyShape{Algorithm: algorithm, Length: &length},
		ProtectionMode: "HSM", CurrentKeyVersion: new(c.OCID("keyversion")), IsPrimary: new(true),
		IsAutoRotationEnabled: new(false),
	})
}

// ReplicateVault puts a read-only copy of a vault, under the same OCID, in another region.
func (c Console) ReplicateVault(vault *keymanagement.Vault, region string) {
	vault.ReplicaDetails = &keymanagement.VaultReplicaDetails{
		ReplicationId: new(fmt.Sprint(c.next("vault replication"))),
	}
	c.Save(vault)
	host, _, _ := strings.Cut(strings.TrimPrefix(*vault.CryptoEndpoint, "https://"), "-")
	replica := *vault
	replica.IsPrimary = new(false)
	replica.ManagementEndpoint = vaultEndpoint(host, "management", region)
	replica.CryptoEndpoint = vaultEndpoint(host, "crypto", region)
	if slices.Contains(c.sim.regions, region) {
		Add(c.Beside(vault).InRegion(region), &replica)
	}
	AddUnder(c, vault, &keymanagement.VaultReplicaSummary{
		Region: &region, Status: "CREATED", ManagementEndpoint: replica.ManagementEndpoint,
		CryptoEndpoint: replica.CryptoEndpoint,
	})
}

func acmeKMS(a *AcmeTenancy) {
	c := a.Security
	vault := c.CreateVault("acme-keys", "VIRTUAL_PRIVATE")
	c.ReplicateVault(vault, Phoenix)
	c.CreateKey(vault, "signing", "RSA", 256)
	c.Delete(c.CreateKey(vault, "retired", "AES", 16))
	data := a.Data.CreateKey(vault, "customer-data", "AES", 32)
	data.IsAutoRotationEnabled = new(true)
	data.AutoKeyRotationDetails = &keymanagement.AutoKeyRotationDetails{
		RotationIntervalInDays: new(90), TimeOfScheduleStart: data.TimeCreated,
	}
	c.Save(data)
}
