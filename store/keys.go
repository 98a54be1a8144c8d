package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/engine/world"
)

const maxKeyLabelBytes = 255

// ErrNoKey refuses the id of a key that does not exist.
var ErrNoKey = fault.New(fault.NotFound, "there is no such key")

// Key describes an API key. Only a hash of its secret is stored; the secret is
// random, so a fast hash is enough.
type Key struct {
	ID    int64
	User  string
	Label string
	world.Grant
	CreatedAt time.Time
	RevokedAt *time.Time
}

const keyColumns = "id, account, label, scopes, valid_until, created_at, revoked_at"

// storedGrant is the columns scopes and valid_until.
type storedGrant struct {
	scopes []string
	until  zeronull.Timestamptz
}

func (g storedGrant) grant() world.Grant {
	scopes, _ := world.ParseScopes(g.scopes) // what cannot be read grants nothing
	return world.NewGrant(scopes, time.Time(g.until))
}

func scanKey(row pgx.CollectableRow) (k Key, _ error) {
	var stored storedGrant
	err := row.Scan(&k.ID, &k.User, &k.Label, &stored.scopes, &stored.until, &k.CreatedAt, &k.RevokedAt)
	k.Grant = stored.grant()
	return k, err
}

func (k Key) audited(change string) audited {
	return audited{"user " + k.User, fmt.Sprintf("key %d %q %s", k.ID, k.Label, change)}
}

// KeyRequest asks for a new key.
type KeyRequest struct {
	User, Label string
	world.Grant
	// Enroll adds the user if unknown, and with Admin makes them an administrator.
	Enroll, Admin bool
}

func (r *KeyRequest) check(by world.Session) (err error) {
	if r.User, err = directory.UserID(r.User); err != nil {
		return fault.Within("user", err)
	}
	switch err := value.CheckText(r.Label); {
	case err != nil:
		return fault.Within("label", err)
	case len(r.Label) > maxKeyLabelBytes:
		return fault.Input("label", "must be at most %d bytes long", maxKeyLabelBytes)
	case !r.Until.IsZero() && (!r.Until.After(time.Now()) || r.Until.UTC().Year() > 9999):
		return fault.Input("expiresAt", "must be in the future, and before the year 10000")
	}
	return by.Covers(r.Grant)
}

// enrolls reports whether the request changes its user.
func (r *KeyRequest) enrolls(d *directory.Directory) bool {
	u := d.User(r.User)
	return r.Enroll && (u == nil || r.Admin && !u.Admin && !u.Disabled)
}

// keyAuthor names a change by its mutation or, if no user makes it, by the command.
func keyAuthor(by world.Session, mutation string) author {
	if by.User == "" {
		return author{by, "token"}
	}
	return author{by, mutation}
}

// CreateKey makes a key for an enabled user that reaches no further than its maker's, and returns its secret.
func (s *Store) CreateKey(ctx context.Context, maker world.Session, r KeyRequest) (key Key, secret string, _ error) {
	if err := r.check(maker); err != nil {
		return key, "", err
	}
	by, secret := keyAuthor(maker, "keyCreate"), "rsk_"+rand.Text()
	insert := func(tx pgx.Tx) (err error) {
		hash := sha256.Sum256([]byte(secret))
		rows, _ := tx.Query(ctx, `insert into api_key (hash, account, label, scopes, valid_until)
			select $1, id, $3, $4, $5 from account where id = $2 and not disabled returning `+keyColumns,
			hash[:], r.User, r.Label, r.Scopes().Names(), zeronull.Timestamptz(r.Until))
		if key, err = pgx.CollectOneRow(rows, scanKey); errors.Is(err, pgx.ErrNoRows) {
			return fault.Input("user", "%s is unknown or disabled", fault.Quote(r.User))
		} else if err != nil {
			return err
		}
		return by.record(ctx, tx, key.audited("created: "+key.String()))
	}
	if !r.enrolls(s.World().Directory) {
		err := s.administerAside(ctx, by, insert)
		return key, secret, err
	}
	err := s.administer(ctx, by, func(c *control) error {
		account := c.world.Directory.Account(r.User)
		account.Admin = account.Admin || r.Admin
		if err := c.putAccounts(ctx, by, []directory.Account{account}); err != nil {
			return err
		}
		return insert(c)
	})
	return key, secret, err
}

// administerAside is administer for what is no part of the World, so that writers
// go on. Whatever would disable a user either comes first, or waits and sees the change.
func (s *Store) administerAside(ctx context.Context, by author, apply func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, s.planned, func(tx pgx.Tx) error {
		var epoch int64
		if err := tx.QueryRow(ctx, "select epoch from head for share").Scan(&epoch); err != nil {
			return err
		}
		if err := cmp.Or(s.syncTo(ctx, epoch), by.administers(s.World())); err != nil {
			return err
		}
		return apply(tx)
	})
}

// Enroll returns the secret of a new key with every scope, for a user who is
// added if unknown and, if asked, made an administrator.
func (s *Store) Enroll(ctx context.Context, name string, admin bool, label string) (string, error) {
	_, secret, err := s.CreateKey(ctx, world.Session{}, KeyRequest{User: name, Label: label, Enroll: true, Admin: admin})
	return secret, err
}

// Keys lists the keys of a user or, for "", of everyone, newest first and before an id.
func (s *Store) Keys(ctx context.Context, user string, before int64, limit int) ([]Key, error) {
	rows, _ := s.planned.Query(ctx, "select "+keyColumns+" from api_key where $1 in ('', account) and expires_at is null and id < $2 order by id desc limit $3", user, before, limit)
	return pgx.CollectRows(rows, scanKey)
}

// RevokeKeys ends keys, all or none, with the subscriptions and browser sessions that they opened.
func (s *Store) RevokeKeys(ctx context.Context, revoker world.Session, ids ...int64) (keys []Key, err error) {
	by := keyAuthor(revoker, "keyRevoke")
	err = s.administer(ctx, by, func(c *control) error {
		rows, _ := c.Query(ctx, `update api_key set revoked_at = now(), revoked_epoch = $2
			where id = any($1) and expires_at is null and revoked_at is null returning `+keyColumns, ids, c.epoch)
		ended, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (audited, error) {
			key, err := scanKey(row)
			return key.audited("revoked"), err
		})
		if err != nil {
			return err
		}
		rows, _ = c.Query(ctx, "select "+keyColumns+" from api_key where id = any($1) and expires_at is null order by id desc", ids)
		if keys, err = pgx.CollectRows(rows, scanKey); err != nil || len(keys) < len(ids) {
			return cmp.Or(err, error(ErrNoKey))
		}
		// A statement of its own sees the sessions that the first has waited for.
		if err := c.revoke(ctx, "parent = any($2)", ids); err != nil {
			return err
		}
		return by.record(ctx, c, ended...)
	})
	return keys, err
}

// SignIn returns the session of a key's secret. A key that this node has not
// seen is looked up, so a new one works at once everywhere.
func (s *Store) SignIn(ctx context.Context, secret string) (world.Session, error) {
	hash := sha256.Sum256([]byte(secret))
	s.keys.RLock()
	session, known := s.keys.byHash[hash]
	s.keys.RUnlock()
	var err error
	if !known {
		session, err = s.readKey(ctx, hash)
	}
	if err == nil {
		_, err = s.World().Caller(session)
	}
	return session, err
}

func (s *Store) readKey(ctx context.Context, hash [sha256.Size]byte) (session world.Session, _ error) {
	var stored storedGrant
	var epoch int64
	err := s.pinned.QueryRow(ctx, "select id, account, scopes, valid_until, epoch from api_key, head where hash = $1 and revoked_at is null and expires_at is null", hash[:]).
		Scan(&session.Key, &session.User, &stored.scopes, &stored.until, &epoch)
	if errors.Is(err, pgx.ErrNoRows) {
		return session, world.ErrSignedOut
	}
	if err == nil {
		err = s.syncTo(ctx, epoch)
	}
	if err == nil {
		session.Grant, session.Expires = stored.grant(), time.Time(stored.until)
		s.keys.add(hash, session)
	}
	return session, err
}

// keyCache holds the API keys that have been used on this node. The World tells which are revoked.
type keyCache struct {
	sync.RWMutex
	byHash map[[sha256.Size]byte]world.Session
}

func (c *keyCache) add(hash [sha256.Size]byte, session world.Session) {
	c.Lock()
	defer c.Unlock()
	if c.byHash == nil {
		c.byHash = map[[sha256.Size]byte]world.Session{}
	}
	c.byHash[hash] = session
}
