package provider

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Values go between plain trees and msgpack directly. By way of cty, hashing
// every set element would cost more than the provider's own work.

// Unknown stands in a planned state for "known after apply".
type Unknown struct{}

// encode packs a state or a configuration, with null for what it leaves out.
func encode(block *schema.Block, v model.Object) packed {
	// Packing cannot fail: toWire yields only maps, slices and scalars.
	out, _ := msgpack.Marshal(toWire(block.AsField(), v))
	return out
}

// toWire gives a value the exact shape of its schema, on which the provider insists.
func toWire(f *schema.Field, v any) any {
	switch v := v.(type) {
	case model.Object:
		if v == nil {
			return nil
		}
		out := make(model.Object, len(v))
		if f.Kind == schema.Object {
			for name, field := range f.Block.Fields {
				out[name] = toWire(field, v[name])
			}
			return out
		}
		for key, e := range v {
			out[key] = toWire(f.Elem, e)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, e := range v {
			out[i] = toWire(f.Elem, e)
		}
		return out
	case model.Number:
		// Terraform's encoding takes any number as its digits.
		return string(v)
	case string:
		// Terraform converts what users write to the argument's type.
		if f.Is(schema.Bool) {
			return v == "true"
		}
	case bool:
		if f.Is(schema.String) {
			return strconv.FormatBool(v)
		}
	case nil:
		if isBlockList(f) {
			return []any{}
		}
	}
	return v
}

// isBlockList reports whether a field is a list or a set of blocks, which is never null.
func isBlockList(f *schema.Field) bool { return f != nil && f.IsBlock && f.Kind != schema.Object }

// decode unpacks a state. It is nil for a resource that does not exist.
func decode(block *schema.Block, from packed) (model.Object, error) {
	if len(from) == 0 {
		return nil, nil
	}
	v, err := unpack(msgpack.NewDecoder(bytes.NewReader(from)), block.AsField())
	if err != nil {
		return nil, fmt.Errorf("decoding the provider's reply: %w", err)
	}
	state, _ := v.(model.Object)
	return state, nil
}

func unpack(d *msgpack.Decoder, f *schema.Field) (any, error) {
	code, err := d.PeekCode()
	switch {
	case err != nil:
		return nil, err
	case code == msgpcode.Nil && isBlockList(f):
		// The provider may send null for "no blocks", which Terraform stores as an empty list.
		return []any{}, d.Skip()
	case code == msgpcode.Nil:
		return nil, d.Skip()
	case msgpcode.IsExt(code):
		return Unknown{}, d.Skip()
	case f == nil:
		// The schema does not have it.
		return nil, d.Skip()
	}
	switch f.Kind {
	case schema.Object, schema.Map:
		return unpackObject(d, f)
	case schema.List, schema.Set:
		return unpackList(d, f)
	case schema.Number:
		return unpackNumber(d)
	}
	return d.DecodeInterfaceLoose()
}

// unpackNumber takes an integer, a float, or the digits of a number that fits neither.
func unpackNumber(d *msgpack.Decoder) (model.Number, error) {
	v, err := d.DecodeInterfaceLoose()
	if float, isFloat := v.(float64); isFloat {
		return model.Number(strconv.FormatFloat(float, 'f', -1, 64)), err
	}
	return model.Number(fmt.Sprint(v)), err
}

func unpackList(d *msgpack.Decoder, f *schema.Field) ([]any, error) {
	n, err := d.DecodeArrayLen()
	if err != nil {
		return nil, err
	}
	out := make([]any, n)
	for i := range out {
		out[i], err = unpack(d, f.Elem)
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func unpackObject(d *msgpack.Decoder, f *schema.Field) (model.Object, error) {
	n, err := d.DecodeMapLen()
	if err != nil {
		return nil, err
	}
	out := make(model.Object, n)
	for range n {
		key, err := d.DecodeString()
		if err != nil {
			return nil, err
		}
		out[key], err = unpack(d, f.Step(key))
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}
