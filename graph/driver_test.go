package graph_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

const counting = `
process: Count
data: { n: Int }
activities:
  Read: { events: [{ call: { object: Account, method: read, with: { id: 1 }, into: { n: n } } }] }
---
{ smartobject: Account, table: account, methods: [read, list, update] }
---
directory: { users: { root: { admin: true } } }`

const accountTable = `create table public.account (id int primary key, n smallint); insert into public.account values (1, 7)`

// useAccount reads and writes the table by each road.
func useAccount(t *testing.T, root *client) {
	t.Helper()
	require.EqualValues(t, 7, root.Get(`{ account(id: 1) { n } }`).Get("n").Int())
	require.EqualValues(t, 7, root.Get(`mutation { accountUpdate(id: 1, input: {n: 7}) { n } }`).Get("n").Int())
	equalJSON(t, `{"n": 7, "_errors": []}`, root.Get(`mutation { countStart { n _errors { message } } }`))
}

func TestAWidenedColumnFailsNoStatementThatWasPreparedBefore(t *testing.T) {
	node := withTables(t, accountTable, counting)
	root := node.As("root")
	for range 4 {
		useAccount(t, root)
	}
	node.exec("alter table account alter n type int")
	for range 4 {
		useAccount(t, root)
	}
}

// The usual search path begins with the schema of the role's name, where Routeslip has a table account too.
func TestARoleNamedRouteslipFindsItsUsersTables(t *testing.T) {
	database := graphtest.Database(t)
	superuser := session(t, graphtest.Superuser(database))
	superuser.ask("create role routeslip login in role " + superuser.ask("select current_database()"))
	session(t, database).ask(accountTable + `;
		create function keep() returns trigger language plpgsql as $$ begin new.n = (select n from account); return new; end $$;
		create trigger keep before update on account for each row execute function keep()`)
	node := graphtest.Join(t, database+"&user=routeslip")
	require.NoError(t, node.TryDeploy(edited(t, counting, "method: read, with: { id: 1 }", "method: update, with: { id: 1, n: 0 }")))
	useAccount(t, node.As("root"))
}

func TestACallAndARaiseInOneGroupAreWrittenOnceBehindPgBouncer(t *testing.T) {
	database := graphtest.Database(t)
	db := session(t, database)
	db.ask("create table note (id serial primary key, amount int)")
	node := graphtest.Join(t, graphtest.Pooler(t, database))
	require.NoError(t, node.TryDeploy(pooledProcess, "{ event: Ping }"))
	root := node.As("root")
	var working sync.WaitGroup
	for i := range 60 { // so that some wait together
		working.Go(func() {
			got, err := root.Try([]string{`mutation { loanStart(input: {amount: 1}) { id } }`, `mutation { eventRaise(name: "Ping") { cursor } }`}[i%2])
			assert.NoError(t, err)
			assert.Empty(t, graphtest.Code(got))
		})
	}
	working.Wait()
	require.Equal(t, "30|30|30", db.ask("select (select count(*) from note), (select count(*) from reporting.loan), (select count(*) from routeslip.event where kind = 'CUSTOM')"))
}

func TestWhatTheDatabaseCannotTakeIsNoDefect(t *testing.T) {
	db := graphtest.Connect(t, graphtest.Database(t))
	refusal := func(sql string, args ...any) fault.Code {
		_, err := db.Exec(t.Context(), sql, args...)
		require.NotNil(t, store.Refusal(err), err)
		return store.Refusal(err).Code
	}
	require.Equal(t, fault.BadInput, refusal("select $1::text", "a\x00"))
	require.Equal(t, fault.BadInput, refusal("select $1::text", "caf\xe9"))
	require.Equal(t, fault.BadInput, refusal("select $1::jsonb", `"\u0000"`))
	require.Equal(t, fault.Unavailable, refusal("set transaction read only; create table t ()"), "as on a standby")
}

func TestSlowReadsWaitForAConnectionNoLongerThanTheyMayRun(t *testing.T) {
	database := graphtest.Database(t)
	session(t, database).ask("create view slow as select 1 as id from pg_sleep(60)")
	node := graphtest.Open(t, database, graph.Options{Options: store.Options{StatementTimeout: 500 * time.Millisecond}})
	require.NoError(t, node.TryDeploy("{ smartobject: Slow, table: slow, key: [id] }", rootAlone))
	root := node.As("root")
	var codes sync.Map
	var working sync.WaitGroup
	for range 64 {
		working.Go(func() {
			got, err := root.Try(`{ slowList { nodes { id } } }`)
			assert.NoError(t, err)
			codes.Store(graphtest.Code(got), true)
		})
	}
	working.Wait()
	var seen []any
	for code := range codes.Range {
		seen = append(seen, code)
	}
	require.ElementsMatch(t, []any{"LIMIT_EXCEEDED", "UNAVAILABLE"}, seen)
}
