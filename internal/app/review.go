package app

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tfsync/tfsync/internal/audit"
	"github.com/tfsync/tfsync/internal/merge"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/auditlog"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/oci/discover"
	"github.com/tfsync/tfsync/internal/project"
	"github.com/tfsync/tfsync/internal/risk"
)

// reviewer adds to each change what helps a person to judge it: its risk and its actor.
// Every decider's changes pass through review.
type reviewer struct {
	// log is nil under --no-audit.
	log *auditlog.Log
	// tenancyName is nil unless a report needs it.
	tenancyName func() (string, error)
}

// newReviewer does not wait for any call. Its searches end with the session.
func (s *session) newReviewer(ctx context.Context, tenancy *discover.Tenancy) *reviewer {
	r := &reviewer{}
	if !s.opts.NoAudit {
		lastSync := func() time.Time { return project.LastSync(ctx, s.opts.Dir) }
		s.auditLog = auditlog.Open(ctx, s.api, tenancy.Tops(), lastSync)
		r.log = s.auditLog
	}
	if s.opts.NameTenancy {
		r.tenancyName = inBackground(func() (string, error) { return tenancy.Name(ctx) })
	}
	return r
}

// expect starts asking who changed a listed object, so that the answer is there when the changes are.
func (r *reviewer) expect(o *catalog.Object) {
	// An object without a fingerprint is read on every run, changed or not.
	if r.log != nil && o.Fingerprint != "" {
		r.log.Expect(subjectOf(o))
	}
}

// expectGone does the same for those of a folder's objects that a finished listing lacks.
func (r *reviewer) expectGone(claims []*catalog.Object, inv *discover.Inventory) {
	if r.log == nil {
		return
	}
	for _, o := range claims {
		listed := inv.Find(o.Type.Name, o.Region, o.ID)
		lookedFor := inv.Listed[discover.TypeIn{Type: o.Type.Name, Region: o.Region}]
		if listed == nil && lookedFor || listed != nil && listed.Fate == catalog.Terminated {
			r.log.Expect(subjectOf(o))
		}
	}
	r.log.Flush()
}

func subjectOf(o *catalog.Object) audit.Subject {
	s := audit.Subject{Type: o.Type.Name, Region: o.Region, ID: o.ID}
	s.Created, _ = time.Parse(time.RFC3339, o.Text("timeCreated"))
	if o.Type.IsEditedThroughParts() {
		s.Parts = slices.Sorted(maps.Values(o.Exposes))
	}
	return s
}

// review needs each change's Before and After, and an Estate that has the resources of all changes.
func (r *reviewer) review(c *Compared, inv *discover.Inventory) {
	c.Tenancy = inv.Tenancy.ID
	if r.tenancyName != nil {
		// The OCID will do for a user who may not read the name.
		name, _ := r.tenancyName()
		c.Tenancy = cmp.Or(name, c.Tenancy)
	}
	if len(c.Changes) == 0 {
		return
	}
	around := risk.Around(c.Estate.Resources, inv.DisplayNames)
	for i, change := range c.Changes {
		c.Changes[i] = risk.Mark(change, around)
	}
	merge.RiskyFirst(c.Changes)
	if err := r.attribute(c, inv); err != nil {
		c.Warnings = append(c.Warnings, "the audit log did not say who made each change (--no-audit skips it): "+
			client.Describe(err))
	}
}

func (r *reviewer) attribute(c *Compared, inv *discover.Inventory) error {
	resources := c.Estate.ByAddress()
	var asked []auditlog.Asked
	var drift []*merge.Change
	for i := range c.Changes {
		change := &c.Changes[i]
		if !change.Kind.IsDrift() || change.ID == "" {
			continue
		}
		subject := audit.Subject{Type: change.Type, ID: change.ID, Region: inv.Tenancy.HomeRegion}
		if resource := resources[change.Address]; resource != nil && resource.Region != "" {
			subject.Region = resource.Region
		}
		// A new object that is held back is in no estate, so only its OCID leads to its region.
		if o := cmp.Or(inv.Find(subject.Type, subject.Region, subject.ID), inv.ByOCID(subject.ID)); o != nil {
			subject = subjectOf(o)
			change.By = creatorOf(*change, o)
		}
		asked = append(asked, auditlog.Asked{Change: *change, Subject: subject})
		drift = append(drift, change)
	}
	if r.log == nil {
		return nil
	}
	actors, err := r.log.Actors(asked)
	for i, change := range drift {
		change.By = cmp.Or(actors[i], change.By)
	}
	return err
}

// creatorOf is what a new object's own tags say, for where the audit log says nothing.
func creatorOf(change merge.Change, o *catalog.Object) *merge.Actor {
	if change.Kind != merge.New && change.Kind != merge.Recreated {
		return nil
	}
	tags, _ := model.Get(o.Doc, "definedTags.Oracle-Tags").(model.Object)
	return audit.Creator(tags)
}
