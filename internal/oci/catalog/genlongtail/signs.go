package main

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tfsync/tfsync/internal/model"
	"github.com/tfsync/tfsync/internal/oci/catalog"
	"github.com/tfsync/tfsync/internal/schema"
)

// errBadSign ends the run. Any other error of a row only makes its type unsupported.
var errBadSign = errors.New("mend its signs in owned.txt")

// checkSigns refuses a field that the listed items lack. It would read as empty for every object.
func checkSigns(signs []string, item *schema.Block) error {
	fields := &schema.Block{Fields: map[string]*schema.Field{}}
	for name, field := range item.Fields {
		fields.Fields[catalog.FieldName(name)] = field
	}
	for _, condition := range catalog.ConditionsOf(strings.Join(signs, "&")) {
		if _, err := path.Match(condition.Pattern, ""); err != nil {
			return fmt.Errorf("%s is no pattern: %w", condition.Pattern, errBadSign)
		}
		field := condition.Field
		if field == catalog.Untagged {
			field = "freeformTags"
		}
		if field != "" && fields.At(model.P(field)) == nil {
			return fmt.Errorf("its list has no field %s: %w", field, errBadSign)
		}
	}
	return nil
}
