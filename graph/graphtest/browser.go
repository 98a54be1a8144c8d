package graphtest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Browser keeps cookies and follows redirects. Like a real one, it sends its cookies to every port of a host.
type Browser struct {
	*http.Client
	Base string
	// Header goes with each request.
	Header http.Header
	t      testing.TB
}

// Page is the answer that a Browser arrived at.
type Page struct {
	gjson.Result
	Status int
	Header http.Header
	// Address is the path and query, and Text the body.
	Address, Text string
}

// NewBrowser returns a browser with no cookies.
func NewBrowser(t testing.TB, base string) *Browser {
	jar, _ := cookiejar.New(nil) // which cannot fail
	return &Browser{&http.Client{Jar: jar, Transport: httpClient.Transport, Timeout: patience}, base, http.Header{}, t}
}

// At returns the same browser on another node.
func (b *Browser) At(base string) *Browser { return &Browser{b.Client, base, b.Header, b.t} }

// With returns the same browser, which sends headers given as names and values.
func (b *Browser) With(headers ...string) *Browser {
	header := http.Header{}
	for i := 0; i < len(headers); i += 2 {
		header.Set(headers[i], headers[i+1])
	}
	return &Browser{b.Client, b.Base, header, b.t}
}

// Visit gets a path.
func (b *Browser) Visit(path string) Page {
	b.t.Helper()
	return b.send(http.MethodGet, path, nil)
}

// Submit posts JSON to a path.
func (b *Browser) Submit(path string, body Vars) Page {
	b.t.Helper()
	text, err := json.Marshal(body)
	require.NoError(b.t, err)
	return b.send(http.MethodPost, path, text)
}

// Me returns the id of the user whom /graphql takes the browser for, or the code of its refusal.
func (b *Browser) Me() string {
	b.t.Helper()
	page := b.Submit("/graphql", Vars{"query": "{ me { id } }"})
	return page.Get("data.me.id").String() + Code(page.Result)
}

func (b *Browser) send(method, path string, body []byte) Page {
	b.t.Helper()
	request, err := http.NewRequest(method, b.Base+path, bytes.NewReader(body))
	require.NoError(b.t, err)
	request.Header = b.Header.Clone()
	request.Header.Set("Content-Type", "application/json")
	response, err := b.Do(request)
	require.NoError(b.t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	require.NoError(b.t, err)
	return Page{gjson.ParseBytes(text), response.StatusCode, response.Header, response.Request.URL.RequestURI(), string(text)}
}

// Dial opens a socket that has only the cookies, without waiting for the answer.
func (b *Browser) Dial() *Socket {
	b.t.Helper()
	return dial(b.t, b.Base+"/graphql", &websocket.DialOptions{HTTPClient: b.Client, HTTPHeader: b.Header}, nil)
}
