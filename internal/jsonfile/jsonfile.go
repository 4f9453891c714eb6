// Package jsonfile decodes a JSON file into a struct, with errors that give line and column.
package jsonfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Decode fills value from content in UTF-8 or UTF-16, and ignores unknown keys.
// Its error is a [*diag.Error] with the given ID.
func Decode(content []byte, value any, id string, at diag.Position) error {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err == nil {
		err = json.Unmarshal(text, value)
	}
	if err == nil {
		return nil
	}
	fault := &diag.Error{ID: id, Message: err.Error(), Cause: err}
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
		fault.Message = strings.TrimSuffix(fmt.Sprintf("unexpected %s in %s", mismatch.Value, mismatch.Field), " in ")
	}
	fault.Position = at.After(string(text[:max(0, min(int(offset)-1, len(text)))]))
	return fault
}
