package main

import (
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

var remake = flag.Bool("remake", false, "write testdata/stored/unreleased.* anew, with the pg_dump on the path")

// storedReads must get the same answers for ever, so they keep to the work that waits for people.
var storedReads = []storedRead{
	{User: "root", Query: `{ purchaseList(orderBy: [{ amount: ASC }]) { totalCount nodes {
		id _version _folio _state _revision _startedAt _finishedAt _originator { id name }
		item amount serial neededBy lines { what count } terms quote { id name contentType size } margin tax route
		_tasks { id _status _owner { id } _assignees _dueAt _serialNumber } _waits { name activity serialNumber until }
		_slip { status activity assignees user { id } action comment at }
		_history { nodes { cursor kind at actor { id } } } } } }`},
	{User: "root", Query: `{ leaveList { nodes { _state _errors { message activity } } } }`},
	{User: "root", Query: `{ purchaseReport(groupBy: [item]) { key { item } count sum { amount } } }`},
	{User: "ada", Query: `{ purchaseList(where: { amount: { gt: 100 } }) { nodes { item margin } } routeslipStartDrafts { process data } notificationSubscriptions { id } }`},
	{User: "ann", Query: `{ worklist { totalCount nodes { id _clientEvent _status _actions } } }`},
	{User: "ben", Query: `{ purchaseWorklist(orderBy: [{ amount: DESC }]) { nodes { id item ... on PurchaseVote { reason } } } }`},
	{User: "dan", Query: `{ worklist { nodes { id _folio } } }`},
	{User: "ada", Query: `mutation { purchaseStart(input: { item: "Pens", amount: 5 }, idempotencyKey: "pens") { id } }`},
}

// TestMakeStoredData leaves work of every kind unfinished, and dumps the database.
func TestMakeStoredData(t *testing.T) {
	if !*remake {
		t.Skip("it needs -remake")
	}
	storedLedger(t, map[string]int{"/busy": http.StatusServiceUnavailable, "/refuse": http.StatusForbidden})
	database, dir := graphtest.Database(t), filepath.Join(t.TempDir(), "stored")
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(storedFolder, "project"))))
	t.Setenv("ROUTESLIP_DATABASE_URL", database)
	node := launch(t, "serve")
	facts := storedFacts{Made: time.Now().UTC(), Keys: map[string]string{"root": node.as("root", "--admin").Token, "revoked": node.as("ada").Token}}
	run(t, "token", "ada", "--revoke", "all")
	deploy := func() { run(t, "deploy", dir, "--url", node.url, "--token", facts.Keys["root"]) }
	deploy()
	for _, user := range []string{"ada", "ann", "ben", "cleo", "dan"} {
		facts.Keys[user] = node.as(user).Token
	}
	facts.Keys["reader"] = node.as("ada", "--scopes", "read", "--expires", "P100Y").Token
	as := facts.clients(t, node)
	root, ada := as["root"], as["ada"]
	root.Admin().Get(`mutation { settingSet(name: "taxRate", value: 0.21) { name } schedulePause(name: "Paused") { name } }`)
	ada.Get(`mutation { notificationSubscribe(process: "Purchase", kinds: [INSTANCE_COMPLETED]) { id } routeslipStartDraftSave(process: "Purchase", data: { item: "Lamp" }) { process } }`)

	status, file := storedFile(t, ada, http.MethodPost, "/files?name=quote.pdf", storedQuote)
	require.Equal(t, http.StatusCreated, status, file)
	facts.File = gjson.Get(file, "url").String()
	start := func(item, amount string) (id string) {
		return ada.Get(`mutation ($input: PurchaseStartInput!) { purchaseStart(input: $input) { id } }`, vars{"input": vars{
			"item": item, "amount": amount, "serial": "9007199254740993", "neededBy": "2027-02-28", "margin": "0.125",
			"lines": []vars{{"what": "Größe \"XL\"\n", "count": 2}}, "terms": "Net 30 days.", "quote": gjson.Get(file, "id").String(),
		}}).Get("id").String()
	}
	task := func(user, item string) vars {
		return vars{"id": as[user].Get(`query ($item: String) { purchaseWorklist(where: { item: { eq: $item } }) { nodes { id } } }`, vars{"item": item}).Get("nodes.0.id").String()}
	}
	vote := func(item, action string, users ...string) {
		for _, user := range users {
			as[user].Get(`mutation ($id: ID!) { taskAct(id: $id, action: "`+action+`", comment: "So be it.") { id } }`, task(user, item))
		}
	}
	start("Yacht", "900000")
	vote("Yacht", "oppose", "cleo")
	start("Desk", "250.10")
	vote("Desk", "support", "ann", "cleo")
	as["ann"].Get(`mutation ($id: ID!) { vettingCheckPass(id: $id) { id } }`, vars{"id": as["ann"].Get(`{ vettingWorklist { nodes { id } } }`).Get("nodes.0.id").String()})
	start("Chair", "99.99")
	vote("Chair", "support", "ann")
	as["ben"].Get(`mutation ($id: ID!) { taskSave(id: $id, data: { reason: "Half written" }) { id } }`, task("ben", "Chair"))

	purchase, err := os.ReadFile(filepath.Join(dir, "purchase.yaml"))
	require.NoError(t, err)
	write(t, dir, "purchase.yaml", strings.Replace(string(purchase), "first, ", "second, ", 1))
	deploy()
	start("Table", "410")
	vote("Table", "support", "cleo")
	as["ann"].Get(`mutation ($id: ID!) { taskDelegate(id: $id, to: "dan") { id } }`, task("ann", "Table"))
	root.Get(`mutation ($id: ID!) { instanceSuspend(id: $id) { id } }`, vars{"id": start("Shelf", "75")})
	ada.Get(`mutation { purchaseStart(input: { item: "Pens", amount: 5 }, idempotencyKey: "pens") { id } }`)
	vote("Pens", "oppose", "cleo")
	ada.Get(`mutation { leaveStart { id } }`) // which fails, since she has no manager

	for _, kind := range []string{"timer", "escalation", "request"} {
		ada.Get(`mutation ($kind: String!) { choreStart(input: { kind: $kind }) { id } }`, vars{"kind": kind})
	}
	root.Get(`mutation { eventRaise(name: "Audited") { cursor } }`)
	storedAwait(t, root.Admin(), `{ deadLetters { id } }`, "deadLetters.#", `1`)
	facts.Cursor = root.Get(`{ worklist { eventCursor } }`).Get("eventCursor").String()
	for _, read := range storedReads {
		read.Answer = json.RawMessage(read.ask(t, as))
		facts.Reads = append(facts.Reads, read)
	}
	node.end(os.Interrupt)
	var chores, ended int
	require.NoError(t, graphtest.Connect(t, database).QueryRow(t.Context(), "select count(*), count(_finished_at) from reporting.chore").Scan(&chores, &ended))
	require.Equal(t, []int{3, 0}, []int{chores, ended}, "a timer ran out before the dump: try again on a quieter machine")

	dump, err := exec.Command("pg_dump", "--no-owner", "--no-toast-compression", "--rows-per-insert=100", database).Output()
	require.NoError(t, err)
	write(t, storedFolder, "unreleased.sql", regexp.MustCompile(`(?m)^\\(un)?restrict \w+\n`).ReplaceAllString(string(dump), "")) // which only psql knows
	text, err := json.MarshalIndent(facts, "", "  ")
	require.NoError(t, err)
	write(t, storedFolder, "unreleased.json", string(text)+"\n")
}
