package graph

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"io/fs"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"

	"github.com/routeslip/routeslip/graph/transport"
)

// appPages are the paths of the web app. Each has those below it too.
var appPages = []string{"tasks", "start", "requests", "instances", "processes", "reports", "settings", "ops", "graphiql", "signin"}

// nonceMark stands in index.html wherever a response's nonce goes.
const nonceMark = "__NONCE__"

// appPolicy trusts scripts by nonce alone, because uploads are served from the same origin.
const appPolicy = "default-src 'none'; script-src 'nonce-" + nonceMark + "' 'strict-dynamic'; style-src 'self' 'nonce-" + nonceMark + "'; " +
	"img-src 'self' data: blob:; font-src 'self' data:; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

// addApp serves the built web app.
func addApp(mux *http.ServeMux, files fs.FS) {
	// A browser fetches each asset once, so size counts for more than speed. The options are valid.
	compressed, _ := gzhttp.NewWrapper(gzhttp.EnableZstd(false), gzhttp.CompressionLevel(gzip.BestCompression))
	page, asset := transport.Paced(compressed(appPage(files))), transport.Paced(compressed(appAsset(files)))
	mux.Handle("GET /{$}", page)
	for _, name := range appPages {
		mux.Handle("GET /"+name, page)
		mux.Handle("GET /"+name+"/", page)
	}
	mux.Handle("GET /assets/{file}", asset)
	mux.Handle("GET /favicon.svg", asset)
}

// compressedForBrowsers spares slow lines. Programs, which name no origin, are
// mostly near the node, where compressing takes longer than sending.
func compressedForBrowsers(api http.Handler) http.Handler {
	wrap, _ := gzhttp.NewWrapper(gzhttp.ContentTypes([]string{"application/json", "application/graphql-response+json"})) // the option is valid
	compressed := wrap(api)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.Header["Origin"] != nil {
			compressed.ServeHTTP(w, r)
		} else {
			api.ServeHTTP(w, r)
		}
	})
}

func appPage(files fs.FS) http.HandlerFunc {
	index, err := fs.ReadFile(files, "index.html")
	return func(w http.ResponseWriter, _ *http.Request) {
		if err != nil {
			say(w, http.StatusNotFound, "This program was built without the web app. Send GraphQL to /graphql.")
			return
		}
		nonce := rand.Text()
		guardPage(w, strings.ReplaceAll(appPolicy, nonceMark, nonce))
		_, _ = w.Write(bytes.ReplaceAll(index, []byte(nonceMark), []byte(nonce))) // the client may have gone
	}
}

// guardPage keeps a page out of caches, frames, search engines and other sites' logs.
func guardPage(w http.ResponseWriter, policy string) {
	for name, text := range map[string]string{
		"Content-Type":               "text/html; charset=utf-8",
		"Content-Security-Policy":    policy,
		"Cache-Control":              "no-store",
		"Referrer-Policy":            "no-referrer",
		"X-Frame-Options":            "DENY",
		"X-Content-Type-Options":     "nosniff",
		"X-Robots-Tag":               "noindex",
		"Cross-Origin-Opener-Policy": "same-origin",
	} {
		w.Header().Set(name, text)
	}
}

// appAsset lets browsers keep what is in /assets for good: a file there has its hash in its name.
func appAsset(files fs.FS) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "public, max-age=86400")
		if r.PathValue("file") != "" {
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		http.ServeFileFS(w, r, files, r.URL.Path) // which removes Cache-Control from an error
	}
}
