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
			types = append(types, resourcesearch.ResourceType{
				Name: &k.Search, Fields: []resourcesearch.QueryableFieldDescription{},
			})
		}
	}
	return JSON(types)
}

var (
	// searchQuery captures the list of types and the where clause.
	searchQuery = regexp.MustCompile(`(?is)^\s*query\s+(.+?)\s+resources` +
		`(?:\s+return\s+.+?)?(?:\s+where\s+(.+?))?(?:\s+sorted by\s+.+)?\s*$`)
	// searchCondition captures a field, an operator and a value.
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
			asked := slices.Contains(types, "all") || slices.Contains(types, strings.ToLower(k.Search))
			if k.Search == "" || !asked {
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

// searchFilter turns a where clause into a test. It is not ok if the simulator cannot evaluate the clause.
func searchFilter(where string) (matches func(*Object) bool, ok bool) {
	if where == "" {
		return allOf[*Object](), true
	}
	var groups []func(*Object) bool
	for group := range strings.SplitSeq(where, "&&") {
		var conditions []func(*Object) bool
		for condition := range strings.SplitSeq(group, "||") {
			parts := searchCondition.FindStringSubmatch(condition)
			if parts == nil {
				return nil, false
			}
			field := strings.Replace(parts[1], "identifier", "id", 1)
			wantEqual := parts[2] == "="
			conditions = append(conditions, func(o *Object) bool {
				return strings.EqualFold(o.Fields[field], parts[3]) == wantEqual
			})
		}
		groups = append(groups, anyOf(conditions...))
	}
	return allOf(groups...), true
}

func anyOf[T any](tests ...func(T) bool) func(T) bool {
	return func(value T) bool {
		return slices.ContainsFunc(tests, func(test func(T) bool) bool { return test(value) })
	}
}

func allOf[T any](tests ...func(T) bool) func(T) bool {
	return func(value T) bool {
		for _, test := range tests {
			if !test(value) {
				return false
			}
		}
		return true
	}
}

// searchResult returns a stand-in for an object, whose summary is Search's.
func searchResult(o *Object) *Object {
	var summary resourcesearch.ResourceSummary
	// The summary shares its other field names with the models. One whose type
	// differs is skipped, as Search would not hold it.
	_ = json.Unmarshal(o.body, &summary)
	summary.ResourceType = &o.Kind.Search
	summary.Identifier = new(o.ID())
	summary.DisplayName = new(o.Name())
	summary.CompartmentId = new(o.Fields[compartmentField])
	return &Object{seq: o.seq, summary: JSON(summary).Body}
}
