package client

import (
	"reflect"
	"strings"
)

// Accepts reports whether a field of what the operation returns can also be set, by the SDK's
// request to create or update such an object.
func (op *Op) Accepts(field string) bool { return op.accepted()[strings.ToLower(field)] }

// acceptedFields finds the create and update calls by their names: ListVcns and GetVcn lead to CreateVcn.
func (op *Op) acceptedFields() map[string]bool {
	noun := strings.TrimPrefix(op.Name, "Get")
	if items, isList := op.Response.FieldByName("Items"); isList {
		noun = strings.TrimSuffix(items.Type.Elem().Name(), "Summary")
	} else if plural, isList := strings.CutPrefix(op.Name, "List"); isList {
		noun = strings.TrimSuffix(plural, "s")
	}
	accepted := map[string]bool{}
	for _, verb := range []string{"Create", "Launch", "Update"} {
		method, exists := op.client.MethodByName(verb + noun)
		if !exists {
			continue
		}
		// The receiver and the context come before the request.
		for part := range method.Type.In(2).Fields() {
			if part.Tag.Get("contributesTo") == "body" {
				addFields(accepted, part.Type)
			}
		}
	}
	return accepted
}

// addFields takes a body's fields, or for a polymorphic one, those that all its variants have.
func addFields(names map[string]bool, body reflect.Type) {
	switch body.Kind() {
	case reflect.Struct:
		for field := range body.Fields() {
			names[strings.ToLower(field.Name)] = true
		}
	case reflect.Interface:
		for getter := range body.Methods() {
			names[strings.ToLower(strings.TrimPrefix(getter.Name, "Get"))] = true
		}
	}
}
