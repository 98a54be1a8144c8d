package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
)

// Why a person whom the provider vouches for is not let in.
var (
	ErrStranger     = fault.New(fault.Unauthenticated, "the directory has no user for this person: ask an administrator to add or link one")
	ErrEmailTaken   = fault.New(fault.Unauthenticated, "the e-mail address belongs to several users, or to one who signs in as someone else: ask an administrator for a link")
	ErrUserDisabled = fault.New(fault.Unauthenticated, "the user is disabled")
)

// Assertion is what a provider has said in a sign-in or a token.
type Assertion struct {
	directory.Identity
	directory.Claims
	IssuedAt time.Time
	ByToken  bool
}

// LinkedIdentity is an identity with its user.
type LinkedIdentity struct {
	directory.Identity
	User   string
	Claims directory.Claims
	// IssuedAt is when the provider last spoke of it, or nil.
	IssuedAt *time.Time
}

const selectIdentities = "select issuer, subject, account, claims, issued_at from identity "

func readIdentities(ctx context.Context, db querier, condition string, args ...any) ([]LinkedIdentity, error) {
	rows, _ := db.Query(ctx, selectIdentities+condition, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (l LinkedIdentity, err error) {
		return l, row.Scan(&l.Issuer, &l.Subject, &l.User, &l.Claims, &l.IssuedAt)
	})
}

// lockIdentity returns one with no User if the identity is not linked.
func lockIdentity(ctx context.Context, tx pgx.Tx, id directory.Identity) (LinkedIdentity, error) {
	found, err := readIdentities(ctx, tx, "where issuer = $1 and subject = $2 for update", id.Issuer, id.Subject)
	if len(found) == 0 {
		return LinkedIdentity{Identity: id}, err
	}
	return found[0], err
}

func putIdentity(ctx context.Context, tx pgx.Tx, l LinkedIdentity) error {
	_, err := tx.Exec(ctx, `insert into identity values ($1, $2, $3, $4, $5)
		on conflict (issuer, subject) do update set account = $3, claims = $4, issued_at = $5`, l.Issuer, l.Subject, l.User, l.Claims, l.IssuedAt)
	return err
}

// after returns the identity once the assertion is heard, which changes nothing if a newer one was.
func (l LinkedIdentity) after(a Assertion) LinkedIdentity {
	if l.IssuedAt == nil || !a.IssuedAt.Before(*l.IssuedAt) {
		l.Claims, l.IssuedAt = l.Claims.Then(a.Claims, a.ByToken), &a.IssuedAt
	}
	return l
}

var errUnsettled = errors.New("the directory must change")

// Identify returns the user of an assertion, whom it brings up to date with the
// claims. With add, a person whom the directory lacks becomes a new user.
func (s *Store) Identify(ctx context.Context, a Assertion, add bool) (user string, _ error) {
	if err := s.Sync(ctx); err != nil {
		return "", err
	}
	// Most tokens tell nothing new, and must not hold up writers as a change to the World does.
	err := pgx.BeginFunc(ctx, s.planned, func(tx pgx.Tx) error {
		was, err := lockIdentity(ctx, tx, a.Identity)
		now, u := was.after(a), s.World().Directory.User(was.User)
		switch user = was.User; {
		case err != nil:
			return err
		case user == "" && !add && len(s.World().Directory.WithEmail(a.Email)) == 0: // which anyone can ask of a public issuer
			return ErrStranger
		case u != nil && u.Disabled:
			return ErrUserDisabled
		case u == nil || !now.Claims.Settled(was.Claims, u):
			return errUnsettled
		}
		return putIdentity(ctx, tx, now)
	})
	if !errors.Is(err, errUnsettled) {
		return user, err
	}
	err = s.change(ctx, func(c *control) error {
		was, err := lockIdentity(ctx, c, a.Identity)
		linked := was.User != ""
		if err == nil && !linked {
			was.User, err = c.recognize(ctx, a, add)
		}
		if user = was.User; err != nil {
			return err
		}
		if c.world.Directory.Account(user).Disabled {
			return ErrUserDisabled
		}
		now, by := was.after(a), author{world.Session{User: user}, "signIn"}
		if err := c.applyClaims(ctx, by, user, was.Claims, now.Claims); err != nil {
			return err
		}
		if err := putIdentity(ctx, c, now); err != nil || linked {
			return err
		}
		return by.record(ctx, c, linkChanges(a.Identity, "", user)...)
	})
	return user, err
}

// recognize finds the user of an identity that has no link.
func (c *control) recognize(ctx context.Context, a Assertion, add bool) (string, error) {
	owners := c.world.Directory.WithEmail(a.Email)
	switch {
	case len(owners) == 0 && add:
		return a.UserID(), nil
	case len(owners) == 0:
		return "", ErrStranger
	case len(owners) > 1:
		return "", ErrEmailTaken
	}
	// An address that has passed to someone else does not bring its former owner's work along.
	others, err := readIdentities(ctx, c, "where account = $1 and issuer = $2", owners[0].ID, a.Issuer)
	if len(others) > 0 {
		return "", ErrEmailTaken
	}
	return owners[0].ID, err
}

func (c *control) applyClaims(ctx context.Context, by author, user string, before, after directory.Claims) error {
	rows, _ := c.Query(ctx, "select users -> $1 from listing where users ? $1", user)
	profiles, err := pgx.CollectRows(rows, pgx.RowTo[directory.Profile])
	if err != nil {
		return err
	}
	listed := directory.Listing{}
	for _, p := range profiles {
		listed.Add(user, p)
	}
	account := c.world.Directory.Account(user)
	account.Profile = after.Apply(account.Profile, before, listed[user])
	return c.putAccounts(ctx, by, []directory.Account{account})
}

// Identities lists the identities that are linked to a user.
func (s *Store) Identities(ctx context.Context, user string) ([]LinkedIdentity, error) {
	return readIdentities(ctx, s.planned, "where account = $1 order by issuer, subject", user)
}

// LinkIdentity makes an identity sign in as a user or, for "", removes its link. The
// user that it had loses the groups that it brought, and their sessions by OIDC.
func (s *Store) LinkIdentity(ctx context.Context, linker world.Session, id directory.Identity, user string) error {
	by := author{linker, "identityLink"}
	if user == "" {
		by.action = "identityUnlink"
	}
	return s.administer(ctx, by, func(c *control) error {
		was, err := lockIdentity(ctx, c, id)
		switch {
		case err != nil:
			return err
		case user == "" && was.User == "":
			return fault.New(fault.NotFound, "there is no such link")
		case user == was.User:
			return nil
		case user == "":
			_, err = c.Exec(ctx, "delete from identity where issuer = $1 and subject = $2", id.Issuer, id.Subject)
		case c.world.Directory.User(user) == nil:
			return fault.Input("user", "%s is unknown", fault.Quote(user))
		default:
			err = putIdentity(ctx, c, LinkedIdentity{Identity: id, User: user})
		}
		if err == nil {
			err = by.record(ctx, c, linkChanges(id, was.User, user)...)
		}
		if err != nil || was.User == "" {
			return err
		}
		if err := c.revoke(ctx, "account = $2 and expires_at is not null and label = $3", was.User, ByOIDC); err != nil {
			return err
		}
		return c.applyClaims(ctx, by, was.User, was.Claims, was.Claims.Then(directory.Claims{}, false))
	})
}

// linkChanges describes the move of an identity between users, of whom one may be "".
func linkChanges(id directory.Identity, from, to string) (changes []audited) {
	who := fmt.Sprintf("subject %q of %q", id.Subject, id.Issuer)
	if from != "" {
		changes = append(changes, audited{"user " + from, "unlinked from " + who})
	}
	if to != "" {
		changes = append(changes, audited{"user " + to, "linked to " + who})
	}
	return changes
}
