package main

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store/privatepg"
)

// claim is one line of cases.jsonl.gz, from the BPI Challenge 2020 log of domestic declarations.
type claim struct {
	CaseID, Amount, Originator, Status string
	Steps                              []struct {
		User, ClientEvent, Action string
		Input                     vars
		Refused                   bool
	}
}

func readClaims(t *testing.T) (claims []claim) {
	file, err := os.Open(graphtest.Shared(t, "data/declarations/cases.jsonl.gz"))
	require.NoError(t, err)
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	require.NoError(t, err)
	for lines := bufio.NewScanner(text); lines.Scan(); {
		var c claim
		require.NoError(t, json.Unmarshal(lines.Bytes(), &c))
		claims = append(claims, c)
	}
	return claims
}

type replay struct {
	users             map[string]*graphtest.Client
	accepted, refused atomic.Int64
}

const claimState = `{ id status _revision _tasks { id _clientEvent } }`

func (r *replay) ask(user, query string, given vars) (gjson.Result, error) {
	body, err := r.users[user].Try(query, given)
	if err == nil && body.Get("errors").Exists() {
		err = fmt.Errorf("%s as %s: %s", query, user, body.Raw)
	}
	return body.Get("data.result"), err
}

func (r *replay) claim(c claim) error {
	state, err := r.ask(c.Originator, `mutation($input: DeclarationStartInput!) { result: declarationStart(input: $input) `+claimState+` }`,
		vars{"input": vars{"caseId": c.CaseID, "amount": json.Number(c.Amount)}})
	for _, step := range c.Steps {
		if err != nil {
			return err
		}
		name := step.ClientEvent + strings.ToUpper(step.Action[:1]) + step.Action[1:]
		mutation := `mutation($id: ID!) { result: declaration` + name + `(id: $id) { _instance ` + claimState + ` } }`
		if step.Input != nil {
			mutation = strings.NewReplacer("$id: ID!", "$id: ID!, $input: Declaration"+step.ClientEvent+"Input", "id: $id", "id: $id, input: $input").Replace(mutation)
		}
		given := vars{"id": state.Get("_tasks.0.id").String(), "input": step.Input}
		if step.Refused {
			err = r.attempt(c, step.User, step.ClientEvent, mutation, given, state)
			continue
		}
		if state, err = r.ask(step.User, mutation, given); err == nil {
			state = state.Get("_instance")
			r.accepted.Add(1)
		}
	}
	if status := state.Get("status").String(); err == nil && status != c.Status {
		return fmt.Errorf("%s ended as %s, not %s", c.CaseID, status, c.Status)
	}
	return err
}

// attempt tries a step that is against the rules: the user has no such task, and trying changes nothing.
func (r *replay) attempt(c claim, user, clientEvent, mutation string, given vars, state gjson.Result) error {
	listed, err := r.ask(user, `query($case: String, $event: String) { result: declarationWorklist(where: {caseId: {eq: $case}, _clientEvent: {eq: $event}}) { totalCount } }`,
		vars{"case": c.CaseID, "event": clientEvent})
	if err != nil {
		return err
	}
	body, err := r.users[user].Try(mutation, given)
	if err != nil {
		return err
	}
	after, err := r.ask("auditor", `query($id: ID!) { result: declaration(id: $id) `+claimState+` }`, vars{"id": state.Get("id").String()})
	if code := graphtest.Code(body); listed.Get("totalCount").Int() != 0 || code == "" || code == "INTERNAL" || after.Raw != state.Raw {
		return fmt.Errorf("%s: %s was not refused: %s; now %s", c.CaseID, mutation, body.Raw, after.Raw)
	}
	r.refused.Add(1)
	return err
}

func TestRealExpenseClaims(t *testing.T) {
	claims, data := readClaims(t), t.TempDir()
	dev := launch(t, "dev", graphtest.Shared(t, "examples/declarations"), "--data", data)
	admin, r := dev.as("dev", "--data", data).Admin(), &replay{users: map[string]*graphtest.Client{}}
	for _, user := range graphtest.Strings(admin.Get(`{ users { id } }`).Get("#.id")) {
		key := admin.Get(`mutation($user: ID!) { keyCreate(user: $user) { token } }`, vars{"user": user})
		r.users[user] = graphtest.NewClient(t, dev.url, key.Get("token").String())
	}
	var replaying errgroup.Group
	replaying.SetLimit(32)
	for _, c := range claims {
		replaying.Go(func() error { return r.claim(c) })
	}
	require.NoError(t, replaying.Wait())

	auditor, byStatus, openTasks := r.users["auditor"], vars{}, map[string]int{}
	for _, row := range auditor.Get(`{ declarationReport(groupBy: [status]) { key { status } count sum { amount } } }`).Array() {
		byStatus[row.Get("key.status").String()] = vars{"count": row.Get("count").Int(), "amount": row.Get("sum.amount").String()}
	}
	for _, user := range r.users {
		tasks := all(user, "declarationWorklist", "_clientEvent", "_clientEvent")
		require.Equal(t, tasks, all(user, "worklist", "_clientEvent", "_clientEvent"))
		for _, clientEvent := range tasks {
			openTasks[clientEvent]++
		}
	}
	got, err := json.Marshal(vars{
		"instances": auditor.Get(`{ declarationList { totalCount } }`).Get("totalCount").Int(), "byStatus": byStatus, "openTasks": openTasks,
		"rejections":      auditor.Get(`{ declarationReport { sum { rejections } } }`).Get("0.sum.rejections").Int(),
		"actionsAccepted": r.accepted.Load(), "actionsRefused": r.refused.Load(),
	})
	require.NoError(t, err)
	want, err := os.ReadFile(graphtest.Shared(t, "data/declarations/expected.json"))
	require.NoError(t, err)
	require.JSONEq(t, string(want), string(got))
	checkViews(t, privatepg.Running(data), string(want))
}

// checkViews reads the totals with psql, as a role with only the manual's grant.
func checkViews(t *testing.T, database, want string) {
	if _, err := exec.LookPath("psql"); err != nil {
		t.Skip("psql is not installed")
	}
	psql := func(role, sql string) (string, error) {
		out, err := exec.Command("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-d", database+"&user="+role, "-c", sql).CombinedOutput()
		return strings.TrimSpace(string(out)), err
	}
	ask := func(role, sql string) string {
		out, err := psql(role, sql)
		require.NoError(t, err, out)
		return out
	}
	ask("postgres", "create role analyst login")
	refusal, _ := psql("analyst", "select from reporting.declaration")
	require.Contains(t, refusal, "permission denied")
	ask("postgres", strings.ReplaceAll(blocks(t, "docs/api/reporting.md", "sql")[0], "role routeslip", "role postgres"))

	// A refused action leaves no trace.
	require.JSONEq(t, want, ask("analyst", `select json_build_object('actionsRefused', `+gjson.Get(want, "actionsRefused").Raw+`,
		'instances', count(*), 'rejections', sum(rejections),
		'actionsAccepted', (select count(*) from reporting.tasks where _status = 'COMPLETED'),
		'byStatus', (select json_object_agg(status, json_build_object('count', count, 'amount', sum::text))
			from (select status, count(*), sum(amount) from reporting.declaration group by 1) s),
		'openTasks', (select json_object_agg(_client_event, count) from (select _client_event, count(*) from reporting.worklist group by 1) w))
		from reporting.declaration`))
	require.Equal(t, gjson.Get(want, "actionsAccepted").Raw, ask("analyst", "select count(data->>'action') from reporting.events"))

	require.Equal(t, "reporting.declaration\nreporting.events\nreporting.tasks\nreporting.worklist", ask("analyst", `select relnamespace::regnamespace || '.' || relname from pg_class
		where relnamespace in ('routeslip'::regnamespace, 'reporting'::regnamespace) and has_any_column_privilege(oid, 'select') order by 1`))
	for _, sql := range []string{"select from routeslip.instance", "select from routeslip.api_key", "select routeslip.lock_log(0)"} {
		refusal, _ := psql("analyst", sql)
		require.Contains(t, refusal, "permission denied for schema routeslip")
	}
}
