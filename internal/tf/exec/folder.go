package exec

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

func fileNames(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// lookPath chooses the binary for a folder with the given files.
func lookPath(files []string, opts Options) (string, error) {
	if opts.Path != "" {
		path, err := exec.LookPath(opts.Path)
		if err != nil {
			return "", fmt.Errorf("cannot run %s: pass --terraform the path of a terraform or tofu binary", opts.Path)
		}
		return path, nil
	}
	if opts.Prefer == "tofu" || slices.ContainsFunc(files, lang.IsTofu) {
		if path, err := exec.LookPath("tofu"); err == nil {
			return path, nil
		}
	}
	// Terraform would plan to destroy whatever such a file declares.
	if name := onlyForTofu(files); name != "" {
		return "", fmt.Errorf("only OpenTofu reads %s, and tofu is not on PATH: "+
			"install it, or pass --terraform PATH", name)
	}
	for _, name := range []string{"terraform", "tofu"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("neither terraform nor tofu is on PATH: "+
		"install Terraform %s or later, or OpenTofu, or pass --terraform PATH", MinVersion)
}

// onlyForTofu returns a .tofu file that has no .tf file beside it for Terraform, or "".
func onlyForTofu(files []string) string {
	for _, name := range files {
		isItsTerraformFile := func(other string) bool { return lang.TofuName(other) == name }
		if lang.IsTofu(name) && !slices.ContainsFunc(files, isItsTerraformFile) {
			return name
		}
	}
	return ""
}

// TerragruntUnit reports whether Terragrunt, and not the folder's own files,
// gives Terraform its backend and inputs there, and whether the folder has code
// all the same. The copy that Terragrunt downloads and runs in is no unit.
func TerragruntUnit(dir string) (unit, hasCode bool) {
	files, _ := fileNames(dir) // the command itself reports a folder that cannot be read
	if !slices.Contains(files, "terragrunt.hcl") && !slices.Contains(files, "terragrunt.hcl.json") {
		return false, false
	}
	if IsTerragruntCopy(dir) {
		return false, false
	}
	return true, slices.ContainsFunc(files, lang.IsCode)
}

// IsTerragruntCopy reports whether a folder is one that Terragrunt has downloaded, and may make again at any time.
func IsTerragruntCopy(dir string) bool {
	path, _ := filepath.Abs(dir)
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		// The download folder can have any name, but each copy in it has this file.
		_, err := os.Stat(filepath.Join(path, ".terragrunt-source-version"))
		if err == nil || filepath.Base(path) == ".terragrunt-cache" {
			return true
		}
	}
	return false
}
