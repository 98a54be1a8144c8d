package admin

import (
	"context"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/graph/transport"
)

func (r resolver) OidcIssuer(context.Context) (*string, error) { return optional(r.issuer), nil }

func (r resolver) Identities(ctx context.Context, user string) (list []Identity, _ error) {
	id, err := directory.UserID(user)
	if err != nil {
		return nil, fault.Within("user", err)
	}
	linked, err := r.db.Identities(ctx, id)
	for _, l := range linked {
		shown := Identity{Issuer: l.Issuer, Subject: l.Subject, Groups: l.Claims.Groups}
		if l.IssuedAt != nil {
			shown.IssuedAt = new(l.IssuedAt.UTC())
		}
		list = append(list, shown)
	}
	return list, err
}

func (r resolver) IdentityLink(ctx context.Context, issuer, subject, user string) (bool, error) {
	id, err := directory.UserID(user)
	if err != nil {
		return false, fault.Within("user", err)
	}
	return r.link(ctx, directory.Identity{Issuer: issuer, Subject: subject}, id)
}

func (r resolver) IdentityUnlink(ctx context.Context, issuer, subject string) (bool, error) {
	return r.link(ctx, directory.Identity{Issuer: issuer, Subject: subject}, "")
}

func (r resolver) link(ctx context.Context, id directory.Identity, user string) (bool, error) {
	if err := id.Check(); err != nil {
		return false, err
	}
	return true, r.db.LinkIdentity(ctx, transport.Session(ctx), id, user)
}
