package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

const oddTables = `
	create schema "Odd Things";
	create type "Odd Things".mood as enum ('sad', 'ok', 'happy');
	create type size as enum ('extra large', 'small');
	create domain percent as numeric(5, 2) check (value <= 100);
	create domain code as varchar(3) not null;
	create table "Odd Things"."It's ""odd""" (
		id uuid primary key default gen_random_uuid(), "Serial No" bigint generated always as identity, "Größe" size, mood "Odd Things".mood,
		share percent, code code default 'abc', "TAGS" text[], moods "Odd Things".mood[], amounts percent[], moments timestamp[], doc jsonb, raw json, bytes bytea,
		at timestamptz, local timestamp, day date, span interval, "2nd" smallint, "名前" char(4), doubled int generated always as ("2nd" * 2) stored);
	create table readings (site text, day date, level float8, primary key (site, day)) partition by range (day);
	create table readings_2027 partition of readings for values from ('2027-01-01') to ('2028-01-01');
	create table notes (id serial primary key, site text, day date, foreign key (site, day) references readings);
	create view levels as select site, 1 as one from readings`

func oddThings(t *testing.T) (tables, *client) {
	t.Helper()
	node := withTables(t, oddTables,
		`{ smartobject: Odd, table: '"Odd Things"."It''s ""odd"""', methods: [read, list, create, update, delete] }`,
		`{ smartobject: Reading, table: readings, methods: [read, list, create, update, delete] }`,
		`{ smartobject: Note, table: notes, methods: [list, create] }`, `{ smartobject: Level, table: levels }`, `directory: { users: { root: { admin: true } } }`)
	return node, node.As("root")
}

func TestEachKindOfColumnGoesInAndComesOut(t *testing.T) {
	_, root := oddThings(t)
	const shown = `{ serialNo grosse mood share code tags moods amounts moments doc raw bytes at local day span column2nd column19 doubled }`
	created := root.Get(`mutation { oddCreate(input: {id: "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11", grosse: "extra large", mood: happy, share: "12.5", tags: ["a,\"b", "NULL"], moods: [ok],
		amounts: [1], moments: ["2027-01-04T10:00:00+01:00"], doc: {n: 9007199254740993}, raw: [1], bytes: "AP8=", at: "2027-01-04T10:00:00+01:00", local: "2027-01-04T10:00:00.5Z",
		day: "2027-01-04", span: "2 days", column2nd: 21, column19: "ab"}) ` + shown + ` }`)
	const want = `{"serialNo": "1", "grosse": "extra large", "mood": "happy", "share": "12.50", "code": "abc", "tags": ["a,\"b", "NULL"], "moods": ["ok"], "amounts": ["1.00"],
		"moments": ["2027-01-04T09:00:00.000000Z"], "doc": {"n": 9007199254740993}, "raw": [1], "bytes": "AP8=", "at": "2027-01-04T09:00:00Z", "local": "2027-01-04T10:00:00.5Z",
		"day": "2027-01-04", "span": "2 days", "column2nd": 21, "column19": "ab", "doubled": 42}`
	equalJSON(t, want, created)
	require.Contains(t, created.Raw, "9007199254740993")
	equalJSON(t, want, root.Get(`{ odd(id: "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11") `+shown+` }`))
	require.Equal(t, "null", root.Get(`{ odd(id: "no uuid") { mood } }`).Raw)

	root.Get(`mutation { oddCreate(input: {mood: sad}) { id } }`)
	for _, where := range []string{
		`mood: {in: [happy]}`, `grosse: {contains: "LARGE"}`, `share: {gt: 12}`, `tags: {some: {eq: "NULL"}}`, `moods: {some: {ne: sad}}`, `bytes: {eq: "AP8="}`,
		`local: {gt: "2027-01-04T10:30:00+01:00"}`, `id: {startsWith: "a0eebc99"}`, `column19: {eq: "ab"}`, `_not: {amounts: {every: {gt: 1}}}`,
	} {
		require.Equal(t, []string{"1"}, list(root.Get(`{ oddList(where: {`+where+`}) { nodes { serialNo } } }`).Get("nodes.#.serialNo")), where)
	}
	equalJSON(t, `[{"key": {"mood": "sad", "local_DAY": null}}, {"key": {"mood": "happy", "local_DAY": "2027-01-05"}}]`,
		root.Get(`{ oddReport(groupBy: [mood, local_DAY], timezone: "Pacific/Kiritimati") { key { mood local_DAY } } }`))
	first := root.Get(`{ oddList(orderBy: [{mood: ASC}, {at: ASC}], first: 1) { pageInfo { endCursor } } }`).Get("pageInfo.endCursor").Str
	equalJSON(t, `[{"mood": "happy"}]`, root.Get(`query($c: String) { oddList(orderBy: [{mood: ASC}, {at: ASC}], after: $c) { nodes { mood } } }`, vars{"c": first}).Get("nodes"))
}

func TestATablesRefusalsNameTheField(t *testing.T) {
	node, root := oddThings(t)
	root.Get(`mutation { readingCreate(input: {site: "a", day: "2027-01-04"}) { site } noteCreate(input: {site: "a", day: "2027-01-04"}) { id } }`)
	events := root.Get(`{ events { totalCount } }`).Raw
	for mutation, want := range map[string]string{
		`oddCreate(input: {share: 101})`:                                  "BAD_USER_INPUT share",
		`oddCreate(input: {share: 1000})`:                                 "BAD_USER_INPUT share",
		`oddCreate(input: {code: "abcd"})`:                                "BAD_USER_INPUT code",
		`oddCreate(input: {code: null})`:                                  "BAD_USER_INPUT code",
		`oddCreate(input: {column2nd: 40000})`:                            "BAD_USER_INPUT column2nd",
		`oddCreate(input: {bytes: "?", mood: ok})`:                        "BAD_USER_INPUT bytes",
		`oddCreate(input: {mood: ok, span: "soon"})`:                      "BAD_USER_INPUT span",
		`readingCreate(input: {site: "a", day: "2027-01-04"})`:            "CONFLICT site",
		`readingCreate(input: {site: "a", day: "2030-01-04"})`:            "BAD_USER_INPUT ",
		`noteCreate(input: {site: "b", day: "2027-01-04"})`:               "BAD_USER_INPUT site",
		`readingDelete(site: "a", day: "2027-01-04")`:                     "CONFLICT site",
		`readingUpdate(site: "a", day: "2027-01-04", input: {site: "c"})`: "CONFLICT site",
		`readingDelete(site: "b", day: "2027-01-04")`:                     "NOT_FOUND ",
		`readingDelete(site: "a")`:                                        "GRAPHQL_VALIDATION_FAILED ",
	} {
		code, field, _ := strings.Cut(want, " ")
		require.Equal(t, field, root.Refused(code, "mutation { "+mutation+" { __typename } }").Get("extensions.field").Str, mutation)
	}
	root.Refused("BAD_USER_INPUT", `mutation($site: String = "a") { readingDelete(site: $site, day: "2027-01-04") { site } }`, vars{"site": nil})
	require.Equal(t, events, root.Get(`{ events { totalCount } }`).Raw)
	require.JSONEq(t, `[{"site": "a", "day": "2027-01-04", "level": null}]`, node.json("table readings"))
	equalJSON(t, `[{"reading": {"notes": {"totalCount": 1}}}]`, root.Get(`{ noteList { nodes { reading { notes { totalCount } } } } }`).Get("nodes"))
}

func TestAViewWithNoKeyPagesThroughEqualRows(t *testing.T) {
	node, root := oddThings(t)
	node.exec(`insert into readings select 's' || i % 2, date '2027-01-01' + i, 'NaN' from generate_series(1, 9) i`)
	var sites []string
	for given, more := (vars{}), true; more; {
		page := root.Get(`query($c: String) { levelList(orderBy: [{site: ASC}], first: 2, after: $c) { nodes { site } pageInfo { endCursor hasNextPage } } }`, given)
		sites, given["c"], more = append(sites, list(page.Get("nodes.#.site"))...), page.Get("pageInfo.endCursor").Str, page.Get("pageInfo.hasNextPage").Bool()
	}
	require.Equal(t, "s0 s0 s0 s0 s1 s1 s1 s1 s1", strings.Join(sites, " "))
	equalJSON(t, `{"level": "NaN"}`, root.Get(`{ reading(site: "s1", day: "2027-01-02") { level } }`))
}

const staffTables = `
	create table team (id int primary key, lead text);
	create table person (id int primary key, name text not null, salary numeric, team_id int references team, mentor_id int references person);
	create table changes (name text);
	create function note() returns trigger language plpgsql as $$ begin
		if new.name = 'nobody' then raise exception 'that name is reserved'; end if;
		insert into changes values (new.name); return new; end $$;
	create trigger note before update on person for each row execute function note();
	insert into team values (1, 'ann'), (2, 'ben');
	insert into person values (1, 'Pia', 100, 1, null), (2, 'Quin', 200, 2, 1), (3, 'Ray', 300, 1, 2)`

const staff = `
smartobject: Person
table: person
methods: [read, list, create, update, delete]
columns: { salary: { visibleTo: [group:hr] }, mentorId: { visibleTo: [group:hr] } }
access:
  view: [group:hr, cy]
  manage: [{ to: group:leads, where: { team: { lead: { eq: "${actor.id}" } } } }, { to: eve, where: { name: { ne: "${actor.title}" } } }]
---
{ smartobject: Team, table: team, access: { view: [group:hr, ben] } }
---
directory: { users: { ann: { groups: [leads] }, ben: { groups: [leads] }, cy: {}, hal: { groups: [hr] }, eve: {}, root: { admin: true } } }`

func TestRightsToRowsAndColumnsHoldByEveryRoute(t *testing.T) {
	node := withTables(t, staffTables, staff)
	ann, ben, eve, hal := node.As("ann"), node.As("ben"), node.As("eve"), node.As("hal")
	const everything = `{ personList { totalCount nodes { name salary mentor { name } team { id } } } personReport { count } person(id: 2) { name } }`
	equalJSON(t, `{"personList": {"totalCount": 2, "nodes": [{"name": "Pia", "salary": null, "mentor": null, "team": null}, {"name": "Ray", "salary": null, "mentor": null, "team": null}]},
		"personReport": [{"count": 2}], "person": null}`, ann.Do(everything).Get("data"))
	equalJSON(t, `{"personList": {"totalCount": 0, "nodes": []}, "personReport": [{"count": 0}], "person": null}`, eve.Do(everything).Get("data"))
	equalJSON(t, `{"name": "Ray", "salary": "300", "mentor": {"name": "Quin"}, "team": {"id": 1}}`, hal.Get(everything).Get("nodes.2"))
	equalJSON(t, `[{"persons": {"totalCount": 0}}, {"persons": {"totalCount": 1}}]`, ben.Get(`{ teamList { nodes { persons { totalCount } } } }`).Get("nodes"))
	equalJSON(t, `[{"id": 2}]`, ben.Get(`{ teamList(where: {persons: {some: {}}}) { nodes { id } } }`).Get("nodes"))
	for _, query := range []string{
		`personList(where: {salary: {gt: 1}}) { totalCount }`, `personList(orderBy: [{mentor: {name: ASC}}]) { totalCount }`, `personReport { sum { salary } }`,
		`personReport(groupBy: [mentor_name]) { count }`, `teamList(where: {persons: {none: {salary: {gt: 1}}}}) { totalCount }`,
	} {
		ben.Refused("FORBIDDEN", "{"+query+"}")
	}
	for mutation, code := range map[string]string{
		`personUpdate(id: 2, input: {name: "X"})`: "NOT_FOUND", `personDelete(id: 2)`: "NOT_FOUND", `personUpdate(id: 1, input: {teamId: 2})`: "FORBIDDEN",
		`personCreate(input: {id: 4, name: "X", teamId: 2})`: "FORBIDDEN", `personUpdate(id: 1, input: {salary: 1})`: "FORBIDDEN",
	} {
		ann.Refused(code, "mutation { "+mutation+" { id } }")
	}
	node.As("cy").Refused("FORBIDDEN", `mutation { personUpdate(id: 1, input: {name: "X"}) { id } }`)
	require.Equal(t, "that name is reserved", ann.Refused("BAD_USER_INPUT", `mutation { personUpdate(id: 1, input: {name: "nobody"}) { id } }`).Get("message").Str)

	const events = `{ kind actor { id } instance { id } data }`
	streams := map[string]*graphtest.Socket{"hal": hal.Subscribe(`subscription { events ` + events + ` }`), "cy": node.As("cy").Subscribe(`subscription { events ` + events + ` }`)}
	equalJSON(t, `{"name": "Rae", "salary": null}`, ann.Do(`mutation { personDelete(id: 3) { id } b: personCreate(input: {id: 3, name: "Ray", teamId: 1}) { id }
		c: personUpdate(id: 3, input: {name: "Rae"}) { name salary } }`).Get("data.c"))
	require.JSONEq(t, `[{"name": "Rae"}]`, node.json("table changes"))
	for user, hidden := range map[string]string{"cy": "", "hal": `, "salary": {"before": "300", "after": null}, "mentorId": {"before": 2, "after": null}`} {
		want := `{"kind": "OBJECT_CHANGED", "actor": {"id": "ann"}, "instance": null, "data": {"object": "Person", "method": "delete", "key": {"id": 3}, "changes": {
			"id": {"before": 3, "after": null}, "name": {"before": "Ray", "after": null}, "teamId": {"before": 1, "after": null}` + hidden + `}}}`
		equalJSON(t, want, streams[user].Next())
		logged := node.As(user).Get(`{ events { nodes ` + events + ` } }`).Get("nodes")
		equalJSON(t, want, logged.Get("0"))
		require.Equal(t, []string{"delete", "create", "update"}, list(logged.Get("#.data.method")))
	}
	require.Zero(t, ben.Get(`{ events { totalCount } }`).Get("totalCount").Int())
}

func TestATableThatChangesFailsAloneUntilItIsDeployedAgain(t *testing.T) {
	node := withTables(t, staffTables, staff)
	hal, other := node.As("hal"), graphtest.Join(t, node.Database)
	hal.Get(`{ personList { nodes { id salary } } }`)
	node.exec("alter table person drop column salary, alter column mentor_id type bigint")
	require.Equal(t, "the table of Person has changed since it was deployed (column salary does not exist): deploy it again",
		hal.Refused("UNAVAILABLE", `{ personList { nodes { id salary } } }`).Get("message").Str)
	require.Contains(t, hal.Refused("UNAVAILABLE", `{ person(id: 2) { mentorId } }`).Get("message").Str, "mentor_id has another type")
	hal.Get(`{ teamList { nodes { persons { nodes { name } } } } }`)

	require.ErrorContains(t, node.TryDeploy(staff), `test.yaml:5:12: unknown column of person "salary"`)
	require.NoError(t, node.TryDeploy(edited(t, staff, "salary: { visibleTo: [group:hr] }, ", "")))
	require.NoError(t, other.Gateway().Store.Sync(t.Context()))
	equalJSON(t, `{"mentorId": "1"}`, hal.At(other.URL).Get(`{ person(id: 2) { mentorId } }`))
}

func TestFaultsInASmartObjectAreNamed(t *testing.T) {
	node := withTables(t, staffTables+"; create view pay as select team_id, sum(salary) from person group by 1; create table twins (a_b int, \"aB\" int)", staff)
	const process = "{ process: P, data: { %s }, activities: { A: {} } }"
	for document, want := range map[string]string{
		`{ smartobject: X, table: missing }`:                                                 "the table missing cannot be used: the database has no such table or view",
		`{ smartobject: X, table: routeslip.api_key }`:                                       "one of Routeslip's own",
		`{ smartobject: X, table: team, connection: erp }`:                                   "--connection erp=URL",
		`{ smartobject: X, table: twins }`:                                                   `the columns "a_b" and "aB" would both be aB`,
		`{ smartobject: X, table: pay, methods: [update] }`:                                  "does not let Routeslip update",
		`{ smartobject: X, table: team, columns: { id: { visibleTo: [ann] } } }`:             "id is part of the key",
		`{ smartobject: X, table: team, access: { view: [{ to: a, where: { lead: x } }] } }`: "where.lead: must be an object",
		`{ smartobject: Task, table: team }`:                                                 "which is a built-in name",
		fmt.Sprintf(process, "n: { type: Int, references: Persona }"):                        `unknown smartobject "Persona"; did you mean "Person"?`,
		fmt.Sprintf(process, "n: { type: String, references: Person }"):                      "n is String, but the key id of Person is Int",
		fmt.Sprintf(process, "person: { type: Int, references: Person }"):                    "cannot name its association person",
	} {
		require.ErrorContains(t, node.TryDeploy(document), want)
	}
}

// paged returns a field of every node, read one to a page.
func paged(c *client, list, order, field string) (values []string) {
	for given, more := (vars{}), true; more && len(values) < 10; {
		page := c.Get(`query($c: String) { `+list+`(orderBy: [`+order+`], first: 1, after: $c) { nodes { `+field+` } pageInfo { endCursor hasNextPage } } }`, given)
		values, given["c"], more = append(values, page.Get("nodes.0."+field).String()), page.Get("pageInfo.endCursor").Str, page.Get("pageInfo.hasNextPage").Bool()
	}
	return values
}

const rootAlone = `directory: { users: { root: { admin: true } } }`

func TestADatabasesOwnSettingsChangeNoAnswer(t *testing.T) {
	root := withTables(t, `
		do $$ begin execute format($s$alter database %1$I set timezone = 'Asia/Kolkata'; alter database %1$I set datestyle = 'SQL, DMY';
			alter database %1$I set extra_float_digits = 0$s$, current_database()); end $$;
		create table slot (at timestamptz primary key, n int, local timestamp, level float8);
		insert into slot values ('2027-01-02 10:00Z', 1, '2027-01-02 11:00', 0.30000000000000004), ('2027-01-02 11:00Z', 2, '2027-01-02 10:00', 1), ('infinity', 3, null, null)`,
		`{ smartobject: Slot, table: slot, associations: { next: { object: Slot, on: { local: at } }, back: { object: Slot, on: { at: local } } } }`, rootAlone).As("root")
	for _, order := range []string{"{at: ASC}", "{level: ASC}", "{local: DESC}", "{next: {n: DESC}}"} {
		require.Equal(t, []string{"1", "2", "3"}, paged(root, "slotList", order, "n"), order)
	}
	equalJSON(t, `[{"n": 1, "next": {"n": 2}}]`, root.Get(`{ slotList(where: {next: {n: {eq: 2}}, back: {some: {n: {eq: 2}}}}) { nodes { n next { n } } } }`).Get("nodes"))
}

func TestArraysOfCompositesAndInfinities(t *testing.T) {
	root := withTables(t, `create type pair as (a int, b text); create table box (id int primary key, item text, pairs pair[], moments timestamptz[]);
		insert into box values (1, 'another column', '{"(1,a)"}', '{infinity,null}')`, `{ smartobject: Box, table: box }`, rootAlone).As("root")
	equalJSON(t, `[{"pairs": ["(1,a)"], "moments": ["infinity", null]}]`, root.Get(`{ boxList(where: {pairs: {some: {eq: "(1,a)"}}}) { nodes { pairs moments } } }`).Get("nodes"))
}

func TestARenamedForeignKeyToAUniqueColumnOfAnotherCollation(t *testing.T) {
	root := withTables(t, `create table land (id int primary key, code text collate "C" unique); create table town (id int primary key, code text collate "POSIX" references land (code));
		insert into land values (1, 'NO'), (2, 'SE'); insert into town values (7, 'NO')`,
		`{ smartobject: Land, table: land }`, `{ smartobject: Town, table: town, associations: { country: { object: Land, on: { code: code } } } }`, rootAlone).As("root")
	equalJSON(t, `[{"country": {"id": 1}}]`, root.Get(`{ townList(where: {country: {id: {eq: 1}}}) { nodes { country { id } } } }`).Get("nodes"))
	equalJSON(t, `[{"id": 2}]`, root.Get(`{ landList(where: {towns: {none: {}}}) { nodes { id } } }`).Get("nodes"))
}

func TestACursorDoesNotCountHiddenRows(t *testing.T) {
	node := withTables(t, `create table vote (choice text, voter text); insert into vote values ('yes', 'zed')`,
		`{ smartobject: Vote, table: vote, columns: { voter: { visibleTo: [ann] } }, access: { view: [{ to: zed, where: { voter: { eq: "${actor.id}" } } }] } }`,
		`directory: { users: { ann: {}, zed: {} } }`)
	const query = `{ voteList { edges { cursor } } }`
	alone := node.As("zed").Get(query)
	require.Len(t, alone.Get("edges").Array(), 1)
	node.exec(`insert into vote values ('yes', 'ann')`)
	require.Equal(t, alone.Raw, node.As("zed").Get(query).Raw)
}

func TestATableThatCannotBeUsedIsUnavailable(t *testing.T) {
	node := withTables(t, staffTables+`;
		create domain word as text not null; create table nick (id int, name word);
		create view nicked as select id, nick.name from team left join nick using (id);
		create view broken as select 1 / (id - 1) as ratio, (select id from team) as one from person;
		create materialized view unfilled as select 1 as id with no data`, staff,
		`{ smartobject: Nicked, table: nicked }`, `{ smartobject: Broken, table: broken }`, `{ smartobject: Unfilled, table: unfilled }`)
	root := node.As("root")
	equalJSON(t, `[{"name": null}, {"name": null}]`, root.Get(`{ nickedList { nodes { name } } }`).Get("nodes"))
	node.exec("alter table person alter name drop not null; update person set name = null where id = 2")
	for query, want := range map[string]string{
		`personList { nodes { name } }`: "the table of Person has changed", `unfilledList { totalCount }`: "on Unfilled (SQLSTATE 55000)",
		`brokenList { nodes { ratio } }`: "on Broken (SQLSTATE 22012)", `brokenReport { max { one } }`: "on Broken (SQLSTATE 21000)",
	} {
		require.Contains(t, root.Refused("UNAVAILABLE", "{"+query+"}").Get("message").Str, want)
	}
	root.Get(`mutation { personUpdate(id: 2, input: {name: "Quin"}) { name } }`)
}

func TestAnotherDatabaseThatIsReadOnlyOrDownIsNamed(t *testing.T) {
	erp := graphtest.Database(t)
	other := tables{t: t, db: graphtest.Connect(t, erp)}
	name := other.db.Config().Database
	other.exec(staffTables + "; alter database " + name + " set default_transaction_read_only = on")
	node := graphtest.Open(t, graphtest.Database(t), graph.Options{Options: store.Options{Connections: map[string]string{"erp": erp}}})
	require.NoError(t, node.TryDeploy(`{ smartobject: Team, table: team, connection: erp, methods: [list, update] }`, rootAlone))
	root := node.As("root")
	require.Equal(t, "the database of Team takes no writes", root.Refused("UNAVAILABLE", `mutation { teamUpdate(id: 1, input: {lead: "x"}) { id } }`).Get("message").Str)

	tables{t: t, db: graphtest.Connect(t, graphtest.Superuser(node.Database))}.exec("alter database " + name + " allow_connections false")
	other.exec("select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()")
	root.Refused("UNAVAILABLE", `{ teamList { totalCount } }`) // on the connection that was cut
	require.Equal(t, "the database of Team (connection erp) cannot be reached", root.Refused("UNAVAILABLE", `{ teamList { totalCount } }`).Get("message").Str)
	require.Contains(t, root.Refused("UNAVAILABLE", `mutation { teamUpdate(id: 1, input: {lead: "x"}) { id } }`).Get("message").Str, "(connection erp) cannot be reached")
}

func TestTablesInAnotherDatabase(t *testing.T) {
	erp := graphtest.Database(t)
	tables{t: t, db: graphtest.Connect(t, erp)}.exec(staffTables)
	node := graphtest.Open(t, graphtest.Database(t), graph.Options{Options: store.Options{Connections: map[string]string{"ERP": erp}}})
	tables{t: t, db: graphtest.Connect(t, node.Database)}.exec("create table desk (id int primary key, person bigint); insert into desk values (7, 2), (8, 2)")
	require.NoError(t, node.TryDeploy(`
{ smartobject: Person, table: person, connection: erp, methods: [list, update], associations: { desks: { object: Desk, on: { id: person } } } }
---
{ smartobject: Desk, table: desk }
---
{ process: Raise, data: { who: { type: Int, references: Person } }, activities: { A: {} } }
---
directory: { users: { root: { admin: true } } }`))
	root := node.As("root")
	startMany(root, "Raise", 3, func(i int) vars { return vars{"who": i + 1} })
	root.Get(`mutation { personUpdate(id: 2, input: {name: "Quinn"}) { id } }`)
	require.Equal(t, "Quinn", root.Get(`{ events(kinds: [OBJECT_CHANGED]) { nodes { data } } }`).Get("nodes.0.data.changes.name.after").Str)
	require.Len(t, node.Statements(func() {
		equalJSON(t, `[["Ray", []], ["Quinn", [7, 8]], ["Pia", []]]`,
			root.Get(`{ raiseList { nodes { person { name desks { nodes { id } } } } } }`).Get("nodes.#.person.[name,desks.nodes.#.id]"))
	}), 3)
}

func TestKeysThatJSONEscapesLeadToTheirRows(t *testing.T) {
	root := withTables(t, `create table word (text text primary key, n serial, same text references word);
		insert into word (text, same) select w, w from unnest(array['', 'é😀', E'"a\\<\n😀\u2028', 'NULL']) w`, `{ smartobject: Word, table: word }`, rootAlone).As("root")
	equalJSON(t, `[[1, [1]], [2, [2]], [3, [3]], [4, [4]]]`,
		root.Get(`{ wordList(orderBy: [{n: ASC}]) { nodes { sameWord { n } wordsBySame { nodes { n } } } } }`).Get("nodes.#.[sameWord.n,wordsBySame.nodes.#.n]"))
}
