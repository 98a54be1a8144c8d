package graph_test

import (
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/graphtest"
)

func TestAppIsServedUnderAStrictPolicy(t *testing.T) {
	browser := graphtest.NewBrowser(t, graphtest.Start(t).URL)
	nonces := map[string]bool{}
	var page graphtest.Page
	for _, path := range []string{"/", "/tasks/1", "/ops", "/ops/keys", "/signin?next=/"} {
		page = browser.Visit(path)
		require.Equal(t, http.StatusOK, page.Status, page.Text)
		require.Equal(t, "no-store", page.Header.Get("Cache-Control"))
		policy := page.Header.Get("Content-Security-Policy")
		require.NotContains(t, policy, "unsafe")
		nonce := regexp.MustCompile(`script-src 'nonce-(\w+)'`).FindStringSubmatch(policy)[1]
		require.Contains(t, page.Text, `nonce="`+nonce+`"`)
		nonces[nonce] = true
	}
	require.Len(t, nonces, 5)

	script := browser.With("Accept-Encoding", "gzip, deflate, br, zstd").Visit(regexp.MustCompile(`/assets/[^"]+\.js`).FindString(page.Text))
	require.Equal(t, "gzip", script.Header.Get("Content-Encoding"))
	require.Contains(t, script.Header.Get("Content-Type"), "javascript")
	require.Contains(t, script.Header.Get("Cache-Control"), "immutable")
	for _, path := range []string{"/assets/gone.js", "/assets/", "/index.html", "/nothing"} {
		missing := browser.Visit(path)
		require.Equal(t, http.StatusNotFound, missing.Status, path)
		require.Empty(t, missing.Header.Get("Cache-Control"), path)
	}
}

func TestOnlyABrowsersAnswersAreCompressed(t *testing.T) {
	node := graphtest.Start(t, people)
	const types = `{"query": "{ __schema { types { name description fields { name } } } }"}`
	var answers []string
	for _, origin := range [][]string{nil, {node.URL}} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, node.URL+"/graphql", strings.NewReader(types))
		require.NoError(t, err)
		request.Header = http.Header{"Authorization": {"Bearer " + node.As("ann").Token}, "Content-Type": {"application/json"}, "Origin": origin}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, errors.Join(err, response.Body.Close()))
		require.Equal(t, origin != nil, response.Uncompressed)
		answers = append(answers, string(body))
	}
	require.Contains(t, answers[0], "InstanceState")
	require.Equal(t, answers[0], answers[1])
}
