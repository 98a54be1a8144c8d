package graph_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestTheActivityReportCountsAndTimesWhatTheCallerMayView(t *testing.T) {
	const process = `
process: Job
activities:
  Sort: { destinations: [group:desk], events: [{ client: Sort, actions: [done] }], lines: [{ to: Pack }] }
  Pack: { destinations: [ben], events: [{ client: Pack, actions: [done] }], lines: [{ to: Rest }] }
  Rest: { events: [{ wait: 1h }] }`
	node := graphtest.Start(t, process, people, edited(t, process, "Job", "Other"))
	ann, ben, root, kim := node.As("ann"), node.As("ben"), node.As("root"), node.As("kim")
	start := func(c *client, process string) (id, task string) {
		started := c.Get(`mutation($p: String!) { instanceStart(process: $p) { id _tasks { id } } }`, vars{"p": process})
		return started.Get("id").String(), started.Get("_tasks.0.id").String()
	}
	db := graphtest.Connect(t, node.Database)
	for seconds, actor := range map[int]*client{10: ann, 20: ann, 110: ann, 3600: ben} {
		_, task := start(root, "Job")
		actor.Get(`mutation($id: ID!) { jobSortDone(id: $id) { id } }`, vars{"id": task})
		_, err := db.Exec(t.Context(), `update routeslip.task set finished_at = routeslip.id_time(task_id) + $1 * interval '1s'
			where (select _key from reporting.tasks where id = $2) = task_id`, seconds, task)
		require.NoError(t, err)
	}
	start(kim, "Job")
	start(kim, "Other")
	_, taken := start(root, "Job")
	created := ann.Get(`mutation($id: ID!) { taskOpen(id: $id) { _createdAt } }`, vars{"id": taken}).Get("_createdAt")
	cancelled, _ := start(root, "Job")
	root.Get(`mutation($id: ID!) { instanceCancel(id: $id) { id } }`, vars{"id": cancelled})

	const report = `query($from: DateTime, $until: DateTime) { activityReport(process: "Job", from: $from, until: $until) {
		activity count withdrawn waiting waitingSince medianSeconds p95Seconds people { user { id } count waiting waitingSince medianSeconds p95Seconds } } }`
	const counts = "#.[activity,count,withdrawn,waiting,medianSeconds,people.#.[user.id,count,waiting,medianSeconds]]"
	all := root.Get(report)
	equalJSON(t, `[["Sort", 4, 1, 2, 65, [["ann", 3, 1, 20], ["ben", 1, 0, 3600]]], ["Pack", 0, 0, 4, null, [["ben", 0, 4, null]]]]`, all.Get(counts))
	require.InDelta(t, 3076.5, all.Get("0.p95Seconds").Float(), 0.001)
	require.InDelta(t, 101, all.Get("0.people.0.p95Seconds").Float(), 0.001)
	equalJSON(t, `[`+created.Raw+`, null]`, all.Get("0.people.#.waitingSince"))

	equalJSON(t, `[["Sort", 0, 0, 1, null, []], ["Pack", 0, 0, 0, null, []]]`, kim.Get(report).Get(counts))
	equalJSON(t, `[3, 0, 2]`, ann.Get(report).Get("0.[count,withdrawn,waiting]"))
	soon := created.Time().Add(30 * time.Minute)
	equalJSON(t, `[1, 0, 2, 3600]`, root.Get(report, vars{"from": soon}).Get("0.[count,withdrawn,waiting,medianSeconds]"))
	equalJSON(t, `[3, 1, 2, 20]`, root.Get(report, vars{"until": soon}).Get("0.[count,withdrawn,waiting,medianSeconds]"))
	root.Refused("BAD_USER_INPUT", report, vars{"from": soon, "until": created.Time()})
	root.Refused("NOT_FOUND", `{ activityReport(process: "") { count } }`)
}
