// Package table turns resources into rows and edited rows back into resources.
// A Sheet declares its columns once, for both directions.
//
// Reading starts from the estate that the workbook was written from, and calls
// a column's Set only where the cell no longer says what Get gives. So a column
// may show less than its value holds, and nothing is lost by it.
//
// # Terms
//
//   - The base is the estate that the workbook was written from. A workbook that starts a folder has none.
//   - A Node is a resource, or an element of a list in one, such as a route rule.
//   - A Part is one kind of node on a sheet, with its columns. A row may hold several: a VCN and its gateways.
//   - A Row is rendered from an estate. A line is read from the file, and is matched with a Row of the base or is new.
//   - An entry is a node in one part, with all the lines that it is on.
//   - The Ledger is a hidden sheet with a digest of each cell as it was written.
//
// # Reading
//
// Read renders the base (render.go), matches the file's lines with those rows
// (lines.go), finds or creates the nodes of each line (identify.go), and then
// sets the values of the new and edited cells (apply.go).
package table

import "github.com/tfsync/tfsync/internal/model"

// Headers that every sheet of resources has, first and last.
const (
	RegionHeader = "Region"
	IDHeader     = "tfsync ID"
)

// Sheet declares one worksheet.
type Sheet struct {
	Name    string
	Aliases []string // names in older workbooks
	Help    string
	// Home says that the resources live in the home region, and can be named
	// from any other.
	Home bool
	// Parts are the kinds of node that a row starts from. Their rows follow
	// one another.
	Parts []*Part
	// Order lists headers that stand side by side, where the first of them would.
	Order []string
	// FillDown lists columns in which a blank repeats the row above.
	FillDown []string
	// Prepare may rewrite a new row before it is read. Above is blank for the
	// first row.
	Prepare func(above, row Cells)
	// Settings makes this a sheet of properties and their default values, with
	// no resources. See Ctx.Setting.
	Settings []Setting
}

// Setting is a row of a sheet of settings.
type Setting struct{ Name, Default string }

// Part is one kind of node on a sheet: a resource, or an element of a list in
// its parent. Each child takes a row, on which its parent's cells repeat.
// Children of different parts sit side by side, unless the parts share a header.
type Part struct {
	// Noun names the node in messages, and is unique on the sheet.
	Noun string
	// Type is the resource type. Also lists others that the part shows, and
	// TypeOf then picks one for a new row.
	Type   string
	Also   []string
	TypeOf func(row Cells) string
	// Block is, in place of Type, the path of a list in the parent. An element
	// that is no object is seen as {"value": element}. Ordered says that moving
	// rows reorders the list.
	Block   string
	Ordered bool
	// View is for a Block whose value is not a list, such as a JSON text.
	View *View

	// Link is the path that refers to the parent, and LinkAttr the parent's
	// attribute, "id" unless set.
	Link, LinkAttr string
	// SharesLink says that Link may also hold what the parent has at that path.
	SharesLink bool
	// UsedBy puts the node on the rows of an earlier part that refers to it.
	// Only when none does has it a row of its own.
	UsedBy *Use
	// One says that a parent normally has at most one, so that it adds no row.
	One bool
	// Packed is a separator: all the children are listed in the first column's
	// cell. Further columns hold one line for each.
	Packed string
	// None is what the naming column says where there is no such child.
	None string
	// Continues leaves the part's cells blank on all its rows but the first.
	// Reading accepts that form for every part.
	Continues bool
	// Repeats puts the last of these children on its parent's further rows too,
	// where CD3 allows no blank.
	Repeats bool

	// Key lists the headers that tell one node from its siblings, the name
	// last. A row has the part if that last cell is filled; without a Key, if
	// any of its cells is. Present replaces that test.
	Key     []string
	Present func(row Cells) bool
	// SharedKey joins parts of several sheets that show the same resources under
	// the same Key.
	SharedKey string
	// Unique says that OCI refuses two siblings of one name.
	Unique bool
	// Shows picks the nodes that the part can show. Other resources go to
	// another part or to the generic sheet, and other elements stay in the code.
	Shows func(c *Ctx) bool
	// Arrange gives the order of the rows, where that of the addresses will not do.
	Arrange func(nodes []*Node) []*Node

	Columns []Column
	Family  *Family
	Parts   []*Part

	// The rest concerns new nodes only.

	// Fixed holds values by dotted path, set before any column.
	Fixed map[string]any
	// Inherit lists attributes taken from the parent when no column sets them.
	// A required compartment_id always is.
	Inherit []string
	// Outside returns the value that stands for the node, if the row names
	// something that must not be created, such as an OCID.
	Outside func(c *Ctx) any
	// Derive runs once keys and links are set and before other references are
	// read, so it may add the resources that those name. Finish runs after them.
	Derive, Finish func(c *Ctx)
}

// View shows a value as a list, such as the names inside a JSON text. Its
// elements are seen as {"value": element}.
type View struct {
	Get func(parent *Node) []any
	Set func(parent *Node, list []any)
}

// Use says that Part's value at Path refers to Attr, "id" unless set.
type Use struct{ Part, Path, Attr string }

// Family is a set of columns that depends on the data, such as one for each agent plugin.
type Family struct {
	Prefix string
	// Always lists the names that get a column even when no resource has them.
	Always []string
	// Seen returns the names that one resource needs a column for.
	Seen   func(config model.Object) []string
	Column func(name string) Column
}

// Stage orders the reading of columns.
type Stage int

// The stages.
const (
	// Plain columns need no other resource.
	Plain Stage = iota
	// Placing columns name compartments.
	Placing
	// keyed is the stage of Linking columns that are in their part's Key.
	keyed
	// Linking columns name other resources.
	Linking
	// Last columns change other resources, once those are whole.
	Last
)

// Column binds a header to a part's configuration.
type Column struct {
	Header string
	// Aliases are the column's headers in older workbooks.
	Aliases []string
	// Path is the dotted path of the value, where there is just one.
	Path string
	// Get returns the cell's text, escaped. Without Get, the cell is left as it is.
	Get func(c *Ctx) string
	// Set is called for an edited cell, and for each column of a new node,
	// blank or not.
	Set   func(c *Ctx, text string) error
	Stage Stage
	Format
	Doc       string
	Mandatory bool
	// Default is what a blank cell of a new row says.
	Default string
	// Trailing moves the column to the end of the sheet.
	Trailing bool
	// Optional columns are used where a workbook has them, and are added to none.
	Optional bool
}

// Format describes what a cell holds.
type Format struct {
	Syntax  string   // for the column reference
	Choices []string // for the drop-down list
	List    string   // the NameList of the drop-down, in place of Choices
	Number  bool     // written as a true number
	// Free marks free text, in which a cell that the editor took for a number,
	// date or boolean means what it displays.
	Free bool
	// Secret keeps the cell out of the ledger and out of messages.
	Secret bool
}

// Col binds a header to the value at a dotted path.
func Col(header, path string, codec Codec) Column {
	at := model.P(path)
	return Column{
		Header:   header,
		Path:     path,
		Stage:    codec.Stage,
		Format:   codec.Format,
		Trailing: codec.trailing,
		Get: func(c *Ctx) string {
			v := at.Get(c.Config)
			if !codec.Secret && c.sensitive(at) && !model.IsEmpty(v) {
				return c.InCode()
			}
			return codec.Text(c, v)
		},
		Set: func(c *Ctx, text string) error { return c.Read(path, codec, text) },
	}
}

// Must makes the cell mandatory.
func (col Column) Must() Column {
	col.Mandatory = true
	return col
}

// Or gives the text that a blank cell of a new row stands for.
func (col Column) Or(text string) Column {
	col.Default = text
	return col
}

// OrCell makes a blank cell of a new row say what another cell does.
func (col Column) OrCell(header string) Column {
	set := col.Set
	col.Set = func(c *Ctx, text string) error {
		if text == "" && c.IsNew() {
			text = c.Cell(header)
		}
		return set(c, text)
	}
	return col.Note("Blank means the same as `" + header + "`.")
}

// Formerly adds headers from older workbooks.
func (col Column) Formerly(headers ...string) Column {
	col.Aliases = headers
	return col
}

// Note adds to the column's description.
func (col Column) Note(doc string) Column {
	if col.Doc != "" {
		doc = col.Doc + " " + doc
	}
	col.Doc = doc
	return col
}

// Unlisted makes the column Optional. It suits older and rarely used headers.
func (col Column) Unlisted() Column {
	col.Optional = true
	return col
}

// NewRowOnly is a column that holds no value of its own. Another column or a hook
// reads it through Ctx.Cell when the row is new.
func NewRowOnly(header, doc string) Column {
	return Column{
		Header: header,
		Doc:    doc,
		Get:    func(*Ctx) string { return "" },
		Set: func(c *Ctx, text string) error {
			if text != "" && !c.IsNew() {
				c.Warn("this column only counts in a new row", "make the change in another column, or in the code")
			}
			return nil
		},
	}
}

// Unsupported is a column of CD3's that tfsync cannot turn into code.
func Unsupported(header, fix string) Column {
	return Column{
		Header: header,
		Doc:    "Not read: " + fix + ".",
		Set: func(c *Ctx, text string) error {
			if text != "" {
				c.Warn("tfsync writes no code for "+header, fix)
			}
			return nil
		},
	}
}

// Cells is one row's text by header.
type Cells struct {
	layout *Layout
	text   []string
}

// Cell returns the escaped text under a header.
func (r Cells) Cell(header string) string {
	if r.layout == nil {
		return ""
	}
	if i, ok := r.layout.byHeader[header]; ok {
		return r.text[i]
	}
	return ""
}

// SetCell changes the text under a header that the sheet declares.
func (r Cells) SetCell(header, text string) {
	if i, ok := r.layout.byHeader[header]; ok {
		r.text[i] = text
	}
}
