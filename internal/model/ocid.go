package model

import "regexp"

// OCIDPattern finds the OCIDs in a text.
var OCIDPattern = regexp.MustCompile(`ocid1\.[a-z0-9_-]+\.[a-z0-9]+\.[a-z0-9-]*(?:\.[a-z0-9-]*)?\.[a-z0-9]+`)
