package graph_test

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/outbound/smtptest"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

func receive[T any](t *testing.T, from <-chan T) (item T) {
	t.Helper()
	select {
	case item = <-from:
	case <-time.After(time.Minute):
		require.FailNow(t, "nothing came")
	}
	return item
}

// watchedMailer tells what came of each attempt.
type watchedMailer struct {
	outbound.Mailer
	attempts chan error
}

func (m watchedMailer) Send(ctx context.Context, mail outbound.Mail) error {
	err := m.Mailer.Send(ctx, mail)
	m.attempts <- err
	return err
}

func mailerFor(t *testing.T, server *smtptest.Server) watchedMailer {
	t.Helper()
	mailer, err := outbound.NewSMTP(server.URL, "routeslip@example.com")
	require.NoError(t, err)
	return watchedMailer{mailer, make(chan error, 100)}
}

func slipOf(c *client, id string) (lines []string) {
	for _, e := range look(c, id, "Instance", "_slip { status activity assignees action }").Get("_slip").Array() {
		lines = append(lines, e.Get("[status,activity,assignees.0,action]").Raw)
	}
	return lines
}

func TestATripIsBookedAndItsMailOutlastsAnOutage(t *testing.T) {
	travel, err := os.ReadFile(graphtest.Shared(t, "examples/travel/travel-request.yaml"))
	require.NoError(t, err)
	server := smtptest.Start(t)
	mailer := mailerFor(t, server)
	node := graphtest.JoinWith(t, graphtest.Database(t), store.Outside{Mailer: mailer})
	require.NoError(t, node.TryDeploy(string(travel)))
	alice := node.As("alice")
	act := func(user, mutation, args string) {
		t.Helper()
		c := node.As(user)
		c.Get(on("travelRequest"+mutation, onlyTask(t, c), args))
	}

	id := begin(alice, "TravelRequest", vars{"destination": "Zürich", "departure": "2030-05-01", "cost": "5000.01"})
	act("bob", "ApproveApprove", `comment: "Enjoy."`)
	require.Equal(t, []string{
		`["DONE","Approval","bob","approve"]`, `["CURRENT","Approval","tina",null]`,
		`["UPCOMING","Committee","fay",null]`, `["UPCOMING","Committee","cam",null]`, `["UPCOMING","Committee","cleo",null]`, `["UPCOMING","Committee","cyd",null]`,
		`["UPCOMING","Booking","group:travel-desk",null]`, `["UPCOMING","Payment","group:accounting",null]`,
	}, slipOf(alice, id))
	act("tina", "ApproveApprove", "")
	act("cyd", "VoteOppose", `input: {reason: "Too dear."}`)
	act("fay", "VoteSupport", "")
	act("cam", "VoteSupport", "")
	require.Empty(t, worklist(node.As("cleo")))
	act("ledger", "PayPaid", "")
	equalJSON(t, `[{"name": "join", "activity": "Done"}]`, look(alice, id, "Instance", "_waits { name activity }").Get("_waits"))

	server.Down(true)
	act("desk", "BookBooked", `input: {bookingCode: "ZRH-1"}`)
	equalJSON(t, `{"_state": "COMPLETED", "result": "booked", "_waits": []}`, look(alice, id, "TravelRequest", "_state result _waits { name }"))
	require.Error(t, receive(t, mailer.attempts))
	server.Down(false)

	mail := receive(t, server.Received)
	require.Equal(t, []string{"alice@example.com"}, mail.To)
	require.Equal(t, "Your trip to Zürich is booked", mail.Subject)
	require.Regexp(t, `^The booking code is ZRH-1\.\n\nRouting slip\n- Approval: Bob Example, approve, .*\n    Enjoy\.\n- Approval: tina, approve, .*\n`+
		`- Committee: cyd, oppose, .*\n- Committee: fay, support, .*\n- Committee: cam, support, .*\n- Payment: ledger, paid, .*\n- Booking: desk, booked, .*\n?$`, mail.Body)
}

func TestTimersFireOnceAcrossNodes(t *testing.T) {
	node := graphtest.Start(t, office, `
process: Chase
data: { at: DateTime, reminders: { type: Int, default: 0 } }
activities:
  Pause:
    events: [{ wait: { until: "${data.at}" } }]
    lines: [{ to: Asking }]
  Asking:
    destinations: [bob]
    events: [{ client: Answer, actions: [ok] }]
    escalations:
      - { after: 1s, do: [{ set: { reminders: "${data.reminders + 1}" } }], redirect: carol }
      - { after: 2s, outcome: ok }`)
	graphtest.Join(t, node.Database)
	alice, at := node.As("alice"), time.Now().Add(2*time.Second).UTC().Truncate(time.Second)
	carol := node.As("carol").Subscribe(`subscription { worklistChanges { change } }`)
	ends := alice.Subscribe(`subscription { chaseEvents(kinds: [INSTANCE_COMPLETED]) { at instance { id reminders } } }`)
	later := begin(alice, "Chase", vars{"at": "2099-01-01T00:00:00Z"})
	startMany(alice, "Chase", 20, func(int) vars { return vars{"at": at} })
	for range 20 {
		end := ends.Next()
		require.False(t, end.Get("at").Time().Before(at.Add(2*time.Second)))
		require.EqualValues(t, 1, end.Get("instance.reminders").Int())
		require.Equal(t, []string{"1", "2"}, logged(alice, end.Get("instance.id").String(), "ESCALATED", "data.escalation"))
	}
	require.Equal(t, "ADDED", carol.Next().Get("change").String())
	equalJSON(t, `[{"name": "wait", "until": "2099-01-01T00:00:00Z"}]`, look(alice, later, "Instance", "_waits { name until }").Get("_waits"))
}

func TestAScriptKeepsTheModulesOfItsVersion(t *testing.T) {
	node := graphtest.Start(t)
	deploy := func(rate string) {
		t.Helper()
		var files []definition.File
		for name, text := range map[string]string{"lib/tax.js": "exports.add = n => n * " + rate, "priced.yaml": office + `
---
process: Priced
data: { net: Int, gross: Int }
activities:
  Pricing:
    destinations: [bob]
    events:
      - { client: Check, actions: [ok] }
      - script: if (data.net < 0) for (;;); data.gross = require("./lib/tax.js").add(data.net)
        edit: [gross]`} {
			files = append(files, definition.File{Name: name, Content: []byte(text), Origin: definition.Origin{Project: "test", Path: name}})
		}
		_, err := node.Deploy(t.Context(), "test", "test", files, false)
		require.NoError(t, err)
	}
	deploy("2")
	alice := node.As("alice")
	endless, old := begin(alice, "Priced", vars{"net": -1}), begin(alice, "Priced", vars{"net": 10})
	deploy("3")
	fresh := begin(alice, "Priced", vars{"net": 10})

	bob := graphtest.Join(t, node.Database).As("bob")
	bob.Get(`mutation($ids: [ID!]!) { tasksAct(ids: $ids, action: "ok") { id } }`, vars{"ids": worklist(bob)})
	equalJSON(t, `{"_state": "COMPLETED", "gross": 20}`, look(alice, old, "Priced", "_state gross"))
	equalJSON(t, `{"_state": "COMPLETED", "gross": 30}`, look(alice, fresh, "Priced", "_state gross"))
	equalJSON(t, `{"_state": "ERROR", "_errors": [{"message": "the script did not end within 1s"}]}`, look(alice, endless, "Priced", "_state _errors { message }"))
}

func TestWhoMayFinishAnAsyncEvent(t *testing.T) {
	node := graphtest.Start(t, office, `
process: Signing
data: { serial: String, signature: String, salary: { type: Int, visibleTo: [carol] } }
activities:
  Sign:
    events:
      - { async: Signature, by: [erin, alice], edit: [signature], do: [{ set: { serial: "${serialNumber}" } }] }`)
	alice, bob, erin := node.As("alice"), node.As("bob"), node.As("erin")
	const finish = `mutation($n: String!, $data: JSON) { serverEventFinish(serialNumber: $n, data: $data) { _state ... on Signing { signature salary } } }`
	waiting := func(starter *client) (id string, signed vars) {
		id = begin(starter, "Signing", vars{"salary": 7})
		shown := look(starter, id, "Signing", "serial _waits { name serialNumber }")
		equalJSON(t, `[{"name": "Signature", "serialNumber": `+shown.Get("serial").Raw+`}]`, shown.Get("_waits"))
		return id, vars{"n": shown.Get("serial").String(), "data": vars{"signature": "X"}}
	}

	id, signed := waiting(bob)
	bob.Refused("FORBIDDEN", finish, signed)
	node.As("frank").Refused("NOT_FOUND", finish, signed)
	erin.Refused("NOT_FOUND", finish, vars{"n": id})
	erin.Refused("BAD_USER_INPUT", finish, vars{"n": signed["n"], "data": vars{"salary": 8}})
	equalJSON(t, `null`, erin.Get(finish, signed))
	erin.Refused("CONFLICT", finish, signed)
	equalJSON(t, `{"_state": "COMPLETED", "signature": "X"}`, look(bob, id, "Signing", "_state signature"))

	_, signed = waiting(alice)
	equalJSON(t, `{"_state": "COMPLETED", "signature": "X", "salary": null}`, alice.Get(finish, signed))
	_, signed = waiting(bob)
	equalJSON(t, `{"_state": "COMPLETED", "signature": "X", "salary": 7}`, node.As("root").Get(finish, signed))
}

func TestASubprocessAndItsParentMoveTogether(t *testing.T) {
	node := graphtest.Start(t, office, edited(t, errand, "input: true", "onDemand: true"), `
process: Project
data: { report: String, brief: { type: String, onDemand: true } }
activities:
  Delegating:
    events:
      - subprocess: { process: Errand, with: { note: "${data.brief}" }, into: { report: note } }`)
	alice, bob, root := node.As("alice"), graphtest.Join(t, node.Database).As("bob"), node.As("root")
	id := begin(alice, "Project", vars{"brief": "Buy milk"})
	require.Equal(t, "Errand", look(alice, id, "Instance", "_waits { name }").Get("_waits.0.name").String())
	task := onlyTask(t, bob)
	equalJSON(t, `{"note": "Buy milk", "_instance": {"_originator": {"id": "alice"}}}`, look(bob, task, "ErrandDo", "note _instance { _originator { id } }"))
	bob.Get(on("errandDoDone", task, ""))
	equalJSON(t, `{"_state": "COMPLETED", "report": "Buy milk"}`, look(alice, id, "Project", "_state report"))
	equalJSON(t, `null`, look(bob, id, "Instance", "id"))

	id = begin(alice, "Project", nil)
	root.Get(on("instanceCancel", look(bob, onlyTask(t, bob), "Task", "_instance { id }").Get("_instance.id").String(), ""))
	equalJSON(t, `[{"message": "the subprocess Errand was cancelled"}]`, look(alice, id, "Instance", "_errors { message }").Get("_errors"))
	root.Get(on("instanceRetry", id, ""))
	require.Len(t, worklist(bob), 1)
	root.Get(on("instanceCancel", id, ""))
	require.Empty(t, worklist(bob))
	require.Equal(t, []string{"CANCELLED", "CANCELLED", "COMPLETED"}, list(alice.Get(`{ errandList { nodes { _state } } }`).Get("nodes.#._state")))
}
