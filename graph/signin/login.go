package signin

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/routeslip/routeslip/store"
)

const (
	callbackPath = "/auth/callback"
	// loginTime is how long a person may take at the provider.
	loginTime = 15 * time.Minute
	// maxNextBytes lets the page to return to fit in a cookie.
	maxNextBytes = 1000
)

// ownPath matches what a browser cannot take for another site's address.
var ownPath = regexp.MustCompile(`^/([^/\\\x00-\x20\x7f][^\\\x00-\x20\x7f]*)?$`)

func pageOrHome(next string) string {
	if len(next) > maxNextBytes || !ownPath.MatchString(next) {
		return "/"
	}
	return next
}

func (g *Gate) client(r *http.Request, found *endpoints) *oauth2.Config {
	return &oauth2.Config{
		ClientID: g.oidc.ClientID, ClientSecret: g.oidc.ClientSecret, Endpoint: found.Endpoint(),
		RedirectURL: g.origin(r) + callbackPath, Scopes: append([]string{oidc.ScopeOpenID}, g.oidc.Scopes...),
	}
}

// loginCookie holds one attempt's secrets. It is named by the attempt's state, so
// that two tabs can sign in at once, and the provider's redirect brings it back.
func (g *Gate) loginCookie(state string, secrets url.Values, life time.Duration) http.Cookie {
	return http.Cookie{Name: g.cookie + "_" + state, Value: secrets.Encode(), MaxAge: int(life.Seconds()), SameSite: http.SameSiteLaxMode}
}

// login sends a browser to the provider. The node keeps nothing, so any node can take it back.
func (g *Gate) login(w http.ResponseWriter, r *http.Request) {
	found, err := g.oidc.find()
	if err != nil {
		turnAway(w, "provider")
		return
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	g.set(w, r, g.loginCookie(state, url.Values{"nonce": {nonce}, "verifier": {verifier}, "next": {pageOrHome(r.URL.Query().Get("next"))}}, loginTime))
	redirect(w, g.client(r, found).AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)))
}

var problems = map[error]string{store.ErrStranger: "stranger", store.ErrEmailTaken: "email", store.ErrUserDisabled: "disabled", errDenied: "denied"}

var errDenied = errors.New("the provider has denied access")

func (g *Gate) callback(w http.ResponseWriter, r *http.Request) {
	spent := g.loginCookie(r.URL.Query().Get("state"), nil, -time.Second)
	cookie, err := r.Cookie(spent.Name)
	if err != nil {
		turnAway(w, "state")
		return
	}
	g.set(w, r, spent)
	secrets, _ := url.ParseQuery(cookie.Value) // what is lost fails the checks
	grounds, err := g.redeem(oidc.ClientContext(r.Context(), g.oidc.client), r, secrets)
	if err == nil {
		_, err = g.begin(w, r, grounds)
	}
	if err == nil {
		redirect(w, pageOrHome(secrets.Get("next")))
		return
	}
	for known, problem := range problems {
		if errors.Is(err, known) {
			turnAway(w, problem)
			return
		}
	}
	slog.Error("an OIDC sign-in failed", "error", err)
	turnAway(w, "provider")
}

// redeem exchanges the callback's code for who has signed in.
func (g *Gate) redeem(ctx context.Context, r *http.Request, secrets url.Values) (none store.Grounds, _ error) {
	answer := r.URL.Query()
	if code := answer.Get("error"); code == "access_denied" {
		return none, errDenied
	} else if code != "" {
		return none, fmt.Errorf("the provider answered %.100q: %.300q", code, answer.Get("error_description"))
	}
	found, err := g.oidc.find()
	if err != nil {
		return none, err
	}
	tokens, err := g.client(r, found).Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(secrets.Get("verifier")))
	if err != nil {
		return none, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, said, err := g.oidc.verify(ctx, raw, g.oidc.ClientID)
	if err != nil {
		return none, err
	}
	if token.Nonce == "" || token.Nonce != secrets.Get("nonce") {
		return none, errors.New("the ID token has another sign-in's nonce")
	}
	if g.oidc.lacks(said) && found.UserInfoEndpoint() != "" {
		if said, err = withUserInfo(ctx, found, tokens, said); err != nil {
			return none, err
		}
	}
	return g.identify(ctx, token, said, false)
}

// withUserInfo adds what the provider keeps out of its ID tokens.
func withUserInfo(ctx context.Context, found *endpoints, tokens *oauth2.Token, said claims) (claims, error) {
	info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return nil, fmt.Errorf("the user info: %w", err)
	}
	var all claims
	if info.Subject != said["sub"] || info.Claims(&all) != nil {
		return nil, errors.New("the user info is about someone else")
	}
	if said.text("email") != "" && said.text("email") != info.Email {
		delete(all, "email_verified")
	}
	maps.Copy(all, said)
	return all, nil
}
