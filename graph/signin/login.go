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

func (g *Gate) redirectURI(r *http.Request) oauth2.AuthCodeOption {
	return oauth2.SetAuthURLParam("redirect_uri", g.origin(r)+callbackPath)
}

// loginCookie holds one attempt's secrets. It is named by the attempt's state, so
// that two tabs can sign in at once, and the provider's redirect brings it back.
func (g *Gate) loginCookie(state string, secrets url.Values, life time.Duration) http.Cookie {
	return http.Cookie{Name: g.cookie + "_" + state, Value: secrets.Encode(), MaxAge: int(life.Seconds()), SameSite: http.SameSiteLaxMode}
}

// login sends a browser to the provider. The node keeps nothing, so any node can take it back.
func (g *Gate) login(w http.ResponseWriter, r *http.Request) {
	found, err := g.oidc.find()
	if err != nil || found.oauth.Endpoint.AuthURL == "" {
		turnAway(w, "provider")
		return
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	g.set(w, r, g.loginCookie(state, url.Values{"nonce": {nonce}, "verifier": {verifier}, "next": {pageOrHome(r.URL.Query().Get("next"))}}, loginTime))
	redirect(w, found.oauth.AuthCodeURL(state, g.redirectURI(r), oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)))
}

var problems = map[error]string{store.ErrStranger: "stranger", store.ErrEmailTaken: "email", store.ErrUserDisabled: "disabled", errDenied: "denied", errTooMany: "busy"}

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
	slog.Error("an OIDC sign-in failed", "error", brief(err))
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
	if err := g.attempts.admit(address(r)); err != nil {
		return none, err
	}
	found, err := g.oidc.find()
	if err != nil {
		return none, err
	}
	if (found.namesItself || answer.Has("iss")) && answer.Get("iss") != g.oidc.Issuer {
		return none, fmt.Errorf("the redirect names the issuer %.100q", answer.Get("iss"))
	}
	tokens, err := found.oauth.Exchange(ctx, answer.Get("code"), g.redirectURI(r), oauth2.VerifierOption(secrets.Get("verifier")))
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
	// OpenID Connect Core 3.1.3.7, which go-oidc leaves to its caller.
	if party := said.text("azp"); party != g.oidc.ClientID && (party != "" || len(token.Audience) > 1) {
		return none, errors.New("the ID token was not issued to this client")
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
	// Each vouches only for the address that it gives.
	if address := said.text("email"); address == "" && info.Email != "" {
		delete(said, "email_verified")
	} else if address != "" && address != info.Email {
		delete(all, "email_verified")
	}
	maps.Copy(all, said)
	return all, nil
}
