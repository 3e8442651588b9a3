package importer

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/secret"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

const blocksHeader = `# Objects that exist in OCI and are not in the state yet. "tfsync import" brings
# them in and removes this file. So does the next apply, after which you can delete it.
`

// IsBlocks reports whether a file is one that Blocks wrote.
func IsBlocks(file []byte) bool {
	first, _, _ := strings.Cut(blocksHeader, "\n")
	return bytes.Contains(file, []byte(first))
}

// Blocks returns imports.tf for the estate's resources that have an ID, or nil if
// nothing is left in it. Addresses and IDs are literal, since some releases mishandle loops here.
//
// Of the old file, which may be nil, the blocks whose addresses are done go, and whatever else the user added stays.
func Blocks(e *model.Estate, old []byte, done func(model.Address) bool) ([]byte, error) {
	out, err := withoutBlocks(old, done)
	if err != nil {
		return nil, err
	}
	for _, r := range e.InOrder() {
		if !importable(r) {
			continue
		}
		if out == nil {
			out = []byte(blocksHeader + secretsCaveat(e) + caveats(e))
		}
		out = fmt.Appendf(out, "\nimport {\n  to = %s\n  id = %s\n}\n", r.Address, model.Quote(r.ID))
	}
	return out, nil
}

// WithSecrets lists the resources whose secrets the plan of an import block may print.
func WithSecrets(e *model.Estate) (addresses []string) {
	for _, r := range e.Resources {
		returned := func(entry model.Ignore) bool { return secret.IsReturned(r.Ignore, entry.Path) }
		// A confidential app has a client secret, which is no argument.
		hasSecret := slices.ContainsFunc(r.Ignore, returned) || r.Config["client_type"] == "confidential"
		if importable(r) && hasSecret {
			addresses = append(addresses, r.Address.String())
		}
	}
	return addresses
}

func secretsCaveat(e *model.Estate) string {
	addresses := WithSecrets(e)
	if addresses == nil {
		return ""
	}
	return "#\n# Terraform's plan of these imports prints their secrets, and \"tfsync import\" does not:\n#   " +
		strings.Join(addresses, "\n#   ") + "\n"
}

// caveats is a comment on what an estate still plans after Terraform's own
// import, which stores only what the provider reads. It is "" if nothing.
func caveats(e *model.Estate) string {
	var lines []string
	for _, r := range e.Resources {
		var plans string
		switch t := r.Address.Type; {
		case r.ID == "":
			continue
		case !importable(r):
			plans = "a create, which takes over the live attachment"
		case t == "oci_load_balancer_listener" && r.Config["routing_policy_name"] != nil:
			plans = "an update to the routing policy that it has"
		case t == "oci_core_instance" && model.Get(r.Config, "source_details.0.kms_key_id") != nil:
			plans = "an update to the key that its boot volume has, if OCI omits that from the server"
		case t == "oci_identity_domains_group" || t == "oci_identity_domains_dynamic_resource_group":
			plans = "an update to the members or rule that it has"
		case r.Config["attribute_sets"] != nil:
			plans = "an update to the values that its domain returns only on request"
		case t == "oci_file_storage_mount_target" && r.Config["security_attributes"] == nil:
			plans = "an empty update, if OCI omits its security attributes"
		}
		if plans != "" {
			lines = append(lines, fmt.Sprintf("#   %s: %s\n", r.Address.Type, plans))
		}
	}
	if lines == nil {
		return ""
	}
	slices.Sort(lines)
	const heading = "#\n# Imported this way, and not by \"tfsync import\", these plan one harmless change:\n"
	return heading + strings.Join(slices.Compact(lines), "")
}

// importable is false for the one type whose import fails in the provider, which
// looks it up by its arguments. Creating it only takes over the live attachment.
func importable(r *model.Resource) bool {
	return r.ID != "" && r.Address.Type != "oci_core_drg_attachment_management"
}

// withoutBlocks returns an imports.tf less the blocks whose addresses are done,
// or nil once nothing is left. Whatever the user added to it stays.
func withoutBlocks(src []byte, done func(model.Address) bool) ([]byte, error) {
	file, err := lang.ParseFile("imports.tf", src)
	if err != nil {
		return nil, err
	}
	edits := splice.New(map[string][]byte{file.Name: src})
	kept := 0
	for _, block := range file.Body.Blocks {
		if addr, ok := lang.AddressIn(block.Body.Attributes["to"]); ok && block.Type == "import" && done(addr) {
			edits.File(file.Name, file.Body).Remove(block.Range())
		} else {
			kept++
		}
	}
	if kept == 0 {
		return nil, nil
	}
	if out, changed := edits.Apply()[file.Name]; changed {
		return out, nil
	}
	// The caller appends to it.
	return slices.Clone(src), nil
}
