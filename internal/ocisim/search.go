package ocisim

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/oracle/oci-go-sdk/v65/resourcesearch"
)

func searchService() Service {
	return Service{Host: "query", Base: "/20180409", Routes: []Route{
		{Op: "SearchResources", Method: http.MethodPost, Path: "/resources", Handle: searchResources},
		{Op: "ListResourceTypes", Path: "/resourceTypes", Handle: listResourceTypes},
	}}
}

func listResourceTypes(r *Request) Reply {
	var types []resourcesearch.ResourceType
	for _, k := range r.sim.kindOrder {
		if k.Search != "" {
			types = append(types, resourcesearch.ResourceType{Name: &k.Search, Fields: []resourcesearch.QueryableFieldDescription{}})
		}
	}
	return JSON(types)
}

var (
	searchQuery     = regexp.MustCompile(`(?is)^\s*query\s+(.+?)\s+resources(?:\s+return\s+.+?)?(?:\s+where\s+(.+?))?(?:\s+sorted by\s+.+)?\s*$`)
	searchCondition = regexp.MustCompile(`^[\s(]*(\w+)\s*(!?=)\s*'([^']*)'[\s)]*$`)
)

// searchResources knows structured queries whose conditions are = and != on a
// field, as groups of || joined by &&. It refuses others, so that no test
// passes on a filter that was ignored.
func searchResources(r *Request) Reply {
	var details struct{ Query string }
	err := json.NewDecoder(r.HTTP.Body).Decode(&details)
	parts := searchQuery.FindStringSubmatch(details.Query)
	if err != nil || parts == nil {
		return Failure(http.StatusBadRequest, "CannotParseRequest", "Failed to parse the query.")
	}
	matches, ok := searchFilter(parts[2])
	if !ok {
		return Failure(http.StatusBadRequest, "CannotParseRequest", "The simulator cannot evaluate: "+parts[2])
	}
	types := strings.Fields(strings.ToLower(strings.ReplaceAll(parts[1], ",", " ")))
	// Results are kept by URL, and the query is not part of that.
	r.Query = maps.Clone(r.Query)
	r.Query.Set("query", details.Query)
	return r.Page("items", func() (found []*Object) {
		for _, k := range r.sim.kindOrder {
			if k.Search == "" || !slices.Contains(types, "all") && !slices.Contains(types, strings.ToLower(k.Search)) {
				continue
			}
			for _, o := range r.where(k, nil, nil) {
				if o.Fields[compartmentField] != "" && matches(o) {
					found = append(found, searchResult(o))
				}
			}
		}
		return found
	})
}

func searchFilter(where string) (matches func(*Object) bool, ok bool) {
	var groups [][][]string
	for group := range strings.SplitSeq(where, "&&") {
		var conditions [][]string
		for condition := range strings.SplitSeq(group, "||") {
			parts := searchCondition.FindStringSubmatch(condition)
			if parts == nil {
				return func(*Object) bool { return true }, where == ""
			}
			conditions = append(conditions, parts[1:])
		}
		groups = append(groups, conditions)
	}
	return func(o *Object) bool {
		holds := func(c []string) bool {
			return strings.EqualFold(o.Fields[strings.Replace(c[0], "identifier", "id", 1)], c[2]) == (c[1] == "=")
		}
		return !slices.ContainsFunc(groups, func(conditions [][]string) bool { return !slices.ContainsFunc(conditions, holds) })
	}, true
}

// searchResult returns a stand-in for an object, whose summary is Search's.
func searchResult(o *Object) *Object {
	var summary resourcesearch.ResourceSummary
	// The summary shares its other field names with the models. One whose type
	// differs is skipped, as Search would not hold it.
	_ = json.Unmarshal(o.body, &summary)
	id := o.Fields["id"]
	if id == "" {
		id = o.Fields[o.Kind.Key]
	}
	summary.ResourceType, summary.Identifier = &o.Kind.Search, &id
	summary.DisplayName, summary.CompartmentId = new(o.Name()), new(o.Fields[compartmentField])
	return &Object{seq: o.seq, summary: JSON(summary).Body}
}
