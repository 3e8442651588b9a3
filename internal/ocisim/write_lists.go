package ocisim

import (
	"reflect"
	"slices"
	"strings"
)

// batches are the three actions by which a parent adds, updates and removes
// several children at once, such as an NSG's rules.
type batches struct {
	// child is the children's model. Their own row says how one is built.
	child any
	// name follows Add, Update and Remove in the operations' names, and verb does so in their paths.
	name, verb string
	// list is the body's field for the children, and ids that for the IDs to remove.
	list, ids string
	// wrapped means that a reply has the children under the list's name.
	wrapped             bool
	add, update, remove any
}

func (b batches) operations() []operation {
	op := func(verb string, body any, run hook) operation {
		route := "POST /{key}/actions/" + lowerFirst(verb) + b.verb
		return operation{name: verb + b.name, route: route, body: forms{body}, run: run}
	}
	return []operation{
		op("Add", b.add, b.addAll), op("Update", b.update, b.updateAll), op("Remove", b.remove, b.removeAll),
	}
}

func lowerFirst(word string) string { return strings.ToLower(word[:1]) + word[1:] }

// each returns a write for each child in the body.
func (b batches) each(w *write) (children []*write) {
	for _, item := range field(w.form, b.list).Seq2() {
		children = append(children, w.with(b.child, item.Addr().Interface()))
	}
	return children
}

func (b batches) reply(w *write, children []*write) {
	models := []any{}
	for _, child := range children {
		models = append(models, child.model)
	}
	w.result = models
	if b.wrapped {
		w.result = tree{b.list: models}
	}
}

func (b batches) addAll(w *write) error {
	children := b.each(w)
	for _, child := range children {
		if err := child.draft(); err != nil {
			return err
		}
	}
	for _, child := range children {
		child.store()
	}
	b.reply(w, children)
	return nil
}

func (b batches) find(w *write, id string) (*Object, error) {
	found := w.live(w.sim.kinds[reflect.TypeOf(b.child)], w.object, map[string]string{"id": id})
	if len(found) == 0 {
		return nil, absent("%s %q has nothing with the ID %s", w.kind.Name, w.name(), id)
	}
	return found[0], nil
}

func (b batches) updateAll(w *write) error {
	children := b.each(w)
	for _, child := range children {
		var err error
		child.object, err = b.find(w, child.body.text("id"))
		if err != nil {
			return err
		}
		if err := child.update(); err != nil {
			return err
		}
	}
	b.reply(w, children)
	return nil
}

func (b batches) removeAll(w *write) error {
	for _, id := range field(w.form, b.ids).Interface().([]string) {
		child, err := b.find(w, id)
		if err != nil {
			return err
		}
		w.remove(child)
	}
	return nil
}

// listEditor is an action on a list of strings. The body's field out names an
// item to take out, and its field in one to put in; either may be "".
func listEditor(name, verb string, body any, list, out, in string) operation {
	return operation{name: name, route: "POST /{key}/actions/" + verb, body: forms{body}, run: func(w *write) error {
		items, _ := treeOf(w.model)[list].([]any)
		at := len(items)
		if out != "" {
			at = slices.Index(items, w.body[out])
			if at < 0 {
				return invalid("%s has no %v", list, w.body[out])
			}
			items = slices.Delete(items, at, at+1)
		}
		if in != "" {
			items = slices.Insert(items, at, w.body[in])
		}
		return w.change(tree{list: items})
	}}
}
