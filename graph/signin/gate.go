// Package signin tells who a caller is, by API key, cookie or OIDC token, and
// serves /auth, where browsers get and give up their cookie.
package signin

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store"
)

const (
	defaultLifetime = 12 * time.Hour
	// cookiePrefix begins the secret in a cookie, and tokenPrefix every JWT.
	cookiePrefix = "rss_"
	tokenPrefix  = "ey"
)

// Options say how people may sign in, beside API keys.
type Options struct {
	// Lifetime is how long a browser stays signed in. Zero is 12 hours.
	Lifetime time.Duration
	// OIDC is the provider, or nil.
	OIDC *OIDC
	// Dev is the link that routeslip dev prints, or nil.
	Dev *DevLink
}

// Gate is one node's sign-in.
type Gate struct {
	db       *store.Store
	lifetime time.Duration
	dev      *DevLink
	oidc     *provider
	// attempts are counted by address, and signIns by user.
	attempts, signIns buckets
	site
}

// New returns the gate of a node that people reach at publicURL, which may be "".
func New(db *store.Store, publicURL string, options Options) *Gate {
	g := &Gate{db: db, lifetime: cmp.Or(options.Lifetime, defaultLifetime), dev: options.Dev, site: newSite(publicURL, db.Installation())}
	g.attempts, g.signIns = newBuckets(attemptsByAddress), newBuckets(signInsByUser)
	if options.OIDC != nil {
		g.oidc = &provider{OIDC: *options.OIDC, client: newProviderClient()}
	}
	return g
}

// Issuer returns the OIDC issuer, or "".
func (g *Gate) Issuer() string {
	if g.oidc == nil {
		return ""
	}
	return g.oidc.Issuer
}

// SignIn returns the session of an API key, a token or a cookie's secret.
func (g *Gate) SignIn(ctx context.Context, secret string) (world.Session, error) {
	switch {
	case strings.HasPrefix(secret, cookiePrefix):
		session, err := g.db.ResumeSession(ctx, secret)
		return session.Session, err
	case g.oidc != nil && strings.HasPrefix(secret, tokenPrefix):
		session, err := g.signInByToken(ctx, secret)
		return session.Session, err
	}
	return g.db.SignIn(ctx, secret)
}
