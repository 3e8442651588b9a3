package lang

import (
	"path"
	"slices"
	"strings"
)

// IsCode reports whether Terraform or OpenTofu reads a file as configuration.
func IsCode(name string) bool {
	ext := codeExtension(name)
	return (ext == ".tf" || ext == ".tofu") && !strings.HasPrefix(path.Base(name), ".")
}

// IsTofu reports whether only OpenTofu reads a file.
func IsTofu(name string) bool { return IsCode(name) && codeExtension(name) == ".tofu" }

func codeExtension(name string) string { return path.Ext(strings.TrimSuffix(name, ".json")) }

// TofuName names the file that OpenTofu reads in place of x.tf or x.tf.json, if
// it exists. It is "" for any other file.
func TofuName(name string) string {
	if stem, ok := strings.CutSuffix(name, ".tf"); ok {
		return stem + ".tofu"
	}
	if stem, ok := strings.CutSuffix(name, ".tf.json"); ok {
		return stem + ".tofu.json"
	}
	return ""
}

// CodeFiles picks the files that OpenTofu reads, in its order: by name, with
// override files last.
func CodeFiles(names []string) []string {
	var primary, overrides []string
	for _, name := range slices.Sorted(slices.Values(names)) {
		switch {
		case !IsCode(name) || slices.Contains(names, TofuName(name)):
		case isOverride(name):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}

func isOverride(name string) bool {
	base := strings.TrimSuffix(path.Base(name), ".json")
	return strings.HasSuffix("_"+strings.TrimSuffix(base, path.Ext(base)), "_override")
}

// IsInput reports whether a file is code or holds the values of variables.
func IsInput(name string) bool {
	return IsCode(name) || strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}
