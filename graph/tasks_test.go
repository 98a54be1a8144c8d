package graph_test

import (
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestADraftIsOnlyForItsSaver(t *testing.T) {
	node := graphtest.Start(t, errand, office)
	alice, bob, carol, root := node.As("alice"), node.As("bob"), node.As("carol"), node.As("root")
	id := begin(alice, "Errand", vars{"to": "group:board"})
	task := onlyTask(t, bob)
	save := on("taskSave", task, `data: {note: "private", reason: "private too"}, comment: "private still"`)
	bob.Refused("BAD_USER_INPUT", on("taskSave", task, `data: {to: "bob"}`))
	bob.Get(save)
	equalJSON(t, `{"_status": "OPEN", "note": null, "reason": "private too",
		"_draft": {"data": {"note": "private", "reason": "private too"}, "comment": "private still"}}`, look(bob, task, "ErrandDo", "_status note reason _draft"))

	const shown = `{ ... on ErrandDo { note reason } }`
	for _, other := range []*client{alice, root} {
		equalJSON(t, `{"_draft": null}`, look(other, task, "Task", "_draft"))
		body := other.Do(`{ tasks { nodes ` + shown + ` } errandTasks { nodes ` + shown + ` } events { nodes { data task ` + shown + ` } }
			instances { nodes { _slip { comment } _tasks ` + shown + ` } } }`)
		require.Empty(t, graphtest.Code(body))
		require.NotContains(t, body.Raw, "private")
	}
	require.NotContains(t, root.Get(`mutation($id: ID!) { taskSetDue(id: $id) `+shown+` }`, vars{"id": task}).Raw, "private")

	bob.Get(on("taskRelease", task, ""))
	equalJSON(t, `{"reason": null, "_draft": null}`, look(carol, task, "ErrandDo", "reason _draft"))
	bob.Get(save)
	bob.Get(on("errandDoDone", task, `input: {note: "final"}`))
	equalJSON(t, `{"note": "final", "reason": "private too", "_draft": null}`, look(alice, task, "ErrandDo", "note reason _draft"))
	require.Equal(t, []string{"private still"}, logged(alice, id, "TASK_COMPLETED", "data.comment"))
}

func TestActingOnManyTasks(t *testing.T) {
	node := graphtest.Start(t, errand, office)
	alice, bob := node.As("alice"), node.As("bob")
	for range 3 {
		begin(alice, "Errand", nil)
	}
	begin(alice, "Errand", vars{"to": "carol"})
	begin(bob, "Errand", vars{"to": "carol"})
	his, hers := worklist(bob), worklist(node.As("carol"))
	bob.Get(on("errandDoDone", his[1], ""))
	const many = `mutation($ids: [ID!]!) { tasksAct(ids: $ids, action: "done", data: {note: "All fine"}) { id error { code } task { _status ... on ErrandTask { note } } } }`
	ids := slices.Concat(his, hers, []string{"nonsense"})
	results := bob.Get(many, vars{"ids": ids})
	require.Equal(t, ids, list(results.Get("#.id")))
	equalJSON(t, `[null, {"code": "CONFLICT"}, null, {"code": "NOT_FOUND"}, {"code": "FORBIDDEN"}, {"code": "NOT_FOUND"}]`, results.Get("#.error"))
	const done = `{"_status": "COMPLETED", "note": "All fine"}`
	equalJSON(t, `[`+done+`, null, `+done+`, null, null, null]`, results.Get("#.task"))

	equalJSON(t, `[]`, bob.Get(many, vars{"ids": []string{}}))
	bob.Refused("BAD_USER_INPUT", many, vars{"ids": nil})
	bob.Refused("LIMIT_EXCEEDED", many, vars{"ids": slices.Repeat(his[:1], 1001)})
}

func TestTaskListsShowWhoHasWhat(t *testing.T) {
	node := graphtest.Start(t, errand, motion, office)
	alice, bob, root := node.As("alice"), node.As("bob"), node.As("root")
	begin(alice, "Errand", vars{"note": "b"})
	bob.Get(on("errandDoDone", onlyTask(t, bob), ""))
	begin(alice, "Errand", vars{"note": "a", "to": "group:board"})
	bob.Get(on("taskOpen", onlyTask(t, bob), ""))
	begin(root, "Errand", vars{"note": "c", "to": "erin"})
	begin(root, "Motion", nil)

	notes := func(c *client, args string) []string {
		page := c.Get(`{ errandTasks(first: 10, ` + args + `) { totalCount nodes { note } } }`)
		require.Equal(t, page.Get("nodes.#").Int(), page.Get("totalCount").Int())
		return list(page.Get("nodes.#.note"))
	}
	require.Equal(t, []string{"c", "a", "b"}, notes(root, ""))
	require.Equal(t, []string{"a", "b"}, notes(alice, ""))
	require.Equal(t, []string{"b", "a"}, notes(bob, "orderBy: [{note: DESC}]"))
	require.Empty(t, notes(node.As("carol"), ""))
	require.Equal(t, []string{"a"}, notes(root, `assignee: "group:Board"`))
	require.Equal(t, []string{"a"}, notes(root, `where: {_owner: {eq: "bob"}, _status: {ne: COMPLETED}}`))
	require.Equal(t, []string{"b"}, notes(root, `where: {_instance: {_state: {eq: COMPLETED}}}`))

	for c, want := range map[*client]int{root: 6, bob: 5, alice: 2, node.As("frank"): 0} {
		var seen int
		for page := (vars{"after": nil}); page != nil; {
			got := c.Get(`query($after: String) { tasks(first: 2, after: $after, orderBy: [{_dueAt: ASC}]) { totalCount nodes { id } pageInfo { hasNextPage endCursor } } }`, page)
			require.EqualValues(t, want, got.Get("totalCount").Int())
			seen, page = seen+len(got.Get("nodes").Array()), nil
			if got.Get("pageInfo.hasNextPage").Bool() {
				page = vars{"after": got.Get("pageInfo.endCursor").String()}
			}
		}
		require.Equal(t, want, seen)
	}
}

func TestWorkersShareAQueueAndALeaseEnds(t *testing.T) {
	node := graphtest.Start(t, errand, office)
	workers := []*client{node.As("bob"), graphtest.Join(t, node.Database).As("bob"), node.As("carol")}
	startMany(node.As("alice"), "Errand", 60, func(int) vars { return vars{"to": "group:board"} })
	all := worklist(workers[0])
	const take = `mutation($n: Int, $lease: String) { tasksTake(platform: "batch", count: $n, lease: $lease) { id _status } }`
	for _, bad := range []vars{{"n": -1, "lease": "1m"}, {"n": 1, "lease": "0s"}, {"n": 1, "lease": "soon"}} {
		workers[0].Refused("BAD_USER_INPUT", take, bad)
	}

	stream := node.As("root").Subscribe(`subscription { events(kinds: [TASK_RELEASED]) { task { id } } }`)
	require.Equal(t, all[:2], list(workers[2].Get(take, vars{"n": 2, "lease": "2s"}).Get("#.id")))
	workers[2].Get(on("errandDoDone", all[0], ""))
	require.Equal(t, all[1], stream.Next().Get("task.id").String())

	taken := make([][]string, len(workers))
	var working sync.WaitGroup
	for i, worker := range workers {
		working.Go(func() {
			body, err := worker.Try(take, vars{"n": 20, "lease": "1h"})
			assert.NoError(t, err)
			taken[i] = list(body.Get("data.tasksTake.#.id"))
		})
	}
	working.Wait()
	require.ElementsMatch(t, all[1:], slices.Concat(taken...))
	equalJSON(t, `[]`, workers[0].Get(take, vars{"n": 1, "lease": "1h"}))
}

func TestASleepingTaskWakes(t *testing.T) {
	node := graphtest.Start(t, errand, office)
	bob := node.As("bob")
	begin(node.As("alice"), "Errand", nil)
	task, stream := onlyTask(t, bob), bob.Subscribe(`subscription { worklistChanges { change } }`)
	bob.Refused("BAD_USER_INPUT", on("taskSleep", task, `until: "2020-01-01T00:00:00Z"`))
	bob.Get(on("taskSleep", task, ""))
	require.Empty(t, worklist(bob))
	for _, name := range []string{"worklist", "errandWorklist"} {
		require.Equal(t, []string{task}, list(bob.Get(`{ `+name+`(where: {_status: {eq: SLEEPING}}) { nodes { id } } }`).Get("nodes.#.id")))
	}
	bob.Get(on("taskWake", task, ""))
	bob.Get(on("taskSleep", task, `until: "`+fromNow(time.Second)+`"`))
	require.Equal(t, []string{"REMOVED", "ADDED", "REMOVED", "ADDED"}, stream.Take(4, "change"))
	require.Equal(t, task, onlyTask(t, bob))
}

func TestWorklistChangesKeepUpWithTheWorklist(t *testing.T) {
	node := graphtest.Start(t, errand, motion, office)
	alice, bob, carol, erin, root := node.As("alice"), node.As("bob"), node.As("carol"), node.As("erin"), node.As("root")
	type follower struct {
		*client
		live  *graphtest.Socket
		tasks map[string]bool
	}
	const query = `subscription($after: String) { worklistChanges(after: $after) { change taskId } }`
	var followers []follower
	for _, c := range []*client{bob, carol, erin} {
		followers = append(followers, follower{c, c.Subscribe(query), map[string]bool{}})
	}
	// follow applies changes up to the end of a task that all have.
	follow := func(stream *graphtest.Socket, tasks map[string]bool, marker string) {
		for {
			change := stream.Next()
			id, kind := change.Get("taskId").String(), change.Get("change").String()
			require.Equal(t, kind != "ADDED", tasks[id], change.Raw)
			if tasks[id] = true; kind == "REMOVED" {
				if delete(tasks, id); id == marker {
					return
				}
			}
		}
	}
	require.NoError(t, node.DeployAs("marker", `{process: Marker, activities: {A: {destinations: [bob, carol, erin], events: [{client: Mark, actions: [ok]}]}}}`))
	id := begin(alice, "Errand", vars{"to": "group:board"})
	task, vote := onlyTask(t, bob), begin(alice, "Motion", nil)
	ballot := worklist(bob)[1]
	var marker string
	for _, step := range []struct {
		by       *client
		mutation string
	}{
		{bob, on("taskDelegate", task, `to: "erin"`)},
		{erin, on("taskSleep", task, "")},
		{root, on("instanceSuspend", id, "")},
		{root, on("instanceResume", id, "")},
		{erin, on("taskWake", task, "")},
		{erin, on("taskRedirect", task, `to: "bob"`)},
		{bob, away("carol", fromNow(time.Hour))},
		{root, on("instanceSuspend", vote, "")},
		{root, on("instanceResume", vote, "")},
		{bob, on("taskDelegate", ballot, `to: "group:board"`)},
		{carol, on("motionVoteSupport", ballot, `input: {topic: "tea"}`)},
		{carol, on("taskSave", task, "")},
		{bob, back},
		{root, on("errandUpdate", id, `input: {to: "erin"}`)},
		{root, on("instanceGoTo", id, `activity: "Doing"`)},
		{root, on("instanceCancel", vote, "")},
	} {
		step.by.Get(step.mutation)
		marker = root.Get(`mutation { markerStart { _tasks { id } } }`).Get("_tasks.0.id").String()
		erin.Get(on("markerMarkOk", marker, ""))
		for _, f := range followers {
			follow(f.live, f.tasks, marker)
			require.ElementsMatch(t, worklist(f.client), slices.Collect(maps.Keys(f.tasks)), step.mutation)
		}
	}
	for _, f := range followers {
		replayed := map[string]bool{}
		follow(f.Subscribe(query, vars{"after": "e0"}), replayed, marker)
		require.Equal(t, f.tasks, replayed)
	}
}
