package generated

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tfsync/tfsync/internal/ocisim"
)

// operation is one call of the SDK that changes nothing.
type operation struct {
	name, method string
	// host is the label before the region, or "" for a client that is given its endpoint.
	host string
	// base is the API's version, and path the segments after it.
	base string
	path []string
	sdk  *sdkPackage
}

var (
	basePath     = regexp.MustCompile(`client.BasePath = "([^"]*)"`)
	hostTemplate = regexp.MustCompile(`([\w-]+)\.\{region\}|\.Endpoint\("([\w-]+)"\)`)
	request      = regexp.MustCompile(`^ \(client \w+\) (\w+)\(.*\s+httpRequest.*\(http.Method(\w+), "([^"]*)"`)
	// A few lists are POSTs, since their filters need a body.
	readingPost = regexp.MustCompile(`^(List|Get)`)
)

func readOperations(dir string) (operations []*operation, err error) {
	clients, _ := filepath.Glob(filepath.Join(dir, "*", "*_client.go"))
	packages := map[string]*sdkPackage{}
	for _, name := range clients {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		folder := filepath.Dir(name)
		if packages[folder] == nil {
			packages[folder] = newSDKPackage(folder)
		}
		operations = append(operations, operationsIn(string(content), packages[folder])...)
	}
	return operations, nil
}

func operationsIn(client string, sdk *sdkPackage) (operations []*operation) {
	shared := operation{sdk: sdk}
	if match := basePath.FindStringSubmatch(client); match != nil {
		shared.base = match[1]
	}
	if match := hostTemplate.FindStringSubmatch(client[:min(len(client), 8000)]); match != nil {
		shared.host = match[1] + match[2]
	}
	for function := range strings.SplitSeq(client, "\nfunc") {
		match := request.FindStringSubmatch(function)
		if match == nil {
			continue
		}
		op := shared
		op.name = strings.ToUpper(match[1][:1]) + match[1][1:]
		op.method = strings.ToUpper(match[2])
		op.path = segments(match[3])
		if op.method == http.MethodGet || op.method == http.MethodHead || readingPost.MatchString(op.name) {
			operations = append(operations, &op)
		}
	}
	return operations
}

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// fit says how well a call matches, with 0 for not at all, and returns the parameters in its path.
// The provider's SDK is older than ours, so either the host or the version may differ.
func (op *operation) fit(call ocisim.Call, path []string) (score int, parameters map[string]string) {
	start := len(path) - len(op.path)
	if call.Method != op.method || start < 0 {
		return 0, nil
	}
	if strings.Join(path[:start], "/") == op.base {
		score += 100
	}
	if call.Service == op.host && (score > 0 || start == 1) {
		score += 100
	}
	if score == 0 {
		return 0, nil
	}
	parameters = map[string]string{}
	for i, segment := range op.path {
		name, isParameter := strings.CutPrefix(segment, "{")
		switch {
		case isParameter:
			parameters[strings.TrimSuffix(name, "}")] = path[start+i]
		case segment == path[start+i]:
			score++
		default:
			return 0, nil
		}
	}
	return score, parameters
}

// body returns the field of the response that holds the reply's body.
func (op *operation) body() (sdkField, bool) {
	if response := op.sdk.find(op.name + "Response"); response != nil {
		for _, field := range response.fields {
			if field.tag.Get("presentIn") == "body" {
				return field, true
			}
		}
	}
	return sdkField{}, false
}
