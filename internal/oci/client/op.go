package client

import (
	"context"
	"fmt"
	"path"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/oracle/oci-go-sdk/v65/common"
)

// Args sets the fields of an SDK request by name. Text is converted to the
// field's type, and any other value is assigned. "Host" replaces the endpoint,
// for the services that have one per vault or domain.
type Args map[string]any

// Op is one read operation of the SDK.
type Op struct {
	// Name is the operation's name, such as "ListVcns".
	Name string
	// Service is the SDK package, which is also the provider's name for it.
	Service string

	// Request and Response are the SDK's structs.
	Request, Response reflect.Type

	client reflect.Type
	// accepted is worked out when it is first asked for.
	accepted func() map[string]bool
	connect  func(common.ConfigurationProvider) (any, error)
	send     func(ctx context.Context, client any, through common.HTTPRequestDispatcher, args Args) error
}

// NewOp describes an operation by its client's constructor and its method.
func NewOp[Client, Request, Response any](
	connect func(common.ConfigurationProvider) (Client, error),
	method func(Client, context.Context, Request) (Response, error),
) *Op {
	request := reflect.TypeFor[Request]()
	op := &Op{
		Name:     strings.TrimSuffix(request.Name(), "Request"),
		Service:  path.Base(request.PkgPath()),
		client:   reflect.TypeFor[Client](),
		Request:  request,
		Response: reflect.TypeFor[Response](),
		connect:  func(p common.ConfigurationProvider) (any, error) { return connect(p) },
	}
	op.send = func(ctx context.Context, shared any, through common.HTTPRequestDispatcher, args Args) error {
		// This copies the client, so the changes below apply to this call alone.
		client, _ := shared.(Client)
		base, _ := reflect.ValueOf(&client).Elem().FieldByName("BaseClient").Addr().Interface().(*common.BaseClient)
		base.HTTPClient = through
		// API.send does the retrying, since it also paces the other calls to the service.
		base.Configuration = common.CustomClientConfiguration{RetryPolicy: new(common.NoRetryPolicy())}
		var request Request
		fields := reflect.ValueOf(&request).Elem()
		for name, value := range args {
			if name == "Host" {
				base.Host = fmt.Sprint(value)
			} else if err := assign(fields.FieldByName(name), value); err != nil {
				return fmt.Errorf("argument %s: %w", name, err)
			}
		}
		_, err := method(client, ctx, request)
		return err
	}
	op.accepted = sync.OnceValue(op.acceptedFields)
	return op
}

// Takes reports whether the operation's request has a field.
func (op *Op) Takes(field string) bool {
	_, ok := op.Request.FieldByName(field)
	return ok
}

// lists reports whether the reply is a page of items. A Page field alone does
// not tell: some calls that get one object have it too.
func (op *Op) lists() bool {
	_, ok := op.Response.FieldByName("Items")
	return ok && op.Takes("Page")
}

func assign(field reflect.Value, v any) (err error) {
	if !field.IsValid() {
		return fmt.Errorf("the request has no such field")
	}
	text, ok := v.(string)
	if !ok {
		field.Set(reflect.ValueOf(v))
		return nil
	}
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	switch field.Kind() {
	case reflect.Slice:
		items := strings.Split(text, ",")
		field.Set(reflect.MakeSlice(field.Type(), len(items), len(items)))
		for i, item := range items {
			field.Index(i).SetString(item)
		}
	case reflect.Bool:
		field.SetBool(text == "true")
	case reflect.Int, reflect.Int64:
		var n int64
		n, err = strconv.ParseInt(text, 10, 64)
		field.SetInt(n)
	default:
		field.SetString(text)
	}
	return err
}
