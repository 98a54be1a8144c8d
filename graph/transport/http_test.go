package transport

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/engine/budget"
)

func (n *node) answer(method, query, accept string) (status int, header http.Header, text string) {
	response := n.send(method, query, accept)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	require.NoError(n.t, err)
	return response.StatusCode, response.Header, string(body)
}

func TestAClientThatStopsSendingIsDropped(t *testing.T) {
	const post = "POST / HTTP/1.1\r\nHost: node\r\nContent-Type: application/json\r\nContent-Length: 100\r\n"
	for sent, wait := range map[string]time.Duration{
		post:           HeaderTimeout,
		post + "\r\n{": ReadTimeout,
		post + "Authorization: Bearer key\r\n\r\n{": ReadTimeout,
		"GET / HTTP/1.1\r\nHost: node\r\n\r\n":      IdleTimeout,
	} {
		synctest.Test(t, func(t *testing.T) {
			conn, began := start(t).dial(), time.Now()
			_, err := io.WriteString(conn, sent)
			require.NoError(t, err)
			_, _ = io.ReadAll(conn)
			require.Equal(t, wait, time.Since(began).Truncate(time.Second), sent)
		})
	}
	synctest.Test(t, func(t *testing.T) {
		socket, began := start(t).signedIn(), time.Now()
		w, err := socket.Writer(t.Context(), websocket.MessageText)
		require.NoError(t, err)
		_, err = w.Write(make([]byte, 10_000))
		for err == nil {
			_, _, err = socket.Read(t.Context())
		}
		require.Equal(t, ReadTimeout, time.Since(began))
	})
}

func TestAClientThatStopsReadingIsDroppedAndASlowOneIsNot(t *testing.T) {
	post := func(accept string) func(*node) io.Reader {
		return func(n *node) io.Reader { return n.send("POST", "large", accept).Body } //nolint:bodyclose // its connection is closed
	}
	for name, ask := range map[string]func(*node) io.Reader{
		"HTTP": post(plainJSON), "SSE": post(eventStream),
		"socket": func(n *node) io.Reader {
			socket := n.signedIn()
			socket.say(subscribe("1", "large"))
			_, r, err := socket.Reader(n.t.Context())
			require.NoError(n.t, err)
			return r
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			n := start(t)
			stalled := ask(n)
			time.Sleep(WriteTimeout + time.Second)
			_, err := io.ReadAll(stalled)
			require.Error(t, err, name)
			require.Zero(t, n.Budget.Stats().Requests, name)
		})
	}
	synctest.Test(t, func(t *testing.T) {
		slow := post(plainJSON)(start(t))
		for range 2 {
			time.Sleep(WriteTimeout - time.Second)
			_, err := io.CopyN(io.Discard, slow, PieceBytes*11/10)
			require.NoError(t, err)
		}
		_, err := io.Copy(io.Discard, slow)
		require.NoError(t, err)
	})
}

func TestWhatRunsLongOutlastsTheTimeouts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := start(t)
		time.AfterFunc(time.Hour, func() { close(n.finish); n.Streams.Stop() })
		began := time.Now()
		go func() {
			_, _, text := n.answer("POST", "slow", plainJSON)
			assert.JSONEq(t, `{"data":{}}`, text)
		}()
		_, _, text := n.answer("GET", "feed", eventStream)
		require.NotContains(t, text, "complete", "its client is to come back")
		require.Equal(t, time.Hour+lingering, time.Since(began))
	})
}

func TestAMutationOnAnEventStreamFinishesWhenTheNodeStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := start(t)
		time.AfterFunc(time.Second, func() { n.Streams.Stop() })
		time.AfterFunc(2*time.Second, func() { close(n.finish) })
		_, _, text := n.answer("POST", "slow", eventStream)
		require.Regexp(t, `^retry: \d+\n\nevent: next\ndata: {"data":{ }}\n\nevent: complete\ndata:\n\n$`, text)
	})
}

func TestWhatMaySucceedLaterIsPutOffOnEveryTransport(t *testing.T) {
	for code, fill := range map[string]func(*node) (status int, recoverNode func()){
		"UNAVAILABLE": func(n *node) (int, func()) {
			hog := n.Budget.Open(n.t.Context())
			require.NoError(n.t, budget.Take(hog, budgetBytes/2))
			for n.Budget.Open(n.t.Context()).Admit() == nil {
				continue
			}
			return http.StatusServiceUnavailable, hog.Release
		},
		"LIMIT_EXCEEDED": func(n *node) (int, func()) {
			n.Limiter = NewLimiter(1)
			require.NoError(n.t, n.Limiter.admit("ann", time.Now()))
			return http.StatusTooManyRequests, func() { time.Sleep(time.Second) }
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			n := start(t)
			refusal, recoverNode := fill(n)
			socket := n.signedIn()
			socket.say(subscribe("1", "small"))
			require.Equal(t, code, socket.hear().Get("payload.0.extensions.code").String())
			// The last is an EventSource, which comes back only after a 200.
			for _, c := range []struct {
				method, accept string
				status         int
			}{{"POST", plainJSON, refusal}, {"POST", eventStream, refusal}, {"GET", eventStream, http.StatusOK}} {
				status, header, text := n.answer(c.method, "small", c.accept)
				require.Equal(t, c.status, status, c)
				require.Equal(t, "1", header.Get("Retry-After"), c)
				require.Contains(t, text, fmt.Sprintf(`"code":%q`, code), c)
				require.NotContains(t, text, "complete", c)
			}
			recoverNode()
			socket.say(subscribe("1", "small"))
			require.Equal(t, "next", socket.hear().Get("type").String())
		})
	}
}

// Many clients read nothing until they have sent all.
func TestABodyThatIsTooLargeIsRefusedAtOnceAndStillTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		conn := start(t).dial()
		_, err := fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: node\r\nAuthorization: Bearer key\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n", MaxBodyBytes+1)
		require.NoError(t, err)
		answer := make([]byte, 1000)
		_, err = conn.Read(answer)
		require.NoError(t, err)
		require.Regexp(t, `(?s)^HTTP/1.1 413 .*LIMIT_EXCEEDED`, string(answer))
		_, err = io.WriteString(conn, strings.Repeat(" ", MaxBodyBytes+1))
		require.NoError(t, err)
	})
}
