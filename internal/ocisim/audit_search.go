package ocisim

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

func logSearchService() Service {
	return Service{Host: "logging", Base: "/20190909", Routes: []Route{
		{Op: "SearchLogs", Method: http.MethodPost, Path: "/search", Handle: searchLogs},
	}}
}

// longestSearch is the widest range of time that one search may ask for.
const longestSearch = 14 * 24 * time.Hour

var (
	logQuery  = regexp.MustCompile(`^search ((?:"[^"]+",? )+)\| (?:where )?(.+) \| sort by datetime desc$`)
	logStream = regexp.MustCompile(`"([^"/]+)/_Audit(_Include_Subcompartment)?"`)
	logToken  = regexp.MustCompile(`[\w.]+ ?= ?'[^']*'|\S`)
)

// searchLogs knows queries of the audit log with one filter, newest first. It
// refuses others, so that no test passes on a filter that was ignored.
func searchLogs(r *Request) Reply {
	var details struct {
		TimeStart, TimeEnd time.Time
		SearchQuery        string
	}
	err := json.NewDecoder(r.HTTP.Body).Decode(&details)
	parts := logQuery.FindStringSubmatch(details.SearchQuery)
	if err != nil || parts == nil {
		return Failure(http.StatusBadRequest, "InvalidParameter", "Failed to parse the query.")
	}
	if span := details.TimeEnd.Sub(details.TimeStart); span <= 0 || span > longestSearch {
		return Failure(http.StatusBadRequest, "InvalidParameter", "The time range must be within 14 days.")
	}
	streams, allAudit := parseAuditStreams(parts[1])
	matches := parseLogFilter(parts[2])
	if matches == nil || !allAudit {
		return Failure(http.StatusBadRequest, "InvalidParameter", "The simulator cannot evaluate the query.")
	}
	if slices.ContainsFunc(streams, func(stream auditStream) bool { return !r.sim.allowed(stream.compartment) }) {
		return NotFound()
	}
	var found []auditEvent
	now := time.Now()
	for _, e := range slices.Backward(r.sim.events) {
		inTime := !e.at.Before(details.TimeStart) && e.at.Before(details.TimeEnd) && !e.ingested.After(now)
		if inTime && e.region == r.Region && matches(e) && r.sim.inStreams(e, streams) {
			found = append(found, e)
		}
	}
	return r.pageOfEvents(found)
}

// auditStream is the audit log of a compartment, or of its whole subtree.
type auditStream struct {
	compartment string
	subtree     bool
}

// parseAuditStreams reads a list of quoted log streams, and reports whether all of them are audit logs.
func parseAuditStreams(list string) (streams []auditStream, allAudit bool) {
	for _, match := range logStream.FindAllStringSubmatch(list, -1) {
		streams = append(streams, auditStream{compartment: match[1], subtree: match[2] != ""})
	}
	quoted := strings.Count(list, `"`) / 2
	return streams, len(streams) == quoted
}

func (s *Sim) inStreams(e auditEvent, streams []auditStream) bool {
	return slices.ContainsFunc(streams, func(stream auditStream) bool {
		at := e.compartment
		for stream.subtree && at != stream.compartment && at != s.tenancy && s.byID[at] != nil {
			at = s.byID[at].Fields[compartmentField]
		}
		return at == stream.compartment
	})
}

func (r *Request) pageOfEvents(found []auditEvent) Reply {
	limit, _ := strconv.Atoi(r.Query.Get("limit"))
	if limit > maxLimit {
		return Failure(http.StatusBadRequest, "InvalidParameter", "limit must be at most 1000")
	}
	size := min(cmp.Or(limit, defaultLimit), cmp.Or(r.sim.paging.Size, maxLimit))
	start, _ := strconv.Atoi(r.Query.Get("page"))
	end := min(start+size, len(found))
	results := []tree{}
	for _, e := range found[min(start, end):end] {
		results = append(results, tree{"data": tree{"datetime": e.at.UnixMilli(), "logContent": e.content(r.sim)}})
	}
	reply := JSON(tree{"results": results, "summary": tree{"resultCount": len(results)}})
	if end < len(found) {
		reply.NextPage = strconv.Itoa(end)
	}
	return reply
}

type logFilter = func(auditEvent) bool

// parseLogFilter reads comparisons joined by "and", "or" and brackets. It returns nil for anything else.
func parseLogFilter(text string) logFilter {
	text = strings.NewReplacer(" and ", " & ", " or ", " | ").Replace(text)
	p := &filterParser{tokens: logToken.FindAllString(text, -1)}
	if filter := p.disjunction(); !p.failed && len(p.tokens) == 0 {
		return filter
	}
	return nil
}

type filterParser struct {
	tokens []string
	failed bool
}

func (p *filterParser) take(token string) bool {
	if len(p.tokens) == 0 || p.tokens[0] != token {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *filterParser) disjunction() logFilter {
	filters := []logFilter{p.conjunction()}
	for p.take("|") {
		filters = append(filters, p.conjunction())
	}
	return anyOf(filters...)
}

func (p *filterParser) conjunction() logFilter {
	filters := []logFilter{p.term()}
	for p.take("&") {
		filters = append(filters, p.term())
	}
	return allOf(filters...)
}

func (p *filterParser) term() logFilter {
	if p.take("(") {
		inner := p.disjunction()
		if !p.take(")") {
			p.failed = true
		}
		return inner
	}
	if len(p.tokens) == 0 {
		p.failed = true
		return nil
	}
	name, quoted, _ := strings.Cut(p.tokens[0], "=")
	p.tokens = p.tokens[1:]
	value := auditField(strings.TrimSpace(name))
	if value == nil {
		p.failed = true
	}
	pattern := strings.Trim(quoted, " '")
	if inside := strings.Trim(pattern, "*"); pattern == "*"+inside+"*" {
		return func(e auditEvent) bool { return strings.Contains(value(e), inside) }
	}
	if strings.Contains(pattern, "*") {
		p.failed = true
	}
	return func(e auditEvent) bool { return value(e) == pattern }
}

// auditField is nil for a field that the simulator cannot filter on.
func auditField(name string) func(auditEvent) string {
	switch name {
	case "data.resourceId":
		return func(e auditEvent) string { return e.resourceID }
	case "data.request.action":
		return func(e auditEvent) string { return e.method }
	case "data.request.path":
		return func(e auditEvent) string { return e.path }
	case "data.additionalDetails.bucketName":
		return func(e auditEvent) string {
			if e.kind.OCID != "bucket" {
				return ""
			}
			return e.resourceName
		}
	}
	return nil
}
