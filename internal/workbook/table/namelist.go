package table

import (
	"slices"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
	"github.com/tfsync/tfsync/internal/secret"
)

// CompartmentList is the NameList of compartments.
const CompartmentList = "compartments"

// NameList declares the choices of the drop-downs in the columns whose Format names it.
type NameList struct {
	Name string
	// Always are choices in any workbook.
	Always []string
	// Types are those of the resources on the list, and Kind that of the variables on it, or "".
	Types []string
	Kind  string
	// Codec writes a reference as the columns do. Without one, a resource is its plain name.
	Codec *Codec
}

// Choices returns the sorted texts of each list.
func Choices(lists []NameList, sheets []*Sheet, estate *model.Estate, schemas schema.Source) [][]string {
	g := newGraph(estate, schemas, sheets)
	all := make([][]string, len(lists))
	for i, list := range lists {
		texts := slices.DeleteFunc(list.texts(g), func(text string) bool {
			return text == "" || secret.Redact(text) != text
		})
		slices.Sort(texts)
		all[i] = slices.Concat(list.Always, slices.Compact(texts))
	}
	return all
}

func (list NameList) texts(g *graph) (texts []string) {
	for _, resourceType := range list.Types {
		for _, n := range g.byType[resourceType] {
			c := &Ctx{Node: n}
			if list.Codec == nil {
				texts = append(texts, c.Show(n.Name()))
			} else {
				texts = append(texts, list.Codec.Text(c, n.Ref("id")))
			}
		}
	}
	for name, v := range g.variables {
		if v.Kind != list.Kind || v.Kind == "" || v.Title == "" {
			continue
		}
		c := &Ctx{Node: &Node{graph: g, Region: v.Region}}
		if list.Codec == nil {
			texts = append(texts, c.Show(v.Title))
		} else {
			texts = append(texts, list.Codec.Text(c, c.input(name)))
		}
	}
	return texts
}

// From gives a column the drop-down of a NameList.
func (col Column) From(list string) Column {
	col.List = list
	return col
}
