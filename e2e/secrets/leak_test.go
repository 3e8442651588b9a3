package secrets

import (
	"bytes"
	"slices"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/xuri/excelize/v2"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

func TestNoCommandLetsASecretOut(t *testing.T) {
	inBothLayouts(t, func(f folder, layout string) {
		token := "ghp" + "_" + marker + "9Zq4Xw7Kp2Lm8Nb3Vc5"
		f.cloud.CreateVolume("backup "+token, 1, 50)
		f.cloud.CreateTopic("notes", "Reads from mysql://app:"+marker+"@db/x")
		f.cloud.balancer.BackendSets[token] = ocisim.BackendSet(token, 80)
		f.cloud.Save(f.cloud.balancer)
		f.run(0, "export --json --layout "+layout).WantOutput("looks like a credential")
		f.wantStored()
		f.wantCode(`TOKEN_TTL = "60"`, `LEVEL = "info"`, vaultSecret, `"--port", "6379", "--requirepass"`, `"DENY"`,
			ocisim.SSHKey, `team = "shop"`)
		delete(f.cloud.balancer.BackendSets, token)

		f.T.Log("every secret is rotated, and others appear where the code has none")
		f.cloud.plant("b")
		f.cloud.application.Config["LEVEL"] = "redis://:" + marker + "@cache"
		f.cloud.application.Config["NEW_TOKEN"] = marker
		f.cloud.subnet.FreeformTags = map[string]string{"api_key": marker}
		f.cloud.Save(f.cloud.application, f.cloud.subnet)
		f.run(2, "status --html drift.html").
			WantOutput("config.LEVEL: (sensitive) -> (sensitive)", "config.DB_PASS", "metadata.user_data")
		f.run(2, "explain --json --patch fix.patch").WantOutput("NEW_TOKEN")
		f.run(0, "sync --yes --json --no-verify")
		f.wantStored()
		f.settled()

		f.T.Log("a server is recreated with other secrets")
		f.cloud.server = f.cloud.Recreate(f.cloud.server, func(*ocisim.Server) {})
		f.cloud.plant("c")
		f.run(2, "repair --dry-run --json --emit steps.sh --patch fix.patch").WantOutput("metadata.ssh_key")
		f.run(0, "repair --yes")

		f.T.Log("a credential is typed into the workbook")
		f.setCell("VCNs", "Freeform Tags", "db_password="+marker+";"+token)
		f.quiet(2, "validate tenancy.xlsx --json")
		f.setCell("VCNs", "Freeform Tags", "db_password="+marker+"typed")
		f.quiet(0, "validate tenancy.xlsx")
		f.quiet(2, "status --json")
		f.run(0, "generate --json")
		f.cloud.planted = append(f.cloud.planted, marker+"typed")
		ocisim.Edit(f.cloud.Console, "main", func(v *core.Vcn) {
			v.FreeformTags = map[string]string{"db_password": marker + "typed"}
		})
		f.run(0, "sync --yes --no-verify")
		f.wantStored()

		f.T.Log("another folder takes the state over")
		heir := folder{f.In(f.T.TempDir()), f.cloud}
		heir.run(0, "adopt --json --no-verify --layout "+layout+" --from "+f.Path("terraform.tfstate"))
		heir.wantStored()

		f.T.Log("a fresh clone has neither state nor secrets")
		f.remove(secretsFile, "terraform.tfstate")
		f.run(0, "import --json").WantOutput("restored to " + secretsFile)
		f.wantStored()
		f.remove(secretsFile)
		f.WantEmptyPlan()
		f.Run(f.Command("terraform-oldest", "plan", "-detailed-exitcode")).Want(0)
	})
}

func TestAProvidersRefusalDoesNotQuoteASecret(t *testing.T) {
	t.Parallel()
	f := folder{Bed: testbed.New(t, ocisim.Tiny)}
	f.run(0, "export --no-verify")
	f.Write("mine.tf", `variable "secrets" { sensitive = true }
resource "oci_core_instance" "mine" {
  compartment_id      = var.tenancy_ocid
  availability_domain = var.ad1
  state               = var.secrets["state"]
}
`)
	f.Write(secretsFile, `secrets = { state = "`+marker+`" }`)
	f.run(1, "explain").WantOutput("mine.tf:5")
}

// setCell writes into the first row of data.
func (f folder) setCell(sheet, header, text string) {
	f.T.Helper()
	book, err := excelize.OpenReader(bytes.NewReader([]byte(f.Read("tenancy.xlsx"))))
	must(f.T, err)
	rows, err := book.GetRows(sheet)
	must(f.T, err)
	name, err := excelize.CoordinatesToCellName(slices.Index(rows[1], header)+1, 3)
	must(f.T, err)
	must(f.T, book.SetCellStr(sheet, name, text))
	must(f.T, book.SaveAs(f.Path("tenancy.xlsx")))
}
