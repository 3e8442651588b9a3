package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/schema"
)

// Instance is a resource as state holds it.
type Instance struct {
	Type   string
	Schema *schema.Block
	// State is nil if the provider found nothing, which is also how it answers
	// when access is denied.
	State   model.Object
	Private []byte
}

// Import does the first half of `terraform import`. It calls no API, and the
// state that it returns holds little more than the ID until it is Read.
func (c *Client) Import(ctx context.Context, resourceType, id string) (Instance, error) {
	block, err := c.Schema(ctx, resourceType)
	if err != nil {
		return Instance{}, err
	}
	reply, err := c.call(ctx, "ImportResourceState", fields{"type_name": resourceType, "id": id})
	if err != nil {
		return Instance{}, err
	}
	imported := reply.list("imported_resources")
	if len(imported) != 1 {
		return Instance{}, fmt.Errorf("importing it gave %d resources", len(imported))
	}
	state, err := decode(block, imported[0].packed("state"))
	return Instance{Type: resourceType, Schema: block, State: state, Private: imported[0].get("private").Bytes()}, err
}

// Read refreshes an instance from the cloud.
func (c *Client) Read(ctx context.Context, in Instance) (Instance, error) {
	reply, err := c.call(ctx, "ReadResource", fields{
		"type_name": in.Type, "current_state": encode(in.Schema, in.State), "private": in.Private,
	})
	if err != nil {
		return Instance{}, err
	}
	in.Private = reply.get("private").Bytes()
	in.State, err = decode(in.Schema, reply.packed("new_state"))
	return in, err
}

// Lookup reads a data source, given a configuration of plain values.
func (c *Client) Lookup(ctx context.Context, dataType string, config model.Object) (Instance, error) {
	schemas, err := c.Schemas(ctx)
	if err != nil {
		return Instance{}, err
	}
	block := schemas.DataSource(dataType)
	if block == nil {
		return Instance{}, fmt.Errorf("%s: %w", dataType, ErrNoSuchType)
	}
	reply, err := c.call(ctx, "ReadDataSource", fields{"type_name": dataType, "config": encode(block, config)})
	if err != nil {
		return Instance{}, err
	}
	state, err := decode(block, reply.packed("state"))
	return Instance{Type: dataType, Schema: block, State: state}, err
}

// Validate checks a configuration of plain values. Only this call sees
// arguments that conflict, or a value outside an enumeration.
func (c *Client) Validate(ctx context.Context, in Instance, config model.Object) error {
	args := fields{"type_name": in.Type, "config": encode(in.Schema, config)}
	_, err := c.call(ctx, "ValidateResourceTypeConfig", args)
	return err
}

// Plan is what an apply would do to one resource.
type Plan struct {
	// Changed is empty for a no-op. It is sorted.
	Changed []model.Path
	Planned model.Object
	// Replace names the attributes whose change replaces the resource.
	Replace []model.Path
}

// Plan plans a configuration of plain values against an instance as Terraform
// would, with the given ignore_changes.
func (c *Client) Plan(ctx context.Context, in Instance, config model.Object, ignore []model.Ignore) (Plan, error) {
	config = ignoreChanges(config, in.State, ignore)
	reply, err := c.call(ctx, "PlanResourceChange", fields{
		"type_name":          in.Type,
		"prior_state":        encode(in.Schema, in.State),
		"prior_private":      in.Private,
		"config":             encode(in.Schema, config),
		"proposed_new_state": encode(in.Schema, propose(in.Schema, in.State, config)),
	})
	if err != nil {
		return Plan{}, err
	}
	planned, err := decode(in.Schema, reply.packed("planned_state"))
	if err != nil {
		return Plan{}, err
	}
	// Terraform ignores a second time, since this provider may plan a default over an ignored null.
	plan := Plan{Planned: ignoreChanges(planned, in.State, ignore)}
	plan.Changed = differences(in.Schema.AsField(), nil, in.State, plan.Planned)
	slices.SortFunc(plan.Changed, func(a, b model.Path) int { return strings.Compare(a.String(), b.String()) })
	for _, path := range reply.list("requires_replace") {
		plan.Replace = append(plan.Replace, pathOf(path))
	}
	return plan, nil
}

// ignoreChanges gives each ignored attribute its prior value, unless the block that holds it is gone.
func ignoreChanges(v, prior model.Object, ignore []model.Ignore) model.Object {
	for _, i := range ignore {
		if i.Path[:len(i.Path)-1].Get(v) != nil {
			v = i.Path.Set(v, i.Path.Get(prior))
		}
	}
	return v
}
