package graph_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
)

const claims = `
process: Claim
folio: ${data.code}
data:
  code: String
  amount: { type: Int, required: true }
  kind: { type: Enum, values: [OLD, BOTH] }
  gone: String
activities:
  Check: { destinations: [group:desk], events: [{ client: Check, actions: [pass, drop] }] }`

func TestOldInstancesRunOnUnderANewVersion(t *testing.T) {
	node := graphtest.Start(t, claims, people)
	ann, admin := node.As("ann"), node.As("root").Admin()
	oldTask := ann.Get(`mutation { claimStart(input: {amount: 1, kind: OLD, gone: "kept"}) { _tasks { id } } }`).Get("_tasks.0.id").String()
	require.NoError(t, node.TryDeploy("# Only comments and layout differ.\n"+strings.ReplaceAll(claims, ", ", ",   "), people))
	require.Len(t, admin.Get(`{ deployments { id } }`).Array(), 1)

	second := edited(t, claims, "  gone: String", "  rate: { type: Int, required: true, default: 21, indexed: true }\n  tax: { type: Int, default: 9 }",
		"[OLD, BOTH]", "[BOTH, NEW]", "[pass, drop]", "[pass]")
	const deploy = `mutation($text: String!, $dry: Boolean!) { deploy(project: "test", files: [{name: "a.yaml", content: $text}], dryRun: $dry) { changes schemaChanges } }`
	planned := admin.Get(deploy, vars{"text": second, "dry": true})
	require.Subset(t, list(planned.Get("schemaChanges")), []string{"+ Claim.rate: Int!", "~ Claim.gone: String @deprecated (was gone: String)", "+ ClaimKind.NEW"})
	require.Equal(t, []string{"! - ClaimStartInput.gone: String  # breaks clients: is removed"},
		slices.DeleteFunc(list(planned.Get("schemaChanges")), func(line string) bool { return line[0] != '!' }))
	ann.Refused("GRAPHQL_VALIDATION_FAILED", `{ claimList { nodes { rate } } }`)
	equalJSON(t, planned.Raw, admin.Get(deploy, vars{"text": second, "dry": false}))

	newTask := ann.Get(`mutation { claimStart(input: {amount: 2, kind: NEW, rate: 5, tax: null}) { _tasks { id } } }`).Get("_tasks.0.id").String()
	equalJSON(t, `[
		{"kind": "OLD", "gone": "kept", "rate": 21, "tax": 9, "_actions": ["pass", "drop"], "_instance": {"_version": 1}},
		{"kind": "NEW", "gone": null, "rate": 5, "tax": null, "_actions": ["pass"], "_instance": {"_version": 2}}]`,
		ann.Get(`{ claimWorklist(orderBy: {rate: DESC}) { nodes { kind gone rate tax _actions _instance { _version } } } }`).Get("nodes"))
	require.Equal(t, []string{"1"}, list(ann.Get(`{ claimList(where: {rate: {eq: 21}, tax: {eq: 9}}) { nodes { amount } } }`).Get("nodes.#.amount")))
	ann.Refused("BAD_USER_INPUT", `mutation { claimStart(input: {amount: 2, kind: OLD}) { id } }`)
	const drop = `mutation($id: ID!) { claimCheckDrop(id: $id) { rate } }`
	ann.Refused("BAD_USER_INPUT", drop, vars{"id": newTask})
	equalJSON(t, `{"rate": 21}`, ann.Get(drop, vars{"id": oldTask}))
	equalJSON(t, `[{"sum": {"rate": "26"}}]`, ann.At(graphtest.Join(t, node.Database).URL).Get(`{ claimReport { sum { rate } } }`))
}

func TestAChangeThatOldInstancesCannotSatisfyIsRefusedWhole(t *testing.T) {
	node := graphtest.Start(t, claims, people)
	ann := node.As("ann")
	// With no instances, anything can change.
	require.NoError(t, node.TryDeploy(edited(t, claims, "type: Int, required: true", "type: Date, indexed: true")))
	require.NoError(t, node.TryDeploy(claims))
	ann.Get(`mutation($long: String) { claimStart(input: {amount: 1, gone: $long}) { id } }`, vars{"long": strings.Repeat("x", 3000)})
	for want, pairs := range map[string][]string{
		"test.yaml:6:3: amount cannot change its type to Decimal": {"type: Int", "type: Decimal"},
		"test.yaml:8:3: extra is newly required":                  {"gone: String", "extra: { type: Int, required: true }"},
		"test.yaml:8:3: gone cannot be indexed":                   {"gone: String", "gone: { type: String, indexed: true }"},
		"code cannot get visibleTo":                               {"folio: ${data.code}\n", "", "code: String", "code: { type: String, visibleTo: [ben] }"},
	} {
		require.ErrorContains(t, node.TryDeploy(edited(t, claims, pairs...), hiring, `directory: { users: { ben: } }`), want)
	}
	equalJSON(t, `[{"name": "Claim", "version": 3}]`, ann.Get(`{ processes { name version } }`))
	ann.Get(`mutation($long: String) { claimStart(input: {amount: 1, gone: $long}) { id } }`, vars{"long": strings.Repeat("x", 3000)})

	err := node.As("root").Admin().Refused("BAD_USER_INPUT", `mutation { deploy(project: "p", files: [{name: "a.yaml", content: "process: A\nfolo: x"}]) { changes } }`)
	equalJSON(t, `{"code": "BAD_USER_INPUT", "file": "a.yaml", "line": 1, "column": 10}`, err.Get("extensions"))
}

func TestIndexingAFieldWhileWorkGoesOn(t *testing.T) {
	onDemand := edited(t, claims, "code: String", "code: { type: String, onDemand: true }")
	node := graphtest.Start(t, onDemand, people)
	root := node.As("root").At(graphtest.Join(t, node.Database).URL)
	startMany(root, "Claim", 1500, func(i int) vars { return vars{"amount": i, "code": "c"} })
	ids := list(root.Get(`{ claimList(first: 1000) { nodes { id } } }`).Get("nodes.#.id"))

	ctx, stop := context.WithCancel(t.Context())
	var working sync.WaitGroup
	for worker := range 3 {
		working.Go(func() {
			for i := worker; ctx.Err() == nil; i += 3 {
				body, err := root.Try(`mutation($id: ID!, $n: Int!) { claimUpdate(id: $id, input: {amount: $n}) { id } claimStart(input: {amount: $n, code: "c"}) { id } }`,
					vars{"id": ids[i*37%len(ids)], "n": -i})
				assert.NoError(t, err)
				assert.Empty(t, graphtest.Code(body), body.Raw)
			}
		})
	}
	indexed := edited(t, claims, "required: true", "required: true, indexed: true", "code: String", "code: { type: String, indexed: true }")
	require.NoError(t, node.TryDeploy(indexed))
	stop()
	working.Wait()

	// The copies in both tables must equal what the instances hold, which is what is read once the index is gone.
	const totals = `{ claimReport(groupBy: [code]) { key { code } count sum { amount } } claimWorklist(where: {amount: {lt: 0}, code: {eq: "c"}}, orderBy: {amount: ASC}, first: 1000) { totalCount nodes { id amount } } }`
	ann := node.As("ann")
	require.Equal(t, root.Get(`{ instances { totalCount } }`).Get("totalCount").Int(), ann.Get(`{ claimWorklist(where: {code: {eq: "c"}}) { totalCount } }`).Get("totalCount").Int())
	fromCopies := ann.Do(totals).Raw
	require.NoError(t, node.TryDeploy(claims))
	require.JSONEq(t, ann.Do(totals).Raw, fromCopies)
}

func TestAnInterruptedDeploymentCanBeRunAgain(t *testing.T) {
	node := graphtest.Start(t, claims, people)
	ann := node.As("ann")
	ann.Get(`mutation { claimStart(input: {amount: 1}) { id } }`)
	indexed := edited(t, claims, "required: true", "required: true, indexed: true")

	// An old snapshot holds up the building of indexes, and the builder is cut off there.
	holder, watcher := graphtest.Connect(t, node.Database), graphtest.Connect(t, node.Database)
	_, err := holder.Exec(t.Context(), `begin isolation level repeatable read; select 1`)
	require.NoError(t, err)
	failed := make(chan error)
	go func() { failed <- node.TryDeploy(indexed) }()
	for cut := false; !cut; {
		require.NoError(t, watcher.QueryRow(t.Context(), `select count(pg_terminate_backend(pid)) > 0 from pg_stat_activity
			where datname = current_database() and query like 'create index concurrently%' and wait_event = 'virtualxid'`).Scan(&cut))
	}
	require.Error(t, <-failed)
	equalJSON(t, `{"_version": 1}`, ann.Get(`mutation { claimStart(input: {amount: 2}) { _version } }`))

	_, err = holder.Exec(t.Context(), `rollback`)
	require.NoError(t, err)
	require.NoError(t, node.TryDeploy(indexed))
	require.Equal(t, []string{"2", "1"}, list(ann.Get(`{ claimWorklist(orderBy: {amount: DESC}) { nodes { amount } } }`).Get("nodes.#.amount")))
	var invalid int
	require.NoError(t, watcher.QueryRow(t.Context(), `select count(*) from pg_index where not indisvalid`).Scan(&invalid))
	require.Zero(t, invalid)
}

func TestClashingNamesAreRefusedWithBothSources(t *testing.T) {
	check := func(documents ...string) error {
		_, _, err := graph.Check([]definition.File{{Name: "a.yaml", Content: []byte(strings.Join(documents, "\n---\n"))}}, nil)
		return err
	}
	named := func(name string) string { return "{ process: " + name + ", activities: { A: } }" }
	require.ErrorContains(t, check(claims, named("ClaimCheck")),
		"a.yaml:12:12: the process ClaimCheck would generate ClaimCheck, and so does the client event Check of Claim at a.yaml:10:59")
	for _, name := range []string{"Task", "User", "Query", "String", "Me", "Worklist", "Wait", "Events"} {
		require.ErrorContains(t, check(named(name)), "which is a built-in name", name)
	}
	require.ErrorContains(t, check(named("RouteslipThing")), "must not begin with Routeslip")
	require.ErrorContains(t, check(named("Trip"), named("trip")), "Query.trip")
	require.ErrorContains(t, check(edited(t, claims, "gone: String", "day: Date\n  day_WEEK: Int")), "ClaimGroupBy.day_WEEK")
	// The contract does not name the types of fields, so these give way.
	require.NoError(t, check(edited(t, claims, "kind:", "check:", "gone: String", "order: { type: Object, fields: { a: Int } }\n  true: Int")))
}

func TestANodeRefusesANewerDatabase(t *testing.T) {
	database := graphtest.Start(t).Database
	_, err := graphtest.Connect(t, database).Exec(t.Context(), `insert into routeslip.migration (version_id, is_applied) values (9999, true)`)
	require.NoError(t, err)
	_, err = graph.Open(t.Context(), database, graph.Options{})
	require.ErrorContains(t, err, "upgrade Routeslip")
}

func TestFilesThatANodeKnowsUndoWhatAnotherHasDeployed(t *testing.T) {
	first := graphtest.Start(t)
	second, root := graphtest.Join(t, first.Database), first.As("boss")
	deploy := func(node *graphtest.Node, process, users string) []string {
		var files []definition.File
		for _, f := range [][2]string{{"claim.yaml", process}, {"people.yaml", "directory: { users: { boss: { admin: true }, " + users + " } }"}} {
			files = append(files, definition.File{Name: f[0], Content: []byte(f[1]), Origin: definition.Origin{Project: "test", Path: f[0]}})
		}
		result, err := node.Deploy(t.Context(), "test", "test", files, false)
		require.NoError(t, err)
		return result.Changes
	}
	const users = "ann: { groups: [desk] }, ben: { title: Chief }"
	deploy(first, claims, users)
	require.Empty(t, deploy(first, claims, users))
	require.Equal(t, []string{"process Claim: version 2", "user ann: changed", "user ben: disabled", "user cy: added"},
		deploy(second, edited(t, claims, "gone: String", "more: Int"), "ann: {}, cy: {}"))
	require.Equal(t, []string{"process Claim: version 3", "user ann: changed", "user ben: changed", "user cy: disabled"}, deploy(first, claims, users))
	require.Empty(t, deploy(second, claims, users))
	equalJSON(t, `[{"id": "ann"}]`, root.Admin().Get(`{ users(group: "desk") { id } }`))
	equalJSON(t, `{"gone": "back"}`, root.Get(`mutation { claimStart(input: {amount: 1, gone: "back"}) { gone } }`))
}
