package graph_test

import (
	"bufio"
	"encoding/json"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const (
	changes     = `subscription($after: String) { worklistChanges(after: $after) { cursor change taskId task { _status ... on OrderApprovalTask { amount } } } }`
	startedOnly = `subscription($after: String) { events(after: $after, kinds: [INSTANCE_STARTED]) { cursor instance { id } } }`
)

func TestAClientResumesWhereItLeftOff(t *testing.T) {
	node := orders(t)
	alice, bob := node.As("alice"), node.As("bob")
	startOrder(alice, vars{"amount": 0})
	cursor := bob.Get(`{ worklist { eventCursor } }`).Get("eventCursor").String()
	var tasks []string
	for i := range 3 {
		tasks = append(tasks, startOrder(alice, vars{"amount": i}).task)
	}
	stream := bob.At(graphtest.Join(t, node.Database).URL).Subscribe(changes, vars{"after": cursor})
	require.Equal(t, tasks, stream.Take(3, "taskId"))
	require.Equal(t, startOrder(alice, vars{"amount": 4}).task, stream.Next().Get("taskId").String())

	for _, bad := range []string{"", "nonsense!", "ezzzzzz"} {
		require.Equal(t, "after", bob.Subscribe(changes, vars{"after": bad}).Message().Get("payload.0.extensions.field").String())
	}
}

func TestWorklistChanges(t *testing.T) {
	node := orders(t)
	bob, carol, root := node.As("bob"), node.As("carol"), node.As("root")
	cursor := carol.Get(`{ orderApprovalWorklist { eventCursor } }`).Get("eventCursor").String()
	live := carol.Subscribe(changes)
	startOrder(carol, vars{"amount": 1}) // from which she is excluded
	o := startOrder(node.As("alice"), vars{"amount": 1})
	expect := func(want string) {
		t.Helper()
		equalJSON(t, want, live.Next().Get("[change,taskId,task]"))
	}
	expect(`["ADDED", "` + o.task + `", {"_status": "AVAILABLE", "amount": "1"}]`)
	root.Get(`mutation($id: ID!) { orderApprovalUpdate(id: $id, input: {amount: 2}) { id } }`, vars{"id": o.id})
	expect(`["UPDATED", "` + o.task + `", {"_status": "AVAILABLE", "amount": "2"}]`)
	bob.Get(`mutation($id: ID!) { taskOpen(id: $id) { id } }`, vars{"id": o.task})
	expect(`["REMOVED", "` + o.task + `", null]`)
	bob.Get(approve, vars{"id": o.task})
	root.Admin().Get(`mutation { userSet(id: "carol", input: {groups: ["managers"]}) { id } }`)
	expect(`["RESET", null, null]`)
	require.Equal(t, []string{"ADDED", "UPDATED", "REMOVED", "RESET"}, carol.Subscribe(changes, vars{"after": cursor}).Take(4, "change"))
}

func TestAWriteThatCommitsLateIsNotMissed(t *testing.T) {
	node := orders(t)
	other, alice, erin := graphtest.Join(t, node.Database), node.As("alice"), node.As("erin")
	const completed = `subscription($after: String) { events(after: $after, kinds: [INSTANCE_COMPLETED]) { cursor instance { id } } }`
	a, b, bob := startOrder(alice, vars{"amount": 1}), startOrder(alice, vars{"amount": 2}), node.As("bob")
	stream := erin.Subscribe(completed)

	// A begins, and waits for a row that this transaction holds.
	tx, err := graphtest.Connect(t, node.Database).Begin(t.Context())
	require.NoError(t, err)
	_, err = tx.Exec(t.Context(), `select from routeslip.task order by task_id limit 1 for update`)
	require.NoError(t, err)
	var writing sync.WaitGroup
	writing.Go(func() {
		body, err := bob.Try(approve, vars{"id": a.task})
		assert.NoError(t, err)
		assert.Empty(t, graphtest.Code(body))
	})
	for waiting := false; !waiting; {
		require.NoError(t, tx.QueryRow(t.Context(), `select exists (select from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid)))`).Scan(&waiting))
	}
	bob.At(other.URL).Get(approve, vars{"id": b.task})
	first := stream.Next()
	require.Equal(t, b.id, first.Get("instance.id").String())
	require.NoError(t, tx.Rollback(t.Context()))
	writing.Wait()
	require.Equal(t, a.id, stream.Next().Get("instance.id").String())
	require.Equal(t, a.id, erin.At(other.URL).Subscribe(completed, vars{"after": first.Get("cursor").String()}).Next().Get("instance.id").String())
}

func TestTheEventsOfOneActionCanBeReadOneAtATime(t *testing.T) {
	node := orders(t)
	alice := node.As("alice").At(graphtest.Join(t, node.Database).URL)
	o := startOrder(alice, vars{"amount": 1})
	given := vars{"after": alice.Get(`{ events(last: 1) { pageInfo { endCursor } } }`).Get("pageInfo.endCursor").String()}
	node.As("bob").Get(approve, vars{"id": o.task})
	for _, kind := range []string{"TASK_COMPLETED", "ACTIVITY_COMPLETED", "ACTIVITY_STARTED", "DATA_CHANGED", "ACTIVITY_COMPLETED", "INSTANCE_COMPLETED"} {
		page := alice.Get(`query($after: String) { events(after: $after, first: 1) { nodes { cursor kind } pageInfo { hasNextPage } } }`, given)
		stream := alice.Subscribe(`subscription($after: String) { events(after: $after) { cursor kind } }`, given)
		equalJSON(t, page.Get("nodes.0").Raw, stream.Next())
		stream.Close()
		require.Equal(t, kind, page.Get("nodes.0.kind").String())
		require.Equal(t, kind != "INSTANCE_COMPLETED", page.Get("pageInfo.hasNextPage").Bool())
		given["after"] = page.Get("nodes.0.cursor").String()
	}
}

func TestASubscriberLosesEventsWithItsRights(t *testing.T) {
	node := orders(t)
	other, alice, admin := graphtest.Join(t, node.Database), node.As("alice"), node.As("root").Admin()
	erin, bob, dave := node.As("erin").At(other.URL), node.As("bob").At(other.URL), node.As("dave").At(other.URL)
	streams := map[*client]*graphtest.Socket{erin: erin.Subscribe(startedOnly), bob: bob.Subscribe(startedOnly), dave: dave.Subscribe(startedOnly)}
	before := startOrder(alice, vars{"amount": 1})
	require.Equal(t, before.id, streams[erin].Next().Get("instance.id").String())
	require.Equal(t, before.id, streams[bob].Next().Get("instance.id").String())

	admin.Get(`mutation { a: userSet(id: "erin", input: {groups: []}) { id } b: userSet(id: "bob", input: {groups: []}) { id } }`)
	startOrder(alice, vars{"amount": 2})
	// The next event that each gets, live or replayed, is of their own order.
	for c, stream := range streams {
		own := startOrder(c, vars{"amount": 3})
		require.Equal(t, own.id, stream.Next().Get("instance.id").String())
		require.Equal(t, own.id, c.Subscribe(startedOnly, vars{"after": "e0"}).Next().Get("instance.id").String())
	}

	second := node.As("dave")
	admin.Get(`mutation($id: ID!) { keyRevoke(id: $id) { id } }`, vars{"id": admin.Get(`{ keys(user: "dave") { id } }`).Get("@reverse.0.id").String()})
	startOrder(second, vars{"amount": 4})
	equalJSON(t, `["error", "UNAUTHENTICATED"]`, streams[dave].Message().Get("[type,payload.0.extensions.code]"))
	_, err := dave.Dial().Read()
	require.EqualValues(t, 4403, websocket.CloseStatus(err))
}

func TestASlowSubscriberMissesNothingAndDelaysNobody(t *testing.T) {
	node := orders(t)
	const count = 2500
	erin := node.As("erin")
	// Long results fill the socket's buffers, and then the subscriber's queue.
	query := `subscription { events { cursor ` + strings.Repeat("x", 4000) + `: kind } }`
	slow, quick := erin.Subscribe(query), erin.Subscribe(`subscription { events { cursor } }`)
	startMany(node.As("alice"), "OrderApproval", count, func(i int) vars { return vars{"orderId": i, "amount": 1} })
	cursors := quick.Take(3*count, "cursor")
	require.Equal(t, cursors, slow.Take(3*count, "cursor"))
	require.Equal(t, cursors[len(cursors)-1], erin.Get(`{ worklist { eventCursor } }`).Get("eventCursor").String())
}

func TestASocketOutlivesADeployment(t *testing.T) {
	node := orders(t)
	root := node.As("root")
	socket := root.Subscribe(`subscription { events(kinds: [TASK_CREATED]) { __typename task { __typename _actions _instance { _process } } } }`)
	require.NoError(t, graphtest.Join(t, node.Database).TryDeploy(example(t, "leave/leave-request.yaml")))
	node.As("alice").Get(`mutation { instanceStart(process: "LeaveRequest", data: {firstDay: "2027-07-12", days: 3}) { id } }`)
	equalJSON(t, `{"__typename": "LeaveRequestEvent", "task": {"__typename": "LeaveRequestDecide", "_actions": ["grant", "object"], "_instance": {"_process": "LeaveRequest"}}}`, socket.Next())
	socket.Subscribe(`subscription { leaveRequestEvents(after: "e0") { instance { days } } }`)
	require.EqualValues(t, 3, socket.Next().Get("instance.days").Int())
}

func TestServerSentEvents(t *testing.T) {
	node := orders(t)
	body, err := json.Marshal(vars{"query": changes})
	require.NoError(t, err)
	response, err := node.As("bob").Post(body, "text/event-stream")
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	o := startOrder(node.As("alice"), vars{"amount": 7})
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() && lines.Text() != "event: next" {
		require.Regexp(t, `^(|:|retry: \d+|id: e\w+)$`, lines.Text())
	}
	require.True(t, lines.Scan())
	require.Equal(t, o.task, gjson.Get(strings.TrimPrefix(lines.Text(), "data: "), "data.worklistChanges.taskId").String())
}

func TestSocketGuards(t *testing.T) {
	socket := orders(t).As("bob").Subscribe(changes)
	for range 99 {
		socket.Subscribe(changes)
	}
	socket.Subscribe(changes)
	equalJSON(t, `["error", "101", "LIMIT_EXCEEDED"]`, socket.Message().Get("[type,id,payload.0.extensions.code]"))
	socket.Send(vars{"type": "complete", "id": "100"})
	socket.Subscribe(`{ me { id } }`)
	require.Equal(t, "bob", socket.Next().Get("id").String())
	require.Equal(t, "complete", socket.Message().Get("type").String())

	socket.Send(vars{"type": "subscribe", "id": "1", "payload": vars{"query": changes}})
	_, err := socket.Read()
	require.EqualValues(t, 4409, websocket.CloseStatus(err))
}

func TestAnOperationsIdCanBeUsedAgainAtOnce(t *testing.T) {
	node := orders(t)
	socket := node.As("bob").Subscribe(changes)
	for range 20 {
		socket.Send(vars{"type": "complete", "id": "1"})
		socket.Send(vars{"type": "subscribe", "id": "1", "payload": vars{"query": changes}})
	}
	socket.Subscribe(`subscription { events(kinds: []) { kind } }`)
	require.Equal(t, startOrder(node.As("alice"), vars{"amount": 1}).task, socket.Next().Get("taskId").String())
}
