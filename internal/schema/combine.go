package schema

import "github.com/tfsync/tfsync/internal/model"

// Combine returns the schema by which to compare and edit code under any version
// of the provider: the installed one, with what only the embedded copy knows.
// An argument that the installed version no longer takes stays, as Dropped, so
// that it can be found in the code and removed. Embedded may be nil.
func Combine(installed, embedded *Block) *Block {
	if embedded == nil {
		embedded = &Block{}
	}
	combined := &Block{Version: installed.Version, Fields: map[string]*Field{}}
	for name, f := range installed.Fields {
		combined.Fields[name] = combineField(f, embedded.Fields[name])
	}
	for name, old := range embedded.Fields {
		if now := installed.Fields[name]; old.Settable() && (now == nil || !now.Settable()) {
			combined.Fields[name] = dropped(combineField(old, old))
		}
	}
	return combined
}

// combineField copies a field to its full depth.
func combineField(installed, embedded *Field) *Field {
	f := *installed
	if embedded == nil || embedded.Kind != installed.Kind {
		// Nothing says that it is safe to change, so no binding is made over a difference in it.
		embedded = &Field{ForceNew: installed.Settable(), Computed: installed.Computed}
	}
	f.ForceNew = embedded.ForceNew
	f.Default = embedded.Default
	f.Spelling = embedded.Spelling
	if f.IsBlock {
		f.Computed = embedded.Computed
	}
	if f.Elem != nil {
		f.Elem = combineField(f.Elem, embedded.Elem)
	}
	if f.Block != nil {
		f.Block = Combine(f.Block, embedded.Block)
	}
	return &f
}

func dropped(f *Field) *Field {
	return &Field{
		Kind: f.Kind, Elem: f.Elem, Block: f.Block, IsBlock: f.IsBlock, MaxItems: f.MaxItems, Sensitive: f.Sensitive,
		Optional: true, Deprecated: true, Dropped: true,
	}
}

// AddDropped adds to a block from Combine the arguments of an older configuration
// that came and went between the embedded version and the installed one.
func (b *Block) AddDropped(config model.Object) {
	for name, v := range config {
		if f := b.Fields[name]; f == nil || !f.Settable() {
			b.Fields[name] = dropped(fieldFor(v))
		}
		f := b.Fields[name]
		if list, _ := v.([]any); f.IsBlock && f.Elem != nil {
			for _, element := range list {
				inner, _ := element.(model.Object)
				f.Elem.Block.AddDropped(inner)
			}
		}
	}
}

// fieldFor guesses a field from a value, as closely as removing it needs.
func fieldFor(v any) *Field {
	switch v := v.(type) {
	case model.Object:
		return &Field{Kind: Map, Elem: &Field{Kind: String}}
	case []any:
		if len(v) == 0 {
			return &Field{Kind: List, Elem: &Field{Kind: String}}
		}
		if _, isBlock := v[0].(model.Object); isBlock {
			return &Field{Kind: List, IsBlock: true, Elem: (&Block{Fields: map[string]*Field{}}).AsField()}
		}
		return &Field{Kind: List, Elem: fieldFor(v[0])}
	case model.Number:
		return &Field{Kind: Number}
	case bool:
		return &Field{Kind: Bool}
	}
	return &Field{Kind: String}
}
