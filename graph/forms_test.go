package graph_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const trip = `
process: Trip
access: { start: [group:staff] }
data:
  mode: { type: Enum, values: [TRAIN, CAR], required: true }
  km: { type: Decimal, min: 0, default: 0, hiddenWhen: 'data.mode != "CAR"' }
  plate: { type: String, requiredWhen: 'data.mode == "CAR"' }
  fare: { type: Decimal, required: true }
  total: { type: Decimal, computed: data.fare + data.km * 0.1 }
  notes: { type: String, onDemand: true }
  budget: { type: Decimal, default: 7777, input: false, visibleTo: [group:finance] }
  over: { type: Boolean, computed: data.total > data.budget }
  excuse: { type: String, hiddenWhen: data.total < data.budget, requiredWhen: data.over }
checks:
  - { rule: data.total <= 9000, message: That is too much., field: fare }
  - { rule: data.total != data.budget, message: Not all of it. }
activities:
  Check:
    destinations: [bob]
    events: [{ client: Check, actions: [ok] }]
    lines: [{ to: Review }]
  Review:
    destinations: [bob, finn]
    allow: [sendBack]
    data:
      why: { type: String, requiredWhen: data.fare > 500 }
      reason: String
    events:
      - { client: Review, edit: [fare], actions: [approve, { name: reject, require: [reason] }] }
---
directory:
  users:
    alice: { name: Alice Ames, groups: [staff], title: Buyer }
    bob: { name: Bob Alison, groups: [staff] }
    finn: { groups: [finance] }
    eve: {}
`

func formOf(c *client, given vars) gjson.Result {
	return c.Get(`query($process: String, $task: ID, $instance: ID, $data: JSON, $action: String) {
		routeslipForm(process: $process, task: $task, instance: $instance, data: $data, action: $action) {
			version revision operations sendBackTo { name } problems { field message }
			fields { name value deferred editable hidden required definition { default } } } }`, given)
}

func fieldOf(form gjson.Result, name string) gjson.Result {
	return form.Get(`fields.#(name=="` + name + `")`)
}

// tripInReview returns an instance and its task.
func tripInReview(node *graphtest.Node) (id, task string) {
	started := node.As("alice").Get(`mutation { tripStart(input: { mode: TRAIN, fare: 100, notes: "long" }) { id _tasks { id } } }`)
	checked := node.As("bob").Get(`mutation($id: ID!) { tripCheckOk(id: $id) { _instance { _tasks { id } } } }`, vars{"id": started.Get("_tasks.0.id").String()})
	return started.Get("id").String(), checked.Get("_instance._tasks.0.id").String()
}

func TestAStartFormFollowsWhatIsTyped(t *testing.T) {
	node := graphtest.Start(t, trip)
	typed := func(data vars) gjson.Result { return formOf(node.As("alice"), vars{"process": "Trip", "data": data}) }

	equalJSON(t, `["mode", "fare"]`, typed(nil).Get("problems.#.field"))

	car := typed(vars{"mode": "CAR", "fare": "0.2", "km": "1"})
	require.Equal(t, "0.3", fieldOf(car, "total").Get("value").String())
	require.True(t, fieldOf(car, "plate").Get("required").Bool())
	equalJSON(t, `["plate"]`, car.Get("problems.#.field"))

	train := typed(vars{"mode": "TRAIN", "fare": "2", "km": "50"})
	require.True(t, fieldOf(train, "km").Get("hidden").Bool())
	require.Equal(t, 2.0, fieldOf(train, "total").Get("value").Float(), "what is hidden does not count")
	equalJSON(t, `[]`, train.Get("problems"))

	equalJSON(t, `["km", "plate"]`, typed(vars{"mode": "CAR", "fare": "1", "km": "-1"}).Get("problems.#.field"))
	equalJSON(t, `[{"field": "fare", "message": "That is too much."}]`, typed(vars{"mode": "TRAIN", "fare": 9001}).Get("problems"))
	equalJSON(t, `["budget"]`, typed(vars{"mode": "TRAIN", "fare": 1, "budget": 1}).Get("problems.#.field"))
	require.Equal(t, "FORBIDDEN", node.As("eve").Do(`{ routeslipForm(process: "Trip") { version } }`).Get("errors.0.extensions.code").String())
	require.Zero(t, node.As("alice").Get(`{ instances { totalCount } }`).Get("totalCount").Int())
}

func TestAFormTellsNothingOfASecret(t *testing.T) {
	node := graphtest.Start(t, trip)
	id, task := tripInReview(node)
	for _, target := range []vars{{"task": task}, {"process": "Trip"}} {
		var answers []string
		for _, fare := range []string{"7776", "7777", "7778"} {
			target["data"] = vars{"fare": fare}
			form := formOf(node.As("bob"), target)
			require.False(t, fieldOf(form, "budget").Exists())
			require.True(t, fieldOf(form, "over").Get("deferred").Bool())
			answers = append(answers, strings.ReplaceAll(form.Raw, fare, "FARE"))
		}
		require.Equal(t, []string{answers[0], answers[0], answers[0]}, answers)
	}
	finns := formOf(node.As("finn"), vars{"task": task, "data": vars{"fare": "7778"}})
	require.True(t, fieldOf(finns, "over").Get("value").Bool())
	require.Equal(t, "7777", fieldOf(finns, "budget").Get("value").String())

	require.Equal(t, "null", formOf(node.As("eve"), vars{"task": task}).Raw)
	require.Equal(t, "null", formOf(node.As("eve"), vars{"instance": id}).Raw)
}

func TestATasksFormIsThatOfItsVersion(t *testing.T) {
	node := graphtest.Start(t, trip)
	id, task := tripInReview(node)
	require.NoError(t, node.TryDeploy(edited(t, trip, "data.km * 0.1", "1000", "onDemand: true", "onDemand: true, visibleTo: [alice]", "edit: [fare]", "edit: [km]")))

	form := formOf(node.As("bob"), vars{"task": task, "data": vars{"fare": 5}, "action": "reject"})
	require.EqualValues(t, 1, form.Get("version").Int())
	require.Equal(t, 5.0, fieldOf(form, "total").Get("value").Float())
	require.False(t, fieldOf(form, "notes").Exists(), "the newest visibleTo governs")
	equalJSON(t, `["fare", "why", "reason"]`, form.Get("fields.#(editable==true)#.name"))
	equalJSON(t, `["reason"]`, form.Get("problems.#.field"))
	equalJSON(t, `["ACT", "OPEN", "SLEEP", "REDIRECT", "DELEGATE", "SEND_BACK"]`, form.Get("operations"))
	equalJSON(t, `["Check"]`, form.Get("sendBackTo.#.name"))

	for _, target := range []vars{{"task": task}, {"instance": id}} {
		viewed := formOf(node.As("alice"), target)
		require.Equal(t, "long", fieldOf(viewed, "notes").Get("value").String())
		equalJSON(t, `[]`, viewed.Get("fields.#(editable==true)#"))
		equalJSON(t, `[]`, viewed.Get("operations"))
	}
}

func TestAnActionIsJudgedAsItsFormWas(t *testing.T) {
	node := graphtest.Start(t, trip)
	_, task := tripInReview(node)
	bob, given := node.As("bob"), vars{"task": task, "data": vars{"fare": 501}, "action": "approve"}
	const act = `mutation($task: ID!, $action: String!, $data: JSON) { taskAct(id: $task, action: $action, data: $data, comment: "") { _instance { _slip { comment } } } }`
	require.Equal(t, "why: is required when data.fare > 500", formOf(bob, given).Get("problems.0.message").String())
	require.Equal(t, "why: is required when data.fare > 500", bob.Do(act, given).Get("errors.0.message").String())

	bob.Get(`mutation($task: ID!) { taskSave(id: $task, comment: "second thoughts") { id } }`, vars{"task": task})
	given["data"] = vars{"fare": 500}
	equalJSON(t, `[null, null]`, bob.Get(act, given).Get("_instance._slip.#.comment"))
}

func TestActingOnManyHeedsEachRevision(t *testing.T) {
	node := orders(t)
	seen, changed := startOrder(node.As("alice"), vars{"amount": 1}), startOrder(node.As("alice"), vars{"amount": 1})
	node.As("root").Get(`mutation($id: ID!) { orderApprovalUpdate(id: $id, input: { amount: 2 }) { id } }`, vars{"id": changed.id})
	const act = `mutation($ids: [ID!]!, $revisions: [Int!]) { tasksAct(ids: $ids, action: "approve", revisions: $revisions) { error { code } } }`
	ids := []string{seen.task, changed.task}
	require.Equal(t, "revisions", node.As("bob").Do(act, vars{"ids": ids, "revisions": []int{0}}).Get("errors.0.extensions.field").String())
	equalJSON(t, `[{"error": null}, {"error": {"code": "CONFLICT"}}]`, node.As("bob").Get(act, vars{"ids": ids, "revisions": []int{0, 0}}))
}

func TestAStartDraftIsPrivate(t *testing.T) {
	node := graphtest.Start(t, trip)
	const save, drafts = `mutation($data: JSON) { routeslipStartDraftSave(process: "Trip", data: $data) { process } }`, `{ routeslipStartDrafts { process data } }`
	alice := node.As("alice")
	alice.Get(save, vars{"data": vars{"fare": "first"}})
	alice.Get(save, vars{"data": vars{"fare": "not a number yet"}})
	require.Equal(t, "LIMIT_EXCEEDED", alice.Do(save, vars{"data": strings.Repeat("x", 1<<20)}).Get("errors.0.extensions.code").String())
	require.Equal(t, "FORBIDDEN", node.As("eve").Do(save, vars{"data": vars{}}).Get("errors.0.extensions.code").String())
	node.As("bob").Get(save)
	equalJSON(t, `[{"process": "Trip", "data": {"fare": "not a number yet"}}]`, alice.Get(drafts))
	equalJSON(t, `[]`, node.As("bob").Get(drafts))
	alice.Get(save)
	equalJSON(t, `[]`, alice.Get(drafts))
}

func TestPrincipalsAreFoundByName(t *testing.T) {
	eve := graphtest.Start(t, trip).As("eve")
	equalJSON(t, `["alice", "bob"]`, eve.Get(`{ routeslipPrincipals(search: " ALI") { id } }`).Get("#.id"))
	equalJSON(t, `["group:finance", "finn"]`, eve.Get(`{ routeslipPrincipals(search: "fin") { id } }`).Get("#.id"))
	equalJSON(t, `["finn"]`, eve.Get(`{ routeslipPrincipals(search: "fin", usersOnly: true) { id } }`).Get("#.id"))
	equalJSON(t, `["Buyer", "Bob Alison", "gone"]`, eve.Get(`{ routeslipPrincipals(ids: ["title:buyer", "Bob", "gone"]) { name } }`).Get("#.name"))
}
