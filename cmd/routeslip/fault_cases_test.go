package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
	"github.com/routeslip/routeslip/store/redislink/redistest"
)

// These are faults at one exact moment, which the fault run meets only by chance. They wait for leases, so they run side by side.

const (
	onlyRoot = "directory: { users: { root: { admin: true } } }"
	ends     = `subscription { events(kinds: [INSTANCE_COMPLETED, INSTANCE_FAILED]) { kind instance { _process } } }`
)

func execute(t *testing.T, database, sql string) {
	t.Helper()
	_, err := graphtest.Connect(t, database).Exec(t.Context(), sql)
	require.NoError(t, err)
}

func TestOnlyTheJobOfADeadNodeRunsAgain(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	arrived, release := make(chan struct{}, 10), make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if arrived <- struct{}{}; requests.Add(1) == 1 {
			select {
			case <-release:
			case <-r.Context().Done():
			}
		}
	}))
	defer receiver.Close()
	node := graphtest.Start(t, onlyRoot, `{ process: Slow, activities: { A: { events: [{ http: { url: "`+receiver.URL+`" } }] } } }`,
		`{ process: Timed, activities: { A: { events: [{ wait: 1d }] } } }`)
	root := node.As("root")
	ended := root.Subscribe(ends)
	root.Get(`mutation { slowStart { id } }`)
	<-arrived
	root.Get(`mutation { timedStart { id } }`)
	execute(t, node.Database, "update routeslip.river_job set state = 'running', attempt = 1, attempted_at = now(), scheduled_at = now() where kind = 'alarm'")
	require.Equal(t, "Timed", ended.Next().Get("instance._process").Str)
	close(release)
	require.Equal(t, "Slow", ended.Next().Get("instance._process").Str)
	require.EqualValues(t, 1, requests.Load())
}

func TestAFrozenNodeLosesTheLog(t *testing.T) {
	t.Parallel()
	node := graphtest.Start(t, onlyRoot, `{ process: P, activities: { A: {} } }`)
	root, frozen := node.As("root"), graphtest.Connect(t, node.Database+"&application_name=routeslip")
	_, err := frozen.Exec(t.Context(), "begin; select routeslip.lock_log(epoch) from routeslip.head for share")
	require.NoError(t, err)
	root.Get(`mutation { pStart { id } }`)
	require.Error(t, frozen.Ping(t.Context()))
}

func TestAWriteToAnotherDatabaseWhoseAnswerIsLostCountsOnce(t *testing.T) {
	t.Parallel()
	books := graphtest.Database(t)
	execute(t, books, "create table booking (id integer generated always as identity primary key, amount numeric)")
	toBooks, url := databaseProxy(t, books)
	node := graphtest.Open(t, graphtest.Database(t), graph.Options{Options: store.Options{Connections: map[string]string{"books": url}}})
	require.NoError(t, node.TryDeploy(onlyRoot, `{ smartobject: Booking, table: booking, connection: books, methods: [list, create] }`,
		`{ process: P, data: { sum: Decimal }, activities: { A: { events: [{ call: { object: Booking, method: create, with: { amount: 0.1 }, into: { sum: "${result.amount + 0.2}" } } }] } } }`))
	root := node.As("root")
	ended, changes := root.Subscribe(ends), root.Subscribe(`subscription { events(kinds: [OBJECT_CHANGED]) { data } }`)

	toBooks.loseCommit("txid_current")
	root.Get(`mutation { pStart { id } }`)
	require.Equal(t, "INSTANCE_COMPLETED", ended.Next().Get("kind").Str)
	require.Equal(t, "0.3", root.Get(`{ pList { nodes { sum } } }`).Get("nodes.0.sum").Str)
	require.Nil(t, toBooks.heard.Load(), "no answer was lost")

	toBooks.loseCommit("")
	root.Refused("UNAVAILABLE", `mutation { bookingCreate(input: {amount: 2}) { id } }`)
	require.ElementsMatch(t, []string{"1", "2"}, changes.Take(2, "data.key.id"))
	require.EqualValues(t, 2, root.Get(`{ bookingList { totalCount } }`).Get("totalCount").Int())

	// After a crash, that database's word on a transaction no longer counts.
	crash := graphtest.Connect(t, graphtest.Superuser(books))
	toBooks.heard.Store(new(func(sent string) bool {
		if !strings.Contains(sent, "commit\x00") || toBooks.heard.Swap(nil) == nil {
			return false
		}
		_, err := crash.Exec(t.Context(), "select pg_stat_reset_shared('bgwriter')") // as recovery does
		return err == nil
	}))
	root.Get(`mutation { pStart { id } }`)
	require.Equal(t, "INSTANCE_FAILED", ended.Next().Get("kind").Str)
	require.Contains(t, root.Get(`{ pList { nodes { _errors { message } } } }`).Raw, "look whether the row was written")
	require.EqualValues(t, 3, root.Get(`{ bookingList { totalCount } }`).Get("totalCount").Int())
}

func TestADeploymentWhoseAnswerIsLostKeepsItsIndexes(t *testing.T) {
	database := graphtest.Database(t)
	toDatabase, url := databaseProxy(t, database)
	node := graphtest.Open(t, url, graph.Options{PollInterval: time.Hour})
	const process = `{ process: P, data: { n: { type: Int, indexed: %t } }, activities: { A: {} } }`
	require.NoError(t, node.TryDeploy(fmt.Sprintf(process, false)))
	toDatabase.loseCommit("create index concurrently")
	require.Error(t, node.TryDeploy(fmt.Sprintf(process, true)))
	run(t, "doctor", "--database-url", database)
}

func TestANodeSubscribesAgainToARedisThatHasGoneSilent(t *testing.T) {
	t.Parallel()
	socket := filepath.Join(socketFolder(t), "redis")
	toRedis := newProxy(t, "unix", socket)
	toRedis.target.Store(new(strings.TrimPrefix(redistest.New(t).Start().URL, "unix://")))
	writer := graphtest.Open(t, graphtest.Database(t), graph.Options{RedisURL: "unix://" + *toRedis.target.Load()})
	require.NoError(t, writer.TryDeploy(onlyRoot, `{ process: P, activities: { A: {} } }`))
	reader := graphtest.Open(t, writer.Database, graph.Options{RedisURL: "unix://" + socket, PollInterval: time.Hour})
	root := writer.As("root")
	ended := root.At(reader.URL).Subscribe(ends)
	root.Get(`mutation { pStart { id } }`)
	ended.Next()
	toRedis.silence()
	root.Get(`mutation { pStart { id } }`)
	ended.Next()
}
