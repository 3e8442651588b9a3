package lang

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// FirstOCIBlock describes a block among a folder's files that configures the OCI
// provider or one of its resources, or that calls a module which may. It is "" if there is none.
func FirstOCIBlock(sources map[string][]byte) (string, error) {
	m, err := ParseModule(sources)
	if err != nil {
		return "", err
	}
	return cmp.Or(m.firstOCIBlock(), firstOCIKey(m.Unread, sources)), nil
}

func firstOCIKey(jsonFiles []string, sources map[string][]byte) string {
	key := regexp.MustCompile(`"(oci_\w+|provider|module)"\s*:`)
	for _, name := range jsonFiles {
		if found := key.FindSubmatch(sources[name]); found != nil {
			return fmt.Sprintf("%q in %s", found[1], name)
		}
	}
	return ""
}

func (m *Module) firstOCIBlock() string {
	for _, name := range slices.Sorted(maps.Keys(m.Resources)) {
		if strings.HasPrefix(name, "oci_") {
			return name + " at " + Location(m.Resources[name].TypeRange)
		}
	}
	if providers := m.OCIProviders(); len(providers) > 0 {
		return "an oci provider at " + Location(providers[0].TypeRange)
	}
	if calls := slices.Sorted(maps.Keys(m.Calls)); len(calls) > 0 {
		return "module." + calls[0] + " at " + Location(m.Calls[calls[0]].TypeRange)
	}
	return ""
}
