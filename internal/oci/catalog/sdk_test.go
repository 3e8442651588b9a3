package catalog

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tfsync/tfsync/internal/oci/client"
)

// sdkFields returns the JSON fields of the items in an operation's reply, or nil
// if the SDK's model is polymorphic.
func sdkFields(op *client.Op) map[string]reflect.Type {
	var body reflect.Type
	for f := range op.Response.Fields() {
		if f.Tag.Get("presentIn") == "body" {
			body = f.Type
		}
	}
	for _, wrapper := range []string{"Items", "Resources"} {
		if body.Kind() == reflect.Struct && op.Takes("Page") {
			if f, ok := body.FieldByName(wrapper); ok {
				body = f.Type
			}
		}
	}
	if body.Kind() == reflect.Slice {
		body = body.Elem()
	}
	if body.Kind() != reflect.Struct {
		return nil
	}
	fields := map[string]reflect.Type{}
	for f := range body.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		fields[name] = f.Type
	}
	return fields
}

// has reports whether a list's items can have a field. It is true where the SDK does not say.
func (l *List) has(field string) bool {
	for _, op := range []*client.Op{l.Op, l.Get.Op} {
		if op != nil && (sdkFields(op) == nil || sdkFields(op)[field] != nil) {
			return true
		}
	}
	return l.Op == nil || slices.ContainsFunc(l.Also, func(also *List) bool { return also.has(field) })
}

// wantFields checks the names in a template that is expanded for a list's items.
func wantFields(t *testing.T, l *List, template string) {
	t.Helper()
	for _, name := range placeholder.FindAllString(template, -1) {
		name, _, _ = strings.Cut(strings.Trim(name, "{=}"), ".")
		found := slices.Contains([]string{"tenancy", "region", "namespace", "compartmentId"}, name)
		for at := l; at != nil && !found; at = at.Under {
			if rest, isParents := strings.CutPrefix(name, "^"); isParents {
				name = rest
			} else {
				found = at.has(name)
			}
		}
		if !found {
			t.Errorf("no reply has the %s of %q", name, template)
		}
	}
}

// wantRequest checks a call's arguments, which are expanded for the items of from.
func wantRequest(t *testing.T, c Call, from *List, given ...string) {
	t.Helper()
	if c.Op == nil {
		return
	}
	for _, arg := range c.Args {
		field, template, _ := strings.Cut(arg, "=")
		given = append(given, field)
		if field != "Host" && !c.Op.Takes(field) {
			t.Errorf("%s takes no %s", c.Op.Name, field)
		}
		if from != nil {
			wantFields(t, from, template)
		}
	}
	for f := range c.Op.Request.Fields() {
		if f.Tag.Get("mandatory") == "true" && !slices.Contains(given, f.Name) {
			t.Errorf("%s needs %s", c.Op.Name, f.Name)
		}
	}
}

func wantList(t *testing.T, l *List) {
	t.Helper()
	for ; l != nil; l = l.Under {
		given := map[Per][]string{PerAD: {"AvailabilityDomain"}}[l.Per]
		if l.Per != 0 {
			given = append(given, "CompartmentId")
		}
		wantRequest(t, Call{Op: l.Op, Args: slices.Concat(l.Args, l.Subtree)}, l.Under, given...)
		wantRequest(t, l.Get, l)
		if l.By.Field != "" && (!l.has(l.By.Field) || !l.Under.has(l.By.ParentField)) {
			t.Errorf("no reply has %q", l.By)
		}
		for _, also := range l.Also {
			wantList(t, also)
		}
	}
}

// The simulator is built on the same beliefs as the catalog, so the SDK is the judge here.
func TestCatalogAgreesWithTheSDK(t *testing.T) {
	for _, typ := range New().Types {
		if typ.List == nil || typ.LongTail {
			continue
		}
		t.Run(typ.Name, func(t *testing.T) {
			wantList(t, typ.List)
			wantFields(t, typ.List, typ.ImportID+typ.Title+typ.Within)
			// With AlsoRead, they may be fields of what that fetches.
			for _, field := range typ.Volatile {
				if typ.AlsoRead == nil && !typ.List.has(field) {
					t.Errorf("no reply has the volatile %s", field)
				}
			}
		})
	}
}
