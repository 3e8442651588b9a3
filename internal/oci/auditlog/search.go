package auditlog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/oracle/oci-go-sdk/v65/common"
	"github.com/oracle/oci-go-sdk/v65/loggingsearch"

	"github.com/tfsync/tfsync/internal/audit"
	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/client"
)

const (
	// keysInAQuery keeps a query to about 10 kB.
	keysInAQuery = 40
	pageSize     = 500
)

var errTooMany = errors.New("too much has changed to ask about all of it")

// query asks for the writes to some objects of one region, in one period.
type query struct {
	region string
	period int
	keys   []audit.Key
}

// text is in the Logging query language. A call to a child, or to an action, may have its object only in the path.
func (q query) text(compartments []string) string {
	var streams, objects []string
	for _, id := range compartments {
		streams = append(streams, `"`+id+`/_Audit_Include_Subcompartment"`)
	}
	for _, key := range q.keys {
		if key.Bucket {
			objects = append(objects, "data.additionalDetails.bucketName='"+key.ID+"'")
		} else {
			objects = append(objects, "data.resourceId='"+key.ID+"'", "data.request.path='*"+key.ID+"*'")
		}
	}
	const writes = "data.request.action='POST' or data.request.action='PUT' or " +
		"data.request.action='PATCH' or data.request.action='DELETE'"
	return fmt.Sprintf("search %s | where (%s) and (%s) | sort by datetime desc",
		strings.Join(streams, " "), writes, strings.Join(objects, " or "))
}

// search returns the newest events of each key. An object that is written to all
// day must not crowd the others out, so after a full page it asks only about the keys not yet seen.
func (l *Log) search(ctx context.Context, q query) (events []audit.Event, err error) {
	page := ""
	results := 0
	for len(q.keys) > 0 {
		found, next, err := l.page(ctx, q, page)
		if err != nil {
			return events, err
		}
		events = append(events, writesIn(found)...)
		results += len(found)
		page = next
		if page == "" {
			break
		}
		unseen := slices.DeleteFunc(slices.Clone(q.keys), func(key audit.Key) bool {
			return slices.ContainsFunc(events, func(e audit.Event) bool { return e.Names(key) })
		})
		if results >= pageSize && len(unseen) < len(q.keys) {
			q.keys = unseen
			page = ""
			results = 0
		}
	}
	return events, nil
}

func writesIn(results []any) (events []audit.Event) {
	for _, result := range results {
		content, _ := model.Get(result, "data.logContent").(model.Object)
		if e, changes := audit.Parse(content); changes {
			events = append(events, e)
		}
	}
	return events
}

func (l *Log) page(ctx context.Context, q query, page string) (results []any, next string, err error) {
	if l.calls.Add(1) > MostCalls {
		return nil, "", errTooMany
	}
	from, to := l.bounds(q.period)
	args := client.Args{"Limit": strconv.Itoa(pageSize), "SearchLogsDetails": loggingsearch.SearchLogsDetails{
		TimeStart:   &common.SDKTime{Time: from},
		TimeEnd:     &common.SDKTime{Time: to},
		SearchQuery: new(q.text(l.compartments)),
	}}
	if page != "" {
		args["Page"] = page
	}
	op := client.NewOp(
		loggingsearch.NewLogSearchClientWithConfigurationProvider, loggingsearch.LogSearchClient.SearchLogs)
	reply, next, err := l.api.Page(ctx, q.region, op, args)
	return model.List(reply, "results"), next, err
}

// longestPeriod leaves a long run room within the 14 days that OCI searches at once.
const longestPeriod = 13 * 24 * time.Hour

// bounds counts periods back from now. The first starts at the last sync, if OCI allows that.
func (l *Log) bounds(period int) (from, to time.Time) {
	to = time.Now()
	from = l.opened.Add(-longestPeriod)
	if since := l.lastSync(); since.After(from) && since.Before(l.opened) {
		from = since
	}
	for range period {
		to = from
		from = to.Add(-longestPeriod)
	}
	return from.UTC(), to.UTC()
}
