package sheets

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

// This file finds the mistakes that pass a plan, and that OCI refuses halfway through an apply.

// plainName is the name of a compartment or a bucket.
func plainName(header string) t.Column {
	allowed := regexp.MustCompile(`^[\w.-]+$`)
	col := nameColumn(header)
	set := col.Set
	col.Set = func(c *t.Ctx, text string) error {
		if !allowed.MatchString(text) && !strings.Contains(text, "${") {
			c.Warn("OCI allows only letters, digits, dots, hyphens and underscores in this name",
				"leave out the other characters")
		}
		return set(c, text)
	}
	return col
}

// checkNesting reports a compartment that has been put inside itself.
func checkNesting(c *t.Ctx) {
	for _, n := range c.All("oci_identity_compartment") {
		if !n.Differs("compartment_id") {
			continue
		}
		seen := map[*t.Node]bool{}
		for above := n.Follow("compartment_id"); above != nil && !seen[above]; above = above.Follow("compartment_id") {
			seen[above] = true
		}
		if seen[n] {
			n.Report("compartment_id", t.Error, "this puts the compartment "+n.Name()+" inside itself",
				"name a parent that is not below it")
		}
	}
}

// checkTaken reports a value that two resources have within one VCN or subnet,
// as a copied row does.
func checkTaken(nodes []*t.Node, within, path, noun string) {
	type key struct {
		scope *t.Node
		value string
	}
	first := map[key]*t.Node{}
	// The unchanged resources go first, so that an edited one gets the blame.
	for _, changed := range []bool{false, true} {
		for _, n := range nodes {
			k := key{n.Follow(within), strings.ToLower(n.Text(path))}
			switch other := first[k]; {
			case k.scope == nil || k.value == "" || n.Failed() || n.Differs(within, path) != changed:
			case other == nil:
				first[k] = n
			case changed:
				n.Report(path, t.Error,
					fmt.Sprintf("%s has the %s %q too, in %s", other.Name(), noun, n.Text(path), k.scope.Name()),
					"choose another one")
			}
		}
	}
}

func checkVolumes(c *t.Ctx) {
	for _, volume := range c.All("oci_core_volume") {
		size, err := strconv.Atoi(volume.Text("size_in_gbs"))
		if was, _ := strconv.Atoi(fmt.Sprint(volume.BaseValue("size_in_gbs"))); err == nil && size < was {
			volume.Report("size_in_gbs", t.Warning,
				fmt.Sprintf("OCI cannot shrink a volume, and this one had %d GB", was),
				"undo the edit, unless that size was never applied")
		}
	}
	const domain = "availability_domain"
	domainOf := func(n *t.Node) string { return t.AD().Text(c.Of(n), n.Get(domain)) }
	for _, attachment := range c.All("oci_core_volume_attachment") {
		volume := attachment.Follow("volume_id")
		instance := attachment.Follow("instance_id")
		if volume == nil || instance == nil || volume.Failed() || instance.Failed() {
			continue
		}
		edited := attachment.Differs("instance_id") || volume.Differs(domain) || instance.Differs(domain)
		if edited && domainOf(volume) != domainOf(instance) {
			volume.Report(domain, t.Warning,
				"the instance "+instance.Name()+" is in another availability domain, so it cannot attach this volume",
				"put both in one")
		}
	}
}

// checkTags compares edited defined tags with the Tags sheet. It only warns,
// since a namespace may have keys that the folder does not manage.
func checkTags(c *t.Ctx) {
	keys := map[string]*t.Node{}
	namespaces := map[string]bool{}
	var names []string
	for _, key := range c.All("oci_identity_tag") {
		if namespace := key.Follow("tag_namespace_id").Name(); namespace != "" {
			name := namespace + "." + key.Name()
			keys[strings.ToLower(name)] = key
			namespaces[strings.ToLower(namespace)] = true
			names = append(names, name)
		}
	}
	for _, n := range c.Resources() {
		tags, _ := n.Get("defined_tags").(model.Object)
		before, _ := n.BaseValue("defined_tags").(model.Object)
		for _, name := range slices.Sorted(maps.Keys(tags)) {
			value, isText := tags[name].(string)
			namespace, _, _ := strings.Cut(strings.ToLower(name), ".")
			if was, had := before[name].(string); !isText || had && was == value || !namespaces[namespace] {
				continue
			}
			key := keys[strings.ToLower(name)]
			if key == nil {
				fix := "add a row for it there"
				if nearest, isTypo := cell.Nearest(name, names); isTypo {
					fix = "the nearest name is " + strconv.Quote(nearest)
				}
				n.Report("defined_tags", t.Warning, "the Tags sheet has no key "+strconv.Quote(name), fix)
				continue
			}
			allowed := model.List(key.Config, "validator.0.values")
			if len(allowed) > 0 && !slices.Contains(allowed, any(value)) {
				n.Report("defined_tags", t.Warning, fmt.Sprintf("%q is not a value of the tag %s", value, name),
					"write one of "+t.List(",", quoted()).Text(c, allowed))
			}
		}
	}
}
