package signin

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store"
)

const (
	maxTokenBytes = 30 << 10
	// clockSkew is how far the provider's clock may be ahead, as go-oidc has it for nbf.
	clockSkew = 5 * time.Minute
)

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
	case ctx.Err() != nil:
		err = ctx.Err()
	case err != nil && strings.HasPrefix(err.Error(), "failed to verify signature: fetching keys"): // go-oidc keeps no cause
		slog.Error("cannot read the OIDC provider's keys", "issuer", p.Issuer, "error", brief(err))
		err = errProviderAway
	case err != nil:
		err = refusal("%.200s", strings.TrimPrefix(err.Error(), "oidc: "))
	case !slices.ContainsFunc(token.Audience, func(a string) bool { return slices.Contains(audiences, a) }):
		err = refusal("its audience is %s, which is not this node's", fault.Quote(strings.Join(token.Audience, " ")))
	case time.Until(token.IssuedAt) > clockSkew: // it would count as newer than all that follow
		err = refusal("it was issued in the future")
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
	user, err := g.db.Identify(ctx, a, g.oidc.AddUsers)
	if fault.CodeOf(err) == fault.Unauthenticated {
		slog.Warn("an OIDC user was turned away", "subject", a.Subject, "verified_email", a.Email, "reason", err)
	}
	return store.Grounds{User: user, Method: store.ByOIDC, Identity: a.Identity}, err
}
