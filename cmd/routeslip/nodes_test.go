package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store/redislink/redistest"
)

const tallies = `
event: Ticked
data: { n: { type: Int, required: true } }
---
policy: Count
event: Ticked
do: [{ start: { process: Tally, with: { n: "${event.data.n}" } } }]
---
process: Tally
data: { n: Int }
activities: { Hold: { events: [{ wait: 100d }] } }`

// tick raises an event on the nodes in turn, until one answers.
func tick(t *testing.T, c *graphtest.Client, urls []string, n int) {
	for try := n; try < n+2*len(urls); try++ {
		body, err := c.At(urls[try%len(urls)]).Try(`mutation($n: Int!, $key: String) { tickedRaise(input: {n: $n}, idempotencyKey: $key) { cursor } }`,
			vars{"n": n, "key": fmt.Sprint(n)})
		if err == nil {
			assert.Empty(t, graphtest.Code(body), body.Raw)
			return
		}
	}
	assert.Fail(t, "no node answered")
}

func TestLosingANodeAndRedisLosesAndRepeatsNothing(t *testing.T) {
	const count = 10_000
	redis, database, file := redistest.New(t).Start(), graphtest.Database(t), filepath.Join(t.TempDir(), "tallies.yaml")
	serve := func() *process { return launch(t, "serve", "--database-url", database, "--redis-url", redis.URL) }
	doomed, survivor := serve(), serve()
	root := survivor.as("root", "--admin", "--database-url", database)
	require.NoError(t, os.WriteFile(file, []byte(tallies), 0o600))
	run(t, "deploy", file, "--url", doomed.url, "--token", root.Token)
	const ticks = `subscription($after: String) { events(after: $after, kinds: [CUSTOM]) { cursor data } }`
	steady, moving := root.Subscribe(ticks), root.At(doomed.url).Subscribe(ticks)
	runs := root.Subscribe(`subscription { events(kinds: [INSTANCE_STARTED]) { data } }`)

	// The senders stay a little ahead of the subscriber, so that each blow falls in mid-flow.
	allowed := make(chan int, count)
	var raising sync.WaitGroup
	var abandoned atomic.Bool
	for range 32 {
		raising.Go(func() {
			for n := range allowed {
				if !abandoned.Load() {
					tick(t, root, []string{doomed.url, survivor.url}, n)
				}
			}
		})
	}
	defer func() { abandoned.Store(true); close(allowed); raising.Wait() }()
	var numbers, seen, moved []string
	advance := func(upTo int) {
		for n := len(numbers); n < min(upTo+1000, count); n++ {
			numbers = append(numbers, fmt.Sprint(n))
			allowed <- n
		}
		seen = append(seen, steady.Take(upTo-len(seen), "cursor")...)
		moved = append(moved, moving.Take(upTo-len(moved), "cursor")...)
	}

	advance(2000)
	redis.Stop()
	survivor.await("Redis is away")
	advance(4000)
	redis.Start()
	require.Equal(t, "Redis is back", survivor.await(`Redis is \w+`), "an outage is logged once")
	advance(6000)
	doomed.end(os.Kill)
	moving = root.At(serve().url).Subscribe(ticks, vars{"after": moved[len(moved)-1]})
	advance(count)

	require.Equal(t, seen, moved)
	started := runs.Take(count, "data.changes.n.after")
	require.Eventually(t, func() bool { return root.Admin().Get(`{ policies { waiting } }`).Get("0.waiting").Int() == 0 }, time.Minute, 20*time.Millisecond)
	once := map[string]bool{}
	for _, n := range started {
		once[n] = true
	}
	require.Len(t, once, count)
	require.EqualValues(t, count, root.Get(`{ tallyList { totalCount } }`).Get("totalCount").Int())
	logged := root.Get(`{ events(kinds: [CUSTOM], last: 1) { totalCount nodes { cursor } } }`)
	require.EqualValues(t, count, logged.Get("totalCount").Int())
	require.Equal(t, seen[count-1], logged.Get("nodes.0.cursor").Str)
	require.Len(t, slices.Compact(slices.Sorted(slices.Values(seen))), count)
}

func TestAShortRetentionHoldsOnANodeThatStartsWithoutRedis(t *testing.T) {
	database, file := graphtest.Database(t), filepath.Join(t.TempDir(), "tallies.yaml")
	node := launch(t, "serve", "--database-url", database, "--redis-url", "unix://"+filepath.Join(t.TempDir(), "absent"), "--log-retention", "1s")
	root := node.as("root", "--admin", "--database-url", database)
	require.NoError(t, os.WriteFile(file, []byte(tallies), 0o600))
	run(t, "deploy", file, "--url", node.url, "--token", root.Token)
	tick(t, root, []string{node.url}, 1)
	require.Eventually(t, func() bool {
		return graphtest.Code(root.Do(`{ events(after: "e0") { totalCount } }`)) == "CURSOR_EXPIRED"
	}, time.Minute, 20*time.Millisecond)
}

func TestBadFlagsOfANodeAreNamed(t *testing.T) {
	database := graphtest.Database(t)
	for flag, want := range map[string]string{
		"--log-retention=30":                  "--log-retention has no unit",
		"--log-retention=0s":                  "--log-retention must be at least 1s",
		"--rate-limit=-1":                     "--rate-limit must not be negative",
		"--redis-url=redis://:secret@host:no": "the Redis URL: invalid port",
	} {
		_, stderr, err := try("serve", "--database-url", database, "--listen", "127.0.0.1:0", flag)
		require.Error(t, err)
		require.Contains(t, stderr, want)
		require.NotContains(t, stderr, "secret")
	}
}
