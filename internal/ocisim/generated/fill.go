package generated

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// deepest is how many structs may nest. Some models of data pipelines would otherwise fill megabytes.
const deepest = 7

// identifies matches the fields that an import ID can be made of.
var identifies = regexp.MustCompile(`^(key|name|username|region|namespace(Name)?|\w+Key)$`)

// numberOrFlag matches the Go types of those.
var numberOrFlag = regexp.MustCompile(`^\*(bool|int|int64|float32|float64)$`)

// filler makes the JSON of one reply.
type filler struct {
	sdk     *sdkPackage
	values  map[string]any
	tenancy string
	edits   int
	isList  bool

	withoutOptionalScalars bool
	// object is nil for an empty list.
	object *object
}

// list fills a list's reply, which is an array or a struct around one.
func (f filler) list(typ ast.Expr) any {
	if array, isArray := typ.(*ast.ArrayType); isArray {
		if f.object == nil {
			return []any{}
		}
		return []any{f.value(array.Elt, "", nil)}
	}
	wrapper := map[string]any{}
	for _, field := range f.sdk.find(types.ExprString(typ)).fields {
		if _, isArray := field.typ.(*ast.ArrayType); isArray && field.jsonName() != "schemas" {
			wrapper[field.jsonName()] = f.list(field.typ)
		} else if types.ExprString(field.typ) == "*int" {
			// Identity domains count their results.
			wrapper[field.jsonName()] = 1
		}
	}
	return wrapper
}

// value fills a field of some type. within are the structs around it.
func (f filler) value(typ ast.Expr, field string, within []string) any {
	switch typ := typ.(type) {
	case *ast.StarExpr:
		return f.value(typ.X, field, within)
	case *ast.ArrayType:
		if types.ExprString(typ.Elt) == "byte" {
			return []byte(field)
		}
		if element := f.value(typ.Elt, field, within); element != nil {
			return []any{element}
		}
		return nil
	case *ast.MapType:
		if element := f.value(typ.Value, "value", within); element != nil {
			return map[string]any{"entry": element}
		}
		return nil
	case *ast.InterfaceType:
		if field == "value" {
			return f.text(field)
		}
		return map[string]any{"entry": f.text("value")}
	}
	if identifies.MatchString(field) {
		f.edits = 0
	}
	switch name := types.ExprString(typ); name {
	case "string":
		return f.text(field)
	case "bool":
		return f.edits%2 == 0
	case "int", "int64", "float32", "float64":
		return 1 + f.edits
	case "common.SDKTime":
		return createdAt
	case "common.SDKDate":
		return createdAt[:len("2006-01-02")]
	default:
		return f.named(name, within)
	}
}

const createdAt = "2025-03-03T09:00:00Z"

func (f filler) named(name string, within []string) any {
	t := f.sdk.find(name)
	switch {
	case t == nil || slices.Contains(within, name) || len(within) > deepest:
		return nil
	case len(t.values) > 0:
		return liveValue(t.values)
	case len(t.variants) > 0:
		discriminator, _ := f.values[name].(string)
		if t.variants[discriminator] == "" {
			discriminator = slices.Min(slices.Collect(maps.Keys(t.variants)))
		}
		variant, _ := f.named(t.variants[discriminator], within).(map[string]any)
		if variant == nil {
			return nil
		}
		variant[t.discriminator] = discriminator
		return variant
	}
	filled := map[string]any{}
	for _, field := range t.fields {
		if v := f.field(name, field, within); v != nil && field.jsonName() != "" {
			filled[field.jsonName()] = v
		}
	}
	further, _ := f.values[name].(map[string]any)
	maps.Copy(filled, further)
	return filled
}

func (f filler) field(structName string, field sdkField, within []string) any {
	name := field.jsonName()
	for _, key := range []string{structName + "." + name, strings.TrimSuffix(structName, "Summary") + "." + name} {
		v, given := f.values[key]
		if given && v == nil && field.tag.Get("mandatory") == "true" {
			panic("generated: OCI always sends " + key)
		}
		if given {
			return v
		}
	}
	isUnset := f.isList && slices.Contains(unsetInLists(), name) ||
		f.withoutOptionalScalars && numberOrFlag.MatchString(types.ExprString(field.typ))
	if isUnset && field.tag.Get("mandatory") != "true" {
		return nil
	}
	own := f.object.fields[name]
	if own == "" && strings.HasSuffix(name, "Key") {
		// Some objects are known by a key that has their noun in its name.
		own = f.object.fields["key"]
	}
	if own != "" && len(within) == 0 && types.ExprString(field.typ) == "*string" {
		return own
	}
	return f.value(field.typ, name, append(slices.Clip(within), structName))
}

// unsetInLists are the optional fields that an ordinary object lacks. Many of the provider's lists fail on them.
func unsetInLists() []string { return []string{"lifecycleDetails", "systemTags", "securityAttributes"} }

// liveValue picks the value of an enumeration that says an object is in use, or else the first.
func liveValue(values []string) string {
	for _, live := range []string{"ACTIVE", "AVAILABLE", "PROVISIONED", "ENABLED", "RUNNING", "SUCCEEDED", "CREATED"} {
		if slices.Contains(values, live) {
			return live
		}
	}
	return values[0]
}

func (f filler) text(field string) string {
	switch {
	case field == "compartmentId", field == "tenancyId":
		return f.tenancy
	case field == "id", field == "ocid", isLink(field):
		return ocid(strings.TrimSuffix(strings.TrimSuffix(field, "s"), "Id"), f.object.token)
	case strings.HasPrefix(field, "time"):
		return createdAt
	}
	return fmt.Sprintf("%s-%s-%d", strings.ToLower(field), f.object.token[:4], f.edits)
}
