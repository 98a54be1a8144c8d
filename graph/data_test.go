package graph_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const people = `directory: { users: { ann: { groups: [desk] }, ben: { name: Ben B, groups: [desk] }, root: { admin: true } } }`

const allTypes = `
process: Sample
data:
  text: { type: String, indexed: X }
  int: { type: Int, indexed: X }
  long: { type: Long, indexed: X }
  decimal: { type: Decimal, indexed: X }
  float: { type: Float, indexed: X }
  flag: { type: Boolean, indexed: X }
  date: { type: Date, indexed: X }
  time: { type: DateTime, indexed: X }
  choice: { type: Enum, values: [YES, NO], indexed: X }
  user: { type: User, indexed: X }
  json: JSON
  xml: XML
  code: { type: String, pattern: "[A-Z]{2}", max: 2 }
  tags: { type: String, list: true, max: 2 }
  order:
    type: Object
    list: true
    fields:
      count: { type: Long, required: true, min: 1 }
      unit: { type: Enum, values: [BOX, KG], default: BOX }
      by: { type: User, list: true }
activities:
  Work: { destinations: [group:desk], events: [{ client: Do, actions: [done] }] }`

func TestEveryTypeComesBackAsItWasGiven(t *testing.T) {
	const input = `{"text": "a \"b\" \\ é\n😀 '; --", "int": -2147483648, "long": 9007199254740993, "decimal": 123456789012345678901234567890.1234567890123456780,
		"float": 0.1, "flag": false, "date": "0001-01-01", "time": "2027-03-28T03:30:00.123456+02:00", "choice": "NO", "user": "BEN",
		"json": {"n": 9007199254740993, "a": [null, 1.50]}, "xml": "<a b='1'/>", "code": "NL", "tags": ["x"], "order": [{"count": "9007199254740993", "by": ["ann"]}]}`
	const fields = `text int long decimal float flag date time choice user { name } json xml code tags order { count unit by { id } }`
	const want = `{"text": "a \"b\" \\ é\n😀 '; --", "int": -2147483648, "long": "9007199254740993", "decimal": "123456789012345678901234567890.1234567890123456780",
		"float": 0.1, "flag": false, "date": "0001-01-01", "time": "2027-03-28T01:30:00.123456Z", "choice": "NO", "user": {"name": "Ben B"},
		"json": {"n": 9007199254740993, "a": [null, 1.50]}, "xml": "<a b='1'/>", "code": "NL", "tags": ["x"],
		"order": [{"count": "9007199254740993", "unit": "BOX", "by": [{"id": "ann"}]}]}`
	for _, indexed := range []string{"true", "false"} {
		t.Run("indexed "+indexed, func(t *testing.T) {
			ann := graphtest.Start(t, strings.ReplaceAll(allTypes, "indexed: X", "indexed: "+indexed), people).As("ann")
			stream := ann.Subscribe(`subscription { sampleEvents(kinds: [INSTANCE_STARTED], where: {long: {eq: 9007199254740993}}) { data instance { ` + fields + ` } } }`)
			ann.Get(`mutation { sampleStart(input: {long: 9007199254740992}) { id } }`)
			given := vars{"input": json.RawMessage(input)}
			equalJSON(t, want, ann.Get(`mutation($input: SampleStartInput!) { sampleStart(input: $input) { `+fields+` } }`, given))
			event := stream.Next()
			equalJSON(t, want, event.Get("instance"))
			require.Equal(t, `"9007199254740993"`, event.Get("data.changes.long.after").Raw)
			require.Equal(t, `9007199254740993`, event.Get("instance.json.n").Raw)
			for _, where := range []string{
				`text: {contains: "É\n😀 ';"}`, `text: {startsWith: "A \"B\" \\"}`, `int: {lt: 0}`, `long: {gt: "9007199254740992"}`,
				`decimal: {eq: 123456789012345678901234567890.123456789012345678}`, `decimal: {gt: 123456789012345678901234567890}`, `float: {in: [0.1]}`,
				`flag: {eq: false}`, `date: {lte: "0001-01-01"}`, `time: {eq: "2027-03-28T01:30:00.123456Z"}`, `choice: {in: NO}`,
				`user: {eq: "Ben"}`, `user: {id: {startsWith: "B"}}`, `xml: {contains: "<A"}`,
			} {
				for _, root := range []string{"sampleList", "sampleWorklist"} {
					equalJSON(t, "["+want+"]", ann.Get(`{ `+root+`(where: {`+where+`}) { nodes { `+fields+` } } }`).Get("nodes"))
				}
			}
			// Paging on each scalar passes its value through a cursor.
			for _, name := range strings.Fields("text int long decimal float flag date time choice user xml") {
				query := `query($after: String) { sampleWorklist(orderBy: {` + name + `: DESC}, first: 1, after: $after) { nodes { long } pageInfo { endCursor } } }`
				first := ann.Get(query)
				second := ann.Get(query, vars{"after": first.Get("pageInfo.endCursor").String()})
				require.Equal(t, []string{"9007199254740993", "9007199254740992"}, slices.Concat(list(first.Get("nodes.#.long")), list(second.Get("nodes.#.long"))), name)
			}
			equalJSON(t, want, ann.Get(`mutation($input: JSON) { instanceStart(process: "Sample", data: $input) { ... on Sample { `+fields+` } } }`, given))
			require.Equal(t, "27021597764222978", ann.Get(`{ sampleReport { sum { long } } }`).Get("0.sum.long").String())
		})
	}
}

func TestFaultyValuesNameTheirField(t *testing.T) {
	ann := graphtest.Start(t, strings.ReplaceAll(allTypes, "indexed: X", "indexed: true"), people).As("ann")
	for _, bad := range [][2]string{
		{"text", `{"text": 5}`}, {"text", `{"text": "a\u0000"}`}, {"text", `{"text": "` + strings.Repeat("x", 1001) + `"}`},
		{"int", `{"int": "5"}`}, {"int", `{"int": 2147483648}`}, {"int", `{"int": 1.5}`}, {"long", `{"long": "9223372036854775808"}`},
		{"decimal", `{"decimal": "1,5"}`}, {"decimal", `{"decimal": 1e999999}`}, {"decimal", `{"decimal": "Infinity"}`}, {"float", `{"float": 1e999}`},
		{"flag", `{"flag": "true"}`}, {"date", `{"date": "2027-02-30"}`}, {"time", `{"time": "2027-01-01T10:00:00"}`},
		{"choice", `{"choice": "yes"}`}, {"user", `{"user": "nobody"}`}, {"user", `{"user": "group:desk"}`},
		{"json", `{"json": [1e999]}`}, {"json", `{"json": {"\u0000": 1}}`}, {"xml", `{"xml": "<a><b></a>"}`}, {"xml", `{"xml": "plain"}`},
		{"code", `{"code": "N1"}`}, {"tags", `{"tags": ["a", "b", "c"]}`}, {"tags[1]", `{"tags": ["a", null]}`},
		{"order[1].count", `{"order": [{"count": 1}, {"count": 0}]}`}, {"order[0].count", `{"order": [{}]}`},
		{"order[0].by[0]", `{"order": [{"count": 1, "by": ["x"]}]}`}, {"order[0].size", `{"order": [{"count": 1, "size": 1}]}`}, {"other", `{"other": 1}`},
	} {
		for _, mutation := range []string{
			`mutation($input: SampleStartInput!) { sampleStart(input: $input) { id } }`,
			`mutation($input: JSON) { instanceStart(process: "Sample", data: $input) { id } }`,
		} {
			err := ann.Refused("BAD_USER_INPUT", mutation, vars{"input": json.RawMessage(bad[1])})
			require.Equal(t, bad[0], err.Get("extensions.field").String(), err.Raw)
		}
	}
	require.Zero(t, ann.Get(`{ instances { totalCount } }`).Get("totalCount").Int())
}

const notes = `
process: Note
data:
  marked: { type: String, onDemand: true }
  plain: { type: String, input: true }
  size: Int
activities:
  Read:
    destinations: [group:desk]
    events:
      - { client: Read, edit: [plain], actions: [done] }
      - set: { size: "${data.marked.size() + data.plain.size()}" }`

func TestLargeValuesAreReadOnlyOnDemand(t *testing.T) {
	node := graphtest.Start(t, notes, people)
	ann, root, large := node.As("ann"), node.As("root"), strings.Repeat("0123456789", 100_000)+"end"
	started := ann.Get(`mutation($large: JSON) { instanceStart(process: "Note", data: {marked: "small", plain: $large}) { id _tasks { id } } }`, vars{"large": large})
	id := vars{"id": started.Get("id").String()}
	readsLarge := func(query string) bool {
		return slices.ContainsFunc(node.Statements(func() { ann.Get(query) }), func(sql string) bool { return strings.Contains(sql, "large_value") })
	}
	require.False(t, readsLarge(`{ noteWorklist { nodes { size _instance { _folio _history { nodes { kind } } } } } }`))
	require.True(t, readsLarge(`{ noteWorklist { nodes { plain } } }`))
	var inline int
	require.NoError(t, graphtest.Connect(t, node.Database).QueryRow(t.Context(), `select length(data::text) from routeslip.instance`).Scan(&inline))
	require.Less(t, inline, 100)

	found := ann.Get(`{ noteList(where: {plain: {contains: "9END"}, marked: {eq: "small"}}) { nodes { plain marked _history { nodes { data } } } } }`).Get("nodes.0")
	require.Equal(t, []string{large, "small", large}, list(found.Get("[plain,marked,_history.nodes.0.data.changes.plain.after]")))

	// Rules get the values that they need.
	require.EqualValues(t, len(large)+5, ann.Get(`mutation($id: ID!) { noteReadDone(id: $id) { size } }`, vars{"id": started.Get("_tasks.0.id").String()}).Get("size").Int())
	equalJSON(t, `{"plain": "short", "marked": "small"}`, root.Get(`mutation($id: ID!) { noteUpdate(id: $id, input: {plain: "short"}) { plain marked } }`, id))
	root.Get(`mutation($id: ID!) { noteUpdate(id: $id, input: {marked: null}) { id } }`, id)
	equalJSON(t, `{"plain": "short", "marked": null}`, ann.Get(`query($id: ID!) { note(id: $id) { plain marked } }`, id))
}

func TestAPageCostsTheSameStatementsWhateverItsLength(t *testing.T) {
	node := orders(t)
	bob := node.As("bob")
	startMany(node.As("alice"), "OrderApproval", 200, func(i int) vars { return vars{"orderId": i, "amount": i, "contract": "text"} })
	bob.Get(`{ me { id } }`) // signs in
	for query, want := range map[string]int{
		`{ orderApprovalWorklist(first: %d) { totalCount eventCursor nodes { amount _owner { name } _instance { _originator { name } } } } }`: 1,
		`{ worklist(first: %d) { nodes { ... on OrderApprovalTask { contract } } } }`:                                                         2,
		`{ orderApprovalList(first: %d) { nodes { _tasks { _instance { _history { nodes { kind task { _status } } } } } } } }`:                4,
	} {
		for _, size := range []int{2, 200} {
			require.Len(t, node.Statements(func() { require.Len(t, bob.Get(fmt.Sprintf(query, size)).Get("nodes").Array(), size) }), want, query)
		}
	}
}

func TestAnInstanceComesWithItsFewTasksInOneStatement(t *testing.T) {
	node := graphtest.Start(t, `
process: Poll
data: { voters: { type: User, list: true } }
activities:
  Vote: { destinations: ["${data.voters}"], slots: each, events: [{ client: Vote, actions: [agree] }] }
---
directory: { users: { a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}, h: {}, i: {} } }`)
	a := node.As("a")
	for voters, statements := range map[string]int{"b": 1, "b c d": 1, "b c d e f g h i": 2} {
		const shown = `{ id _state _tasks { id _status _assignees _instance { _revision } } }`
		started := a.Get(`mutation($v: [ID!]) { pollStart(input: {voters: $v}) `+shown+` }`, vars{"v": strings.Fields(voters)})
		require.Len(t, started.Get("_tasks").Array(), len(strings.Fields(voters)))
		read, id := `query($id: ID!) { poll(id: $id) `+shown+` }`, vars{"id": started.Get("id").Str}
		require.Len(t, node.Statements(func() { equalJSON(t, started.Raw, a.Get(read, id)) }), statements)
		equalJSON(t, started.Raw, node.As("b").Get(read, id))
		require.Equal(t, voters == "b c d e f g h i", node.As("i").Get(read, id).IsObject())
	}
}

func TestReports(t *testing.T) {
	node := graphtest.Start(t, strings.ReplaceAll(allTypes, "indexed: X", "indexed: true"), people)
	ann := node.As("ann")
	equalJSON(t, `[{"count": 0, "sum": {"int": null}}]`, ann.Get(`{ sampleReport { count sum { int } } }`))
	rows := []vars{
		{"choice": "YES", "int": 2147483647, "decimal": "0.10", "time": "2027-06-30T22:30:00Z", "date": "2027-01-03", "user": "ben"},
		{"choice": "YES", "int": 2147483647, "decimal": "0.20", "time": "2027-06-30T21:30:00Z", "date": "2027-01-04"},
		{"float": 1.5},
	}
	startMany(ann, "Sample", len(rows), func(i int) vars { return rows[i] })
	equalJSON(t, `[
		{"key": {"choice": "YES", "flag": null}, "count": 2, "sum": {"int": "4294967294", "decimal": "0.30", "float": null}, "avg": {"decimal": "0.15"}, "min": {"date": "2027-01-03"}, "max": {"decimal": "0.20"}},
		{"key": {"choice": null, "flag": null}, "count": 1, "sum": {"int": null, "decimal": null, "float": 1.5}, "avg": {"decimal": null}, "min": {"date": null}, "max": {"decimal": null}}]`,
		ann.Get(`{ sampleReport(groupBy: [choice]) { key { choice flag } count sum { int decimal float } avg { decimal } min { date } max { decimal } } }`))
	for zone, want := range map[string][]string{"UTC": {"2027-06-01", ""}, "Europe/Amsterdam": {"2027-06-01", "2027-07-01", ""}, "CET": {"2027-06-01", "2027-07-01", ""}} {
		require.Equal(t, want, list(ann.Get(`query($z: String) { sampleReport(groupBy: [time_MONTH], timezone: $z) { key { time_MONTH } } }`, vars{"z": zone}).Get("#.key.time_MONTH")), zone)
	}
	equalJSON(t, `[{"key": {"date": "2026-12-28", "time": "2027-06-30T22:00:00Z", "user": {"name": "Ben B"}, "_originator": {"id": "ann"}}}]`,
		ann.Get(`{ sampleReport(where: {decimal: {lt: 0.2}}, groupBy: [date_WEEK, time_DAY, user, _originator, _startedAt_YEAR], timezone: "Europe/Amsterdam") {
			key { date time user { name } _originator { id } } } }`))
	require.Equal(t, "timezone", ann.Refused("BAD_USER_INPUT", `{ sampleReport(groupBy: [time_DAY], timezone: "Mars/Olympus") { count } }`).Get("extensions.field").String())
}
