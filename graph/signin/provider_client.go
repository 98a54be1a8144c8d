package signin

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/time/rate"
)

const (
	providerTimeout = 10 * time.Second
	maxAnswerBytes  = 1 << 20
)

var errInsecure = errors.New("must be https, or http on this machine")

func secure(u *url.URL) bool {
	local := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	return u.Host != "" && (u.Scheme == "https" || u.Scheme == "http" && local)
}

// providerTransport sets the bounds that go-oidc lacks. That calls any URL, reads
// any answer whole, and fetches the keys again for each token that it cannot verify.
type providerTransport struct {
	http.RoundTripper
	// public paces the reading of configuration and keys, which anyone can set off.
	// Those who wait share one request, so a new key is late by a second at most.
	public *rate.Limiter
}

func newProviderClient() *http.Client {
	// Calls are rare, so no connection is kept.
	plain := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	return &http.Client{Timeout: providerTimeout, Transport: providerTransport{plain, rate.NewLimiter(1, 4)}}
}

func (t providerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if !secure(r.URL) {
		return nil, errInsecure
	}
	if r.Method == http.MethodGet && r.Header.Get("Authorization") == "" {
		if err := t.public.Wait(r.Context()); err != nil {
			return nil, err
		}
	}
	response, err := t.RoundTripper.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	return response, err
}

// brief shortens an error for the log, since the libraries put whole answers in theirs.
func brief(err error) string { return fmt.Sprintf("%.500s", err) }
