package graph_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// The fields n and s are indexed, and m and t are not. A task goes to the
// principals in to, less those in not.
const modelProcess = `
process: Item
access: { view: [group:g3], manage: [boss] }
data:
  serial: { type: Int, required: true, indexed: true }
  n: { type: Int, indexed: true, input: true }
  m: Int
  s: { type: String, indexed: true }
  t: { type: String, onDemand: true }
  to: { type: String, list: true, required: true }
  not: { type: String, list: true, required: true }
indexes: [[s, n]]
activities:
  Work:
    destinations: ["${data.to}", anchor]
    exclude: ["${data.not}"]
    events: [{ client: Do, actions: [done], edit: [n] }]`

var (
	modelGroups = map[string][]string{"u0": {}, "u1": {"g0"}, "u2": {"g0", "g1"}, "u3": {"g1", "g2"}, "u4": {"g3"}, "u5": {"g0", "g2"}, "boss": {}, "anchor": {}}
	modelUsers  = slices.Sorted(maps.Keys(modelGroups))
	modelTexts  = []any{"", "a", "Ab", "ab", "b%", "É", "éa", "_"}
)

// item is an instance as a naive model has it.
type item struct {
	id, task, originator, owner string
	done                        bool
	to, not                     []string
	data                        vars
}

func holds(user string, principals []string) bool {
	return slices.Contains(principals, user) || slices.ContainsFunc(modelGroups[user], func(g string) bool { return slices.Contains(principals, "group:"+g) })
}

func (it *item) offeredTo(user string) bool {
	return (holds(user, it.to) || user == "anchor") && !holds(user, it.not)
}

func (it *item) onWorklistOf(user string) bool {
	return !it.done && it.offeredTo(user) && (it.owner == "" || it.owner == user)
}

func (it *item) visibleTo(user string) bool {
	return holds(user, []string{"boss", "group:g3", it.originator, it.owner}) || it.onWorklistOf(user)
}

func compareValues(a, b any) int {
	if n, ok := a.(int); ok {
		return cmp.Compare(n, b.(int))
	}
	return strings.Compare(a.(string), b.(string))
}

func (it *item) passes(where vars) bool {
	for name, given := range where {
		nested, _ := given.(vars)
		parts, _ := given.([]vars)
		switch {
		case name == "_not" && it.passes(nested), name == "_or" && !slices.ContainsFunc(parts, it.passes):
			return false
		case name == "_and" && slices.ContainsFunc(parts, func(part vars) bool { return !it.passes(part) }):
			return false
		case name[0] != '_':
			for operator, operand := range nested {
				if !satisfies(it.data[name], operator, operand) {
					return false
				}
			}
		}
	}
	return true
}

func satisfies(v any, operator string, operand any) bool {
	switch operator {
	case "isNull":
		return operand == (v == nil)
	case "eq", "ne":
		return (v == operand) == (operator == "eq")
	case "in", "notIn":
		return slices.Contains(operand.([]any), v) == (operator == "in")
	}
	if v == nil {
		return false
	}
	if search := map[string]func(a, b string) bool{"contains": strings.Contains, "startsWith": strings.HasPrefix}[operator]; search != nil {
		return search(strings.ToLower(v.(string)), strings.ToLower(operand.(string)))
	}
	c := compareValues(v, operand)
	return map[string]bool{"lt": c < 0, "lte": c <= 0, "gt": c > 0, "gte": c >= 0}[operator]
}

func sortItems(items []*item, order []vars) {
	slices.SortFunc(items, func(a, b *item) int {
		descending := len(order) == 0
		for i, o := range order {
			for name, direction := range o {
				descending = descending || i == 0 && direction == "DESC"
				x, y := a.data[name], b.data[name]
				switch {
				case x == y:
				case x == nil:
					return 1
				case y == nil:
					return -1
				case direction == "DESC":
					return compareValues(y, x)
				default:
					return compareValues(x, y)
				}
			}
		}
		if descending {
			a, b = b, a
		}
		return compareValues(a.data["serial"], b.data["serial"])
	})
}

type dice struct{ *rand.Rand }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) value(field string) any {
	if field == "s" || field == "t" {
		return pick(d, modelTexts...)
	}
	return d.IntN(7) - 2
}

func (d dice) data() vars {
	data := vars{}
	for _, field := range []string{"n", "m", "s", "t"} {
		if data[field] = nil; d.IntN(4) > 0 {
			data[field] = d.value(field)
		}
	}
	return data
}

func (d dice) principals(most int) []string {
	principals := []string{}
	for range d.IntN(most + 1) {
		principals = append(principals, pick(d, "u0", "u1", "u2", "u3", "u5", "group:g0", "group:g1", "group:g2"))
	}
	return principals
}

func (d dice) filter(depth int) vars {
	where := vars{}
	for range d.IntN(3) {
		switch field := pick(d, "n", "n", "m", "s", "s", "t", "_and", "_or", "_not"); {
		case field[0] != '_':
			where[field] = d.condition(field)
		case depth > 0 && field == "_not":
			where[field] = d.filter(depth - 1)
		case depth > 0:
			where[field] = []vars{d.filter(depth - 1), d.filter(depth - 1)}[:pick(d, 0, 1, 2, 2, 2)]
		}
	}
	return where
}

func (d dice) condition(field string) vars {
	operators := []string{"eq", "eq", "ne", "in", "notIn", "lt", "lte", "gt", "gte", "isNull"}
	if field == "s" || field == "t" {
		operators = append(operators, "contains", "startsWith")
	}
	switch operator := pick(d, operators...); operator {
	case "isNull":
		return vars{operator: d.IntN(2) == 0}
	case "in", "notIn":
		return vars{operator: []any{d.value(field), d.value(field), d.value(field)}[:d.IntN(4)]}
	default:
		return vars{operator: d.value(field)}
	}
}

// work starts items and makes random users open, release, finish and update them.
func (d dice) work(t *testing.T, clients map[string]*client) (items []*item) {
	for i := range 120 {
		it := &item{originator: pick(d, modelUsers...), to: d.principals(3), not: d.principals(1), data: d.data()}
		it.data["serial"], it.data["to"], it.data["not"] = i, it.to, it.not
		started := clients[it.originator].Get(`mutation($input: ItemStartInput!) { itemStart(input: $input) { id _tasks { id } } }`, vars{"input": it.data})
		it.id, it.task, items = started.Get("id").String(), started.Get("_tasks.0.id").String(), append(items, it)
	}
	for range 300 {
		it, user, mutation := pick(d, items...), pick(d, modelUsers[2:]...), pick(d, "taskOpen", "taskOpen", "taskRelease", "itemDoDone", "update")
		if mutation == "update" {
			data := d.data()
			clients["boss"].Get(`mutation($id: ID!, $input: ItemUpdateInput!) { itemUpdate(id: $id, input: $input) { id } }`, vars{"id": it.id, "input": data})
			maps.Copy(it.data, data)
			continue
		}
		want := "NOT_FOUND"
		switch {
		case it.onWorklistOf(user):
			want, it.done, it.owner = "", mutation == "itemDoDone", map[bool]string{true: user}[mutation != "taskRelease"]
		case it.offeredTo(user):
			want = "CONFLICT"
		case it.visibleTo(user):
			want = "FORBIDDEN"
		}
		require.Equal(t, want, graphtest.Code(clients[user].Do(`mutation($id: ID!) { `+mutation+`(id: $id) { id } }`, vars{"id": it.task})))
	}
	return items
}

func serials(items []*item, keep func(*item) bool) []string {
	texts := []string{}
	for _, it := range items {
		if keep(it) {
			texts = append(texts, fmt.Sprint(it.data["serial"]))
		}
	}
	return texts
}

func TestListsAgreeWithANaiveModel(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			var users []string
			for user, groups := range modelGroups {
				for i := 0; user == "u5" && i < 40; i++ { // one user has more groups than get a branch each
					groups = append(slices.Clip(groups), fmt.Sprint("more", i))
				}
				users = append(users, user+": { groups: ["+strings.Join(groups, ", ")+"] }")
			}
			node := graphtest.Start(t, modelProcess, "directory: { users: { "+strings.Join(users, ", ")+" } }")
			d, clients := dice{rand.New(rand.NewPCG(seed, 1))}, map[string]*client{}
			for _, user := range modelUsers {
				clients[user] = node.As(user)
			}
			items := d.work(t, clients)
			for _, user := range modelUsers {
				checkRights(t, clients[user], user, items)
			}
			for range 300 {
				user := pick(d, modelUsers...)
				d.checkPages(t, clients[user], user, items)
			}
		})
	}
}

// checkRights holds every route to instances and tasks to the model's answer.
func checkRights(t *testing.T, c *client, user string, items []*item) {
	visible := serials(items, func(it *item) bool { return it.visibleTo(user) })
	require.Equal(t, visible, list(c.Get(`{ instances(first: 1000, orderBy: {_startedAt: ASC}) { nodes { ... on Item { serial } } } }`).Get("nodes.#.serial")), user)
	require.Equal(t, visible, list(c.Get(`{ events(first: 1000, kinds: [INSTANCE_STARTED]) { nodes { data } } }`).Get("nodes.#.data.changes.serial.after")), user)
	require.Equal(t, serials(items, func(it *item) bool { return it.onWorklistOf(user) }),
		list(c.Get(`{ worklist(first: 1000, orderBy: {_createdAt: ASC}) { nodes { ... on ItemTask { serial } } } }`).Get("nodes.#.serial")), user)
	var byID strings.Builder
	for i, it := range items {
		fmt.Fprintf(&byID, `i%d: item(id: %q) { serial } t%[1]d: task(id: %[3]q) { ... on ItemTask { serial } } `, i, it.id, it.task)
	}
	found := list(c.Do("{" + byID.String() + "}").Get("data.@values.#.serial"))
	require.Len(t, found, 2*len(visible))
	require.Equal(t, visible, slices.Compact(found), user)
}

// checkPages pages through a random list, forwards or backwards.
func (d dice) checkPages(t *testing.T, c *client, user string, items []*item) {
	where, order := d.filter(2), []vars{}
	for range d.IntN(3) {
		order = append(order, vars{pick(d, "n", "n", "m", "s", "t", "serial"): pick(d, "ASC", "DESC")})
	}
	root, types, admits := "itemList", "Item", (*item).visibleTo
	if d.IntN(2) == 0 {
		root, types, admits = "itemWorklist", "ItemTask", (*item).onWorklistOf
	}
	sorted := slices.Clone(items)
	sortItems(sorted, order)
	want := serials(sorted, func(it *item) bool { return admits(it, user) && it.passes(where) })
	query := fmt.Sprintf(`query($where: %sFilter, $order: [%[1]sOrder!], $first: Int, $after: String, $last: Int, $before: String) {
		%s(where: $where, orderBy: $order, first: $first, after: $after, last: $last, before: $before) {
			%s edges { cursor node { serial } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor } } }`, types, root, pick(d, "", "totalCount"))
	about := fmt.Sprint(user, " ", root, " ", where, " ", order)

	backward, size := d.IntN(3) == 0, 3+d.IntN(30)
	names := map[bool][4]string{false: {"first", "after", "hasNextPage", "endCursor"}, true: {"last", "before", "hasPreviousPage", "startCursor"}}[backward]
	got, cursors, given := []string{}, map[string]string{}, vars{"where": where, "order": order, names[0]: size}
	for more := true; more; {
		page := c.Get(query, given)
		rows := list(page.Get("edges.#.node.serial"))
		require.Len(t, rows, min(size, len(want)-len(got)), about)
		if total := page.Get("totalCount"); total.Exists() {
			require.Len(t, want, int(total.Int()), about)
		}
		for i, cursor := range list(page.Get("edges.#.cursor")) {
			cursors[rows[i]] = cursor
		}
		got = slices.Insert(got, map[bool]int{false: len(got)}[backward], rows...)
		given[names[1]], more = page.Get("pageInfo."+names[3]).String(), page.Get("pageInfo."+names[2]).Bool()
		require.Equal(t, len(got) < len(want), more, about)
	}
	require.Equal(t, want, got, about)

	if len(want) > 0 {
		from, to := d.IntN(len(want)), d.IntN(len(want))
		between := c.Get(query, vars{"where": where, "order": order, "first": 1000, "after": cursors[want[from]], "before": cursors[want[to]]})
		require.Equal(t, want[from+1:max(to, from+1)], list(between.Get("edges.#.node.serial")), about)
	}
	if root == "itemList" {
		require.Len(t, want, int(c.Get(`query($where: ItemFilter) { itemReport(where: $where) { count } }`, vars{"where": where}).Get("0.count").Int()), about)
	}
}
