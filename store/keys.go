package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
)

// Key describes an API key. Only a hash of its secret is stored; the secret is
// random, so a fast hash is enough.
type Key struct {
	ID        int64
	User      string
	Label     string
	CreatedAt time.Time
	RevokedAt *time.Time
}

const keyColumns = "id, account, label, created_at, revoked_at"

// CreateKey makes a key for an enabled user, and returns its secret.
func (s *Store) CreateKey(ctx context.Context, user, label string) (Key, string, error) {
	secret := "rsk_" + rand.Text()
	hash := sha256.Sum256([]byte(secret))
	rows, _ := s.planned.Query(ctx, `insert into api_key (hash, account, label)
		select $1, id, $3 from account where id = $2 and not disabled returning `+keyColumns, hash[:], user, label)
	key, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Key])
	if errors.Is(err, pgx.ErrNoRows) {
		err = fault.Input("user", "%s is unknown or disabled", fault.Quote(user))
	}
	return key, secret, err
}

// Enroll returns a new key's secret for a user, who is added if unknown and, if asked, made an administrator.
func (s *Store) Enroll(ctx context.Context, name string, admin bool, label string) (string, error) {
	id, err := directory.UserID(name)
	if err != nil {
		return "", fault.Within("user", err)
	}
	if u := s.World().Directory.User(id); u == nil || admin && !u.Admin && !u.Disabled {
		err := s.ChangeAccounts(ctx, "", func(d *directory.Directory) ([]directory.Account, error) {
			account := d.Account(id)
			account.Admin = account.Admin || admin
			return []directory.Account{account}, nil
		})
		if err != nil {
			return "", err
		}
	}
	_, secret, err := s.CreateKey(ctx, id, label)
	return secret, err
}

// Keys lists the keys of a user or, for "", of everyone, newest first and before an id.
func (s *Store) Keys(ctx context.Context, user string, before int64, limit int) ([]Key, error) {
	rows, _ := s.planned.Query(ctx, "select "+keyColumns+" from api_key where $1 in ('', account) and expires_at is null and id < $2 order by id desc limit $3", user, before, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Key])
}

// RevokeKey ends a key, with the subscriptions and browser sessions that it opened.
func (s *Store) RevokeKey(ctx context.Context, id int64) (key Key, err error) {
	err = s.change(ctx, func(c *control) error {
		rows, _ := c.Query(ctx, `update api_key set revoked_at = coalesce(revoked_at, now()), revoked_epoch = $2
			where id = $1 and expires_at is null returning `+keyColumns, id, c.epoch)
		if key, err = pgx.CollectOneRow(rows, pgx.RowToStructByPos[Key]); errors.Is(err, pgx.ErrNoRows) {
			return fault.New(fault.NotFound, "there is no such key")
		} else if err != nil {
			return err
		}
		// A statement of its own sees the sessions that the first has waited for.
		return c.revoke(ctx, "parent = $2", id)
	})
	return key, err
}

// SignIn returns the session of a key's secret. A key that this node has not
// seen is looked up, so a new one works at once everywhere.
func (s *Store) SignIn(ctx context.Context, secret string) (world.Session, error) {
	hash := sha256.Sum256([]byte(secret))
	known, ok := s.keys.Load(hash)
	if !ok {
		var session world.Session
		var epoch int64
		err := s.pinned.QueryRow(ctx, "select id, account, epoch from api_key, head where hash = $1 and revoked_at is null and expires_at is null", hash[:]).
			Scan(&session.Key, &session.User, &epoch)
		if errors.Is(err, pgx.ErrNoRows) {
			return session, world.ErrSignedOut
		}
		if err == nil {
			err = s.syncTo(ctx, epoch)
		}
		if err != nil {
			return session, err
		}
		known, _ = s.keys.LoadOrStore(hash, session)
	}
	_, err := s.World().Caller(known.(world.Session))
	return known.(world.Session), err
}
