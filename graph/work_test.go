package graph_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestAnOrderFromStartToEnd(t *testing.T) {
	node := orders(t)
	alice, bob := node.As("alice"), node.As("bob")
	o := startOrder(alice, vars{"amount": "10.50", "region": "NORTH", "contract": "Net 30"})
	const shown = `{ id _serialNumber __typename _process _activity _clientEvent _folio _status _owner { id } _assignees _instructions
		_actions _platforms _url mobile: _url(platform: "mobile") _dueAt _priority
		... on OrderApprovalTask { amount region customer contract status _instance { id _state _version _revision _originator { name manager { id } } } } }`
	want := `{"id": "` + o.task + `", "_serialNumber": "` + o.task + `", "__typename": "OrderApprovalReview", "_process": "OrderApproval",
		"_activity": "Approval", "_clientEvent": "Review", "_folio": "Order 1", "_status": "AVAILABLE", "_owner": null,
		"_assignees": ["group:managers"], "_instructions": "Check the amount against the contract.", "_actions": ["approve", "decline"],
		"_platforms": ["WEB", "MOBILE"], "_url": "https://orders.example.com/review/1", "mobile": "https://m.example.com/review/1",
		"_dueAt": null, "_priority": 0, "amount": "10.50", "region": "NORTH", "customer": null, "contract": "Net 30", "status": "pending",
		"_instance": {"id": "` + o.id + `", "_state": "ACTIVE", "_version": 1, "_revision": 0, "_originator": {"name": "Alice Example", "manager": {"id": "bob"}}}}`
	// Every route gives the same task.
	equalJSON(t, want, bob.Get(`{ orderApprovalWorklist { nodes `+shown+` } }`).Get("nodes.0"))
	equalJSON(t, want, bob.Get(`{ worklist(platform: "MOBILE") { edges { node `+shown+` } } }`).Get("edges.0.node"))
	equalJSON(t, want, bob.Get(`query($id: String) { task(serialNumber: $id) `+shown+` }`, vars{"id": o.task}))
	equalJSON(t, want, bob.Get(`query($id: ID!) { node(id: $id) { ... on Task `+shown+` } }`, vars{"id": o.task}))
	equalJSON(t, want, bob.Get(`query($id: ID!) { orderApproval(id: $id) { _tasks `+shown+` } }`, vars{"id": o.id}).Get("_tasks.0"))
	equalJSON(t, want, bob.Get(`mutation($id: ID!) { taskRelease(id: $id) `+shown+` }`, vars{"id": o.task}))
	require.Zero(t, bob.Get(`{ worklist(platform: "BATCH") { totalCount } }`).Get("totalCount").Int())

	equalJSON(t, `{"_status": "COMPLETED", "_owner": {"id": "bob"}, "amount": "9", "_instance": {"_state": "COMPLETED", "status": "approved", "_revision": 1, "_tasks": []}}`,
		bob.Get(`mutation($id: ID!) { orderApprovalReviewApprove(id: $id, input: {amount: 9}, comment: "Less.", revision: 0) {
			_status _owner { id } amount _instance { _state status _revision _tasks { id } } } }`, vars{"id": o.task}))

	history := alice.Get(`query($id: ID!) { instance(id: $id) { _history { totalCount nodes { kind actor { id } data task { id } } } } }`, vars{"id": o.id}).Get("_history")
	require.Equal(t, []string{
		"INSTANCE_STARTED", "ACTIVITY_STARTED", "TASK_CREATED", "TASK_COMPLETED", "DATA_CHANGED", "ACTIVITY_COMPLETED",
		"ACTIVITY_STARTED", "DATA_CHANGED", "ACTIVITY_COMPLETED", "INSTANCE_COMPLETED",
	}, list(history.Get("nodes.#.kind")))
	require.EqualValues(t, 10, history.Get("totalCount").Int())
	equalJSON(t, `{}`, history.Get("nodes.0.data.changes.contract")) // audit: false
	require.Equal(t, "Less.", history.Get("nodes.3.data.comment").String())
	equalJSON(t, `{"kind": "DATA_CHANGED", "actor": {"id": "bob"}, "task": null,
		"data": {"activity": "Approval", "changes": {"amount": {"before": "10.50", "after": "9"}}}}`, history.Get("nodes.4"))
}

func TestEachSuccessShowsEverywhereAndAFailureNowhere(t *testing.T) {
	node := orders(t)
	alice, bob, root := node.As("alice"), node.As("bob"), node.As("root")
	stream := root.Subscribe(`subscription { events { cursor } }`)
	var streamed []string
	// did checks the kinds that the last mutation added to the log, and what the lists now hold.
	did := func(lists string, kinds ...string) {
		t.Helper()
		logged := root.Get(`{ events(first: 1000) { nodes { cursor kind } } }`).Get("nodes")
		require.Equal(t, append([]string{}, kinds...), list(logged.Get("#.kind"))[len(streamed):])
		streamed = append(streamed, stream.Take(len(kinds), "cursor")...)
		require.Equal(t, streamed, list(logged.Get("#.cursor")))
		var histories int
		for _, count := range root.Get(`{ instances { nodes { _history { totalCount } } } }`).Get("nodes.#._history.totalCount").Array() {
			histories += int(count.Int())
		}
		require.Len(t, streamed, histories)
		require.JSONEq(t, lists, "["+root.Get(`{ orderApprovalList { nodes { amount _state } } }`).Get("nodes.#.[amount,_state]").Raw+","+
			bob.Get(`{ orderApprovalWorklist { nodes { amount _status } } }`).Get("nodes.#.[amount,_status]").Raw+"]")
	}
	o := startOrder(alice, vars{"amount": 1})
	task, id := vars{"id": o.task}, vars{"id": o.id}
	did(`[[["1", "ACTIVE"]], [["1", "AVAILABLE"]]]`, "INSTANCE_STARTED", "ACTIVITY_STARTED", "TASK_CREATED")
	bob.Get(`mutation($id: ID!) { taskOpen(id: $id) { id } }`, task)
	did(`[[["1", "ACTIVE"]], [["1", "OPEN"]]]`, "TASK_OPENED")
	root.Get(`mutation($id: ID!) { orderApprovalUpdate(id: $id, input: {amount: 2}) { id } }`, id)
	did(`[[["2", "ACTIVE"]], [["2", "OPEN"]]]`, "DATA_CHANGED")
	root.Get(`mutation($id: ID!) { taskRelease(id: $id) { id } }`, task)
	did(`[[["2", "ACTIVE"]], [["2", "AVAILABLE"]]]`, "TASK_RELEASED")

	for _, refused := range []struct{ code, field, mutation string }{
		{"BAD_USER_INPUT", "amount", `orderApprovalReviewApprove(id: $id, input: {amount: -1})`},
		{"BAD_USER_INPUT", "amount", `orderApprovalReviewApprove(id: $id, input: {amount: null})`},
		{"BAD_USER_INPUT", "amount", `orderApprovalReviewApprove(id: $id, input: {amount: "NaN"})`},
		{"BAD_USER_INPUT", "status", `taskAct(id: $id, action: "approve", data: {status: "approved"})`},
		{"BAD_USER_INPUT", "colour", `taskAct(id: $id, action: "approve", data: {colour: "red"})`},
		{"BAD_USER_INPUT", "data", `taskAct(id: $id, action: "approve", data: [1])`},
		{"BAD_USER_INPUT", "action", `taskAct(id: $id, action: "shred")`},
		{"BAD_USER_INPUT", "comment", `taskAct(id: $id, action: "approve", comment: "a\u0000b")`},
		{"CONFLICT", "", `orderApprovalReviewApprove(id: $id, revision: 0)`},
		{"NOT_FOUND", "", `instanceCancel(id: $id)`},
	} {
		err := bob.Refused(refused.code, `mutation($id: ID!) { `+refused.mutation+` { id } }`, task)
		require.Equal(t, refused.field, err.Get("extensions.field").String(), refused.mutation)
	}
	// A faulty argument is found before the first mutation of its request runs.
	bob.Refused("BAD_USER_INPUT", `mutation($id: ID!) { taskOpen(id: $id) { id } orderApprovalStart(input: {orderId: 1, amount: "x"}) { id } }`, task)
	for _, given := range []vars{{}, {"id": nil}} {
		root.Refused("BAD_USER_INPUT", `mutation($id: ID!) { instanceCancel(id: $id) { id } }`, given)
	}
	root.Refused("NOT_FOUND", `mutation { instanceCancel(id: "") { id } }`)
	root.Refused("BAD_USER_INPUT", `query($a: Decimal) { orderApprovalList(where: {amount: {eq: $a}}) { totalCount } }`, vars{"a": nil})
	did(`[[["2", "ACTIVE"]], [["2", "AVAILABLE"]]]`)

	root.Get(`mutation($id: ID!) { instanceCancel(id: $id) { id } }`, id)
	did(`[[["2", "CANCELLED"]], []]`, "TASK_WITHDRAWN", "INSTANCE_CANCELLED")
	bob.Refused("CONFLICT", approve, task)
	root.Refused("CONFLICT", `mutation($id: ID!) { instanceCancel(id: $id) { id } }`, id)

	second := alice.Get(`mutation { instanceStart(process: "OrderApproval", data: {orderId: 2, amount: 3}) { _tasks { id } } }`)
	did(`[[["3", "ACTIVE"], ["2", "CANCELLED"]], [["3", "AVAILABLE"]]]`, "INSTANCE_STARTED", "ACTIVITY_STARTED", "TASK_CREATED")
	bob.Get(`mutation($id: ID!) { taskAct(id: $id, action: "decline") { id } }`, vars{"id": second.Get("_tasks.0.id").String()})
	did(`[[["3", "COMPLETED"], ["2", "CANCELLED"]], []]`,
		"TASK_COMPLETED", "ACTIVITY_COMPLETED", "ACTIVITY_STARTED", "DATA_CHANGED", "ACTIVITY_COMPLETED", "INSTANCE_COMPLETED")
}

// together runs a request for each client at once, and counts the answers by error code or, for successes, by a path.
func together(t *testing.T, clients []*client, path, query string, given vars) map[string]int {
	t.Helper()
	var mu sync.Mutex
	var wg sync.WaitGroup
	counts := map[string]int{}
	for _, c := range clients {
		wg.Go(func() {
			body, err := c.Try(query, given)
			assert.NoError(t, err)
			mu.Lock()
			defer mu.Unlock()
			counts[graphtest.Code(body)+body.Get("data.@values.0."+path).String()]++
		})
	}
	wg.Wait()
	return counts
}

func TestTwentyPeopleOpenOneTask(t *testing.T) {
	node := orders(t)
	nodes := []*graphtest.Node{node, graphtest.Join(t, node.Database)}
	admin, alice := node.As("root").Admin(), node.As("alice")
	var people []*client
	for i := range 20 {
		name := string(rune('a'+i)) + "-manager"
		admin.Get(`mutation($id: ID!) { userSet(id: $id, input: {groups: ["Managers"]}) { id } }`, vars{"id": name})
		people = append(people, node.As(name).At(nodes[i%2].URL))
	}
	for range 5 {
		task := vars{"id": startOrder(alice, vars{"amount": 1}).task}
		require.Equal(t, map[string]int{"OPEN": 1, "CONFLICT": 19}, together(t, people, "_status", `mutation($id: ID!) { taskOpen(id: $id) { _status } }`, task))
		require.Equal(t, map[string]int{"1": 1, "0": 19}, together(t, people, "totalCount", `{ worklist { totalCount } }`, nil))
		require.Equal(t, map[string]int{"COMPLETED": 1, "CONFLICT": 19},
			together(t, people, "_status", `mutation($id: ID!) { orderApprovalReviewApprove(id: $id) { _status } }`, task))
	}
}

func TestIdempotencyKeys(t *testing.T) {
	node := orders(t)
	alice, bob, other := node.As("alice"), node.As("bob"), graphtest.Join(t, node.Database)
	const start = `mutation($amount: Decimal!) { orderApprovalStart(input: {orderId: 1, amount: $amount}, idempotencyKey: "k") { id _tasks { id } } }`
	repeats := []*client{alice, alice, alice, alice.At(other.URL), alice.At(other.URL), alice.At(other.URL)}
	ids := together(t, repeats, "id", start, vars{"amount": 5})
	first := alice.Get(start, vars{"amount": "5"})
	require.Equal(t, map[string]int{first.Get("id").String(): 6}, ids)
	alice.Refused("CONFLICT", start, vars{"amount": 6})
	require.NotEqual(t, first.Get("id").String(), node.As("dave").Get(start, vars{"amount": 6}).Get("id").String())
	require.EqualValues(t, 2, node.As("root").Get(`{ instances { totalCount } }`).Get("totalCount").Int())

	task := vars{"id": first.Get("_tasks.0.id").String()}
	require.Equal(t, map[string]int{"COMPLETED": 4}, together(t, []*client{bob, bob, bob.At(other.URL), bob.At(other.URL)}, "_status",
		`mutation($id: ID!) { orderApprovalReviewApprove(id: $id, idempotencyKey: "a") { _status } }`, task))
	bob.Refused("CONFLICT", `mutation($id: ID!) { orderApprovalReviewDecline(id: $id, idempotencyKey: "a") { id } }`, task)
}

func TestOneBadRowFailsOnlyItsOwnRequest(t *testing.T) {
	node := orders(t)
	_, err := graphtest.Connect(t, node.Database).Exec(t.Context(), `alter table routeslip.instance add check (folio <> 'Order 13')`)
	require.NoError(t, err)
	alice := node.As("alice")
	var wg sync.WaitGroup
	for i := range 40 {
		wg.Go(func() {
			body, err := alice.Try(`mutation($n: Int!) { orderApprovalStart(input: {orderId: $n, amount: 1}) { id } }`, vars{"n": i})
			assert.NoError(t, err)
			assert.Equal(t, i == 13, graphtest.Code(body) == "INTERNAL", body.Raw)
			assert.NotContains(t, body.Raw, "constraint")
		})
	}
	wg.Wait()
	require.EqualValues(t, 39, alice.Get(`{ instances { totalCount } }`).Get("totalCount").Int())
}

func TestActivityDataAndRequiredValues(t *testing.T) {
	node := graphtest.Start(t, example(t, "leave/leave-request.yaml"), example(t, "orders/directory.yaml"))
	alice, bob := node.As("alice"), node.As("bob")
	const start = `mutation { leaveRequestStart(input: {firstDay: "2027-07-12", days: 3}) { _folio _state _errors { message activity event } _tasks { id } } }`
	node.As("erin").Refused("FORBIDDEN", start)
	equalJSON(t, `[{"message": "the destination ${originator.manager} is empty", "activity": "Decision", "event": "Decide"}]`, bob.Get(start).Get("_errors"))
	require.Equal(t, "ERROR", bob.Get(`{ instances { nodes { _state _errors { message } } } }`).Get("nodes.0._state").String())

	task := alice.Get(start).Get("_tasks.0.id").String()
	const object = `mutation($id: ID!, $input: LeaveRequestDecideInput) { leaveRequestDecideObject(id: $id, input: $input) { reason } }`
	require.Equal(t, "reason", bob.Refused("BAD_USER_INPUT", object, vars{"id": task}).Get("extensions.field").String())
	equalJSON(t, `{"reason": "Stocktaking"}`, bob.Get(object, vars{"id": task, "input": vars{"reason": "Stocktaking"}}))
	equalJSON(t, `{"reason": "Stocktaking"}`, alice.Get(`query($id: ID) { task(id: $id) { ... on LeaveRequestDecide { reason } } }`, vars{"id": task}))
	equalJSON(t, `[{"_instructions": "Stocktaking", "granted": false}]`, alice.Get(`{ leaveRequestWorklist { nodes { _instructions granted } } }`).Get("nodes"))

	form := alice.Get(`{ processes { name canStart fields { name type required input min default values } activities { fields { name } clientEvents { actions { name label require } } } } }`).Get("0")
	equalJSON(t, `{"name": "days", "type": "Int", "required": true, "input": true, "min": "1", "default": null, "values": null}`, form.Get("fields.1"))
	equalJSON(t, `{"name": "object", "label": "Send back", "require": ["reason"]}`, form.Get("activities.0.clientEvents.0.actions.1"))
}
