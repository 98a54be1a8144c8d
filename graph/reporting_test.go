package graph_test

import (
	"bytes"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

// sqlSession is a connection as a reporting tool has it.
type sqlSession struct {
	t    *testing.T
	conn *pgx.Conn
}

func session(t *testing.T, url string) sqlSession { return sqlSession{t, graphtest.Connect(t, url)} }

// try returns the last result as text, with a line for each row and | between values.
func (s sqlSession) try(sql string) (string, error) {
	results, err := s.conn.PgConn().Exec(s.t.Context(), sql).ReadAll()
	if err != nil {
		return "", err
	}
	var lines []string
	for _, row := range results[len(results)-1].Rows {
		lines = append(lines, string(bytes.Join(row, []byte("|"))))
	}
	return strings.Join(lines, "\n"), nil
}

func (s sqlSession) ask(sql string) string {
	s.t.Helper()
	text, err := s.try(sql)
	require.NoError(s.t, err, sql)
	return text
}

func (s sqlSession) refused(want, sql string) {
	s.t.Helper()
	_, err := s.try(sql)
	require.ErrorContains(s.t, err, want, sql)
}

// await asks until the answer is want.
func (s sqlSession) await(want, sql string) {
	s.t.Helper()
	require.Eventually(s.t, func() bool { got, _ := s.try(sql); return got == want }, time.Minute, 5*time.Millisecond, sql)
}

// role adds a role, whose name holds the database's, since roles belong to the whole server.
func (s sqlSession) role(name string) string {
	name += s.ask("select current_database()")
	session(s.t, graphtest.Superuser(s.conn.Config().ConnString())).ask("create role " + name + " login")
	return name
}

const viewNames = `select string_agg(viewname, ' ' order by viewname) from pg_views where schemaname = 'reporting'`

func fieldColumns(view string) string {
	return `select string_agg(attname, ' ' order by attnum) from pg_attribute where attrelid = 'reporting.` + view + `'::regclass and attnum > 10`
}

// analyst connects as a role with the manual's grant.
func analyst(t *testing.T, database string) sqlSession {
	owner := session(t, database)
	page, err := os.ReadFile(graphtest.Root("docs/api/reporting.md"))
	require.NoError(t, err)
	_, grant, _ := strings.Cut(string(page), "```sql\n")
	grant, _, _ = strings.Cut(grant, "```")
	role := owner.role("analyst")
	owner.ask(strings.NewReplacer("role routeslip", "role "+owner.ask("select current_user"), "analyst", role).Replace(grant))
	return session(t, database+"&user="+role)
}

func TestViewsAreTypedAndReadOnly(t *testing.T) {
	node := graphtest.Start(t)
	owner, reader := session(t, node.Database), analyst(t, node.Database)
	require.Equal(t, "events tasks worklist", owner.ask(viewNames))
	require.NoError(t, node.TryDeploy(`{ process: Other, data: { int: String }, activities: { A: { events: [{ script: 'throw "a\0b\\u0000"' }] } } }`))
	node.As("ann").Get(`mutation { otherStart(input: {int: "no number"}) { id } }`)
	require.Contains(t, reader.ask(`select data->>'message' from reporting.events where kind = 'INSTANCE_FAILED'`), `b\u0000`)
	for _, indexed := range []string{"false", "true"} {
		require.NoError(t, node.TryDeploy(strings.ReplaceAll(allTypes, "indexed: X", "indexed: "+indexed), people))
		started := node.As("ann").Get(`mutation { sampleStart(input: {text: "é", int: 1, long: "9007199254740993", decimal: "0.10", float: 0.5, flag: true,
			date: "2027-01-31", time: "2027-01-31T12:00:00+01:00", choice: NO, user: "BEN"}) { id _tasks { id } } }`)
		where := " where id = '" + started.Get("id").String() + "'"
		require.Equal(t, "é|1|9007199254740993|t|0.5|t|2027-01-31|t|NO|ben|ACTIVE|ann", reader.ask(`select text, int, long, decimal = 0.1, float, flag, date,
			time = '2027-01-31 11:00Z', choice, "user", _state, _originator from reporting.sample`+where+" and int > 0"))
		require.Equal(t, started.Get("_tasks.0.id").String()+"|{group:desk}",
			reader.ask(`select id, _holders from reporting.worklist where _instance_key = (select _key from reporting.sample`+where+")"))
	}
	require.Equal(t, "text int long decimal float flag date time choice user xml code", owner.ask(fieldColumns("sample")))
	plan := reader.ask(`set enable_seqscan = off; explain select sum(decimal) from reporting.sample where text = 'é'`)
	require.Contains(t, plan, "by_text")
	require.NotContains(t, plan, "instance i")
	for _, view := range strings.Fields(owner.ask(viewNames)) {
		owner.refused("cannot delete from view", "delete from reporting."+view)
	}
}

const payroll = `
process: Pay
data:
  name: String
  salary: { type: Int, input: true, indexed: true }
  notes: { type: String, onDemand: true }
activities:
  Check:
    destinations: [group:desk]
    data: { remark: { type: String }, grade: String }
    events: [{ client: Check, actions: [done], edit: [salary] }]`

func TestViewsHideAFieldAtOnceWhileAReportRuns(t *testing.T) {
	node := graphtest.Start(t, payroll, people)
	ann, reader, report := node.As("ann"), analyst(t, node.Database), session(t, node.Database)
	const start = `mutation { payStart(input: {name: "Kim", salary: 77001, notes: "secret note"}) { _tasks { id } } }`
	ann.Get(`mutation($id: ID!) { payCheckDone(id: $id, input: {salary: 77002, remark: "secret remark", grade: "fair"}) { id } }`, vars{"id": ann.Get(start).Get("_tasks.0.id").String()})
	ann.Get(`mutation($id: ID!) { taskSave(id: $id, data: {remark: "secret draft"}) { id } }`, vars{"id": ann.Get(start).Get("_tasks.0.id").String()})
	reader.ask(`prepare everything as select v::text from reporting.pay v union all select v::text from reporting.tasks v
		union all select v::text from reporting.events v union all select v::text from reporting.worklist v`)
	require.Regexp(t, `(?s)77002,"secret note".*secret remark.*77001`, reader.ask("execute everything"))

	report.ask("begin; select from reporting.pay, reporting.tasks, reporting.events, reporting.worklist")
	hidden := edited(t, payroll, "indexed: true", "visibleTo: [ben]", "onDemand: true", "onDemand: true, visibleTo: [ben]",
		"{ type: String }", "{ type: String, visibleTo: [ben] }", "  name: String", "  name: String\n  team: String")
	require.NoError(t, node.TryDeploy(hidden))
	ann.Get(start)
	require.NotRegexp(t, `\b7700[12]\b|secret`, reader.ask("execute everything"))
	require.Equal(t, `{"grade": "fair"}`, reader.ask("select _data from reporting.tasks where _action = 'done'"))
	require.Equal(t, `{"grade": {"after": "fair", "before": null}}`, reader.ask("select data->'changes' from reporting.events where kind = 'TASK_COMPLETED'"))
	// This one would drop the index column, which the view still names.
	require.NoError(t, node.TryDeploy(hidden+"\ndescription: again"))
	report.ask("commit")
	reader.await("name team", fieldColumns("pay"))

	report.ask("begin; select from reporting.pay")
	require.NoError(t, node.TryDeploy(hidden+"\nsmartobjects: { reporting: false }"))
	require.Empty(t, reader.ask("execute everything"))
	report.ask("commit")
	reader.await("events tasks worklist", viewNames)
}

func TestViewsKeepGrantsAndWhatUsersBuiltOnThem(t *testing.T) {
	node := graphtest.Start(t, payroll, people)
	owner, reader := session(t, node.Database), analyst(t, node.Database)
	clerk := owner.role("clerk")
	owner.ask("revoke select on reporting.pay from " + reader.ask("select current_user") + "; grant select (name, notes) on reporting.pay to " + clerk)
	smaller := edited(t, payroll, "  notes: { type: String, onDemand: true }\n", "")
	require.NoError(t, node.TryDeploy(smaller))
	require.Equal(t, "name salary", owner.ask(fieldColumns("pay")))
	reader.refused("permission denied", "select from reporting.pay")
	require.Equal(t, "t|f", owner.ask("select has_column_privilege('"+clerk+"', 'reporting.pay', 'name', 'select'), has_table_privilege('"+clerk+"', 'reporting.pay', 'select')"))

	owner.ask("create view reporting.mine as select _state, name, salary from reporting.pay")
	changed := edited(t, smaller, "type: Int", "type: Date", "name: String", "name: { type: String, visibleTo: [ben] }")
	require.NoError(t, node.TryDeploy(changed))
	node.As("ann").Get(`mutation { payStart(input: {name: "Kim", salary: "2027-01-31"}) { id } }`)
	require.Equal(t, "ACTIVE||", reader.ask("select * from reporting.mine"))
	require.Equal(t, "|2027-01-31", owner.ask("select name, salary from reporting.pay"))

	require.NoError(t, node.TryDeploy(changed+"\nsmartobjects: { reporting: false }"))
	require.Empty(t, reader.ask("select * from reporting.mine"))
	require.NoError(t, node.TryDeploy(edited(t, smaller, "type: Int", "type: Date")))
	require.Equal(t, "ACTIVE|Kim|", reader.ask("select * from reporting.mine"))
}

func TestViewsGoWithAPrunedProcess(t *testing.T) {
	node := graphtest.Start(t, payroll, claims, people)
	db := session(t, node.Database)
	db.ask("create view mine as select name from reporting.pay")
	left := definition.File{Name: "test.yaml", Content: []byte(people), Origin: definition.Origin{Project: "test", Path: "test.yaml"}}
	_, err := node.Apply(t.Context(), store.Deployment{Name: "test", Files: []definition.File{left}, Prune: true})
	require.NoError(t, err)
	require.Equal(t, "events pay tasks worklist", db.ask(viewNames))
	require.Empty(t, db.ask("select tablename from pg_tables where tablename ~ '^index_(pay|claim)'"))
	require.Empty(t, db.ask("select * from mine"))

	require.NoError(t, node.TryDeploy(payroll))
	node.As("ann").Get(`mutation { payStart(input: {name: "Kim"}) { id } }`)
	require.Equal(t, "Kim", db.ask("select * from mine"))
}

func TestViewNamesNeverClashOrMove(t *testing.T) {
	long := strings.Repeat("x", 70)
	named := func(process, fields string) string {
		return "{ process: " + process + ", smartobjects: { process: false, clientEvents: false }, data: { " + fields + " }, activities: { A: } }"
	}
	node := graphtest.Start(t, named("HTTPCall", "orderId: Int, ID: Int, "+long+"a: Int, "+long+"b: Int"), named("Worklist", "a: Int"))
	require.NoError(t, node.TryDeploy(named("HTTPCall", "order_id: String, orderId: Int, ID: Int, "+long+"a: Int, "+long+"b: Int"), named("HTTP_Call", "a: Int")))
	node.As("ann").Get(`mutation { instanceStart(process: "HTTPCall", data: {orderId: 1, order_id: "other"}) { id } }`)
	db := session(t, node.Database)
	require.Regexp(t, `^events http_call http_call_\w{8} tasks worklist worklist_\w{8}$`, db.ask(viewNames))
	require.Regexp(t, `^order_id id_\w{8} x{54}_\w{8} x{54}_\w{8} order_id_\w{8}$`, db.ask(fieldColumns("http_call")))
	require.Equal(t, "1", db.ask("select order_id from reporting.http_call"))
}

func TestANodeWorksWhereItCannotMakeViews(t *testing.T) {
	logged, err := os.Create(t.TempDir() + "/log")
	require.NoError(t, err)
	log.SetOutput(logged)
	t.Cleanup(func() { log.SetOutput(os.Stderr); _ = logged.Close() })
	warned := func(pattern string) {
		text, err := os.ReadFile(logged.Name())
		require.NoError(t, err)
		require.Regexp(t, pattern, string(text))
	}
	database := graphtest.Database(t)
	owner := session(t, graphtest.Superuser(database))
	role := owner.role("node")
	owner.ask("create schema routeslip authorization " + role)
	node := graphtest.Join(t, database+"&user="+role)
	require.NoError(t, node.TryDeploy(payroll, claims, people))
	node.As("ann").Get(`mutation { claimStart(input: {amount: 7}) { id } }`)
	warned("WARN the SQL views are not kept")

	owner.ask("create schema reporting authorization " + role + "; set role " + role + "; create view reporting.pay as select 'mine'; create table reporting.events as select 'mine'")
	require.NoError(t, node.TryDeploy(payroll))
	warned("WARN cannot make an SQL view.*reporting.pay")
	require.Equal(t, "7", owner.ask("select amount from reporting.claim"))
	owner.ask("drop view reporting.claim; create view reporting.claim as select 'mine'")
	require.NoError(t, node.TryDeploy(claims+"\nsmartobjects: { reporting: false }"))
	require.Equal(t, "mine|mine|mine", owner.ask("select * from reporting.pay, reporting.events, reporting.claim"))
}
