package sync

import (
	"os"
	"strings"
	"testing"

	"github.com/oracle/oci-go-sdk/v65/core"

	"github.com/tfsync/tfsync/internal/ocisim"
)

func (f folder) growLogs(size int64) {
	ocisim.Edit(f.Console, "logs", func(v *core.Volume) { v.SizeInGBs = &size })
}

func (f folder) moveFile(from, to string) {
	f.Write(to, f.Read(from))
	f.remove(from)
}

func TestVariablesFromFlagsAndTheEnvironment(t *testing.T) {
	const declaration = "variable \"size\" {\n  default = \"50\"\n}\n"
	o := exportOnce(t, withVolume)
	o.run("a value that is in no file", func(t *testing.T, f folder) {
		f.set("storage.tf", "size_in_gbs", `"50"`, "var.size")
		f.Write("mine.tf", declaration)
		f.Setenv("TF_VAR_size", "60")
		f.expect("status", 2, "pending volume.logs")
		f.Tfsync("status", "--", "-var", "size=50").Want(0).WantOutput("state agree")
		f.growLogs(70)
		f.Tfsync("sync", "--yes", "--no-verify", "--prefer", "cloud").Want(2).WantOutput("TF_VAR_size sets var.size")
		f.Tfsync("sync", "--yes", "--no-verify", "--", "-var", "size=50").Want(2).WantOutput("-var size sets var.size")
		f.wantCode(`default = "50"`)
		f.Tfsync("status", "--", "-var", "sise=50").Want(1).WantOutput("-var sise")
		f.Tfsync("status", "--", "-var-file=none.tfvars").Want(1).WantOutput("none.tfvars", "no such file")
		f.Tfsync("sync", "--", "-target=x").Want(1).WantOutput("only -var and -var-file")
	})
	o.run("a file beside the folder, by its absolute path", func(t *testing.T, f folder) {
		f.set("storage.tf", "size_in_gbs", `"50"`, "var.size")
		f.Write("mine.tf", declaration)
		f.Write("../prod.tfvars.json", "{\n\t\"size\": 50\n}\n")
		f.growLogs(60)
		f.Tfsync("sync", "--yes", "--no-verify").Want(2).WantOutput("-- -var-file=../prod.tfvars.json")

		// The binding is kept only if the trial plan reads the new size from the stand-in.
		c := inApp(f.Console)
		c.DeleteVolume(ocisim.Find[core.Volume](c, "logs"))
		c.CreateVolume("logs", 1, 70)
		flag := "-var-file=" + f.Path("../prod.tfvars.json")
		f.Tfsync("sync", "--yes", "--", flag).Want(0).WantOutput("../prod.tfvars.json")
		if got := f.Read("../prod.tfvars.json"); got != "{\n\t\"size\": 70\n}\n" || f.Read("mine.tf") != declaration {
			t.Errorf("the file holds %s, and the code %s", got, f.Read("mine.tf"))
		}
		f.WantEmptyPlan(flag)
	})
}

func TestValuesMovedIntoEnvs(t *testing.T) {
	f := exported(t, withVolume, "terraform", "--layout", "tfvars")
	flags := []string{"--", "-var-file=envs/prod.tfvars", "-var-file=envs/disks.tfvars"}
	with := func(words ...string) []string { return append(words, flags...) }
	f.moveFile("terraform.tfvars", "envs/prod.tfvars")
	f.moveFile("storage.auto.tfvars", "envs/disks.tfvars")
	f.WantUnchangedBy(func() {
		f.Tfsync("sync", "--yes").Want(1).WantOutput("no value", "`"+strings.Join(flags, " ")+"`")
		f.Tfsync("status", "--", flags[1]).Want(1).WantOutput("var.volumes has no value", flags[2])
		f.Tfsync(with("status")...).Want(0).WantOutput("state agree")
	})

	f.growLogs(60)
	c := inApp(f.Console)
	c.AssignBackupPolicy(c.CreateVolume("more", 1, 50), c.OracleBackupPolicy("gold"))
	f.Tfsync(with("sync", "--yes")...).Want(0)
	f.Tfsync(with("rename", "--address", `oci_core_volume.this["more"]`, "--to", "extra")...).Want(0)
	f.Tfsync(with("sync", "--yes", "--no-verify")...).Want(0)
	f.Tfsync(with("forget", "--no-verify", "--address", `oci_core_subnet.this["web"]`)...).Want(0)
	f.Tfsync(with("generate")...).Want(0)
	f.WantEmptyPlan(flags[1:]...)
	for _, name := range []string{"terraform.tfvars", "storage.auto.tfvars"} {
		if _, err := os.Stat(f.Path(name)); err == nil {
			t.Errorf("%s is back:\n%s", name, f.Read(name))
		}
	}

	f.Tfsync(with("copy", "../standby", "--from", ".", "--region", ocisim.Phoenix)...).Want(0)
	values := f.Read("../standby/terraform.tfvars")
	if !strings.Contains(values, "extra") || strings.Contains(values, "ASHBURN") {
		t.Errorf("the copy's values are\n%s", values)
	}
}
