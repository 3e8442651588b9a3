package discover

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/tfsync/tfsync/internal/oci/client"
	"github.com/tfsync/tfsync/internal/schema"
)

// fingerprint digests an object's replies, less the fields that move by themselves.
func fingerprint(parts []any, volatile []string) string {
	digest := sha256.New()
	for _, part := range parts {
		doc, ok := part.(client.Doc)
		if !ok {
			doc = client.Doc{"": part}
		}
		steady := make(client.Doc, len(doc))
		for field, v := range doc {
			if !slices.Contains(volatile, field) {
				steady[field] = shapeOf(field).Key(v)
			}
		}
		digest.Write([]byte((*schema.Field)(nil).Key(steady) + "\n"))
	}
	return hex.EncodeToString(digest.Sum(nil)[:12])
}

// shapeOf knows the fields whose order means nothing. All else counts as a map,
// so that a tag with an empty value is seen.
func shapeOf(field string) *schema.Field {
	switch field {
	case "routeRules", "ingressSecurityRules", "egressSecurityRules", "securityListIds", "nsgIds", "filter_groups":
		return &schema.Field{Kind: schema.Set}
	}
	anyMap := &schema.Field{Kind: schema.Map}
	anyMap.Elem = anyMap
	return anyMap
}
