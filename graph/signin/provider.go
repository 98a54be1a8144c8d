package signin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/singleflight"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store"
)

const (
	providerTimeout = 10 * time.Second
	maxTokenBytes   = 30 << 10
)

// OIDC names a provider, and says how to read what it says.
type OIDC struct {
	Issuer, ClientID, ClientSecret string
	// Scopes are asked for beside openid.
	Scopes []string
	// Audiences are those, beside the client, whose tokens work on the API.
	Audiences []string
	// KnownOnly turns away people whom the directory lacks, where they would be added.
	KnownOnly bool
	ClaimNames
}

// Check tells what is wrong with the settings. It does not call the provider.
func (o OIDC) Check() error {
	issuer, err := url.Parse(o.Issuer)
	if err != nil || issuer.Host == "" || issuer.Scheme != "https" && (issuer.Scheme != "http" || !local(issuer.Hostname())) {
		return fmt.Errorf("the OIDC issuer must be an https URL, or http on this machine, not %q", o.Issuer)
	}
	if o.ClientID == "" {
		return errors.New("an OIDC issuer needs a client id")
	}
	return nil
}

func local(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// provider is found when it is first needed, so that a node starts, and keys work, while it is away.
type provider struct {
	OIDC
	client  *http.Client
	finding singleflight.Group
	found   atomic.Pointer[endpoints]
}

type endpoints struct {
	*oidc.Provider
	verifier *oidc.IDTokenVerifier
}

var errProviderAway = fault.New(fault.Unavailable, "the OIDC provider cannot be reached; the server's log has the cause")

func newProvider(o OIDC) *provider {
	// Calls are rare, so no connection is kept.
	return &provider{OIDC: o, client: &http.Client{Timeout: providerTimeout, Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}}
}

func (p *provider) find() (*endpoints, error) {
	if found := p.found.Load(); found != nil {
		return found, nil
	}
	_, err, _ := p.finding.Do("", func() (any, error) {
		found, err := oidc.NewProvider(oidc.ClientContext(context.Background(), p.client), p.Issuer)
		if err != nil {
			slog.Error("cannot read the OIDC provider's configuration", "issuer", p.Issuer, "error", err)
			return nil, errProviderAway
		}
		p.found.Store(&endpoints{found, found.Verifier(&oidc.Config{SkipClientIDCheck: true})}) // verify checks the audience
		return nil, nil
	})
	return p.found.Load(), err
}

// verify checks a token's signature, issuer and times, and that it is meant for one of the audiences.
func (p *provider) verify(ctx context.Context, raw string, audiences ...string) (*oidc.IDToken, claims, error) {
	if len(raw) > maxTokenBytes {
		return nil, nil, refusal("it is longer than %d KB", maxTokenBytes>>10)
	}
	found, err := p.find()
	if err != nil {
		return nil, nil, err
	}
	var said claims
	token, err := found.verifier.Verify(ctx, raw)
	if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
		return nil, nil, world.ErrSessionEnded
	}
	switch {
	case err != nil && strings.HasPrefix(err.Error(), "failed to verify signature: fetching keys"): // go-oidc keeps no cause
		slog.Error("cannot read the OIDC provider's keys", "issuer", p.Issuer, "error", err)
		err = errProviderAway
	case err != nil:
		err = refusal("%.200s", strings.TrimPrefix(err.Error(), "oidc: "))
	case !slices.ContainsFunc(token.Audience, func(a string) bool { return slices.Contains(audiences, a) }):
		err = refusal("its audience is %s, which is not this node's", fault.Quote(strings.Join(token.Audience, " ")))
	case token.Claims(&said) != nil || said["events"] != nil:
		err = refusal("it is neither an ID token nor an access token")
	}
	return token, said, err
}

func refusal(format string, args ...any) error {
	return fault.New(fault.Unauthenticated, "the token is refused: "+format, args...)
}

// signInByToken verifies a token once. From then on it is the secret of a session, on every node.
func (g *Gate) signInByToken(ctx context.Context, raw string) (store.Session, error) {
	session, err := g.db.ResumeSession(ctx, raw)
	if !errors.Is(err, store.ErrNoSession) {
		return session, err
	}
	token, said, err := g.oidc.verify(ctx, raw, append([]string{g.oidc.ClientID}, g.oidc.Audiences...)...)
	if err != nil {
		return session, err
	}
	grounds, err := g.identify(ctx, token, said, true)
	if err != nil {
		return session, err
	}
	return g.db.BeginSession(ctx, raw, grounds, token.Expiry)
}

func (g *Gate) identify(ctx context.Context, token *oidc.IDToken, said claims, byToken bool) (store.Grounds, error) {
	a := store.Assertion{IssuedAt: token.IssuedAt, ByToken: byToken}
	if a.Issuer, a.Subject = g.oidc.Issuer, token.Subject; a.IssuedAt.IsZero() {
		a.IssuedAt = time.Now().Truncate(time.Second)
	}
	err := a.Check()
	if err == nil {
		a.Claims, err = g.oidc.read(said)
	}
	if err != nil {
		return store.Grounds{}, refusal("%v", err)
	}
	user, err := g.db.Identify(ctx, a, !g.oidc.KnownOnly)
	if fault.CodeOf(err) == fault.Unauthenticated {
		slog.Warn("an OIDC user was turned away", "subject", a.Subject, "verified_email", a.Email, "reason", err)
	}
	return store.Grounds{User: user, Method: store.ByOIDC, Identity: a.Identity}, err
}
