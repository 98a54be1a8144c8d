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

// The statement of a worklist depends on how many of the caller's groups have tasks. Its answer must not.
func TestAWorklistIsTheSameForAnyNumberOfGroups(t *testing.T) {
	const busyGroups, jobs = 60, 500
	firstGroup := map[string]int{"few": 55, "idle": 50, "busy": 0}
	lastGroup := map[string]int{"few": 60, "idle": 200, "busy": 200}
	users := "boss: {}"
	for name := range firstGroup {
		var groups []string
		for g := firstGroup[name]; g < lastGroup[name]; g++ {
			groups = append(groups, fmt.Sprint("g", g))
		}
		users += fmt.Sprintf(", %s: { groups: [%s] }", name, strings.Join(groups, ", "))
	}
	node := graphtest.Start(t, "directory: { users: { "+users+" } }", `
process: Job
access: { manage: [boss] }
data: { a: Int, b: Int, barred: User, amount: { type: Int, indexed: true }, rank: Int }
activities:
  Work:
    destinations: ["group:g${data.a}", "group:g${data.b}"]
    exclude: ["${data.barred}"]
    events: [{ client: Do, actions: [done], priority: "${data.amount == null ? 0 : data.amount}" }]`)
	type job struct {
		id, barred      string
		a, b, amount, n int
	}
	dice, boss := rand.New(rand.NewPCG(6, 1)), node.As("boss")
	all := make([]job, jobs)
	for n := range all {
		j := job{"", []string{"boss", "boss", "few", "idle", "busy"}[dice.IntN(5)], dice.IntN(1 + dice.IntN(busyGroups)), dice.IntN(busyGroups), dice.IntN(20), n}
		input := vars{"a": j.a, "b": j.b, "barred": j.barred, "amount": j.amount, "rank": j.amount}
		if j.amount == 0 {
			input["amount"], input["rank"] = nil, nil
		}
		j.id = boss.Get(`mutation($i: JobStartInput!) { jobStart(input: $i) { _tasks { id } } }`, vars{"i": input}).Get("_tasks.0.id").Str
		if all[n] = j; j.amount > 0 && j.id != "" { // a job for nobody has no task
			boss.Get(`mutation($id: ID!, $at: DateTime) { taskSetDue(id: $id, at: $at) { id } }`, vars{"id": j.id, "at": fmt.Sprintf("2090-01-%02dT00:00:00Z", j.amount)})
		}
	}
	newest := func(x, y job) int { return y.n - x.n }
	largest := func(x, y job) int { return cmp.Or(y.amount-x.amount, newest(x, y)) }
	for name := range firstGroup {
		c, holds := node.As(name), func(g int) bool { return firstGroup[name] <= g && g < lastGroup[name] }
		for _, l := range []struct {
			field, arguments string
			least            int
			order            func(x, y job) int
		}{
			{"worklist", "", 0, newest},
			{"worklist", "orderBy: {_dueAt: DESC}", 0, largest},
			{"worklist", "orderBy: {_priority: DESC}", 0, largest},
			{"worklist", `where: {_dueAt: {gte: "2090-01-15T00:00:00Z"}}`, 15, newest},
			{"jobWorklist", "orderBy: {_dueAt: DESC}", 0, largest},
			{"jobWorklist", "", 0, newest},
			{"jobWorklist", "where: {amount: {gte: 12}}", 12, newest},
			{"jobWorklist", "orderBy: {amount: DESC}", 0, largest},
			{"jobWorklist", "orderBy: {amount: DESC}, where: {rank: {gte: 3}}", 3, largest},
			{"jobWorklist", "orderBy: {rank: DESC}", 0, largest},
		} {
			var want []string
			for _, j := range slices.SortedFunc(slices.Values(all), l.order) {
				if (holds(j.a) || holds(j.b)) && j.barred != name && j.amount >= l.least {
					want = append(want, j.id)
				}
			}
			for _, backward := range []bool{false, true} {
				size, bound, more, end := "first", "after", "hasNextPage", "endCursor"
				if backward {
					size, bound, more, end = "last", "before", "hasPreviousPage", "startCursor"
				}
				text := fmt.Sprintf(`query($n: Int, $at: String) { %s(%s: $n, %s: $at, %s) { totalCount nodes { id } pageInfo { more: %s end: %s } } }`,
					l.field, size, bound, l.arguments, more, end)
				var got []string
				for given, going := (vars{}), true; going; {
					given["n"] = 1 + dice.IntN(60)
					page := c.Get(text, given)
					require.EqualValues(t, len(want), page.Get("totalCount").Int(), text)
					ids, at := list(page.Get("nodes.#.id")), len(got)
					if backward {
						at = 0
					}
					require.Len(t, ids, min(given["n"].(int), len(want)-len(got)), text)
					got = slices.Insert(got, at, ids...)
					given["at"], going = page.Get("pageInfo.end").Str, page.Get("pageInfo.more").Bool()
				}
				require.Equal(t, want, got, "%s: %s", name, text)
			}
		}
	}
}
