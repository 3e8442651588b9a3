package secrets

import (
	"archive/zip"
	"bytes"
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/testbed/sample"
)

var earlier = flag.String("earlier", "", "write testdata anew with the tfsync `binary` of the first release")

// The archives in testdata/released are the first release's exports of the same tenancy.
func TestSyncMovesSecretsOutOfAnEarlierFolder(t *testing.T) {
	inBothLayouts(t, func(f folder, layout string) {
		archive := sample.Path(t, "released/secrets-"+layout+".zip")
		if *earlier != "" {
			f.exportWithEarlier(layout, archive)
			return
		}
		files, err := zip.OpenReader(archive)
		must(f.T, err)
		must(f.T, os.CopyFS(f.Dir, files))
		must(f.T, files.Close())
		f.Init()
		f.wantCode(marker+"passa", marker+"taga", marker+"rulea", `!TOKEN_TTL = "60"`)

		f.T.Log("meanwhile one secret was rotated, and the user tried to change a hidden setting")
		f.cloud.application.Config["DB_PASS"] = marker + "rotated"
		f.cloud.Save(f.cloud.application)
		f.cloud.planted[slices.Index(f.cloud.planted, marker+"passa")] = marker + "rotated"
		f.Replace(secretsFile, `"60"`, `"90"`)
		f.quiet(2, "status --json --html drift.html").WantOutput("rotate")
		f.wantNoSecret("the report", f.Read("drift.html"))

		f.T.Log("another command that writes the lock file does not pass them off as public")
		address := map[string]string{"hcl": "alerts_custom_https", "tfvars": `this["alerts_custom_https"]`}[layout]
		f.quiet(0, "forget --no-verify --address oci_ons_subscription."+address)
		f.cloud.planted = slices.DeleteFunc(f.cloud.planted, func(s string) bool {
			return strings.Contains(s, "endpoint")
		})

		f.run(2, "sync --yes --no-verify").WantOutput(
			"rotate them if they were committed", "config.DATABASE_URL", "metadata.ssh_key",
			"freeform_tags.admin_password", "arguments[3]")
		f.wantStored()
		f.wantCode(`TOKEN_TTL = "90"`, vaultSecret, `!config["TOKEN_TTL"]`, `!config["DB_SECRET"]`)
		f.write("TOKEN_TTL", `"60"`)
		f.run(0, "sync --yes --no-verify")
		f.settled()
	})
}

func (f folder) exportWithEarlier(layout, archive string) {
	cmd := f.Command("tfsync", "export", "--no-verify", "--layout", layout)
	cmd.Path = *earlier
	f.Run(cmd).Want(0)
	files := f.Files()
	// It holds the checksums of one platform.
	delete(files, ".terraform.lock.hcl")
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := w.Create(name)
		must(f.T, err)
		_, err = entry.Write([]byte(files[name]))
		must(f.T, err)
	}
	must(f.T, w.Close())
	must(f.T, os.WriteFile(archive, out.Bytes(), 0o644))
}
