package generated

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// sdkDir finds the SDK that this module builds with.
func sdkDir() (string, error) {
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/oracle/oci-go-sdk/v65").Output()
	if err != nil {
		return "", fmt.Errorf("finding the source of the OCI SDK with `go list`: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

// sdkPackage is the source of one service's models. It parses a file when a type in it is first needed.
type sdkPackage struct {
	name string
	// files are by the letters of their names, which are those of their main types.
	files func() map[string]func() map[string]*sdkType
}

// sdkType is a struct, an enumeration or an interface of the SDK.
type sdkType struct {
	fields []sdkField
	values []string
	// variants are an interface's structs, by the value of the JSON field discriminator.
	variants      map[string]string
	discriminator string
}

type sdkField struct {
	typ ast.Expr
	tag reflect.StructTag
}

func (f sdkField) jsonName() string {
	name, _, _ := strings.Cut(f.tag.Get("json"), ",")
	return name
}

func newSDKPackage(dir string) *sdkPackage {
	return &sdkPackage{name: filepath.Base(dir), files: sync.OnceValue(func() map[string]func() map[string]*sdkType {
		files := map[string]func() map[string]*sdkType{}
		names, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		for _, name := range names {
			stem := strings.TrimSuffix(filepath.Base(name), ".go")
			stem = strings.TrimSuffix(stem, "_request_response")
			// Go would take a file that ends in "_test" for a test.
			stem = strings.Replace(stem, "_test_model", "_test", 1)
			files[letters(stem)] = sync.OnceValue(func() map[string]*sdkType { return parseTypes(name) })
		}
		return files
	})}
}

func letters(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// find returns a type, or nil. An enumeration is in the file of the struct whose name its own starts with.
func (p *sdkPackage) find(name string) *sdkType {
	for stem := letters(name); stem != ""; stem = stem[:len(stem)-1] {
		if file := p.files()[stem]; file != nil && file()[name] != nil {
			return file()[name]
		}
	}
	return nil
}

func parseTypes(path string) map[string]*sdkType {
	text, err := os.ReadFile(path)
	if err != nil {
		panic(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
	if err != nil {
		panic(err)
	}
	types := map[string]*sdkType{}
	var polymorphic *sdkType
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TypeSpec:
			types[node.Name.Name] = &sdkType{fields: fieldsOf(node.Type)}
			if _, isInterface := node.Type.(*ast.InterfaceType); isInterface {
				polymorphic = types[node.Name.Name]
			}
		case *ast.ValueSpec:
			if enum, isNamed := node.Type.(*ast.Ident); isNamed && len(node.Values) == 1 && types[enum.Name] != nil {
				types[enum.Name].values = append(types[enum.Name].values, unquote(node.Values[0]))
			}
		case *ast.FuncDecl:
			if node.Name.Name == "UnmarshalPolymorphicJSON" {
				polymorphic.readVariants(node, file)
			}
			return false
		}
		return true
	})
	return types
}

func fieldsOf(typ ast.Expr) (fields []sdkField) {
	if body, isStruct := typ.(*ast.StructType); isStruct {
		for _, field := range body.Fields.List {
			if field.Tag != nil {
				fields = append(fields, sdkField{typ: field.Type, tag: reflect.StructTag(unquote(field.Tag))})
			}
		}
	}
	return fields
}

// readVariants reads the switch by which the SDK picks a struct for a reply.
func (t *sdkType) readVariants(unmarshal *ast.FuncDecl, file *ast.File) {
	t.variants = map[string]string{}
	var value string
	ast.Inspect(unmarshal, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SwitchStmt:
			t.discriminator = jsonNameIn(file, node.Tag.(*ast.SelectorExpr).Sel.Name)
		case *ast.CaseClause:
			if len(node.List) > 0 {
				value = unquote(node.List[0])
			}
		case *ast.CompositeLit:
			t.variants[value] = node.Type.(*ast.Ident).Name
		}
		return true
	})
}

func jsonNameIn(file *ast.File, goName string) (name string) {
	ast.Inspect(file, func(node ast.Node) bool {
		if field, ok := node.(*ast.Field); ok && field.Tag != nil && field.Names[0].Name == goName {
			name = sdkField{tag: reflect.StructTag(unquote(field.Tag))}.jsonName()
		}
		return name == ""
	})
	return name
}

func unquote(expr ast.Expr) string {
	literal, ok := expr.(*ast.BasicLit)
	if !ok {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value)
	return text
}
