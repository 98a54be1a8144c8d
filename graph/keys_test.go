package graph_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestKeys(t *testing.T) {
	node := orders(t)
	other, admin := graphtest.Join(t, node.Database), node.As("root").Admin()
	graphtest.NewClient(t, node.URL, "rsk_guess").Refused("UNAUTHENTICATED", `{ __typename }`)
	node.As("bob").Admin().Refused("FORBIDDEN", `{ users { id } }`)
	admin.Refused("BAD_USER_INPUT", `mutation { keyCreate(user: "nobody") { token } }`)

	admin.Get(`mutation { userSet(id: "Newcomer", input: {groups: ["Staff"]}) { id } }`)
	created := admin.Get(`mutation { keyCreate(user: "NEWCOMER", label: "laptop") { token key { id } } }`)
	newcomer := graphtest.NewClient(t, node.URL, created.Get("token").String())
	equalJSON(t, `{"id": "newcomer", "groups": ["staff"]}`, newcomer.At(other.URL).Get(`{ me { id groups } }`))
	var stored bool
	require.NoError(t, graphtest.Connect(t, node.Database).QueryRow(t.Context(),
		`select bool_or(strpos(k::text, $1) > 0 or strpos(encode(hash, 'escape'), $1) > 0) from routeslip.api_key k`, newcomer.Token).Scan(&stored))
	require.False(t, stored)

	newcomer.Get(`{ me { id } }`)
	admin.Get(`mutation($id: ID!) { keyRevoke(id: $id) { id } }`, vars{"id": created.Get("key.id").String()})
	newcomer.Refused("UNAUTHENTICATED", `{ me { id } }`)
	// Even a node that has not heard yet accepts no write.
	newcomer.At(other.URL).Refused("UNAUTHENTICATED", `mutation { orderApprovalStart(input: {orderId: 1, amount: 1}) { id } }`)
	require.NotEmpty(t, admin.Get(`{ keys(user: "newcomer") { revokedAt } }`).Get("0.revokedAt").String())
}

const createKey = `mutation($user: ID!, $scopes: [Scope!], $until: DateTime) {
	keyCreate(user: $user, scopes: $scopes, expiresAt: $until) { token key { id scopes expiresAt } } }`

// keyFrom returns a client of /graphql with a key that the administrator makes, and that key's id.
func keyFrom(t *testing.T, admin *client, given vars) (_ *client, id string) {
	t.Helper()
	made := admin.Get(createKey, given)
	return graphtest.NewClient(t, admin.Base, made.Get("token").String()), made.Get("key.id").String()
}

func signedInWith(t *testing.T, key *client) *graphtest.Browser {
	t.Helper()
	browser := graphtest.NewBrowser(t, key.Base)
	require.True(t, browser.Submit("/auth/key", vars{"key": key.Token}).Get("user.id").Exists())
	return browser
}

func TestAKeyMakesNoWiderKey(t *testing.T) {
	node := orders(t)
	root, end := node.As("root").Admin(), time.Now().Add(48*time.Hour).UTC().Truncate(time.Second)
	maker, _ := keyFrom(t, root, vars{"user": "root", "scopes": []string{"ADMIN", "READ", "AUDIT"}, "until": end})
	browser := signedInWith(t, maker)
	for _, wider := range []vars{{"user": "root", "scopes": []string{"WRITE"}}, {"user": "bob", "until": end.Add(time.Second)}} {
		maker.Admin().Refused("FORBIDDEN", createKey, wider)
		require.Equal(t, "FORBIDDEN", graphtest.Code(browser.Submit("/admin/graphql", vars{"query": createKey, "variables": wider}).Result))
	}
	heir := maker.Admin().Get(createKey, vars{"user": "bob", "scopes": nil, "until": nil}).Get("key")
	equalJSON(t, `["READ", "ADMIN"]`, heir.Get("scopes"))
	require.True(t, end.Equal(heir.Get("expiresAt").Time()))

	for _, bad := range []vars{{"scopes": []string{}}, {"until": "2001-01-01T00:00:00Z"}, {"until": ""}, {"until": "soon"}} {
		bad["user"] = "bob"
		root.Refused("BAD_USER_INPUT", createKey, bad)
	}
	require.Len(t, root.Get(`{ keys(user: "bob") { id } }`).Array(), 1)
}

func TestAnOperationBeyondItsScopeDoesNotBegin(t *testing.T) {
	node := orders(t)
	root := node.As("root").Admin()
	deployer, _ := keyFrom(t, root, vars{"user": "root", "scopes": []string{"DEPLOY"}})
	const deploy = `deploy(project: "p", files: [{name: "p.yaml", content: "settings: { a: 1 }"}]) { changes }`
	deployer.Admin().Refused("FORBIDDEN", `mutation { `+deploy+` ... on Mutation { ...more } }
		fragment more on Mutation { deployments: userSet(id: "bob", input: {admin: true}) { id } }`)
	require.Empty(t, root.Get(`{ settings { name } }`).Array())

	reader, _ := keyFrom(t, root, vars{"user": "root", "scopes": []string{"READ"}})
	refusal := reader.Subscribe(`mutation { orderApprovalStart(input: {orderId: 1, amount: 1}) { id } }`).Message()
	require.Equal(t, "FORBIDDEN", refusal.Get("payload.0.extensions.code").String())
	require.Zero(t, reader.Get(`{ instances { totalCount } }`).Get("totalCount").Int())
	require.Equal(t, "false", signedInWith(t, reader).Visit("/auth/session").Get("user.admin").Raw)
}

func TestAKeyEndsAtItsExpiryWithAllThatItOpened(t *testing.T) {
	node := orders(t)
	key, _ := keyFrom(t, node.As("root").Admin(), vars{"user": "bob", "until": time.Now().Add(5 * time.Second)})
	browser, socket := signedInWith(t, key), key.Subscribe(`subscription { events { kind } }`)
	_, err := socket.Read()
	require.ErrorContains(t, err, "4403")
	require.Contains(t, key.Refused("UNAUTHENTICATED", `{ me { id } }`).Get("message").String(), "expired at")
	require.Equal(t, "UNAUTHENTICATED", browser.Me())
	require.Equal(t, "UNAUTHENTICATED", graphtest.Code(browser.Submit("/auth/key", vars{"key": key.Token}).Result))
}

func TestAFormerAdministratorChangesNothingOnANodeThatHasNotHeard(t *testing.T) {
	node := orders(t)
	root, deaf := node.As("root").Admin(), graphtest.Open(t, node.Database, graph.Options{PollInterval: time.Hour})
	for _, mutation := range []string{
		`keyCreate(user: "bob") { token }`, `userSet(id: "bob", input: {admin: true}) { id }`, `staffLoad(people: [{id: "kim"}]) { added }`,
		`identityLink(issuer: "i", subject: "s", user: "root")`, `deploy(project: "p", files: [{name: "p.yaml", content: "settings: { a: 1 }"}]) { changes }`,
	} {
		key, id := keyFrom(t, root, vars{"user": "root"})
		stale := key.Admin().At(deaf.URL)
		stale.Get(`{ __typename }`)
		root.Get(`mutation($id: ID!) { keyRevoke(id: $id) { id } }`, vars{"id": id})
		stale.Refused("UNAUTHENTICATED", "mutation { "+mutation+" }")
	}
	root.Refused("FORBIDDEN", `mutation { userSet(id: "root", input: {admin: false}) { id } again: userSet(id: "root", input: {admin: true}) { id } }`)
}
