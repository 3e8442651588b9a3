package catalog

import (
	"maps"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/resourcesearch"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

// madeByServices are Search's names for the parts and runs that services make for themselves.
const madeByServices = `clustersvirtualnode container containerimage dbnode dbserver devopsbuildrun devopsdeployment
datasciencejobrun datasciencepipelinerun dataflowrun drplanexecution managementagent ormjob vmwareesxihost`

// searchOwner says who owns the things in Search that are parts, copies or
// records of a run, and so are no configuration.
func searchOwner(name string) string {
	switch {
	case strings.HasSuffix(name, "backup") || strings.HasSuffix(name, "replica") || name == "fssreplicationtarget":
		return "a backup or replication"
	case name == "consolehistory":
		return "its instance"
	case name == "vnic":
		return "the server or service that it connects"
	case strings.HasSuffix(name, "dataguardassociation"):
		return ""
	case strings.HasSuffix(name, "association") || slices.Contains(strings.Fields(madeByServices), name):
		return "the service that made it"
	}
	return ""
}

// searchList is the one search of each region. Its items are the results of one type each.
func searchList() *List {
	everything := call(resourcesearch.NewResourceSearchClientWithConfigurationProvider,
		resourcesearch.ResourceSearchClient.SearchResources)
	query := resourcesearch.StructuredSearchDetails{Query: new("query all resources")}
	everything.Fixed = client.Args{"SearchDetails": query}
	return &List{Call: everything, Shape: groupResults}
}

// searchResults lists the results of the types that wanted picks, by Search's name in lower case.
func searchResults(search *List, wanted func(name string) bool) *List {
	return under(search, Call{}).
		when(func(_ Scan, group *Item) bool { return wanted(group.Text("type")) }).
		shape(func(group *Item, _ []client.Doc) []client.Doc {
			docs, _ := group.Doc["results"].([]client.Doc)
			return docs
		})
}

// leftoversOf stands in for all that Search finds and no type covers.
func leftoversOf(search *List, covered map[string]bool) *Type {
	return &Type{
		Name:        "other",
		Service:     "other",
		ImportID:    "{id}",
		LongTail:    true,
		Unsupported: "the type {resourceType}",
		List:        searchResults(search, func(name string) bool { return !covered[name] }),
		Owner:       func(_ Scan, o *Object) string { return searchOwner(o.Field("^type")) },
	}
}

// groupResults makes one item of each type's results.
func groupResults(root *Item, results []client.Doc) (groups []client.Doc) {
	byType := map[string][]client.Doc{}
	for _, result := range results {
		id := model.Text(result, "identifier")
		// What belongs to no region is in every region's results.
		if HasNoRegion(id) && root.Text("region") != root.Text("firstRegion") {
			continue
		}
		name := strings.ToLower(model.Text(result, "resourceType"))
		byType[name] = append(byType[name], model.P("id").Set(result, id))
	}
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		groups = append(groups, client.Doc{"type": name, "results": byType[name]})
	}
	return groups
}

// HasNoRegion reports whether an OCID is that of a global object.
func HasNoRegion(id string) bool {
	parts := strings.Split(id, ".")
	return len(parts) > 3 && parts[3] == ""
}
