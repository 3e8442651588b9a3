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

// declareVariables names the inputs that linking left without a name, and sets the
// estate's variables to those in use. A value keeps the variable that it had.
func declareVariables(
	inv *discover.Inventory, e *model.Estate, before map[string]model.Variable, edited map[string]bool,
) {
	e.Variables = withProviderVariables(inv, e, before)
	// Of several variables with one value, the first by name serves.
	nameOf := map[string]string{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(e.Variables))) {
		nameOf[e.Variables[name].Value] = name
	}

	users, used := inputsOf(inv, e)
	// Unused variables go first, so that one for a recreated object can have the old name.
	maps.DeleteFunc(e.Variables, func(name string, v model.Variable) bool {
		servesInput := users[v.Value] != nil && nameOf[v.Value] == name
		return !isAlwaysDeclared(e, name, v) && !used[name] && !servesInput
	})

	var added []model.Variable
	var wishes []model.Wish
	titleOf := titles(inv)
	for _, value := range slices.Sorted(maps.Keys(users)) {
		if nameOf[value] == "" {
			v, wish := newVariable(inv, e, value, titleOf[value], users[value])
			added = append(added, v)
			wishes = append(wishes, wish)
		}
	}
	isTaken := func(name string) bool {
		_, declared := e.Variables[name]
		return declared || edited[name]
	}
	for i, name := range model.Labels(wishes, isTaken) {
		e.Variables[name] = added[i]
		nameOf[added[i].Value] = name
	}

	for _, r := range e.Resources {
		r.Config, _ = model.MapParts(r.Config, func(_ model.Path, leaf any) any {
			if input, ok := leaf.(model.Input); ok && input.Name == "" {
				return model.Input{Name: nameOf[input.Value], Value: input.Value}
			}
			return leaf
		}).(model.Object)
	}
}

// withProviderVariables returns a copy of some variables, with those for the tenancy and the regions.
func withProviderVariables(
	inv *discover.Inventory, e *model.Estate, before map[string]model.Variable,
) map[string]model.Variable {
	variables := map[string]model.Variable{}
	maps.Copy(variables, before)
	variables[model.TenancyInput] = model.Variable{
		Description: "OCID of the tenancy, which is also its root compartment",
		Value:       inv.Tenancy.ID,
		Kind:        "tenancy",
		Title:       "root",
	}
	for _, region := range e.Regions {
		if name := hclgen.RegionInput(e, region); variables[name].Value != region {
			variables[name] = model.Variable{
				Description: "Identifier of the " + strings.ReplaceAll(name, "_", " "),
				Value:       region,
				Kind:        model.KindRegion,
			}
		}
	}
	return variables
}

// isAlwaysDeclared reports whether a variable stays although no resource uses it.
func isAlwaysDeclared(e *model.Estate, name string, v model.Variable) bool {
	isOwnRegion := v.Kind == model.KindRegion && slices.Contains(e.Regions, v.Value)
	return name == model.TenancyInput || v.Kind == model.KindAD || v.Kind == model.KindNamespace || isOwnRegion
}

// inputsOf returns the values that need a variable, each with the first resource that uses it, and the names of
// the variables in use. Availability domains and the namespace are there even if unused, so that a new row of the
// workbook can name them.
func inputsOf(inv *discover.Inventory, e *model.Estate) (users map[string]*model.Resource, used map[string]bool) {
	users = map[string]*model.Resource{}
	used = map[string]bool{}
	for _, r := range e.Resources {
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			switch input, isInput := leaf.(model.Input); {
			case !isInput:
			case input.Name != "":
				used[input.Name] = true
			case users[input.Value] == nil:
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

// newVariable makes the variable for a value that a resource uses, and the name that it would like. The title is
// what the scan knows the value by, or "". RecoverVariable relies on the descriptions.
func newVariable(
	inv *discover.Inventory, e *model.Estate, value, title string, user *model.Resource,
) (model.Variable, model.Wish) {
	label := user.Address.Label()
	alias := hclgen.Alias(e, user.Region)
	v := model.Variable{Value: value, Title: title}
	wish := model.Wish{Noun: "input", Context: []string{alias, label}}
	switch ad := adPattern.FindStringSubmatch(value); {
	case isOCID(value):
		v = ocidVariable(value, title, user)
		wish = model.IDWish(cmp.Or(model.TitleForVariable(title, v.Kind), label), v.Kind)
		wish.Context = []string{alias, label}
	case ad != nil:
		v.Kind = model.KindAD
		v.Title = "AD" + ad[1]
		v.Description = "Name of availability domain " + ad[1]
		// A replica's domain lies in a region outside the folder.
		wish.Name = label + " remote ad" + ad[1]
		if slices.Contains(inv.Domains[user.Region], value) {
			v.Region = user.Region
			wish.Name = alias + " ad" + ad[1]
		}
	case strings.HasPrefix(value, "https://"):
		v.Kind = model.KindDomainURL
		v.Title = cmp.Or(title, label)
		v.Description = fmt.Sprintf("URL of the identity domain %q", v.Title)
		wish.Name = model.Phrase(v.Title, "domain", "url")
	case catalog.IsDomainID(value):
		v.Kind = model.KindDomainObject
		v.Description = fmt.Sprintf("ID of %q in its identity domain, which this code does not create", title)
		if title == "" {
			v.Description = fmt.Sprintf("ID of what %s uses in its identity domain", label)
		}
		wish.Name = model.Phrase(cmp.Or(title, label), "id")
	case value == inv.Namespace:
		v.Kind = model.KindNamespace
		v.Description = "The tenancy's Object Storage namespace"
		wish.Name = "namespace"
	case regionPattern.MatchString(value):
		v.Kind = model.KindRegion
		v.Description = "A region that " + label + " refers to"
		wish.Name = cmp.Or(hclgen.Alias(e, value), "other") + " region"
	default:
		v.Kind = model.KindServiceLabel
		v.Region = user.Region
		v.Title = catalog.ServiceTitle(value)
		v.Description = "The region's CIDR label for " + v.Title
		wish.Name = alias + " " + v.Title + " label"
	}
	return v, wish
}

func ocidVariable(ocid, title string, user *model.Resource) model.Variable {
	kind, region := kindAndRegion(ocid)
	v := model.Variable{Value: ocid, Title: title, Kind: kind}
	if region != "" {
		v.Region = user.Region
	}
	v.Description = fmt.Sprintf("OCID of the %s %q, which this code does not create", kind, title)
	if title == "" {
		v.Description = fmt.Sprintf("OCID of the %s that %s uses", kind, user.Address.Label())
	}
	return v
}

// kindAndRegion takes apart "ocid1.<kind>.<realm>.<region>.<unique>". The region is "" for a global object.
func kindAndRegion(ocid string) (kind, region string) {
	parts := strings.Split(ocid, ".")
	return parts[1], parts[3]
}

var quotedTitle = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// RecoverVariable is the inverse of newVariable, for a variable of which only the code
// is left. It reports false for one that tfsync would not have declared.
func RecoverVariable(name string, v model.Variable) (model.Variable, bool) {
	v.Title, _ = strconv.Unquote(quotedTitle.FindString(v.Description))
	switch ad := adPattern.FindStringSubmatch(v.Value); {
	case name == model.TenancyInput:
		v.Kind = "tenancy"
		v.Title = "root"
	case model.OCIDPattern.FindString(v.Value) == v.Value && v.Value != "":
		kind, region := kindAndRegion(v.Value)
		v.Kind = kind
		if region != "" {
			v.Region = client.RegionID(region)
		}
	case ad != nil:
		v.Kind = model.KindAD
		v.Title = "AD" + ad[1]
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
