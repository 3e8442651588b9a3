package testbed

// Most of what a small test costs has nothing to do with its tenancy. This file
// takes those costs out, and still runs the real Terraform and the real provider.

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	// providerServicesVariable names a file that lists the services which the SDK, and so the provider, loads.
	providerServicesVariable = "OCI_DEVELOPER_TOOL_CONFIGURATION_FILE_PATH"
	// bedServicesVariable carries that name past tfsync, to the script that stands for Terraform on its PATH.
	bedServicesVariable = "TESTBED_PROVIDER_SERVICES"

	// trimProviderLine leaves alone a list that tfsync or the test has chosen.
	trimProviderLine = "export " + providerServicesVariable +
		`="${` + providerServicesVariable + `:-$` + bedServicesVariable + `}"` + "\n"

	launcher = "#!/bin/sh\nexec TOOL \"$@\"\n"
)

// writeProviderServices lists the services that the next command needs, and returns the
// file's path. Loading no others saves a second of CPU time at each start of the provider.
func (b *Bed) writeProviderServices() string {
	b.T.Helper()
	services := slices.Concat(b.services, b.Sim.Packages(), []string{"core", "identity", "workrequests"})
	if slices.Contains(services, "keymanagement") {
		services = append(services, "kms")
	}
	// Each command has its own file, since subtests that share a home may run in parallel.
	file, err := os.CreateTemp(b.Home, "provider-services-*.json")
	must(b.T, err)
	must(b.T, json.NewEncoder(file).Encode(map[string][]string{"services": services}))
	must(b.T, file.Close())
	return file.Name()
}

// launcherMirror returns a mirror whose providers are scripts that start those of the
// real one. Terraform hashes each provider in every command, and that of OCI is 400 MB.
func (b *Bed) launcherMirror(original string) string {
	b.T.Helper()
	// The folders are host, namespace, name, version and platform.
	binaries, err := fs.Glob(os.DirFS(original), "*/*/*/*/*/terraform-provider-*")
	must(b.T, err)
	mirror := filepath.Join(b.Home, "mirror")
	for _, binary := range binaries {
		b.writeScript(filepath.Join(mirror, binary), launcher, filepath.Join(original, binary))
	}
	return mirror
}
