package value

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
)

// Append writes a value of the type as JSON. This one form is both stored and
// sent to clients, so that reading needs no conversion.
func (t Type) Append(dst []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		return AppendString(dst, v)
	case int64:
		if t.Kind == Long {
			return append(strconv.AppendInt(append(dst, '"'), v, 10), '"')
		}
		return strconv.AppendInt(dst, v, 10)
	case *apd.Decimal:
		return append(v.Append(append(dst, '"'), 'f'), '"')
	case float64:
		return strconv.AppendFloat(dst, v, 'f', -1, 64)
	case bool:
		return strconv.AppendBool(dst, v)
	case Day:
		return append(v.Append(append(dst, '"')), '"')
	case time.Time:
		return AppendTime(dst, v)
	case Document:
		return append(dst, v...)
	case []any:
		dst = append(dst, '[')
		for _, item := range v {
			dst = t.Append(Comma(dst), item)
		}
		return append(dst, ']')
	case map[string]any:
		dst = append(dst, '{')
		for _, f := range t.Fields {
			if item := v[f.Name]; item != nil {
				dst = f.Append(AppendKey(dst, f.Name), item)
			}
		}
		return append(dst, '}')
	}
	return append(dst, "null"...)
}

// Comma separates the next item of a JSON list or object from the one before, if any.
func Comma(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '[' || last == '{' {
		return dst
	}
	return append(dst, ',')
}

// AppendKey begins the next member of a JSON object.
func AppendKey(dst []byte, key string) []byte { return append(AppendString(Comma(dst), key), ':') }

// AppendString writes text as a JSON string. Text that needs no escape, which
// is nearly all, is copied without allocating.
func AppendString[T string | []byte](dst []byte, text T) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(string(text))
			return append(dst, quoted...)
		}
	}
	return append(append(append(dst, '"'), text...), '"')
}

// AppendStrings writes a JSON list of strings.
func AppendStrings(dst []byte, list []string) []byte {
	dst = append(dst, '[')
	for _, text := range list {
		dst = AppendString(Comma(dst), text)
	}
	return append(dst, ']')
}

// Text shows a value to a person. An empty one shows as nothing.
func Text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case *apd.Decimal, Day, time.Time, float64:
		return strings.Trim(string(Type{}.Append(nil, v)), `"`)
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = Text(item)
		}
		return strings.Join(items, ", ")
	case map[string]any:
		out, _ := appendDocument(nil, v, 0)
		return string(out)
	}
	return fmt.Sprint(v)
}
