package graph_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestAManagerRepairsAnInstance(t *testing.T) {
	node := graphtest.Start(t, errand, office)
	alice, bob, root := node.As("alice"), node.As("bob"), node.As("root")
	id := begin(alice, "Errand", vars{"to": "group:nobody"})
	// is checks the state by each road to it, and bob's worklist.
	is := func(state string, tasks int) {
		t.Helper()
		require.Equal(t, state, look(alice, id, "Instance", "_state").Get("_state").String())
		for _, name := range []string{"instances", "errandList"} {
			require.EqualValues(t, 1, alice.Get(`{ `+name+`(where: {_state: {eq: `+state+`}}) { totalCount } }`).Get("totalCount").Int())
		}
		require.Len(t, worklist(bob), tasks)
		require.EqualValues(t, tasks, bob.Get(`{ errandWorklist { totalCount } }`).Get("totalCount").Int())
	}
	is("ERROR", 0)
	require.Contains(t, node.Statements(func() { root.Get(`{ instances(where: {_state: {in: [ERROR]}}) { totalCount } }`) })[0], "index_errand")
	equalJSON(t, `[{"activity": "Doing", "event": "Do"}]`, look(alice, id, "Instance", "_errors { activity event }").Get("_errors"))
	for mutation, args := range map[string]string{"instanceRetry": "", "instanceSuspend": "", "instanceResume": "", "instanceGoTo": `activity: "Doing"`} {
		alice.Refused("FORBIDDEN", on(mutation, id, args))
		bob.Refused("NOT_FOUND", on(mutation, id, args))
	}
	root.Get(on("errandUpdate", id, `input: {to: "bob"}`))
	is("ERROR", 0)
	equalJSON(t, `{"_errors": []}`, root.Get(`mutation($id: ID!) { instanceRetry(id: $id) { _errors { message } } }`, vars{"id": id}))
	is("ACTIVE", 1)
	root.Refused("CONFLICT", on("instanceRetry", id, ""))

	task := onlyTask(t, bob)
	const due = `at: "2031-01-01T00:00:00Z"`
	bob.Refused("FORBIDDEN", on("taskSetDue", task, due))
	root.Get(on("taskSetDue", task, due))
	for _, name := range []string{"worklist", "errandWorklist"} {
		require.Equal(t, []string{"2031-01-01T00:00:00Z"}, list(bob.Get(`{ `+name+`(where: {_dueAt: {gt: "2030-01-01T00:00:00Z"}}) { nodes { _dueAt } } }`).Get("nodes.#._dueAt")))
	}

	root.Get(on("instanceSuspend", id, ""))
	is("SUSPENDED", 0)
	bob.Refused("CONFLICT", on("errandDoDone", task, ""))
	root.Get(on("instanceResume", id, ""))
	is("ACTIVE", 1)
	bob.Get(on("errandDoDone", task, ""))
	is("COMPLETED", 0)

	root.Refused("BAD_USER_INPUT", on("instanceGoTo", id, `activity: "Nowhere"`))
	root.Get(on("instanceGoTo", id, `activity: "Doing"`))
	is("ACTIVE", 1)
	equalJSON(t, `{"_finishedAt": null}`, look(alice, id, "Instance", "_finishedAt"))
	require.Equal(t, []string{`["DONE","Doing","bob","done"]`, `["CURRENT","Doing","bob",null]`}, slipOf(alice, id))
}

func TestATimerWaitsForASuspendedInstance(t *testing.T) {
	node := graphtest.Start(t, office, `{process: Nap, data: {at: DateTime}, activities: {Napping: {events: [{wait: {until: "${data.at}"}}]}}}`)
	root, at := node.As("root"), vars{"at": fromNow(2 * time.Second)}
	held := begin(root, "Nap", at)
	root.Get(on("instanceSuspend", held, ""))
	await(root, begin(root, "Nap", vars{"at": fromNow(3 * time.Second)}), "INSTANCE_COMPLETED")
	equalJSON(t, `{"_state": "SUSPENDED"}`, look(root, held, "Instance", "_state"))
	root.Get(on("instanceResume", held, ""))
	await(root, held, "INSTANCE_COMPLETED")
}

func TestRightsFollowTheData(t *testing.T) {
	process := edited(t, errand, "data:", `access: { view: ["group:${data.region}"] }
data:
  region: String
  boss: String`)
	node := graphtest.Start(t, process, office)
	alice, erin, frank, root := node.As("alice"), node.As("erin"), node.As("frank"), node.As("root")
	sees := func(c *client, want ...string) {
		t.Helper()
		all := c.Do(`{ instances { nodes { id } } errandList { nodes { id } } tasks { nodes { _instance { id } } } errandReport { count }
			events(kinds: [INSTANCE_STARTED]) { nodes { instance { id } } } }`).Get("data")
		for _, path := range []string{"instances.nodes.#.id", "errandList.nodes.#.id", "tasks.nodes.#._instance.id", "events.nodes.#.instance.id"} {
			require.ElementsMatch(t, want, list(all.Get(path)), path)
		}
		require.EqualValues(t, len(want), all.Get("errandReport.0.count").Int())
	}
	stream := frank.Subscribe(`subscription { events { kind instance { id } } }`)
	ended := begin(alice, "Errand", vars{"region": "north", "boss": "frank"})
	root.Get(on("instanceCancel", ended, ""))
	id := begin(alice, "Errand", vars{"region": "North", "boss": "erin"})
	sees(erin, ended, id)
	sees(frank)
	require.Empty(t, worklist(erin))
	erin.Refused("FORBIDDEN", on("instanceSuspend", id, ""))

	root.Get(on("errandUpdate", id, `input: {region: "south"}`))
	sees(erin, ended)
	sees(frank, id)
	require.Equal(t, id, stream.Next().Get("instance.id").String())

	require.NoError(t, node.TryDeploy(edited(t, process, `view: ["group:${data.region}"]`, `manage: ["${data.boss}"]`), office))
	sees(erin, id)
	sees(frank, ended)
	frank.Refused("NOT_FOUND", on("instanceSuspend", id, ""))
	erin.Get(on("errandUpdate", id, `input: {boss: "frank"}`))
	sees(erin)
	frank.Get(on("instanceSuspend", id, ""))

	require.NoError(t, node.TryDeploy(edited(t, process, `view: ["group:${data.region}"]`, ""), office))
	sees(frank)
	frank.Refused("NOT_FOUND", on("instanceResume", id, ""))
	require.NoError(t, node.TryDeploy(process, office))
	sees(erin, ended)
	sees(frank, id)
}

func TestASettingStandsUntilAFileChangesIt(t *testing.T) {
	const process = `{process: Capped, data: {cap: Int}, activities: {A: {events: [{set: {cap: "${settings.cap}"}}]}}}`
	node := graphtest.Start(t, office, process, "settings: {cap: 1, other: a}")
	root, alice := node.As("root").Admin(), graphtest.Join(t, node.Database).As("alice")
	current := func() int64 { return alice.Get(`mutation { cappedStart { cap } }`).Get("cap").Int() }
	const set = `mutation($name: String!, $value: JSON!) { settingSet(name: $name, value: $value) { value } }`
	alice.Admin().Refused("FORBIDDEN", set, vars{"name": "cap", "value": 2})
	root.Refused("BAD_USER_INPUT", set, vars{"name": "cap", "value": "many"})
	root.Refused("NOT_FOUND", set, vars{"name": "hat", "value": 2})
	require.EqualValues(t, 1, current())

	equalJSON(t, `{"value": 2}`, root.Get(set, vars{"name": "cap", "value": 2}))
	require.EqualValues(t, 2, current())
	require.NoError(t, node.TryDeploy(office, process, "settings: {cap: 1, other: b}"))
	equalJSON(t, `[{"name": "cap", "value": 2}, {"name": "other", "value": "b"}]`, root.Get(`{ settings { name value } }`))
	require.EqualValues(t, 2, current())
	require.NoError(t, node.TryDeploy(office, process, "settings: {cap: 3, other: b}"))
	require.EqualValues(t, 3, current())
}

func TestTheGenericAPIServesWhatHasNoTypedObjects(t *testing.T) {
	node := graphtest.Start(t, office)
	alice, bob := node.As("alice"), node.As("bob")
	for _, c := range []struct{ off, roots, types string }{
		{"process: false", "errandReport errandWorklist errandTasks", `["ErrandDo", "RouteslipInstance"]`},
		{"clientEvents: false", "errand errandList errandReport", `["RouteslipTask", "Errand"]`},
		{"reporting: false", "errand errandList errandWorklist errandTasks", `["ErrandDo", "Errand"]`},
		{"process: false, clientEvents: false, reporting: false", "", `["RouteslipTask", "RouteslipInstance"]`},
	} {
		require.NoError(t, node.TryDeploy(office, errand+"\nsmartobjects: {"+c.off+"}"))
		require.ElementsMatch(t, strings.Fields(c.roots), list(alice.Get(`{ __type(name: "Query") { fields { name } } }`).Get(`fields.#(name%"errand*")#.name`)))
		id := begin(alice, "Errand", nil)
		const types = `{ __typename _instance { __typename } }`
		equalJSON(t, c.types, bob.Get(`{ worklist { nodes `+types+` } }`).Get("nodes.0.[__typename,_instance.__typename]"))
		equalJSON(t, c.types, bob.Get(`mutation($id: ID!) { taskAct(id: $id, action: "done", data: {note: "n"}) `+types+` }`, vars{"id": onlyTask(t, bob)}).Get("[__typename,_instance.__typename]"))
		require.Equal(t, []string{"n"}, logged(alice, id, "DATA_CHANGED", "data.changes.note.after"))
	}
}

func TestAnErrorShowsNoHiddenValue(t *testing.T) {
	for name, activity := range map[string]string{
		"destination": `destinations: ["${data.hidden}"], events: [{client: Do, actions: [ok]}]`,
		"set":         `events: [{set: {user: "${data.hidden}"}}]`,
		"conversion":  `events: [{set: {count: "${int(data.hidden)}"}}]`,
		"script":      `events: [{script: "data.count = data.hidden", edit: [count]}]`,
		"email":       `events: [{email: {to: "${data.hidden}", subject: s}}]`,
	} {
		t.Run(name, func(t *testing.T) {
			alice := graphtest.Start(t, office, `{process: P, data: {hidden: {type: String, visibleTo: [carol]}, user: User, count: Int}, activities: {A: {`+activity+`}}}`).As("alice")
			shown := look(alice, begin(alice, "P", vars{"hidden": "confidential"}), "Instance", "_state _errors { message } _history { nodes { data } } _slip { assignees }")
			require.Equal(t, "ERROR", shown.Get("_state").String())
			require.NotContains(t, shown.Raw, "confidential")
		})
	}
}
