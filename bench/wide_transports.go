package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
	"github.com/tidwall/gjson"
)

// request sends one as the clerk. Headers are names and values in turn. It returns nil after a failure.
func (t *trial) request(method, path string, body io.Reader, headers ...string) io.ReadCloser {
	request, err := http.NewRequestWithContext(t.ctx, method, "http://"+t.address+path, body)
	if !t.must(err) {
		return nil
	}
	request.Header.Set("Authorization", "Bearer "+t.tokens[clerk])
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if !t.must(err) {
		return nil
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		text, _ := io.ReadAll(response.Body)
		t.must(fmt.Errorf("%s: %.500s", response.Status, text))
		_ = response.Body.Close()
		return nil
	}
	return response.Body
}

func (t *trial) fetch(into io.Writer, method, path string, body io.Reader, headers ...string) {
	if answer := t.request(method, path, body, headers...); answer != nil {
		_, err := io.Copy(into, answer)
		t.must(err)
		t.must(answer.Close())
	}
}

// exports times a list in both formats, and counts its rows.
func (t *trial) exports(list string, rows int) {
	get := func(format string) []byte {
		var file bytes.Buffer
		t.fetch(&file, http.MethodGet, "/export?"+url.Values{"format": {format}, "query": {list}}.Encode(), nil)
		return file.Bytes()
	}
	t.often("export CSV", func() { t.equal(bytes.Count(get("csv"), []byte("\n")), rows+1) })
	var file []byte
	t.often("export XLSX", func() { file = get("xlsx") })
	book, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if !t.must(err) {
		return
	}
	if sheet, err := book.Open("xl/worksheets/sheet1.xml"); t.must(err) {
		cells, _ := io.ReadAll(sheet)
		t.equal(bytes.Count(cells, []byte("<row ")), rows+1)
	}
}

// socket returns once the node has taken the clerk's subscription. It returns nil after a failure.
func (t *trial) socket(subscription string) *websocket.Conn {
	//nolint:bodyclose // the library closes it
	conn, _, err := websocket.Dial(t.ctx, "ws://"+t.address+"/graphql", &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}})
	if !t.must(err) {
		return nil
	}
	conn.SetReadLimit(-1)
	t.must(conn.Write(t.ctx, websocket.MessageText, fmt.Appendf(nil, `{"type":"connection_init","payload":{"Authorization":"Bearer %s"}}`, t.tokens[clerk])))
	t.must(conn.Write(t.ctx, websocket.MessageText, fmt.Appendf(nil, `{"type":"subscribe","id":"1","payload":{"query":%s}}`, document(subscription))))
	t.equal(t.message(conn).Get("type"), "connection_ack")
	return conn
}

func (t *trial) message(conn *websocket.Conn) gjson.Result {
	if t.err != nil {
		return gjson.Result{}
	}
	_, text, err := conn.Read(t.ctx)
	t.must(err)
	return gjson.ParseBytes(text)
}

// cursor returns the end of the log.
func (t *trial) cursor() string {
	return t.ask(clerk, `{ r: worklist(first: 1) { eventCursor } }`).Get("eventCursor").Str
}

// replays times a subscription with the alias r on both transports, until it has given so many events with a cursor each.
func (t *trial) replays(subscription string, events int) {
	read := func(next func() gjson.Result) {
		seen := map[string]bool{}
		for t.err == nil && len(seen) < events {
			message := next()
			cursor := message.Get("data.r.cursor").Str
			t.expect(cursor != "" && !seen[cursor], "after %d events came %.300s", len(seen), message.Raw)
			seen[cursor] = true
		}
	}
	t.often("replay on a socket", func() {
		if conn := t.socket(subscription); conn != nil {
			read(func() gjson.Result { return t.message(conn).Get("payload") })
			_ = conn.CloseNow()
		}
	})
	t.often("replay by SSE", func() {
		stream := t.request(http.MethodGet, "/graphql?query="+url.QueryEscape(subscription), nil, "Accept", "text/event-stream")
		if stream == nil {
			return
		}
		lines := bufio.NewScanner(stream)
		read(func() gjson.Result {
			for lines.Scan() {
				if data, is := strings.CutPrefix(lines.Text(), "data: "); is {
					return gjson.Parse(data)
				}
			}
			return gjson.Result{}
		})
		_ = stream.Close()
	})
}
