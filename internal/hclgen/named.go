package hclgen

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// Some arguments name another object in a place where no reference fits: the key of
// a defined tag, the middle of a statement, a rule that people move by hand. OCI
// refuses a name that leads to nothing, so Terraform must be told what comes first.

const (
	tagType          = "oci_identity_tag"
	attributeType    = "oci_security_attribute_security_attribute"
	compartmentType  = "oci_identity_compartment"
	resolverType     = "oci_dns_resolver"
	endpointType     = "oci_dns_resolver_endpoint"
	firewallRuleType = "oci_network_firewall_network_firewall_policy_"
)

// compartmentPath finds "prod:web" in a statement of a policy or a quota.
var compartmentPath = regexp.MustCompile(`(?i)\bin\s+compartment\s+([\w.:-]+)`)

// attributeInStatement finds the namespace, if there is one, and the attribute in "shop.tier:web" of a ZPR policy.
var attributeInStatement = regexp.MustCompile(`(?:([\w-]+)\.)?([\w-]+):`)

// givenName is a name within the thing that holds it. The holder is as holderKey returns it.
type givenName struct {
	resourceType string
	holder       any
	name         string
}

// nameIndex finds the resources that others name.
type nameIndex map[givenName]model.Address

func canBeNamed(resourceType string) bool {
	isRule := strings.HasPrefix(resourceType, firewallRuleType) && strings.HasSuffix(resourceType, "_rule")
	return isRule || slices.Contains([]string{tagType, attributeType, compartmentType, endpointType}, resourceType)
}

// holderKey makes a link fit for a map's key.
func holderKey(link any) any {
	switch link := link.(type) {
	case model.Input:
		return model.Input{Name: link.Name}
	case model.Ref, string:
		return link
	}
	return nil
}

func newNameIndex(e *model.Estate) nameIndex {
	index := nameIndex{}
	resources := e.ByAddress()
	for _, r := range e.Resources {
		if !canBeNamed(r.Address.Type) {
			continue
		}
		var holder any
		switch r.Address.Type {
		case tagType:
			holder = strings.ToLower(namespaceName(e, resources, r.Config["tag_namespace_id"]))
		case attributeType:
			holder = strings.ToLower(namespaceName(e, resources, r.Config["security_attribute_namespace_id"]))
		case compartmentType:
			holder = r.Config["compartment_id"]
		case endpointType:
			holder = r.Config["resolver_id"]
		default:
			holder = r.Config["network_firewall_policy_id"]
		}
		index[givenName{r.Address.Type, holderKey(holder), strings.ToLower(model.Text(r.Config, "name"))}] = r.Address
	}
	return index
}

func namespaceName(e *model.Estate, resources map[model.Address]*model.Resource, link any) string {
	if ref, ok := link.(model.Ref); ok && resources[ref.To] != nil {
		return model.Text(resources[ref.To].Config, "name")
	}
	input, _ := link.(model.Input)
	return e.Variables[input.Name].Title
}

// find returns the resource of a name, or none.
func (index nameIndex) find(resourceType string, holder any, name string) []model.Address {
	if addr, ok := index[givenName{resourceType, holderKey(holder), strings.ToLower(name)}]; ok && name != "" {
		return []model.Address{addr}
	}
	return nil
}

// namedBy returns the resources that r names in text, sorted.
func (index nameIndex) namedBy(r *model.Resource) (named []model.Address) {
	if len(index) == 0 {
		return nil
	}
	model.Walk(r.Config, func(at model.Path, leaf any) {
		text, _ := leaf.(string)
		last, _ := at[len(at)-1].(string)
		switch {
		case len(at) > 1 && at[len(at)-2] == "defined_tags":
			namespace, key, _ := strings.Cut(last, ".")
			named = append(named, index.find(tagType, strings.ToLower(namespace), key)...)
		case len(at) > 1 && at[len(at)-2] == "security_attributes":
			// The key is namespace.attribute.value, or namespace.attribute.mode.
			namespace, rest, _ := strings.Cut(last, ".")
			attribute, _, _ := strings.Cut(rest, ".")
			named = append(named, index.find(attributeType, strings.ToLower(namespace), attribute)...)
		case at[0] == "statements" && r.Address.Type == "oci_zpr_zpr_policy":
			for _, match := range attributeInStatement.FindAllStringSubmatch(text, -1) {
				namespace := strings.ToLower(cmp.Or(match[1], "oracle-zpr"))
				named = append(named, index.find(attributeType, namespace, match[2])...)
			}
		case at[0] == "statements":
			for _, match := range compartmentPath.FindAllStringSubmatch(text, -1) {
				named = append(named, index.compartmentAt(r.Config["compartment_id"], match[1])...)
			}
		case last == "after_rule" || last == "before_rule":
			named = append(named, index.find(r.Address.Type, r.Config["network_firewall_policy_id"], text)...)
		case last == "source_endpoint_name" && r.Address.Type == resolverType:
			named = append(named, index.find(endpointType, r.Config["resolver_id"], text)...)
		}
	})
	slices.SortFunc(named, model.Address.Compare)
	return slices.Compact(named)
}

// compartmentAt follows a path down from a compartment. The last one waits for the rest by itself.
func (index nameIndex) compartmentAt(from any, path string) (last []model.Address) {
	for name := range strings.SplitSeq(path, ":") {
		// A path may start with the name of the policy's own compartment, which is no child.
		if child := index.find(compartmentType, from, name); child != nil {
			last = child
			from = model.Ref{To: child[0], Attr: "id"}
		}
	}
	return last
}
