package ocisim

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"unicode"
)

// tree is a JSON object without nulls. Its values are trees, []any, strings,
// booleans and json.Numbers.
type tree map[string]any

func parseTree(content []byte) (tree, error) {
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.UseNumber()
	var fields map[string]any
	if err := decoder.Decode(&fields); err != nil {
		return nil, err
	}
	return withoutNulls(fields).(tree), nil
}

func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := tree{}
		for name, member := range value {
			if member != nil {
				fields[name] = withoutNulls(member)
			}
		}
		return fields
	case []any:
		for i := range value {
			value[i] = withoutNulls(value[i])
		}
	}
	return value
}

func treeOf(value any) tree {
	fields, err := parseTree(JSON(value).Body)
	if err != nil {
		panic(fmt.Sprintf("ocisim: %T is no JSON object: %v", value, err))
	}
	return fields
}

func (t tree) clone() tree { return treeOf(t) }

func (t tree) into(model any) error { return json.Unmarshal(JSON(t).Body, model) }

// convert fills a T from the fields of the same names in another value.
func convert[T any](from any) *T {
	var model T
	if err := treeOf(from).into(&model); err != nil {
		panic(fmt.Sprintf("ocisim: %T does not fit %T: %v", from, model, err))
	}
	return &model
}

// setValue sets the field with a JSON name, in a model whose type varies.
func setValue(model any, name string, value any) { field(model, name).Set(reflect.ValueOf(value)) }

// get follows a path such as "networkDetails.id", and returns nil if it leads nowhere.
func (t tree) get(path string) any {
	name, rest, deeper := strings.Cut(path, ".")
	if !deeper {
		return t[name]
	}
	inner, _ := t[name].(tree)
	return inner.get(rest)
}

func (t tree) text(path string) string {
	value, _ := t.get(path).(string)
	return value
}

// walk visits each string in a value, with the name of the field that holds it or its list.
func walk(name string, value any, skip func(name string) bool, visit func(name, value string)) {
	if skip != nil && skip(name) {
		return
	}
	switch value := value.(type) {
	case string:
		visit(name, value)
	case []any:
		for _, item := range value {
			walk(name, item, skip, visit)
		}
	case tree:
		for name, member := range value {
			walk(name, member, skip, visit)
		}
	}
}

// merge lays changes over t, which holds a struct's fields. An inner struct is
// changed field by field. A map, a list or a named variant is replaced.
func (t tree) merge(changes tree, model reflect.Value) {
	inner := map[string]reflect.Value{}
	for f, value := range model.Fields() {
		inner[jsonName(f)] = dereference(value)
	}
	for name, value := range changes {
		old, wasObject := t[name].(tree)
		change, isObject := value.(tree)
		if wasObject && isObject && inner[name].Kind() == reflect.Struct {
			if variant, _ := discriminator(inner[name].Interface()); change[variant] == nil {
				old.merge(change, inner[name])
				continue
			}
		}
		t[name] = value
	}
}

func dereference(value reflect.Value) reflect.Value {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	return value
}

// clear removes each field that a request of this form can set.
func (t tree) clear(form any) {
	for name := range jsonFields(reflect.ValueOf(form).Elem().Interface()) {
		delete(t, name)
	}
}

// fillFrom adds the defaults that t lacks.
func (t tree) fillFrom(defaults tree) {
	for name, value := range defaults {
		switch value := value.(type) {
		case tree:
			inner, ok := t[name].(tree)
			if !ok {
				inner = tree{}
				t[name] = inner
			}
			inner.fillFrom(value)
		case []any:
			t.fillItems(name, value)
		default:
			if t[name] == nil || t[name] == "" {
				t[name] = value
			}
		}
	}
}

func (t tree) fillItems(name string, defaults []any) {
	items, given := t[name].([]any)
	var each tree
	if len(defaults) > 0 {
		each, _ = defaults[0].(tree)
	}
	switch {
	case each != nil && !given:
		t[name] = []any{}
	case each != nil:
		for _, item := range items {
			item.(tree).fillFrom(each)
		}
	case !given:
		t[name] = defaults
	}
}

// dropEmptyLinks removes the links that a request clears with an empty string.
func (t tree) dropEmptyLinks() {
	for name, value := range t {
		if value == "" && strings.HasSuffix(name, "Id") {
			delete(t, name)
		}
	}
}

// variantFor picks the struct whose discriminator the fields have, or returns nil.
func variantFor(fields tree, variants forms) any {
	for _, variant := range variants {
		if name, value := discriminator(variant); fields.text(name) == value {
			return variant
		}
	}
	return nil
}

// modelFor picks the kind's struct for a request. The request's discriminator
// may have another name than the model's, but has the same value.
func (k *Kind) modelFor(form any) any {
	_, want := discriminator(reflect.ValueOf(form).Elem().Interface())
	for _, variant := range k.Variants {
		if _, value := discriminator(variant); value == want {
			return variant
		}
	}
	return k.Model
}

// discriminator finds the one field that a variant writes though it has no such member.
func discriminator(variant any) (name, value string) {
	own := jsonFields(variant)
	fields := treeOf(variant)
	for name := range fields {
		if !own[name] {
			return name, fields.text(name)
		}
	}
	return "", ""
}

func readBody(r *http.Request) ([]byte, error) {
	content, err := io.ReadAll(r.Body)
	if len(content) == 0 {
		content = []byte("{}")
	}
	return content, err
}

// decode reads a request's body into the SDK's struct for it, and checks it by that struct's tags.
func (w *write) decode(content []byte, variants forms) error {
	fields, err := parseTree(content)
	if err != nil {
		return refuse(http.StatusBadRequest, "CannotParseRequest", "%v", err)
	}
	w.body = fields
	variant := variantFor(fields, variants)
	if variant == nil {
		name, _ := discriminator(variants[0])
		if fields[name] == nil {
			return missing(name)
		}
		return invalid("%s %q is unknown, or not simulated", name, fields.text(name))
	}
	w.form = reflect.New(reflect.TypeOf(variant)).Interface()
	if err := json.Unmarshal(content, w.form); err != nil {
		return refuse(http.StatusBadRequest, "CannotParseRequest", "%v", err)
	}
	checked := maps.Clone(fields)
	if !w.isNew() {
		delete(checked, w.row.partial)
	}
	return checkValue("", reflect.ValueOf(w.form), checked)
}

// checkValue checks a decoded value beside the JSON that it came from. The SDK's
// decoders make up empty lists, so only the JSON shows what is missing.
func checkValue(path string, value reflect.Value, sent any) error {
	value = dereference(value)
	items, _ := sent.([]any)
	fields, isObject := sent.(tree)
	switch {
	case value.Kind() == reflect.Slice && value.Len() == len(items):
		for i, item := range items {
			if err := checkValue(fmt.Sprintf("%s[%d]", path, i), value.Index(i), item); err != nil {
				return err
			}
		}
	case value.Kind() == reflect.Map && isObject:
		for key, member := range value.Seq2() {
			if err := checkValue(path+"."+key.String(), member, fields[key.String()]); err != nil {
				return err
			}
		}
	case value.Kind() == reflect.Struct && isObject:
		return checkStruct(path, value, fields)
	}
	return nil
}

func checkStruct(path string, value reflect.Value, sent tree) error {
	// For a variant that it does not know, the SDK decodes to a private struct.
	if path != "" && unicode.IsLower(rune(value.Type().Name()[0])) {
		return invalid("%s is of an unknown type", path)
	}
	if err := checkEnums(value.Interface()); err != nil {
		return err
	}
	for f, member := range value.Fields() {
		name := jsonName(f)
		inner := strings.TrimPrefix(path+"."+name, ".")
		blank := sent[name] == "" && (member.Kind() == reflect.String || strings.HasSuffix(name, "Id"))
		if mandatory(f) && (sent[name] == nil || blank) {
			return missing(inner)
		}
		if err := checkValue(inner, member, sent[name]); err != nil {
			return err
		}
	}
	return nil
}

func checkEnums(value any) error {
	if value, ok := value.(interface{ ValidateEnumValue() (bool, error) }); ok {
		if _, err := value.ValidateEnumValue(); err != nil {
			return invalid("%v", err)
		}
	}
	return nil
}
