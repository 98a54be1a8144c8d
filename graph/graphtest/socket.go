package graphtest

import (
	"context"
	"errors"
	"strconv"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Socket speaks graphql-transport-ws.
type Socket struct {
	t      testing.TB
	conn   *websocket.Conn
	lastID int
	// early holds the messages that came while Subscribe waited.
	early []gjson.Result
}

// Dial opens a socket and sends the client's key, without waiting for the answer.
func (c *Client) Dial() *Socket {
	c.t.Helper()
	return dial(c.t, c.Base+c.Path, &websocket.DialOptions{}, Vars{"Authorization": "Bearer " + c.Token})
}

func dial(t testing.TB, url string, options *websocket.DialOptions, init Vars) *Socket {
	t.Helper()
	options.Subprotocols = []string{"graphql-transport-ws"}
	conn, _, err := websocket.Dial(t.Context(), url, options) //nolint:bodyclose // the library closes it
	require.NoError(t, err)
	conn.SetReadLimit(-1)
	s := &Socket{t: t, conn: conn}
	t.Cleanup(s.Close)
	s.Send(Vars{"type": "connection_init", "payload": init})
	return s
}

// Subscribe starts an operation on a new socket.
func (c *Client) Subscribe(query string, vars ...Vars) *Socket {
	c.t.Helper()
	s := c.Dial()
	require.Equal(c.t, "connection_ack", s.Message().Get("type").String())
	s.Subscribe(query, vars...)
	return s
}

// Subscribe starts an operation, and returns once the node has taken it.
func (s *Socket) Subscribe(query string, vars ...Vars) {
	s.t.Helper()
	s.lastID++
	s.Send(Vars{"type": "subscribe", "id": strconv.Itoa(s.lastID), "payload": payload(query, vars)})
	s.Send(Vars{"type": "ping", "payload": Vars{"mine": true}})
	for {
		message, err := s.read()
		require.NoError(s.t, err)
		if message.Get("payload.mine").Bool() {
			return
		}
		s.early = append(s.early, message)
	}
}

// Send writes a message.
func (s *Socket) Send(message Vars) {
	s.t.Helper()
	require.NoError(s.t, wsjson.Write(s.t.Context(), s.conn, message))
}

func (s *Socket) read() (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, text, err := s.conn.Read(ctx)
	return gjson.ParseBytes(text), err
}

// Read returns the next message that is no keep-alive. It does not fail the test.
func (s *Socket) Read() (message gjson.Result, err error) {
	for {
		if len(s.early) > 0 {
			message, s.early = s.early[0], s.early[1:]
		} else {
			message, err = s.read()
		}
		if err != nil || message.Get("type").String() != "pong" {
			return message, err
		}
	}
}

// Message returns the next message.
func (s *Socket) Message() gjson.Result {
	s.t.Helper()
	message, err := s.Read()
	require.NoError(s.t, err)
	return message
}

// Next returns the value of the next result's root field. There must be no error.
func (s *Socket) Next() gjson.Result {
	s.t.Helper()
	message := s.Message()
	require.True(s.t, message.Get("type").String() == "next" && !message.Get("payload.errors").Exists(), message.Raw)
	return message.Get("payload.data.@values.0")
}

// Take returns a path of each of the next results.
func (s *Socket) Take(count int, path string) (texts []string) {
	s.t.Helper()
	for range count {
		texts = append(texts, s.Next().Get(path).String())
	}
	return texts
}

// Close drops the connection.
func (s *Socket) Close() { _ = s.conn.CloseNow() }

// CloseReason returns why a socket was closed, or else the error's own text.
func CloseReason(err error) string {
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		return closed.Reason
	}
	return err.Error()
}
