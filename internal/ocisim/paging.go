package ocisim

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sort"
	"strconv"
	"strings"
)

// Paging decides how lists are cut and ordered.
type Paging struct {
	// Size caps a page, whatever limit the caller asks for.
	Size int
	// Ragged puts short and empty pages among the full ones.
	Ragged bool
	// Shuffle, unless zero, seeds the order of lists that ask for none.
	Shuffle uint64
}

const (
	defaultLimit = 100
	maxLimit     = 1000
)

// SetPaging changes how later lists are answered.
func (s *Sim) SetPaging(p Paging) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paging = p
	s.lists.Clear()
}

// Page replies with the requested page of a list. The result of find is kept
// until the tenancy changes, so it must depend on the URL alone.
func (r *Request) Page(wrapper string, find func() []*Object) Reply {
	page, next, err := r.cut(r.sorted(find))
	if err != nil {
		return Failure(http.StatusBadRequest, "InvalidParameter", err.Error())
	}
	size := len(wrapper) + 8
	for _, o := range page {
		size += len(o.summary) + 1
	}
	body := make([]byte, 0, size)
	if wrapper != "" {
		body = fmt.Appendf(body, "{%q:", wrapper)
	}
	body = append(body, '[')
	for i, o := range page {
		if i > 0 {
			body = append(body, ',')
		}
		body = append(body, o.summary...)
	}
	body = append(body, ']')
	if wrapper != "" {
		body = append(body, '}')
	}
	return Reply{Status: http.StatusOK, Body: body, NextPage: next}
}

// sorted calls find for the first page of a list, and reuses the result for the others.
func (r *Request) sorted(find func() []*Object) []*Object {
	query := maps.Clone(r.Query)
	query.Del("page")
	key := r.Host + r.Path + "?" + query.Encode()
	if found, ok := r.sim.lists.Load(key); ok {
		return found.([]*Object)
	}
	found := r.ordered(find())
	r.sim.lists.Store(key, found)
	return found
}

func (r *Request) ordered(objects []*Object) []*Object {
	slices.SortFunc(objects, func(a, b *Object) int { return cmp.Compare(r.rank(a), r.rank(b)) })
	return objects
}

// rank places an object in the list. Every sortBy is taken as time of creation.
func (r *Request) rank(o *Object) uint64 {
	switch {
	case r.Query.Has("sortBy") && strings.EqualFold(r.Query.Get("sortOrder"), "DESC"):
		return ^o.seq
	case r.Query.Has("sortBy") || r.sim.paging.Shuffle == 0:
		return o.seq
	}
	return rand.NewPCG(r.sim.paging.Shuffle, o.seq).Uint64()
}

// cut returns one page. Its token holds the rank to go on from, not an offset,
// so that a deletion between two pages skips nothing.
func (r *Request) cut(all []*Object) (page []*Object, next string, err error) {
	var number int
	var from uint64
	if token := r.Query.Get("page"); token != "" {
		if _, err := fmt.Sscanf(token, "%d-%x", &number, &from); err != nil {
			return nil, "", fmt.Errorf("invalid page %q", token)
		}
	}
	size, err := strconv.Atoi(cmp.Or(r.Query.Get("limit"), strconv.Itoa(defaultLimit)))
	if err != nil || size < 1 || size > maxLimit {
		return nil, "", fmt.Errorf("limit must be between 1 and %d", maxLimit)
	}
	size = min(size, cmp.Or(r.sim.paging.Size, size))
	if r.sim.paging.Ragged && len(all) > 1 {
		size = []int{1, 0, size, size}[number%4]
	}
	start := sort.Search(len(all), func(i int) bool { return r.rank(all[i]) >= from })
	rest := all[start:]
	if len(rest) <= size {
		return rest, "", nil
	}
	return rest[:size], fmt.Sprintf("%d-%x", number+1, r.rank(rest[size])), nil
}
