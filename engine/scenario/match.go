package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/value"
)

// These say how something that was found is compared. A list must have the same items in the same order.
type (
	// fields must have those that are expected, and may have more.
	fields map[string]any
	// item is fields, of which the main one may be expected alone.
	item struct {
		main string
		fields
	}
	// containing must have the expected text in it.
	containing string
	// name matches in any letter case.
	name string
)

// typed prepares a datafield's value.
func typed(t value.Type, v any) any {
	switch v := v.(type) {
	case value.Document:
		return typed(value.Type{}, v.Decode())
	case json.Number:
		d, _ := value.ParseDecimal(string(v))
		return d
	case []any:
		list := make([]any, len(v))
		for i := range v {
			list[i] = typed(t, v[i])
		}
		return list
	case map[string]any:
		object := fields{}
		for key := range v {
			object[key] = typed(value.Type{}, v[key])
		}
		for _, f := range t.Fields {
			object[f.Name] = typed(f.Type, v[f.Name])
		}
		if t.Kind == value.File {
			return item{"name", object}
		}
		return object
	case string:
		if t.Kind == value.User {
			return name(v)
		}
	}
	return v
}

// match says where what was found differs from what was expected.
func match(path string, want, found any) error {
	wanted, wantsFields := want.(map[string]any)
	switch found := found.(type) {
	case item:
		if wantsFields {
			return match(path, want, found.fields)
		}
		return match(path, want, found.fields[found.main])
	case fields:
		if wantsFields {
			return matchFields(path, wanted, found)
		}
	case []any:
		items, isList := want.([]any)
		if !isList && want != nil {
			items = []any{want}
		}
		if len(items) == len(found) {
			failures := make([]error, len(items))
			for i := range items {
				failures[i] = match(fmt.Sprintf("%s[%d]", path, i), items[i], found[i])
			}
			return errors.Join(failures...)
		}
	default:
		if literal, isScalar := want.(value.Literal); isScalar && equal(literal, found) || want == nil && show(found) == "nothing" {
			return nil
		}
	}
	return fmt.Errorf("%s: expected %s, but found %s", path, show(want), show(found))
}

func matchFields(path string, want map[string]any, found fields) error {
	var failures []error
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if v, known := found[key]; known {
			failures = append(failures, match(path+"."+key, want[key], v))
		} else {
			failures = append(failures, fmt.Errorf("%s has no %s, only %s", path, key, strings.Join(slices.Sorted(maps.Keys(found)), ", ")))
		}
	}
	return errors.Join(failures...)
}

func equal(want value.Literal, found any) bool {
	switch found := found.(type) {
	case nil:
		return false
	case containing:
		return strings.Contains(string(found), want.Text)
	case name:
		return directory.Fold(want.Text) == directory.Fold(string(found))
	case time.Time:
		at, err := value.DateTime.Read(want)
		return err == nil && found.Equal(at.(time.Time))
	case int64, float64, *apd.Decimal:
		a, err := value.ParseDecimal(want.Text)
		b, _ := value.ParseDecimal(value.Text(found))
		return err == nil && a.Cmp(b) == 0
	case bool:
		return strings.EqualFold(want.Text, value.Text(found))
	}
	return want.Text == value.Text(found)
}

func show(v any) string {
	var parts []string
	switch v := v.(type) {
	case value.Literal:
		return strconv.Quote(v.Text)
	case item:
		return show(v.fields[v.main])
	case fields:
		return show(map[string]any(v))
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key+": "+show(v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, it := range v {
			parts = append(parts, show(it))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case time.Time:
		if v.IsZero() {
			return "nothing"
		}
	}
	if text := value.Text(v); text != "" {
		return strconv.Quote(text)
	}
	return "nothing"
}
