package main

import (
	"fmt"
	"strings"
)

func (t *trial) instances() {
	t.open(numbered(1, claim))
	cursor := t.cursor()
	t.once("start all", func() { t.many(t.size, "claim1Start(input: {number: $n})") })
	t.settle()
	t.pages()
	t.often("filter with no index", func() {
		t.equal(t.ask(clerk, `{ r: claim1List(where: {tax: {gt: 2}}, orderBy: [{tax: ASC}]) { totalCount nodes { id } } }`).Get("totalCount"), t.size)
	})
	t.often("report", func() {
		t.equal(t.ask(clerk, `{ r: claim1Report(groupBy: [region]) { sum { amount } } }`).Get("0.sum.amount"), 10*t.size)
	})
	t.often("activityReport", func() {
		t.equal(t.ask(clerk, `{ r: activityReport(process: "Claim1") { waiting medianSeconds people { count } } }`).Get("0.waiting"), t.size)
	})
	t.often("SQL views", func() {
		t.equal(t.sql("select sum(amount) from reporting.worklist w join reporting.claim1 c on c._key = w._instance_key"), 10*t.size)
	})
	t.exports(`{ claim1List { nodes { id _folio _startedAt _originator { name } number amount region } } }`, t.size)
	t.replays(fmt.Sprintf(`subscription { r: worklistChanges(after: %q) { cursor change task { _folio } } }`, cursor), t.size)
	t.once("index a field", func() {
		t.write("main.yaml", numbered(1, strings.Replace(claim, "due: Date", "due: { type: Date, indexed: true }", 1)))
		t.contains(t.deploy(), "version 2")
	})
	t.once("migrate", func() { t.ask(manager, `mutation { r: instanceMigrate(process: "Claim1", fromVersion: 1) { id } }`) })
	t.equal(t.sql("select count(*) from reporting.claim1 where _version = 2"), t.size)
}

func (t *trial) rows() {
	_, err := t.db.Exec(t.ctx, fmt.Sprintf(`create table shop (shop_id int primary key, name text);
		create table sale (sale_id int primary key, shop_id int references shop, amount numeric);
		insert into shop select n, 'Shop ' || n from generate_series(0, 99) n;
		insert into sale select n, n %% 100, 2 from generate_series(1, %d) n; create index on sale (shop_id, sale_id)`, t.size))
	t.must(err)
	t.open("smartobject: Shop\ntable: public.shop\naccess: { view: [u0] }\n---\nsmartobject: Sale\ntable: public.sale\naccess: { view: [u0] }\n")
	t.settle()
	t.often("nested page", func() {
		t.equal(t.ask(clerk, `{ r: shopList { nodes { sales(first: 10) { nodes { amount } } } } }`).Get("nodes.49.sales.nodes.#"), 10)
	})
	t.often("report", func() {
		t.equal(t.ask(clerk, `{ r: saleReport(groupBy: [shop_name]) { sum { amount } } }`).Get("99.sum.amount"), t.size/50)
	})
	t.exports(`{ saleList { nodes { saleId amount shop { name } } } }`, t.size)
}

func (t *trial) batches() {
	const runs = 3
	t.open(numbered(1, claim))
	t.many(runs*t.size, "claim1Start(input: {number: $n})")
	var taken []string
	t.each("tasksTake", runs, func() {
		tasks := t.ask(clerk, `mutation { r: tasksTake(platform: "WEB", count: %d) { id } }`, t.size)
		t.equal(tasks.Get("#"), t.size)
		taken = append(taken, tasks.Get("#.id").Raw)
	})
	t.each("tasksAct", runs, func() {
		t.askWith(clerk, `mutation($ids: [ID!]!) { r: tasksAct(ids: $ids, action: "approve") { id error { code } task { _status } } }`, `{"ids":%s}`, taken[0])
		taken = taken[1:]
	})
	t.equal(t.sql("select count(*) from reporting.claim1 where paid"), runs*t.size)
}

// subprocesses has a parent start so many, one after another and side by side.
func (t *trial) subprocesses() {
	t.open(`process: Child
data: { n: Int, twice: Int }
activities:
  Work: { events: [{ script: "data.twice = 2 * data.n", edit: [twice] }] }
---
process: Chain
data: { last: Int }
activities:
  Work:
    events:
` + numbered(t.size, "      - subprocess: { process: Child, with: { n: # }, into: { last: twice } }\n") + `---
process: Held
activities:
  Work: { destinations: [u0], events: [{ client: Turn, actions: [done] }] }
---
process: Fan
` + managed + "start: [" + numbered(t.size, "A#, ") + "]\nactivities:\n" + numbered(t.size, "  A#: { events: [{ subprocess: { process: Held } }] }\n"))
	t.often("in turn, each a script", func() { t.equal(t.ask(clerk, `mutation { r: chainStart { last } }`).Get("last"), 2*t.size) })
	var fans []string
	start := func() { fans = append(fans, t.ask(clerk, `mutation { r: fanStart { id } }`).Get("id").Str) }
	t.each("side by side", 3, start)
	t.each("cancel their parent", len(fans), func() {
		t.ask(manager, `mutation { r: instanceCancel(id: %q) { id } }`, fans[0])
		fans = fans[1:]
	})
	t.equal(t.sql("select count(*) from reporting.held where _state = 'CANCELLED'"), 3*t.size)
	start()
	tasks := t.ask(clerk, `{ r: worklist(first: 1000) { nodes { id } } }`).Get("nodes.#.id").Raw
	t.once("finish all", func() {
		t.askWith(clerk, `mutation($ids: [ID!]!) { r: tasksAct(ids: $ids, action: "done") { id } }`, `{"ids":%s}`, tasks)
	})
	t.equal(t.sql("select count(*) from reporting.fan where _state = 'COMPLETED'"), 1)
}
