package main

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

// acknowledged collects the writes that a node has answered.
type acknowledged struct {
	mu sync.Mutex
	// status holds, by instance, "" if it was started or "approved".
	status map[string]string
}

// work starts and approves orders until the node goes away.
func (a *acknowledged) work(t *testing.T, alice, bob *graphtest.Client, name string) {
	note := func(id, status string) {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.status[id] = status
	}
	for i := 0; ; i++ {
		body, err := alice.Try(`mutation($key: String) { s: orderApprovalStart(input: {orderId: 1, amount: 1}, idempotencyKey: $key) { id _tasks { id } } }`,
			vars{"key": fmt.Sprint(name, "/", i)})
		if err != nil || !assert.Empty(t, graphtest.Code(body), body.Raw) {
			return
		}
		id := body.Get("data.s.id").String()
		note(id, "")
		body, err = bob.Try(`mutation($id: ID!) { orderApprovalReviewApprove(id: $id) { id } }`, vars{"id": body.Get("data.s._tasks.0.id").String()})
		if err != nil || !assert.Empty(t, graphtest.Code(body), body.Raw) {
			return
		}
		note(id, "approved")
	}
}

// all pages through a connection, and returns a path of each node.
func all(c *graphtest.Client, field, nodes, path string) (texts []string) {
	for given, more := (vars{}), true; more; {
		page := c.Get(`query($after: String) { `+field+`(first: 1000, after: $after) { nodes { `+nodes+` } pageInfo { hasNextPage endCursor } } }`, given)
		texts = append(texts, graphtest.Strings(page.Get("nodes.#."+path))...)
		given["after"], more = page.Get("pageInfo.endCursor").String(), page.Get("pageInfo.hasNextPage").Bool()
	}
	return texts
}

func TestAKilledNodeLosesNothing(t *testing.T) {
	data := t.TempDir()
	restart := func() *process { return launch(t, "dev", graphtest.Root("examples/orders"), "--data", data) }
	dev := restart()
	alice, bob, erin := dev.as("alice", "--data", data), dev.as("bob", "--data", data), dev.as("erin", "--data", data)
	writes := &acknowledged{status: map[string]string{}}
	received := []string{erin.Get(`{ worklist { eventCursor } }`).Get("eventCursor").String()}
	resume := func() *graphtest.Socket {
		return erin.At(dev.url).Subscribe(`subscription($after: String) { events(after: $after) { cursor } }`, vars{"after": received[len(received)-1]})
	}

	for round := range 3 {
		stream := resume()
		var working sync.WaitGroup
		for worker := range 16 {
			working.Go(func() { writes.work(t, alice.At(dev.url), bob.At(dev.url), fmt.Sprint(round, "/", worker)) })
		}
		received = append(received, stream.Take(3000, "cursor")...)
		dev.end(os.Kill)
		working.Wait()
		for message, err := stream.Read(); err == nil; message, err = stream.Read() {
			received = append(received, message.Get("payload.data.events.cursor").String())
		}
		// This waits for the folder's lock, so it also shows that PostgreSQL ended with its parent.
		dev = restart()
	}

	erin = erin.At(dev.url)
	logged := all(erin, "events", "cursor", "cursor")
	received = append(received, resume().Take(len(logged)-len(received)+1, "cursor")...)
	require.Equal(t, logged, received[1:])

	statuses, stored := all(erin, "orderApprovalList", "status", "status"), map[string]string{}
	for i, id := range all(erin, "orderApprovalList", "id", "id") {
		stored[id] = statuses[i]
	}
	require.NotEmpty(t, writes.status)
	for id, status := range writes.status {
		require.Contains(t, stored, id)
		require.Contains(t, stored[id], status)
	}
	// Nothing is half done: each order has its whole history, and a task only if it is pending.
	pending := len(all(bob.At(dev.url), "orderApprovalWorklist", "id", "id"))
	require.Len(t, logged, 3*pending+9*(len(stored)-pending))
}
