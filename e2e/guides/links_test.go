package guides

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// anchors returns the names that GitHub gives to a page's headings.
func (p page) anchors() (anchors []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, line := range p.prose {
		if strings.HasPrefix(line, "#") {
			heading := strings.ToLower(strings.TrimSpace(strings.TrimLeft(line, "#")))
			anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(heading, ""), " ", "-"))
		}
	}
	return anchors
}

// checkLink takes a path from the top of the repository, with or without an anchor.
func checkLink(t *testing.T, from, target string) {
	t.Helper()
	file, anchor, hasAnchor := strings.Cut(target, "#")
	if _, err := os.Stat(filepath.Join(root, file)); err != nil {
		t.Errorf("%s links to %s, which does not exist", from, file)
	} else if hasAnchor && !slices.Contains(readPage(t, file).anchors(), anchor) {
		t.Errorf("%s links to %s, and that page has no such heading", from, target)
	}
}

func TestLinksBetweenPages(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^): ]+)\)`)
	count := 0
	for _, name := range pageNames(t) {
		for _, match := range link.FindAllStringSubmatch(strings.Join(readPage(t, name).prose, ""), -1) {
			count++
			if strings.HasPrefix(match[1], "#") {
				checkLink(t, name, name+match[1])
			} else {
				checkLink(t, name, path.Join(path.Dir(name), match[1]))
			}
		}
	}
	if count == 0 {
		t.Error("found no links")
	}
}

// Messages, comments and the templates of a folder's files name a page by its path from the top.
func TestPagesThatTheCodeNames(t *testing.T) {
	mention := regexp.MustCompile(`docs/[a-z0-9-]+\.md(#[\w-]+)?`)
	sources := []string{".go", ".tmpl", ".sh", ".yml"}
	repository := os.DirFS(root)
	for _, dir := range []string{"cmd", "examples", "internal"} {
		err := fs.WalkDir(repository, dir, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !slices.Contains(sources, path.Ext(name)) {
				return err
			}
			text, err := fs.ReadFile(repository, name)
			for _, target := range mention.FindAll(text, -1) {
				checkLink(t, name, string(target))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
