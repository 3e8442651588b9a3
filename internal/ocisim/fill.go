package ocisim

import (
	"maps"
	"reflect"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// field returns the struct field with a JSON name, or the zero Value.
func field(model any, name string) reflect.Value {
	for f, value := range reflect.ValueOf(model).Elem().Fields() {
		if jsonName(f) == name {
			return value
		}
	}
	return reflect.Value{}
}

// text reads a *string or an enum.
func text(v reflect.Value) string {
	v = reflect.Indirect(v)
	if v.Kind() == reflect.String {
		return v.String()
	}
	return ""
}

// setText sets a *string or an enum. It never writes through a pointer, since
// fixtures share those between objects.
func setText(v reflect.Value, value string) {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(value)
	case v.IsValid() && v.Type() == reflect.TypeFor[*string]():
		v.Set(reflect.ValueOf(&value))
	}
}

// fill gives a new object what the service would: an ID, a compartment, a
// state, a creation time and default tags. Fields that are set stay as they are.
func (c Console) fill(o *Object) {
	k := o.Kind
	defaults := map[string]string{compartmentField: o.Fields[compartmentField], stateField: k.Live}
	if o.parent != nil {
		defaults[k.wildcards[len(k.wildcards)-1]] = o.parent.Fields[o.parent.Kind.Key]
	}
	idField := k.idField()
	name := text(field(o.Model, "displayName")) + text(field(o.Model, "name"))
	if k.OCID != "" {
		defaults[idField] = c.sim.ocid(k.OCID, o.Region, name)
	} else {
		defaults[idField] = strings.ToUpper(c.sim.unique(k.Name + "/" + name)[:10])
	}
	created := createdAt(o.seq)
	for f, value := range reflect.ValueOf(o.Model).Elem().Fields() {
		switch name := jsonName(f); {
		case name == "definedTags":
			c.fillDefinedTags(value)
		case !value.IsZero():
			// The caller has set it.
		case defaults[name] != "":
			setText(value, defaults[name])
		case name == "availabilityDomain" && mandatory(f):
			setText(value, c.AD(1))
		case name == "timeCreated" && f.Type == reflect.TypeOf(created):
			value.Set(reflect.ValueOf(created))
		case name == "freeformTags" && f.Type.Kind() == reflect.Map:
			value.Set(reflect.MakeMap(f.Type))
		}
	}
	fillMandatory(reflect.ValueOf(o.Model).Elem(), created)
}

func (c Console) fillDefinedTags(v reflect.Value) {
	if own, ok := v.Interface().(map[string]map[string]any); ok {
		tags := map[string]map[string]any{}
		maps.Copy(tags, c.sim.defaultTags)
		maps.Copy(tags, own)
		v.Set(reflect.ValueOf(tags))
	}
}

func mandatory(f reflect.StructField) bool { return f.Tag.Get("mandatory") == "true" }

// fillMandatory gives empty values to unset mandatory fields, which clients
// dereference without a check. An unset link to another object stays null.
func fillMandatory(v reflect.Value, now *common.SDKTime) {
	switch v.Kind() {
	case reflect.Pointer:
		fillMandatory(v.Elem(), now)
	case reflect.Slice:
		for i := range v.Len() {
			fillMandatory(v.Index(i), now)
		}
	case reflect.Struct:
		for f, value := range v.Fields() {
			if mandatory(f) && value.IsZero() && !strings.HasSuffix(f.Name, "Id") {
				value.Set(emptyValue(f.Type, now))
			}
			if f.Tag != "" {
				fillMandatory(value, now)
			}
		}
	}
}

func emptyValue(t reflect.Type, now *common.SDKTime) reflect.Value {
	switch {
	case t == reflect.TypeOf(now):
		return reflect.ValueOf(now)
	case t.Kind() == reflect.Pointer:
		return reflect.New(t.Elem())
	case t.Kind() == reflect.Slice:
		return reflect.MakeSlice(t, 0, 0)
	case t.Kind() == reflect.Map:
		return reflect.MakeMap(t)
	}
	return reflect.Zero(t)
}

// createdAt makes each object one second younger than the one before.
func createdAt(seq uint64) *common.SDKTime {
	return &common.SDKTime{Time: time.Date(2025, time.March, 3, 9, 0, int(seq), 0, time.UTC)}
}
