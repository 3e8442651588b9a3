package resync

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/didyoumean"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/project"
)

// Forget takes resources out of the code, the lock file and state, and notes
// their objects as never to be offered again. What referred to one gets a
// variable that holds its OCID. It needs no scan.
func (r *Run) Forget(addresses []model.Address) (*Decision, error) {
	f := forgetting{Run: r, leaving: map[model.Address]bool{}, inputs: map[string]model.Input{}, variables: map[string]model.Variable{}}
	code := r.Code.Estate.ByAddress()
	for _, addr := range addresses {
		if code[addr] == nil && r.Lock.Entries[addr] == nil {
			return nil, r.noSuchAddress(addr)
		}
		f.leaving[addr] = true
	}
	after, agreed := f.without(r.Code.Estate), f.without(r.Lock.Cloud())
	if f.err != nil {
		return nil, f.err
	}
	r.Code.Handwritten = slices.DeleteFunc(r.Code.Handwritten, func(addr model.Address) bool { return f.leaving[addr] })
	edited, err := r.Code.Edit(after, nil)
	if err != nil {
		return nil, err
	}
	if len(edited.Refused) > 0 {
		return nil, fmt.Errorf("nothing was forgotten, because the code needs an edit by hand first: %s", edited.Refused[0])
	}
	for _, addr := range addresses {
		if u := r.unmanagedOf(addr, code[addr]); u.ID != "" {
			r.Lock.Unmanaged = append(r.Lock.Unmanaged, u)
		}
		if at, held := r.inState[addr]; held {
			r.State.Remove(at)
		}
	}
	r.Lock.SetCloud(agreed)

	d, importable := &Decision{Code: edited}, *agreed
	importable.Resources = slices.DeleteFunc(slices.Clone(agreed.Resources), func(res *model.Resource) bool { return code[res.Address] == nil })
	for _, res := range importable.Resources {
		if _, held := r.inState[res.Address]; !held {
			d.Waiting = append(d.Waiting, res.Address)
		}
	}
	d.Importable = &importable
	return d, nil
}

func (r *Run) noSuchAddress(addr model.Address) error {
	var names []string
	for _, res := range r.Code.Estate.Resources {
		names = append(names, res.Address.String())
	}
	return fmt.Errorf("this folder manages no OCI resource at %s%s", addr, didyoumean.Hint(addr.String(), names))
}

// unmanagedOf names an address's object by its import ID.
func (r *Run) unmanagedOf(addr model.Address, code *model.Resource) project.Unmanaged {
	u := project.Unmanaged{Type: addr.Type, ID: model.Text(r.attributes(addr), "id"), Reason: project.Forgotten}
	if t := r.Catalog.Type(addr.Type); t != nil && u.ID != "" {
		u.ID = t.ImportIDOf(r.attributes(addr))
	}
	if code != nil {
		u.Region = code.Region
	} else if entry := r.Lock.Entries[addr]; entry != nil {
		u.Region = entry.Region
	}
	if entry := r.Lock.Entries[addr]; entry != nil && (u.ID == "" || r.byAddress[addr] != nil && r.byAddress[addr].agrees()) {
		u.ID, u.Region = entry.ID, entry.Region
	}
	return u
}

type forgetting struct {
	*Run
	leaving map[model.Address]bool
	// inputs are by value, and variables by name.
	inputs    map[string]model.Input
	variables map[string]model.Variable
	err       error
}

func (f *forgetting) without(e *model.Estate) *model.Estate {
	out := *e
	out.Resources, out.Variables = nil, map[string]model.Variable{}
	for _, res := range e.Resources {
		if f.leaving[res.Address] {
			continue
		}
		unlinked := *res
		unlinked.Config, _ = model.MapParts(res.Config, func(_ model.Path, leaf any) any {
			if ref, ok := leaf.(model.Ref); ok && f.leaving[ref.To] {
				return f.standIn(res.Address, ref)
			}
			return leaf
		}).(model.Object)
		out.Resources = append(out.Resources, &unlinked)
	}
	for _, variables := range []map[string]model.Variable{e.Variables, f.variables} {
		for name, v := range variables {
			out.Variables[name] = v
		}
	}
	return &out
}

// standIn returns what takes the place of a reference.
func (f *forgetting) standIn(user model.Address, ref model.Ref) any {
	v := f.valueFor(user, ref)
	id, _ := v.(string)
	if v == nil {
		f.err = fmt.Errorf("%s refers to %s of %s, and the state does not say what that is: run `tfsync import`, or forget both", user, ref.Attr, ref.To)
	}
	if !strings.HasPrefix(id, "ocid1.") {
		return v
	}
	if _, declared := f.inputs[id]; !declared {
		attrs, kind := f.attributes(ref.To), strings.Split(id, ".")[1]
		title := cmp.Or(model.Text(attrs, "display_name"), model.Text(attrs, "name"), ref.To.Label())
		name := model.Labels([]model.Wish{{Name: ref.To.Label() + " " + kind + " id"}}, func(name string) bool {
			return f.variables[name].Value != "" || f.Code.Estate.Variables[name].Value != ""
		})[0]
		f.inputs[id] = model.Input{Name: name, Value: id}
		f.variables[name] = model.Variable{
			Description: fmt.Sprintf("OCID of the %s %q, which this code does not create", kind, title), Value: id, Kind: kind, Title: title,
		}
	}
	return f.inputs[id]
}

func (f *forgetting) valueFor(user model.Address, ref model.Ref) any {
	if v := valueOf(f.attributes(ref.To), ref); v != nil {
		return v
	}
	if entry := f.Lock.Entries[ref.To]; entry != nil && entry.ID != "" && ref.Attr == "id" {
		return cmp.Or(entry.StateID, entry.ID)
	}
	// A server's entry lacks its primary VNIC and IP, but the entry that refers to one has it.
	prefix := map[string]string{model.PrimaryVNIC: "ocid1.vnic.", model.PrimaryIP: "ocid1.privateip."}[ref.Attr]
	var ids []string
	model.Walk(f.attributes(user), func(_ model.Path, leaf any) {
		if id, _ := leaf.(string); prefix != "" && strings.HasPrefix(id, prefix) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	})
	if len(ids) == 1 {
		return ids[0]
	}
	return nil
}
