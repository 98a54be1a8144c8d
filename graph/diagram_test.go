package graph_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const grantProcess = `
process: Grant
access: { manage: ["${data.keeper}"] }
data:
  salary: { type: Int, default: 10, visibleTo: [ben] }
  size: { type: Int, default: 1 }
  keeper: User
  confidant: { type: User, default: ben, visibleTo: [ben] }
activities:
  Check:
    destinations: [ann]
    allow: [recall]
    data:
      score: { type: Int, visibleTo: [ben] }
    events: [{ client: Check, actions: [pass, { name: again, label: Once more }, drop, odd] }]
    lines:
      - { outcome: again, to: Check }
      - { outcome: drop, to: stop }
      - { outcome: odd, when: "slots[0].data.score == 1", to: stop }
      - { when: data.salary > 5000, to: Late }
      - { when: data.size > 0, to: [Left, Right] }
  Left: { events: [{ set: { size: 2 } }], lines: [{ to: Close }] }
  Right: { destinations: ["${data.confidant}"], events: [{ client: Sign, actions: [done] }], lines: [{ to: Close }] }
  Close:
    join: all
    events: [{ script: "throw new Error('no')" }]
  Late:
    destinations: [ben]
    events: [{ client: Rescue, actions: [done] }]
    escalations: [{ at: "2001-01-01", goTo: Lost }]
  Lost: { events: [{ script: "throw new Error('lost')" }] }
onError: { then: { goTo: Late } }`

const diagramOf = `query($id: ID!) { instance(id: $id) { _canManage _canRecall _activities
	_diagram { steps { name visits standing destinations } lines { kind from to taken conditions { outcome label conditional when } } } } }`

func startGrant(c *client, data vars) vars {
	return vars{"id": c.Get(`mutation($data: JSON) { instanceStart(process: "Grant", data: $data) { id } }`, vars{"data": data}).Get("id").String()}
}

func actOnOnly(c *client, action string) {
	task := c.Get(`{ worklist { nodes { id } } }`).Get("nodes.0.id").String()
	c.Get(`mutation($id: ID!, $action: String!) { taskAct(id: $id, action: $action) { id } }`, vars{"id": task, "action": action})
}

func TestTheDiagramShowsThePathAndTheCurrentSteps(t *testing.T) {
	node := graphtest.Start(t, edited(t, grantProcess, `escalations: [{ at: "2001-01-01", goTo: Lost }]`, "lines: [{ to: Lost }]"), people)
	kim, ann, ben := node.As("kim"), node.As("ann"), node.As("ben")
	id := startGrant(kim, nil)
	const visited, taken = "_diagram.steps.#(visits>0)#.[name,visits,standing]", "_diagram.lines.#(taken>0)#.[kind,from,to,taken]"
	actOnOnly(ann, "again")
	actOnOnly(ann, "again")
	actOnOnly(ann, "pass")
	now := kim.Get(diagramOf, id)
	equalJSON(t, `[["Check", 3, null], ["Left", 1, null], ["Right", 1, "ACTIVE"]]`, now.Get(visited))
	equalJSON(t, `["Close", "Right"]`, now.Get("_activities"))
	equalJSON(t, `["again", "Once more"]`, now.Get("_diagram.lines.1.conditions.0.[outcome,label]"))
	equalJSON(t, `[0, "WAITING"]`, now.Get(`_diagram.steps.#(name=="Close").[visits,standing]`))
	equalJSON(t, `[["START", null, "Check", 1], ["LINE", "Check", "Check", 2], ["LINE", "Check", "Left", 1],
		["LINE", "Check", "Right", 1], ["LINE", "Left", "Close", 1]]`, now.Get(taken))

	// A new version changes the process's diagram, and not the instance's.
	require.NoError(t, node.TryDeploy(edited(t, grantProcess, "[Left, Right]", "[Port, Right]", "Left:", "Port:"), people))
	equalJSON(t, `["Check", "Port", "Right", "Close", "Late", "Lost"]`, kim.Get(`{ processes(name: "Grant") { diagram { steps { name } } } }`).Get("0.diagram.steps.#.name"))
	equalJSON(t, `[]`, kim.Get(`{ processes(name: "Other") { name } }`))
	actOnOnly(ben, "done")
	now = kim.Get(diagramOf, id)
	equalJSON(t, `[["Check", 3, null], ["Left", 1, null], ["Right", 1, null], ["Close", 1, null], ["Late", 1, "ACTIVE"]]`, now.Get(visited))
	equalJSON(t, `[[null, "Late", 1]]`, now.Get(`_diagram.lines.#(kind=="ERROR")#.[from,to,taken]`))
	equalJSON(t, `null`, node.As("zed").Get(diagramOf, id))
}

func TestTheDiagramShowsAnEscalationAndAFailure(t *testing.T) {
	node := graphtest.Start(t, edited(t, grantProcess, "onError: { then: { goTo: Late } }", ""), people)
	root := node.As("root")
	id := startGrant(root, vars{"salary": 6000})
	failed := root.Subscribe(`subscription($id: ID) { events(after: "e0", instance: $id, kinds: [INSTANCE_FAILED]) { kind } }`, id)
	actOnOnly(node.As("ann"), "pass")
	failed.Next()
	now := root.Get(diagramOf, id)
	equalJSON(t, `[["Late", "Lost", 1]]`, now.Get(`_diagram.lines.#(kind=="ESCALATION")#.[from,to,taken]`))
	equalJSON(t, `["Lost"]`, now.Get(`_diagram.steps.#(standing=="FAILED")#.name`))
}

func TestTheDiagramHidesRulesOnHiddenFields(t *testing.T) {
	node := graphtest.Start(t, grantProcess, people)
	const rules = `{ processes { diagram { lines { conditions { conditional when } } } } }`
	const path = "0.diagram.lines.#.conditions|@flatten|#(conditional==true)#.when"
	equalJSON(t, `["slots[0].data.score == 1", "data.salary > 5000", "data.size > 0", "data.size > 0"]`, node.As("ben").Get(rules).Get(path))
	equalJSON(t, `[null, null, "data.size > 0", "data.size > 0"]`, node.As("kim").Get(rules).Get(path))
	const destinations = `{ processes { diagram { steps { destinations } } } }`
	equalJSON(t, `["${data.confidant}"]`, node.As("ben").Get(destinations).Get("0.diagram.steps.2.destinations"))
	equalJSON(t, `[]`, node.As("kim").Get(destinations).Get("0.diagram.steps.2.destinations"))

	// The newest version's visibleTo governs an older one's rules.
	id := startGrant(node.As("kim"), nil)
	require.NoError(t, node.TryDeploy(edited(t, grantProcess, "default: 1 }", "default: 1, visibleTo: [ben] }"), people))
	require.NotContains(t, node.As("kim").Get(diagramOf, id).Raw, "data.")
}

func TestAnInstanceSaysWhatTheCallerMayDo(t *testing.T) {
	node := graphtest.Start(t, grantProcess, people)
	kim, ann, ben := node.As("kim"), node.As("ann"), node.As("ben")
	id := startGrant(kim, vars{"keeper": "ben"})
	const rights = "[_canManage,_canRecall]"
	equalJSON(t, `[false, true]`, kim.Get(diagramOf, id).Get(rights))
	equalJSON(t, `[false, false]`, ann.Get(diagramOf, id).Get(rights))
	equalJSON(t, `[true, false]`, ben.Get(diagramOf, id).Get(rights))
	equalJSON(t, `[true]`, kim.Get(`{ instances { nodes { _canRecall } } }`).Get("nodes.#._canRecall"))

	const update = `mutation($id: ID!) { instanceUpdate(id: $id, data: {size: 7}, revision: 0) { _history(kinds: [DATA_CHANGED]) { totalCount nodes { data } } } }`
	kim.Refused("FORBIDDEN", update, id)
	equalJSON(t, `{"totalCount": 1, "nodes": [{"data": {"changes": {"size": {"before": 1, "after": 7}}}}]}`, ben.Get(update, id).Get("_history"))
	ben.Refused("CONFLICT", update, id)
	actOnOnly(ann, "pass")
	equalJSON(t, `[false, false]`, kim.Get(diagramOf, id).Get(rights))
}

func TestASubscriptionCanFollowOneInstance(t *testing.T) {
	node := orders(t)
	root := node.As("root")
	other, wanted := startOrder(root, vars{"amount": 1}), startOrder(root, vars{"amount": 2})
	events := root.Subscribe(`subscription($id: ID) { events(after: "e0", instance: $id, kinds: [INSTANCE_STARTED, INSTANCE_COMPLETED]) { instance { id } } }`, vars{"id": wanted.id})
	require.Equal(t, wanted.id, events.Next().Get("instance.id").String())
	node.As("bob").Get(approve, vars{"id": other.task})
	node.As("bob").Get(approve, vars{"id": wanted.task})
	require.Equal(t, wanted.id, events.Next().Get("instance.id").String())
}
