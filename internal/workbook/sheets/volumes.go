package sheets

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/workbook/cell"
	t "github.com/tfsync/tfsync/internal/workbook/table"
)

func storageSheets() []*t.Sheet {
	return []*t.Sheet{volumesSheet(), fileStorageSheet(), bucketsSheet()}
}

func volumesSheet() *t.Sheet {
	instance := t.Ref(instanceTarget())
	instance.Parse = func(c *t.Ctx, text string, _ any) (any, error) { return instanceTarget().FindIn(c, "", text) }
	columns := []t.Column{
		t.CompartmentName(),
		displayName("Block Name"),
		t.Col("VPUs per GB", "vpus_per_gb", t.Number()),
		t.Col("Size In GBs", "size_in_gbs", t.Number()),
		availabilityDomain(),
		volumeSource(),
	}
	return &t.Sheet{
		Name: "BlockVolumes",
		Help: "Block volumes, one a row, with their attachments and backup policies. " +
			"A shared volume repeats its row for each instance.",
		Parts: []*t.Part{{
			Noun:    "volume",
			Type:    "oci_core_volume",
			Key:     []string{"Compartment Name", "Block Name"},
			Columns: t.Tagged("", slices.Concat(columns, autotuneColumns(), replicaColumns())...),
			Parts: []*t.Part{{
				Noun:   "attachment",
				Type:   "oci_core_volume_attachment",
				Link:   "volume_id",
				Key:    []string{"Attached To Instance"},
				One:    true,
				Finish: func(c *t.Ctx) { c.LabelFrom(c.Cell("Attached To Instance"), c.Parent.Name()) },
				Columns: []t.Column{
					t.Col("Attached To Instance", "instance_id", instance),
					t.Col("Attach Type(iscsi|paravirtualized)", "attachment_type",
						t.Enum("iscsi", "paravirtualized").Open()),
					t.Col("Device", "device", t.Text()),
					t.Col("Is PV Encryption In Transit Enabled", "is_pv_encryption_in_transit_enabled", t.Bool()),
				},
			}, backupPolicy("id")},
		}},
	}
}

func volumeSource() t.Column {
	const source = "source_details.0."
	kinds := t.Enum("volume", "volumeBackup", "blockVolumeReplica")
	target := func(kind any) t.Codec {
		word, _ := kind.(string)
		of := t.Target{Noun: "source " + word, Kind: strings.ToLower(word), Outside: true}
		if word == "volume" {
			of.Types = []string{"oci_core_volume"}
		}
		return t.Ref(of)
	}
	return t.Column{
		Header: "Source Details",
		Path:   source + "id",
		Stage:  t.Linking,
		Format: t.Format{Syntax: "an OCID, or `volume::`, `volumeBackup::` or `blockVolumeReplica::` and a name"},
		Get: func(c *t.Ctx) string {
			if kind := c.Get(source + "type"); kind != nil {
				return c.Show(kind) + "::" + target(kind).Text(c, c.Get(source+"id"))
			}
			return ""
		},
		Set: func(c *t.Ctx, text string) error {
			if text == "" {
				c.Set("source_details", nil)
				return nil
			}
			kind, what, err := typedSource(c, kinds, text)
			if err != nil {
				return err
			}
			c.Set(source+"type", kind)
			return c.Read(source+"id", target(kind), what)
		},
	}
}

func autotuneColumns() []t.Column {
	const list, detached, performance = "autotune_policies", "DETACHED_VOLUME", "PERFORMANCE_BASED"
	const typeHeader, maxHeader = "Autotune Type", "Max VPUS Per GB"
	words := t.Enum(detached, performance, "BOTH")
	set := func(c *t.Ctx, _ string) error {
		word, err := words.Value(c, c.Cell(typeHeader), nil)
		c.At(typeHeader).Fail(err)
		most, err := t.Number().Value(c, c.Cell(maxHeader), nil)
		c.At(maxHeader).Fail(err)
		var policies []any
		if word == detached || word == "BOTH" {
			policies = append(policies, model.Object{"autotune_type": detached})
		}
		if word == performance || word == "BOTH" {
			if c.Cell(maxHeader) == "" {
				return t.BadAt(maxHeader, maxHeader+" is blank", "fill it in for tuning by performance")
			}
			policies = append(policies, model.Object{"autotune_type": performance, "max_vpus_per_gb": most})
		}
		c.Set(list, policies)
		return nil
	}
	most := elementColumn(maxHeader, list, "autotune_type", performance, "max_vpus_per_gb", t.Number())
	most.Set = set
	return []t.Column{{
		Header: typeHeader,
		Format: words.Format,
		Set:    set,
		Get: func(c *t.Ctx) string {
			if len(objects(c.Node, list)) > 1 {
				return "BOTH"
			}
			return c.Text(list + ".0.autotune_type")
		},
	}, most}
}

const (
	replicasPath      = "block_volume_replicas"
	replicaHeader     = "Block Volume Replica (Region::AD::Name)"
	replicationHeader = "Cross Region Replication"
)

func replicaColumns() []t.Column {
	return []t.Column{{
		Header: replicaHeader,
		Stage:  t.Linking,
		Set:    setReplica,
		Format: t.Format{Syntax: "`region::AD::name`"},
		Get: func(c *t.Ctx) string {
			ad := c.Get(replicasPath + ".0.availability_domain")
			if ad == nil {
				return ""
			}
			decl, _ := c.Variable(ad)
			adName := cmp.Or(decl.Value, c.Text(replicasPath+".0.availability_domain"))
			region := cmp.Or(decl.Region, regionOfAD(adName), c.Region)
			name := c.Show(c.Get(replicasPath + ".0.display_name"))
			return t.Region().Text(c, region) + "::" + t.AD().Text(c.InRegion(region), ad) + "::" + name
		},
	}, {
		Header: replicationHeader,
		Stage:  t.Linking,
		Set:    setReplica,
		Format: t.Flag("On", "Off").Format,
		Doc:    "`Off` deletes the replica.",
		Get: func(c *t.Ctx) string {
			if c.Get(replicasPath) != nil {
				return "On"
			}
			return ""
		},
	}}
}

// setReplica reads both of the replica's cells, whichever was edited.
func setReplica(c *t.Ctx, _ string) error {
	on, err := t.Flag("On", "Off").Value(c, c.Cell(replicationHeader), nil)
	c.At(replicationHeader).Fail(err)
	fields := cell.Fields(c.Cell(replicaHeader), "::", 3)
	switch {
	case on != true && c.Get(replicasPath) != nil:
		c.Set(replicasPath, nil)
		c.Set(replicasPath+"_deletion", true)
		return nil
	case on != true && fields[0] != "":
		c.At(replicaHeader).Warn("the replica is not made, because "+replicationHeader+" is not On",
			"write On there, or clear this cell")
		return nil
	case on != true:
		return nil
	}
	region, err := t.Region().Value(c, fields[0], nil)
	id, _ := region.(string)
	if err != nil || id == "" || fields[1] == "" {
		return t.BadAt(replicaHeader, "the replica needs a region and an availability domain",
			"write it like Phoenix::AD1::name")
	}
	ad, err := t.AD().Value(c.InRegion(id), fields[1], nil)
	c.Set(replicasPath+".0.availability_domain", ad)
	c.Set(replicasPath+".0.display_name", cmp.Or(cell.Unescape(fields[2]), c.Name()+"-replica"))
	c.Set(replicasPath+"_deletion", nil)
	return err
}

// regionOfAD reads the region from a name such as "Kzkp:UK-LONDON-1-AD-3" or "Kzkp:PHX-AD-1".
func regionOfAD(ad string) string {
	_, rest, _ := strings.Cut(strings.ToLower(ad), ":")
	region, _, _ := strings.Cut(rest, "-ad-")
	switch region {
	case "phx":
		return "us-phoenix-1"
	case "us-ashburn":
		return "us-ashburn-1"
	}
	return region
}
