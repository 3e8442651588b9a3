package secrets

import (
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/oracle/oci-go-sdk/v65/containerinstances"
	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/psql"
	"github.com/oracle/oci-go-sdk/v65/vault"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

// withCredentials is acme, with the further types whose credentials OCI never returns.
func withCredentials(s *ocisim.Sim) {
	ocisim.Acme(s)
	subnet := ocisim.Where[core.Subnet](s.Console())[0]
	c := s.Console().Beside(subnet)
	ocisim.Add(c, &vault.Secret{SecretName: new("shop"), VaultId: new(c.OCID("vault")), KeyId: new(c.OCID("key"))})
	ocisim.Add(c, &psql.DbSystem{
		DisplayName: new("stock"), AdminUsername: new("keeper"), DbVersion: new("15.4"),
		SystemType: "OCI_OPTIMIZED_STORAGE", Shape: new("VM.Standard.E5.Flex"),
		InstanceOcpuCount: new(2), InstanceMemorySizeInGBs: new(32), InstanceCount: new(1),
		StorageDetails: psql.OciOptimizedStorageDetails{IsRegionallyDurable: new(true)},
		NetworkDetails: &psql.NetworkDetails{SubnetId: subnet.Id},
	})
	container := ocisim.Add(c, &containerinstances.Container{
		DisplayName: new("jobs"), ImageUrl: new("registry.example.com/jobs:1"),
	})
	vnic := ocisim.Add(c, &core.Vnic{DisplayName: new("jobs"), SubnetId: subnet.Id})
	ocisim.Add(c, &containerinstances.ContainerInstance{
		DisplayName: new("jobs"), AvailabilityDomain: new(c.AD(1)), Shape: new("CI.Standard.E4.Flex"),
		ShapeConfig: &containerinstances.ContainerInstanceShapeConfig{Ocpus: new(float32(1))},
		Containers:  []containerinstances.ContainerInstanceContainer{{ContainerId: container.Id}},
		Vnics:       []containerinstances.ContainerVnic{{VnicId: vnic.Id}},
		ImagePullSecrets: []containerinstances.ImagePullSecret{
			containerinstances.BasicImagePullSecret{RegistryEndpoint: new("registry.example.com")},
		},
		Volumes: []containerinstances.ContainerVolume{containerinstances.ContainerConfigFileVolume{
			Name: new("etc"), Configs: []containerinstances.ContainerConfigFile{{FileName: new("jobs.ini")}},
		}},
	})
}

func credentialServices() []ocisim.Service {
	return append(services(),
		ocisim.Service{Host: "vaults", Base: "/20180608", Kinds: []ocisim.Kind{
			{Model: vault.Secret{}, Path: "/secrets", OCID: "vaultsecret", Search: "VaultSecret"},
		}},
		ocisim.Service{Host: "postgresql", Base: "/20220915", Kinds: []ocisim.Kind{
			{Model: psql.DbSystem{}, Path: "/dbSystems", OCID: "postgresqldbsystem", Search: "PostgresqlDbSystem"},
		}})
}

// blankArguments says, for each resource, which arguments must have a blank in the secrets file.
func blankArguments() map[string][]string {
	return map[string][]string{
		"container_instances_container_instance.jobs": {
			"image_pull_secrets.0.password", "image_pull_secrets.0.username", "volumes.0.configs.0.data",
		},
		"database_autonomous_database.sandbox":   {"admin_password"},
		"database_autonomous_database.warehouse": {"admin_password"},
		"database_database.archive":              {"database.0.admin_password"},
		"database_database.ledger":               {"database.0.admin_password"},
		"database_database.staging":              {"database.0.admin_password"},
		"database_pluggable_database.payroll":    {"pdb_admin_password", "tde_wallet_password"},
		"database_pluggable_database.returns":    {"pdb_admin_password", "tde_wallet_password"},
		"mysql_mysql_db_system.catalog":          {"admin_password", "admin_username"},
		"psql_db_system.stock":                   {"credentials.0.password_details.0.password"},
		"vault_secret.shop":                      {"secret_content.0.content"},
	}
}

func TestEachUnreturnedCredentialHasABlankThatPlansNothing(t *testing.T) {
	t.Parallel()
	for _, layout := range []string{"hcl", "tfvars"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			sim := testbed.WithSim(ocisim.Options{Services: credentialServices()})
			f := folder{Bed: testbed.New(t, withCredentials, sim)}
			var types []string
			want := map[string]bool{}
			for resource, arguments := range blankArguments() {
				resourceType, _, _ := strings.Cut(resource, ".")
				types = append(types, "oci_"+resourceType)
				for _, argument := range arguments {
					want[resource+"."+strings.ReplaceAll(argument, ".0.", ".")] = true
				}
			}
			f.run(0, "export --layout "+layout+" --type "+strings.Join(types, ",")).WantOutput("No changes")
			if diff := cmp.Diff(want, f.blanks()); diff != "" {
				t.Fatalf("the blanks differ:\n%s", diff)
			}
			f.run(0, "status")

			f.fillMySQLCells()
			f.run(0, "generate")
			f.Write(secretsFile, strings.ReplaceAll(f.Read(secretsFile), `= ""`, `= "`+filled+`"`))
			f.run(0, "sync --yes --no-verify").WantOutput("agree")
			f.settled()
			f.wantSentOnCreate()
		})
	}
}

const filled = "Hush_Filled_12"

func (f folder) blanks() map[string]bool {
	names := map[string]bool{}
	for _, match := range regexp.MustCompile(`"(.+)" += ""`).FindAllStringSubmatch(f.Read(secretsFile), -1) {
		names[match[1]] = true
	}
	return names
}

func (f folder) fillMySQLCells() {
	const sheet = "MySQL-DBSystems"
	book := booktest.Edit(f.T, []byte(f.Read("tenancy.xlsx")), func(b *booktest.Book) {
		b.Set(sheet, b.Row(sheet, "catalog"), "Username", "owner", "Password", filled)
	})
	f.Write("tenancy.xlsx", string(book))
}

// wantSentOnCreate plans against an empty state, where each value must reach its argument.
func (f folder) wantSentOnCreate() {
	f.remove("terraform.tfstate")
	for _, change := range f.Plan().ResourceChanges {
		label := change.Name
		if key, inTable := change.Index.(string); inTable {
			label = key
		}
		for _, argument := range blankArguments()[strings.TrimPrefix(change.Type, "oci_")+"."+label] {
			want := filled
			if argument == "admin_username" {
				want = "owner"
			}
			if got := model.Get(change.Change.After, argument); got != want {
				f.T.Errorf("%s would be created with %s = %v", change.Address, argument, got)
			}
		}
	}
}
