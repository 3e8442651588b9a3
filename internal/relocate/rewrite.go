package relocate

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/tf/lang"
	"github.com/tfsync/tfsync/internal/tf/splice"
)

// rewriter edits the source's text, so that it reaches the user's own blocks too.
type rewriter struct {
	*Draft
	module *lang.Module
	out    *splice.Set
	// secretVariables holds the variables that take the place of secrets which the user wrote out.
	secretVariables map[string]bool
}

// rewriteFiles takes out of the code all that ties it to the source.
func (d *Draft) rewriteFiles() error {
	if err := d.chooseFiles(); err != nil {
		return err
	}
	module, err := lang.ParseModule(d.files)
	if err != nil {
		return err
	}
	for name := range module.Variables {
		d.declared[name] = true
	}
	w := &rewriter{Draft: d, module: module, out: splice.New(d.files), secretVariables: map[string]bool{}}
	d.moveHome(module, w.out, d.editProviders(module, w.out))
	for _, name := range slices.Sorted(maps.Keys(module.Files)) {
		for _, block := range module.Files[name].Body.Blocks {
			w.rewriteBlock(block)
		}
	}
	if err := w.unsetUsersValues(); err != nil {
		return err
	}
	w.declare()
	for name, text := range w.out.Apply() {
		d.files[name] = text
		if name != hclgen.InputsFile && isEmptyFile(name, text) {
			delete(d.files, name)
		}
	}
	d.moveRegions()
	return d.setValues(d.interimValues())
}

// chooseFiles starts the copy's files from those that Terraform loads, without the secrets file.
func (d *Draft) chooseFiles() error {
	d.files = map[string][]byte{}
	loaded := lang.VarFiles(d.source.Files)
	for _, name := range slices.Sorted(maps.Keys(d.source.Files)) {
		switch {
		case name == hclgen.SecretsFile:
			d.listUsersSecrets(d.source.Files[name])
		case !lang.IsCode(name) && !slices.Contains(loaded, name):
			d.notes = append(d.notes, name+" is not copied, since Terraform does not load it by itself")
		case strings.HasSuffix(name, ".json"):
			return fmt.Errorf("%s is in JSON syntax, which copy cannot edit: move it out of the folder, and "+
				"bring it over yourself", name)
		default:
			d.files[name] = d.withCleanComments(name, d.source.Files[name])
		}
	}
	return nil
}

// withCleanComments takes the source's OCIDs and secrets out of a file's comments.
func (d *Draft) withCleanComments(name string, source []byte) []byte {
	if !bytes.Contains(source, []byte("ocid1.")) && bytes.Equal(d.withoutSecrets(source), source) {
		return source
	}
	var out []byte
	end := 0
	tokens, _ := hclsyntax.LexConfig(source, name, hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			out = append(out, source[end:token.Range.Start.Byte]...)
			out = append(out, d.withPlaceholders(d.withoutSecrets(token.Bytes))...)
			end = token.Range.End.Byte
		}
	}
	return append(out, source[end:]...)
}

// isEmptyFile reports whether a file has nothing left but comments and empty terraform blocks.
func isEmptyFile(name string, source []byte) bool {
	file, err := lang.ParseFile(name, source)
	return err == nil && len(file.Body.Attributes) == 0 &&
		!slices.ContainsFunc(file.Body.Blocks, func(b *hclsyntax.Block) bool {
			return b.Type != "terraform" || len(b.Body.Attributes)+len(b.Body.Blocks) > 0
		})
}

func (w *rewriter) rewriteBlock(block *hclsyntax.Block) {
	switch {
	case block.Type == "import" || block.Type == "moved" || block.Type == "removed":
		// They speak of the source's state.
		removeBlock(w.module, w.out, block)
	case block.Type == "terraform":
		for _, setting := range block.Body.Blocks {
			if setting.Type == "backend" || setting.Type == "cloud" {
				w.out.Body(block).Remove(setting.Range())
				w.notes = append(w.notes,
					"the backend is not copied: the state is local until you give the copy one of its own")
			}
		}
	case block.Type == "variable":
		w.rewriteVariable(block)
	case block.Type == "provider" && block.Labels[0] == "oci":
	case block.Type == "resource" && w.shared[model.Address{Type: block.Labels[0], Name: block.Labels[1]}]:
		// The whole block goes later.
	default:
		lang.EachArgument(block.Body, func(attr *hclsyntax.Attribute) { w.rewriteArgument(block, attr) })
	}
}

func (w *rewriter) rewriteArgument(block *hclsyntax.Block, attr *hclsyntax.Attribute) {
	if list, ok := attr.Expr.(*hclsyntax.TupleConsExpr); ok && attr == block.Body.Attributes["depends_on"] {
		w.dropSharedDependencies(block, list)
		return
	}
	if block.Type == "output" && attr.Name == "description" {
		w.usePlaceholders(attr)
		return
	}
	user := attr.Name
	if len(block.Labels) > 0 {
		user = block.Labels[len(block.Labels)-1]
	}
	// The schema tells the secrets of an OCI resource, and editResources moves those.
	isOCI := block.Type == "resource" && strings.HasPrefix(block.Labels[0], "oci_")
	eachSetting(attr.Name, attr.Expr, func(name, text string, at hcl.Range) {
		if variable := w.variableFor(name, text); variable != "" {
			w.out.Replace(at, "var."+variable)
		} else if isOCID(text) && w.isSourceOnly(text) {
			w.out.Replace(at, "var."+w.inputFor(text, user).Name)
		} else if !isOCI && w.isCredential(name, text) {
			w.out.Replace(at, "var."+w.newSecretVariable(name, at))
		}
	})
	eachNode(attr.Expr, func(node hclsyntax.Node) {
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			w.replaceReference(node)
		case *hclsyntax.LiteralValueExpr:
			w.interpolateOCIDs(node.SrcRange, user)
		}
	})
}

// variableFor names the variable whose value the user wrote out, or is "".
func (d *Draft) variableFor(setting, text string) string {
	name := d.byValue[text]
	switch kind := d.variables[name].Kind; kind {
	case model.KindAD, model.KindServiceLabel, model.KindDomainURL:
		return name
	case model.KindRegion, model.KindNamespace:
		// Something may merely be named after either.
		if strings.Contains(setting, kind) {
			return name
		}
	}
	return ""
}

func (w *rewriter) newSecretVariable(setting string, at hcl.Range) string {
	name := w.freeName(setting)
	w.declared[name] = true
	w.secretVariables[name] = true
	w.tasks = append(w.tasks,
		Task{Kind: Secret, Name: "var." + name, Why: "the original spells it out at " + lang.Location(at)})
	return name
}

func (w *rewriter) interpolateOCIDs(at hcl.Range, user string) {
	text := w.module.Text(at)
	for _, span := range model.OCIDPattern.FindAllStringIndex(text, -1) {
		if ocid := text[span[0]:span[1]]; w.isSourceOnly(ocid) {
			w.out.Replace(within(at, span[0], span[1]), "${var."+w.inputFor(ocid, user).Name+"}")
		}
	}
}

func (w *rewriter) usePlaceholders(attr *hclsyntax.Attribute) {
	at := attr.Expr.Range()
	text := w.module.Text(at)
	for _, span := range model.OCIDPattern.FindAllStringIndex(text, -1) {
		if w.isSourceOnly(text[span[0]:span[1]]) {
			w.out.Replace(within(at, span[0], span[1]), placeholder)
		}
	}
}

// replaceReference replaces a reference to a shared resource, which the copy's code does not have.
func (w *rewriter) replaceReference(node *hclsyntax.ScopeTraversalExpr) {
	addr, rest, ok := model.AddressOf(node.Traversal)
	if !ok || !w.shared[addr] || len(rest) != 1 {
		return
	}
	attr, _ := rest[0].(hcl.TraverseAttr)
	switch value := w.replacementFor(model.Ref{To: addr, Attr: attr.Name}).(type) {
	case string:
		w.out.Replace(node.SrcRange, model.Quote(value))
	case model.Input:
		w.out.Replace(node.SrcRange, "var."+value.Name)
	}
}

// dropSharedDependencies takes the shared resources out of a depends_on, which goes if that empties it.
func (w *rewriter) dropSharedDependencies(block *hclsyntax.Block, list *hclsyntax.TupleConsExpr) {
	shared := slices.DeleteFunc(slices.Clone(list.Exprs), func(element hclsyntax.Expression) bool {
		steps, _ := hcl.AbsTraversalForExpr(element)
		addr, _, ok := model.AddressOf(steps)
		return !ok || !w.shared[addr]
	})
	if len(shared) > 0 && len(shared) == len(list.Exprs) {
		w.out.Body(block).Remove(block.Body.Attributes["depends_on"].SrcRange, hclgen.DependsOnComment)
		return
	}
	for _, element := range shared {
		w.out.Tuple(list).Remove(element.Range())
	}
}

// declare adds the blocks of the new variables.
func (w *rewriter) declare() {
	for _, name := range slices.Sorted(maps.Keys(w.variables)) {
		if w.module.Variables[name] == nil {
			arguments := []string{"description = " + model.Quote(w.variables[name].Description), "type = string"}
			appendBlock(w.module, w.out, hclgen.VariablesFile, "variable "+model.Quote(name), arguments)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.secretVariables)) {
		arguments := []string{"type = string", "sensitive = true"}
		appendBlock(w.module, w.out, hclgen.VariablesFile, "variable "+model.Quote(name), arguments)
	}
}
