package graph_test

import (
	"net/http"
	"regexp"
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
