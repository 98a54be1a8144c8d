package graph_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/routeslip/routeslip/graph/graphtest"
	"github.com/routeslip/routeslip/store"
)

// calling is a process that makes one request.
func calling(request string) string {
	return `
process: Call
data: { url: String, note: { type: String, input: true }, code: String, big: { type: Long, default: 9007199254740993 } }
activities:
  Calling:
    events:
      - http: ` + request
}

func receiver(t *testing.T, handle http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func failureOf(c *client, id string) string {
	return await(c, id, "INSTANCE_FAILED").Get("data.message").String()
}

func TestAReceiverCallsBackOnTheSameInstance(t *testing.T) {
	node := graphtest.Start(t, office)
	root := node.As("root")
	url := receiver(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.Contains(t, string(body), "9007199254740993")
		answer, err := root.Try(on("callUpdate", gjson.GetBytes(body, "id").String(), `input: {note: "Seen"}`))
		assert.NoError(t, err)
		assert.Empty(t, graphtest.Code(answer))
		_, _ = io.WriteString(w, `{"booking": {"code": "B7"}}`)
	})
	require.NoError(t, node.TryDeploy(office, calling(`{ url: "`+url+`", body: { id: "${instance.id}", big: "${data.big}" }, into: { code: booking.code } }`)))
	id := begin(root, "Call", nil)
	await(root, id, "INSTANCE_COMPLETED")
	equalJSON(t, `{"note": "Seen", "code": "B7"}`, look(root, id, "Call", "note code"))
}

func TestARequestIsRetriedUnderOneKeyUnlessItIsRefused(t *testing.T) {
	keys, statuses := make(chan string, 10), make(chan int, 10)
	url := receiver(t, func(w http.ResponseWriter, r *http.Request) {
		keys <- r.Header.Get("Idempotency-Key")
		w.WriteHeader(<-statuses)
	})
	t.Cleanup(func() { close(statuses) })
	root := graphtest.Start(t, office, calling(`{ url: "`+url+`", retry: 1 }`)).As("root")

	statuses <- http.StatusServiceUnavailable
	id := begin(root, "Call", nil)
	key := receive(t, keys)
	require.Equal(t, key, receive(t, keys))
	equalJSON(t, `{"_state": "ACTIVE", "_waits": [{"name": "http", "serialNumber": "`+key+`"}]}`, look(root, id, "Instance", "_state _waits { name serialNumber }"))
	statuses <- http.StatusTooManyRequests
	require.Equal(t, "after 2 attempts: the server answered 429 Too Many Requests", failureOf(root, id))

	statuses <- http.StatusOK
	root.Get(on("instanceRetry", id, ""))
	await(root, id, "INSTANCE_COMPLETED")
	receive(t, keys)

	statuses <- http.StatusUnprocessableEntity
	require.Equal(t, "the server answered 422 Unprocessable Entity", failureOf(root, begin(root, "Call", nil)))
	require.NotEqual(t, key, receive(t, keys))
	require.Empty(t, keys)
}

func TestARequestReachesOnlyAllowedHosts(t *testing.T) {
	var strays atomic.Int64
	unlisted := receiver(t, func(http.ResponseWriter, *http.Request) { strays.Add(1) })
	listed := receiver(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, unlisted, http.StatusFound)
		}
	})
	node := graphtest.JoinWith(t, graphtest.Database(t), store.Outside{Hosts: []string{strings.TrimPrefix(listed, "http://")}})
	require.NoError(t, node.TryDeploy(office, calling(`{ url: "${data.url}" }`)))
	alice := node.As("alice")
	await(alice, begin(alice, "Call", vars{"url": listed}), "INSTANCE_COMPLETED")
	for _, url := range []string{unlisted, listed + "/moved"} {
		require.Contains(t, failureOf(alice, begin(alice, "Call", vars{"url": url})), "not among the allowed hosts")
	}
	require.Zero(t, strays.Load())
}

func TestASecretIsSentAndNeverKept(t *testing.T) {
	const secret = "made-up-for-this-test"
	t.Setenv("ROUTESLIP_SECRET_X", secret)
	var calls atomic.Int64
	url := receiver(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer "+secret, r.Header.Get("Authorization"))
		if calls.Add(1) == 1 { // so that a job records a failure
			w.WriteHeader(http.StatusBadGateway)
		} else if r.URL.Query().Get("note") == "refuse" {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = fmt.Fprint(w, "You sent ", r.URL.Query().Get("key"))
	})
	node := graphtest.Start(t, office, calling(`{ url: "`+url+`/?key=${secrets.x}&note=${data.note}", headers: { Authorization: "Bearer ${secrets.x}" }, into: code }
      - script: if (data.note == "keep") data.note = secrets.x; else throw new Error("bad key " + secrets.x)
        edit: [note]`))
	root := node.As("root")
	id := begin(root, "Call", vars{"note": "throw"})
	require.Contains(t, failureOf(root, id), "bad key [secret]")
	equalJSON(t, `{"code": "You sent [secret]"}`, look(root, id, "Call", "code"))
	require.Equal(t, "note cannot hold a secret", failureOf(root, begin(root, "Call", vars{"note": "keep"})))
	require.Equal(t, "the server answered 403 Forbidden", failureOf(root, begin(root, "Call", vars{"note": "refuse"})))

	for _, table := range []string{"river_job", "event", "instance"} {
		var rows string
		require.NoError(t, graphtest.Connect(t, node.Database).QueryRow(t.Context(), "select json_agg(r)::text from routeslip."+table+" r").Scan(&rows))
		require.NotContains(t, rows, secret)
	}
}
