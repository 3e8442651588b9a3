package risk

import (
	"cmp"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/netrule"
)

// Surroundings tell what a resource's links lead to.
type Surroundings struct {
	byAddress map[model.Address]*model.Resource
	byID      map[string]*model.Resource
	byType    map[string][]*model.Resource
	names     map[string]string
}

// Around indexes a folder's resources, whose values may be configuration or state
// attributes. Names has, by OCID, the names of groups that the folder does not manage.
func Around(resources []*model.Resource, names map[string]string) *Surroundings {
	s := &Surroundings{
		byAddress: map[model.Address]*model.Resource{},
		byID:      map[string]*model.Resource{},
		byType:    map[string][]*model.Resource{},
		names:     names,
	}
	for _, r := range resources {
		s.byAddress[r.Address] = r
		s.byType[r.Address.Type] = append(s.byType[r.Address.Type], r)
		if id := cmp.Or(r.ID, model.Text(r.Config, "id")); id != "" {
			s.byID[id] = r
		}
	}
	return s
}

// target returns the resource that a reference or an OCID names, or nil.
func (s *Surroundings) target(link any) *model.Resource {
	ref, ok := link.(model.Ref)
	if !ok {
		return s.byID[text(link)]
	}
	if ref.Attr == "id" {
		return s.byAddress[ref.To]
	}
	// A VCN's default list or table is a resource with the same reference.
	defaults := slices.Concat(s.byType["oci_core_default_security_list"], s.byType["oci_core_default_route_table"])
	for _, r := range defaults {
		if r.Config["manage_default_resource_id"] == link {
			return r
		}
	}
	return nil
}

// rulesOf returns the ingress rules of security lists, and all rules of NSGs and route tables.
func (s *Surroundings) rulesOf(links []any) (rules []any) {
	for _, link := range links {
		linked := s.target(link)
		if linked == nil {
			continue
		}
		rules = append(rules, model.List(linked.Config, "ingress_security_rules")...)
		rules = append(rules, model.List(linked.Config, "route_rules")...)
		for _, r := range s.byType[netrule.NSGRuleType] {
			if s.target(r.Config["network_security_group_id"]) == linked {
				rules = append(rules, r.Config)
			}
		}
	}
	return rules
}

// nameOf is "" where it is not known.
func (s *Surroundings) nameOf(link any) string {
	if r := s.target(link); r != nil {
		return nameIn(r.Config)
	}
	return s.names[text(link)]
}

func nameIn(values model.Object) string {
	return cmp.Or(model.Text(values, "name"), model.Text(values, "display_name"))
}
