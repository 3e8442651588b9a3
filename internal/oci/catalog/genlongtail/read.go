package main

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// read is the call with which the provider reads a type.
type read struct {
	// operation is the SDK's package and method, as in "apigateway.GetDeployment".
	operation string
	// host is the SDK's template, or "" for a client that is given its endpoint.
	host string
	// path starts with the API's version.
	path string
	// query says of each parameter whether it is mandatory.
	query map[string]bool
}

var (
	registration = regexp.MustCompile(`RegisterResource\("(\w+)", (\w+)\(\)\)`)
	sdkImport    = regexp.MustCompile(`(\w+) "github.com/oracle/oci-go-sdk/v65/(\w+)"`)
	readMethod   = regexp.MustCompile(`(?s)func \(s \*(\w+)Crud\) Get(?:WithContext)?\(.*?\n\}`)
	getRequest   = regexp.MustCompile(`request := (\w+)\.(Get\w+)Request\{\}`)
	// A read that picks its object out of a larger reply does not match.
	keepsReply = regexp.MustCompile(`s\.Res = &?response\.\w+\n`)

	basePath      = regexp.MustCompile(`client.BasePath = "([^"]*)"`)
	hostTemplate  = regexp.MustCompile(`EndpointForTemplate\w*\("[\w-]*", "([^"]+)"`)
	getOperation  = regexp.MustCompile(`\) get(\w+)\(.*\s+httpRequest.*\(http.MethodGet, "([^"]*)"`)
	requestStruct = regexp.MustCompile(`(?s)type (Get\w+)Request struct \{.*?\n\}`)
	queryTag      = regexp.MustCompile(`mandatory:"(\w+)" contributesTo:"query" name:"(\w+)"`)
)

// readsOfTypes goes by the SDK that the provider is built with, whose version of an API may not be tfsync's.
func readsOfTypes(dir string) (map[string]read, error) {
	gets, err := getsOfSDK(filepath.Join(dir, "vendor/github.com/oracle/oci-go-sdk/v65"))
	if err != nil {
		return nil, err
	}
	typeOf := map[string]string{}
	err = eachFile(filepath.Join(dir, "internal/service/*/register_resource.go"), func(_, text string) {
		for _, match := range registration.FindAllStringSubmatch(text, -1) {
			typeOf[match[2]] = match[1]
		}
	})
	if err != nil {
		return nil, err
	}
	reads := map[string]read{}
	return reads, eachFile(filepath.Join(dir, "internal/service/*/*_resource.go"), func(_, text string) {
		resource, operation := readIn(text)
		if get, known := gets[operation]; known {
			reads[typeOf[resource]] = get
		}
	})
}

// readIn returns the Go name of the resource in one file of the provider, and the operation that reads it.
func readIn(text string) (resource, operation string) {
	method := readMethod.FindStringSubmatch(text)
	if method == nil || !keepsReply.MatchString(method[0]) {
		return "", ""
	}
	request := getRequest.FindStringSubmatch(method[0])
	for _, imported := range sdkImport.FindAllStringSubmatch(text, -1) {
		if request != nil && imported[1] == request[1] {
			return method[1], imported[2] + "." + request[2]
		}
	}
	return "", ""
}

// getsOfSDK returns each operation that gets an object, by its name.
func getsOfSDK(dir string) (map[string]read, error) {
	gets := map[string]read{}
	err := eachFile(filepath.Join(dir, "*", "*_client.go"), func(name, text string) {
		for _, match := range getOperation.FindAllStringSubmatch(text, -1) {
			operation := filepath.Base(filepath.Dir(name)) + ".Get" + match[1]
			gets[operation] = read{
				operation: operation,
				host:      firstGroup(hostTemplate, text),
				path:      path.Join("/", firstGroup(basePath, text), match[2]),
				query:     map[string]bool{},
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return gets, eachFile(filepath.Join(dir, "*", "get_*_request_response.go"), func(name, text string) {
		get, known := gets[filepath.Base(filepath.Dir(name))+"."+firstGroup(requestStruct, text)]
		if !known {
			return
		}
		for _, tag := range queryTag.FindAllStringSubmatch(requestStruct.FindString(text), -1) {
			get.query[tag[2]] = tag[1] == "true"
		}
	})
}

// domainHost is the part of an import ID that names an identity domain.
const domainHost = "{idcsEndpoint}"

// callFor writes a read's address as templates over the parts of an import ID. All is "" if that lacks a parameter.
func (r read) callFor(importID string) (operation, host, pathAndQuery string) {
	host = r.host
	if strings.Contains(importID, domainHost) {
		host = domainHost
	}
	parts := newIDParts(importID)
	segments := strings.Split(r.path, "/")
	for i, segment := range segments {
		if placeholder.MatchString(segment) {
			segments[i] = parts.take(strings.Trim(segment, "{}"), segments[i-1])
		}
	}
	var query []string
	for _, name := range slices.Sorted(maps.Keys(r.query)) {
		if r.query[name] || strings.Contains(importID, "{"+name+"}") {
			query = append(query, name+"="+parts.take(name, name))
		}
	}
	if host == "" || parts.lacking {
		return "", "", ""
	}
	return r.operation, host, strings.TrimSuffix(strings.Join(segments, "/")+"?"+strings.Join(query, "&"), "?")
}

// idParts hands out the placeholders of an import ID, each once.
type idParts struct {
	segments []string
	// lacking is set once a parameter has got none.
	lacking bool
}

func newIDParts(importID string) *idParts { return &idParts{segments: strings.Split(importID, "/")} }

// take returns the placeholder that has a parameter's name, or follows the same word, or else is the object's own.
func (p *idParts) take(parameter, wordBefore string) string {
	afterWord := ""
	if i := slices.Index(p.segments, wordBefore); i >= 0 && i+1 < len(p.segments) {
		afterWord = p.segments[i+1]
	}
	for _, candidate := range []string{"{" + parameter + "}", afterWord, "{id}", "{key}", "{name}"} {
		if i := slices.Index(p.segments, candidate); i >= 0 && placeholder.MatchString(candidate) {
			p.segments[i] = ""
			return candidate
		}
	}
	p.lacking = true
	return ""
}
