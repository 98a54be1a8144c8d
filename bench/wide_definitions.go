package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/tidwall/gjson"
)

// deploys times what a project goes through before any work. Each file that change writes differs in one line.
func (t *trial) deploys(change func(round int)) {
	change(0)
	t.often("check", func() { t.contains(t.command("check", t.folder), "No faults") })
	t.serve()
	t.once("first deploy", func() { t.contains(t.deploy(), "user u0: changed") })
	t.often("unchanged deploy", func() { t.equal(t.deploy(), "Nothing changed.\n") })
	round := 0
	t.often("deploy one line", func() {
		round++
		change(round)
		t.equal(strings.Count(t.deploy(), "\n"), 1)
	})
	t.restarts()
}

func (t *trial) restarts() {
	t.each("start-up", 3, func() {
		t.stop()
		t.serve()
	})
}

// describes times the two ways to get the schema.
func (t *trial) describes(lastType string) {
	t.often("schema", func() { t.contains(t.command("schema", t.folder), "type "+lastType+" ") })
	t.often("introspection", func() {
		t.contains(t.askWith(clerk, strings.Replace(introspection.Query, "__schema", "r: __schema", 1), "{}").Raw, `"name":"`+lastType+`"`)
	})
}

const claim = `process: Claim#
folio: Claim ${data.number} of ${originator.name}
data:
  number: { type: Int, required: true, indexed: true }
  amount: { type: Decimal, default: 10, indexed: true, min: 0 }
  region: { type: Enum, values: [NORTH, SOUTH], default: NORTH, indexed: true }
  tax: { type: Decimal, computed: data.amount * 0.21 }
  purpose: String
  due: Date
  paid: Boolean
  address: { type: Object, fields: { street: String, town: String } }
` + managed + `activities:
  Approval:
    destinations: [group:clerks]
    events: [{ client: Review, actions: [approve, reject], instructions: "Check ${data.amount}." }]
    lines: [{ outcome: approve, when: data.amount > 1000, to: Audit }, { outcome: approve, to: Pay }, { outcome: reject, to: end }]
  Audit:
    destinations: [group:managers]
    events: [{ client: Inspect, actions: [done] }]
    lines: [{ to: Pay }]
  Pay:
    events: [{ set: { paid: true } }]
`

const claimScenario = `---
scenario: claim # is paid
steps:
  - start: { process: Claim#, as: u0, data: { number: # } }
  - act: { as: u0, action: approve }
  - expect: { state: COMPLETED, data: { paid: true } }
`

// approves times a start and its approval, both typed.
func (t *trial) approves(feature string) {
	t.often(feature, func() {
		task := t.ask(clerk, `mutation { r: claim1Start(input: {number: 0}) { _tasks { id } } }`).Get("_tasks.0.id").Str
		t.equal(t.askWith(clerk, `mutation($id: ID!) { r: claim1ReviewApprove(id: $id) { paid } }`, `{"id":%q}`, task).Get("paid"), true)
	})
}

// pages times the first page of each list across processes.
func (t *trial) pages() {
	for _, list := range []string{"worklist", "instances", "tasks"} {
		t.often(list, func() { t.equal(t.ask(clerk, `{ r: %s { nodes { id _folio _process } } }`, list).Get("nodes.#"), 50) })
	}
}

func (t *trial) processes() {
	const each = 25
	for i := range t.size {
		t.write(fmt.Sprintf("claim%d.yaml", i+1), strings.ReplaceAll(claim+claimScenario, "#", fmt.Sprint(i+1)))
	}
	t.deploys(func(round int) {
		t.write("claim1.yaml", numbered(1, strings.Replace(claim, "> 1000", fmt.Sprint("> ", 1000+round), 1)+claimScenario))
	})
	t.often("test", func() { t.contains(t.command("test", t.folder), fmt.Sprintf("Scenarios: %d.", t.size)) })
	t.describes(fmt.Sprint("Claim", t.size))
	t.often("processes", func() {
		t.equal(t.ask(clerk, `{ r: processes { name canStart fields { name type } } }`).Get("#"), t.size)
	})
	cursor, start := t.cursor(), document(`mutation($p: String!, $d: JSON) { instanceStart(process: $p, data: $d) { id } }`)
	t.once("25 starts of each", func() {
		t.inParallel(each*t.size, func(c *client, i int) error {
			_, err := c.post(t.tokens[clerk], start, `{"p":"Claim%d","d":{"number":%d}}`, 1+i%t.size, i)
			return err
		})
	})
	t.settle()
	t.pages()
	t.often("worklist, sorted", func() {
		t.equal(t.ask(clerk, `{ r: worklist(orderBy: [{_priority: DESC}]) { totalCount nodes { id } } }`).Get("totalCount"), each*t.size)
	})
	t.often("a manager's instances", func() { t.equal(t.ask(manager, `{ r: instances { nodes { id _folio } } }`).Get("nodes.#"), 50) })
	t.often("SQL view worklist", func() { t.equal(t.sql("select count(*) from reporting.worklist"), each*t.size) })
	t.often("SQL view of one", func() { t.equal(t.sql("select sum(amount) from reporting.claim1"), 10*each) })
	t.replays(fmt.Sprintf(`subscription { r: events(after: %q, kinds: [TASK_CREATED]) { cursor task { _folio } } }`, cursor), each*t.size)
	t.approves("approval")
	t.changesUser()
}

// wideForm is a process with so many fields of six types, of which the first are indexed, and a value for each.
func wideForm(fields, indexed int) (process, names, input, data string) {
	kinds := [][2]string{{"Int", "7"}, {"String", `"text"`}, {"Decimal", `"12.50"`}, {"Date", `"2027-01-31"`}, {"Boolean", "true"}, {"Long", `"9000000000"`}}
	for i := range fields {
		kind := kinds[i%len(kinds)]
		process += fmt.Sprintf("  f%d: { type: %s, input: true, indexed: %t }\n", i, kind[0], i < indexed)
		names, input, data = names+fmt.Sprint(" f", i), input+fmt.Sprintf("f%d: %s ", i, kind[1]), data+fmt.Sprintf(`,"f%d":%s`, i, kind[1])
	}
	return "process: Form\ndata:\n" + process + managed + `activities:
  Check: { destinations: [group:clerks], events: [{ client: Review, actions: [approve], edit: [f0] }] }
`, names, input, "{" + data[1:] + "}"
}

func (t *trial) fields(indexed int) {
	const rows = 500
	process, names, input, data := wideForm(t.size, indexed)
	t.deploys(func(round int) { t.write("main.yaml", fmt.Sprintf("%sfolio: Form %d\n", process, round)) })
	t.describes("Form")
	t.once("500 starts", func() { t.many(rows, "formStart(input: {"+strings.Replace(input, "f0: 7", "f0: $n", 1)+"})") })
	t.settle()
	last := fmt.Sprint("f", t.size-1)
	t.often("page of all fields", func() {
		t.expect(t.ask(clerk, `{ r: formList { nodes {%s} } }`, names).Get("nodes.49."+last).Exists(), "the last field is missing")
	})
	t.often("worklist of two fields", func() {
		t.equal(t.ask(clerk, `{ r: formWorklist(where: {f4: {eq: true}}, orderBy: [{f0: DESC}]) { nodes { f0 f1 } } }`).Get("nodes.0.f0"), rows)
	})
	t.often("report", func() {
		t.equal(t.ask(clerk, `{ r: formReport(groupBy: [f4]) { sum { f0 } } }`).Get("0.sum.f0"), rows*(rows+1)/2)
	})
	t.often("SQL view", func() { t.equal(t.sql("select count(to_json(f)) from reporting.form f"), rows) })
	t.exports("{ formList { nodes {"+names+"} } }", rows)
	var id string
	t.often("typed start", func() {
		id = t.askWith(clerk, `mutation($i: FormStartInput!) { r: formStart(input: $i) { id } }`, `{"i":%s}`, data).Get("id").Str
	})
	round := 0
	t.often("update one field", func() {
		round++
		t.equal(t.askWith(manager, `mutation($id: ID!, $n: Int) { r: formUpdate(id: $id, input: {f0: $n}) { f0 } }`, `{"id":%q,"n":%d}`, id, round).Get("f0"), round)
	})
	t.often("generic start and action", func() {
		task := t.askWith(clerk, `mutation($d: JSON) { r: instanceStart(process: "Form", data: $d) { _tasks { id } } }`, `{"d":%s}`, data).Get("_tasks.0.id").Str
		t.act(task, "approve")
	})
	t.previews("Form", data, t.size)
	t.once("index one more", func() {
		t.write("main.yaml", strings.Replace(process, "data:\n", "data:\n  more: { type: Int, default: 3, indexed: true }\n", 1))
		t.contains(t.deploy(), "+ Form.more")
	})
}

func (t *trial) previews(process, data string, fields int) {
	t.often("form preview", func() {
		form := t.askWith(clerk, `query($d: JSON) { r: routeslipForm(process: "`+process+`", data: $d) { problems { message } fields { name value hidden required } } }`, `{"d":%s}`, data)
		t.equal(form.Get("[fields.#,problems]"), fmt.Sprintf("[%d,[]]", fields))
	})
}

// rules has a chain of so many computed fields, each with a check and a field that it may require.
func (t *trial) rules() {
	var fields strings.Builder
	for i := range t.size {
		fmt.Fprintf(&fields, "  c%d: { type: Int, computed: data.c%d + 1 }\n  why%[1]d: { type: String, requiredWhen: data.c%[1]d < 0, hiddenWhen: data.c%[1]d > 0 }\n", i+1, i)
	}
	t.deploys(func(round int) {
		t.write("main.yaml", fmt.Sprintf("process: Sums\nfolio: Sum %d\ndata:\n  c0: Int\n  note: Int\n%schecks:\n%s%sactivities: { Done: {} }\n",
			round, &fields, numbered(t.size, "  - { rule: data.c# > 0 }\n"), managed))
	})
	var id string
	t.often("start", func() {
		started := t.ask(clerk, `mutation { r: sumsStart(input: {c0: 1}) { id last: c%d } }`, t.size)
		t.equal(started.Get("last"), t.size+1)
		id = started.Get("id").Str
	})
	t.updatesBeside("sums", id)
	t.previews("Sums", `{"c0":1}`, 2*t.size+2)
}

// act returns the state of the task's instance afterwards.
func (t *trial) act(task, action string) string {
	done := t.askWith(clerk, `mutation($id: ID!, $a: String!) { r: taskAct(id: $id, action: $a) { _status _instance { _state } } }`, `{"id":%q,"a":%q}`, task, action)
	t.equal(done.Get("_status"), "COMPLETED")
	return done.Get("_instance._state").Str
}

// route times a process Route whose every activity has one task for the clerk.
func (t *trial) route(activities string) {
	t.write("scenario.yaml", "scenario: to the end\nsteps:\n  - start: { process: Route, as: u0 }\n"+
		numbered(t.size, "  - act: { as: u0, action: done }\n")+"  - expect: { state: COMPLETED }\n")
	t.deploys(func(round int) {
		t.write("main.yaml", fmt.Sprintf("process: Route\nfolio: Route %d\ndata: { amount: { type: Int, default: 1 } }\nactivities:\n%s", round, activities))
	})
	t.often("test", func() { t.contains(t.command("test", t.folder), "No failures") })
	var id, state string
	t.often("start", func() { id = t.ask(clerk, `mutation { r: routeStart(input: {}) { id } }`).Get("id").Str })
	t.often("slip", func() {
		t.equal(t.ask(clerk, `{ r: route(id: %q) { _slip { status activity } } }`, id).Get("_slip.#"), t.size)
	})
	var tasks []gjson.Result
	t.each("an action, on the way to the end", t.size, func() {
		if len(tasks) == 0 {
			tasks = t.askWith(clerk, `query($id: ID!) { r: route(id: $id) { _tasks { id } } }`, `{"id":%q}`, id).Get("_tasks.#.id").Array()
		}
		if t.expect(len(tasks) > 0, "the instance is %s, and has no task", state); t.err == nil {
			state, tasks = t.act(tasks[0].Str, "done"), tasks[1:]
		}
	})
	t.equal(state, "COMPLETED")
}

const routeActivity = "  A%d: { destinations: [u0], events: [{ client: Step%[1]d, actions: [done] }], lines: [{ when: data.amount > 0, to: %s }] }\n"

func series(activities int) string {
	var text strings.Builder
	for i := 1; i <= activities; i++ {
		fmt.Fprintf(&text, routeActivity, i, fmt.Sprint("A", i+1))
	}
	return fmt.Sprintf("%s  A%d: {}\n", &text, activities+1)
}

func (t *trial) activities() { t.route(series(t.size)) }

func (t *trial) models() {
	t.write("main.yaml", "process: Route\ndata: { amount: Int }\nactivities:\n"+series(t.size))
	var model string
	t.often("export", func() { model = t.command("export", t.folder) })
	t.write("route.bpmn", model)
	t.often("import", func() {
		t.equal(strings.Count(t.command("import", filepath.Join(t.folder, "route.bpmn")), "client:"), t.size)
	})
}

func (t *trial) branches() {
	var text strings.Builder
	for i := 1; i <= t.size; i++ {
		fmt.Fprintf(&text, routeActivity, i, "Close")
	}
	t.route("  Split: { lines: [{ to: [" + numbered(t.size, "A#, ") + "] }] }\n" + text.String() + "  Close: { join: all }\n")
}

// versions gives each version an instance, so that all stay.
func (t *trial) versions() {
	t.serve()
	version := 0
	add := func() {
		version++
		t.write("main.yaml", numbered(1, strings.Replace(claim, "> 1000", fmt.Sprint("> ", 1000+version), 1)))
		t.contains(t.deploy(), fmt.Sprint("version ", version))
		t.ask(clerk, `mutation { r: claim1Start(input: {number: 1}) { id } }`)
	}
	for range t.size - 5 {
		add()
	}
	t.each("deploy one more", 5, add)
	t.restarts()
	t.often("list", func() {
		t.equal(t.ask(clerk, `{ r: claim1List(first: 1000) { nodes { _version amount } } }`).Get("nodes.#"), version)
	})
	all := t.ask(clerk, `{ r: claim1List(first: 1000) { nodes { id } } }`).Get("nodes.#.id").Raw
	t.approves("approval")
	t.once("migrate all", func() {
		moved := t.askWith(manager, `mutation($ids: [ID!]) { r: instanceMigrate(ids: $ids) { _version } }`, `{"ids":%s}`, all)
		t.equal(len(moved.Get(fmt.Sprintf("#(_version==%d)#", version)).Array()), version)
	})
}

func (t *trial) scenarios() {
	t.write("main.yaml", numbered(1, claim)+numbered(t.size, strings.Replace(claimScenario, "Claim#", "Claim1", 1)))
	t.often("test", func() { t.contains(t.command("test", t.folder), fmt.Sprintf("Scenarios: %d.", t.size)) })
}
