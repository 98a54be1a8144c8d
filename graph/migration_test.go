package graph_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const permits = `
process: Permit
data:
  size: { type: Int, indexed: true }
  kind: { type: Enum, values: [SHED, BARN] }
  notes: { type: String, onDemand: true }
  plot: { type: Object, fields: { street: String, old: Int } }
activities:
  A:
    destinations: [bob]
    data: { remark: String, score: Int }
    events: [{ client: Assess, actions: [ok] }]`

const secondStep = `
    lines: [{ to: B }]
  B:
    destinations: [carol]
    events: [{ client: Confirm, actions: [ok] }]`

func migrating(args, selection string) string {
	return fmt.Sprintf(`mutation { instanceMigrate(%s) { %s } }`, args, selection)
}

func versionCounts(c *client) string {
	return c.Get(`{ permitReport(groupBy: [_version]) { key { _version } count } }`).Get("#.[key._version,count]").Raw
}

func TestAMigratedInstanceGoesOnByTheNewVersion(t *testing.T) {
	node := graphtest.Start(t, office, permits)
	alice, bob, carol, root := node.As("alice"), node.As("bob"), node.As("carol"), node.As("root")
	id := begin(alice, "Permit", vars{"size": 3, "notes": "long"})
	task := onlyTask(t, bob)
	require.NoError(t, node.TryDeploy(office, permits+secondStep))
	one := `id: "` + id + `"`

	alice.Refused("FORBIDDEN", migrating(one, "id"))
	carol.Refused("NOT_FOUND", migrating(one, "id"))
	alice.Refused("FORBIDDEN", migrating(`process: "Permit", fromVersion: 1`, "id"))
	for _, args := range []string{`dryRun: false`, `id: null`, `ids: null`, `process: "Permit"`, `id: null, process: "Permit", fromVersion: 1`, `process: "Permit", fromVersion: 2`} {
		root.Refused("BAD_USER_INPUT", migrating(args, "id"))
	}
	equalJSON(t, `[]`, root.Get(migrating(`ids: []`, "id")))
	equalJSON(t, `[{"_version": 2}]`, root.Get(migrating(one+", dryRun: true", "_version")))
	require.Equal(t, "[[1,1]]", versionCounts(root))

	for range 2 {
		equalJSON(t, `[{"_version": 2, "_tasks": [{"id": "`+task+`"}]}]`, root.Get(migrating(one, "_version _tasks { id }")))
	}
	require.Equal(t, "[[2,1]]", versionCounts(root))
	require.Equal(t, []string{`{"fromVersion":1,"toVersion":2}`}, logged(alice, id, "INSTANCE_MIGRATED", "data"))
	bob.Get(on("permitAssessOk", task, ""))
	equalJSON(t, `{"_activity": "B", "notes": "long"}`, look(carol, onlyTask(t, carol), "PermitTask", "_activity notes"))

	// Version 1 has no instance left, and version 2 has.
	require.ErrorContains(t, node.TryDeploy(edited(t, permits, "type: Int", "type: Long")), "instances of version 2 hold Int")
	require.Equal(t, 1, rowsIn(t, node, "process_version where used"))
}

func TestAMigrationCarriesDataTasksAndIndexes(t *testing.T) {
	node := graphtest.Start(t, office, permits)
	bob, root := node.As("bob"), node.As("root")
	shed := begin(root, "Permit", vars{"size": 3, "kind": "SHED", "notes": "long", "plot": vars{"street": "High", "old": 1}})
	task := onlyTask(t, bob)
	bob.Get(on("taskSave", task, `data: {remark: "fine", score: 7}`))
	barn := begin(root, "Permit", vars{"size": 9, "kind": "BARN"})
	require.NoError(t, node.TryDeploy(office, edited(t, permits,
		"  A:", "  Intake:", "SHED, BARN", "SHED, HALL", "old: Int", "zone: { type: Int, default: 4 }", ", score: Int", "",
		"notes: { type: String, onDemand: true }", "fee: { type: Int, indexed: true, computed: data.size * 10 }\n  tier: { type: Int, default: 2 }",
		"actions: [ok]", `actions: [ok], platforms: [PHONE], instructions: "Fee ${data.fee}"`)))

	both, mapping := fmt.Sprintf("ids: [%q, %q]", shed, barn), `, activities: [{from: "A", to: "Intake"}]`
	for args, want := range map[string]string{
		both: "instance " + shed + ": activities: version 2 has no activity A, where the instance is: map it to another",
		both + `, activities: [{from: "A", to: "Z"}]`: "instance " + shed + `: activities: version 2 of Permit has no activity "Z"`,
		both + mapping: "instance " + barn + ": kind: must be one of SHED, HALL; give it a value in data",
	} {
		require.Equal(t, want, root.Refused("BAD_USER_INPUT", migrating(args, "id")).Get("message").String())
	}
	require.Equal(t, "[[1,2]]", versionCounts(root))

	root.Get(migrating(`id: "`+shed+`"`+mapping, "id"))
	root.Get(migrating(`id: "`+barn+`", data: {kind: "HALL"}`+mapping, "id"))
	equalJSON(t, `{"nodes": [{"id": "`+task+`", "_activity": "Intake", "_instructions": "Fee 30", "_draft": {"data": {"remark": "fine"}, "comment": ""},
		"fee": 30, "tier": 2, "notes": null, "plot": {"street": "High", "old": null, "zone": 4}}]}`,
		bob.Get(`{ permitWorklist(platform: "PHONE", where: {fee: {lt: 50}, _activity: {eq: "Intake"}}) {
			nodes { id _activity _instructions _draft fee tier notes plot { street old zone } } } }`))
	require.EqualValues(t, 2, root.Get(`{ tasks(where: {_activity: {eq: "Intake"}}) { totalCount } }`).Get("totalCount").Int())
	require.Equal(t, barn, root.Get(`{ permitList(where: {fee: {eq: 90}, kind: {eq: HALL}}) { nodes { id } } }`).Get("nodes.0.id").String())
	require.Equal(t, []string{"long"}, logged(root, shed, "INSTANCE_MIGRATED", "data.changes.notes.before"))
	require.Zero(t, rowsIn(t, node, "large_value"))
	bob.Get(on("permitAssessOk", task, ""))
	require.Equal(t, "fine", look(bob, task, "PermitAssess", "remark").Get("remark").String())
}

func TestAnActivityBeginsAnewOnlyIfItIsMapped(t *testing.T) {
	hiding := edited(t, permits, "onDemand: true", "visibleTo: [bob]")
	node := graphtest.Start(t, office, hiding)
	alice, bob, root := node.As("alice"), node.As("bob"), node.As("root")
	id := begin(alice, "Permit", vars{"notes": "hush"})
	old := onlyTask(t, bob)
	next := edited(t, hiding, "Assess", "Inspect", "  notes: { type: String, visibleTo: [bob] }\n", "")
	require.NoError(t, node.TryDeploy(office, next))
	refusal := root.Refused("BAD_USER_INPUT", migrating(`id: "`+id+`"`, "id"))
	require.Contains(t, refusal.Get("message").String(), "A has no one event like Assess")
	equalJSON(t, `[{"_tasks": [{"_clientEvent": "Inspect"}]}]`, root.Get(migrating(`id: "`+id+`", activities: [{from: "A", to: "A"}]`, "_tasks { _clientEvent }")))
	bob.Refused("CONFLICT", on("taskAct", old, `action: "ok"`))

	// What the old version hid stays hidden, whatever is deployed next.
	require.NoError(t, node.TryDeploy(office, next+secondStep))
	require.Equal(t, []string{"Inspect", "Assess"}, list(root.Get(`{ tasks { nodes { _clientEvent } } }`).Get("nodes.#._clientEvent")))
	require.NotContains(t, look(alice, id, "Instance", "_history { nodes { data } }").Raw, "hush")
	require.Contains(t, look(bob, id, "Instance", "_history { nodes { data } }").Raw, "hush")
	root.Get(on("instanceErase", id, ""))
	require.Zero(t, rowsIn(t, node, "process_version where used"))
}

func TestVotesWaitsAndClocksOutlastAMigration(t *testing.T) {
	const ballot = `
process: Ballot
start: [Vote, Outside]
data: { late: Boolean, at: DateTime }
activities:
  Vote:
    destinations: [group:board]
    slots: all
    events: [{ client: Cast, actions: [aye, nay] }]
    outcomes: { carried: votes.aye == 3 }
    escalations: [{ after: 5d, outcome: carried }]
  Outside:
    events: [{ async: Post }]
    escalations: [{ at: "${data.at}", do: [{ set: { late: false } }] }]`
	node := graphtest.Start(t, office, ballot)
	bob, root := node.As("bob"), node.As("root")
	id := begin(root, "Ballot", vars{"at": fromNow(day)})
	bob.Get(on("ballotCastAye", onlyTask(t, bob), ""))
	serial := look(root, id, "Instance", "_waits { serialNumber }").Get("_waits.0.serialNumber").String()
	one := `id: "` + id + `"`

	require.NoError(t, node.TryDeploy(edited(t, ballot, "[aye, nay]", "[yes, nay]", "votes.aye", "votes.yes")))
	require.Contains(t, root.Refused("BAD_USER_INPUT", migrating(one, "id")).Get("message").String(), "lacks the action aye, which someone has taken")

	require.NoError(t, node.TryDeploy(edited(t, ballot, "votes.aye == 3", "votes.aye == 2", "[{ async", "[{ wait: 1h }, { async",
		`[{ at: "$`, `[{ after: 0s, do: [{ set: { late: true } }] }, { at: "$`)))
	root.Get(migrating(one, "id"))
	await(root, id, "ESCALATED")
	require.Equal(t, 1, rowsIn(t, node, `instance where flow::jsonb->'timers' @> '[{"index": 1}]' and json_array_length(flow::json->'timers') = 2`))
	carol := node.As("carol")
	carol.Get(on("ballotCastAye", onlyTask(t, carol), ""))
	equalJSON(t, `{"_state": "COMPLETED", "late": true}`, root.Get(`mutation { serverEventFinish(serialNumber: "`+serial+`") { _state ... on Ballot { late } } }`))
}

func TestAWholeVersionMovesOnlyIfAllCan(t *testing.T) {
	node := graphtest.Start(t, office, permits)
	root := node.As("root")
	done := begin(root, "Permit", nil)
	root.Get(on("instanceCancel", done, ""))
	startMany(root, "Permit", 1100, func(i int) vars { return vars{"size": i} })
	require.NoError(t, node.TryDeploy(office, edited(t, permits, "indexed: true", "indexed: true, max: 1098")))
	const all = `process: "Permit", fromVersion: 1`
	require.Contains(t, root.Refused("BAD_USER_INPUT", migrating(all, "id")).Get("message").String(), "size: must be at most 1098")
	require.Equal(t, "[[1,1101]]", versionCounts(root))

	require.NoError(t, node.TryDeploy(office, permits+secondStep))
	require.Len(t, root.Get(migrating(all, "id")).Array(), 1000)
	require.Equal(t, "[[1,1],[3,1100]]", versionCounts(root))
	equalJSON(t, `[{"id": "`+done+`", "_state": "CANCELLED"}]`, root.Get(migrating(all+", includeFinished: true", "id _state")))
	require.Equal(t, "[[3,1101]]", versionCounts(root))
}

func TestWorkGoesOnDuringAMigration(t *testing.T) {
	node := graphtest.Start(t, office, permits)
	bob, root := node.As("bob"), node.As("root")
	startMany(root, "Permit", 400, func(i int) vars { return vars{"size": i} })
	require.NoError(t, node.TryDeploy(office, permits+secondStep))
	tasks, begun, failures := worklist(bob), make(chan bool, 400), make(chan string)
	go func() {
		failed := ""
		for _, task := range tasks {
			body, err := bob.Try(on("taskAct", task, `action: "ok"`))
			if begun <- true; err != nil || body.Get("errors").Exists() {
				failed = fmt.Sprint(err, body)
			}
		}
		failures <- failed
	}()
	receive(t, begun)
	root.Get(migrating(`process: "Permit", fromVersion: 1`, "id"))
	require.Empty(t, receive(t, failures))
	require.Zero(t, rowsIn(t, node, "instance where version = 1 and state <> 'COMPLETED'"))
	require.Len(t, worklist(node.As("carol")), rowsIn(t, node, "instance where state = 'ACTIVE'"))
}
