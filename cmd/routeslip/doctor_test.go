package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

const patients = `
process: Case
access: { view: ["group:${data.desk}"] }
data:
  way: { type: String, indexed: true }
  desk: { type: String, default: clerks }
  notes: { type: String, onDemand: true, default: none }
activities:
  Choose:
    lines:
      - { when: 'data.way == "timer"', to: Timer }
      - { when: 'data.way == "request"', to: Request }
      - { when: 'data.way == "listen"', to: Listen }
      - { when: 'data.way == "child"', to: Child }
      - { when: 'data.way == "join"', to: [Review, Join] }
      - { to: Review }
  Review: { destinations: [group:clerks], events: [{ client: Sign, actions: [approve] }], lines: [{ to: Join }] }
  Join: { join: remaining }
  Timer: { events: [{ wait: 100d }] }
  Request: { events: [{ http: { method: POST, url: "RECEIVER", retry: 20 } }] }
  Listen: { events: [{ wait: { event: Paid } }] }
  Child: { events: [{ subprocess: { process: Errand, wait: true } }] }
---
{ process: Errand, activities: { Hold: { events: [{ async: Done }] } } }
---
event: Paid
---
event: Due
---
{ policy: Remind, event: Due, do: [{ http: { method: POST, url: "RECEIVER" } }], retry: 20 }
---
directory: { users: { ann: {}, cy: { groups: [clerks] }, root: { admin: true } } }`

// ward returns a database with an instance of each kind that no node runs on, and their ids.
func ward(t *testing.T) (database string, ids map[string]string) {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer receiver.Close()
	node := graphtest.Start(t, strings.ReplaceAll(patients, "RECEIVER", receiver.URL))
	defer node.Stop()
	ann, cy, root, ids := node.As("ann"), node.As("cy"), node.As("root"), map[string]string{}
	for _, way := range []string{"task", "done", "asleep", "timer", "request", "listen", "child", "join", "erased"} {
		started := ann.Get(`mutation($way: String) { caseStart(input: {way: $way}, idempotencyKey: $way) { id _tasks { id } } }`, vars{"way": way})
		ids[way], ids[way+" task"] = started.Get("id").Str, started.Get("_tasks.0.id").Str
	}
	cy.Get(`mutation($id: ID!) { caseSignApprove(id: $id) { id } }`, vars{"id": ids["done task"]})
	cy.Get(`mutation($id: ID!) { taskSleep(id: $id, until: "2100-01-01T00:00:00Z") { id } }`, vars{"id": ids["asleep task"]})
	root.Get(`mutation($id: ID!) { instanceErase(id: $id) { id } }`, vars{"id": ids["erased"]})
	root.Get(`mutation { dueRaise { cursor } }`)
	db := graphtest.Connect(t, node.Database)
	require.Eventually(t, func() bool { // the policy's next try is put off until long after the test
		put, err := db.Exec(t.Context(), `with try as (update routeslip.pending set due = '2100-01-01Z' where seq = 0 returning instance_id)
			update routeslip.policy_run set flow = regexp_replace(flow, '"(alarm|until)":"[^"]*"', '"\1":"2100-01-01T00:00:00Z"', 'g') from try where run_id = try.instance_id`)
		return err == nil && put.RowsAffected() == 1
	}, time.Minute, 10*time.Millisecond)
	return node.Database, ids
}

func TestDoctorNamesEachKindOfDamage(t *testing.T) {
	database, ids := ward(t)
	require.Equal(t, "No fault was found. Instances checked: 9.\n", run(t, "doctor", "--database-url", database))
	db := graphtest.Connect(t, graphtest.Superuser(database))
	var index, open, column, byWay string
	require.NoError(t, db.QueryRow(t.Context(), `select i.relname, o.relname, attname, b.relname from pg_class i, pg_class o, pg_attribute, pg_index, pg_class b
		where i.relname ~ '^index_case_[0-9a-f]+$' and o.relname ~ '^open_case_[0-9a-f]+$' and attrelid = i.oid and attname ~ '^f_way'
			and indrelid = i.oid and b.oid = indexrelid and b.relname ~ '^by_way'`).Scan(&index, &open, &column, &byWay))
	// Each case gets the tables as they are now.
	_, err := db.Exec(t.Context(), `set search_path = routeslip; create schema kept;
		create procedure kept.each_table(statement text) language plpgsql as $$ declare name text; begin
			for name in select tablename from pg_tables where schemaname = 'routeslip' and tablename <> 'listing' loop execute format(statement, name); end loop; end $$;
		call kept.each_table('create table kept.%1$I as table %1$I'); set session_replication_role = replica`)
	require.NoError(t, err)
	const restore = `call kept.each_table('delete from %1$I; insert into %1$I overriding system value table kept.%1$I')`
	const flow = "update instance set flow = (flow::jsonb "
	const eventAgain = "create temp table again as select * from event where THIS and kind = '%'; update again set seq = nextval('event_seq_seq');" +
		"insert into event overriding system value table again; drop table again"
	again := func(kind string) string { return strings.Replace(eventAgain, "%", kind, 1) }

	for _, c := range []struct{ patient, damage, want, undo string }{
		{"task", "update task set status = 'WITHDRAWN', finished_at = now() where THIS", "stuck at Review: it waits for 1 tasks, and 0 are open", ""},
		{"task", flow + "- 'branches')::text where THIS", "it has not ended, and is at no activity", ""},
		{"task", `update task set assignees = '["group:gone"]' where THIS`, "is on the worklist of no enabled user", ""},
		{"done", "update task set status = 'AVAILABLE', finished_at = null where THIS", "is open, but no activity waits for it", ""},
		{"join", flow + `#- '{branches,0}')::text where THIS`, "stuck at Join: no other branch can come", ""},
		{"asleep", flow + "- 'timers')::text where THIS", "sleeps, and no timer wakes it", ""},
		{"timer", flow + "#- '{branches,0,wait}')::text where THIS", "stuck at Timer: it has no task, and waits for nothing", ""},
		{"timer", flow + "- 'alarm')::text where THIS", "no alarm is set for its timer", ""},
		{"timer", "delete from river_job where kind = 'alarm'", "has no job", ""},
		{"asleep", "update river_job set state = 'discarded', finalized_at = now() where kind = 'alarm'", "its alarm of 2100-01-01T00:00:00Z has no job", ""},
		{"request", "update river_job set state = 'completed', finalized_at = now() where kind = 'request'", "which has no job", ""},
		{"child", "update instance set state = 'CANCELLED', finished_at = now() where process = 'Errand'", "which has ended or is gone", ""},
		{"listen", "delete from listener", "a row is missing from listener", ""},
		{"task", "insert into listener select 'key', instance_id, 1 from instance where THIS", "a row too many in listener", ""},
		{"", "delete from pending", "of policy:Remind: it is stuck: its next try is not queued", ""},

		{"done", "delete from " + index + " where THIS", `a row is missing from "` + index, ""},
		{"done", "update " + index + " set state = 'ACTIVE', " + column + " = null where THIS", `has a wrong state, "` + column, ""},
		{"erased", "insert into " + index + " (instance_id, version, state) values (ID, 1, 'ACTIVE')", `a row too many in "` + index, ""},
		{"task", "delete from " + open + " where THIS", `a row is missing from "` + open, ""},
		{"task", "update " + open + " set priority = 7 where THIS", "has a wrong priority", ""},
		{"task", "update " + open + " set principal = 'ann' where THIS", `a row too many in "` + open, ""},
		{"done", "delete from viewer where THIS and principal = 'cy'", "a row is missing from viewer", ""},
		{"done", "update viewer set principal = 'group:all' where THIS and task_id < 0", "a row too many in viewer", ""},

		{"done", "delete from event where THIS and kind = 'TASK_COMPLETED'", "has TASK_COMPLETED of " + ids["done task"] + " 0 times", ""},
		{"done", again("TASK_COMPLETED"), "has TASK_COMPLETED of " + ids["done task"] + " 2 times", ""},
		{"task", again("INSTANCE_STARTED"), "has INSTANCE_STARTED of " + ids["task"] + " 2 times", ""},
		{"done", again("INSTANCE_COMPLETED"), "has it end twice", ""},
		{"done", again("ACTIVITY_COMPLETED"), "has ACTIVITY_STARTED 3 times, for 6 activities", ""},
		{"done", "delete from event where THIS and kind = 'INSTANCE_COMPLETED'", "its state is COMPLETED, which its history does not tell", ""},
		{"done", "delete from task where THIS", "TASK_CREATED of a task that is not stored", ""},
		{"done", "delete from instance where THIS", "it is gone, but has a history", ""},
		{"done", "delete from instance where THIS", "it is gone, but has rows in idempotency, large_value, task", ""},
		{"", "select setval('event_seq_seq', 3)", "the event log: new events get numbers that are used already", "select setval('event_seq_seq', 1000)"},

		{"task", "delete from large_value where THIS", "the value of notes is gone", ""},
		{"task", "update instance set flow = '{' where THIS", "it cannot be read", ""},
		{"task", "update instance set version = 9 where THIS", "does not fit any deployed version", ""},
		{"task", "update process_version set used = false", "its version is not marked as used", ""},
		{"", `update process set pending = '[{"field": "desk", "kind": "String"}]' where name = 'Case'`, "process Case: a deployment was cut off", ""},
		{"", "alter index " + byWay + " rename to away", "process Case: an index is gone", "alter index away rename to " + byWay},
		{"", "alter table " + open + " rename to away", `process Case: the table "` + open + `" is gone`, "alter table away rename to " + open},
		{"", "alter table " + index + " rename " + column + " to away", "has no column for way", "alter table " + index + " rename away to " + column},
	} {
		id := fmt.Sprintf("%d", ident.ParseRef(ids[c.patient]).Instance)
		_, err := db.Exec(t.Context(), strings.NewReplacer("THIS", "instance_id = "+id, "(ID", "("+id).Replace(c.damage))
		require.NoError(t, err, c.damage)
		var said strings.Builder
		_, err = store.Examine(t.Context(), database, func(f store.Finding) {
			if strings.Contains(f.Subject, ids[c.patient]) {
				said.WriteString(f.Subject + ": " + f.Cause + "\n")
			}
		})
		assert.NoError(t, err, c.damage)
		assert.Contains(t, said.String(), c.want, c.damage)
		_, err = db.Exec(t.Context(), c.undo+";"+restore)
		require.NoError(t, err)
	}

	run(t, "doctor", "--database-url", database)
	_, err = db.Exec(t.Context(), "delete from listener")
	require.NoError(t, err)
	stdout, stderr, err := try("doctor", "--database-url", database)
	require.Error(t, err)
	require.Equal(t, "instance "+ids["listen"]+" of Case: a row is missing from listener\n", stdout)
	require.Equal(t, "routeslip: the database has faults (findings: 1, instances checked: 9)\n", stderr)
}

func TestDoctorMakesNothingWhereThereIsNothing(t *testing.T) {
	database, folder := graphtest.Database(t), filepath.Join(t.TempDir(), "typo")
	_, stderr, err := try("doctor", "--database-url", database)
	require.Error(t, err)
	require.Contains(t, stderr, "it holds no data of Routeslip")
	var made bool
	require.NoError(t, graphtest.Connect(t, database).QueryRow(t.Context(), "select to_regnamespace('routeslip') is not null").Scan(&made))
	require.False(t, made)

	_, stderr, err = try("doctor", "--data", folder)
	require.Error(t, err)
	require.Contains(t, stderr, "is no data folder")
	_, err = os.Stat(folder)
	require.ErrorIs(t, err, os.ErrNotExist)
}
