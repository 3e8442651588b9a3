package hclgen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
)

// maxLines is about the most that a new folder has in one file.
const maxLines = 1500

// part is the resources of one file, in the order of writing.
type part struct {
	stem      string
	resources []*model.Resource
}

// sizes holds the lines that each resource takes.
type sizes map[model.Address]int

func (s sizes) add(addr model.Address, text string) { s[addr] += strings.Count(text, "\n") + 2 }

func (s sizes) of(resources []*model.Resource) (total int) {
	for _, r := range resources {
		total += s[r.Address]
	}
	return total
}

// divide shares the resources out among files, and says whether by service or by compartment.
func (f *families) divide(size sizes) ([]part, Files) {
	if f.opts.Files != ByCompartment {
		parts := f.parts(ByService, size)
		tooLong := func(p part) bool { return size.of(p.resources) > maxLines }
		if f.opts.Files == ByService || !slices.ContainsFunc(parts, tooLong) {
			return parts, ByService
		}
	}
	return f.parts(ByCompartment, size), ByCompartment
}

func (f *families) parts(files Files, size sizes) (parts []part) {
	byStem := map[string][]*model.Resource{}
	for _, r := range f.sorted {
		stem := f.stem(r.Address, files)
		byStem[stem] = append(byStem[stem], r)
	}
	for _, stem := range sortedKeys(byStem) {
		groups := f.grouped(byStem[stem])
		if files == ByService {
			parts = append(parts, part{stem, slices.Concat(groups...)})
			continue
		}
		for i, resources := range pack(groups, size) {
			numbered := stem
			if i > 0 {
				numbered += "-" + strconv.Itoa(i+1)
			}
			parts = append(parts, part{numbered, resources})
		}
	}
	return parts
}

// pack fills one file after another. It splits a group only if no file could hold it.
func pack(groups [][]*model.Resource, size sizes) (files [][]*model.Resource) {
	room := 0
	for _, group := range groups {
		needed := size.of(group)
		for _, r := range group {
			if needed > room {
				files = append(files, nil)
				room = maxLines
			}
			files[len(files)-1] = append(files[len(files)-1], r)
			room -= size[r.Address]
			// The rest of the group goes on in this file until it is full.
			needed = 1
		}
	}
	return files
}

// division returns the way in which the folder's new resources are divided.
func (c *Code) division() Files {
	if c.module.Locals[allEntries] != nil || c.opts.Layout != TFVars && c.opts.Files == ByCompartment {
		return ByCompartment
	}
	return ByService
}

// seemsByCompartment reports whether more resources are in the file of their compartment than in that of their service.
func (c *Code) seemsByCompartment() bool {
	families := familiesOf(c.Estate, c.opts)
	votes := map[Files]int{}
	for addr, in := range c.instances {
		for _, files := range []Files{ByService, ByCompartment} {
			if in.block.TypeRange.Filename == families.stem(addr, files)+".tf" {
				votes[files]++
			}
		}
	}
	return c.division() == ByCompartment || votes[ByCompartment] > votes[ByService]
}

// File returns the text of one of the folder's files, or nil. The code may be nil.
func (c *Code) File(name string) []byte {
	if c == nil {
		return nil
	}
	return c.files[name]
}

// IsByCompartment reports whether Render divided some files in that way. No other puts a hyphen into a name.
func IsByCompartment(rendered map[string][]byte) bool {
	return slices.ContainsFunc(sortedKeys(rendered), func(name string) bool { return strings.Contains(name, "-") })
}
