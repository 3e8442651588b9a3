package live

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/export"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/schema"
)

// changedSinceListed is a fingerprint that no object has.
const changedSinceListed = "changed-while-read"

// fingerprintFor returns the fingerprint under which a later run may skip an object.
// The listing's own will not do if the object changed before the provider read
// it: were that change undone, the code would keep it and no run would notice.
func fingerprintFor(l *export.Live) string {
	o := l.Object
	if o.Fingerprint == "" {
		return ""
	}
	if o.Type.LongTail {
		if discover.FingerprintOf(settingsOf(o, l.Schema, l.State)) == o.Fingerprint {
			return o.Fingerprint
		}
		return changedSinceListed
	}
	// A value that the code leaves out cannot go stale there, so it is not compared.
	arguments := maps.Clone(l.Schema.Fields)
	maps.DeleteFunc(arguments, func(name string, _ *schema.Field) bool {
		return l.Config[name] == nil && !isBlank(l.State[name])
	})
	if o.HasUnreadableTags() {
		delete(arguments, "defined_tags")
	}
	own, _ := o.Replies[0].(model.Object)
	further := furtherReplies(o.Replies[1:])
	if further.sameFields(arguments, l.State, own) && further.sameBlocks(arguments, l.State, own) {
		return o.Fingerprint
	}
	return changedSinceListed
}

// furtherReplies are those that a fingerprint covers besides the object's own.
//
// Its methods compare each argument with the reply's field of the same name. When in doubt
// they find a difference, which costs only a read in each later run.
type furtherReplies []any

// sameBlocks is for the blocks that the object's own reply has no field for, such as a server's VNIC.
func (r furtherReplies) sameBlocks(arguments map[string]*schema.Field, state, own model.Object) bool {
	docs := slices.Clone(r)
	for _, v := range own {
		elements, _ := v.([]any)
		docs = append(docs, elements...)
	}
	for name, f := range arguments {
		if !f.IsBlock || f.Deprecated || len(export.FieldsNamed(own, name)) > 0 {
			continue
		}
		for _, element := range model.List(state, name) {
			if !r.readFromAny(f.Elem.Block, element, docs) {
				return false
			}
		}
	}
	return true
}

// readFromAny reports whether a block agrees with one of the documents that it could have come from.
func (r furtherReplies) readFromAny(block *schema.Block, element any, docs []any) bool {
	state, _ := element.(model.Object)
	for _, candidate := range docs {
		doc, _ := candidate.(model.Object)
		if doc != nil && resembles(block, doc) && r.sameFields(block.Fields, state, doc) {
			return true
		}
	}
	// A block with a name must have a document. The provider may have put any other together from loose fields.
	return model.Text(state, "display_name") == "" && model.Text(state, "name") == ""
}

// resembles reports whether a document has a third of a block's fields.
func resembles(block *schema.Block, doc model.Object) bool {
	shared := 0
	for name := range block.Fields {
		if len(export.FieldsNamed(doc, name)) > 0 {
			shared++
		}
	}
	return 3*shared >= len(block.Fields)
}

func (r furtherReplies) sameFields(arguments map[string]*schema.Field, state, doc model.Object) bool {
	for name, f := range arguments {
		if !f.Settable() || f.Deprecated || f.Sensitive {
			continue
		}
		listed := r.sourcesOf(name, state[name], doc)
		if len(listed) > 0 && !slices.ContainsFunc(listed, func(v any) bool { return r.sameValue(f, state[name], v) }) {
			return false
		}
	}
	return true
}

// sourcesOf returns the listed values from which the provider may have read an argument's stored value.
func (r furtherReplies) sourcesOf(argument string, stored any, doc model.Object) []any {
	listed := export.FieldsNamed(doc, argument)
	if len(listed) == 0 && !isBlank(stored) {
		listed = nestedFieldsNamed(doc, argument)
	}
	// Some services leave these out when they are empty.
	if len(listed) == 0 && slices.Contains([]string{"description", "freeform_tags", "defined_tags"}, argument) {
		listed = []any{nil}
	}
	// The object's own reply has a null, so the value came from another reply, if from any.
	if len(listed) == 1 && listed[0] == nil && !isBlank(stored) {
		listed = append(listed, r.fieldsEnding(argument)...)
	}
	return listed
}

// fieldsEnding finds boot_volume_size_in_gbs as the boot volume's sizeInGBs.
func (r furtherReplies) fieldsEnding(argument string) (values []any) {
	for _, reply := range r {
		doc, isObject := reply.(model.Object)
		if !isObject {
			values = append(values, reply)
		}
		for name, v := range doc {
			if strings.HasSuffix(strings.ReplaceAll(argument, "_", ""), strings.ToLower(name)) {
				values = append(values, v)
			}
		}
	}
	return values
}

// nestedFieldsNamed is for the provider's flatter blocks, such as a rule's port range.
func nestedFieldsNamed(doc model.Object, argument string) (values []any) {
	for _, v := range doc {
		if inner, ok := v.(model.Object); ok {
			values = append(values, export.FieldsNamed(inner, argument)...)
		}
	}
	return values
}

func (r furtherReplies) sameValue(f *schema.Field, stored, listed any) bool {
	switch f.Kind {
	case schema.Object:
		state, _ := stored.(model.Object)
		doc, isObject := listed.(model.Object)
		return !isObject || r.sameFields(f.Block.Fields, state, doc)
	case schema.Map:
		return sameMap(stored, listed)
	case schema.List, schema.Set:
		elements, _ := stored.([]any)
		return r.sameElements(f.Elem, elements, listed)
	}
	return sameScalar(f, stored, listed)
}

func (r furtherReplies) sameElements(f *schema.Field, stored []any, listed any) bool {
	docs, isList := listed.([]any)
	if !isList && listed != nil {
		return len(stored) != 1 || r.sameValue(f, stored[0], listed)
	}
	if len(stored) != len(docs) {
		return false
	}
	for i, element := range stored {
		matches := func(doc any) bool { return r.sameValue(f, element, doc) }
		if !matches(docs[i]) && !slices.ContainsFunc(docs, matches) {
			return false
		}
	}
	return true
}

// sameMap knows that state has defined tags as "Namespace.Key", and other nested values as JSON.
func sameMap(stored, listed any) bool {
	state, _ := stored.(model.Object)
	doc, _ := listed.(model.Object)
	count := 0
	for key, v := range doc {
		inner, nested := v.(model.Object)
		if !nested || state[key] != nil {
			inner = model.Object{"": v}
		}
		for name, leaf := range inner {
			count++
			if text, isText := leaf.(string); isText && state[strings.TrimSuffix(key+"."+name, ".")] != text {
				return false
			}
		}
	}
	return len(state) <= count
}

func sameScalar(f *schema.Field, stored, listed any) bool {
	switch listed.(type) {
	case model.Object, []any:
		// The provider has turned it into text.
		return true
	case nil:
		return isBlank(stored)
	}
	if f.Equal(stored, listed) {
		return true
	}
	// The SDK keeps fractions in 32 bits, so state has digits that the reply lacks.
	a, errA := strconv.ParseFloat(fmt.Sprint(stored), 32)
	b, errB := strconv.ParseFloat(fmt.Sprint(listed), 32)
	return errA == nil && errB == nil && a == b
}

// isBlank reports whether a value is one that the provider stores for a field that a reply lacks.
func isBlank(stored any) bool {
	// An ICMP code of -1 is any code.
	return export.IsUnset(stored) || stored == model.Number("-1")
}
