package project

import (
	"slices"
	"strings"
)

// markGenerated has code reviews fold the generated files. It builds on the .gitattributes among
// the files to be written, or else on the folder's.
func (c *Contents) markGenerated(files map[string][]byte) {
	existing, edited := files[AttributesFile]
	if !edited {
		existing = c.Files[AttributesFile]
	}
	files[AttributesFile] = gitAttributes(existing)
}

// gitAttributes returns the user's .gitattributes, which may be nil, with a line for each
// generated file that it does not name. imports.tf is not folded: it is code, and needs review.
func gitAttributes(existing []byte) []byte {
	var named []string
	for line := range strings.Lines(strings.TrimPrefix(string(existing), "\ufeff")) {
		if words := strings.Fields(line); len(words) > 0 {
			named = append(named, strings.TrimPrefix(words[0], "/"))
		}
	}
	var missing []string
	for _, line := range []string{
		LockFile + " linguist-generated gitlab-generated",
		ScriptFile + " linguist-generated gitlab-generated",
		WorkbookFile + " binary",
	} {
		if !slices.Contains(named, strings.Fields(line)[0]) {
			missing = append(missing, line)
		}
	}
	const title = "Generated files, which reviews fold. After a conflict in one, run: tfsync resolve"
	return withRules(existing, title, missing)
}
