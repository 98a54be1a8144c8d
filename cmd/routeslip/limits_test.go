package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/graph/admin"
	gql "github.com/routeslip/routeslip/graph/exec"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/smartobjects"
)

// memoryCap is what the system lets a node of these tests have. A node that needs more dies.
const memoryCap = 2 << 30

const limitsProcess = `
process: Sample
data:
  text: String
  number: Int
  json: JSON
activities:
  Work: { destinations: [root], events: [{ client: Do, actions: [done] }] }`

// capped is a node under the memory cap, with a client for the administrator root.
type capped struct {
	*process
	root     *graphtest.Client
	database string
}

// plainBinary lacks the race detector, whatever GOFLAGS says: that takes several times the program's own memory.
var plainBinary = sync.OnceValues(func() (string, error) { return binary + "-plain", build(binary+"-plain", "-race=false") })

func launchCapped(t *testing.T, flags ...string) capped {
	t.Helper()
	program, err := plainBinary()
	require.NoError(t, err)
	database := graphtest.Database(t)
	p := launchProgram(t, program, append([]string{"serve", "--database-url", database}, flags...)...)
	if prlimit, err := exec.LookPath("prlimit"); err == nil {
		require.NoError(t, exec.Command(prlimit, "--pid", strconv.Itoa(p.cmd.Process.Pid), fmt.Sprint("--data=", memoryCap)).Run())
	}
	root, file := p.as("root", "--admin", "--database-url", database), filepath.Join(t.TempDir(), "sample.yaml")
	require.NoError(t, os.WriteFile(file, []byte(limitsProcess), 0o600))
	run(t, "deploy", file, "--url", p.url, "--token", root.Token)
	return capped{p, root, database}
}

// measured logs the time of do, and the node's peak memory so far where Linux tells it.
func (c capped) measured(t *testing.T, what string, do func()) {
	t.Helper()
	start := time.Now()
	do()
	took := time.Since(start).Round(time.Millisecond)
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid))
	t.Logf("%s: %v %s", what, took, regexp.MustCompile(`VmHWM:.*`).Find(status))
}

func request(document, variables string) string {
	if variables == "" {
		variables = "{}"
	}
	return `{"query":` + strconv.Quote(document) + `,"variables":` + variables + `}`
}

// numbered repeats a text that has one number in it.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func nested(depth int, open, inner, end string) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(end, depth)
}

func items(count int, item string) string {
	return "[" + strings.Repeat(item+",", count-1) + item + "]"
}

// edge is a limit, and how to make a request of any size against it.
type edge struct {
	name    string
	limit   int
	request func(size int) string
	// says is part of the refusal, which shows that it is this limit's.
	says string
}

// api is what differs between the two endpoints.
type api struct {
	body int
	// user selects root, page is a list's field, and takesJSON a mutation that is skipped, with %s for a value.
	user, page, takesJSON string
}

var apis = map[string]api{
	"/graphql":       {transport.MaxBodyBytes, "me", "worklist(first: %d) { nodes { id } }", `instanceStart(process: "", data: %s) @skip(if: true) { id }`},
	"/admin/graphql": {admin.MaxBodyBytes, `user(id: "root")`, "users(first: %d) { id }", `settingSet(name: "", value: %s) @skip(if: true) { name }`},
}

// longName is root's, so that a few fields make a large answer.
const longName = 1<<20 - 100

func (a api) edges(envelope int) []edge {
	literal := func(text string) string { return request("mutation { "+fmt.Sprintf(a.takesJSON, text)+" }", "") }
	ofUser := func(fields string) string { return request("{ "+a.user+" { "+fields+" } }", "") }
	padded := func(size int) string { return request("{ __typename }", `{"x":"`+strings.Repeat("x", size)+`"}`) }
	return []edge{
		{"body", a.body, func(n int) string { return padded(n - len(padded(0)) - envelope) }, ""},
		{"tokens", gql.MaxTokens, func(n int) string { return literal(items(n-23, "1")) }, "tokens"},
		{"fields", gql.MaxFields, func(n int) string {
			return request("{"+numbered(n/100, "u%d: "+a.user+" { "+numbered(99, "a%d: id ")+"} ")+numbered(n%100, "t%d: __typename ")+"}", "")
		}, "fields, with"},
		{"depth", gql.MaxDepth, func(n int) string {
			return request(`{ __type(name: "User") `+nested(n-2, "{ ofType ", "{ name }", "}")+"}", "")
		}, "fields deep"},
		{"name", gql.MaxNameBytes, func(n int) string { return ofUser(strings.Repeat("x", n) + ": id") }, "a name"},
		{"input nesting", gql.MaxInputDepth, func(n int) string { return literal(nested(n, "[", "1", "]")) }, "an input"},
		{"same field", 1000, func(n int) string { return ofUser(strings.Repeat("id ", n)) }, "repeats"},
		{"repeated variable", gql.MaxRepeatedBytes >> 20, func(n int) string {
			return request("mutation($v: JSON!) { "+fmt.Sprintf(a.takesJSON, items(n+1, "$v"))+" }", `{"v":"`+strings.Repeat("x", longName)+`"}`)
		}, "more than once"},
		{"cost", gql.MaxCost / 2001, func(n int) string { return request("{"+numbered(n, "a%d: __typename ")+"}", "") }, "may cost"},
		{"page", query.MaxPageSize, func(n int) string { return request("{ "+fmt.Sprintf(a.page, n)+" }", "") }, "first: must be at most"},
		{"answer", gql.MaxBytes >> 20, func(n int) string { return ofUser(numbered(n, "a%d: name ")) }, "the answer"},
	}
}

// workEdges are those of /graphql alone.
func workEdges(task string) []edge {
	where := func(filter string) string {
		return request(`query($w: SampleFilter) { sampleList(where: $w) { totalCount } }`, `{"w":`+filter+`}`)
	}
	start := func(json string) string {
		return request(`mutation($j: JSON) { sampleStart(input: {json: $j}) { id } }`, `{"j":`+json+`}`)
	}
	text := func(size int) string { return `"` + strings.Repeat("x", size) + `"` }
	return []edge{
		{"filter nesting", gql.MaxInputDepth, func(n int) string { return where(nested(n-2, `{"_not":`, `{"number":{"eq":1}}`, "}")) }, "an input"},
		{"filter conditions", query.MaxConditions, func(n int) string { return where(`{"_or":` + items(n-1, `{"number":{"eq":1}}`) + `}`) }, "conditions"},
		{"filter values", query.MaxFilterValues, func(n int) string { return where(`{"number":{"in":` + items(n, "1") + `}}`) }, "values"},
		{"search", query.MaxSearchBytes, func(n int) string { return where(`{"text":{"contains":` + text(n) + `}}`) }, "bytes long"},
		{"order", query.MaxOrders, func(n int) string {
			return request(`{ sampleList(orderBy: `+items(n, "{number: ASC}")+`) { nodes { id } } }`, "")
		}, "orderBy"},
		// A value must grow to pass its limit, which is also the body's: each of these is stored as 100 digits.
		{"value", machine.MaxValueBytes / 101, func(n int) string { return start(items(n, "1e99")) }, "json: must be at most"},
		{"value nesting", value.MaxNesting, func(n int) string { return start(nested(n, "[", "1", "]")) }, "must be nested"},
		{"comment", machine.MaxCommentBytes, func(n int) string {
			return request(`mutation { taskSave(id: "`+task+`", comment: `+text(n)+`) { id } }`, "")
		}, "comment"},
		{"draft", smartobjects.MaxDraftBytes, func(n int) string {
			return request(`mutation($d: JSON) { routeslipStartDraftSave(process: "Sample", data: $d) { __typename } }`, `{"d":`+text(n-2)+`}`)
		}, "a draft"},
		{"tasks at once", query.MaxPageSize, func(n int) string {
			return request(`mutation { tasksAct(ids: `+items(n, `"x"`)+`, action: "done") { id } }`, "")
		}, "ids"},
	}
}

// With -v this gives the times and the memory in docs/limits.md.
func TestEachLimitHoldsAtItsEdge(t *testing.T) {
	node := launchCapped(t)
	node.root.Admin().Get(`mutation($name: String) { userSet(id: "root", input: {name: $name}) { id } }`, vars{"name": strings.Repeat("x", longName)})
	task := node.root.Get(`mutation { sampleStart(input: {}) { _tasks { id } } }`).Get("_tasks.0.id").String()
	for _, client := range []*graphtest.Client{node.root, node.root.Admin()} {
		for _, carrier := range graphtest.Carriers {
			edges := apis[client.Path].edges(carrier.Envelope)
			if client == node.root {
				edges = append(edges, workEdges(task)...)
			}
			for _, e := range edges {
				what, under, past := e.name+" on "+client.Path+" by "+carrier.Name, []byte(e.request(e.limit)), []byte(e.request(e.limit+1))
				node.measured(t, "under "+what, func() { assert.Empty(t, carrier.Send(client, under).Raw, what) })
				node.measured(t, "past "+what, func() {
					refusal := carrier.Send(client, past)
					assert.Equal(t, "LIMIT_EXCEEDED", refusal.Get("extensions.code").String(), "%s: %s", what, refusal.Raw)
					assert.Contains(t, refusal.Get("message").String(), e.says, what)
				})
			}
		}
	}
}

// Each of these is small, or under every limit but one, and would take seconds or gigabytes.
func TestWhatMultipliesIsRefused(t *testing.T) {
	node := launchCapped(t)
	node.root.Admin().Get(`mutation($name: String) { userSet(id: "root", input: {name: $name}) { id } }`, vars{"name": strings.Repeat("x", longName)})
	chain := func(count int, format string) (text string) {
		for i := range count {
			text += fmt.Sprintf(format, i, i+1)
		}
		return text
	}
	for _, client := range []*graphtest.Client{node.root, node.root.Admin()} {
		a := apis[client.Path]
		for name, body := range map[string]string{
			"fragments that double": request("{ "+a.user+" { ...f0 } } fragment f40 on User { id } "+chain(40, "fragment f%d on User { ...f%d ...f%[2]d } "), ""),
			"a chain of fragments":  request("{ "+a.user+" { ...f0 } } fragment f400 on User { "+numbered(9000, "a%d: id ")+"} "+chain(400, "fragment f%d on User { ...f%d } "), ""),
			"a shared literal":      request(numbered(2000, "mutation m%d { ...f } ")+"fragment f on Mutation { "+fmt.Sprintf(a.takesJSON, items(30_000, "1"))+" }", ""),
			"compared literals":     request("mutation { "+strings.Repeat(fmt.Sprintf(a.takesJSON, items(80, "1")), 400)+" }", ""),
			"a deep directive":      request("{ __typename @skip(if: "+nested(20_000, "[", "", "]")+") }", ""),
			"a deep type":           request("query($v: "+nested(20_000, "[", "Int", "]")+") { __typename }", ""),
			"a deep selection":      request(nested(16_000, "{ a ", "", "}"), ""),
			"introspection":         request("{"+numbered(20, "a%d: __schema { types { name } } ")+"}", ""),
			"a repeated text":       request("{ "+a.user+" { "+numbered(9000, "a%d: name ")+"} }", ""),
			"deep JSON":             request("{ __typename }", nested(20_000, `{"x":`, "1", "}")),
			"tiny objects":          request("{ __typename }", `{"x":`+items(1_000_000, `{"a":0}`)+`}`),
		} {
			node.measured(t, name+" on "+client.Path, func() {
				refusal := graphtest.Carriers[0].Send(client, []byte(body))
				assert.Equal(t, "LIMIT_EXCEEDED", refusal.Get("extensions.code").String(), "%s: %s", name, refusal.Raw)
			})
		}
	}
}

func TestTheLimitsOfADeployment(t *testing.T) {
	node := launchCapped(t)
	bomb := "a0: &a0 [x, x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for name, content := range map[string]string{
		"bytes": "#" + strings.Repeat("x", definition.MaxFileBytes), "entries": numbered(500_001, "k%d: v\n"),
		"aliases": bomb, "aliases after many entries": numbered(499_000, "k%d: v\n") + bomb,
	} {
		body := request(`mutation($text: String!) { deploy(project: "p", files: [{name: "p.yaml", content: $text}], dryRun: true) { changes } }`, `{"text":`+strconv.Quote(content)+`}`)
		node.measured(t, name, func() {
			refusal := graphtest.Carriers[0].Send(node.root.Admin(), []byte(body))
			assert.Equal(t, "LIMIT_EXCEEDED", refusal.Get("extensions.code").String(), "%s: %s", name, refusal.Raw)
		})
	}
}

func TestAStatementHasItsTime(t *testing.T) {
	node := launchCapped(t, "--statement-timeout", "1s")
	slowly := map[*graphtest.Client]string{node.root: `{ sampleReport { count } }`, node.root.Admin(): `{ deployments { id } }`}
	for client, document := range slowly {
		client.Get(document)
	}
	_, err := graphtest.Connect(t, node.database).Exec(t.Context(), `begin; do $$ declare t text; begin
		for t in select oid::regclass from pg_class where relnamespace = 'routeslip'::regnamespace and relkind = 'r' and relname ~ 'sample|^deployment$'
		loop execute 'lock table ' || t; end loop; end $$`)
	require.NoError(t, err)
	for client, document := range slowly {
		var asking sync.WaitGroup
		for _, carrier := range graphtest.Carriers {
			asking.Go(func() {
				assert.Equal(t, "LIMIT_EXCEEDED", carrier.Send(client, []byte(request(document, ""))).Get("extensions.code").String(), document+carrier.Name)
			})
		}
		asking.Wait()
	}
}

func TestTheLimitsThatFlagsSet(t *testing.T) {
	node := launchCapped(t, "--max-sockets", "2", "--max-file-mb", "2")
	const changes = `subscription { worklistChanges { cursor } }`
	first, admins := node.root.Subscribe(changes), node.root.Admin().Dial()
	require.Equal(t, "connection_ack", admins.Message().Get("type").String())
	for _, client := range []*graphtest.Client{node.root, node.root.Admin()} {
		_, err := client.Dial().Read()
		require.Equal(t, websocket.StatusTryAgainLater, websocket.CloseStatus(err))
		require.Equal(t, "LIMIT_EXCEEDED", graphtest.CloseReason(err))
		client.Get(`{ __typename }`)
	}
	refusal := graphtest.Carriers[1].Send(node.root, []byte(request(changes, "")))
	require.Equal(t, "LIMIT_EXCEEDED", refusal.Get("extensions.code").String())
	first.Close()
	require.Eventually(t, func() bool { _, err := node.root.Dial().Read(); return err == nil }, time.Minute, 10*time.Millisecond)

	files := *node.root
	files.Path = "/files?name=a"
	for size, status := range map[int]int{2 << 20: http.StatusCreated, 2<<20 + 1: http.StatusRequestEntityTooLarge} {
		response, err := files.Post(make([]byte, size), "")
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, status, response.StatusCode)
	}
}
