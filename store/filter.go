package store

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

var comparisons = map[query.Operator]sqlb.SQL{query.Eq: " = ", query.Lt: " < ", query.Lte: " <= ", query.Gt: " > ", query.Gte: " >= "}

// filter returns a condition that is true where f holds, and otherwise false or null.
func (s *statement) filter(from scope, f query.Filter) sqlb.SQL {
	switch f := f.(type) {
	case query.All:
		return s.combine(from, f, " and ", "true")
	case query.Any:
		return s.combine(from, f, " or ", "false")
	case query.Not:
		if c, ok := f.Filter.(query.Condition); ok && c.Operator == query.IsNull {
			return valueAt(from, c.Property).sql + " is not null"
		}
		return "(" + s.filter(from, f.Filter) + ") is not true"
	case query.Some:
		in, name := walk(from, f.List)
		return in.some(name, func(item scope) sqlb.SQL { return s.filter(item, f.Filter) })
	case query.Condition:
		return s.condition(from, f)
	}
	return "true"
}

func (s *statement) combine(from scope, filters []query.Filter, operator, empty sqlb.SQL) sqlb.SQL {
	if len(filters) == 0 {
		return empty
	}
	parts := make([]sqlb.SQL, len(filters))
	for i, f := range filters {
		parts[i] = s.filter(from, f)
	}
	return "(" + sqlb.Join(parts, operator) + ")"
}

func (s *statement) condition(from scope, c query.Condition) sqlb.SQL {
	c = onID(c)
	x := valueAt(from, c.Property)
	text := x.sql
	if x.typ != "" {
		text = collated(value.String, text+"::text")
	}
	switch c.Operator {
	case query.IsNull:
		return x.sql + " is null"
	case query.In:
		texts := make([]string, len(c.Values))
		for i, v := range c.Values {
			texts[i] = parameter(v)
		}
		return x.sql + " = any(" + s.args.Bind(sqlb.Array(texts), cmp.Or(x.typ, sqlTypes[x.kind])+"[]") + ")"
	case query.Contains:
		return text + " ~ " + s.args.Bind(anyCase(c.Values[0].(string)), "text")
	case query.StartsWith:
		return text + " ~ " + s.args.Bind("^"+anyCase(c.Values[0].(string)), "text")
	}
	return x.sql + comparisons[c.Operator] + s.bind(x, c.Values[0])
}

// onID turns a bound on a time of creation into one on the id, which is indexed.
func onID(c query.Condition) query.Condition {
	id, ok := timeOfID[c.Property]
	if !ok || c.Operator == query.Eq || comparisons[c.Operator] == "" {
		return c
	}
	at, operator := c.Values[0].(time.Time), query.Lt
	if c.Operator == query.Lte || c.Operator == query.Gt {
		at = at.Add(time.Microsecond)
	}
	if c.Operator == query.Gt || c.Operator == query.Gte {
		operator = query.Gte
	}
	return query.Condition{Property: id, Operator: operator, Values: []any{ident.FirstAt(at)}}
}

func parameter(v any) string {
	if id, ok := v.(ident.ID); ok {
		return strconv.FormatInt(int64(id), 10)
	}
	return value.Text(v)
}

// anyCase returns a pattern for the text in any letter case. ILIKE would fold
// only ASCII on a database with the C locale.
func anyCase(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		fmt.Fprintf(&pattern, `[\U%08x`, r)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			fmt.Fprintf(&pattern, `\U%08x`, other)
		}
		pattern.WriteByte(']')
	}
	return pattern.String()
}

// conjuncts returns filters that must all hold for f to hold.
func conjuncts(f query.Filter) []query.Filter {
	all, ok := f.(query.All)
	if !ok && f != nil {
		return []query.Filter{f}
	}
	var flat []query.Filter
	for _, part := range all {
		flat = append(flat, conjuncts(part)...)
	}
	return flat
}

// mentions reports whether a filter tests a property anywhere.
func mentions(f query.Filter, p query.Property) bool {
	within := func(part query.Filter) bool { return mentions(part, p) }
	switch f := f.(type) {
	case query.All:
		return slices.ContainsFunc(f, within)
	case query.Any:
		return slices.ContainsFunc(f, within)
	case query.Not:
		return within(f.Filter)
	case query.Condition:
		return f.Property == p
	}
	return false
}
