package main

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

func (t *trial) history() {
	t.open(`process: Loop
data: { round: { type: Int, default: 0 } }
` + managed + `activities:
  Work:
    destinations: [u0]
    events: [{ client: Turn, actions: [again] }, { set: { round: "${data.round + 1}" } }]
    lines: [{ to: Work }]
`)
	cursor, started := t.cursor(), t.ask(clerk, `mutation { r: loopStart { id _tasks { id } } }`)
	id, task, rounds := started.Get("id").Str, started.Get("_tasks.0.id").Str, 0
	turn := func() {
		rounds++
		next := t.askWith(clerk, `mutation($id: ID!) { r: loopTurnAgain(id: $id) { round _instance { _tasks { id } } } }`, `{"id":%q}`, task)
		t.equal(next.Get("round"), rounds)
		task = next.Get("_instance._tasks.0.id").Str
	}
	t.once("all actions", func() {
		for range t.size / 5 { // each writes five entries
			turn()
		}
	})
	t.often("one more action", turn)
	t.settle()
	entries := 3 + 5*rounds
	t.often("read", func() {
		t.equal(t.ask(clerk, `{ r: loop(id: %q) { round _tasks { id } _waits { name } } }`, id).Get("round"), rounds)
	})
	t.often("slip", func() {
		t.equal(t.ask(clerk, `{ r: loop(id: %q) { _slip { status action user { name } } } }`, id).Get("_slip.#"), rounds+1)
	})
	page := func(size int, after string) gjson.Result {
		return t.askWith(clerk, `query($id: ID!, $n: Int, $after: String) { r: loop(id: $id) {
			h: _history(first: $n, after: $after) { nodes { kind at actor { name } data task { _activity } } pageInfo { hasNextPage endCursor } } } }`,
			`{"id":%q,"n":%d,"after":%s}`, id, size, after).Get("h")
	}
	t.often("history, first page", func() { t.equal(page(50, "null").Get("nodes.#"), 50) })
	t.often("history, all pages", func() {
		read := 0
		for after, more := "null", true; more; {
			p := page(1000, after)
			read, after, more = read+int(p.Get("nodes.#").Int()), p.Get("pageInfo.endCursor").Raw, p.Get("pageInfo.hasNextPage").Bool()
		}
		t.equal(read, entries)
	})
	t.replays(fmt.Sprintf(`subscription { r: loopEvents(after: %q) { cursor kind data instance { round } } }`, cursor), entries)
	t.often("SQL view events", func() { t.equal(t.sql("select count(data) from reporting.events"), entries) })
	t.once("erase", func() { t.equal(t.ask(manager, `mutation { r: instanceErase(id: %q) { id } }`, id).Get("id"), id) })
}

const orderWithLines = `process: Order
data:
  note: Int
  lines: { type: Object, list: true, fields: { sku: { type: String, required: true }, quantity: Int, price: Decimal } }
  total: { type: Decimal, computed: "sum(data.lines.map(l, l.price * l.quantity))" }
  units: Int
` + managed + `activities:
  Check:
    destinations: [u0]
    events:
      - { client: Review, actions: [count] }
      - { script: "data.units = data.lines.reduce((n, l) => n + l.quantity, 0)", edit: [units] }
    lines: [{ to: Check }]
`

// updatesBeside times a write to a small field of an instance with a large one.
func (t *trial) updatesBeside(process, id string) {
	round := 0
	t.often("update another field", func() {
		round++
		t.equal(t.askWith(manager, `mutation($id: ID!, $n: Int) { r: `+process+`Update(id: $id, input: {note: $n}) { note } }`, `{"id":%q,"n":%d}`, id, round).Get("note"), round)
	})
}

func (t *trial) listItems() {
	t.open(orderWithLines)
	lines := "[" + strings.TrimSuffix(numbered(t.size, `{"sku":"item-#","quantity":2,"price":"1.50"},`), ",") + "]"
	var id, task string
	t.each("typed start", 3, func() {
		order := t.askWith(clerk, `mutation($i: OrderStartInput!) { r: orderStart(input: $i) { id total _tasks { id } } }`, `{"i":{"lines":%s}}`, lines)
		t.equal(order.Get("total").Float(), 3*t.size)
		id, task = order.Get("id").Str, order.Get("_tasks.0.id").Str
	})
	t.each("generic start", 3, func() {
		t.equal(t.askWith(clerk, `mutation($d: JSON) { r: instanceStart(process: "Order", data: $d) { _state } }`, `{"d":{"lines":%s}}`, lines).Get("_state"), "ACTIVE")
	})
	t.often("read", func() {
		t.equal(t.ask(clerk, `{ r: order(id: %q) { lines { sku quantity price } } }`, id).Get("lines.#"), t.size)
	})
	t.often("filter by an item", func() {
		t.equal(t.ask(clerk, `{ r: orderList(where: {lines: {some: {sku: {eq: "item-%d"}}}}) { nodes { id } } }`, t.size).Get("nodes.#"), 6)
	})
	t.updatesBeside("order", id)
	t.often("action with a script", func() {
		order := t.askWith(clerk, `mutation($id: ID!) { r: orderReviewCount(id: $id) { units _instance { _tasks { id } } } }`, `{"id":%q}`, task)
		t.equal(order.Get("units"), 2*t.size)
		task = order.Get("_instance._tasks.0.id").Str
	})
}

func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.Read(content)
	return content
}

func (t *trial) largeValue() {
	t.open("process: Paper\ndata: { note: Int, text: String, markup: XML, tree: JSON }\n" + managed +
		"activities:\n  Check: { destinations: [u0], events: [{ client: Review, actions: [done] }] }\n")
	pieces := t.size * 1000 / 25
	var id string
	for _, v := range []struct{ kind, field, value string }{
		{"JSON", "tree", "[" + numbered(pieces, `{"n":#,"ok":"yes"},`) + "0]"},
		{"XML", "markup", `"<all>` + numbered(pieces, "<item n='#'>ok</item>") + `</all>"`},
		{"text", "text", `"` + hex.EncodeToString(noise(t.size*500)) + `"`},
	} {
		t.each("start with "+v.kind, 3, func() {
			id = t.askWith(clerk, `mutation($i: PaperStartInput!) { r: paperStart(input: $i) { id } }`, `{"i":{%q:%s}}`, v.field, v.value).Get("id").Str
		})
		var read string
		t.often("read "+v.kind, func() { read = t.ask(clerk, `{ r: paper(id: %q) { v: %s } }`, id, v.field).Get("v").Raw })
		t.expect(gjson.Parse(read).String() == gjson.Parse(v.value).String(), "the %s came back as %.100s", v.kind, read)
	}
	t.updatesBeside("paper", id)
	t.often("worklist", func() { t.equal(t.ask(clerk, `{ r: paperWorklist { nodes { id note } } }`).Get("nodes.#"), 9) })
}

func (t *trial) files() {
	t.serve()
	content := noise(t.size << 20)
	var answer bytes.Buffer
	t.each("upload", 3, func() {
		answer.Reset()
		t.fetch(&answer, http.MethodPost, "/files?name=scan.bin", bytes.NewReader(content))
	})
	path, digest := gjson.GetBytes(answer.Bytes(), "url").Str, sha256.Sum256(content)
	t.often("download", func() {
		got := sha256.New()
		t.fetch(got, http.MethodGet, path, nil)
		t.expect(bytes.Equal(got.Sum(nil), digest[:]), "the file has changed")
	})
	t.often("download its end", func() {
		answer.Reset()
		t.fetch(&answer, http.MethodGet, path, nil, "Range", "bytes=-1000")
		t.expect(bytes.Equal(answer.Bytes(), content[len(content)-1000:]), "the range has other bytes")
	})
}
