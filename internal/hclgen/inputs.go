package hclgen

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/tfsync/tfsync/internal/model"
)

// inputsOf returns the estate's variables, and any that the code needs but the
// estate does not declare.
func inputsOf(e *model.Estate) map[string]model.Variable {
	inputs := usedInputs(e)
	for _, region := range regionsOf(e) {
		inputs[RegionInput(e, region)] = regionVariable(Alias(e, region), region)
	}
	maps.Copy(inputs, e.Variables)
	return inputs
}

func usedInputs(e *model.Estate) map[string]model.Variable {
	inputs := map[string]model.Variable{}
	for _, r := range e.Resources {
		model.Walk(r.Config, func(_ model.Path, leaf any) {
			if in, ok := leaf.(model.Input); ok {
				inputs[in.Name] = model.Variable{Value: in.Value}
			}
		})
	}
	return inputs
}

func regionVariable(alias, region string) model.Variable {
	description := "Region of the default provider."
	if alias != "" {
		description = "Region of the provider oci." + alias + "."
	}
	return model.Variable{Description: description, Kind: model.KindRegion, Value: region}
}

func inputNames(inputs map[string]model.Variable) []string {
	return slices.SortedFunc(maps.Keys(inputs), func(a, b string) int {
		return cmp.Compare(inputKey(a, inputs[a]), inputKey(b, inputs[b]))
	})
}

// inputKey puts the tenancy and the regions first, and keeps kinds together.
func inputKey(name string, v model.Variable) string {
	switch {
	case name == model.TenancyInput:
		return "0"
	case name == "region":
		return "1"
	case v.Kind == model.KindRegion:
		return "2 " + name
	}
	return "3" + v.Kind + " " + name
}

func inputText(name string, v model.Variable) string {
	var out lines
	if v.Description != "" {
		out.attr("description", model.Quote(v.Description))
	}
	out.attr("type", "string")
	return "variable " + model.Quote(name) + " " + out.braces()
}

// inputLine sets a variable, or leaves a line for the user to fill.
func inputLine(name string, v model.Variable) line {
	if v.Value == "" {
		return line{text: "# " + name + ` = ""`}
	}
	return line{name, model.Quote(v.Value)}
}

// inputLines declares the variables and gives them their values. Those without one come last, for the user to fill.
func inputLines(inputs map[string]model.Variable) (declared, values lines) {
	var set, unset lines
	kind := ""
	for _, name := range inputNames(inputs) {
		v := inputs[name]
		declared.paragraph(inputText(name, v))
		if v.Value == "" {
			unset.gap()
			unset.add(comment(cmp.Or(v.Description, "Set this before you plan.")))
			unset = append(unset, inputLine(name, v))
			continue
		}
		if v.Kind != kind {
			set.gap()
		}
		set = append(set, inputLine(name, v))
		kind = v.Kind
	}
	set.gap()
	return declared, append(set, unset...)
}

// uniqueName returns the name, with a number after it if it is taken.
func uniqueName(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	return free
}
