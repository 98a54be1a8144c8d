package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
)

// client is one HTTP connection. It does little, since it shares the cores with what it measures.
type client struct {
	net.Conn
	path      string
	reader    *bufio.Reader
	out, body []byte
	in        bytes.Buffer
}

func dial(address string) (*client, error) {
	conn, err := net.Dial("tcp", address)
	return &client{Conn: conn, path: "/graphql", reader: bufio.NewReaderSize(conn, 32<<10)}, err
}

// query is a document as a JSON string.
type query []byte

func document(text string) query {
	quoted, _ := json.Marshal(text)
	return quoted
}

// post returns the response's body, which lasts until the next call. An error in it is an error.
func (c *client) post(token string, q query, variables string, args ...any) ([]byte, error) {
	c.body = append(fmt.Appendf(append(append(append(c.body[:0], `{"query":`...), q...), `,"variables":`...), variables, args...), '}')
	c.out = fmt.Appendf(c.out[:0], "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
		c.path, token, len(c.body), c.body)
	if _, err := c.Write(c.out); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	c.in.Reset()
	if _, err := c.in.ReadFrom(response.Body); err != nil {
		return nil, err
	}
	// Every server here puts its errors first.
	if !bytes.HasPrefix(c.in.Bytes(), []byte(`{"data":`)) {
		return nil, fmt.Errorf("%s: %.500s", response.Status, c.in.Bytes())
	}
	return c.in.Bytes(), nil
}
