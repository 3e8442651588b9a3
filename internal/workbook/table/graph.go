package table

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// graph holds the resources of one workbook while it is written or read.
type graph struct {
	schemas    schema.Source
	regions    []string
	homeRegion string
	variables  map[string]model.Variable
	// startsFolder says that there is no base, or only that of a blank template: every row is new.
	startsFolder bool

	nodes     []*Node
	byAddress map[model.Address]*Node
	byType    map[string][]*Node
	// homeRegionTypes lists the types that live in the home region.
	homeRegionTypes map[string]bool

	// These indexes are built when first needed.
	names  map[string]*nameIndex
	byID   map[string]*Node
	inputs *inputIndex
	shapes map[string]bool
	// plainPaths says for a compartment whether its path alone names it.
	plainPaths map[*Node]bool
	// referrers has, for each link, the resources by the address that they refer to.
	referrers map[link]map[model.Address][]*Node

	// unreadParents holds, for a compartment, the reading of its parent's cell.
	unreadParents map[*Node]func()
	// later holds what Ctx.Later put off.
	later    []func()
	settings map[string]string
	problems []Problem
	reported map[Problem]bool
	// hintsSought counts towards maxHints.
	hintsSought int
}

// link is a dotted path at which the resources of a type may refer to another.
type link struct{ resourceType, path string }

func newGraph(estate *model.Estate, schemas schema.Source, sheets []*Sheet) *graph {
	g := &graph{
		schemas:         schemas,
		startsFolder:    estate == nil || len(estate.Resources)+len(estate.Regions) == 0,
		variables:       map[string]model.Variable{},
		byAddress:       map[model.Address]*Node{},
		byType:          map[string][]*Node{},
		homeRegionTypes: map[string]bool{},
		settings:        map[string]string{},
		reported:        map[Problem]bool{},
	}
	g.dropIndexes()
	for _, sheet := range sheets {
		if sheet.Home {
			g.addHomeRegionTypes(sheet.Parts)
		}
		for _, setting := range sheet.Settings {
			g.settings[setting.Name] = setting.Default
		}
	}
	g.variables[model.TenancyInput] = model.Variable{
		Description: "OCID of the tenancy, which is also its root compartment",
		Kind:        "tenancy",
		Title:       rootName,
	}
	if estate == nil {
		return g
	}
	g.regions = slices.Clone(estate.Regions)
	g.homeRegion = estate.HomeRegion
	maps.Copy(g.variables, estate.Variables)
	for _, r := range estate.Resources {
		g.insert(&Node{Address: r.Address, Region: r.Region, Config: r.Config, base: r})
	}
	return g
}

func (g *graph) addHomeRegionTypes(parts []*Part) {
	for _, p := range parts {
		g.homeRegionTypes[p.Type] = true
		for _, t := range p.Also {
			g.homeRegionTypes[t] = true
		}
		g.addHomeRegionTypes(p.Parts)
	}
}

// dropIndexes drops the indexes, after names or links have changed.
func (g *graph) dropIndexes() {
	g.names = map[string]*nameIndex{}
	g.plainPaths = map[*Node]bool{}
	g.referrers = map[link]map[model.Address][]*Node{}
}

func (g *graph) insert(n *Node) *Node {
	n.graph = g
	if block := g.schemas(n.Address.Type); block != nil {
		n.field = block.AsField()
	}
	g.nodes = append(g.nodes, n)
	g.byAddress[n.Address] = n
	g.byType[n.Address.Type] = append(g.byType[n.Address.Type], n)
	return n
}

// create adds a resource under an address that no real one can have.
func (g *graph) create(resourceType, region string) *Node {
	addr := model.Address{Type: resourceType, Name: "new " + strconv.Itoa(len(g.nodes))}
	return g.insert(&Node{Address: addr, Region: region, Config: model.Object{}, isNew: true, hasRow: true})
}
