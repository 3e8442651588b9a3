package sheets

import (
	"slices"
	"strconv"

	"github.com/tfsync/tfsync/internal/model"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func kmsSheet() *t.Sheet {
	vaultTypes := t.Enum("default=DEFAULT", "virtual_private=VIRTUAL_PRIVATE", "external=EXTERNAL")
	return &t.Sheet{
		Name: "KMS",
		Help: "Vaults and their keys, one key a row. A row with no vault adds its key to the vault above.",
		Parts: []*t.Part{{
			Noun:      "vault",
			Type:      "oci_kms_vault",
			Key:       []string{"Vault Compartment Name", "Vault Display Name"},
			Continues: true,
			Columns: t.Tagged("Vault",
				t.Col("Vault Compartment Name", "compartment_id", t.Compartment()).Must(),
				displayName("Vault Display Name"),
				t.Col("Vault type", "vault_type", vaultTypes).Must().Or("default"),
			),
			Parts: []*t.Part{{
				Noun:    "replica",
				Type:    "oci_kms_vault_replication",
				Link:    "vault_id",
				One:     true,
				Columns: []t.Column{t.Col("Replica Region", "replica_region", t.Region())},
			}, {
				Noun:     "key",
				Type:     "oci_kms_key",
				Link:     "management_endpoint",
				LinkAttr: "management_endpoint",
				Key:      []string{"Key Compartment Name", "Key Display Name"},
				Columns: t.Tagged("Key",
					t.Col("Key Compartment Name", "compartment_id", t.Compartment()).Note("Blank means the vault's."),
					displayName("Key Display Name"),
					t.Col("Protection mode", "protection_mode", t.Enum("HSM", "SOFTWARE", "EXTERNAL")),
					t.Col("Algorithm", "key_shape.0.algorithm", t.Enum("AES", "RSA", "ECDSA").Open()).Must(),
					t.Col("Length in bits", "key_shape.0.length", keyBits()).Must(),
					t.Col("Curve Id", "key_shape.0.curve_id", t.Enum("NIST_P256", "NIST_P384", "NIST_P521")),
					t.Col("Auto rotation", "is_auto_rotation_enabled", t.Bool()),
					t.Col("Rotation interval in days", "auto_key_rotation_details.0.rotation_interval_in_days",
						t.Between("a rotation interval", 60, 365)),
				),
			}},
		}},
	}
}

// keyBits shows in bits a length that the provider has in whole bytes.
func keyBits() t.Codec {
	sizes := []int{128, 192, 256, 384, 521, 2048, 3072, 4096}
	bytes := func(bits int) model.Number { return model.Number(strconv.Itoa((bits + 7) / 8)) }
	return t.Codec{
		Format: t.Format{
			Syntax: "128, 192 or 256 for AES; 2048, 3072 or 4096 for RSA; 256, 384 or 521 for ECDSA",
			Number: true,
		},
		Show: func(c *t.Ctx, v any) string {
			if i := slices.IndexFunc(sizes, func(bits int) bool { return v == bytes(bits) }); i >= 0 {
				return strconv.Itoa(sizes[i])
			}
			return c.InCode()
		},
		Parse: func(_ *t.Ctx, text string, _ any) (any, error) {
			if bits, _ := strconv.ParseFloat(text, 64); slices.Contains(sizes, int(bits)) {
				return bytes(int(bits)), nil
			}
			return nil, t.Bad(text+" is not the length of a key",
				"write it in bits, such as 256 for AES or 2048 for RSA")
		},
	}
}
