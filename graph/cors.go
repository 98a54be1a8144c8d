package graph

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/rs/cors"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/transport"
)

// crossOriginPaths are the endpoints that take a key or token, which are all that another origin's page has.
var crossOriginPaths = []string{"/graphql", "/admin/graphql", "/files", "/export"}

// ParseOrigin returns an origin as browsers send it. It may be *, or have * for its subdomains.
func ParseOrigin(text string) (string, error) {
	if text = strings.ToLower(strings.TrimSpace(text)); text == "*" {
		return text, nil
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme+"://"+u.Host != strings.TrimSuffix(text, "/") || strings.Contains(strings.TrimPrefix(u.Host, "*."), "*") {
		return "", fmt.Errorf("%s is not an origin: write it like https://app.example.com or https://*.example.com, with no path", fault.Quote(text))
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, usualPort), nil
}

// crossOrigin lets the pages of the listed origins call the API, and no others.
// It never allows credentials, so the cookie stays with the node's own pages.
func (s *Server) crossOrigin(next http.Handler) http.HandlerFunc {
	options := cors.Options{
		AllowedOrigins: s.origins,
		AllowedMethods: []string{http.MethodGet, http.MethodPost},
		AllowedHeaders: []string{"*"}, // clients add their own, and none but Authorization gives a right
		ExposedHeaders: []string{"Content-Disposition", "Content-Range", "ETag", "Location", "Retry-After"},
		MaxAge:         7200,
	}
	if len(s.origins) == 0 { // which the library takes for all
		options.AllowOriginFunc = func(string) bool { return false }
	}
	list := cors.New(options)
	shared := list.Handler(next)
	return func(w http.ResponseWriter, r *http.Request) {
		covers := func(path string) bool { return strings.HasPrefix(r.URL.Path, path) }
		switch {
		case r.Header["Origin"] == nil || !slices.ContainsFunc(crossOriginPaths, covers):
			next.ServeHTTP(w, r)
		case !transport.IsSocket(r):
			shared.ServeHTTP(w, r)
		case s.gate.SameOrigin(r) || list.OriginAllowed(r): // browsers leave this check to the server
			next.ServeHTTP(w, r)
		default:
			transport.Refuse(w, r, fault.New(fault.Forbidden, "the origin %s is not in --cors-origin", fault.Quote(r.Header.Get("Origin"))))
		}
	}
}
