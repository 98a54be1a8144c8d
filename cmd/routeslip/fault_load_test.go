//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const (
	// answerWait is how long a client waits before it asks the other node as well.
	answerWait = time.Second
	retryGap   = 50 * time.Millisecond
	// thinkTime is a client's pause between two claims.
	thinkTime = 100 * time.Millisecond
)

var voters = []string{"ada", "ben", "cy"}

// acknowledgement is what the nodes have acknowledged of one instance.
type acknowledgement struct {
	id string
	// ballots are the tasks of the vote by voter, and done the tasks that were completed.
	ballots map[string]string
	done    []string
	// voted is when the last vote was acknowledged, if all were cast.
	voted time.Time
}

// load is the clients of a cluster.
type load struct {
	*cluster
	// ctx ends if the run is given up.
	ctx            context.Context
	stopping       atomic.Bool
	working, calls sync.WaitGroup
	begun, resent  atomic.Int64
	// acknowledged counts the writes by the node that answered.
	acknowledged [2]atomic.Int64

	mu       sync.Mutex
	claims   map[int64]*acknowledgement
	refusals []string
	slowest  time.Duration
}

// write sends a mutation to the nodes in turn until one acknowledges it. An attempt that is late stays under way.
func (l *load) write(user string, node int, mutation string, given vars) gjson.Result {
	began := time.Now()
	for ; l.ctx.Err() == nil; node++ {
		answers, client := make(chan gjson.Result, 1), l.users[user].At(l.nodes[node%2].url)
		l.calls.Go(func() {
			body, err := client.Try(mutation, given)
			if code := graphtest.Code(body); err == nil && code != "" && code != "UNAVAILABLE" {
				l.mu.Lock()
				l.refusals = append(l.refusals, body.Raw)
				l.mu.Unlock()
			}
			if err != nil {
				body = gjson.Result{}
			}
			answers <- body
		})
		select {
		case body := <-answers:
			if result := body.Get("data.@values.0"); result.IsObject() && !body.Get("errors").Exists() {
				l.acknowledged[node%2].Add(1)
				l.mu.Lock()
				defer l.mu.Unlock()
				l.slowest = max(l.slowest, time.Since(began))
				return result
			}
			time.Sleep(retryGap)
		case <-time.After(answerWait):
		}
		l.resent.Add(1)
	}
	return gjson.Result{}
}

// work takes claims through their process. One in ten is left at its review, and one in the middle of its vote.
func (l *load) work() {
	for ; !l.stopping.Load() && l.ctx.Err() == nil; time.Sleep(thinkTime) {
		n := l.begun.Add(1)
		started := l.write("ann", int(n), `mutation($n: Int!, $key: String) { claimStart(input: {n: $n}, idempotencyKey: $key) { id _tasks { id } } }`,
			vars{"n": n, "key": fmt.Sprint(n)})
		c := &acknowledgement{id: started.Get("id").Str, ballots: map[string]string{}}
		if n%10 != 0 {
			l.decide(n, c, started.Get("_tasks.0.id").Str)
		}
		l.mu.Lock()
		l.claims[n] = c
		l.mu.Unlock()
	}
}

func (l *load) decide(n int64, c *acknowledgement, review string) {
	approved := l.write("max", int(n+1), `mutation($id: ID!, $key: String) { claimCheckApprove(id: $id, idempotencyKey: $key) { _instance { _tasks { id _assignees } } } }`,
		vars{"id": review, "key": review})
	for _, task := range approved.Get("_instance._tasks").Array() {
		c.ballots[task.Get("_assignees.0").Str] = task.Get("id").Str
	}
	c.done = []string{review}
	var voting sync.WaitGroup
	for i, voter := range voters {
		if ballot := c.ballots[voter]; n%10 != 5 || i > 0 {
			c.done = append(c.done, ballot)
			voting.Go(func() {
				l.write(voter, int(n)+i, `mutation($id: ID!, $key: String) { claimVoteSupport(id: $id, idempotencyKey: $key) { id } }`, vars{"id": ballot, "key": ballot})
			})
		}
	}
	if voting.Wait(); len(c.done) > len(voters) {
		c.voted = time.Now()
	}
}

// bank is the receiver of the claims' requests. It is slow enough to be caught in one, and puts off some.
type bank struct {
	mu sync.Mutex
	// keys holds the idempotency key of each request, by claim.
	keys map[int64][]string
}

func (b *bank) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	n, key := gjson.GetBytes(body, "n").Int(), r.Header.Get("Idempotency-Key")
	b.mu.Lock()
	b.keys[n] = append(b.keys[n], key)
	putOff := n%7 == 0 && len(b.keys[n]) == 1
	b.mu.Unlock()
	if time.Sleep(time.Duration(n%5) * 30 * time.Millisecond); putOff {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	_ = json.NewEncoder(w).Encode(vars{"receipt": key})
}

// subscriber follows a stream, and resumes from its last cursor whenever that breaks.
type subscriber struct {
	user, field string
	// node is where it subscribes. With a stride of 1 it moves to the other after each break.
	node, stride int

	mu      sync.Mutex
	cursors []string
	resumed int
}

func (s *subscriber) last(or string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.cursors) == 0 {
		return or
	}
	return s.cursors[len(s.cursors)-1]
}

func (s *subscriber) follow(ctx context.Context, c *cluster) {
	for node := s.node; ctx.Err() == nil; node += s.stride {
		before := s.last("e0")
		if s.listen(ctx, c.nodes[node%2].url, c.users[s.user].Token, before); ctx.Err() == nil && s.last("e0") != before {
			s.resumed++
		}
		time.Sleep(retryGap)
	}
}

func (s *subscriber) listen(ctx context.Context, base, token, after string) {
	conn, _, err := websocket.Dial(ctx, base+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}) //nolint:bodyclose // the library closes it
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	for err = wsjson.Write(ctx, conn, vars{"type": "connection_init", "payload": vars{"Authorization": "Bearer " + token}}); err == nil; {
		var text []byte
		_, text, err = conn.Read(ctx)
		switch message := gjson.ParseBytes(text); message.Get("type").Str {
		case "connection_ack":
			query := fmt.Sprintf(`subscription { %s(after: %q) { cursor } }`, s.field, after)
			err = wsjson.Write(ctx, conn, vars{"type": "subscribe", "id": "1", "payload": vars{"query": query}})
		case "next":
			if message.Get("payload.errors").Exists() {
				return
			}
			s.mu.Lock()
			s.cursors = append(s.cursors, message.Get("payload.data."+s.field+".cursor").Str)
			s.mu.Unlock()
		case "error", "complete":
			return
		}
	}
}
