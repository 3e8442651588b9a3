package roundtrip_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfsync/tfsync/internal/ocisim"
	"github.com/tfsync/tfsync/internal/testbed"
)

const password = "Round_Trip_2024"

var assignment = regexp.MustCompile(`(?m)^\s*"?([\w.]+)"?\s*= "(.*)"$`)

func assignments(content string) map[string]string {
	values := map[string]string{}
	for _, match := range assignment.FindAllStringSubmatch(content, -1) {
		values[match[1]] = match[2]
	}
	return values
}

// copyFolder writes the target's folder with tfsync, and settles what that leaves to the user.
func (trip *trip) copyFolder() {
	var report struct {
		Tasks []struct{ Kind, Name string }
		Steps []string
	}
	result := trip.target.Tfsync("copy", ".", "--from", trip.source.Dir, "--profile", "DEFAULT", "--json",
		"--region", "eu-frankfurt-1", "--region", ocisim.Phoenix+"=uk-london-1")
	if result.Code != 0 {
		result.Want(2)
	}
	result.JSON(&report)
	trip.steps = report.Steps
	for _, task := range report.Tasks {
		switch {
		case strings.HasSuffix(task.Name, "_vault_secret_id"):
			// Vault secrets are not simulated, so there is none to look up.
			value := strconv.Quote(trip.target.Console.OCID("vaultsecret"))
			trip.target.Replace("terraform.tfvars", "# "+task.Name+` = ""`, task.Name+" = "+value)
		case task.Kind == "variable" || task.Kind == "image":
			trip.found("the variable " + task.Name + " is not looked up")
		}
	}
	trip.fillSecrets()
}

// fillSecrets gives a password to each secret that the code looks up, and that OCI did not return.
func (trip *trip) fillSecrets() {
	files := trip.target.Files()
	secrets := assignments(trip.source.Files()["secrets.auto.tfvars"])
	lookup := regexp.MustCompile(`(?:var\.secrets, "|= "secret\.)([\w.]+)"`)
	for name, content := range files {
		if !strings.Contains(name, ".tf") {
			continue
		}
		for _, match := range lookup.FindAllStringSubmatch(content, -1) {
			if secrets[match[1]] == "" {
				secrets[match[1]] = password
			}
		}
	}
	var content strings.Builder
	for name, value := range secrets {
		fmt.Fprintf(&content, "  %q = \"%s\"\n", name, value)
	}
	trip.target.Write("secrets.auto.tfvars", "secrets = {\n"+content.String()+"}\n")
}

// editResources calls edit for each resource block in the folder, with its type and its name.
func editResources(bed *testbed.Bed, edit func(kind, name string, body *hclwrite.Body)) {
	for name, content := range bed.Files() {
		if !strings.HasSuffix(name, ".tf") {
			continue
		}
		file, problems := hclwrite.ParseConfig([]byte(content), name, hcl.InitialPos)
		if problems.HasErrors() {
			bed.T.Fatal(problems)
		}
		for _, block := range file.Body().Blocks() {
			if block.Type() == "resource" {
				edit(block.Labels()[0], block.Labels()[1], block.Body())
			}
		}
		bed.Write(name, string(file.Bytes()))
	}
}

func setRaw(body *hclwrite.Body, name, expression string) {
	body.SetAttributeRaw(name, hclwrite.Tokens{{Bytes: []byte(expression)}})
}

// setArgument sets an argument, such as "shape" or "database.db_name", in each resource of a type, in either layout.
func setArgument(bed *testbed.Bed, resourceType, path, expression string) {
	editResources(bed, func(kind, _ string, body *hclwrite.Body) {
		if kind != resourceType {
			return
		}
		outer, name, nested := strings.Cut(path, ".")
		if !nested {
			setRaw(body, path, expression)
		} else if block := body.FirstMatchingBlock(outer, nil); block != nil {
			setRaw(block.Body(), name, expression)
		} else {
			content := body.FirstMatchingBlock("dynamic", []string{outer}).Body().FirstMatchingBlock("content", nil)
			setRaw(content.Body(), name, expression)
		}
	})
}

// stateEntry is one instance of a resource in the state.
type stateEntry struct {
	Type, Block  string
	Attributes   map[string]any
	Dependencies []string
}

func readState(bed *testbed.Bed) (entries []stateEntry) {
	var state struct {
		Resources []struct {
			Mode, Type, Name string
			Instances        []stateEntry
		}
	}
	if err := json.Unmarshal([]byte(bed.Read("terraform.tfstate")), &state); err != nil {
		bed.T.Fatal(err)
	}
	for _, resource := range state.Resources {
		for _, entry := range resource.Instances {
			entry.Type = resource.Type
			entry.Block = resource.Type + "." + resource.Name
			if resource.Mode == "managed" {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// checkOrder looks at links that OCI checks by name. Whether an apply trips
// over one that the code does not wait for is chance, so this asks the state.
func (trip *trip) checkOrder() {
	const rule = "oci_network_firewall_network_firewall_policy_security_rule "
	entries := map[string]stateEntry{}
	for _, entry := range readState(trip.target) {
		for _, name := range []string{"name", "display_name"} {
			entries[fmt.Sprint(entry.Type, " ", entry.Attributes[name])] = entry
		}
	}
	for _, link := range []struct{ from, to string }{
		{"oci_core_vcn hub", "oci_identity_tag Environment"},
		{"oci_database_db_system Données clients", "oci_identity_tag Team"},
		{"oci_identity_policy developers", "oci_identity_compartment dev"},
		{rule + "updates", rule + "ping"},
	} {
		from, exists := entries[link.from]
		if exists && !slices.Contains(from.Dependencies, entries[link.to].Block) {
			trip.found(link.from + " does not wait for " + link.to)
		}
	}
}
