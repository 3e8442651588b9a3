package plan

import (
	"reflect"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
)

// Summary is all that an apply of a plan would do. It holds no values, and so no secrets.
type Summary struct {
	Changes []Change
	// Imports are the addresses that import blocks would fill.
	Imports []string
	Moves   []Move
	// Outputs are the names of the root outputs that would change, sorted.
	Outputs []string
}

// Change is a resource that an apply would create, update, replace, delete or forget.
type Change struct {
	Address string `json:"address"`
	Action  Action `json:"action"`
	// MarksOnly is set for an update of nothing but the state's sensitive marks,
	// on which the releases of Terraform differ. Applying it calls no API.
	MarksOnly bool `json:"marks_only,omitempty"`
}

// Move is an entry of the state that an apply would give another address.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Summarize lists what is pending, in the plan's order. Reading a data source
// changes nothing, and is left out.
func Summarize(p *tfjson.Plan) Summary {
	var s Summary
	for _, rc := range p.ResourceChanges {
		if action := ActionOf(rc); action != NoOp && action != Read {
			s.Changes = append(s.Changes, Change{Address: rc.Address, Action: action, MarksOnly: marksOnly(rc)})
		}
		if rc.Change != nil && rc.Change.Importing != nil {
			s.Imports = append(s.Imports, rc.Address)
		}
		if rc.PreviousAddress != "" && rc.PreviousAddress != rc.Address {
			s.Moves = append(s.Moves, Move{From: rc.PreviousAddress, To: rc.Address})
		}
	}
	for name, change := range p.OutputChanges {
		if change != nil && !change.Actions.NoOp() {
			s.Outputs = append(s.Outputs, name)
		}
	}
	slices.Sort(s.Outputs)
	return s
}

func marksOnly(rc *tfjson.ResourceChange) bool {
	return ActionOf(rc) == Update && rc.Change.Before != nil &&
		reflect.DeepEqual(rc.Change.Before, rc.Change.After) && !flagged(rc.Change.AfterUnknown)
}

// Empty reports whether Terraform would say "No changes".
func (s Summary) Empty() bool {
	return len(s.Changes)+len(s.Imports)+len(s.Moves)+len(s.Outputs) == 0
}

// Lines says what is pending, one thing a line: "update oci_core_vcn.hub".
func (s Summary) Lines() []string {
	var lines []string
	for _, change := range s.Changes {
		line := string(change.Action) + " " + change.Address
		if change.MarksOnly {
			line += " (only its sensitive marks in the state; no value changes)"
		}
		lines = append(lines, line)
	}
	for _, address := range s.Imports {
		lines = append(lines, "import "+address)
	}
	for _, move := range s.Moves {
		lines = append(lines, "move "+move.From+" to "+move.To)
	}
	for _, name := range s.Outputs {
		lines = append(lines, "change output."+name)
	}
	return lines
}
