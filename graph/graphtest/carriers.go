package graphtest

import (
	"bytes"
	"io"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Carrier sends a request's JSON by one transport.
type Carrier struct {
	Name string
	// Envelope is how many bytes the transport's message adds to the JSON.
	Envelope int
	// Send returns the first error of the first answer, or nothing. A socket that
	// closes gives its reason as the error's code.
	Send func(c *Client, body []byte) gjson.Result
}

const subscribeHead = `{"type":"subscribe","id":"1","payload":`

// Carriers are the transports.
var Carriers = []Carrier{
	{"HTTP", 0, func(c *Client, body []byte) gjson.Result { return c.firstError(body, "application/json") }},
	{"SSE", 0, func(c *Client, body []byte) gjson.Result { return c.firstError(body, "text/event-stream") }},
	{"socket", len(subscribeHead) + 1, func(c *Client, body []byte) gjson.Result {
		s := c.Dial()
		defer s.Close()
		require.Equal(c.t, "connection_ack", s.Message().Get("type").String())
		_ = s.conn.Write(c.t.Context(), websocket.MessageText, bytes.Join([][]byte{[]byte(subscribeHead), body, []byte("}")}, nil)) // the read tells
		_, r, err := s.conn.Reader(c.t.Context())
		if err != nil {
			return gjson.Parse(`{"extensions":{"code":"` + CloseReason(err) + `"}}`)
		}
		return c.errorIn(r)
	}},
}

func (c *Client) firstError(body []byte, accept string) gjson.Result {
	c.t.Helper()
	response, err := c.Post(body, accept)
	require.NoError(c.t, err)
	defer func() { _ = response.Body.Close() }()
	return c.errorIn(response.Body)
}

// errorIn reads a whole answer, and keeps only its beginning, where errors are.
func (c *Client) errorIn(answer io.Reader) gjson.Result {
	c.t.Helper()
	head, err := io.ReadAll(io.LimitReader(answer, 64<<10))
	require.NoError(c.t, err)
	_, err = io.Copy(io.Discard, answer)
	require.NoError(c.t, err)
	for _, mark := range []string{`{"errors":[`, `"payload":[`} {
		if _, errs, found := bytes.Cut(head, []byte(mark)); found {
			return gjson.GetBytes(append([]byte("["), errs...), "0")
		}
	}
	require.Contains(c.t, string(head), `{"data":{`)
	return gjson.Result{}
}
