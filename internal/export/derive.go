package export

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/provider"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// Derive makes a first configuration from a state: every argument that is set,
// less what the catalog drops. seeded are the arguments that state has from the
// API's reply alone. They are ignored, since an import block cannot seed.
func Derive(o *catalog.Object, in provider.Instance, seeded ...model.Path) *Live {
	live := firstDraft(o, in)
	live.omitMadeUpZeros()
	for _, at := range seeded {
		if !IsUnset(at.Get(live.Config)) {
			live.IgnoreChanges(at, catalog.NotReadBack)
		}
	}
	live.adjust()
	return live
}

func firstDraft(o *catalog.Object, in provider.Instance) *Live {
	live := &Live{Draft: catalog.Draft{Object: o, State: in.State}, Schema: in.Schema, Private: in.Private}
	drop := live.dropped()
	isSuperseded := superseded(in.Schema, in.State)
	live.Config = deriveBlock(in.Schema, nil, in.State, func(at model.Path, f *schema.Field, v any) bool {
		return f.Required || !model.IsEmpty(v) && !slices.Contains(drop, at.Pattern()) && !isSuperseded(at, f)
	})
	live.OmitUnreadableTags()
	return live
}

// dropped are the patterns that the code leaves out on purpose.
func (l *Live) dropped() []string {
	t := l.Object.Type
	return slices.Concat([]string{"id", "timeouts"}, t.Drop, t.RedundantArguments())
}

// adjust applies what the catalog knows about the type, and hides the secrets.
func (l *Live) adjust() {
	if l.Object.Type.Adjust != nil {
		l.Object.Type.Adjust(&l.Draft)
	}
	if l.Object.Type.LongTail {
		l.SupplyRequired(l.missingArguments())
	}
	l.askForPasswords()
	l.FitForCreation()
	l.hideSecrets()
}

// missingArguments are the required ones that have no value, sorted.
func (l *Live) missingArguments() (names []string) {
	for name, f := range l.Schema.Fields {
		if f.Required && l.Config[name] == nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Stored describes an object as a state entry last saw it. Its zeros all stay, since
// today's reply cannot tell which of them OCI meant then.
func Stored(o *catalog.Object, block *schema.Block, attributes model.Object) *Live {
	live := firstDraft(o, provider.Instance{Schema: block, State: attributes})
	live.adjust()
	live.Unseed()
	return live
}

// wanted decides whether an argument goes into the configuration.
type wanted func(at model.Path, f *schema.Field, v any) bool

func deriveBlock(block *schema.Block, at model.Path, state model.Object, want wanted) model.Object {
	config := model.Object{}
	for name, f := range block.Fields {
		v := state[name]
		if v == nil && f.Required && f.Sensitive {
			// hideSecrets takes the blank for a secret that OCI never returns.
			v = ""
		}
		if v == nil || !f.Settable() {
			continue
		}
		argument := derive(f, at.With(name), v, want)
		if want(at.With(name), f, argument) {
			config[name] = argument
		}
	}
	return config
}

// derive turns a value of state into that of an argument.
func derive(f *schema.Field, at model.Path, v any, want wanted) any {
	switch v := v.(type) {
	case model.Object:
		if f.IsBlock {
			return deriveBlock(f.Block, at, v, want)
		}
		isDefinedTags := at[len(at)-1] == "defined_tags"
		kept := make(model.Object, len(v))
		maps.Copy(kept, v)
		maps.DeleteFunc(kept, func(key string, value any) bool {
			return value == nil || isDefinedTags && catalog.IsAutomaticTag(key)
		})
		return kept
	case []any:
		if !f.IsBlock {
			return v
		}
		blocks := make([]any, len(v))
		for i, e := range v {
			object, _ := e.(model.Object)
			blocks[i] = deriveBlock(f.Elem.Block, at.With(i), object, want)
		}
		if len(blocks) == 1 && model.IsEmpty(blocks[0]) && !want(at, f, nil) {
			return []any{}
		}
		return blocks
	}
	return v
}

// hideSecrets wraps each secret, and ignores changes to it, so that a clone
// without the secrets file still plans empty.
func (l *Live) hideSecrets() {
	config := l.Config
	l.Config, _ = model.Map(config, func(at model.Path, leaf any) any {
		text, isText := leaf.(string)
		if !isText {
			return leaf
		}
		neverReturned := text == "" && secret.IsExpected(l.Schema, config, at)
		if !neverReturned && secret.Judge(l.Schema, config, at) == secret.Public {
			return leaf
		}
		hidden := model.Secret{Value: text}
		entry := secret.Ignore(l.Schema, at, hidden)
		l.IgnoreChanges(entry.Path, entry.Reason)
		return hidden
	}).(model.Object)
	slices.SortFunc(l.Ignore, func(a, b model.Ignore) int { return strings.Compare(a.Path.String(), b.Path.String()) })
}

// withoutSecrets is the configuration as Terraform sees it in a clone without the secrets file.
func (l *Live) withoutSecrets() model.Object {
	if len(l.Ignore) == 0 {
		return l.Config
	}
	config, _ := model.Map(l.Config, func(at model.Path, leaf any) any {
		if _, hidden := leaf.(model.Secret); !hidden {
			return leaf
		}
		if _, inList := at[len(at)-1].(int); inList || l.Schema.At(at).Required {
			return ""
		}
		return nil
	}).(model.Object)
	return config
}
