package graph_test

import (
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph"
	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestOnlyListedOriginsMayCallTheAPI(t *testing.T) {
	closed := orders(t)
	open := graphtest.Open(t, closed.Database, graph.Options{Limits: graph.Limits{Origins: []string{"https://app.example", "https://*.shop.example"}}})
	key := closed.As("root").Token
	for _, c := range []struct {
		node    *graphtest.Node
		origin  string
		allowed bool
	}{
		{closed, "https://app.example", false}, {open, "https://app.example", true}, {open, "https://eu.shop.example", true},
		{open, "http://app.example", false}, {open, "https://app.example:8443", false}, {open, "https://app.example.org", false},
		{open, "https://myshop.example", false}, {open, "null", false},
	} {
		want := map[bool]string{true: c.origin}[c.allowed]
		for _, path := range []string{"/graphql", "/admin/graphql", "/files", "/files/1", "/export"} {
			asked, err := http.NewRequest(http.MethodOptions, c.node.URL+path, nil)
			require.NoError(t, err)
			asked.Header = http.Header{"Origin": {c.origin}, "Access-Control-Request-Method": {"POST"}, "Access-Control-Request-Headers": {"authorization,content-type"}}
			preflight, err := graphtest.NewBrowser(t, c.node.URL).Do(asked)
			require.NoError(t, err)
			require.NoError(t, preflight.Body.Close())
			answer := graphtest.NewBrowser(t, c.node.URL).With("Origin", c.origin).Visit(path) // a refusal must be readable too
			for _, header := range []http.Header{preflight.Header, answer.Header} {
				require.Equal(t, want, header.Get("Access-Control-Allow-Origin"), c.origin+path)
				require.Empty(t, header.Get("Access-Control-Allow-Credentials"))
			}
		}
		page := graphtest.NewBrowser(t, c.node.URL).With("Origin", c.origin)
		require.Empty(t, page.Submit("/auth/key", vars{"key": key}).Header.Get("Access-Control-Allow-Origin"))
		if !c.allowed {
			require.Equal(t, http.StatusForbidden, page.With("Origin", c.origin, "Upgrade", "websocket").Visit("/graphql").Status, c.origin)
			continue
		}
		require.Equal(t, "connection_ack", page.With("Origin", c.origin, "Authorization", "Bearer "+key).Dial().Message().Get("type").String())

		// A listed page has no use of the cookie.
		signedIn := graphtest.NewBrowser(t, c.node.URL)
		signedIn.Submit("/auth/key", vars{"key": key})
		require.Equal(t, "root", signedIn.Me())
		require.Equal(t, "UNAUTHENTICATED", signedIn.With("Origin", c.origin).Me())
		_, err := signedIn.With("Origin", c.origin).Dial().Read()
		require.EqualValues(t, 4403, websocket.CloseStatus(err))
	}
}

func TestOriginsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://App.Example/": "https://app.example", "https://app.example:443": "https://app.example", "http://localhost:5173": "http://localhost:5173",
		"http://localhost:8080": "http://localhost:8080", "https://*.example.com": "https://*.example.com", "*": "*", "capacitor://localhost": "capacitor://localhost",
		"app.example": "", "localhost:5173": "", "https://app.example/tasks": "", "https://*example.com": "", "https://u@app.example": "", "null": "", "": "",
	} {
		origin, err := graph.ParseOrigin(text)
		require.Equal(t, want, origin, text)
		require.Equal(t, want == "", err != nil, text)
	}
}
