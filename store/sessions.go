package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/world"
)

// SessionPrefix begins the secret of a browser's session.
const SessionPrefix = "rss_"

// cachedSessions bounds the sessions that a node remembers.
const cachedSessions = 50_000

// BrowserSession is a sign-in that a cookie stands for.
type BrowserSession struct {
	world.Session
	// Method says how it began.
	Method string
}

// BeginSession returns the secret of a new session for an enabled user. If from
// has a key, the session ends with that. Sessions that have expired are removed.
func (s *Store) BeginSession(ctx context.Context, from world.Session, method string, expires time.Time) (string, error) {
	secret := SessionPrefix + rand.Text()
	hash := sha256.Sum256([]byte(secret))
	// The locks make a revocation or a disabling either come first, or wait and see the new row.
	begun, err := s.planned.Exec(ctx, `
		with expired as (delete from api_key where id in (select id from api_key where expires_at < now() limit 100 for update skip locked))
		insert into api_key (hash, account, label, expires_at, parent)
		select $1, id, $3, $4, nullif($5::bigint, 0) from account where id = $2 and not disabled
			and ($5 = 0 or exists (select from api_key where id = $5 and revoked_at is null for share))
		for share`, hash[:], from.User, method, expires, from.Key)
	if err == nil && begun.RowsAffected() == 0 {
		err = world.ErrSignedOut
	}
	return secret, err
}

// ResumeSession returns the session of a secret, on any node.
func (s *Store) ResumeSession(ctx context.Context, secret string) (BrowserSession, error) {
	hash := sha256.Sum256([]byte(secret))
	session, known := s.sessions.Get(hash)
	if !known {
		var epoch int64
		err := s.pinned.QueryRow(ctx, `select id, account, expires_at, label, epoch from api_key, head
			where hash = $1 and revoked_at is null and expires_at is not null`, hash[:]).
			Scan(&session.Key, &session.User, &session.Expires, &session.Method, &epoch)
		if errors.Is(err, pgx.ErrNoRows) {
			return session, world.ErrSessionEnded
		}
		if err == nil {
			err = s.syncTo(ctx, epoch)
		}
		if err != nil {
			return session, err
		}
		s.sessions.Add(hash, session)
	}
	if _, err := s.World().Caller(session.Session); err != nil {
		return session, world.ErrSessionEnded
	}
	return session, nil
}

// EndSession signs a browser out, with the subscriptions that it opened.
func (s *Store) EndSession(ctx context.Context, session BrowserSession) error {
	return s.change(ctx, func(c *control) error {
		_, err := c.Exec(ctx, "update api_key set revoked_at = now(), revoked_epoch = $2 where id = $1", session.Key, c.epoch)
		return err
	})
}
