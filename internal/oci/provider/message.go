package provider

import (
	"iter"

	// Registers the protocol's messages, whose Go types are in an internal package.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// message gives access by field name to a message of plugin protocol 5.
type message struct{ protoreflect.Message }

// fields are a request's arguments: strings, bytes and packed values.
type fields map[protoreflect.Name]any

// packed is a value in Terraform's msgpack encoding.
type packed []byte

func newMessage(name string, args fields) message {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName("tfplugin5." + name))
	if err != nil {
		panic(err) // The names are constants in this package.
	}
	m := message{kind.New()}
	for field, v := range args {
		if bytes, ok := v.(packed); ok {
			v = newMessage("DynamicValue", fields{"msgpack": []byte(bytes)}).Message
		}
		m.Set(m.field(field), protoreflect.ValueOf(v))
	}
	return m
}

func (m message) field(name protoreflect.Name) protoreflect.FieldDescriptor {
	return m.Descriptor().Fields().ByName(name)
}

func (m message) get(name protoreflect.Name) protoreflect.Value { return m.Get(m.field(name)) }

func (m message) child(name protoreflect.Name) message { return message{m.get(name).Message()} }

func (m message) packed(name protoreflect.Name) packed { return m.child(name).get("msgpack").Bytes() }

func (m message) list(name protoreflect.Name) []message {
	list := m.get(name).List()
	out := make([]message, list.Len())
	for i := range out {
		out[i] = message{list.Get(i).Message()}
	}
	return out
}

func (m message) entries(name protoreflect.Name) iter.Seq2[string, message] {
	return func(yield func(string, message) bool) {
		m.get(name).Map().Range(func(k protoreflect.MapKey, v protoreflect.Value) bool {
			return yield(k.String(), message{v.Message()})
		})
	}
}
