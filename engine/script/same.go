package script

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/routeslip/routeslip/engine/value"
)

// same reports whether what came back from a script is the value that went in.
// Only within a Document does a null member differ from an absent one.
func same(given, got any, inDocument bool) bool {
	switch given := given.(type) {
	case value.Document:
		return same(given.Decode(), got, true)
	case value.Day:
		return got == value.Text(given)
	case time.Time:
		t, ok := got.(time.Time)
		return ok && t.Equal(given)
	case int64, float64, json.Number, *apd.Decimal:
		a, b := exactNumber(given), exactNumber(got)
		return a != nil && b != nil && a.Cmp(b) == 0
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(given, list, func(a, b any) bool { return same(a, b, inDocument) })
	case map[string]any:
		members, ok := got.(map[string]any)
		return ok && sameMembers(given, members, inDocument)
	}
	return given == got
}

func sameMembers(given, got map[string]any, inDocument bool) bool {
	for key, member := range got {
		if _, had := given[key]; !had && (inDocument || member != nil) {
			return false
		}
	}
	for key, member := range given {
		if other, has := got[key]; (inDocument && !has) || !same(member, other, inDocument) {
			return false
		}
	}
	return true
}
