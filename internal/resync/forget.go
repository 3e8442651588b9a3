package resync

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/project"
)

// Forget takes resources out of the code, the workbook, the lock file and state, and
// notes their objects as never to be offered again. What referred to one gets a
// variable that holds its OCID. It needs no scan, but for an address that the folder does
// not manage: offered has the objects that a sync would bind.
func (x *Index) Forget(
	addresses []model.Address, offered map[model.Address]*catalog.Object,
) (project.ChangeSet, error) {
	set := x.NewChangeSet()
	f := forgetting{
		Index:     x,
		leaving:   map[model.Address]bool{},
		inputs:    map[string]model.Input{},
		variables: map[string]model.Variable{},
	}
	agreed := x.Lock.Cloud()
	base := agreed.ByAddress()
	for _, addr := range addresses {
		if !x.Manages(addr) {
			o := offered[addr]
			if o == nil {
				return set, noSuchAddress(x.Code, addr)
			}
			u := project.Unmanaged{Type: o.Type.Name, Region: o.Region, ID: o.ID, Reason: project.Forgotten}
			set.Lock.Unmanaged = append(set.Lock.Unmanaged, u)
			continue
		}
		f.leaving[addr] = true
		if u := x.unmanagedOf(x.newManagedResource(addr, base[addr], x.Code.Resource(addr))); u.ID != "" {
			set.Lock.Unmanaged = append(set.Lock.Unmanaged, u)
		}
		set.At(addr).Base = project.To[project.Entry](nil)
		set.At(addr).State = project.StateEdit{Action: project.Release, Held: x.stateAddress[addr]}
	}
	set.EditCode(x.Code.Estate, f.without(x.Code.Estate))
	agreed = f.without(agreed)
	if f.err != nil {
		return set, f.err
	}
	set.Lock.Remember(agreed)
	for _, r := range agreed.Resources {
		if entry := *x.Lock.Entries[r.Address]; !reflect.DeepEqual(entry.Cloud, r.Config) {
			entry.Cloud = r.Config
			set.At(r.Address).Base = project.To(&entry)
		}
	}

	edited, err := x.EditCode(set)
	if err != nil {
		return set, err
	}
	if len(edited.Refused) > 0 {
		return set, fmt.Errorf("nothing was forgotten, because the code needs an edit by hand first: %s",
			edited.Refused[0])
	}
	x.editRows(&set, edited.Code.Estate, merge.Neither)
	return set, nil
}

// Manages reports whether the code or the lock file has an address.
func (x *Index) Manages(addr model.Address) bool {
	return x.Code.Resource(addr) != nil || x.Lock.Entries[addr] != nil
}

// forgetting replaces the references to the resources that are leaving the folder.
type forgetting struct {
	*Index
	leaving map[model.Address]bool
	// inputs are by value, and variables by name.
	inputs    map[string]model.Input
	variables map[string]model.Variable
	err       error
}

func (f *forgetting) without(e *model.Estate) *model.Estate {
	out := *e
	out.Resources = nil
	for _, res := range e.Resources {
		if f.leaving[res.Address] {
			continue
		}
		unlinked := *res
		unlinked.Config, _ = model.MapParts(res.Config, func(_ model.Path, leaf any) any {
			if ref, ok := leaf.(model.Ref); ok && f.leaving[ref.To] {
				return f.replacementFor(res.Address, ref)
			}
			return leaf
		}).(model.Object)
		out.Resources = append(out.Resources, &unlinked)
	}
	out.Variables = map[string]model.Variable{}
	maps.Copy(out.Variables, e.Variables)
	maps.Copy(out.Variables, f.variables)
	return &out
}

// replacementFor returns what takes the place of a reference: a variable for an OCID, or else the value itself.
func (f *forgetting) replacementFor(referrer model.Address, ref model.Ref) any {
	v := f.valueFor(referrer, ref)
	if v == nil {
		f.err = fmt.Errorf("%s refers to %s of %s, and the state does not say what that is: "+
			"run `tfsync import`, or forget both", referrer, ref.Attr, ref.To)
	}
	id, _ := v.(string)
	if !strings.HasPrefix(id, "ocid1.") {
		return v
	}
	if _, declared := f.inputs[id]; !declared {
		f.declareVariable(id, ref.To)
	}
	return f.inputs[id]
}

func (f *forgetting) declareVariable(id string, of model.Address) {
	attrs := f.attributes(of)
	kind := strings.Split(id, ".")[1]
	title := cmp.Or(model.Text(attrs, "display_name"), model.Text(attrs, "name"), of.Label())
	name := model.Labels([]model.Wish{model.IDWish(of.Label(), kind)}, func(name string) bool {
		return f.variables[name].Value != "" || f.Code.Estate.Variables[name].Value != ""
	})[0]
	f.inputs[id] = model.Input{Name: name, Value: id}
	f.variables[name] = model.Variable{
		Description: fmt.Sprintf("OCID of the %s %q, which this code does not create", kind, title),
		Value:       id,
		Kind:        kind,
		Title:       title,
	}
}

func (f *forgetting) valueFor(referrer model.Address, ref model.Ref) any {
	if v := valueOf(f.attributes(ref.To), ref); v != nil {
		return v
	}
	if entry := f.Lock.Entries[ref.To]; entry != nil && entry.ID != "" && ref.Attr == "id" {
		return cmp.Or(entry.StateID, entry.ID)
	}
	// A state entry lacks the IDs that the code looks up through a data source, but the referrer's entry has them.
	prefix := catalog.LookupPrefix(ref.Attr)
	var ids []string
	model.Walk(f.attributes(referrer), func(_ model.Path, leaf any) {
		if id, _ := leaf.(string); prefix != "" && strings.HasPrefix(id, prefix) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	})
	if len(ids) == 1 {
		return ids[0]
	}
	return nil
}
