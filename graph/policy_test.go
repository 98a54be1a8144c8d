package graph_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const invoices = `
event: InvoiceReceived
data: { number: { type: String, required: true }, amount: Decimal, big: Long }
access: { raise: [erp], view: [group:finance] }
---
event: Paid
data: { number: String }
---
policy: StartOnLargeInvoice
event: InvoiceReceived
when: event.data.amount > 1000
do:
  - start: { process: Invoice, with: { number: "${event.data.number}", big: "${event.data.big}" } }
---
process: Invoice
data: { number: String, big: Long }
activities:
  Await: { events: [{ wait: { event: Paid, match: { number: "${data.number}" } } }] }
---
directory: { users: { erp: {}, fay: { groups: [finance] }, sam: {}, root: { admin: true } } }`

const receiveInvoice = `mutation($n: String!, $key: String) { invoiceReceivedRaise(input: {number: $n, amount: "1000.01", big: 9007199254740993}, idempotencyKey: $key) { cursor } }`

func TestACustomEventIsTypedAndReachesOnlyItsAudience(t *testing.T) {
	node := graphtest.Start(t, invoices)
	erp, fay, sam := node.As("erp"), node.As("fay"), node.As("sam")
	const shown = `{ cursor kind name actor { id } instance { id } data ... on InvoiceReceivedEvent { context { number amount big } } }`
	typed, generic := fay.Subscribe(`subscription { invoiceReceivedEvents `+shown+` }`), fay.At(graphtest.Join(t, node.Database).URL).Subscribe(`subscription { events `+shown+` }`)
	const raise = `mutation($data: JSON, $key: String) { eventRaise(name: "InvoiceReceived", data: $data, idempotencyKey: $key) ` + shown + ` }`

	sam.Refused("FORBIDDEN", raise, vars{"data": vars{"number": "1"}})
	erp.Refused("NOT_FOUND", `mutation { eventRaise(name: "Nothing") { cursor } }`)
	for field, data := range map[string]vars{"number": {}, "amount": {"number": "1", "amount": "much"}, "extra": {"number": "1", "extra": 1}} {
		require.Equal(t, field, erp.Refused("BAD_USER_INPUT", raise, vars{"data": data}).Get("extensions.field").Str)
	}
	require.Zero(t, node.As("root").Get(`{ events { totalCount } }`).Get("totalCount").Int())

	given := vars{"data": vars{"number": "1", "amount": "0.10", "big": "9007199254740993"}, "key": "k"}
	raised := erp.Get(raise, given)
	const context = `{"number": "1", "amount": "0.10", "big": "9007199254740993"}`
	equalJSON(t, `{"cursor": "e1", "kind": "CUSTOM", "name": "InvoiceReceived", "actor": {"id": "erp"}, "instance": null, "data": `+context+`, "context": `+context+`}`, raised)
	equalJSON(t, raised.Raw, erp.Get(raise, given))
	erp.Refused("CONFLICT", raise, vars{"data": vars{"number": "2"}, "key": "k"})
	equalJSON(t, raised.Raw, typed.Next())
	equalJSON(t, raised.Raw, generic.Next())
	equalJSON(t, "["+raised.Raw+"]", fay.Get(`{ events { nodes `+shown+` } }`).Get("nodes"))
	require.Zero(t, sam.Get(`{ events { totalCount } }`).Get("totalCount").Int())
}

func TestEachEventSetsItsPolicyAndItsListenerOffOnceOnTwoNodes(t *testing.T) {
	node := graphtest.Start(t, invoices)
	erp, root, urls := node.As("erp"), node.As("root"), []string{node.URL, graphtest.Join(t, node.Database).URL}
	stream := root.Subscribe(`subscription { invoiceEvents(kinds: [INSTANCE_STARTED, INSTANCE_COMPLETED]) { kind instance { number big _originator { id } } } }`)
	const count = 100
	var raising sync.WaitGroup
	for i := range 2 * count { // each is sent twice, to both nodes
		raising.Go(func() {
			body, err := erp.At(urls[i%2]).Try(receiveInvoice, vars{"n": fmt.Sprint(i / 2), "key": fmt.Sprint(i / 2)})
			assert.NoError(t, err)
			assert.Empty(t, graphtest.Code(body), body.Raw)
		})
	}
	raising.Wait()
	var want []string
	for i := range count {
		want = append(want, fmt.Sprintf(`{"number":"%d","big":"9007199254740993","_originator":{"id":"erp"}}`, i))
	}
	require.ElementsMatch(t, want, stream.Take(count, "instance"))
	for i := range count {
		root.At(urls[i%2]).Get(`mutation($n: String) { paidRaise(input: {number: $n}) { cursor } }`, vars{"n": fmt.Sprint(i)})
	}
	require.Equal(t, want, stream.Take(count, "instance"))
	equalJSON(t, `[{"count": 100, "key": {"_state": "COMPLETED"}}]`, root.Get(`{ invoiceReport(groupBy: [_state]) { count key { _state } } }`))
	equalJSON(t, `[{"name": "StartOnLargeInvoice", "event": "InvoiceReceived", "waiting": 0, "deadLetters": 0}]`, root.Admin().Get(`{ policies { name event waiting deadLetters } }`))
	var left int
	require.NoError(t, graphtest.Connect(t, node.Database).QueryRow(t.Context(), "select count(*) from routeslip.listener").Scan(&left))
	require.Zero(t, left)
}

// deadLetter asks until there is just one, since nothing announces it.
func deadLetter(t *testing.T, root *client) gjson.Result {
	t.Helper()
	var letters gjson.Result
	require.Eventually(t, func() bool {
		letters = root.Admin().Get(`{ deadLetters { id policy error step attempts event { name data } } }`)
		return len(letters.Array()) == 1
	}, time.Minute, 20*time.Millisecond)
	return letters.Get("0")
}

func TestASignedWebhookIsRetriedUnderOneKeyAndThenKeptAsADeadLetter(t *testing.T) {
	const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	t.Setenv("ROUTESLIP_SECRET_HOOK", secret)
	verifier, err := webhooks.NewWebhook(secret)
	require.NoError(t, err)
	keys := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.NoError(t, verifier.Verify(body, r.Header))
		if keys <- r.Header.Get("Webhook-Id"); r.URL.Path != "/mended" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(receiver.Close)
	tell := `{ policy: Tell, event: InvoiceReceived, retry: 1, do: [{ start: { process: Invoice, with: { number: told } } },
		{ http: { url: "` + receiver.URL + `/broken", sign: "${secrets.hook}", body: "${event.data}" } }, { raise: { event: Paid, with: { number: told } } }] }`
	node := graphtest.Start(t, invoices, tell)
	root := node.As("root")
	ended := root.Subscribe(`subscription { invoiceEvents(kinds: [INSTANCE_COMPLETED]) { instance { number } } }`)
	node.As("erp").Get(receiveInvoice, vars{"n": "1"})
	first := receive(t, keys)
	require.Equal(t, first, receive(t, keys))
	letter := deadLetter(t, root)
	equalJSON(t, `["Tell", "the server answered 503 Service Unavailable", "http", 2, "InvoiceReceived", "1"]`, letter.Get("[policy,error,step,attempts,event.name,event.data.number]"))

	require.NoError(t, node.TryDeploy(strings.Replace(tell, "broken", "mended", 1)))
	settle := func(verb string) string {
		return `mutation { deadLetter` + verb + `(id: "` + letter.Get("id").Str + `") }`
	}
	node.As("erp").Admin().Refused("FORBIDDEN", settle("Retry"))
	root.Admin().Get(settle("Retry"))
	require.Equal(t, first, receive(t, keys))
	require.Equal(t, "told", ended.Next().Get("instance.number").Str)
	root.Admin().Refused("NOT_FOUND", settle("Drop"))
	require.EqualValues(t, 1, root.Get(`{ invoiceList(where: {number: {eq: "told"}}) { totalCount } }`).Get("totalCount").Int(), "what was done stays done")
}

func TestAPolicyThatFailsOrHangsHoldsUpNoOther(t *testing.T) {
	node := graphtest.Start(t, invoices,
		`{ policy: Hangs, event: InvoiceReceived, retry: 0, do: [{ script: "for (;;) {}" }] }`,
		`{ policy: Unstorable, event: InvoiceReceived, when: event.data.number == "3", do: [{ start: { process: Invoice, with: { number: poison } } }] }`)
	_, err := graphtest.Connect(t, node.Database).Exec(t.Context(), "alter table routeslip.instance add check (data->>'number' <> 'poison')")
	require.NoError(t, err)
	root := node.As("root")
	started := root.Subscribe(`subscription { invoiceEvents(kinds: [INSTANCE_STARTED]) { instance { number } } }`)
	for i := range 60 {
		root.Get(receiveInvoice, vars{"n": fmt.Sprint(i)})
	}
	require.Equal(t, "59", started.Take(60, "instance.number")[59])
	require.Positive(t, root.Admin().Get(`{ policies { waiting } }`).Get("0.waiting").Int())

	require.Eventually(t, func() bool { return len(root.Admin().Get(`{ deadLetters(policy: "Unstorable") { id } }`).Array()) == 1 }, time.Minute, 20*time.Millisecond)
	root.Admin().Get(`mutation { deadLetterDrop(id: "` + root.Admin().Get(`{ deadLetters(policy: "Unstorable") { id } }`).Get("0.id").Str + `") }`)
	equalJSON(t, `{"waiting": 0, "deadLetters": 0}`, root.Admin().Get(`{ policies { waiting deadLetters } }`).Get("2"))
}

func TestPoliciesOnTablesFeedEachOtherToADepth(t *testing.T) {
	node := withTables(t, "create table counter (id int primary key, n int); insert into counter values (1, 0)", `
{ smartobject: Counter, table: counter, methods: [update] }
---
policy: Count
event: OBJECT_CHANGED
object: Counter
do: [{ call: { object: Counter, method: update, with: { id: 1, n: "${event.data.changes.n.after + 1}" } } }]
---
directory: { users: { root: { admin: true } } }`)
	root := node.As("root")
	root.Get(`mutation { counterUpdate(id: 1, input: {n: 1}) { n } }`)
	require.Contains(t, deadLetter(t, root).Get("error").Str, "10 policies have set each other off")
	require.JSONEq(t, `[{"id": 1, "n": 11}]`, node.json("table counter"))
}

func TestFaultsInEventsAndPoliciesAreNamed(t *testing.T) {
	node := graphtest.Start(t, invoices, `{ event: Moved, data: { to: { type: Object, fields: { x: Int } } } }`)
	for document, want := range map[string]string{
		`{ policy: P, event: Paif, do: [{ script: "1" }] }`:                                  `unknown event "Paif"; did you mean "Paid"?`,
		`{ policy: P, event: Paid, when: event.data.amount > 1, do: [{ script: "1" }] }`:     "undefined field 'amount'",
		`{ policy: P, event: Paid, do: [{ wait: 1h }] }`:                                     `unknown event "wait"`,
		`{ policy: P, event: Paid }`:                                                         "a policy needs something to do",
		`{ policy: P, event: Paid, process: Invoice, do: [{ script: "1" }] }`:                "process goes only with",
		`{ policy: P, event: Paid, do: [{ start: { process: Other } }] }`:                    "there is no process Other to start",
		`{ policy: P, event: Paid, do: [{ start: { process: Invoice, with: { n: 1 } } }] }`:  `unknown field "n"`,
		`{ policy: P, event: Paid, do: [{ raise: { event: InvoiceReceived } }] }`:            "InvoiceReceived requires number",
		`{ policy: P, event: TASK_CREATED, process: Invoice, do: [{ set: { number: x } }] }`: "cannot write the data of an instance",
		`{ event: Paid, data: { number: Int } }`:                                             "number cannot change its type",
		`{ event: InvoiceReceived, data: { number: String } }`:                               "the deployed policy StartOnLargeInvoice",
		`{ event: Paid }`: "Paid cannot lose number: version 1 of Invoice matches by it",
		`{ event: Moved, data: { to: { type: Object, fields: { x: Date } } } }`: "to.x cannot change its type",
		`{ event: Invoice }`: "would generate InvoiceEvent",
		`{ process: P, activities: { A: { events: [{ wait: { event: Paid, match: { n: 1 } } }] } } }`: `unknown field "n"`,
	} {
		require.ErrorContains(t, node.TryDeploy(document), want, document)
	}
}

func TestAWaitForAnEventOutlastsASuspensionAndAMigration(t *testing.T) {
	const paid = `{ event: Paid, data: { number: String, reference: String } }`
	bill := func(field string) string {
		return `{ process: Bill, activities: { Await: { events: [{ wait: { event: Paid, match: { ` + field + `: x } } }] } } }`
	}
	node := graphtest.Start(t, noting, paid, bill("number"))
	root := node.As("root")
	id := root.Get(`mutation { billStart { id } }`).Get("id").Str
	ended := root.Subscribe(`subscription { billEvents(kinds: [INSTANCE_COMPLETED]) { instance { id } } }`)
	require.NoError(t, node.TryDeploy(bill("reference")))
	require.Contains(t, root.Refused("BAD_USER_INPUT", migrating(`id: "`+id+`"`, "__typename")).Get("message").Str, "has no one event like Paid")
	root.Get(migrating(`id: "`+id+`", activities: [{from: "Await", to: "Await"}]`, "__typename"))
	root.Get(on("instanceSuspend", id, ""))
	root.Get(`mutation { paidRaise(input: {reference: "x"}) { cursor } }`)
	root.Get(on("instanceResume", id, ""))
	require.Equal(t, id, ended.Next().Get("instance.id").Str)
}

func TestAPolicyThatUsesAllOfDataGetsTheLongValuesToo(t *testing.T) {
	node := graphtest.Start(t, noting, `{ process: Essay, data: { story: String }, activities: { A: {} } }`,
		`{ policy: Measure, event: INSTANCE_COMPLETED, process: Essay, retry: 0, do: [{ script: "throw Object.values(data).join().length" }] }`)
	root := node.As("root")
	begin(root, "Essay", vars{"story": strings.Repeat("x", 5000)})
	require.Contains(t, deadLetter(t, root).Get("error").Str, "5000")
}
