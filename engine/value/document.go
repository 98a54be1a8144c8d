package value

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/cockroachdb/apd/v3"

	"github.com/routeslip/routeslip/engine/fault"
)

// MaxNesting is how deep a JSON value may be.
const MaxNesting = 64

// Document is the value of a JSON field: compact text with sorted keys.
type Document string

// Decode returns the document as maps, lists and scalars, with json.Number.
func (d Document) Decode() (v any) {
	_ = Unmarshal([]byte(d), &v) // readDocument wrote it
	return v
}

func readDocument(raw any) (any, error) {
	out, err := appendDocument(nil, raw, 0)
	return Document(out), err
}

func appendDocument(dst []byte, raw any, depth int) (_ []byte, err error) {
	if depth > MaxNesting {
		return nil, fault.New(fault.LimitExceeded, "must be nested at most %d deep", MaxNesting)
	}
	switch raw := raw.(type) {
	case Literal:
		if flag, err := readBoolean(raw); raw.Bare && err == nil {
			return appendDocument(dst, flag, depth)
		} else if raw.Bare {
			return appendDocument(dst, json.Number(raw.Text), depth)
		}
		return appendDocument(dst, raw.Text, depth)
	case string:
		return AppendString(dst, raw), CheckText(raw)
	case json.Number, *apd.Decimal, int64, float64:
		// PostgreSQL writes numbers out in full, so a huge exponent is refused.
		d, err := readDecimal(raw)
		if err != nil {
			return nil, fmt.Errorf("a number in it %w", err)
		}
		return d.(*apd.Decimal).Append(dst, 'f'), nil
	case []any:
		dst = append(dst, '[')
		for _, item := range raw {
			if dst, err = appendDocument(Comma(dst), item, depth+1); err != nil {
				return nil, err
			}
		}
		return append(dst, ']'), nil
	case map[string]any:
		dst = append(dst, '{')
		for _, key := range slices.Sorted(maps.Keys(raw)) {
			if err = CheckText(key); err != nil {
				return nil, err
			}
			if dst, err = appendDocument(AppendKey(dst, key), raw[key], depth+1); err != nil {
				return nil, err
			}
		}
		return append(dst, '}'), nil
	}
	return Type{}.Append(dst, raw), nil
}
