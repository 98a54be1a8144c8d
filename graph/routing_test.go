package graph_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const office = `
directory:
  users:
    alice: { email: alice@example.com, manager: bob }
    bob: { groups: [board] }
    carol: { groups: [board] }
    dave: { groups: [board] }
    erin: { groups: [north] }
    frank: { groups: [south] }
    root: { admin: true }`

// begin starts an instance and returns its id.
func begin(c *client, process string, data vars) string {
	return c.Get(`mutation($p: String!, $data: JSON) { instanceStart(process: $p, data: $data) { id } }`, vars{"p": process, "data": data}).Get("id").String()
}

// on returns a mutation with the id as its first argument, such as on("taskAct", id, `action: "yes"`).
func on(mutation, id, args string) string {
	return fmt.Sprintf(`mutation { %s(id: %q, %s) { id } }`, mutation, id, args)
}

// look returns a selection of an instance or task.
func look(c *client, id, typ, selection string) gjson.Result {
	return c.Get(fmt.Sprintf(`{ node(id: %q) { ... on %s { %s } } }`, id, typ, selection))
}

func worklist(c *client) []string {
	return list(c.Get(`{ worklist(first: 1000, orderBy: [{_createdAt: ASC}]) { nodes { id } } }`).Get("nodes.#.id"))
}

func onlyTask(t *testing.T, c *client) string {
	t.Helper()
	tasks := worklist(c)
	require.Len(t, tasks, 1)
	return tasks[0]
}

// await returns the instance's first event of a kind, once there is one.
func await(c *client, id, kind string) gjson.Result {
	stream := c.Subscribe(`subscription { events(after: "e0", kinds: [` + kind + `]) { at data instance { id } } }`)
	defer stream.Close()
	for {
		if event := stream.Next(); event.Get("instance.id").String() == id {
			return event
		}
	}
}

// logged returns a path of each of the instance's events of a kind.
func logged(c *client, id, kind, path string) []string {
	return list(look(c, id, "Instance", `_history(first: 1000) { nodes { kind data } }`).Get(`_history.nodes.#(kind=="` + kind + `")#.` + path))
}

func fromNow(d time.Duration) string { return time.Now().Add(d).UTC().Format(time.RFC3339Nano) }

const motion = `
process: Motion
folio: On ${data.topic}
data:
  topic: { type: String, default: lunch, indexed: true }
  voters: { type: String, default: "group:board" }
activities:
  Voting:
    destinations: ["${data.voters}"]
    slots: all
    data: { reason: String }
    events:
      - { client: Vote, actions: [support, oppose], edit: [topic] }
    outcomes:
      lost: votes.oppose > 0
      carried: pending == 0
    lines:
      - { outcome: carried, to: Minutes }
      - { to: end }
  Minutes:
    destinations: [alice]
    events:
      - { client: Write, actions: [done] }`

func TestThreeVotersApproveAtOnce(t *testing.T) {
	node := graphtest.Start(t, motion, office)
	other := graphtest.Join(t, node.Database)
	alice, voters := node.As("alice"), []*client{node.As("bob"), other.As("carol"), other.As("dave")}
	for round := range 10 {
		id := begin(alice, "Motion", nil)
		var votes [3]string
		for i, voter := range voters {
			votes[i] = on("motionVoteSupport", onlyTask(t, voter), "")
		}
		var voting sync.WaitGroup
		for i, voter := range voters {
			voting.Go(func() {
				body, err := voter.Try(votes[i])
				assert.NoError(t, err)
				assert.Empty(t, body.Get("errors").Raw)
			})
		}
		voting.Wait()
		require.Len(t, logged(alice, id, "TASK_COMPLETED", "kind"), 3)
		require.Equal(t, []string{"Voting", "Minutes"}, logged(alice, id, "ACTIVITY_STARTED", "data.activity"))
		require.Len(t, worklist(alice), round+1)
	}
}

func TestAWideVote(t *testing.T) {
	const size = 24
	hall := "directory:\n  users:\n"
	for i := range size {
		hall += fmt.Sprintf("    v%02d: { groups: [hall] }\n", i)
	}
	node := graphtest.Start(t, motion, office, hall)
	other := graphtest.Join(t, node.Database)
	alice, erin, root := node.As("alice"), node.As("erin"), node.As("root")
	id := begin(alice, "Motion", vars{"voters": "group:hall"})
	voters, tasks := make([]*client, size), make([]string, size)
	for i := range voters {
		voters[i] = []*graphtest.Node{node, other}[i%2].As(fmt.Sprintf("v%02d", i))
		tasks[i] = onlyTask(t, voters[i])
	}

	// The answer shows every open task, though the step read only its own.
	answer := voters[0].Get(`mutation($id: ID!) { motionVoteSupport(id: $id, input: {reason: "Hungry"}) { reason _instance { _tasks { id } } } }`, vars{"id": tasks[0]})
	require.Equal(t, "Hungry", answer.Get("reason").String())
	require.Equal(t, tasks[1:], list(answer.Get("_instance._tasks.#.id")))
	voters[0].Refused("CONFLICT", on("motionVoteSupport", tasks[0], ""))
	voters[0].Refused("FORBIDDEN", on("motionVoteSupport", tasks[1], ""))

	voters[1].Refused("BAD_USER_INPUT", on("taskRedirect", tasks[1], `to: "v00"`))
	voters[1].Refused("BAD_USER_INPUT", on("taskRedirect", tasks[1], `to: "v02"`))
	voters[1].Get(on("taskRedirect", tasks[1], `to: "erin"`))
	require.Empty(t, worklist(voters[1]))
	require.Equal(t, tasks[1], onlyTask(t, erin))
	voters[1] = erin

	voters[2].Get(on("motionVoteSupport", tasks[2], `input: {topic: "dinner"}`))
	for _, voter := range []*client{erin, voters[size-1]} {
		equalJSON(t, `[{"_folio": "On dinner", "topic": "dinner"}]`, voter.Get(`{ motionWorklist(where: {topic: {eq: "dinner"}}) { nodes { _folio topic } } }`).Get("nodes"))
	}

	var voting sync.WaitGroup
	for i := 3; i < size; i++ {
		voting.Go(func() {
			body, err := voters[i].Try(on("motionVoteSupport", tasks[i], ""))
			assert.NoError(t, err)
			assert.Empty(t, body.Get("errors").Raw)
		})
	}
	voting.Wait()
	require.Equal(t, tasks[1:2], list(look(alice, id, "Instance", "_tasks { id }").Get("_tasks.#.id")))
	erin.Get(on("motionVoteSupport", tasks[1], ""))
	require.Equal(t, []string{"Voting", "Minutes"}, logged(alice, id, "ACTIVITY_STARTED", "data.activity"))

	// One veto withdraws the tasks that its step had not read.
	id = begin(alice, "Motion", vars{"voters": "group:hall"})
	voters[0].Get(on("motionVoteOppose", onlyTask(t, voters[0]), ""))
	equalJSON(t, `{"_state": "COMPLETED", "_tasks": []}`, look(root, id, "Instance", "_state _tasks { id }"))
	require.Len(t, logged(alice, id, "TASK_WITHDRAWN", "kind"), size-1)
	require.Empty(t, worklist(voters[size-1]))
}

const errand = `
process: Errand
data:
  to: { type: String, default: bob }
  note: { type: String, input: true }
activities:
  Doing:
    destinations: ["${data.to}"]
    data: { reason: String }
    events:
      - { client: Do, actions: [done], edit: [note], due: 1d, platforms: [WEB, BATCH] }`

func away(to, until string) string {
	return fmt.Sprintf(`mutation { outOfOfficeSet(to: %q, until: %q) { outOfOffice { to { id } } } }`, to, until)
}

const back = `mutation { outOfOfficeSet { outOfOffice { until } } }`

func TestAStandInFillsOnlyOneSlot(t *testing.T) {
	node := graphtest.Start(t, edited(t, motion, `["${data.voters}"]`, "[bob, carol]"), office)
	alice, bob, carol := node.As("alice"), node.As("bob"), node.As("carol")
	old := begin(alice, "Motion", nil)
	equalJSON(t, `{"outOfOffice": {"to": {"id": "carol"}}}`, bob.Get(away("Carol", fromNow(time.Hour))))
	begin(alice, "Motion", nil)
	his, hers := worklist(bob), worklist(carol)
	require.Len(t, hers, 4)
	require.Equal(t, his, []string{hers[0], hers[2]})

	// In the old one she fills his slot, so that hers goes to him. In the new one she fills her own.
	carol.Get(on("motionVoteSupport", hers[0], ""))
	carol.Get(on("motionVoteSupport", hers[3], ""))
	require.Equal(t, []string{"bob"}, logged(alice, old, "TASK_COMPLETED", "data.for"))
	require.Empty(t, worklist(carol))
	carol.Refused("CONFLICT", on("motionVoteSupport", hers[1], ""))
	carol.Refused("CONFLICT", on("motionVoteSupport", hers[2], ""))
	require.Empty(t, worklist(alice))
	require.Equal(t, hers[1:3], worklist(bob))
	for _, task := range hers[1:3] {
		bob.Get(on("motionVoteSupport", task, ""))
	}
	require.Len(t, worklist(alice), 2)
}

func TestCoverBeginsAndEndsOnTime(t *testing.T) {
	node := graphtest.Start(t, errand, office)
	bob, erin := node.As("bob"), node.As("erin")
	id := begin(node.As("alice"), "Errand", nil)
	task, stream := onlyTask(t, bob), erin.Subscribe(`subscription { worklistChanges { change } }`)
	bob.Get(`mutation($from: DateTime, $until: DateTime) { outOfOfficeSet(to: "erin", from: $from, until: $until) { id } }`,
		vars{"from": fromNow(time.Second), "until": fromNow(4 * time.Second)})
	require.Equal(t, []string{"ADDED", "REMOVED"}, stream.Take(2, "change"))
	require.Empty(t, worklist(erin))
	equalJSON(t, `null`, look(erin, id, "Instance", "id"))
	erin.Refused("NOT_FOUND", on("errandDoDone", task, ""))

	erin.Refused("FORBIDDEN", `mutation { outOfOfficeSet(user: "bob") { id } }`)
	for _, bad := range []string{away("bob", fromNow(time.Hour)), away("nobody", fromNow(time.Hour)), away("erin", fromNow(-time.Hour))} {
		bob.Refused("BAD_USER_INPUT", bad)
	}
}

func TestWhatAStandInHasTakenComesBackWhenCoverEnds(t *testing.T) {
	node := graphtest.Start(t, errand, office)
	alice, bob, erin, frank := node.As("alice"), node.As("bob"), node.As("erin"), node.As("frank")
	for range 3 {
		begin(alice, "Errand", nil)
	}
	tasks := worklist(bob)
	bob.Get(away("erin", fromNow(time.Hour)))
	erin.Get(on("taskOpen", tasks[0], ""))
	erin.Get(on("taskSleep", tasks[1], ""))
	erin.Get(away("frank", fromNow(time.Hour)))
	frank.Get(on("taskOpen", tasks[2], ""))
	require.Empty(t, worklist(bob))

	equalJSON(t, `{"outOfOffice": null}`, bob.Get(back))
	require.Equal(t, tasks, worklist(bob))
	require.Empty(t, worklist(erin))
	require.Empty(t, worklist(frank))
}

func TestATaskComesBackFromAnOwnerWhoMayNoLongerDoIt(t *testing.T) {
	node := graphtest.Start(t, errand, office)
	bob, carol := node.As("bob"), node.As("carol")
	for range 2 {
		begin(node.As("alice"), "Errand", vars{"to": "group:board"})
	}
	tasks := worklist(bob)
	bob.Get(on("taskOpen", tasks[0], ""))
	bob.Get(on("taskSleep", tasks[1], ""))
	stream := carol.Subscribe(`subscription { worklistChanges { taskId } }`)
	node.As("root").Admin().Get(`mutation { userSet(id: "bob", input: {groups: []}) { id } }`)
	require.ElementsMatch(t, tasks, stream.Take(2, "taskId"))
	require.Equal(t, tasks, worklist(carol))
	require.Empty(t, worklist(bob))
}
