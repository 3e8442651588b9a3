package datafile

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
)

// Restate makes a JSON document say a plain value. Whatever keeps its value keeps its
// text and its place, and new text is laid out like that around it.
func Restate(name string, source []byte, value any) ([]byte, error) {
	root, err := Parse(name, source, JSON)
	if err != nil {
		return nil, err
	}
	d := document{File: File{Name: name, Format: JSON, Source: source}}
	if first := firstIndent.FindSubmatch(source); first != nil {
		d.step = string(first[1])
	}
	at := root.Range()
	return slices.Concat(source[:at.Start.Byte], []byte(d.edited(root, value)), source[at.End.Byte:]), nil
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)\S`)

type document struct {
	File
	// step is one level of indentation, or "" in a document that has none.
	step string
}

func (d document) between(start, end int) string { return string(d.Source[start:end]) }

func plainOf(expr hcl.Expression) any {
	value, _ := expr.Value(nil) // it is a literal
	return lang.Plain(value, nil)
}

// edited returns the text of an expression that is to have a value.
func (d document) edited(expr hcl.Expression, value any) string {
	at := expr.Range()
	if reflect.DeepEqual(plainOf(expr), value) {
		return d.between(at.Start.Byte, at.End.Byte)
	}
	members, _ := hcl.ExprMap(expr)
	if object, isObject := value.(model.Object); isObject && len(members) > 0 && len(object) > 0 {
		return d.editedObject(at, members, object)
	}
	elements, _ := hcl.ExprList(expr)
	if list, isList := value.([]any); isList && len(elements) > 0 && len(list) > 0 {
		return d.editedList(at, elements, list)
	}
	return d.overLines(value, at)
}

func (d document) editedObject(at hcl.Range, members []hcl.KeyValuePair, object model.Object) string {
	var places []hcl.Range
	var items []string
	added := maps.Clone(object)
	for _, member := range members {
		places = append(places, hcl.RangeBetween(member.Key.Range(), member.Value.Range()))
		key, _ := plainOf(member.Key).(string)
		if value, stays := object[key]; stays {
			head := d.between(member.Key.Range().Start.Byte, member.Value.Range().Start.Byte)
			items = append(items, head+d.edited(member.Value, value))
		}
		delete(added, key)
	}
	last := members[len(members)-1]
	colon := d.between(last.Key.Range().End.Byte, last.Value.Range().Start.Byte)
	for _, key := range slices.Sorted(maps.Keys(added)) {
		value := d.beside(added[key], places[0])
		items = append(items, jsonText(key)+colon+value)
	}
	return d.joined(at, places, items)
}

// editedList keeps the elements that stay, and edits the others in turn into the new ones.
func (d document) editedList(at hcl.Range, elements []hcl.Expression, list []any) string {
	places := make([]hcl.Range, len(elements))
	items := make([]string, len(list))
	var changed []hcl.Expression
	for i, element := range elements {
		places[i] = element.Range()
		old := plainOf(element)
		stays := false
		for j, value := range list {
			if items[j] == "" && reflect.DeepEqual(old, value) {
				items[j] = d.edited(element, old)
				stays = true
				break
			}
		}
		if !stays {
			changed = append(changed, element)
		}
	}
	for j, value := range list {
		switch {
		case items[j] != "":
			continue
		case len(changed) > 0:
			items[j] = d.edited(changed[0], value)
			changed = changed[1:]
		default:
			items[j] = d.beside(value, places[0])
		}
	}
	return d.joined(at, places, items)
}

// joined puts items between the brackets and the separators of the old ones.
func (d document) joined(at hcl.Range, old []hcl.Range, items []string) string {
	opening := d.between(at.Start.Byte, old[0].Start.Byte)
	separator := "," + opening[1:]
	if separator == "," && d.step != "" {
		separator = ", "
	}
	var text strings.Builder
	text.WriteString(opening + items[0])
	for i := 1; i < len(items); i++ {
		if i < len(old) {
			separator = d.between(old[i-1].End.Byte, old[i].Start.Byte)
		}
		text.WriteString(separator + items[i])
	}
	return text.String() + d.between(old[len(old)-1].End.Byte, at.End.Byte)
}

// beside writes a new value over several lines if its neighbour has a line to itself, and else on one.
func (d document) beside(value any, neighbour hcl.Range) string {
	if d.startsLine(neighbour.Start.Byte) {
		return d.overLines(value, neighbour)
	}
	return jsonText(value)
}

// overLines writes a new value with the indentation of the line that a range starts on.
func (d document) overLines(value any, at hcl.Range) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if d.step != "" {
		encoder.SetIndent(d.margin(at.Start.Byte), d.step)
	}
	_ = encoder.Encode(value) // a plain value always encodes
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", lineEnding(d.Source))
}
