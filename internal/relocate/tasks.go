package relocate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/hclgen"
	"github.com/tfsync/tfsync/internal/model"
)

// Task is something that only the user can settle.
type Task struct {
	Kind TaskKind `json:"kind"`
	// Name is that of a variable, a secret, a resource or a file.
	Name string `json:"name"`
	Why  string `json:"why"`
}

// TaskKind says what a task is about.
type TaskKind string

// The kinds of task.
const (
	Variable   TaskKind = "variable"
	Secret     TaskKind = "secret"
	UniqueName TaskKind = "unique_name"
	Shape      TaskKind = "shape"
	Image      TaskKind = "image"
	File       TaskKind = "file"
	// NotCreatable is a resource that its code would not make again as it is.
	NotCreatable TaskKind = "not_creatable"
	// SecondApply is a variable or a resource that stands for something which the first apply brings about.
	SecondApply TaskKind = "second_apply"
)

func (d *Draft) addTask(task Task) {
	if !slices.Contains(d.tasks, task) {
		d.tasks = append(d.tasks, task)
	}
}

func (d *Draft) findTasks(estate *model.Estate, answers Answers) {
	for _, name := range slices.Sorted(maps.Keys(estate.Variables)) {
		if v := estate.Variables[name]; v.Value == "" {
			d.addTask(d.taskFor(name, v))
		}
	}
	d.listSecrets()
	for _, r := range estate.Resources {
		d.checkName(r)
		d.checkShape(r, answers.Shapes[r.Region])
		d.checkCreatable(r)
	}
	d.checkPolicies()
	if unordered := hclgen.Unordered(estate); len(unordered) > 0 {
		first := slices.MinFunc(slices.Collect(maps.Keys(unordered)), model.Address.Compare)
		d.notes = append(d.notes,
			fmt.Sprintf("Terraform cannot be told that %s comes after %s: if OCI refuses one like it, apply again",
				first, unordered[first][0]))
	}
}

func (d *Draft) checkCreatable(r *model.Resource) {
	entry := d.source.Lock.Entries[r.Address]
	drg, isGenerated := d.generatingDRG(r)
	switch {
	case isGenerated:
		d.addTask(Task{Kind: SecondApply, Name: r.Address.String(), Why: "it comes with " + drg.String()})
	case r.Address.Type == "oci_core_image" && r.Config["image_source_details"] == nil &&
		r.Config["instance_id"] == nil:
		why := "its content is not in the code: export it to Object Storage, and give this resource that source"
		d.addTask(Task{Kind: Image, Name: r.Address.String(), Why: why})
	case entry != nil && entry.Guards.PreventDestroy != "":
		d.addTask(Task{Kind: NotCreatable, Name: r.Address.String(), Why: entry.Guards.PreventDestroy})
	}
}

func (d *Draft) taskFor(name string, v model.Variable) Task {
	if creator, isLate := d.afterFirstApply[name]; isLate {
		return Task{Kind: SecondApply, Name: name, Why: "it comes with " + creator.String()}
	}
	if v.Kind == "image" && v.Title != "" {
		why := fmt.Sprintf("the target has no one image called %q: choose another, or import it if it is a custom one",
			v.Title)
		return Task{Kind: Image, Name: name, Why: why}
	}
	return Task{Kind: Variable, Name: name, Why: cmp.Or(v.Description, "the target has no single answer")}
}

// listSecrets leaves a task for each entry of the secrets file, and a file that lists them.
func (d *Draft) listSecrets() {
	var blanks []string
	for _, stored := range d.code.StoredSecrets() {
		d.addTask(Task{Kind: Secret, Name: stored.Name, Why: stored.Path.String() + " of " + stored.Address.String()})
		blanks = append(blanks, "  # "+model.Quote(stored.Name)+" = \"\"\n")
	}
	if len(blanks) > 0 {
		slices.Sort(blanks)
		entries := strings.Join(slices.Compact(blanks), "")
		text := "# Keep this file out of version control.\nsecrets = {\n" + entries + "}\n"
		d.files[hclgen.SecretsFile] = []byte(text)
	}
}

// uniqueInTenancy returns the argument that no two of a type may share, whatever their regions.
func uniqueInTenancy(resourceType string) string {
	return map[string]string{
		"oci_database_autonomous_database": "db_name",
		"oci_ons_notification_topic":       "name",
		"oci_analytics_analytics_instance": "name",
	}[resourceType]
}

func (d *Draft) checkName(r *model.Resource) {
	argument := uniqueInTenancy(r.Address.Type)
	among := "the tenancy"
	switch {
	case r.Address.Type == "oci_dns_zone" && d.isTenancyWide(r):
		argument = "name"
		among = "all of OCI's public DNS"
	case argument == "" || !d.sameTenancy:
		return
	}
	why := fmt.Sprintf("the original has the %s %q, which must be unique in %s", argument,
		model.Text(r.Config, argument), among)
	d.addTask(Task{Kind: UniqueName, Name: r.Address.String(), Why: why})
}

// ComputeShape returns the compute shape that a resource launches, or "".
func ComputeShape(r *model.Resource) string {
	path, launches := map[string]string{
		"oci_core_instance":               "shape",
		"oci_core_instance_configuration": "instance_details.0.launch_details.0.shape",
		"oci_containerengine_node_pool":   "node_shape",
	}[r.Address.Type]
	if !launches {
		return ""
	}
	return model.Text(r.Config, path)
}

func (d *Draft) checkShape(r *model.Resource, offered []string) {
	switch shape := ComputeShape(r); {
	case shape == "" || slices.Contains(offered, shape):
	case offered == nil:
		note := "the shapes of " + r.Region + " could not be listed, so none was checked"
		if !slices.Contains(d.notes, note) {
			d.notes = append(d.notes, note)
		}
	default:
		d.addTask(Task{Kind: Shape, Name: r.Address.String(), Why: r.Region + " does not offer " + shape})
	}
}

// checkPolicies finds the shared policies that let in a service of the source's region, such as objectstorage-<region>.
func (d *Draft) checkPolicies() {
	for _, r := range d.source.Code.Estate.Resources {
		if !d.shared[r.Address] {
			continue
		}
		for _, from := range slices.Sorted(maps.Keys(d.regions)) {
			if from != d.homeOnly && strings.Contains(fmt.Sprint(r.Config["statements"]), from) {
				d.notes = append(d.notes, fmt.Sprintf("%s names %s: in the original, add the same statements for %s",
					r.Address, from, d.regions[from]))
			}
		}
	}
}
