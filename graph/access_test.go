package graph_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestAStrangerCannotTellThatAnInstanceExists(t *testing.T) {
	node := orders(t)
	o, dave := startOrder(node.As("alice"), vars{"amount": 1}), node.As("dave")
	const everything = `query($id: ID!, $task: ID!) {
		instance(id: $id) { id } orderApproval(id: $id) { id } node(id: $id) { id } asTask: node(id: $task) { id } task(id: $task) { id }
		instances { totalCount } orderApprovalList(where: {id: {eq: $id}}) { totalCount } orderApprovalReport { count max { amount } }
		worklist { totalCount } orderApprovalWorklist { totalCount } events { totalCount } }`
	ids := vars{"id": o.id, "task": o.task}
	equalJSON(t, `{"instance": null, "orderApproval": null, "node": null, "asTask": null, "task": null,
		"instances": {"totalCount": 0}, "orderApprovalList": {"totalCount": 0}, "orderApprovalReport": [{"count": 0, "max": {"amount": null}}],
		"worklist": {"totalCount": 0}, "orderApprovalWorklist": {"totalCount": 0}, "events": {"totalCount": 0}}`, dave.Do(everything, ids).Get("data"))
	require.NotContains(t, node.As("erin").Do(everything, ids).Raw, "null")

	for mutation, id := range map[string]string{
		`instanceCancel(id: $id)`: o.id, `orderApprovalUpdate(id: $id, input: {amount: -1}, revision: 7)`: o.id,
		`taskOpen(id: $id)`: o.task, `taskRelease(id: $id)`: o.task, `taskAct(id: $id, action: "x")`: o.task,
	} {
		query := `mutation($id: ID!) { ` + mutation + ` { id } }`
		require.Equal(t, dave.Refused("NOT_FOUND", query, vars{"id": "1" + id[1:]}).Raw, dave.Refused("NOT_FOUND", query, vars{"id": id}).Raw)
		node.As("erin").Refused("FORBIDDEN", query, vars{"id": id})
	}
}

func TestNobodyApprovesTheirOwnOrder(t *testing.T) {
	node := orders(t)
	bob := node.As("bob")
	task := vars{"id": startOrder(bob, vars{"amount": 1}).task}
	require.Zero(t, bob.Get(`{ worklist { totalCount } }`).Get("totalCount").Int())
	bob.Refused("FORBIDDEN", approve, task)
	node.As("carol").Get(approve, task)
}

const hiring = `
process: Hire
access: { view: [group:desk] }
data:
  name: String
  salary: { type: Decimal, required: true, indexed: true, visibleTo: [ben] }
  notes: { type: String, onDemand: true, visibleTo: [ben] }
activities:
  Check:
    destinations: [group:desk]
    data:
      remark: { type: String, visibleTo: [ben] }
    events: [{ client: Check, actions: [done], edit: [salary] }]`

func TestAHiddenFieldShowsByNoRoute(t *testing.T) {
	node := graphtest.Start(t, hiring, people)
	ann, ben := node.As("ann"), node.As("ben")
	const fields = `{ name salary notes _tasks { ... on HireCheck { salary notes remark } } _history { nodes { data task { ... on HireCheck { remark } } } } }`
	const events = `subscription { hireEvents { kind data instance ` + fields + ` } }`
	streams := map[*client]*graphtest.Socket{ann: ann.Subscribe(events), ben: ben.Subscribe(events)}
	started := ann.Get(`mutation { hireStart(input: {name: "Kim", salary: 77001, notes: "77002"}) { salary notes _tasks { id } } }`)
	require.NotContains(t, started.Raw, `"7700`)
	done := ann.Get(`mutation($id: ID!) { hireCheckDone(id: $id, input: {salary: 77003, remark: "77004"}) { salary remark _instance `+fields+` } }`,
		vars{"id": started.Get("_tasks.0.id").String()})
	require.NotContains(t, done.Raw, `"7700`)
	require.Contains(t, done.Raw, "Kim")

	for c, stream := range streams {
		seen := c.Do(`{ hireList { nodes ` + fields + ` } events { nodes { data } } }`).Raw
		for kind := ""; kind != "INSTANCE_COMPLETED"; {
			event := stream.Next()
			kind, seen = event.Get("kind").String(), seen+event.Raw
		}
		for _, secret := range []string{`"77001"`, `"77002"`, `"77003"`, `"77004"`} {
			if c == ben {
				require.Contains(t, seen, secret)
			} else {
				require.NotContains(t, seen, secret)
			}
		}
	}
	for _, query := range []string{
		`{ hireList(where: {_not: {_or: [{salary: {gt: 1}}]}}) { totalCount } }`, `{ hireList(orderBy: {notes: ASC}) { totalCount } }`,
		`{ hireWorklist(where: {_instance: {salary: {isNull: true}}}) { totalCount } }`, `{ hireWorklist(orderBy: {_instance: {salary: ASC}}) { totalCount } }`,
		`{ hireReport(groupBy: [salary]) { count } }`, `{ hireReport { total: sum { pay: salary } } }`,
	} {
		ann.Refused("FORBIDDEN", query)
		ben.Get(query)
	}
	require.Equal(t, "FORBIDDEN", ann.Subscribe(`subscription { hireEvents(where: {salary: {gt: 1}}) { kind } }`).Message().Get("payload.0.extensions.code").String())
}

func TestTheNewestRightsGovernEveryVersion(t *testing.T) {
	open := edited(t, hiring, ", indexed: true, visibleTo: [ben]", "")
	node := graphtest.Start(t, open, people)
	ann, ben := node.As("ann"), node.As("ben")
	stream := ann.Subscribe(`subscription { hireEvents(kinds: [INSTANCE_STARTED]) { instance { name salary } } }`)
	const start, read = `mutation { hireStart(input: {salary: 5}) { id } }`, `{ hireList { nodes { salary } } }`
	ben.Get(start)
	require.Equal(t, "5", stream.Next().Get("instance.salary").String())

	require.NoError(t, node.TryDeploy(hiring))
	equalJSON(t, `[{"salary": null}]`, ann.Get(read).Get("nodes"))
	// No instance is on the version that hid the field, and the next one removes it.
	require.NoError(t, node.TryDeploy(edited(t, hiring, "  salary: { type: Decimal, required: true, indexed: true, visibleTo: [ben] }\n", "", ", edit: [salary]", "")))
	equalJSON(t, `[{"salary": null}]`, ann.Get(read).Get("nodes"))
	equalJSON(t, `[{"salary": "5"}]`, ben.Get(read).Get("nodes"))

	// A subscription from before the field was hidden does not show it either.
	require.NoError(t, node.TryDeploy(hiring))
	ben.Get(start)
	equalJSON(t, `{"data": {"hireEvents": {"instance": {"name": null, "salary": null}}}}`, stream.Message().Get("payload"))
}

func TestTheDirectoryFollowsItsFiles(t *testing.T) {
	node := graphtest.Start(t, `directory: { users: { root: { admin: true }, kim: { email: kim@example.com, title: Buyer, admin: true, groups: [a, b, c] }, lee: {}, max: {} } }`)
	require.NoError(t, node.DeployAs("other", `directory: { users: { KIM: { groups: [C, d] }, max: } }`))
	admin, lee, maxi := node.As("root").Admin(), node.As("lee"), node.As("max")
	const kim = `{ user(id: "kim") { email title admin groups } }`
	admin.Get(`mutation { userSet(id: "kim", input: {email: "k@example.com", title: "Chief", groups: ["b", "c", "d", "e"]}) { id } }`)

	require.NoError(t, node.TryDeploy(`directory: { users: { root: { admin: true }, kim: { email: kim@example.com, title: Seller, groups: [a, f] } } }`))
	equalJSON(t, `{"email": "k@example.com", "title": "Seller", "admin": false, "groups": ["c", "d", "e", "f"]}`, admin.Get(kim))
	lee.Refused("UNAUTHENTICATED", `{ me { id } }`)
	maxi.Get(`{ me { id } }`)

	// A deployment with no directory leaves it alone, and a user who is listed again needs a new key.
	require.NoError(t, node.TryDeploy(example(t, "orders/order-approval.yaml")))
	require.Equal(t, "Seller", admin.Get(kim).Get("title").String())
	require.NoError(t, node.TryDeploy(`directory: { users: { root: { admin: true }, lee: {} } }`))
	lee.Refused("UNAUTHENTICATED", `{ me { id } }`)
	node.As("lee").Get(`{ me { id } }`)
}

func TestDirectoryFilesCanBeRenamedAndDeployedAlone(t *testing.T) {
	node := graphtest.Start(t, people)
	admin := node.As("root").Admin()
	deploy := func(alone bool, files ...string) string {
		var inputs []vars
		for i := 0; i < len(files); i += 2 {
			inputs = append(inputs, vars{"name": files[i], "content": "directory: { users: { " + files[i+1] + " } }", "alone": alone})
		}
		return strings.Join(list(admin.Get(`mutation($files: [FileInput!]!) { deploy(project: "p", files: $files) { changes } }`, vars{"files": inputs}).Get("changes")), "; ")
	}
	deploy(false, "a.yaml", "kim: { admin: true }, lee: , max: , both: ", "b.yaml", "both: ", "c.yaml", "apart: ")
	admin.Get(`mutation { userSet(id: "max", input: {disabled: true}) { id } }`)
	require.Empty(t, deploy(true, "a.yaml", "kim: { admin: true }, lee: , max: "))
	require.Equal(t, "user kim: changed; user lee: disabled", deploy(false, "renamed.yaml", "kim: , max: ", "b.yaml", "both: "))
}
