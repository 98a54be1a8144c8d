package graphtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// patience is how long a test waits for what should come at once.
const patience = time.Minute

var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}, Timeout: 2 * patience}

// Vars are the variables of an operation.
type Vars = map[string]any

// Client calls one endpoint with one key.
type Client struct {
	Base, Path, Token string
	t                 testing.TB
}

// NewClient returns a client of /graphql.
func NewClient(t testing.TB, base, token string) *Client {
	return &Client{Base: base, Path: "/graphql", Token: token, t: t}
}

// At returns the same client on another node.
func (c *Client) At(base string) *Client { return &Client{base, c.Path, c.Token, c.t} }

// Admin returns the same client on /admin/graphql.
func (c *Client) Admin() *Client { return &Client{c.Base, "/admin/graphql", c.Token, c.t} }

func payload(query string, vars []Vars) map[string]any {
	if len(vars) == 0 {
		return map[string]any{"query": query}
	}
	return map[string]any{"query": query, "variables": vars[0]}
}

// Post sends a body and returns the whole response.
func (c *Client) Post(body []byte, accept string) (*http.Response, error) {
	request, err := http.NewRequest(http.MethodPost, c.Base+c.Path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", accept)
	request.Header.Set("Authorization", "Bearer "+c.Token)
	return httpClient.Do(request)
}

// Try returns the response's body. It does not fail the test, so any goroutine may call it.
func (c *Client) Try(query string, vars ...Vars) (gjson.Result, error) {
	body, err := json.Marshal(payload(query, vars))
	if err != nil {
		return gjson.Result{}, err
	}
	response, err := c.Post(body, "application/json")
	if err != nil {
		return gjson.Result{}, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return gjson.ParseBytes(text), err
}

// Do returns the response's body, which may hold errors.
func (c *Client) Do(query string, vars ...Vars) gjson.Result {
	c.t.Helper()
	body, err := c.Try(query, vars...)
	require.NoError(c.t, err)
	require.True(c.t, json.Valid([]byte(body.Raw)), "%s gave %.1000s", query, body.Raw)
	return body
}

// Get returns the value of the first root field. There must be no error.
func (c *Client) Get(query string, vars ...Vars) gjson.Result {
	c.t.Helper()
	body := c.Do(query, vars...)
	require.False(c.t, body.Get("errors").Exists(), "%.1000s gave %.1000s", query, body.Raw)
	return body.Get("data.@values.0")
}

// Refused returns the first error, which must have the code.
func (c *Client) Refused(code, query string, vars ...Vars) gjson.Result {
	c.t.Helper()
	body := c.Do(query, vars...)
	require.Equal(c.t, code, Code(body), "%.300s gave %.1000s", query, body.Raw)
	return body.Get("errors.0")
}

// Code returns the code of a response's first error, or "".
func Code(body gjson.Result) string { return body.Get("errors.0.extensions.code").String() }

// Strings returns the items of a list as text, with "" for null.
func Strings(list gjson.Result) []string {
	texts := []string{}
	for _, item := range list.Array() {
		texts = append(texts, item.String())
	}
	return texts
}
