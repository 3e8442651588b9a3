package repair

import (
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/importer"
	"github.com/tfsync/tfsync/internal/model"
)

func TestImportScriptAndBlocks(t *testing.T) {
	const hostile = `it's "$(x)" ${y} %{z} \ é*`
	at := func(key string) model.Address { return model.Address{Type: "terraform_data", Name: "d", Key: key} }
	estate := &model.Estate{
		Resources: []*model.Resource{
			{Address: at("a"), ID: "ocid1.a"}, {Address: at(hostile), ID: hostile}, {Address: at("unbound")},
		},
	}
	for _, tool := range []string{"terraform", "tofu"} {
		t.Run(tool, func(t *testing.T) {
			bed, _ := dataBed(t, tool, "local")
			bed.Setenv("TF_VAR_keys", `["a", `+model.Quote(hostile)+`]`)
			bed.Write("import.sh", string(importer.Script(estate, nil, tool)))
			bed.Run(bed.Command("shellcheck", "import.sh")).Want(0)
			bed.Sh("import.sh").Want(0).WantOutput("2 imported, 0 already")
			held := bed.Read("terraform.tfstate")
			bed.Sh("import.sh").Want(0).WantOutput("0 imported, 2 already")

			run := func(steps ...importer.Step) {
				bed.Write("steps.sh", string(importer.ScriptOf(steps, importer.Setting{Tool: tool})))
			}
			run(importer.Step{Address: at("a"), ID: "other"}, importer.Step{Address: at("b"), ID: "ocid1.a"})
			bed.Sh("steps.sh").Want(2).
				WantOutput(`terraform_data.d["a"] is bound to another ID`, "another address already holds ocid1.a")
			if bed.Read("terraform.tfstate") != held {
				t.Error("the state changed")
			}
			run(importer.Step{Address: at("a"), ID: "ocid1.new", OldID: "ocid1.a"})
			bed.Sh("steps.sh").Want(0).WantOutput("1 imported")
			bed.Sh("steps.sh").Want(0).WantOutput("1 already")

			bed.Write("terraform.tfstate", held[:100])
			bed.Sh("import.sh").Want(1).WantOutput("nothing was imported")

			bed.Write("terraform.tfstate", "")
			blocks, err := importer.Blocks(estate, nil, nil)
			must(t, err)
			bed.Write("imports.tf", string(blocks))
			bed.Terraform("fmt", "-check", "imports.tf").Want(0)
			out := bed.Terraform("plan", "-no-color").Want(0).Stdout
			if !strings.Contains(out, "2 to import, 0 to add") {
				t.Error(out)
			}
		})
	}
}
