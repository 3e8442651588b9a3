package exec

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/tf/lang"
)

// servicesVariable names the file in which the OCI SDK looks up the services to load.
const servicesVariable = "OCI_DEVELOPER_TOOL_CONFIGURATION_FILE_PATH"

// tuning makes a plan faster without changing its result.
type tuning struct {
	// services are those that the provider is to load, or nil for all. Each plan starts the
	// provider three times, and most of a start goes on the schemas of services that are not used.
	services []string
	// gcPercent is the GOGC of Terraform and its providers, or "".
	gcPercent string
}

// smallState is the size of a state of about 2,000 resources. Beyond it, Terraform's memory counts for more.
const smallState = 6 << 20

// tune takes the state to plan against, or nil for the folder's own.
func (t *Tool) tune(copied []byte) tuning {
	var tuned tuning
	if t.getenv("GOGC") == "" {
		tuned.gcPercent = "200"
		if size, known := t.stateSize(copied); known && size <= smallState {
			tuned.gcPercent = "400"
		}
	}
	if t.servicesOf != nil && !t.hasOwnServices() && t.hasOnlyOCIProvider() {
		tuned.services = servicesFor(t.codeFiles(), t.servicesOf)
	}
	return tuned
}

// stateSize does not ask a backend.
func (t *Tool) stateSize(copied []byte) (size int64, known bool) {
	if copied != nil {
		return int64(len(copied)), true
	}
	backend, _ := t.Backend() // the plan reports what is wrong with it
	info, err := os.Stat(backend.File)
	if err != nil {
		return 0, false
	}
	return info.Size(), true
}

// environment writes the file of services in a private folder.
func (tuned tuning) environment(dir string) (env []string, err error) {
	if tuned.gcPercent != "" {
		env = append(env, "GOGC="+tuned.gcPercent)
	}
	if len(tuned.services) == 0 {
		return env, nil
	}
	content, err := json.Marshal(map[string][]string{"services": tuned.services})
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, "services.json")
	return append(env, servicesVariable+"="+file), os.WriteFile(file, content, 0o600)
}

// hasOwnServices reports whether the user has such a file, which also names the regions of a dedicated realm.
func (t *Tool) hasOwnServices() bool {
	home, _ := os.UserHomeDir() // without one there is no such file
	_, err := os.Stat(filepath.Join(home, ".oci", "developer-tool-configuration.json"))
	return err == nil || t.getenv(servicesVariable) != ""
}

// hasOnlyOCIProvider is false where another provider could start the OCI CLI, which obeys the same variable.
func (t *Tool) hasOnlyOCIProvider() bool {
	lock, _ := os.ReadFile(filepath.Join(t.Dir, lang.LockFile)) // the plan reports one that is missing
	return strings.Count("\n"+string(lock), "\nprovider ") == len(lang.LockedOCI(lock))
}

// codeFiles returns the text of the folder's code and of its installed modules, as far as it can be read.
func (t *Tool) codeFiles() (sources [][]byte) {
	var installed struct{ Modules []struct{ Dir string } }
	list, _ := os.ReadFile(filepath.Join(t.dataDir(), modulesFile))
	_ = json.Unmarshal(list, &installed) // the plan reports a damaged list
	dirs := []string{t.Dir}
	for _, module := range installed.Modules {
		dirs = append(dirs, t.resolve(filepath.FromSlash(module.Dir)))
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		names, _ := fileNames(dir)
		for _, name := range lang.CodeFiles(names) {
			source, _ := os.ReadFile(filepath.Join(dir, name))
			sources = append(sources, source)
		}
	}
	return sources
}

// quotedType finds the type of a resource or a data source, in native and in JSON syntax.
var quotedType = regexp.MustCompile(`"(oci_[a-z0-9_]+)"\s*["{:]`)

// servicesFor returns the services that some code needs, or nil if that is not known.
func servicesFor(sources [][]byte, servicesOf func(resourceType string) []string) []string {
	types := map[string]bool{}
	for _, source := range sources {
		for _, match := range quotedType.FindAllSubmatch(source, -1) {
			types[string(match[1])] = true
		}
	}
	// Any resource may wait for a work request, and the oci backend uses Object Storage.
	services := []string{"core", "identity", "objectstorage", "workrequests"}
	for name := range types {
		needed := servicesOf(name)
		if len(needed) == 0 {
			return nil
		}
		services = append(services, needed...)
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// missingService matches what Terraform says of a type that the provider has not loaded, as when
// only state has it, and of the crash of a provider that lacks a service's client.
var missingService = regexp.MustCompile(`(?i)does not support|unsupported (?:\w+ )+type|unknown (?:\w+ )+type|` +
	`no (?:resource )?schema|(?:missing|invalid) (?:\w+ )*schema|did not respond|plugin crashed|developer tool`)

// lacksService reports whether a plan may have failed only because the provider was trimmed.
func lacksService(err error) bool {
	failed, exited := errors.AsType[*Error](err)
	return exited && missingService.MatchString(failed.text())
}
