package graph_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

// keepingAnHour joins a node whose log is kept that long.
func keepingAnHour(t *testing.T, database string) *graphtest.Node {
	t.Helper()
	return graphtest.Open(t, database, graph.Options{Options: store.Options{LogRetention: time.Hour}})
}

func TestACursorPastRetentionHasExpiredAndHistoryStays(t *testing.T) {
	node := orders(t)
	other, alice, bob, erin := keepingAnHour(t, node.Database), node.As("alice"), node.As("bob"), node.As("erin")
	end := func() vars { return vars{"after": erin.Get(`{ worklist { eventCursor } }`).Get("eventCursor").Str} }
	const page = `query($after: String) { events(after: $after) { totalCount nodes { instance { id } } } }`
	const history = `query($id: ID!) { instance(id: $id) { _history(after: "e0") { totalCount nodes { cursor kind } } } }`
	startOrder(alice, vars{"amount": 1})
	old, o := end(), startOrder(alice, vars{"amount": 2})
	node.As("root").Get(`mutation($id: ID!) { orderApprovalUpdate(id: $id, input: {amount: 3}) { id } }`, vars{"id": o.id})
	last, before, live := end(), alice.Get(history, vars{"id": o.id}), bob.Subscribe(changes)
	private := func() (count int) {
		require.NoError(t, graphtest.Connect(t, node.Database).QueryRow(t.Context(), "select count(*) from routeslip.event where kind = 'TASK_REFRESHED'").Scan(&count))
		return count
	}

	sweep(t, other, 59*time.Minute)
	require.Len(t, erin.Get(page, old).Get("nodes").Array(), 4)
	require.Equal(t, 1, private())
	sweep(t, other, 61*time.Minute)
	require.Zero(t, private())
	for _, url := range []string{node.URL, other.URL} {
		require.Equal(t, "after", erin.At(url).Refused("CURSOR_EXPIRED", page, old).Get("extensions.field").Str)
		for _, query := range []string{changes, startedOnly} {
			equalJSON(t, `["error", "CURSOR_EXPIRED"]`, bob.At(url).Subscribe(query, old).Message().Get("[type,payload.0.extensions.code]"))
		}
		equalJSON(t, `{"totalCount": 0, "nodes": []}`, erin.At(url).Get(page, last))
	}
	equalJSON(t, before.Raw, alice.Get(history, vars{"id": o.id}))
	require.Equal(t, last, end())

	resumed, young := bob.At(other.URL).Subscribe(changes, last), startOrder(alice, vars{"amount": 4})
	require.Equal(t, young.task, resumed.Next().Get("taskId").Str)
	require.Equal(t, young.task, live.Next().Get("taskId").Str)
	equalJSON(t, `[3, "`+young.id+`"]`, erin.Get(page).Get("[totalCount,nodes.0.instance.id]"))
}

func TestTheSweepRemovesRaisedEventsWithTheirKeysUnlessAPolicyWaits(t *testing.T) {
	node := keepingAnHour(t, graphtest.Database(t))
	require.NoError(t, node.TryDeploy(invoices))
	root, db := node.As("root"), graphtest.Connect(t, node.Database)
	const count = 2500 // more than a batch
	for first := 0; first < count; first += 500 {
		var fields string
		for i := first; i < first+500; i++ {
			fields += fmt.Sprintf(`e%d: paidRaise(input: {number: "1"}, idempotencyKey: "%[1]d") { cursor } `, i)
		}
		root.Get("mutation {" + fields + "}")
	}
	left := func(change string) (counts [2]int) {
		_, err := db.Exec(t.Context(), change)
		require.NoError(t, err)
		sweep(t, node, 2*time.Hour)
		require.NoError(t, db.QueryRow(t.Context(), "select count(*), (select count(*) from routeslip.idempotency) from routeslip.event").Scan(&counts[0], &counts[1]))
		return counts
	}
	require.Equal(t, [2]int{1, 1}, left("insert into routeslip.pending (lane, due, seq, instance_id) values ('', 'infinity', 7, 0)"))
	root.Refused("CONFLICT", `mutation { paidRaise(input: {number: "2"}, idempotencyKey: "6") { cursor } }`)
	require.Equal(t, [2]int{0, 0}, left("delete from routeslip.pending"))
	root.Get(`mutation { paidRaise(input: {number: "2"}, idempotencyKey: "6") { cursor } }`)
}

func TestAnExpiredEventLetsGoOfItsFiles(t *testing.T) {
	node, send := takingMail(t, graphtest.Database(t))
	other := keepingAnHour(t, node.Database)
	require.NoError(t, send(mailWith("Copy", "content"), "copies@example.com"))
	sweep(t, other, 59*time.Minute)
	require.Equal(t, 1, rowsIn(t, node, "file"))
	sweep(t, other, 61*time.Minute)
	require.Zero(t, rowsIn(t, node, "file"))
}

func TestADigestCannotOutlastItsEvents(t *testing.T) {
	node := keepingAnHour(t, graphtest.Database(t))
	require.NoError(t, node.TryDeploy(mailedOffice))
	refusal := node.As("alice").Refused("BAD_USER_INPUT", `mutation { notificationSubscribe(digest: "1h") { id } }`)
	require.Equal(t, "digest", refusal.Get("extensions.field").Str)
	node.As("alice").Get(`mutation { notificationSubscribe(digest: "59m") { id } }`)
}
