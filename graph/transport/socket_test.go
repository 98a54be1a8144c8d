package transport

import (
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
)

func TestASocketClosesWithTheProtocolsCodes(t *testing.T) {
	for _, c := range []struct {
		signedIn bool
		message  string
		code     websocket.StatusCode
	}{
		{false, subscribe("1", "small"), 4401},
		{false, `{"type":"connection_init"}`, 4403},
		{false, `{"type":"connection_init","payload":"key"}`, 4400},
		{false, `{"type":"ping","payload":{"x":"` + strings.Repeat("x", MaxInitBytes) + `"}}`, 1009},
		{true, initMessage, 4429},
		{true, `nonsense`, 4400},
		{true, `[]`, 4400},
		{true, `{"type":"start","id":"1"}`, 4400},
		{true, `{"type":"next","id":"1","payload":{}}`, 4400},
		{true, `{"type":"ping","payload":1}`, 4400},
		{true, `{"type":"complete"}`, 4400},
		{true, `{"type":"subscribe","id":1,"payload":{"query":"small"}}`, 4400},
		{true, `{"type":"subscribe","id":"1"}`, 4400},
		{true, `{"type":"subscribe","id":"1","payload":null}`, 4400},
		{true, `{"type":"subscribe","id":"1","payload":{"query":"small","variables":[]}}`, 4400},
		{true, subscribe("", "small"), 4400},
	} {
		synctest.Test(t, func(t *testing.T) {
			n := start(t)
			socket := n.open(subprotocol)
			if c.signedIn {
				socket = n.signedIn()
			}
			go func() { _ = socket.Write(t.Context(), websocket.MessageText, []byte(c.message)) }() // it may be closed first
			require.Equal(t, c.code, socket.closing().Code, "%.80s", c.message)
		})
	}
}

func TestASocketMustSpeakTheProtocolInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, began := start(t), time.Now()
		require.EqualValues(t, 4406, n.open("graphql-ws").closing().Code)
		require.EqualValues(t, 4408, n.open(subprotocol).closing().Code)
		require.Equal(t, InitTimeout, time.Since(began))
	})
}

func TestPingsAndUnknownIDsAreAllowedAtAnyTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := start(t)
		for _, socket := range []client{n.open(subprotocol), n.signedIn()} {
			socket.say(`{"type":"pong"}`)
			socket.say(`{"type":"complete","id":"unknown"}`)
			socket.say(`{"type":"ping","payload":{"n":1}}`)
			require.JSONEq(t, `{"type":"pong","payload":{"n":1}}`, socket.hear().Raw)
		}
		require.JSONEq(t, `{"type":"pong"}`, n.signedIn().hear().Raw, "an idle socket has a heartbeat")
	})
}

func TestAnOperationEndsOnceAndFreesItsID(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		socket := start(t).signedIn()
		socket.say(subscribe("1", "broken"))
		require.JSONEq(t, `["error","1","UNAVAILABLE"]`, socket.hear().Get("[type,id,payload.0.extensions.code]").Raw)
		socket.say(subscribe("1", "slow"))
		socket.say(`{"type":"complete","id":"1"}`)
		socket.say(subscribe("1", "large"))
		require.Len(t, socket.hear().Get("payload.data").String(), 3*PieceBytes, "no complete follows an error, or the client's own")
		require.JSONEq(t, `{"type":"complete","id":"1"}`, socket.hear().Raw)

		id := strings.Repeat("é", 100)
		socket.say(subscribe(id, "feed"))
		socket.say(subscribe(id, "small"))
		closed := socket.closing()
		require.EqualValues(t, 4409, closed.Code)
		require.Contains(t, closed.Reason, "Subscriber for éé")
	})
}

func TestASocketRunsSoManyOperations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		socket := start(t).signedIn()
		for i := range MaxSocketOperations + 1 {
			socket.say(subscribe(strconv.Itoa(i+1), "feed"))
		}
		require.JSONEq(t, `["101","LIMIT_EXCEEDED"]`, socket.hear().Get("[id,payload.0.extensions.code]").Raw)
	})
}

// A client sends again what did not complete, so a mutation must either complete or never begin.
func TestASocketLeavesOnceItsMutationsHaveFinished(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := start(t)
		socket := n.signedIn()
		socket.say(subscribe("feed", "feed"))
		socket.say(subscribe("begun", "slow"))
		synctest.Wait()
		gone := n.Streams.Stop()
		synctest.Wait()
		socket.say(subscribe("late", "small"))
		synctest.Wait()
		close(n.finish)
		require.JSONEq(t, `{"type":"next","id":"begun","payload":{"data":{}}}`, socket.hear().Raw)
		require.JSONEq(t, `{"type":"complete","id":"begun"}`, socket.hear().Raw)
		require.Equal(t, websocket.StatusGoingAway, socket.closing().Code)
		<-gone
		require.Equal(t, websocket.StatusGoingAway, n.open(subprotocol).closing().Code)
	})
}
