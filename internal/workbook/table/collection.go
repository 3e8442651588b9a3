package table

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// List is a list with a separator: "," or "\n". An item that still has its old
// text keeps its old value.
func List(sep string, item Codec) Codec {
	show := func(c *Ctx, v any) []string {
		list, _ := v.([]any)
		texts := make([]string, len(list))
		for i, e := range list {
			texts[i] = cmp.Or(item.Text(c, e), cell.Empty)
		}
		return texts
	}
	syntax := "one a line"
	if sep != "\n" {
		syntax = "several separated by `" + sep + "`"
	}
	return Codec{
		Stage:  item.Stage,
		Format: Format{Syntax: item.Syntax + "; " + syntax, List: item.List},
		Show: func(c *Ctx, v any) string {
			if _, ok := v.([]any); !ok {
				return c.InCode()
			}
			return strings.Join(show(c.Inside(sep), v), sep)
		},
		Parse: func(c *Ctx, text string, old any) (any, error) {
			c = c.Inside(sep)
			olds, _ := old.([]any)
			oldTexts := show(c, old)
			texts := cell.Split(text, sep)
			list := make([]any, 0, len(texts))
			for i, from := range pairItems(oldTexts, texts) {
				var v any
				if from >= 0 {
					v = olds[from]
				}
				if from < 0 || oldTexts[from] != texts[i] {
					var err error
					// Each bad item is reported, not just the first.
					if v, err = item.Parse(c, texts[i], v); err != nil {
						c.Fail(err)
						continue
					}
				}
				list = append(list, v)
			}
			return list, nil
		},
	}
}

// pairItems returns, for each new text of a list, the index of the old one that it
// continues, or -1. Equal texts pair first. If as many old as new are left, they
// are edits; where the list has grown, an old text continues in the one most like it.
func pairItems(old, texts []string) []int {
	free := map[string][]int{}
	for i, text := range old {
		free[text] = append(free[text], i)
	}
	from := slices.Repeat([]int{-1}, len(texts))
	var unpaired []int
	for i, text := range texts {
		if len(free[text]) == 0 {
			unpaired = append(unpaired, i)
			continue
		}
		from[i] = free[text][0]
		free[text] = free[text][1:]
	}
	oldLeft := slices.Concat(slices.Collect(maps.Values(free))...)
	slices.Sort(oldLeft)
	switch {
	case len(oldLeft) == len(unpaired):
		for k, was := range oldLeft {
			from[unpaired[k]] = was
		}
	case len(oldLeft) < len(unpaired) && len(unpaired) <= maxCandidates:
		for _, was := range oldLeft {
			var candidates []string
			for _, i := range unpaired {
				candidates = append(candidates, texts[i])
			}
			nearest, _ := cell.Nearest(old[was], candidates)
			if k := slices.Index(candidates, nearest); k >= 0 {
				from[unpaired[k]] = was
				unpaired = slices.Delete(unpaired, k, k+1)
			}
		}
	}
	return from
}

// Field is one field of a Record: its dotted path in the record's object.
type Field struct {
	Path     string
	Codec    Codec
	optional bool
	fixed    any
}

// F is a field that must be given.
func F(path string, codec Codec) Field { return Field{Path: path, Codec: codec} }

// Opt is a field that may be blank.
func Opt(path string, codec Codec) Field { return Field{Path: path, Codec: codec, optional: true} }

// Const is a value that each new record gets. It takes no place in the text.
func Const(path string, v any) Field { return Field{Path: path, fixed: v} }

// Record is an object written as fields with a separator, such as "name::30::DAYS".
// The last field may hold the separator. Bind it to an element, "shape_config.0",
// or put it in a List.
func Record(sep string, all ...Field) Codec {
	fields := slices.DeleteFunc(slices.Clone(all), func(f Field) bool { return f.fixed != nil })
	var names []string
	var stage Stage
	for _, f := range fields {
		names = append(names, f.Path[strings.LastIndex(f.Path, ".")+1:])
		stage = max(stage, f.Codec.Stage)
	}
	syntax := strings.Join(names, sep)
	within := func(c *Ctx, i int) *Ctx {
		if i == len(fields)-1 {
			return c
		}
		return c.Inside(sep)
	}
	return Codec{
		Stage:  stage,
		Format: Format{Syntax: "`" + syntax + "`"},
		Show: func(c *Ctx, v any) string {
			texts := make([]string, len(fields))
			for i, f := range fields {
				texts[i] = f.Codec.Text(within(c, i), model.Get(v, f.Path))
			}
			for len(texts) > 0 && texts[len(texts)-1] == "" {
				texts = texts[:len(texts)-1]
			}
			return strings.Join(texts, sep)
		},
		Parse: func(c *Ctx, text string, old any) (any, error) {
			out, _ := old.(model.Object)
			for _, f := range all {
				if f.fixed != nil && old == nil {
					out = put(out, model.P(f.Path), f.fixed)
				}
			}
			for i, part := range cell.Fields(text, sep, len(fields)) {
				f := fields[i]
				was := model.Get(old, fields[i].Path)
				if part == "" && !f.optional {
					return nil, Bad(quote(text)+" lacks its "+names[i], "write "+syntax)
				}
				if part == f.Codec.Text(within(c, i), was) {
					continue
				}
				v, err := f.Codec.Value(within(c, i), part, was)
				if err != nil {
					return nil, err
				}
				out = put(out, model.P(f.Path), v)
			}
			return out, nil
		},
	}
}

// FreeformTags is a map written key=value;key=value.
func FreeformTags() Codec { return tags("key=value", func(string) bool { return true }) }

// DefinedTags is a map written Namespace.Key=value;Namespace.Key=value.
func DefinedTags() Codec {
	return tags("Namespace.Key=value", func(key string) bool {
		namespace, name, _ := strings.Cut(key, ".")
		return namespace != "" && name != "" && !strings.Contains(name, ".")
	})
}

func tags(form string, validKey func(string) bool) Codec {
	return Codec{
		trailing: true,
		Format:   Format{Syntax: "`" + form + "`; several separated by `;`"},
		Show: func(c *Ctx, v any) string {
			tags, ok := v.(model.Object)
			if !ok {
				return c.InCode()
			}
			c = c.Inside(";", "=")
			var items []string
			for _, key := range slices.Sorted(maps.Keys(tags)) {
				items = append(items, c.Show(key)+"="+c.Show(tags[key]))
			}
			return strings.Join(items, ";")
		},
		Parse: func(c *Ctx, text string, old any) (any, error) {
			tags := model.Object{}
			inner := c.Inside(";", "=")
			olds, _ := old.(model.Object)
			for _, item := range cell.Split(text, ";") {
				parts := cell.Fields(item, "=", 2)
				key := cell.Unescape(parts[0])
				value, err := parseText(inner, parts[1], olds[key])
				warnOfSecondTag(c, parts[0], parts[1])
				switch {
				case !strings.Contains(item, "=") || key == "" || !validKey(key):
					c.Fail(Bad(quote(item)+" is not a tag",
						"write "+form+`, with ; between tags and \u{3b} for a ; inside one`))
				case tags[key] != nil:
					c.Fail(Bad("the tag "+quote(key)+" is given twice", "keep one of them"))
				case err != nil:
					c.Fail(err)
				case olds[key] != nil || !isSetByOCI(key):
					tags[key] = value
				}
			}
			return tags, nil
		},
	}
}

// isSetByOCI reports whether OCI adds a tag by itself. The provider is told to ignore those.
func isSetByOCI(key string) bool {
	return strings.EqualFold(key, "Oracle-Tags.CreatedBy") || strings.EqualFold(key, "Oracle-Tags.CreatedOn")
}

// secondTag finds the start of another tag in a value. A value that tfsync wrote has its = escaped.
var secondTag = regexp.MustCompile(`[,|\s]\s*[\pL\d_.-]+\s*=`)

// warnOfSecondTag takes the escaped key and value of what was read as one tag.
func warnOfSecondTag(c *Ctx, key, value string) {
	// The value may be a secret, and so is not quoted.
	if secondTag.MatchString(value) {
		c.Warn("this reads as one tag, "+quote(key)+", with all the rest as its value",
			`put ; between tags, or write \u{3d} for an = inside a value`)
	}
}

// Tags returns the two tag columns of the block at a dotted path, "" for the
// node itself, with a word such as "VNIC" before their headers.
func Tags(prefix, block string) []Column {
	prefix = strings.TrimPrefix(prefix+" ", " ")
	block = strings.TrimPrefix(block+".", ".")
	return []Column{
		Col(prefix+"Defined Tags", block+"defined_tags", DefinedTags()),
		Col(prefix+"Freeform Tags", block+"freeform_tags", FreeformTags()),
	}
}

// Tagged returns the columns followed by Tags(prefix, "").
func Tagged(prefix string, columns ...Column) []Column { return append(columns, Tags(prefix, "")...) }
