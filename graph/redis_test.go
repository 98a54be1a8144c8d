package graph_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store/redislink/redistest"
)

func TestRedisWakesANodeThatNeverPolls(t *testing.T) {
	redis := redistest.New(t)
	options := graph.Options{RedisURL: redis.URL, PollInterval: time.Hour}
	database := orders(t).Database
	writer, reader := graphtest.Open(t, database, options), graphtest.Open(t, database, options)
	alice, stream := writer.As("alice"), writer.As("root").At(reader.URL).Subscribe(startedOnly)
	for range 2 { // the nodes start without Redis, and lose it again
		missed := startOrder(alice, vars{"amount": 1})
		redis.Start()
		require.Equal(t, missed.id, stream.Next().Get("instance.id").Str)
		for range 5 {
			require.Equal(t, startOrder(alice, vars{"amount": 1}).id, stream.Next().Get("instance.id").Str)
		}
		redis.Stop()
	}
	redis.Start()
	admin := writer.As("root").Admin()
	admin.Get(`mutation($id: ID!) { keyRevoke(id: $id) { id } }`, vars{"id": admin.Get(`{ keys(user: "root") { id } }`).Get("@reverse.0.id").String()})
	require.Equal(t, "UNAUTHENTICATED", stream.Message().Get("payload.0.extensions.code").Str)
}

func hashOf(query string) vars {
	return vars{"persistedQuery": vars{"version": 1, "sha256Hash": fmt.Sprintf("%x", sha256.Sum256([]byte(query)))}}
}

func bodyOf(t *testing.T, response *http.Response) gjson.Result {
	t.Helper()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return gjson.ParseBytes(text)
}

func postPersisted(t *testing.T, c *client, query string, extensions vars) gjson.Result {
	t.Helper()
	body, err := json.Marshal(vars{"query": query, "extensions": extensions})
	require.NoError(t, err)
	response, err := c.Post(body, "application/json")
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	return bodyOf(t, response)
}

const (
	whoAmI          = `{ me { id } }`
	queryIsNotKnown = `{"errors": [{"message": "PersistedQueryNotFound", "extensions": {"code": "PERSISTED_QUERY_NOT_FOUND"}}]}`
)

func TestPersistedQueriesOnEachTransport(t *testing.T) {
	node := orders(t)
	alice, bob := node.As("alice"), node.As("bob")
	for _, bad := range []vars{hashOf(whoAmI), {"persistedQuery": vars{"version": 2}}, {"persistedQuery": "text"}} {
		require.Equal(t, "BAD_USER_INPUT", graphtest.Code(postPersisted(t, alice, `{ __typename }`, bad)))
	}
	equalJSON(t, queryIsNotKnown, postPersisted(t, alice, "", hashOf(whoAmI)))
	require.Equal(t, "alice", postPersisted(t, alice, whoAmI, hashOf(whoAmI)).Get("data.me.id").Str)
	require.Equal(t, "bob", postPersisted(t, bob, "", hashOf(whoAmI)).Get("data.me.id").Str)

	extensions, err := json.Marshal(hashOf(whoAmI))
	require.NoError(t, err)
	request, err := http.NewRequest(http.MethodGet, node.URL+"/graphql?extensions="+url.QueryEscape(string(extensions)), nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+bob.Token)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer func() { _ = response.Body.Close() }()
	require.Equal(t, "bob", bodyOf(t, response).Get("data.me.id").Str)

	socket := bob.Subscribe(changes)
	socket.Send(vars{"type": "subscribe", "id": "a", "payload": vars{"extensions": hashOf("other")}})
	require.Equal(t, "PERSISTED_QUERY_NOT_FOUND", socket.Message().Get("payload.0.extensions.code").Str)
	socket.Send(vars{"type": "subscribe", "id": "b", "payload": vars{"extensions": hashOf(whoAmI)}})
	require.Equal(t, "bob", socket.Next().Get("id").Str)

	large := whoAmI + strings.Repeat(" ", 64<<10)
	require.Equal(t, "bob", postPersisted(t, bob, large, hashOf(large)).Get("data.me.id").Str)
	equalJSON(t, queryIsNotKnown, postPersisted(t, bob, "", hashOf(large)))
}

func TestPersistedQueriesAreSharedThroughRedis(t *testing.T) {
	redis := redistest.New(t).Start()
	options := graph.Options{RedisURL: redis.URL}
	node := graphtest.Open(t, graphtest.Database(t), options)
	here := node.As("ann")
	there, stranger := here.At(graphtest.Open(t, node.Database, options).URL), graphtest.Open(t, graphtest.Database(t), options).As("ann")
	postPersisted(t, here, whoAmI, hashOf(whoAmI))
	require.Equal(t, "ann", postPersisted(t, there, "", hashOf(whoAmI)).Get("data.me.id").Str)
	equalJSON(t, queryIsNotKnown, postPersisted(t, stranger, "", hashOf(whoAmI)))

	redis.Stop()
	const other = `{ me { name } }`
	postPersisted(t, here, other, hashOf(other))
	require.Equal(t, "ann", postPersisted(t, here, "", hashOf(other)).Get("data.me.name").Str)
	equalJSON(t, queryIsNotKnown, postPersisted(t, there, "", hashOf(other)))
}

func TestAUserPastTheRateLimitIsRefusedAlone(t *testing.T) {
	node := graphtest.Open(t, graphtest.Database(t), graph.Options{RateLimit: 1})
	ann := node.As("ann")
	for _, path := range []string{"/graphql", "/admin/graphql", "/export"} {
		c := ann.At(node.URL)
		c.Path = path
		require.Eventually(t, func() bool {
			response, err := c.Post([]byte(`{"query": "{ __typename }"}`), "application/json")
			require.NoError(t, err)
			defer func() { _ = response.Body.Close() }()
			return graphtest.Code(bodyOf(t, response)) == "LIMIT_EXCEEDED" && response.StatusCode == http.StatusTooManyRequests && response.Header.Get("Retry-After") == "1"
		}, time.Minute, time.Millisecond, path)
	}
	socket := ann.Subscribe(changes)
	for range 50 {
		socket.Subscribe(changes)
	}
	require.Contains(t, socket.Message().Get("payload.0.message").Str, "too many requests")
	require.Equal(t, "bob", node.As("bob").Get(whoAmI).Get("id").Str)
}
