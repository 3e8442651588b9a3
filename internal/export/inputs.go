package export

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
)

// declare names the inputs that linking left without a name, and sets the
// estate's variables to those in use. A value keeps the variable that it had.
func declare(inv *discover.Inventory, e *model.Estate, before map[string]model.Variable, edited map[string]bool) {
	e.Variables = map[string]model.Variable{}
	maps.Copy(e.Variables, before)
	e.Variables[model.TenancyInput] = model.Variable{
		Description: "OCID of the tenancy, which is also its root compartment", Value: inv.Tenancy.ID, Kind: "tenancy", Title: "root",
	}
	for _, region := range e.Regions {
		if name := hclgen.RegionInput(e, region); e.Variables[name].Value != region {
			e.Variables[name] = model.Variable{Description: "Identifier of the " + strings.ReplaceAll(name, "_", " "), Value: region, Kind: model.KindRegion}
		}
	}
	names := map[string]string{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(e.Variables))) {
		names[e.Variables[name].Value] = name
	}

	users, used := inputsOf(inv, e)
	// Unused variables go first, so that a recreated outsider can have its old name.
	maps.DeleteFunc(e.Variables, func(name string, v model.Variable) bool {
		_, wanted := users[v.Value]
		standing := name == model.TenancyInput || v.Kind == model.KindAD || v.Kind == model.KindNamespace ||
			v.Kind == model.KindRegion && slices.Contains(e.Regions, v.Value)
		return !standing && !used[name] && (!wanted || names[v.Value] != name)
	})
	values := slices.DeleteFunc(slices.Sorted(maps.Keys(users)), func(value string) bool { return names[value] != "" })
	variables, wishes, known := make([]model.Variable, len(values)), make([]model.Wish, len(values)), titles(inv)
	for i, value := range values {
		variables[i], wishes[i] = describe(inv, e, value, known[value], users[value])
	}
	for i, name := range model.Labels(wishes, func(name string) bool { _, taken := e.Variables[name]; return taken || edited[name] }) {
		e.Variables[name], names[values[i]] = variables[i], name
	}

	for _, r := range e.Resources {
		r.Config, _ = model.MapParts(r.Config, func(_ model.Path, leaf any) any {
			if input, ok := leaf.(model.Input); ok && input.Name == "" {
				return model.Input{Name: names[input.Value], Value: input.Value}
			}
			return leaf
		}).(model.Object)
	}
}

// inputsOf returns the values that need a variable, each with its first user,
// and the names of the variables in use. Domains and the namespace are there
// even if unused, so that a new row of the workbook can name them.
func inputsOf(inv *discover.Inventory, e *model.Estate) (users map[string]*model.Resource, used map[string]bool) {
	users, used = map[string]*model.Resource{}, map[string]bool{}
	for _, r := range e.Resources {
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			if input, ok := leaf.(model.Input); ok && input.Name != "" {
				used[input.Name] = true
			} else if ok && users[input.Value] == nil {
				users[input.Value] = r
			}
		})
	}
	for region, domains := range inv.Domains {
		for _, domain := range domains {
			users[domain] = &model.Resource{Region: region}
		}
	}
	if inv.Namespace != "" {
		users[inv.Namespace] = &model.Resource{}
	}
	return users, used
}

// describe makes the variable for a value, and the name that it would like.
func describe(inv *discover.Inventory, e *model.Estate, value, title string, user *model.Resource) (model.Variable, model.Wish) {
	v := model.Variable{Value: value, Title: title, Region: user.Region}
	alias := hclgen.Alias(e, user.Region)
	wish := model.Wish{Noun: "input", Context: []string{alias, user.Address.Label()}}
	switch domain := domainPattern.FindStringSubmatch(value); {
	case strings.HasPrefix(value, "ocid1."):
		parts := strings.Split(value, ".")
		if v.Kind = parts[1]; parts[3] == "" {
			v.Region = ""
		}
		v.Description = fmt.Sprintf("OCID of the %s %q, which this code does not create", v.Kind, title)
		if title == "" {
			v.Description = fmt.Sprintf("OCID of the %s that %s uses", v.Kind, user.Address.Label())
		}
		named := model.IDWish(cmp.Or(model.TitleForVariable(title, v.Kind), user.Address.Label()), v.Kind)
		named.Context = wish.Context
		wish = named
	case domain != nil:
		if !slices.Contains(inv.Domains[user.Region], value) {
			// A replica's domain, in a region outside the folder.
			v.Region, alias = "", user.Address.Label()+" remote"
		}
		v.Kind, v.Title, v.Description = model.KindAD, "AD"+domain[1], "Name of availability domain "+domain[1]
		wish.Name = alias + " ad" + domain[1]
	case strings.HasPrefix(value, "https://"):
		v.Kind, v.Region, v.Title = model.KindDomainURL, "", cmp.Or(title, user.Address.Label())
		v.Description, wish.Name = fmt.Sprintf("URL of the identity domain %q", v.Title), model.Phrase(v.Title, "domain", "url")
	case catalog.IsDomainID(value):
		v.Kind = model.KindDomainObject
		v.Region = ""
		v.Description = fmt.Sprintf("ID of %q in its identity domain, which this code does not create", title)
		if title == "" {
			v.Description = fmt.Sprintf("ID of what %s uses in its identity domain", user.Address.Label())
		}
		wish.Name = model.Phrase(cmp.Or(title, user.Address.Label()), "id")
	case value == inv.Namespace:
		v.Kind, v.Region, v.Description, wish.Name = model.KindNamespace, "", "The tenancy's Object Storage namespace", "namespace"
	case regionPattern.MatchString(value):
		v.Kind, v.Region, v.Description = model.KindRegion, "", "A region that "+user.Address.Label()+" refers to"
		wish.Name = cmp.Or(hclgen.Alias(e, value), "other") + " region"
	default:
		v.Kind, v.Title = model.KindServiceLabel, catalog.ServiceTitle(value)
		v.Description, wish.Name = "The region's CIDR label for "+v.Title, alias+" "+v.Title+" label"
	}
	return v, wish
}

var quotedTitle = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// RecoverVariable is the inverse of describe, for a variable of which only the code
// is left. It reports false for one that tfsync would not have declared.
func RecoverVariable(name string, v model.Variable) (model.Variable, bool) {
	v.Title, _ = strconv.Unquote(quotedTitle.FindString(v.Description))
	switch domain := domainPattern.FindStringSubmatch(v.Value); {
	case name == model.TenancyInput:
		v.Kind = "tenancy"
		v.Title = "root"
	case model.OCIDPattern.FindString(v.Value) == v.Value && v.Value != "":
		parts := strings.Split(v.Value, ".")
		v.Kind = parts[1]
		if parts[3] != "" {
			v.Region = client.RegionID(parts[3])
		}
	case domain != nil:
		v.Kind = model.KindAD
		v.Title = "AD" + domain[1]
	case regionPattern.MatchString(v.Value):
		v.Kind = model.KindRegion
	case strings.HasPrefix(v.Description, "URL of the identity domain"):
		v.Kind = model.KindDomainURL
	case strings.Contains(v.Description, "in its identity domain"):
		v.Kind = model.KindDomainObject
	case strings.HasSuffix(v.Description, "Object Storage namespace"):
		v.Kind = model.KindNamespace
	case catalog.ServiceTitle(v.Value) != v.Value:
		v.Kind = model.KindServiceLabel
		v.Title = catalog.ServiceTitle(v.Value)
	}
	return v, v.Kind != ""
}
