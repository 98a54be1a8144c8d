package graph_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store/dial"
)

const pooledProcess = `
process: Loan
data: { amount: Int, late: Boolean }
activities:
  Enter:
    events:
      - call: { object: Note, method: create, with: { amount: "${data.amount}" } }
    lines: [{ to: Approval }]
  Approval:
    destinations: [ben]
    events: [{ client: Review, actions: [approve] }]
    lines: [{ to: Rest }]
  Rest:
    events: [{ wait: 1s }]
---
{ smartobject: Note, table: note, methods: [read, list, create] }
---
directory: { users: { ann: {}, ben: {}, root: { admin: true } } }`

// awkwardDefaults are settings of a database that a node must not work with.
const awkwardDefaults = `do $$ declare setting text; begin
	foreach setting in array array['default_transaction_isolation = serializable', 'synchronous_commit = off', 'timezone = ''Asia/Tokyo''', 'datestyle = german'] loop
		execute format('alter database %I set %s', current_database(), setting);
	end loop; end $$`

// recordSettings notes those under which the log is written.
const recordSettings = `create table public.seen (settings text);
	create function public.see() returns trigger language plpgsql as $$ begin
		insert into public.seen select string_agg(current_setting(name), ' ') from unnest(array[
			'transaction_isolation', 'synchronous_commit', 'timezone', 'statement_timeout', 'idle_in_transaction_session_timeout']) name;
		return null; end $$;
	create trigger see after insert on routeslip.event execute function public.see()`

// leftInSession names all that a session keeps, but for the settings that PgBouncer itself restores.
const leftInSession = `select concat(
	(select string_agg(name, ' ') from pg_settings where source = 'session' and name not in ('application_name', 'client_encoding', 'TimeZone', 'DateStyle', 'transaction_isolation')),
	(select string_agg(statement, ' ') from pg_prepared_statements),
	(select string_agg(channel, ' ') from pg_listening_channels() channel),
	(select string_agg(objid::text, ' ') from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()))`

func TestTwoNodesWorkBehindPgBouncerAndLeaveNothingInItsSessions(t *testing.T) {
	const sessions = 12
	database := graphtest.Database(t)
	db := session(t, database)
	db.ask(awkwardDefaults + "; create table note (id serial primary key, amount int)")
	pooled := graphtest.Pooler(t, database, "default_pool_size = 12")

	var starting sync.WaitGroup
	var nodes [2]*graphtest.Node
	for i, url := range []string{pooled, pooled + "&default_query_exec_mode=simple_protocol"} { // as URLs for PgBouncer often say
		starting.Go(func() { nodes[i] = graphtest.Open(t, url, graph.Options{}) })
	}
	starting.Wait()
	one, two := nodes[0], nodes[1]
	require.NoError(t, one.TryDeploy(pooledProcess))
	db.ask(recordSettings)
	ann, ben := one.As("ann"), two.As("ben")
	ended := ann.At(two.URL).Subscribe(`subscription { events(kinds: [INSTANCE_COMPLETED]) { instance { id } } }`)

	// Both nodes deploy while both write, and a field gets an index, and loses it.
	indexed := edited(t, pooledProcess, "amount: Int", "amount: { type: Int, indexed: true }")
	var working sync.WaitGroup
	for _, node := range nodes {
		working.Go(func() { assert.NoError(t, node.TryDeploy(indexed)) })
		working.Go(func() {
			for amount := range 20 {
				started, err := ann.At(node.URL).Try(`mutation($amount: Int) { loanStart(input: {amount: $amount}) { _state } }`, vars{"amount": amount})
				assert.NoError(t, err)
				assert.JSONEq(t, `{"data": {"loanStart": {"_state": "ACTIVE"}}}`, started.Raw)
			}
		})
	}
	working.Wait()
	const amountIndexes = `select count(*) from pg_index where indisvalid and indexrelid::regclass::text like '%by_amount%'`
	require.Equal(t, "2", db.ask(amountIndexes))
	page := ben.Get(`{ loanWorklist(orderBy: [{amount: DESC}], first: 3) { totalCount nodes { id amount _instance { id } } } }`)
	equalJSON(t, `[40, [19, 19, 18]]`, page.Get("[totalCount,nodes.#.amount]"))
	require.Equal(t, "40|380", db.ask("select count(*), sum(amount) from reporting.loan"))
	require.EqualValues(t, 40, two.As("root").Get(`{ noteList { totalCount } }`).Get("totalCount").Int())
	status, sheet, err := exported(t, ann, "csv", `{ loanList { nodes { amount } } }`)
	require.NoError(t, err)
	require.Equal(t, []int{http.StatusOK, 41}, []int{status, strings.Count(string(sheet), "\n")})
	require.NoError(t, two.TryDeploy(edited(t, pooledProcess, "late: Boolean", "late: Boolean, more: Int")))
	sweep(t, one, 0)

	// A timer ends the instance, and a subscriber of the other node hears of it.
	ben.At(one.URL).Get(`mutation($id: ID!) { loanReviewApprove(id: $id) { id } }`, vars{"id": page.Get("nodes.0.id").Str})
	require.Equal(t, page.Get("nodes.0._instance.id").Str, ended.Next().Get("instance.id").Str)
	require.Equal(t, "read committed on UTC 30s 15s", db.ask("select distinct settings from seen"))

	one.As("root").Admin().Get(`mutation { userSet(id: "ann", input: {disabled: true}) { id } }`)
	require.Contains(t, ended.Message().Raw, "UNAUTHENTICATED")
	ann.At(two.URL).Refused("UNAUTHENTICATED", `{ me { id } }`)

	one.Stop()
	two.Stop()
	for range sessions { // an open transaction keeps its session from the next
		require.Empty(t, session(t, pooled).ask("begin;"+leftInSession))
	}
}

func TestALockBehindPgBouncerIsHeldOnceAndItsLossStopsTheWork(t *testing.T) {
	database := graphtest.Database(t)
	db, ctx := session(t, database), t.Context()
	server, err := dial.Parse(graphtest.Pooler(t, database))
	require.NoError(t, err)
	settings := dial.Settings{"work_mem": "'123kB'"}
	conn, unlock, err := server.Lock(ctx, 1, 2, settings)
	require.NoError(t, err)
	defer unlock()
	require.True(t, server.Pooled())

	require.Equal(t, "f", db.ask("select pg_try_advisory_xact_lock(1, 2)"))
	var memory string
	require.NoError(t, conn.QueryRow(ctx, "show work_mem").Scan(&memory))
	require.Equal(t, "123kB", memory)

	db.ask("select pg_terminate_backend(pid, 60000) from pg_locks where locktype = 'advisory' and (classid, objid) = (1, 2)")
	_, err = conn.Exec(ctx, "create table late ()")
	lost := &pgconn.PgError{}
	require.ErrorAs(t, err, &lost)
	require.Equal(t, dial.CodeLockLost, lost.Code)
	require.ErrorAs(t, conn.QueryRow(ctx, "select $1::int", 1).Scan(new(0)), &lost)
	require.Equal(t, "t", db.ask("select to_regclass('late') is null"))
}

func TestAFrozenTransactionBehindPgBouncerLosesItsLocks(t *testing.T) {
	database := graphtest.Database(t)
	server, err := dial.Parse(graphtest.Pooler(t, database))
	require.NoError(t, err)
	conn, err := server.Connect(t.Context(), dial.Settings{"idle_in_transaction_session_timeout": "'100ms'"})
	require.NoError(t, err)
	defer func() { _ = conn.Close(context.Background()) }()
	_, err = conn.Exec(t.Context(), "begin; select pg_advisory_xact_lock(1)")
	require.NoError(t, err)
	session(t, database).await("t", "select pg_try_advisory_xact_lock(1)")
}

func TestADirectConnectionIsNotTakenForAPooledOne(t *testing.T) {
	server, err := dial.Parse(graphtest.Database(t))
	require.NoError(t, err)
	conn, err := server.Connect(t.Context(), dial.Settings{})
	require.NoError(t, err)
	defer func() { _ = conn.Close(context.Background()) }()
	require.False(t, server.Pooled())
}
