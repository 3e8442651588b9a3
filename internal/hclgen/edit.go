package hclgen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// Edited is the result of Edit.
type Edited struct {
	// Files holds the files that change, and the new ones.
	Files map[string][]byte
	// Refused lists where the code does not say what was wanted.
	Refused []Refusal
	// Code is the folder as it will be, read again.
	Code *Code
}

// Refusal is a change that only the user can make.
type Refusal struct {
	Address model.Address
	// Path is empty where the resource itself was to be removed.
	Path model.Path
	// Location is the "file:line" of what stands in the way.
	Location string
	Why      string
}

func (r Refusal) String() string {
	what := r.Address.String()
	if len(r.Path) > 0 {
		what += ": " + r.Path.String()
	}
	return fmt.Sprintf("%s: %s: %s", r.Location, what, r.Why)
}

// Edit changes the code so that it says what after does, and touches no more
// than it must. The moves are those that after has undergone, as Place gives
// them. A value that cannot be changed safely stays as it is and is reported,
// and a Handwritten resource stays whether or not after has it.
//
// A Secret with a value is stored in the secrets file; one without keeps what
// the file has.
func (c *Code) Edit(after *model.Estate, moves map[model.Address]model.Address) (*Edited, error) {
	// An edit is tried in rounds. A round that finds something which must stay protects
	// it, and the next starts afresh. There is only so much to protect, so this ends.
	protected := newProtections()
	for {
		ed := newEditor(c, moves, protected)
		edited, err := ed.run(after)
		if err != nil || !ed.mustRetry() {
			return edited, err
		}
	}
}

// protections is what earlier rounds found must stay as it is.
type protections struct {
	// symbols are the resources, variables, locals and providers that stay, as code refers to them.
	symbols map[string]bool
	// arguments are those that keep their old value.
	arguments map[model.Ref]bool
	refused   []Refusal
}

func newProtections() *protections {
	return &protections{symbols: map[string]bool{}, arguments: map[model.Ref]bool{}}
}

func (p *protections) count() int { return len(p.symbols) + len(p.arguments) }

func (p *protections) keepResource(r Refusal) {
	if symbol := reference(r.Address).String(); !p.symbols[symbol] {
		p.symbols[symbol] = true
		p.refused = append(p.refused, r)
	}
}

func (p *protections) keepValue(r Refusal) {
	if !p.arguments[r.argument()] {
		p.arguments[r.argument()] = true
		p.refused = append(p.refused, r)
	}
}

// argument is the top-level argument that holds the refused value.
func (r Refusal) argument() model.Ref { return model.Ref{To: r.Address, Attr: r.Path[:1].String()} }

// reference is an address as the steps of a reference.
func reference(addr model.Address) model.Path {
	if addr.Key == nil {
		return model.Path{addr.Type, addr.Name}
	}
	return model.Path{addr.Type, addr.Name, addr.Key}
}

// editor is one round of Edit.
type editor struct {
	*Code
	moves     map[model.Address]model.Address
	origin    map[model.Address]model.Address // the inverse of moves
	protected *protections
	// protectedAtStart is how many things were protected when the round began.
	protectedAtStart int
	out              *splice.Set
	writer           *writer
	// orderBefore is the depends_on that the code needed before the edit.
	orderBefore ordering

	// before is the code's resources at their new addresses.
	before map[model.Address]*model.Resource
	// want is the estate that the code is to hold, and wanted its resources.
	want   *model.Estate
	wanted map[model.Address]*model.Resource
	// changed holds the resources that are new, or whose values change.
	changed map[model.Address]bool
	inputs  map[string]model.Variable
	aliases map[string]string // by region

	refused []Refusal
	// dropped is what this round removes. Nothing may still refer to it.
	dropped   []dropped
	mentioned map[symbol][]mention
	// additions are written last, since each may go beside another.
	additions additions
}

// dropped is something that a round removes.
type dropped struct {
	// path is how code refers to it.
	path model.Path
	// resource is nil for a variable, a local, a data source or a provider.
	resource *model.Address
}

func newEditor(c *Code, moves map[model.Address]model.Address, protected *protections) *editor {
	ed := &editor{
		Code:             c,
		moves:            map[model.Address]model.Address{},
		origin:           map[model.Address]model.Address{},
		protected:        protected,
		protectedAtStart: protected.count(),
		out:              splice.New(c.files),
		changed:          map[model.Address]bool{},
		aliases:          map[string]string{},
	}
	for from, to := range moves {
		// Place also reports the new resources, which move from nowhere.
		if c.instances[from] != nil && from != to {
			ed.moves[from] = to
			ed.origin[to] = from
		}
	}
	return ed
}

// mustRetry reports whether the round has protected something more. That changes
// what the other edits have to do, so the round's result is of no use.
func (ed *editor) mustRetry() bool { return ed.protected.count() > ed.protectedAtStart }

// run makes one round of edits. Its result is nil if it stops early for a retry.
func (ed *editor) run(after *model.Estate) (*Edited, error) {
	secrets, err := ed.decide(after)
	if err != nil {
		return nil, err
	}
	ed.editProviders(after)
	if err := ed.editInputs(after); err != nil {
		return nil, err
	}
	if err := ed.editSecrets(secrets); err != nil {
		return nil, err
	}
	if err := ed.editResources(); err != nil {
		return nil, err
	}
	if ed.mustRetry() {
		return nil, nil
	}
	ed.editLookups()
	if err := ed.writeAdditions(); err != nil {
		return nil, err
	}
	ed.editMoves()
	return ed.result()
}

// result applies the edits, and reads the new code to check it.
func (ed *editor) result() (*Edited, error) {
	files, err := ed.editedFiles()
	if err != nil {
		return nil, err
	}
	edited := &Edited{Code: ed.Code, Files: files}
	if len(files) > 0 || len(ed.changed) > 0 {
		edited.Code, err = ed.reread(files)
		if err != nil || ed.mustRetry() {
			return nil, err
		}
	}
	edited.Refused = slices.Concat(ed.protected.refused, ed.refused)
	slices.SortStableFunc(edited.Refused, func(a, b Refusal) int {
		return cmp.Or(a.Address.Compare(b.Address), comparePaths(a.Path, b.Path))
	})
	return edited, nil
}

func (ed *editor) reread(changed map[string][]byte) (*Code, error) {
	files := ed.storedFiles()
	maps.Copy(files, changed)
	code, err := parse(files, ed.opts)
	if err != nil {
		return nil, unsafeEdit(err)
	}
	ed.keepMentioned(code.module)
	if ed.mustRetry() {
		// A dangling reference would fail the evaluation.
		return nil, nil
	}
	if err := code.evaluate(ed.want); err != nil {
		return nil, unsafeEdit(err)
	}
	isGone := func(addr model.Address) bool { return code.instances[addr] == nil }
	code.Handwritten = slices.DeleteFunc(slices.Clone(ed.Handwritten), isGone)
	return code, ed.verify(code)
}

func unsafeEdit(err error) error {
	return fmt.Errorf("the code was left as it is, because the edit would break it: %w", err)
}

// instanceBefore returns the code's instance of a wanted resource, or nil for a new one.
func (ed *editor) instanceBefore(addr model.Address) *instance {
	if from, moved := ed.origin[addr]; moved {
		return ed.instances[from]
	}
	if _, left := ed.moves[addr]; left {
		return nil
	}
	return ed.instances[addr]
}

// addressAfter returns the address that a resource of the code will have.
func (ed *editor) addressAfter(addr model.Address) model.Address { return cmp.Or(ed.moves[addr], addr) }

// file returns the top level of a file, which need not exist.
func (ed *editor) file(name string) *splice.List {
	// OpenTofu would never read an x.tf beside the user's x.tofu.
	if tofu := lang.TofuName(name); ed.module.Files[tofu] != nil {
		name = tofu
	}
	if file := ed.module.Files[name]; file != nil {
		return ed.out.File(name, file.Body)
	}
	if file := ed.varFiles[name]; file != nil {
		return ed.out.File(name, file.Body)
	}
	return ed.out.File(name, nil)
}

func (ed *editor) appendTo(name, text string) {
	ed.file(name).Append(splice.Item{Text: text, Paragraph: true})
}

func (ed *editor) removeBlock(block *hclsyntax.Block) {
	ed.file(block.TypeRange.Filename).Remove(block.Range())
}

// drop reports whether something that code can refer to may be removed, and if so notes that it goes.
func (ed *editor) drop(steps ...any) bool {
	if ed.protected.symbols[model.Path(steps).String()] {
		return false
	}
	ed.dropped = append(ed.dropped, dropped{path: steps})
	return true
}

func (ed *editor) mentionsOf(path model.Path) []mention {
	if ed.mentioned == nil {
		ed.mentioned = mentions(ed.module)
	}
	return ed.mentioned[symbolOf(path)]
}

// keepMentioned protects what the edited code still refers to, although the round removed it.
func (ed *editor) keepMentioned(edited *lang.Module) {
	if len(ed.dropped) == 0 {
		return
	}
	remaining := mentions(edited)
	for _, d := range ed.dropped {
		all := remaining[symbolOf(d.path)]
		i := slices.IndexFunc(all, func(m mention) bool { return m.path.HasPrefix(d.path) })
		switch {
		case i < 0:
			continue
		case d.resource == nil:
			ed.protected.symbols[d.path.String()] = true
		default:
			at := ed.locateBeforeEdit(all[i], d.path)
			ed.protected.keepResource(Refusal{Address: *d.resource, Location: at, Why: stillReferredTo})
		}
	}
}

// locateBeforeEdit finds a reference of the edited code in the files as they are, which the user will look at.
func (ed *editor) locateBeforeEdit(edited mention, to model.Path) string {
	for _, old := range ed.mentionsOf(to) {
		sameBlock := old.in.Type == edited.in.Type && slices.Equal(old.in.Labels, edited.in.Labels)
		if sameBlock && old.path.HasPrefix(to) {
			return lang.Location(old.SourceRange())
		}
	}
	return lang.Location(edited.SourceRange())
}

const stillReferredTo = "it stays in the code, because this still refers to it"
