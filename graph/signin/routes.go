package signin

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/graph/transport"
	"github.com/routeslip/routeslip/store"
)

const (
	maxBodyBytes = 4 << 10
	bodyTimeout  = 10 * time.Second
)

// AddRoutes adds the endpoints under /auth.
func (g *Gate) AddRoutes(mux *http.ServeMux) {
	mux.Handle("GET /auth/session", g.answer(func(_ http.ResponseWriter, r *http.Request) (string, error) { return g.Cookie(r), nil }))
	mux.Handle("POST /auth/key", g.answer(g.signInByKey))
	mux.Handle("POST /auth/logout", g.answer(g.signOut))
	if g.oidc != nil {
		mux.HandleFunc("GET /auth/login", g.login)
		mux.HandleFunc("GET "+callbackPath, g.callback)
	}
	if g.dev != nil {
		mux.HandleFunc("GET "+devPath, g.followDevLink)
		mux.Handle("POST /auth/switch", g.answer(g.switchUser))
	}
}

// status is what the web app learns of its sign-in.
type status struct {
	User  *signedIn    `json:"user"`
	OIDC  bool         `json:"oidc"`
	Dev   bool         `json:"dev"`
	Users []sampleUser `json:"users"`
}

type signedIn struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Admin bool   `json:"admin"`
}

// answer serves a call of the web app. do returns the secret of the browser's
// session afterwards, or "", and the answer describes that.
func (g *Gate) answer(do func(http.ResponseWriter, *http.Request) (string, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if !g.SameOrigin(r) {
			transport.Refuse(w, r, fault.New(fault.Forbidden, "the request came from another origin"))
			return
		}
		var session *store.Session
		secret, err := do(w, r)
		if err == nil {
			session, err = g.resume(r, secret)
		}
		if errors.Is(err, errTooMany) {
			transport.RefuseForNow(w, r, err)
			return
		} else if err != nil {
			transport.Refuse(w, r, err)
			return
		}
		shown := status{OIDC: g.oidc != nil, Dev: g.dev != nil, Users: g.sampleUsers(session)}
		if session != nil {
			user := g.db.World().Directory.User(session.User)
			shown.User = &signedIn{user.ID, user.DisplayName(), user.Admin && session.Allows(world.Admin)}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(shown) // the client may have gone
	}
}

// resume returns nil for a secret that does not work.
func (g *Gate) resume(r *http.Request, secret string) (*store.Session, error) {
	if secret == "" {
		return nil, nil
	}
	session, err := g.db.ResumeSession(r.Context(), secret)
	if fault.CodeOf(err) == fault.Unauthenticated {
		return nil, nil
	}
	return &session, err
}

func readBody(w http.ResponseWriter, r *http.Request, into any) error {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTimeout))
	if json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBodyBytes)).Decode(into) != nil {
		return fault.New(fault.BadInput, "the body must be a JSON object of text, of at most %d KB", maxBodyBytes>>10)
	}
	_ = control.SetReadDeadline(time.Time{})
	return nil
}

func (g *Gate) signInByKey(w http.ResponseWriter, r *http.Request) (string, error) {
	if err := g.attempts.admit(address(r)); err != nil {
		return "", err
	}
	var given struct{ Key string }
	if err := readBody(w, r, &given); err != nil {
		return "", err
	}
	session, err := g.db.SignIn(r.Context(), strings.TrimSpace(given.Key))
	if err != nil {
		return "", err
	}
	return g.begin(w, r, store.Grounds{User: session.User, Method: store.ByKey, Key: session.Key, Grant: session.Grant})
}

// begin gives the browser a new session in place of the one that it has, and returns its secret.
func (g *Gate) begin(w http.ResponseWriter, r *http.Request, on store.Grounds) (string, error) {
	if err := g.signIns.admit(on.User); err != nil {
		return "", err
	}
	secret := cookiePrefix + rand.Text()
	_, err := g.db.BeginSession(r.Context(), secret, on, time.Now().Add(g.lifetime))
	if err == nil {
		err = g.end(r)
	}
	if err == nil {
		g.set(w, r, http.Cookie{Name: g.cookie, Value: secret, MaxAge: int(g.lifetime.Seconds()), SameSite: http.SameSiteStrictMode})
	}
	return secret, err
}

func (g *Gate) end(r *http.Request) error {
	session, err := g.resume(r, g.Cookie(r))
	if err != nil || session == nil {
		return err
	}
	return g.db.EndSession(r.Context(), *session)
}

func (g *Gate) signOut(w http.ResponseWriter, r *http.Request) (string, error) {
	err := g.end(r)
	if err == nil {
		g.set(w, r, http.Cookie{Name: g.cookie, MaxAge: -1})
	}
	return "", err
}

// redirect leaves an address that holds a secret out of caches and other sites' logs.
func redirect(w http.ResponseWriter, to string) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Location", to) // as it was checked: http.Redirect would rewrite it
	w.WriteHeader(http.StatusSeeOther)
}

// turnAway sends a browser to the sign-in page, which has the words for the
// problem: an address must not be able to put its own there.
func turnAway(w http.ResponseWriter, problem string) {
	redirect(w, "/signin?problem="+problem)
}
