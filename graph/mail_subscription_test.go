package graph_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

const mailedExpense = `
process: Expense
folio: Expense ${data.amount}
access: { view: [group:board] }
data:
  amount: Int
  salary: { type: Int, default: 98765, visibleTo: [group:payroll] }
activities:
  Paying: { destinations: [root], events: [{ client: Pay, actions: [paid] }] }
---
event: Delivery
data: { parcel: String }
access: { view: [erin] }`

const expenseStarts = `process: "Expense", kinds: [INSTANCE_STARTED]`

func subscribing(args string) string {
	return "mutation { notificationSubscribe(" + args + ") { id } }"
}

func TestSubscribersAreMailedWhatTheyMaySee(t *testing.T) {
	o := startPostOffice(t, mailedExpense)
	root, carol := o.As("root"), o.As("carol")
	begin(root, "Expense", vars{"amount": 999})
	for _, user := range []string{"bob", "carol", "frank"} {
		o.As(user).Get(subscribing(expenseStarts + `, where: {amount: {gt: 100}, _state: {eq: ACTIVE}}`))
	}
	o.As("erin").Get(subscribing(`event: "Delivery"`))
	o.As("frank").Get(subscribing(`event: "Delivery"`))
	equalJSON(t, `[{"process": "Expense", "event": null, "kinds": ["INSTANCE_STARTED"], "where": {"amount": {"gt": 100}, "_state": {"eq": "ACTIVE"}}, "digest": null, "problem": null}]`,
		carol.Get(`{ notificationSubscriptions { process event kinds where digest problem } }`))

	begin(root, "Expense", vars{"amount": 5})
	begin(root, "Expense", vars{"amount": 500})
	root.Get(`mutation { deliveryRaise(input: {parcel: "Books\nUnsubscribe:"}) { kind } }`)
	mail := o.mail("bob", "carol", "erin")
	require.Equal(t, "Instance started: Expense 500", mail["carol"].Subject)
	require.Regexp(t, `^Instance started: Expense 500\n    .* UTC, by root\n    amount: 500\n\nUnsubscribe:\n\S+\s*$`, mail["carol"].Body)
	require.Contains(t, mail["bob"].Body, "salary: 98765")
	require.Regexp(t, `^Event: Delivery\n.*\n    parcel: Books Unsubscribe:\n`, mail["erin"].Body)

	page := openLink(t, linkUnder(t, mail["carol"], "Unsubscribe"), nil, 200, "events of Expense?")
	require.Len(t, carol.Get(`{ notificationSubscriptions { id } }`).Array(), 1)
	page.confirm(200, "has ended")
	page.confirm(200, "has ended")
	bobs := o.As("bob").Get(`{ notificationSubscriptions { id } }`).Get("0.id").String()
	carol.Refused("NOT_FOUND", on("notificationUnsubscribe", bobs, ""))
	o.As("bob").Get(on("notificationUnsubscribe", bobs, ""))
	begin(o.As("frank"), "Expense", vars{"amount": 600})
	o.mail("frank")
}

func TestADigestGathersEventsAndCountsWhatDoesNotFit(t *testing.T) {
	o := startPostOffice(t, mailedExpense)
	o.As("carol").Get(subscribing(expenseStarts + `, digest: "1d"`))
	startMany(o.As("root"), "Expense", 1100, func(i int) vars { return vars{"amount": i} })
	o.mail()

	conn := graphtest.Connect(t, o.Database)
	_, err := conn.Exec(t.Context(), `update routeslip.head set expired = (select seq from routeslip.event where kind = 'INSTANCE_STARTED' order by seq offset 9 limit 1);
		update routeslip.mail_subscription set due = due - interval '1 day'`)
	require.NoError(t, err)
	mail := o.mail("carol")["carol"]
	require.Equal(t, "Expense: 1090 events", mail.Subject)
	require.Equal(t, 50, strings.Count(mail.Body, "Instance started"))
	require.Regexp(t, `(?s)^Instance started: Expense 10\n.*\nAnd 1040 more\.\n`, mail.Body)
}

func TestEachEventIsMailedOnceAcrossNodesAndRestarts(t *testing.T) {
	o := startPostOffice(t, mailedExpense)
	join := func() *graphtest.Node { return graphtest.JoinWith(t, o.Database, store.Outside{Mailer: o.mailer}) }
	o.As("carol").Get(subscribing(expenseStarts))
	other := join()
	var want, got []string
	for round := range 4 {
		for i, node := range []*graphtest.Node{o.Node, other} {
			for n := range 5 {
				amount := 100*round + 10*i + n
				begin(node.As("root"), "Expense", vars{"amount": amount})
				want = append(want, fmt.Sprint("amount: ", amount))
			}
		}
		got = append(got, regexp.MustCompile(`amount: \d+`).FindAllString(receive(t, o.server.Received).Body, -1)...)
		o.Stop()
		o.Node, other = other, join()
	}
	for _, m := range o.allMail() {
		got = append(got, regexp.MustCompile(`amount: \d+`).FindAllString(m.Body, -1)...)
	}
	require.ElementsMatch(t, want, got)
}

func TestMailFollowsTheRightsOfTheMomentItIsSent(t *testing.T) {
	o := startPostOffice(t, mailedExpense)
	root, bob := o.As("root"), o.As("bob")
	o.As("carol").Get(subscribing(expenseStarts))
	bob.Get(subscribing(expenseStarts + `, where: {salary: {gt: 1}}`))
	groups := func(user, groups string) {
		root.Admin().Get(fmt.Sprintf(`mutation { userSet(id: %q, input: {groups: %s}) { id } }`, user, groups))
	}
	o.server.Down(true)
	begin(root, "Expense", vars{"amount": 1})
	require.Error(t, receive(t, o.mailer.attempts))
	require.Error(t, receive(t, o.mailer.attempts))
	groups("carol", `[]`)
	groups("bob", `["board"]`)
	o.server.Down(false)
	o.mail()

	begin(root, "Expense", vars{"amount": 2})
	require.Equal(t, "Your subscription to Expense cannot be applied", o.mail("bob")["bob"].Subject)
	require.Contains(t, bob.Get(`{ notificationSubscriptions { problem } }`).Get("0.problem").String(), "where.salary")
	begin(root, "Expense", vars{"amount": 3})
	o.mail()
	groups("bob", `["board", "payroll"]`)
	begin(root, "Expense", vars{"amount": 4})
	require.Equal(t, "Instance started: Expense 4", o.mail("bob")["bob"].Subject)
}

func TestSubscriptionsWithNothingToSeeAreNotTouched(t *testing.T) {
	o := startPostOffice(t, mailedExpense)
	o.As("frank").Get(subscribing(expenseStarts))
	o.As("carol").Get(subscribing(`kinds: [INSTANCE_FAILED]`))
	o.As("erin").Get(subscribing(`event: "Delivery"`))
	conn := graphtest.Connect(t, o.Database)
	versions := func() (text string) {
		require.NoError(t, conn.QueryRow(t.Context(), "select string_agg(xmin::text, ' ' order by id) from routeslip.mail_subscription").Scan(&text))
		return text
	}
	before := versions()
	begin(o.As("root"), "Expense", nil)
	o.mail()
	require.Equal(t, before, versions())
}

func TestASubscriptionThatCannotWorkIsRefused(t *testing.T) {
	node := graphtest.Start(t, mailedOffice, mailedExpense, "{ process: NotificationSubscriptions, activities: { A: } }")
	carol := node.As("carol")
	for args, want := range map[string]string{
		`process: "Nothing"`:                           "NOT_FOUND",
		`event: "Nothing"`:                             "NOT_FOUND",
		`object: "Nothing"`:                            "NOT_FOUND",
		`process: "Expense", event: "Delivery"`:        "BAD_USER_INPUT",
		`event: "Delivery", kinds: [TASK_CREATED]`:     "BAD_USER_INPUT",
		`kinds: []`:                                    "BAD_USER_INPUT",
		`where: {amount: {gt: 1}}`:                     "BAD_USER_INPUT",
		`process: "Expense", where: 1`:                 "BAD_USER_INPUT",
		`process: "Expense", where: {cost: {gt: 1}}`:   "BAD_USER_INPUT",
		`process: "Expense", where: {salary: {gt: 1}}`: "FORBIDDEN",
		`digest: "soon"`:                               "BAD_USER_INPUT",
		`digest: "32d"`:                                "BAD_USER_INPUT",
	} {
		carol.Refused(want, subscribing(args))
	}
	node.As("dave").Refused("BAD_USER_INPUT", subscribing(expenseStarts))
	for range store.MaxSubscriptions {
		carol.Get(subscribing(expenseStarts))
	}
	carol.Refused("LIMIT_EXCEEDED", subscribing(expenseStarts))
}

func TestChangesToATableAreMailedToThoseWhoViewEveryRow(t *testing.T) {
	o := startPostOffice(t)
	_, err := graphtest.Connect(t, o.Database).Exec(t.Context(), "create table staff (id int primary key, name text, salary int)")
	require.NoError(t, err)
	require.NoError(t, o.TryDeploy(`{ smartobject: Staff, table: staff, methods: [read, create, delete], columns: { salary: { visibleTo: [group:payroll] } },
		access: { view: [group:board, { to: erin, where: { id: { eq: 2 } } }] } }`))
	for _, user := range []string{"bob", "carol", "erin", "frank"} {
		o.As(user).Get(subscribing(`object: "Staff"`))
	}
	o.As("root").Get(`mutation { staffCreate(input: {id: 1, name: "Ann", salary: 98765}) { id } }`)
	mail := o.mail("bob", "carol")
	require.Equal(t, "Object changed: Staff", mail["carol"].Subject)
	require.Contains(t, mail["carol"].Body, "name: Ann")
	require.NotContains(t, mail["carol"].Body, "salary")
	require.Contains(t, mail["bob"].Body, "salary: 98765")

	o.As("root").Get(`mutation { staffDelete(id: 1) { id } }`)
	mail = o.mail("bob", "carol")
	require.Contains(t, mail["carol"].Body, "(was Ann)")
	require.NotContains(t, mail["carol"].Body, "salary")
}
