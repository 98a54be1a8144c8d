package store

import (
	"encoding/base64"
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// key is one part of a list's order. The last key is always the id.
type key struct {
	expression
	property   query.Property
	descending bool
}

// cell returns the key as a cursor holds it. That of a table is text, which any of its values survives.
func (k key) cell(x sqlb.SQL) sqlb.SQL {
	if k.typ != "" && k.kind.Temporal() { // whatever the DateStyle, in some of which a zone's name is ambiguous
		return "(to_json(" + x + ") #>> '{}')"
	}
	if k.typ != "" {
		return x + "::text"
	}
	return asCell(x, k.kind)
}

// sortKeys completes an order with the id, so that no two rows tie. The
// default is newest first.
func sortKeys(from *source, order []query.Order, id query.Property) []key {
	keys := make([]key, 0, len(order)+1)
	for _, o := range order {
		p := o.Property
		if underlying, ok := timeOfID[p]; ok {
			p = underlying
		}
		if !slices.ContainsFunc(keys, func(k key) bool { return k.property == p }) {
			keys = append(keys, key{valueAt(from, p), p, o.Descending})
		}
		if p == id {
			return keys
		}
	}
	// The id runs the way of the first key, so that one index serves both.
	return append(keys, key{from.value(id), id, len(keys) == 0 || keys[0].descending})
}

// orderBy sorts by the keys, or against them. name gives the expression of each.
func orderBy(keys []key, backward bool, name func(int) sqlb.SQL) sqlb.SQL {
	parts := make([]sqlb.SQL, len(keys))
	for i, k := range keys {
		if parts[i] = name(i); k.descending != backward {
			parts[i] += " desc"
		}
		if k.nullable && backward {
			parts[i] += " nulls first"
		} else if k.nullable {
			parts[i] += " nulls last"
		}
	}
	return " order by " + sqlb.Join(parts, ", ")
}

// position is the values of the keys in one row.
type position []any

// beyond holds for the rows after a position or, backward, before it.
func (s *statement) beyond(keys []key, at position, backward bool) sqlb.SQL {
	operator := func(k key) sqlb.SQL {
		if k.descending != backward {
			return " <"
		}
		return " >"
	}
	var columns, values []sqlb.SQL
	uniform := true
	for i, k := range keys {
		var bound sqlb.SQL
		if at[i] != nil {
			bound = s.bind(k.expression, at[i])
		}
		columns, values = append(columns, k.sql), append(values, bound)
		uniform = uniform && !k.nullable && k.descending == keys[0].descending
	}
	if uniform { // an index can start right at a row comparison
		return "(" + sqlb.Join(columns, ", ") + ")" + operator(keys[0]) + " (" + sqlb.Join(values, ", ") + ")"
	}
	condition := sqlb.SQL("false")
	for i, k := range slices.Backward(keys) {
		switch {
		case at[i] == nil && backward:
			condition = "(" + k.sql + " is not null or " + condition + ")"
		case at[i] == nil:
			condition = "(" + k.sql + " is null and " + condition + ")"
		default:
			condition = "(" + k.sql + operator(k) + "= " + values[i] + " and (" + k.sql + " <> " + values[i] + " or " + condition + "))"
			if k.nullable && !backward {
				condition = "(" + k.sql + " is null or " + condition + ")"
			}
		}
	}
	return condition
}

// between adds to a condition that rows lie between two positions, each of which may be nil.
func (s *statement) between(keys []key, after, before position) (more sqlb.SQL) {
	if after != nil {
		more += " and " + s.beyond(keys, after, false)
	}
	if before != nil {
		more += " and " + s.beyond(keys, before, true)
	}
	return more
}

// orderTag ties a cursor to the order that it was made for.
func orderTag(keys []key) string {
	var text []byte
	for _, k := range keys {
		text = strconv.AppendBool(append(text, k.property...), k.descending)
	}
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE(text)), 36)
}

func keyCell(i int) query.Property { return query.Property("_key" + strconv.Itoa(i)) }

// cursor is the record's position: a JSON list of the tag and the keys.
func cursor(keys []key, json func(query.Property) []byte) string {
	text := value.AppendString([]byte{'['}, orderTag(keys))
	for i := range keys {
		cell := json(keyCell(i))
		if len(cell) == 0 {
			cell = []byte("null")
		}
		text = append(append(text, ','), cell...)
	}
	return base64.RawURLEncoding.EncodeToString(append(text, ']'))
}

func parseWindow(keys []key, w query.Window) (after, before position, err error) {
	if after, err = parseCursor(keys, "after", w.After); err == nil {
		before, err = parseCursor(keys, "before", w.Before)
	}
	return after, before, err
}

// parseCursor returns nil for an empty cursor.
func parseCursor(keys []key, argument, cursor string) (at position, err error) {
	if cursor == "" {
		return nil, nil
	}
	refusal := fault.Input(argument, "%s is not a cursor of this list in this order", fault.Quote(cursor))
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || value.Unmarshal(text, &at) != nil || len(at) != len(keys)+1 || at[0] != orderTag(keys) {
		return nil, refusal
	}
	at = at[1:]
	for i, k := range keys {
		if k.typ != "" {
			k.kind = value.String
		}
		if at[i], err = k.kind.Read(at[i]); err != nil || at[i] == nil && !k.nullable {
			return nil, refusal
		}
	}
	return at, nil
}
