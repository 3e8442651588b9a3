package hclgen

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

const (
	secretsVariable = "secrets"
	secretsHeader   = "# Keep this file out of version control."
	blanksNote      = "# OCI does not return the blank ones. Fill them in before their resources are created again."
)

func secretsVariableText() string {
	var out lines
	const description = "Passwords, keys and user data, set in " + SecretsFile + ". " +
		"Only creating a resource needs them."
	out.attr("description", model.Quote(description))
	out.attr("type", "map(string)")
	out.attr("default", "{}")
	out.attr("sensitive", "true")
	return "variable " + model.Quote(secretsVariable) + " " + out.braces()
}

// secretText looks a secret up. Where it is missing, a required argument gets
// "", which passes a plan but which OCI never takes as a password.
func secretText(f *schema.Field, name string) string {
	missing := "null"
	if f != nil && f.Required {
		missing = `""`
	}
	return "lookup(var." + secretsVariable + ", " + name + ", " + missing + ")"
}

// stepInto is Field.Step, except that the element of a list is required: the provider refuses a null there.
func stepInto(f *schema.Field, step any) *schema.Field {
	inner := f.Step(step)
	if _, inList := step.(int); inList && inner.Is(schema.String) {
		required := *inner
		required.Required = true
		return &required
	}
	return inner
}

type placedSecret struct {
	at model.Path
	model.Secret
}

func secretsIn(config model.Object) []placedSecret {
	var found []placedSecret
	model.Walk(config, func(at model.Path, leaf any) {
		if s, ok := leaf.(model.Secret); ok {
			found = append(found, placedSecret{at, s})
		}
	})
	slices.SortFunc(found, func(a, b placedSecret) int { return comparePaths(a.at, b.at) })
	return found
}

// nameSecrets returns a copy of the estate in which each secret has a name,
// and the values by name.
func nameSecrets(e *model.Estate) (*model.Estate, map[string]string) {
	values := map[string]string{}
	found := make([][]placedSecret, len(e.Resources))
	for i, r := range e.Resources {
		found[i] = secretsIn(r.Config)
		for _, s := range found[i] {
			if s.Name != "" && values[s.Name] == "" {
				values[s.Name] = s.Value
			}
		}
	}
	isTaken := func(name string) bool {
		_, taken := values[name]
		return taken
	}
	out := *e
	out.Resources = slices.Clone(e.Resources)
	for i, r := range e.Resources {
		for _, s := range found[i] {
			if s.Name != "" {
				continue
			}
			s.Name = uniqueName(secretName(r.Address, s.at), isTaken)
			values[s.Name] = s.Value
			named := *out.Resources[i]
			named.Config = s.at.Set(named.Config, s.Secret)
			out.Resources[i] = &named
		}
	}
	return &out, values
}

func secretName(addr model.Address, at model.Path) string {
	name := shortName(addr)
	for _, step := range at {
		if step != 0 {
			name += "." + model.Slug(fmt.Sprint(step))
		}
	}
	return name
}

// secretsFile lists each secret, with a blank where its value is not known. It returns nil if there is none.
func secretsFile(values map[string]string) []byte {
	if len(values) == 0 {
		return nil
	}
	var entries, out lines
	for _, name := range slices.Sorted(maps.Keys(values)) {
		entries.attr(model.Quote(name), model.Quote(values[name]))
	}
	out.add(secretsHeader)
	if slices.Contains(slices.Collect(maps.Values(values)), "") {
		out.add(blanksNote)
	}
	out.attr(secretsVariable, entries.braces())
	return out.file()
}
