package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/outbound/smtptest"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

const (
	// storedFolder has a dump for each release, which TestMakeStoredData has made, and the facts that go with it.
	storedFolder = "testdata/stored"
	storedQuote  = "%PDF-1.7\n\x00\xff a quote"
)

type storedFacts struct {
	Made time.Time
	// Keys open nothing but the dump.
	Keys         map[string]string
	File, Cursor string
	Reads        []storedRead
}

type storedRead struct {
	User, Query string
	Answer      json.RawMessage
}

func (r storedRead) ask(t *testing.T, as map[string]*graphtest.Client) string {
	t.Helper()
	body := as[r.User].Do(r.Query)
	require.False(t, body.Get("errors").Exists(), body.Raw)
	return body.Get("data").Raw
}

func (f storedFacts) clients(t *testing.T, node *process) map[string]*graphtest.Client {
	as := map[string]*graphtest.Client{}
	for user, key := range f.Keys {
		as[user] = graphtest.NewClient(t, node.url, key)
	}
	return as
}

// storedLedger runs the other system of the project, which fails at some paths.
func storedLedger(t *testing.T, failures map[string]int) {
	ledger := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(max(failures[r.URL.Path], http.StatusOK))
		_, _ = io.WriteString(w, `{"entry": "booked"}`)
	}))
	t.Cleanup(ledger.Close)
	t.Setenv("ROUTESLIP_SECRET_LEDGER", ledger.URL)
}

func storedFile(t *testing.T, c *graphtest.Client, method, path, content string) (int, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, c.Base+path, strings.NewReader(content))
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+c.Token)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode, string(body)
}

func storedAwait(t *testing.T, c *graphtest.Client, query, path, want string) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		body, err := c.Try(query)
		require.NoError(t, err)
		require.JSONEq(t, want, body.Get("data."+path).Raw, body.Raw)
	}, time.Minute, 50*time.Millisecond)
}

func TestStoredDataLasts(t *testing.T) {
	dumps, _ := filepath.Glob(filepath.Join(storedFolder, "*.sql"))
	require.NotEmpty(t, dumps)
	for _, dump := range dumps {
		t.Run(filepath.Base(dump), func(t *testing.T) {
			database, facts := restoreStored(t, dump)
			storedLedger(t, nil)
			mail := smtptest.Start(t)
			node := launch(t, "serve", "--database-url", database, "--smtp-url", mail.URL, "--log-retention", "P100Y")
			requireTodaysLayout(t, database)
			as := facts.clients(t, node)

			for _, read := range facts.Reads {
				require.JSONEq(t, string(read.Answer), read.ask(t, as), read.Query)
			}
			_, quote := storedFile(t, as["reader"], http.MethodGet, facts.File, "")
			require.Equal(t, storedQuote, quote)
			as["reader"].Refused("FORBIDDEN", `mutation { leaveStart { id } }`)
			as["revoked"].Refused("UNAUTHENTICATED", `{ me { id } }`)

			finishUnattended(t, as["root"])
			// A server event's mail, a notice of a task, and a subscription's mail.
			requireStoredMail(t, mail, "books@example.com Booking", "cleo@example.com Chair", "ada@example.com ")
			require.Contains(t, run(t, "doctor", "--database-url", database), "No fault was found. Instances checked: 14.")
			finishPurchases(t, as)

			completed := as["root"].Get(`query ($after: String) { events(after: $after, first: 1000) { nodes { kind } } }`, vars{"after": facts.Cursor})
			require.EqualValues(t, 15, completed.Get(`nodes.#(kind=="INSTANCE_COMPLETED")#|#`).Int())
			require.JSONEq(t, `{"all": {"totalCount": 17}, "completed": {"totalCount": 17}}`,
				as["root"].Do(`{ all: instances { totalCount } completed: instances(where: { _state: { eq: COMPLETED } }) { totalCount } }`).Get("data").Raw)
			require.Contains(t, run(t, "doctor", "--database-url", database), "No fault was found.")
		})
	}
}

func restoreStored(t *testing.T, dump string) (database string, facts storedFacts) {
	text, err := os.ReadFile(strings.TrimSuffix(dump, ".sql") + ".json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &facts))
	if time.Now().Before(facts.Made) {
		t.Skipf("the clock is before %s, when the dump was made", facts.Made)
	}
	text, err = os.ReadFile(dump)
	require.NoError(t, err)
	database = graphtest.Database(t)
	_, err = graphtest.Connect(t, database).Exec(t.Context(), string(text))
	require.NoError(t, err)
	return database, facts
}

// requireTodaysLayout finds a migration that was edited after the dump had it.
func requireTodaysLayout(t *testing.T, migrated string) {
	layout := func(database string) []string {
		rows, _ := graphtest.Connect(t, database).Query(t.Context(), `
			select table_name || ': ' || string_agg(concat_ws(' ', column_name, udt_name, is_nullable, collation_name), ', ' order by column_name)
			from information_schema.columns where table_schema = 'routeslip' group by table_name
			union all select indexdef from pg_indexes where schemaname = 'routeslip'
			union all select proname || ': ' || prosrc from pg_proc where pronamespace = 'routeslip'::regnamespace
				and proname not like 'reported%'`) // which each deployment replaces
		lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
		require.NoError(t, err)
		return lines
	}
	fresh := graphtest.Database(t)
	db, err := store.Open(t.Context(), fresh, store.Options{})
	require.NoError(t, err)
	db.Close()
	has := layout(migrated)
	for _, line := range layout(fresh) {
		require.True(t, slices.Contains(has, line), "Add a migration, rather than edit one. If it is not released, see docs/operations/upgrade.md. The dump lacks:\n%s", line)
	}
}

func finishUnattended(t *testing.T, root *graphtest.Client) {
	dead := root.Admin().Get(`{ deadLetters { id } }`).Array()
	require.Len(t, dead, 1)
	root.Admin().Get(`mutation ($id: ID!) { deadLetterRetry(id: $id) }`, vars{"id": dead[0].Get("id").String()})
	storedAwait(t, root, `{ choreList(where: { _state: { eq: COMPLETED } }, orderBy: [{ kind: ASC }]) { nodes { kind result } } }`, "choreList.nodes.#.[kind,result]",
		`[["dead letter", null], ["escalation", "escalated"], ["policy", null], ["request", "booked"], ["schedule", null], ["timer", "woke"]]`)
	require.JSONEq(t, `[["Paused", true, 0], ["Soon", false, 1]]`, root.Admin().Get(`{ schedules { name paused runs } }`).Get("#.[name,paused,runs]").Raw)
}

// requireStoredMail waits for a mail of each kind: its recipient, and part of its subject.
func requireStoredMail(t *testing.T, server *smtptest.Server, kinds ...string) {
	for timeout := time.After(time.Minute); len(kinds) > 0; {
		select {
		case m := <-server.Received:
			kinds = slices.DeleteFunc(kinds, func(kind string) bool {
				to, subject, _ := strings.Cut(kind, " ")
				return m.To[0] == to && strings.Contains(m.Subject, subject)
			})
		case <-timeout:
			require.FailNow(t, "mail is missing", kinds)
		}
	}
}

func finishPurchases(t *testing.T, as map[string]*graphtest.Client) {
	root := as["root"]
	root.Admin().Get(`mutation { userSet(id: "ada", input: { manager: "ben" }) { id } }`)
	for state, mutation := range map[string]string{"ERROR": "instanceRetry", "SUSPENDED": "instanceResume"} {
		id := root.Get(`{ instances(where: { _state: { eq: ` + state + ` } }) { nodes { id } } }`).Get("nodes.0.id").String()
		root.Get(`mutation ($id: ID!) { `+mutation+`(id: $id) { id } }`, vars{"id": id})
	}
	// Chair and Table are carried only if their stored votes count.
	for _, user := range []string{"cleo", "dan", "ann", "ann", "ben"} {
		for _, task := range as[user].Get(`{ worklist { nodes { id _actions } } }`).Get("nodes").Array() {
			as[user].Get(`mutation ($id: ID!, $action: String!) { taskAct(id: $id, action: $action) { id } }`, vars{"id": task.Get("id").String(), "action": task.Get("_actions.0").String()})
		}
	}
	for _, purchase := range root.Get(`{ purchaseList(where: { _state: { eq: ACTIVE } }) { nodes { item _waits { name serialNumber } } } }`).Get("nodes").Array() {
		as["ada"].Get(`mutation ($number: String!, $item: String) { serverEventFinish(serialNumber: $number) { id } deliveredRaise(input: { item: $item }) { cursor } }`,
			vars{"number": purchase.Get(`_waits.#(name=="Transfer").serialNumber`).String(), "item": purchase.Get("item").String()})
	}
	storedAwait(t, root, `{ purchaseList(orderBy: [{ amount: ASC }]) { nodes { item tax route } } }`, "purchaseList.nodes.#.[item,tax,route]", `[
		["Pens", null, null], ["Shelf", "15.75", "second, 12 letters"], ["Chair", "21.00", "first, 12 letters"],
		["Desk", "52.52", "first, 12 letters"], ["Table", "86.10", "second, 12 letters"], ["Yacht", null, null]]`)
}
