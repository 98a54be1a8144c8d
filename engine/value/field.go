package value

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/routeslip/routeslip/engine/fault"
)

// Field is a named, typed value with its checks.
type Field struct {
	Type
	Name, Label, Description string
	Required                 bool
	Default                  any // a constant, or nil
	// Min and Max bound each value if BoundsValues, and otherwise the length.
	Min, Max any
	Pattern  *regexp.Regexp
	// References is nil unless its values are keys of a SmartObject.
	References *Reference
}

// Reference names a SmartObject, and the association by which a field leads to it.
type Reference struct{ Object, As string }

// BoundsValues reports whether Min and Max are values of the field's kind.
// Otherwise they count a list's items or a text's characters.
func (f *Field) BoundsValues() bool { return f.Kind.Numeric() || f.Kind.Temporal() }

// Accept reads input and checks it. An error names the field.
func (f *Field) Accept(raw any) (any, error) {
	v, err := f.Read(raw)
	if err == nil {
		err = f.Check(v)
	}
	if err != nil {
		return nil, fault.Within(f.Name, err)
	}
	return v, nil
}

// Check tells why a value of the field's type is not allowed in it.
func (f *Field) Check(v any) error {
	if v == nil {
		if f.Required {
			return errors.New("is required")
		}
		return nil
	}
	if !f.List {
		return f.checkItem(v)
	}
	items := v.([]any)
	if !f.BoundsValues() {
		if err := f.checkBounds(int64(len(items)), "must have at %s %s items"); err != nil {
			return err
		}
	}
	for i, item := range items {
		if err := f.checkItem(item); err != nil {
			return fault.Within(fmt.Sprintf("[%d]", i), err)
		}
	}
	return nil
}

func (f *Field) checkItem(v any) error {
	switch {
	case f.BoundsValues():
		return f.checkBounds(v, "must be at %s %s")
	case f.Kind == Enum && !slices.Contains(f.Values, v.(string)):
		return fmt.Errorf("must be one of %s", strings.Join(f.Values, ", "))
	case f.Pattern != nil && !f.Pattern.MatchString(v.(string)):
		return fmt.Errorf("must match the pattern %s", f.Pattern)
	case f.Kind == String && !f.List && (f.Min != nil || f.Max != nil):
		return f.checkBounds(int64(utf8.RuneCountInString(v.(string))), "must have at %s %s characters")
	}
	for _, sub := range f.Fields {
		if err := sub.Check(v.(map[string]any)[sub.Name]); err != nil {
			return fault.Within(sub.Name, err)
		}
	}
	return nil
}

func (f *Field) checkBounds(v any, format string) error {
	if f.Min != nil && Compare(v, f.Min) < 0 {
		return fmt.Errorf(format, "least", Text(f.Min))
	}
	if f.Max != nil && Compare(v, f.Max) > 0 {
		return fmt.Errorf(format, "most", Text(f.Max))
	}
	return nil
}

// Compare orders two numbers, days or moments of the same kind.
func Compare(a, b any) int {
	switch a := a.(type) {
	case int64:
		return cmp.Compare(a, b.(int64))
	case float64:
		return cmp.Compare(a, b.(float64))
	case *apd.Decimal:
		return a.Cmp(b.(*apd.Decimal))
	case Day:
		return cmp.Compare(a, b.(Day))
	default:
		return a.(time.Time).Compare(b.(time.Time))
	}
}
