package ocisim

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/oracle/oci-go-sdk/v65/identity"
	scim "github.com/oracle/oci-go-sdk/v65/identitydomains"
)

const (
	defaultSCIMPage = 50
	// mostMembers is how many group members one reply can hold.
	mostMembers = 10_000
)

// scimCollection serves the objects of one type in every identity domain.
type scimCollection[T any] struct {
	// path follows /admin/v1/.
	path string
	// classic returns the objects that the Default domain has besides its own.
	classic func(*Request) []T
	// onRequest are the fields, besides tags, that a reply has only if the query asks for them.
	onRequest []string
	// withhold clears whatever else a query does not ask for.
	withhold func(url.Values, *T)
}

func (c scimCollection[T]) addTo(s *Service) {
	var model T
	path := "/admin/v1/" + c.path
	s.Kinds = append(s.Kinds, Kind{Model: model, Path: path, Global: true, PerHost: true, NoList: true, NoGet: true})
	s.Routes = append(s.Routes,
		Route{Op: "ListDomain" + c.path, Path: path, Handle: c.handler(scimPage[T])},
		Route{Op: "GetDomain" + reflect.TypeFor[T]().Name(), Path: path + "/{key}", Handle: c.handler(scimOne[T])},
	)
}

// handler checks a call, and passes the objects of its domain to answer.
func (c scimCollection[T]) handler(answer func(*Request, []T) Reply) func(*Request) Reply {
	return func(r *Request) Reply {
		domains := Select[identity.Domain](r, nil, "url", domainURL(r.Host))
		if len(domains) == 0 {
			return statusReply(http.StatusUnauthorized)
		}
		domain := domains[0]
		if !r.sim.domainCalls.admits(r.Host, domain.Fields["licenseType"], time.Now()) {
			return statusReply(http.StatusTooManyRequests)
		}
		var all []T
		for _, o := range Select[T](r, nil) {
			all = append(all, *o.Model.(*T))
		}
		if domain.Fields["type"] == "DEFAULT" && c.classic != nil {
			all = append(all, c.classic(r)...)
		}
		for i := range all {
			c.keepAsked(r.Query, &all[i])
		}
		return answer(r, all)
	}
}

func (c scimCollection[T]) keepAsked(query url.Values, model *T) {
	if asksForAll(query) {
		return
	}
	for _, name := range append([]string{"tags"}, c.onRequest...) {
		field(model, name).SetZero()
	}
	if c.withhold != nil {
		c.withhold(query, model)
	}
}

// asksForAll reports whether a query asks for what is returned only on request.
func asksForAll(query url.Values) bool {
	sets := query["attributeSets"]
	return slices.Contains(sets, "all") || slices.Contains(sets, "request")
}

// keepAskedMembers leaves a group the page of members that a query asks for, if any.
func keepAskedMembers(query url.Values, group *scim.Group) {
	var start, count int
	_, err := fmt.Sscanf(query.Get("attributes"), "members[startIndex=%d&count=%d]", &start, &count)
	if err != nil {
		group.Members = nil
		return
	}
	group.Members = scimSlice(group.Members, start, count)
}

// scimSlice returns up to count items. The first item has the index 1.
func scimSlice[T any](all []T, start, count int) []T {
	rest := all[min(max(start-1, 0), len(all)):]
	return rest[:min(max(count, 0), len(rest))]
}

func scimOne[T any](r *Request, all []T) Reply {
	for i := range all {
		if text(field(&all[i], "id")) == r.HTTP.PathValue("key") {
			return scimReply(all[i], all[i:i+1])
		}
	}
	return NotFound()
}

func scimPage[T any](r *Request, all []T) Reply {
	start, _ := strconv.Atoi(r.Query.Get("startIndex"))
	start = max(start, 1)
	asked, _ := strconv.Atoi(r.Query.Get("count"))
	count := min(cmp.Or(asked, defaultSCIMPage), cmp.Or(r.sim.paging.Size, maxLimit))
	page := scimSlice(all, start, count)
	return scimReply(map[string]any{
		"schemas":      []string{"urn:ietf:params:scim:api:messages:2.0:ListResponse"},
		"totalResults": len(all), "startIndex": start, "itemsPerPage": count, "Resources": append([]T{}, page...),
	}, page)
}

// scimReply answers with a body that holds some resources, unless they have too
// many members together. OCI documents that failure but not its status.
func scimReply[T any](body any, resources []T) Reply {
	members := 0
	for _, resource := range resources {
		if group, ok := any(resource).(scim.Group); ok {
			members += len(group.Members)
		}
	}
	if members > mostMembers {
		return Failure(http.StatusBadRequest, "BadErrorResponse", "The response has more than 10,000 members.")
	}
	return JSON(body)
}
