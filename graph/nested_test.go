package graph_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const basket = `
process: Basket
data:
  n: Int
  tags: { type: Enum, values: [A, B, C], list: true }
  place: { type: Object, fields: { size: Decimal, note: String, inner: { type: Object, fields: { size: Decimal } } } }
  lines: { type: Object, list: true, onDemand: true, fields: { size: Decimal, codes: { type: Long, list: true } } }
  secret: { type: Object, visibleTo: [boss], fields: { size: Int } }
activities:
  A: { destinations: [ann], events: [{ client: Pack, actions: [done] }] }
---
directory: { users: { ann: {} } }`

// nestedFilter is a filter's text, with the same test in Go.
type nestedFilter struct {
	text  string
	holds func(v any) bool
}

func within(name string, f nestedFilter) nestedFilter {
	return nestedFilter{"{" + name + ": " + f.text + "}", func(v any) bool {
		object, _ := v.(vars)
		return f.holds(object[name])
	}}
}

func randomScalarFilter(r *rand.Rand, value any) nestedFilter {
	return []nestedFilter{
		{fmt.Sprintf("{eq: %v}", value), func(v any) bool { return v == value }},
		{fmt.Sprintf("{ne: %v}", value), func(v any) bool { return v != value }},
		{"{isNull: true}", func(v any) bool { return v == nil }},
	}[r.IntN(3)]
}

func randomListFilter(r *rand.Rand, item nestedFilter) nestedFilter {
	some := func(v any, holds func(any) bool) bool {
		items, _ := v.([]any)
		return slices.ContainsFunc(items, holds)
	}
	return []nestedFilter{
		{"{some: " + item.text + "}", func(v any) bool { return some(v, item.holds) }},
		{"{none: " + item.text + "}", func(v any) bool { return !some(v, item.holds) }},
		{"{every: " + item.text + "}", func(v any) bool { return !some(v, func(v any) bool { return !item.holds(v) }) }},
	}[r.IntN(3)]
}

func randomNestedFilter(r *rand.Rand) nestedFilter {
	size := within("size", randomScalarFilter(r, r.IntN(3)))
	codes := within("codes", randomListFilter(r, randomScalarFilter(r, r.IntN(3))))
	either := nestedFilter{"{_or: [" + size.text + ", {_not: " + codes.text + "}]}", func(v any) bool { return size.holds(v) || !codes.holds(v) }}
	return []nestedFilter{
		within("tags", randomListFilter(r, randomScalarFilter(r, []string{"A", "B", "C"}[r.IntN(3)]))),
		within("place", size), within("place", within("inner", size)),
		within("lines", randomListFilter(r, size)), within("lines", randomListFilter(r, codes)), within("lines", randomListFilter(r, either)),
	}[r.IntN(6)]
}

func TestFiltersOnListsAndObjectsAgreeWithAModel(t *testing.T) {
	ann, r := graphtest.Start(t, basket).As("ann"), rand.New(rand.NewPCG(4, 4))
	maybe := func(v any) any { return []any{v, v, v, nil}[r.IntN(4)] }
	some := func(item func() any) any {
		items := []any{}
		for range r.IntN(3) {
			items = append(items, item())
		}
		return maybe(items)
	}
	baskets := make([]vars, 80)
	for i := range baskets {
		baskets[i] = vars{
			"n": i, "tags": some(func() any { return []string{"A", "B", "C"}[r.IntN(3)] }),
			// A long note makes the object be stored apart.
			"place": maybe(vars{"size": maybe(r.IntN(3)), "note": strings.Repeat("x", r.IntN(4000)), "inner": maybe(vars{"size": r.IntN(3)})}),
			"lines": some(func() any { return vars{"size": maybe(r.IntN(3)), "codes": some(func() any { return r.IntN(3) })} }),
		}
	}
	startMany(ann, "Basket", len(baskets), func(i int) vars { return baskets[i] })
	size := func(b vars) int {
		place, _ := b["place"].(vars)
		return cmp.Or(place["size"], any(9)).(int)
	}
	slices.SortStableFunc(baskets, func(a, b vars) int { return size(a) - size(b) })
	for range 150 {
		f, want := randomNestedFilter(r), []string{}
		for _, b := range baskets {
			if f.holds(b) {
				want = append(want, fmt.Sprint(b["n"]))
			}
		}
		root := []string{"basketList", "basketWorklist", "basketTasks"}[r.IntN(3)]
		got := ann.Get(`{ ` + root + `(where: ` + f.text + `, orderBy: [{place: {size: ASC}}, {n: ASC}], first: 100) { nodes { n } } }`)
		require.Equal(t, want, list(got.Get("nodes.#.n")), f.text)
	}
	ann.Refused("FORBIDDEN", `{ basketList(where: {secret: {size: {eq: 1}}}) { totalCount } }`)
	ann.Refused("FORBIDDEN", `{ basketReport(groupBy: [secret_size]) { count } }`)
	ann.Refused("BAD_USER_INPUT", `{ basketList(where: {lines: {some: null}}) { totalCount } }`)
	ann.Refused("LIMIT_EXCEEDED", `{ basketList(where: {_or: [`+strings.Repeat("{tags: {some: {eq: A}}} ", 33)+`]}) { totalCount } }`)
}

func TestAFieldIsNeverReadFromAnotherProcess(t *testing.T) {
	ann := graphtest.Start(t, basket, `{ process: Other, data: { n: String, tags: Int }, activities: { A: {} } }`).As("ann")
	ann.Get(`mutation { otherStart(input: {n: "text", tags: 1}) { id } basketStart(input: {n: 2, tags: [A]}) { id } }`)
	equalJSON(t, `[{"count": 1}]`, ann.Get(`{ basketReport(where: {n: {gt: 1}, tags: {some: {eq: A}}}) { count } }`))
}
