package outbound

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func isPermanent(err error) bool { return errors.As(err, new(*Permanent)) }

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestHosts(t *testing.T) {
	require.Equal(t, "erp.example:443", HostOf("HTTPS://me:pw@ERP.example/a"))
	require.Equal(t, "[::1]:80", HostOf("http://[::1]"))
	require.Empty(t, HostOf("ftp://erp.example"))
	hosts := []string{"ERP.example", "crm.example:443", "*.corp.example", "[::1]"}
	for rawURL, want := range map[string]bool{
		"http://erp.example:81": true, "https://crm.example": true, "http://a.b.corp.example": true, "http://[::1]:81": true,
		"http://crm.example": false, "http://corp.example": false, "http://xcorp.example": false,
		"http://erp.example@other.example": false, "http://[::2%25.corp.example]": false,
	} {
		u, err := url.Parse(rawURL)
		require.NoError(t, err)
		require.Equal(t, want, allowed(u, hosts), rawURL)
	}
}

func TestHeadersStayWithTheirHost(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/csv")
		_, _ = io.WriteString(w, string(body)+r.Header.Get("X-Token")+r.Header.Get("Idempotency-Key")+r.Referer())
	}
	other := serve(t, echo)
	first := serve(t, http.RedirectHandler(other, http.StatusTemporaryRedirect).ServeHTTP)
	r := Request{
		Method: "post", URL: other + "?q=a b", Body: []byte("body"), Key: ",key",
		Headers: map[string]string{"X-Token": ",token"}, Hosts: []string{"127.0.0.1"},
	}
	response, err := Do(t.Context(), r)
	require.NoError(t, err)
	require.Equal(t, &Response{Status: 200, ContentType: "text/csv", Body: []byte("body,token,key")}, response)

	r.URL = first
	response, err = Do(t.Context(), r)
	require.NoError(t, err)
	require.Equal(t, "body", string(response.Body))

	r.Hosts = []string{HostOf(first)}
	_, err = Do(t.Context(), r)
	require.True(t, isPermanent(err))
}

func TestFailuresSayWhetherToRetryAndKeepSecrets(t *testing.T) {
	base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path[1:]; path {
		case "large":
			_, _ = w.Write(make([]byte, maxResponse+1))
		case "loop":
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		case "astray":
			w.Header().Set("Location", "/%secret")
			w.WriteHeader(http.StatusFound)
		case "drop":
			panic(http.ErrAbortHandler)
		default:
			status, _ := strconv.Atoi(path)
			http.Error(w, "secret", status)
		}
	})
	hosts := []string{HostOf(base)}
	check := func(r Request, permanent bool) {
		_, err := Do(t.Context(), r)
		require.Error(t, err, r)
		require.Equal(t, permanent, isPermanent(err), r)
		require.NotContains(t, err.Error(), "secret")
	}
	for path, permanent := range map[string]bool{
		"404": true, "large": true, "%zz": true,
		"408": false, "429": false, "503": false, "loop": false, "astray": false, "drop": false,
	} {
		check(Request{URL: base + "/" + path + "?secret", Hosts: hosts}, permanent)
	}
	check(Request{URL: base + "/200?secret"}, true)
	check(Request{URL: base + "/200", Hosts: hosts, Method: "a secret"}, true)
	check(Request{URL: base + "/200", Hosts: hosts, Headers: map[string]string{"A": "secret\r\nB: c"}}, true)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Do(ctx, Request{URL: base + "/200", Hosts: hosts})
	require.ErrorIs(t, err, context.Canceled)
}
