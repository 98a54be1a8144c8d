package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"github.com/coder/websocket"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	hookSecret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	paid       = `event: Paid
data: { number: Int }
webhook: { secret: hook }
access: { raise: [u0] }
---
process: Audit
data: { number: Int }
activities:
  Check: { destinations: [u0], events: [{ client: Look, actions: [done] }] }
`
	auditPolicy = `---
policy: Audit#
event: Paid
do: [{ start: { process: Audit, as: u0, with: { number: "${event.data.number}" } } }]
`
)

// reaches waits until a view has so many rows.
func (t *trial) reaches(rows string, count int) {
	t.until(func() bool {
		found, _ := strconv.Atoi(t.sql("select count(*) from reporting." + rows))
		t.expect(found <= count, "%s has %d rows, and not %d", rows, found, count)
		return found == count
	})
}

func (t *trial) events() {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.Copy(w, r.Body)
	}))
	defer receiver.Close()
	t.open(paid + numbered(1, auditPolicy) + `---
process: Bill
data: { number: Int, serial: Int }
activities:
  Await: { events: [{ wait: { event: Paid, match: { number: "${data.number}" } } }] }
---
process: Booking
data: { number: Int, echo: Int }
activities:
  Book: { events: [{ http: { url: "` + receiver.URL + `", body: { n: "${data.number}" }, into: { echo: n } } }] }
`)
	t.once("raised, and a policy run", func() {
		t.many(t.size, "paidRaise(input: {number: $n})")
		t.reaches("audit", t.size)
	})
	t.many(t.size, "billStart(input: {number: $n})")
	signer, err := webhooks.NewWebhook(hookSecret)
	t.must(err)
	t.once("webhooks that end waits", func() {
		for i := 1; i <= t.size && t.err == nil; i++ {
			id, now, body := strconv.Itoa(i), time.Now(), fmt.Sprintf(`{"number":%d}`, i)
			signature, err := signer.Sign(id, now, []byte(body))
			t.must(err)
			t.fetch(io.Discard, http.MethodPost, "/hooks/Paid", strings.NewReader(body),
				"webhook-id", id, "webhook-timestamp", fmt.Sprint(now.Unix()), "webhook-signature", signature)
		}
		t.reaches("bill where _state = 'COMPLETED'", t.size)
	})
	t.reaches("audit", 2*t.size)
	t.many(t.size, "billStart(input: {number: 0, serial: $n})")
	t.once("one ends all waits", func() {
		t.ask(clerk, `mutation { r: paidRaise(input: {number: 0}) { cursor } }`)
		t.reaches("bill where _state = 'COMPLETED'", 2*t.size)
	})
	t.once("HTTP requests", func() {
		t.many(t.size, "bookingStart(input: {number: $n})")
		t.reaches("booking where echo = number", t.size)
	})
}

func (t *trial) policies() {
	t.deploys(func(round int) {
		t.write("main.yaml", paid+numbered(t.size, auditPolicy)+fmt.Sprintf("when: event.data.number != %d\n", -1-round))
	})
	raised := 0
	t.often("an event runs all", func() {
		raised++
		t.ask(clerk, `mutation { r: paidRaise(input: {number: 1}) { cursor } }`)
		t.reaches("audit", raised*t.size)
	})
	t.often("a start beside them", func() {
		t.equal(t.ask(clerk, `mutation { r: auditStart(input: {}) { _state } }`).Get("_state"), "ACTIVE")
	})
}

func (t *trial) schedules() {
	const schedule = "---\nschedule: Tick#\n%s\n---\npolicy: OnTick#\nevent: Tick#\ndo: [{ start: { process: Audit, as: u0 } }]\n"
	t.deploys(func(round int) {
		t.write("main.yaml", paid+numbered(t.size, fmt.Sprintf(schedule, `cron: "0 3 29 2 *"`))+fmt.Sprintf("retry: %d\n", round))
	})
	t.often("list", func() { t.equal(t.administer(`{ r: schedules { name nextRuns(first: 3) } }`).Get("#"), t.size) })
	// As long as a few deployments took leaves time for this one.
	due := time.Now().Add(time.Second + 3*time.Duration(t.costs[min(1, len(t.costs)-1)].Milliseconds)*time.Millisecond).Truncate(time.Second).Add(time.Second)
	t.write("main.yaml", paid+numbered(t.size, fmt.Sprintf(schedule, "at: "+due.UTC().Format(time.RFC3339))))
	t.deploy()
	time.Sleep(time.Until(due))
	t.once("all due at once", func() { t.reaches("audit", t.size) })
}

func (t *trial) sockets() {
	t.open(numbered(1, claim))
	var open []*websocket.Conn
	defer func() {
		for _, conn := range open {
			_ = conn.CloseNow()
		}
	}()
	for _, kind := range [][2]string{
		{"worklist", `worklistChanges(after: %q) { task { ... on Claim1Task { number } } }`},
		{"filtered", `claim1Events(after: %q, kinds: [TASK_CREATED], where: {amount: {gt: 1}}) { task { number } }`},
	} {
		subscription := fmt.Sprintf("subscription { r: "+kind[1]+" }", t.cursor())
		t.once("subscribe, "+kind[0], func() {
			for range t.size {
				if conn := t.socket(subscription); conn != nil {
					open = append(open, conn)
				}
			}
		})
		round := 0
		reachAll := func() {
			round++
			t.ask(clerk, `mutation { r: claim1Start(input: {number: %d}) { id } }`, round)
			for _, conn := range open {
				t.equal(t.message(conn).Get("payload.data.r.task.number"), round)
			}
		}
		t.often("a task reaches all, "+kind[0], reachAll)
		t.often("the same after a userSet", func() {
			t.administer(`mutation { r: userSet(id: "u1", input: {title: "Chief %d"}) { id } }`, round)
			reachAll()
		})
		for ; len(open) > 0; open = open[1:] {
			_ = open[0].CloseNow()
		}
	}
}
