package relocate

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/project"
)

// placeholder stands where an OCID was, and no variable can: in a comment, or in a file that is not code.
const placeholder = "OCID-OF-THE-ORIGINAL"

func isOCID(text string) bool { return text != "" && model.OCIDPattern.FindString(text) == text }

func kindOf(ocid string) string { return strings.Split(ocid, ".")[1] }

// regionOf is "" for an OCID that holds in every region.
func regionOf(ocid string) string {
	region, _ := client.RegionIn(ocid)
	return region
}

// isSourceOnly reports whether an OCID of the source must not reach the copy.
func (d *Draft) isSourceOnly(ocid string) bool {
	_, copied := d.copied[ocid]
	return copied || !d.sameTenancy || regionOf(ocid) != ""
}

// isInOldRegion reports whether a value is the OCID of something in a region that the copy leaves.
func (d *Draft) isInOldRegion(value string) bool {
	if !d.sameTenancy || !isOCID(value) {
		return false
	}
	region := regionOf(value)
	return region != d.homeOnly && d.regions[region] != ""
}

// inputFor returns the variable that takes the place of a source-only OCID which the user wrote out.
func (d *Draft) inputFor(ocid, user string) model.Input {
	v := model.Variable{
		Description: "OCID of the " + kindOf(ocid) + " that " + user + " uses",
		Value:       ocid,
		Kind:        kindOf(ocid),
		Region:      regionOf(ocid),
	}
	if addr, copied := d.copied[ocid]; copied {
		v.Title = d.titleOf(d.source.Code.Resource(addr))
	}
	return d.input(ocid, model.IDWish(user, v.Kind).Name, v)
}

// withPlaceholders takes the source-only OCIDs out of some text.
func (d *Draft) withPlaceholders(text []byte) []byte {
	return model.OCIDPattern.ReplaceAllFunc(text, func(ocid []byte) []byte {
		if d.isSourceOnly(string(ocid)) {
			return []byte(placeholder)
		}
		return ocid
	})
}

// Leftovers names the files that have an OCID of the source. It is the last check before they are written.
func (c *Copy) Leftovers(files map[string][]byte) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text := files[name]
		if name == project.WorkbookFile {
			text = unzipped(text)
		}
		if slices.ContainsFunc(model.OCIDPattern.FindAllString(string(text), -1), c.isLeftover) {
			names = append(names, name)
		}
	}
	return names
}

// unzipped returns all parts of a workbook, one after another.
func unzipped(book []byte) []byte {
	archive, err := zip.NewReader(bytes.NewReader(book), int64(len(book)))
	if err != nil {
		return book
	}
	var all bytes.Buffer
	for _, file := range archive.File {
		if part, err := file.Open(); err == nil {
			_, _ = io.Copy(&all, part)
			_ = part.Close()
		}
	}
	return all.Bytes()
}
