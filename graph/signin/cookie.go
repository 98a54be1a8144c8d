package signin

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// site knows a node's own origin, and keeps its cookies to that.
type site struct {
	origins *http.CrossOriginProtection
	// cookie differs by installation, since browsers share cookies between the ports of a host.
	cookie string
	// public is the origin of the public URL, or "".
	public string
	https  bool
}

func newSite(publicURL, installation string) site {
	s := site{origins: http.NewCrossOriginProtection(), cookie: fmt.Sprintf("routeslip_%.4x", sha256.Sum256([]byte(installation)))}
	if public, err := url.Parse(publicURL); err == nil && public.Host != "" {
		s.public = public.Scheme + "://" + public.Host
		_ = s.origins.AddTrustedOrigin(s.public) // which is well formed
		if s.https = public.Scheme == "https"; s.https {
			s.cookie = "__Host-" + s.cookie // which no sibling domain can set
		}
	}
	return s
}

// origin returns where the browser has reached the node.
func (s site) origin(r *http.Request) string {
	switch {
	case s.public != "":
		return s.public
	case r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https":
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

// SameOrigin judges every request as if it were a POST, since a GET may open a
// socket or read an export. Another port of the same host is another origin.
func (s site) SameOrigin(r *http.Request) bool {
	if s.https && strings.HasPrefix(r.Header.Get("Origin"), "http://"+r.Host) && r.Header.Get("Sec-Fetch-Site") != "same-origin" {
		return false // net/http compares only hosts
	}
	return s.origins.Check(&http.Request{Method: http.MethodPost, Host: r.Host, Header: r.Header, URL: r.URL}) == nil
}

// Cookie returns the secret of the sign-in cookie, or "" if there is none or another origin sent the request.
func (s site) Cookie(r *http.Request) string {
	if cookie, err := r.Cookie(s.cookie); err == nil && s.SameOrigin(r) {
		return cookie.Value
	}
	return ""
}

// set sends a cookie that no script can read. A MaxAge below zero removes it.
func (s site) set(w http.ResponseWriter, r *http.Request, cookie http.Cookie) {
	cookie.Path, cookie.HttpOnly = "/", true
	cookie.Secure = strings.HasPrefix(s.origin(r), "https:") || strings.HasPrefix(r.Header.Get("Origin"), "https:")
	http.SetCookie(w, &cookie)
}
