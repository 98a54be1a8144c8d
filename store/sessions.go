package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/world"
)

// cachedSessions bounds the sessions that a node remembers.
const cachedSessions = 50_000

// How a session began.
const (
	ByKey     = "key"
	ByOIDC    = "oidc"
	ByDevLink = "dev"
)

// Session is a sign-in that expires: a browser's, or that of an OIDC token.
type Session struct {
	world.Session
	Method string
}

// Grounds are what a session begins on. It ends with its Key, or the link of its Identity.
type Grounds struct {
	User, Method string
	Key          int64
	Identity     directory.Identity
	// Grant is that of the Key.
	world.Grant
}

// BeginSession makes a secret stand for a user, unless it has been used before
// or the grounds no longer hold. Sessions that have expired are removed.
func (s *Store) BeginSession(ctx context.Context, secret string, on Grounds, expires time.Time) (Session, error) {
	if _, err := s.pinned.Exec(ctx, `delete from api_key where id = any(array(
		select id from api_key where expires_at < now() order by expires_at limit 100 for update skip locked))`); err != nil {
		return Session{}, err
	}
	hash := sha256.Sum256([]byte(secret))
	// The locks make whatever would end the session either come first, or wait and see the new row.
	// They are taken in the order in which changes take them.
	_, err := s.planned.Exec(ctx, `insert into api_key (hash, account, label, expires_at, parent, scopes, valid_until)
		select $1, $2, $3, least($4::timestamptz, $9), nullif($5::bigint, 0), $8, $9 where case
			when $6 <> '' and not exists (select from identity where issuer = $6 and subject = $7 and account = $2 for share) then false
			when not exists (select from account where id = $2 and not disabled for share) then false
			else $5 = 0 or exists (select from api_key where id = $5 and revoked_at is null for share) end
		on conflict (hash) do nothing`, hash[:], on.User, on.Method, expires, on.Key, on.Identity.Issuer, on.Identity.Subject, on.Scopes().Names(), zeronull.Timestamptz(on.Until))
	if err != nil {
		return Session{}, err
	}
	return s.ResumeSession(ctx, secret)
}

// ErrNoSession refuses a secret that no session has. Its words are those for one that has ended.
var ErrNoSession = new(*world.ErrSessionEnded)

// ResumeSession returns the session of a secret, on any node.
func (s *Store) ResumeSession(ctx context.Context, secret string) (Session, error) {
	hash := sha256.Sum256([]byte(secret))
	session, known := s.sessions.Get(hash)
	if !known {
		var epoch int64
		var revoked bool
		var stored storedGrant
		err := s.pinned.QueryRow(ctx, `select id, account, expires_at, label, scopes, valid_until, revoked_at is not null, epoch from api_key, head
			where hash = $1 and expires_at is not null`, hash[:]).
			Scan(&session.Key, &session.User, &session.Expires, &session.Method, &stored.scopes, &stored.until, &revoked, &epoch)
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			err = ErrNoSession
		case revoked:
			err = world.ErrSessionEnded
		case err == nil:
			err = s.syncTo(ctx, epoch)
		}
		if err != nil {
			return session, err
		}
		session.Grant = stored.grant()
		s.sessions.Add(hash, session)
	}
	_, err := s.World().Caller(session.Session)
	return session, err
}

// EndSession signs a browser out, with the subscriptions that it opened.
func (s *Store) EndSession(ctx context.Context, session Session) error {
	return s.change(ctx, func(c *control) error { return c.revoke(ctx, "id = $2", session.Key) })
}

// revoke ends the sessions that meet a condition, whose arguments begin at $2.
func (c *control) revoke(ctx context.Context, condition string, args ...any) error {
	_, err := c.Exec(ctx, "update api_key set revoked_at = now(), revoked_epoch = $1 where revoked_at is null and "+condition, append([]any{c.epoch}, args...)...)
	return err
}
