package graph_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestReferenceClients(t *testing.T) {
	if _, err := os.Stat(graphtest.Root("node_modules/graphql-http")); err != nil && os.Getenv("CI") == "" {
		t.Skip("run npm ci to test with the reference clients")
	}
	node := orders(t)
	require.NoError(t, node.DeployAs("types", strings.ReplaceAll(allTypes, "indexed: X", "indexed: true"), example(t, "leave/leave-request.yaml")))
	script := exec.CommandContext(t.Context(), "node", "--test", "testdata/clients.test.js")
	script.Env = append(os.Environ(), "BASE="+node.URL, "TOKEN="+node.As("root").Token)
	out, err := script.CombinedOutput()
	require.NoError(t, err, string(out))
}

func TestSelections(t *testing.T) {
	node := orders(t)
	alice := node.As("alice")
	startOrder(alice, vars{"amount": 1})
	const query = `
		query Other { me { id } }
		query Wanted($full: Boolean = true, $size: Int = 1) {
			kind: __typename
			list: instances(first: $size) { nodes { ...state ... on OrderApproval @include(if: $full) { cost: amount _originator { id } } _originator { name } } }
			list: instances(first: $size) { totalCount @skip(if: $full) }
		}
		fragment state on Instance { _state ... on Node { __typename } }`
	run := func(given vars) string {
		body, err := json.Marshal(vars{"query": query, "operationName": "Wanted", "variables": given})
		require.NoError(t, err)
		response, err := alice.Post(body, "application/json")
		require.NoError(t, err)
		defer func() { _ = response.Body.Close() }()
		text, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return gjson.GetBytes(text, "data").Raw
	}
	// Keys come in the order of the query.
	require.Equal(t, `{"kind":"Query","list":{"nodes":[{"_state":"ACTIVE","__typename":"OrderApproval","cost":"1","_originator":{"id":"alice","name":"Alice Example"}}]}}`, run(nil))
	require.Equal(t, `{"kind":"Query","list":{"nodes":[],"totalCount":1}}`, run(vars{"full": false, "size": 0}))
	alice.Refused("GRAPHQL_VALIDATION_FAILED", query)
	alice.Refused("GRAPHQL_PARSE_FAILED", `{ me { id }`)
}

func TestAnErrorNullsOnlyWhatItMust(t *testing.T) {
	node := orders(t)
	alice := node.As("alice")
	o := startOrder(alice, vars{"amount": 1})
	body := alice.Do(`query($id: ID!) { me { id } instance(id: $id) { _tasks { _instance { past: _history(after: "?") { totalCount } } } } }`, vars{"id": o.id})
	equalJSON(t, `{"me": {"id": "alice"}, "instance": null}`, body.Get("data"))
	equalJSON(t, `[["instance", "_tasks", 0, "_instance", "past"]]`, body.Get("errors.#.path"))

	// Mutations after a failed one do not run, since their results could not be given.
	alice.Refused("NOT_FOUND", `mutation { taskOpen(id: "x") { id } orderApprovalStart(input: {orderId: 2, amount: 1}) { id } }`)
	require.EqualValues(t, 1, alice.Get(`{ instances { totalCount } }`).Get("totalCount").Int())
	cursor := alice.Get(`{ orderApprovalList { pageInfo { endCursor } } }`).Get("pageInfo.endCursor").String()
	alice.Refused("BAD_USER_INPUT", `query($c: String) { orderApprovalList(after: $c, orderBy: {amount: ASC}) { nodes { id } } }`, vars{"c": cursor})
	alice.Refused("BAD_USER_INPUT", `{ orderApprovalList(orderBy: {amount: ASC, region: DESC}) { nodes { id } } }`)
}

func TestMalformedAndCostlyRequests(t *testing.T) {
	node := orders(t)
	alice := node.As("alice")
	alice.Refused("LIMIT_EXCEEDED", `query($n: Int) { instances(first: $n) { nodes { _history(first: $n) { nodes { kind } } } } }`, vars{"n": 1000})
	var unknown strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&unknown, "x%d ", i)
	}
	require.Len(t, node.As("root").Admin().Do("{"+unknown.String()+"}").Get("errors").Array(), 100)
	node.As("root").Admin().Refused("GRAPHQL_VALIDATION_FAILED", `{ ... @defer { users { id } } }`)
	require.Len(t, alice.Do("{"+unknown.String()+"}").Get("errors").Array(), 100)
	alice.Get(`{ worklist(first: 1000) { nodes { _instance { _history { nodes { kind at actor { name } } } } } } }`)

	for _, body := range []string{`{"query": "{ me { id } }"} trailing`, "{\"query\": \"{ node(id: \\\"\xff\\\") { id } }\"}"} {
		response, err := alice.Post([]byte(body), "application/json")
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		require.Equal(t, 400, response.StatusCode)
	}
}
