package guides

import (
	"strings"

	"github.com/oracle/oci-go-sdk/v65/core"
	"github.com/oracle/oci-go-sdk/v65/objectstorage"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
)

func smallWithSandbox(s *ocisim.Sim) {
	ocisim.Small(s)
	subnet := ocisim.Find[core.Subnet](s.Console(), "web")
	app := s.Console().Beside(subnet)
	app.Launch(ocisim.Server{Name: "sandbox", Subnet: subnet})
	app.CreateBucket("invoices")
}

// consoleOf signs a person in, at the compartment of the subnet "web".
func (r *reader) consoleOf(name string) ocisim.Console {
	return r.Console.Beside(ocisim.Find[core.Subnet](r.Console, "web")).As(name + "@example.com")
}

func resizeVolume(c ocisim.Console, gigabytes int64) {
	ocisim.Edit(c, "data", func(v *core.Volume) { v.SizeInGBs = &gigabytes })
}

func editCell(bed *testbed.Bed, sheet, rowText, header, text string) {
	edited := booktest.Edit(bed.T, []byte(bed.Read("tenancy.xlsx")), func(b *booktest.Book) {
		b.Set(sheet, b.Row(sheet, rowText), header, text)
	})
	bed.Write("tenancy.xlsx", string(edited))
}

func followReadme(r *reader) {
	r.run("tfsync export out").Want(0).WantOutput("No changes")
	dana := r.consoleOf("dana")
	dana.AllowTCP(ocisim.Find[core.NetworkSecurityGroup](dana, "web"), ocisim.Anywhere, 80, "HTTP")
	resizeVolume(dana, 200)
	r.run("tfsync status out").Want(2).WantOutput("RISK")
	r.run("tfsync sync out --yes").Want(0).WantOutput("No changes")
}

// The page's `oci` commands only carry the state file to the stack and back.
func followResourceManager(r *reader) {
	resizeVolume(r.consoleOf("dana"), 300)
	r.runIn(r.In("out"), "tfsync sync --yes").Want(0).WantOutput("1 changed", "No changes")
}

func followSync(r *reader) {
	dana := r.consoleOf("dana")
	dana.Recreate(ocisim.Find[core.Instance](dana, "web-1"), func(s *ocisim.Server) { s.Shape = "VM.Standard.E5.Flex" })
	dana.Terminate(ocisim.Find[core.Instance](dana, "sandbox"))
	r.run("tfsync status out").Want(2).WantOutput("2 recreated, 1 deleted")
	r.run("tfsync sync out").Want(2).WantOutput("Nothing was written")
	r.run("tfsync sync out --yes").Want(0).WantOutput("No changes")
	r.run("tfsync forget out --address oci_core_network_security_group.web").Want(0).WantOutput("No changes")

	out := r.In("out")
	ocisim.Edit(dana, "main", func(v *core.Vcn) { v.DisplayName = new("store") })
	r.runIn(out, "tfsync status . --json --html drift.html > drift.json").Want(2)
	for _, file := range []string{"drift.json", "drift.html"} {
		if !strings.Contains(out.Read(file), "store") {
			r.T.Errorf("%s lacks the change", file)
		}
	}
}

func followReview(r *reader) {
	contractor := r.consoleOf("contractor")
	bucket := ocisim.Edit(contractor, "invoices", func(b *objectstorage.Bucket) { b.PublicAccessType = "ObjectRead" })
	r.run("tfsync status out").Want(2).WantOutput("RISK", *bucket.Name)
	r.run("tfsync sync out --yes --skip-risky").Want(2).WantOutput(`"main" -> "store"`, "skipped")

	ocisim.Edit(contractor, "web", func(s *core.Subnet) { s.DisplayName = new("front") })
	resizeVolume(contractor, 400)
	r.run("tfsync sync out --yes --only 'oci_core_*' --skip '*.data'").Want(2).WantOutput("Files: network.tf")
	r.run("tfsync sync out --yes --reject oci_objectstorage_bucket.invoices").Want(2).WantOutput("rejected")

	out := r.In("out")
	git := func(arguments string) testbed.Result {
		return out.Sh("-c", "git -c user.name=Dana -c user.email=dana@example.com "+arguments)
	}
	git("init --initial-branch main").Want(0)
	git("add --all").Want(0)
	git("commit --message Export").Want(0)
	git("switch --create theirs").Want(0)
	editCell(out, "Compartments", "app", "Description", "The shop")
	git("commit --all --message Describe").Want(0)
	git("switch main").Want(0)
	editCell(out, "BlockVolumes", "data", "Size In GBs", "500")
	git("commit --all --message Grow").Want(0)
	git("merge theirs").Want(1).WantOutput("CONFLICT")
	r.runIn(out, "tfsync resolve").Want(0).WantOutput("tenancy.xlsx")
}
