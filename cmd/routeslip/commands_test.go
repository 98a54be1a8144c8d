package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

const errand = `process: Errand
data:
  what: String
activities:
  Doing: { destinations: ["${originator.id}"], events: [{ client: Do, actions: [done] }] }
`

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
}

func TestDevRunsTheExamplesAndKeepsItsData(t *testing.T) {
	data := filepath.Join(t.TempDir(), strings.Repeat("a long folder name ", 8))
	for range 2 {
		dev := launch(t, "dev", "--data", data)
		ready, err := http.Get(dev.url + "/readyz")
		require.NoError(t, err)
		require.NoError(t, ready.Body.Close())
		require.Equal(t, http.StatusOK, ready.StatusCode)
		http.DefaultClient.CloseIdleConnections()

		pasted, err := exec.Command("sh", "-c", dev.await(`curl .*`)).Output()
		require.NoError(t, err)
		require.Equal(t, []string{"14300.50", "1250.00", "89.90"}, graphtest.Strings(gjson.GetBytes(pasted, "data.orderApprovalWorklist.nodes.#.amount")))
		dev.end(os.Interrupt)
	}
	// With dev stopped, token starts the database by itself.
	token := strings.TrimSpace(run(t, "token", "Newcomer", "--admin", "--data", data))
	client := graphtest.NewClient(t, launch(t, "dev", "--data", data).url, token)
	states := map[string]int{}
	for _, state := range graphtest.Strings(client.Get(`{ instances { nodes { _state } } }`).Get("nodes.#._state")) {
		states[state]++
	}
	require.Equal(t, map[string]int{"ACTIVE": 7, "COMPLETED": 7, "ERROR": 1}, states)

	// The failed sample is mended as the manual says.
	client.Admin().Get(`mutation { userSet(id: "dave", input: { manager: "carol" }) { id } }`)
	failed := client.Get(`{ instances(where: { _state: { eq: ERROR } }) { nodes { id } } }`).Get("nodes.0.id").String()
	require.Equal(t, "ACTIVE", client.Get(`mutation ($id: ID!) { instanceRetry(id: $id) { _state } }`, vars{"id": failed}).Get("_state").String())
}

func TestDevFollowsItsFolder(t *testing.T) {
	dir := t.TempDir()
	data := filepath.Join(dir, "data")
	write(t, dir, "errand.yaml", errand)
	dev := launch(t, "dev", dir, "--data", data)
	kim := dev.as("kim", "--data", data)
	kim.Get(`mutation { errandStart(input: {what: "milk"}) { id } }`)

	write(t, dir, "errand.yaml", strings.Replace(errand, "String", "Strnig", 1))
	dev.await(`errand.yaml:3:9: unknown type "Strnig"`)
	write(t, dir, "errand.yaml", strings.Replace(errand, "what: String", "what: String\n  urgent: Boolean", 1))
	dev.await(`process Errand: version 2`)
	require.JSONEq(t, `[{"what": "milk", "urgent": null}]`, kim.Get(`{ errandWorklist { nodes { what urgent } } }`).Get("nodes").Raw)
	write(t, dir, "people/all.yml", `directory: { users: { kim: { name: Kim K } } }`)
	dev.await(`user kim: changed`)
}

func TestDeployCheckAndSchema(t *testing.T) {
	database, dir := graphtest.Database(t), filepath.Join(t.TempDir(), "errands")
	node := launch(t, "serve", "--database-url", database)
	t.Setenv("ROUTESLIP_DATABASE_URL", database)
	root, kim := node.as("root", "--admin"), node.as("kim")
	write(t, dir, "errand.yaml", errand)
	write(t, dir, "people.json", `{"directory": {"users": {"kim": {"groups": ["a"]}}}}`)
	require.Contains(t, run(t, "check", dir), "No faults")
	require.Contains(t, run(t, "schema", dir), "errandDoDone(id: ID!, comment: String, revision: Int, idempotencyKey: String): ErrandDo!")

	deploy := []string{"deploy", dir, "--url", node.url, "--token", root.Token}
	require.Contains(t, run(t, append(deploy, "--dry-run")...), "+ Query.errand(id: ID!): Errand\n")
	require.Empty(t, kim.Get(`{ processes { name } }`).Array())
	require.Contains(t, run(t, deploy...), "process Errand: version 1\nuser kim: changed\n")
	require.Equal(t, "Nothing changed.\n", run(t, deploy...))
	kim.Get(`mutation { errandStart(input: {}) { id } }`)

	fails := func(want string, args ...string) {
		t.Helper()
		stdout, stderr, err := try(args...)
		require.Error(t, err)
		require.Empty(t, stdout)
		require.Contains(t, stderr, want)
	}
	fails("only administrators", "deploy", dir, "--url", node.url, "--token", kim.Token)
	fails("no such file", "check", dir+"/missing")
	write(t, dir, "errand.yaml", strings.Replace(errand, "String", "Int", 1))
	fails(filepath.Join(dir, "errand.yaml")+":3:3: what cannot change its type to Int", deploy...)
	write(t, dir, "errand.yaml", errand+"colour: red\n")
	for _, command := range [][]string{{"check", dir}, {"schema", dir}, deploy} {
		fails(`errand.yaml:6:1: unknown process key "colour"`, command...)
	}
}

func TestTheSharedOrdersExampleRunsUnchanged(t *testing.T) {
	data := t.TempDir()
	dev := launch(t, "dev", graphtest.Shared(t, "examples/orders"), "--data", data)
	task := dev.as("alice", "--data", data).Get(`mutation { orderApprovalStart(input: {orderId: 1, amount: 10}) { _tasks { id } } }`).Get("_tasks.0.id").String()
	require.Equal(t, "approved", dev.as("bob", "--data", data).Get(`mutation($id: ID!) { orderApprovalReviewApprove(id: $id) { status } }`, vars{"id": task}).Get("status").String())
}
