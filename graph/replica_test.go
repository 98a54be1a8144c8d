package graph_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

func TestAReplicaServesReadsButNeverAStaleOne(t *testing.T) {
	primary := graphtest.Postgres(t, "")
	writer := graphtest.Join(t, primary.URL)
	require.NoError(t, writer.TryDeploy(claims, people))
	ann, db := writer.As("ann"), session(t, primary.URL)
	with := func(replica string) *client {
		return ann.At(graphtest.Open(t, primary.URL, graph.Options{Options: store.Options{ReplicaURL: replica}}).URL)
	}
	standby := graphtest.Postgres(t, primary.URL, "max_standby_streaming_delay=0")
	reader, replica := with(standby.URL), session(t, standby.URL)

	// fresh writes on one node and at once reads on another, by each road that reads take.
	fresh := func(reader *client) {
		var working sync.WaitGroup
		for range 4 {
			working.Go(func() {
				for range 15 {
					started, err := ann.Try(`mutation { claimStart(input: {amount: 1}) { id } }`)
					assert.NoError(t, err)
					got, err := reader.Try(`query($id: ID!) { claim(id: $id) { amount _history(first: 1) { nodes { kind } } } claimReport(where: {id: {eq: $id}}) { count } }`,
						vars{"id": started.Get("data.claimStart.id").String()})
					assert.NoError(t, err)
					assert.JSONEq(t, `{"data": {"claim": {"amount": 1, "_history": {"nodes": [{"kind": "INSTANCE_STARTED"}]}}, "claimReport": [{"count": 1}]}}`, got.Raw)
				}
			})
		}
		working.Wait()
		own := reader.Get(`mutation { claimStart(input: {amount: 1}) { _history(first: 1) { nodes { kind } } } }`)
		require.Len(t, own.Get("_history.nodes").Array(), 1)
	}

	// This makes the time of an instance tell which server read it. The replica can be made to sleep in it.
	db.ask(`create or replace function routeslip.id_time(id bigint) returns timestamptz language plpgsql as $$ begin
		if not pg_is_in_recovery() then return '2001-01-01Z'; end if;
		perform pg_sleep(coalesce(nullif(current_setting('test.sleep', true), ''), '0')::int);
		return '2002-01-01Z'; end $$`)
	const where = `{ claimReport { min { _startedAt } } }`
	onReplica := func(c *client) bool { return c.Get(where).Get("0.min._startedAt").Time().Year() == 2002 }
	awaitReplica := func(c *client) {
		for deadline := time.Now().Add(time.Minute); !onReplica(c); {
			require.True(t, time.Now().Before(deadline), "no read went to the replica")
		}
	}
	fresh(reader)
	awaitReplica(reader)
	fresh(reader)

	replica.ask("select pg_wal_replay_pause()")
	replica.await("paused", "select pg_get_wal_replay_pause_state()")
	fresh(reader)
	require.False(t, onReplica(reader))
	replica.ask("select pg_wal_replay_resume()")
	awaitReplica(reader)

	// A read that a recovery conflict cancels is answered by the primary.
	sleepy, answers := with(standby.URL+"&test.sleep=20"), make(chan string)
	const asleep = "select count(*) from pg_stat_activity where wait_event = 'PgSleep'"
	for stuck := false; !stuck; {
		go func() { body, err := sleepy.Try(where); answers <- fmt.Sprint(body.Raw, err) }()
		for answered := false; !answered && !stuck; stuck = replica.ask(asleep) == "1" {
			select {
			case <-answers:
				answered = true
			default:
			}
		}
	}
	db.ask("begin; lock table routeslip." + db.ask("select tablename from pg_tables where tablename like 'index_claim%'") + "; select txid_current(); commit")
	require.Contains(t, <-answers, "2001-01-01")
	replica.await("t", "select sum(confl_lock) > 0 from pg_stat_database_conflicts")

	// Once promoted, its position may run ahead with none of our writes.
	awaitReplica(reader)
	replica.ask("select pg_promote()")
	fresh(reader)
	require.False(t, onReplica(reader))
	standby.Stop()
	fresh(reader)
	fresh(with(standby.URL))
}

func TestAStandbyOfSomethingElseServesNoReads(t *testing.T) {
	primary, foreign := graphtest.Postgres(t, ""), graphtest.Postgres(t, "")
	session(t, primary.URL).ask("create database other")
	for _, url := range []string{primary.URL, foreign.URL, strings.Replace(primary.URL, "/postgres?", "/other?", 1)} {
		require.NoError(t, graphtest.Join(t, url).TryDeploy(claims, people))
	}
	for range 4 { // which puts its position far ahead
		session(t, foreign.URL).ask("select pg_logical_emit_message(true, '', ''), pg_switch_wal()")
	}
	for _, replica := range []string{graphtest.Postgres(t, foreign.URL).URL, strings.Replace(graphtest.Postgres(t, primary.URL).URL, "/postgres?", "/other?", 1)} {
		ann := graphtest.Open(t, primary.URL, graph.Options{Options: store.Options{ReplicaURL: replica}}).As("ann")
		session(t, replica).await("t", "select count(*) > 0 from pg_stat_activity where state = 'idle' and query like '%pg_last_wal_replay_lsn%'")
		id := ann.Get(`mutation { claimStart(input: {amount: 1}) { id } }`).Get("id").String()
		for range 20 {
			equalJSON(t, `{"amount": 1}`, ann.Get(`query($id: ID!) { claim(id: $id) { amount } }`, vars{"id": id}))
		}
	}
	_, err := graph.Open(t.Context(), primary.URL, graph.Options{Options: store.Options{ReplicaURL: "no URL"}})
	require.ErrorContains(t, err, "the replica URL")
}
