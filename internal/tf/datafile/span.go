package datafile

import (
	"bytes"

	"github.com/tfsync/tfsync/internal/tf/splice"
)

// Span returns where the lines that an edit touches start and end, and what it makes
// of them. Unlike Apply, it takes no longer in a larger file.
func (e Edit) Span() (start, end int, text []byte) {
	source := e.File.Source
	if e.inHCL != nil {
		set := splice.New(map[string][]byte{e.File.Name: source})
		e.inHCL(set)
		return set.Span(e.File.Name)
	}
	start = e.File.lineStart(e.start)
	end = len(source)
	if n := bytes.IndexByte(source[e.end:], '\n'); n >= 0 {
		end = e.end + n + 1
	}
	e.start -= start
	e.end -= start
	return start, end, applyRanges(source[start:end], []Edit{e})
}
