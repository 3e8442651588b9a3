package lang

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// VarFiles picks the files that Terraform loads by itself, in its order: a
// later one wins.
func VarFiles(sources map[string][]byte) []string {
	var named, auto []string
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		switch base := strings.TrimSuffix(path.Base(name), ".json"); {
		case base == "terraform.tfvars":
			named = append(named, name)
		case strings.HasSuffix(base, ".auto.tfvars"):
			auto = append(auto, name)
		}
	}
	return append(named, auto...)
}

// ParseVars parses the named tfvars files, and returns the last assignment to
// each variable. Outside JSON files, each Expr is an hclsyntax.Expression.
func ParseVars(names []string, sources map[string][]byte) (hcl.Attributes, error) {
	vars := hcl.Attributes{}
	for _, name := range names {
		body, err := parseVarFile(name, sources[name])
		if err != nil {
			return nil, err
		}
		attrs, diags := body.JustAttributes()
		if err := Error(diags); err != nil {
			return nil, err
		}
		maps.Copy(vars, attrs)
	}
	return vars, nil
}

func parseVarFile(name string, source []byte) (hcl.Body, error) {
	if path.Ext(name) != ".json" {
		file, err := ParseFile(name, source)
		if err != nil {
			return nil, err
		}
		return file.Body, nil
	}
	if err := CheckLimits(name, source); err != nil {
		return nil, err
	}
	file, diags := hcljson.Parse(source, name)
	return file.Body, Error(diags)
}

// VariableValue is the value of a declared variable when it is given a value,
// or cty.NilVal for none: defaults are filled in, the type is imposed, and a
// sensitive variable is marked. What Terraform would refuse is unknown.
func VariableValue(variable *hclsyntax.Block, given cty.Value) cty.Value {
	attrs := variable.Body.Attributes
	v := given
	if v == cty.NilVal || v.IsNull() && Constant(attrs["nullable"]).RawEquals(cty.False) {
		v = Constant(attrs["default"])
	}
	if attr := attrs["type"]; attr != nil {
		t, defaults, diags := typeexpr.TypeConstraintWithDefaults(attr.Expr)
		if defaults != nil && !v.IsNull() {
			v = defaults.Apply(v)
		}
		if !diags.HasErrors() {
			var err error
			v, err = convertVariable(v, t)
			if err != nil {
				v = cty.DynamicVal
			}
		}
	}
	if Constant(attrs["sensitive"]).RawEquals(cty.True) {
		return v.Mark(Sensitive)
	}
	return v
}

// convertVariable converts a large map one element at a time. Left to itself,
// cty compares the type of each element with that of every other.
func convertVariable(v cty.Value, t cty.Type) (cty.Value, error) {
	isPlainObject := v.Type().IsObjectType() && !v.IsMarked() && v.IsKnown() && !v.IsNull()
	if !t.IsMapType() || t.HasDynamicTypes() || !isPlainObject || v.LengthInt() == 0 {
		return convert.Convert(v, t)
	}
	elems := v.AsValueMap()
	for key, e := range elems {
		converted, err := convert.Convert(e, t.ElementType())
		if err != nil {
			return cty.NilVal, err
		}
		elems[key] = converted
	}
	if !cty.CanMapVal(elems) {
		return convert.Convert(v, t)
	}
	return cty.MapVal(elems), nil
}

// Constant is the value of an argument that refers to nothing. It is unknown
// for any other argument, and for a nil one.
func Constant(attr *hclsyntax.Attribute) cty.Value {
	if attr != nil {
		if v, diags := attr.Expr.Value(nil); !diags.HasErrors() {
			return v
		}
	}
	return cty.DynamicVal
}
