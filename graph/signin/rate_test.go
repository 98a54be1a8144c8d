package signin_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/routeslip/routeslip/graph/signin"
)

func TestAttemptsAreLimitedByAddressAndByUser(t *testing.T) {
	n := start(t, signin.Options{})
	handler := n.Handler()
	attempt := func(peer, forwarded, body string) int {
		r, w := httptest.NewRequest(http.MethodPost, "/auth/key", strings.NewReader(body)), httptest.NewRecorder()
		r.RemoteAddr, r.Header["X-Forwarded-For"] = peer, []string{forwarded}
		handler.ServeHTTP(w, r)
		return w.Code
	}
	// taken counts the attempts before the first that is one too many.
	taken := func(most int, try func() int) (count int) {
		for count < most && try() != http.StatusTooManyRequests {
			count++
		}
		return count
	}
	const proxy = "10.0.0.1:1"
	require.InDelta(t, 600, taken(2000, func() int { return attempt(proxy, "2001:db8::1", "") }), 400)
	for _, c := range []struct {
		peer, forwarded string
		same            bool
	}{
		{proxy, "198.51.100.1, [2001:db8::2]:5", true}, {"[2001:db8::3]:1", "198.51.100.2", true}, {proxy, "2001:db8::1, 198.51.100.3", false}, {proxy, "", false},
	} {
		require.Equal(t, c.same, taken(150, func() int { return attempt(c.peer, c.forwarded, "") }) < 150, c)
	}

	ann, bob := `{"key": "`+n.As("ann").Token+`"}`, `{"key": "`+n.As("bob").Token+`"}`
	require.InDelta(t, 120, taken(200, func() int { return attempt("198.51.100.4:1", "", ann) }), 70)
	require.Equal(t, http.StatusOK, attempt("198.51.100.4:1", "", bob))
}
