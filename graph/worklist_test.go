package graph_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestEmptyValuesSortLast(t *testing.T) {
	for _, indexed := range []string{"true", "false"} {
		ann := graphtest.Start(t, strings.ReplaceAll(allTypes, "indexed: X", "indexed: "+indexed), people).As("ann")
		amounts := []any{9, 100, nil, 20}
		startMany(ann, "Sample", 4, func(i int) vars { return vars{"decimal": amounts[i]} })
		for direction, want := range map[string][]string{"ASC": {"9", "20", "100", ""}, "DESC": {"100", "20", "9", ""}} {
			require.Equal(t, want, list(ann.Get(`{ sampleWorklist(orderBy: [{decimal: `+direction+`}]) { nodes { decimal } } }`).Get("nodes.#.decimal")))
		}
	}
}

func TestPagingThroughManyWideTasks(t *testing.T) {
	const tasks, width = 5000, 20
	var declared, selected []string
	for i := range width {
		declared = append(declared, fmt.Sprintf("f%d: { type: String, indexed: %t }", i, i%5 == 0))
		selected = append(selected, fmt.Sprint("f", i))
	}
	ann := graphtest.Start(t, people, `{ process: Wide, data: { `+strings.Join(declared, ", ")+` },
		activities: { Work: { destinations: [ann, group:desk], events: [{ client: Do, actions: [done] }] } } }`).As("ann")
	startMany(ann, "Wide", tasks, func(i int) vars {
		data := vars{}
		for _, name := range selected {
			data[name] = fmt.Sprint(name, "-", i%7) // so that most rows tie
		}
		return data
	})
	seen := map[string]bool{}
	for given, more := (vars{}), true; more; {
		page := ann.Get(`query($after: String) { wideWorklist(orderBy: {f5: DESC}, first: 333, after: $after) {
			totalCount pageInfo { hasNextPage endCursor } nodes { id `+strings.Join(selected, " ")+` } } }`, given)
		require.EqualValues(t, tasks, page.Get("totalCount").Int())
		for _, task := range page.Get("nodes").Array() {
			fields := task.Map()
			require.False(t, seen[fields["id"].Str])
			seen[fields["id"].Str] = true
			for _, name := range selected {
				require.Equal(t, name+fields["f0"].Str[2:], fields[name].Str)
			}
		}
		given["after"], more = page.Get("pageInfo.endCursor").String(), page.Get("pageInfo.hasNextPage").Bool()
	}
	require.Len(t, seen, tasks)
}

func TestAnotherNodeListsAtOnce(t *testing.T) {
	node := graphtest.Start(t, people, `{ process: Loop, activities: { Turn: { destinations: [group:desk], events: [{ client: Do, actions: [done] }], lines: [{ to: Turn }] } } }`)
	ann := node.As("ann")
	sides := []*client{ann, ann.At(graphtest.Join(t, node.Database).URL)}
	task := ann.Get(`mutation { loopStart { _tasks { id } } }`).Get("_tasks.0.id").String()
	for i := range 1000 {
		successor := sides[i%2].Get(`mutation($id: ID!) { loopDoDone(id: $id) { _instance { _tasks { id } } } }`, vars{"id": task}).Get("_instance._tasks.0.id").String()
		require.NotEqual(t, task, successor)
		task = successor
		require.Equal(t, []string{task}, list(sides[1-i%2].Get(`{ loopWorklist { nodes { id } } }`).Get("nodes.#.id")))
	}
}

// The work of a page is counted in rows that PostgreSQL reads, which does not depend on the machine's speed.
func TestAPageReadsNoMoreRowsAsTheListGrows(t *testing.T) {
	node := graphtest.Start(t, `directory: { users: { ann: { groups: [g0, g1, g2, g3] }, all: { groups: [g0, g1, g2, g3, g4] } } }`, `
process: Job
data:
  queue: { type: Int, required: true }
  amount: { type: Decimal, indexed: true }
activities:
  Work: { destinations: ["group:g${data.queue}"], events: [{ client: Do, actions: [done] }] }`)
	ann, all, db := node.As("ann"), node.As("all"), graphtest.Connect(t, node.Database)
	queueOf := func(i int) int { // one task in twenty is for ann
		if i%20 == 0 {
			return i / 20 % 4
		}
		return 4
	}
	startMany(ann, "Job", 1000, func(i int) vars { return vars{"queue": queueOf(i), "amount": i} })
	var table string
	require.NoError(t, db.QueryRow(t.Context(), `select relname from pg_class where relname like 'open\_job\_%' and relkind = 'r'`).Scan(&table))

	pages := map[*client]string{
		ann: `{ jobWorklist { nodes { id amount } } }`,
		all: `{ jobWorklist(where: {amount: {gte: 0}}, orderBy: {amount: DESC}) { nodes { id amount } } }`,
	}
	// rowsRead asks a new node, whose connections report their counts when they end.
	rowsRead := func(c *client) (read int64) {
		const counted = `select (select sum(idx_tup_read) from pg_stat_user_indexes where relname = $1) + seq_tup_read from pg_stat_user_tables where relname = $1`
		var before int64
		t.Run("page", func(t *testing.T) {
			require.NoError(t, db.QueryRow(t.Context(), counted, table).Scan(&before))
			require.Len(t, c.At(graphtest.Join(t, node.Database+"&application_name=page").URL).Get(pages[c]).Get("nodes").Array(), 50)
		})
		_, err := db.Exec(t.Context(), `select pg_terminate_backend(pid, 60000) from pg_stat_activity where application_name = 'page'`)
		require.NoError(t, err)
		require.NoError(t, db.QueryRow(t.Context(), counted, table).Scan(&read))
		return read - before
	}
	for c := range pages {
		require.InDelta(t, 55, rowsRead(c), 5)
	}

	// 99 copies of each row, for as many instances, make 100,000 open tasks.
	var columns string
	require.NoError(t, db.QueryRow(t.Context(), `select string_agg(attname, ', ') from pg_attribute where attrelid = $1::text::regclass and attnum > 0`, "routeslip."+table).Scan(&columns))
	copied := regexp.MustCompile(`\w+_id`).ReplaceAllString(columns, "$0 - n")
	_, err := db.Exec(t.Context(), `insert into routeslip.`+table+` select `+copied+` from routeslip.`+table+`, generate_series(1, 99) n;
		select pg_stat_force_next_flush()`)
	require.NoError(t, err)
	for c := range pages {
		require.InDelta(t, 55, rowsRead(c), 5)
	}
	require.EqualValues(t, 5000, ann.Get(`{ jobWorklist { totalCount } }`).Get("totalCount").Int())
}

// The plans of a write are kept, and may date from when its tables held one row.
func TestAnActionReadsNoMoreRowsAsTheListGrows(t *testing.T) {
	const jobs, done = 1000, 100
	node := graphtest.Start(t, `directory: { users: { ann: {} } }`, `
process: Job
data: { amount: { type: Int, indexed: true } }
activities:
  Work: { destinations: [ann], events: [{ client: Do, actions: [done] }] }`)
	db := graphtest.Connect(t, node.Database)
	t.Run("work", func(t *testing.T) {
		ann := node.As("ann").At(graphtest.Join(t, node.Database+"&application_name=work").URL)
		finish := func(count int) {
			ids := list(ann.Get(`query($n: Int) { jobWorklist(first: $n) { nodes { id } } }`, vars{"n": count}).Get("nodes.#.id"))
			for part := range slices.Chunk(ids, 10) {
				ann.Get(`mutation($ids: [ID!]!) { tasksAct(ids: $ids, action: "done") { id } }`, vars{"ids": part})
			}
		}
		startMany(ann, "Job", 41, func(i int) vars { return vars{"amount": i} })
		finish(40)
		_, err := db.Exec(t.Context(), "vacuum analyze")
		require.NoError(t, err)
		startMany(ann, "Job", 20, func(i int) vars { return vars{"amount": i} })
		finish(20)
		startMany(ann, "Job", jobs, func(i int) vars { return vars{"amount": i} })
		finish(done)
		require.EqualValues(t, jobs-done+1, ann.Get(`{ jobList(where: {_state: {eq: ACTIVE}}) { totalCount } }`).Get("totalCount").Int())
	})
	_, err := db.Exec(t.Context(), `select pg_terminate_backend(pid, 60000) from pg_stat_activity where application_name = 'work'`)
	require.NoError(t, err)
	var read int
	require.NoError(t, db.QueryRow(t.Context(), `select (select sum(idx_tup_read) from pg_stat_user_indexes i where i.relid = t.relid) + seq_tup_read
		from pg_stat_user_tables t where relname like 'open\_job\_%'`).Scan(&read))
	require.InDelta(t, 400, read, 200)
}
