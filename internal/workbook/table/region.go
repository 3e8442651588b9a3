package table

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfsync/tfsync/internal/workbook/cell"
)

// knownRegions lists OCI's regions with their keys. Any other is written by its identifier.
const knownRegions = `af-casablanca-1=lej af-johannesburg-1=jnb ap-batam-1=hsg ap-chiyoda-1=nja ap-chuncheon-1=yny
ap-delhi-1=onm ap-hyderabad-1=hyd ap-ibaraki-1=ukb ap-kulai-2=jbp ap-melbourne-1=mel ap-mumbai-1=bom ap-osaka-1=kix
ap-seoul-1=icn ap-singapore-1=sin ap-singapore-2=xsp ap-sydney-1=syd ap-tokyo-1=nrt ca-montreal-1=yul ca-toronto-1=yyz
eu-amsterdam-1=ams eu-frankfurt-1=fra eu-frankfurt-2=str eu-jovanovac-1=beg eu-madrid-1=mad eu-madrid-2=vll
eu-madrid-3=orf eu-marseille-1=mrs eu-milan-1=lin eu-paris-1=cdg eu-stockholm-1=arn eu-turin-1=nrq eu-zurich-1=zrh
il-jerusalem-1=mtz me-abudhabi-1=auh me-dubai-1=dxb me-jeddah-1=jed me-riyadh-1=ruh mx-monterrey-1=mty
mx-queretaro-1=qro sa-bogota-1=bog sa-santiago-1=scl sa-saopaulo-1=gru sa-valparaiso-1=vap sa-vinhedo-1=vcp
uk-cardiff-1=cwl uk-gov-cardiff-1=brs uk-gov-london-1=ltn uk-london-1=lhr us-ashburn-1=iad us-chicago-1=ord
us-gov-ashburn-1=ric us-gov-chicago-1=pia us-gov-phoenix-1=tus us-langley-1=lfi us-luke-1=luf us-phoenix-1=phx
us-saltlake-2=aga us-sanjose-1=sjc`

var (
	regionPattern = regexp.MustCompile(`^[a-z]{2}-[a-z-]+-[0-9]+$`)

	regionKeys, regionNames, regionsByName = indexRegions()
)

func indexRegions() (keys, names, byName map[string]string) {
	keys = map[string]string{}
	names = map[string]string{}
	byName = map[string]string{}
	for _, entry := range strings.Fields(knownRegions) {
		id, key, _ := strings.Cut(entry, "=")
		numbered := id[3:]
		city, number := cell.CutLast(numbered, "-")
		name := numbered
		// CD3 keeps the number only where a city has several commercial regions.
		if number == "1" && city != "singapore" && city != "madrid" {
			name = city
		}
		keys[id] = key
		names[id] = strings.ToUpper(name[:1]) + name[1:]
		byName[cell.Fold(numbered)] = id
		if _, taken := byName[cell.Fold(city)]; !taken {
			byName[cell.Fold(city)] = id
		}
	}
	return keys, names, byName
}

// RegionKey returns a region's three-letter key in lower case, or "".
func RegionKey(region string) string { return regionKeys[region] }

func regionName(region string) string { return cmp.Or(regionNames[region], region) }

// Region is a region, written by its city as in CD3: Ashburn.
func Region() Codec {
	return Codec{
		Show: func(c *Ctx, v any) string {
			return regionName(c.Show(v))
		},
		Parse:  func(_ *Ctx, text string, _ any) (any, error) { return parseRegion(text) },
		Format: Format{Syntax: "a region's city, such as `Ashburn`, or its identifier"},
	}
}

func parseRegion(text string) (string, error) {
	if id, ok := regionID(text); ok {
		return id, nil
	}
	nearest, _ := cell.Nearest(text, slices.Sorted(maps.Values(regionNames)))
	return "", Bad(quote(text)+" is not a region",
		"write a city, such as "+cmp.Or(nearest, "Ashburn")+", or an identifier, such as us-ashburn-1")
}

func regionColumn() Column {
	col := Col(RegionHeader, "", Region()).Must()
	col.Get = func(c *Ctx) string { return Region().Text(c, c.Region) }
	return col
}

// regionOn reads the region of a row that adds a resource.
func (c *Ctx) regionOn(sheet *Sheet) string {
	g := c.graph
	text := c.Cell(RegionHeader)
	region, err := parseRegion(text)
	switch {
	case text == "" && sheet.Home && g.homeRegion != "":
		return g.homeRegion
	case text == "" && len(g.regions) == 1 && !g.startsFolder:
		return g.regions[0]
	case text == "":
		c.Fail(Bad("Region is blank", "name the region, such as Ashburn"))
		return ""
	case err != nil:
		c.Fail(err)
		return ""
	case sheet.Home && g.homeRegion == "":
		g.homeRegion = region
	case sheet.Home && g.homeRegion != region:
		c.Warn("this is created in the home region, "+g.homeRegion, "name the home region in each row of this sheet")
		region = g.homeRegion
	}
	if !slices.Contains(g.regions, region) {
		g.regions = append(g.regions, region)
	}
	return region
}

// regionID returns the identifier that text stands for, or else the text in lower case.
func regionID(text string) (string, bool) {
	if id, ok := regionsByName[cell.Fold(text)]; ok {
		return id, true
	}
	id := strings.ToLower(text)
	return id, regionPattern.MatchString(id)
}
