package workbook

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/booktest"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

func hostile() *rapid.Generator[string] {
	pieces := rapid.SampledFrom([]string{
		"a", "b", "A", " ", ";", "=", ",", ":", "::", "@", "\n", "\r", "\t", "\u00a0", "\u200b", "\x01", `"`, "'",
		`\`, `\n`, `\u{3b}`, "${", "${var.x}", "${oci_a.b.id}", "%{", "=1+1", "_x000A_", "é", "😀", "n", "y", "-",
		"null", "N/A", "#REF!", "root", "<END>", "007", "1e3", "TRUE", " [app0]", "ocid1.vcn.oc1..x", cell.InCode,
	})
	return rapid.Map(rapid.SliceOfN(pieces, 1, 3), func(parts []string) string { return strings.Join(parts, "") })
}

// thin varies the shape of estates that have the same addresses: it drops from
// all of them some resources that nothing refers to.
func thin(t *rapid.T, estates ...*model.Estate) {
	for range 3 {
		stays := map[model.Address]bool{}
		for _, r := range estates[0].Resources {
			stays[r.Address] = stays[r.Address] || rapid.IntRange(0, 3).Draw(t, r.Address.String()) < 3
			for _, to := range r.References() {
				stays[to] = true
			}
		}
		for _, e := range estates {
			e.Resources = slices.DeleteFunc(e.Resources, func(r *model.Resource) bool { return !stays[r.Address] })
		}
	}
}

func TestRoundTripIsExact(t *testing.T) {
	settings := map[string]string{"rapid.seed": "1", "rapid.checks": "20", "rapid.nofailfile": "true"}
	if testing.Short() {
		// rapid itself divides this by five under -short.
		settings["rapid.checks"] = "10"
	}
	for name, value := range settings {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		apps := rapid.IntRange(1, 3).Draw(t, "apps")
		plain := sample(apps, nil)
		estate := sample(apps, func(plain string) string { return hostile().Draw(t, plain) })
		thin(t, plain, estate)
		data := write(t, estate, nil)
		wantSame(t, estate, wantNoErrors(t, read(t, data, estate)))

		// Read as edits of another estate, every one of those cells has to be parsed.
		data, err := Write(estate, Options{Schemas: schemas, Base: plain})
		if err != nil {
			t.Fatalf("%v", err)
		}
		if got := edits(estate, wantNoErrors(t, read(t, data, plain))); len(got) > 0 {
			t.Fatalf("parsed differently:\n%s", strings.Join(got, "\n"))
		}
	})
}

func unpacked(t *testing.T, data []byte) string {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, f := range archive.File {
		r, _ := f.Open()
		_, _ = io.Copy(&all, r)
	}
	return all.String()
}

func TestWhatACellCannotHoldStaysInTheCode(t *testing.T) {
	estate := sample(1, nil)
	resources := estate.ByAddress()
	resources[address("identity_group", "admins")].Config["description"] = strings.Repeat("😀", 17000)
	resources[address("identity_user", "ci")].Config["description"] = model.Opaque{Source: "local.text"}
	resources[address("core_vcn", "app0")].Config["freeform_tags"] = object{"token": model.Secret{Value: "TOPSECRET"}}
	resources[address("core_subnet", "app0_web")].Config["display_name"] = "=HYPERLINK(A1)"
	data := write(t, estate, nil)
	xml := unpacked(t, data)
	if strings.Contains(xml, "TOPSECRET") || strings.Contains(xml, "<f>") || strings.Contains(xml, "😀") {
		t.Error("the file holds a secret, a formula or part of a value")
	}
	if !bytes.Equal(data, write(t, estate, nil)) {
		t.Error("the same estate gave other bytes")
	}
	data = booktest.Edit(t, data, func(b *booktest.Book) {
		got := b.Get("Groups", 3, "Description") + b.Get("Users", 3, "Description")
		if got != cell.TooLong+cell.InCode {
			t.Errorf("the cells say %.80q", got)
		}
	})
	wantSame(t, estate, wantNoErrors(t, read(t, data, estate)))
}

func BenchmarkWorkbook(b *testing.B) {
	// An application takes 14 rows.
	for _, rows := range []int{2_500, 10_000} {
		estate := sample(rows/14, nil)
		data := write(b, estate, nil)
		b.Run(fmt.Sprint("write/", rows), func(b *testing.B) {
			for b.Loop() {
				write(b, estate, nil)
			}
		})
		edited := booktest.Edit(b, data, func(book *book) { book.Must(book.SetCellFormula("Instances", "K3", "4*4")) })
		b.Run(fmt.Sprint("update/", rows), func(b *testing.B) {
			smaller := sample(rows/14-1, nil)
			for b.Loop() {
				write(b, smaller, edited)
			}
		})
		for name, base := range map[string]*model.Estate{"read": estate, "read-new": nil} {
			b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
				for b.Loop() {
					wantNoErrors(b, read(b, data, base))
				}
			})
		}
	}
}
