package store

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/engine/world"
)

// ErrNoAdministrator refuses a caller who is not one.
var ErrNoAdministrator = fault.New(fault.Forbidden, "only administrators may do this")

// author is who makes an audited change, and by which mutation or command.
// One with no Key is a program that has the database itself.
type author struct {
	world.Session
	action string
}

// administers judges the author inside the change, since the node that let
// them in may not have heard yet that their right has ended.
func (a author) administers(w *world.World) error {
	if a.Key == 0 {
		return nil
	}
	user, err := w.Caller(a.Session)
	if err == nil && !user.Admin {
		return ErrNoAdministrator
	}
	return err
}

// administer is change for an administrator.
func (s *Store) administer(ctx context.Context, by author, apply func(*control) error) error {
	return s.change(ctx, func(c *control) error {
		if err := by.administers(c.world); err != nil {
			return err
		}
		return apply(c)
	})
}

// audited says how one thing, such as "user kim", has changed. It must hold no secret.
type audited struct{ subject, change string }

// record adds to the audit. It must be given the transaction that makes the changes.
func (a author) record(ctx context.Context, tx querier, changes ...audited) error {
	if len(changes) == 0 {
		return nil
	}
	subjects, texts := make([]string, len(changes)), make([]string, len(changes))
	for i, c := range changes {
		subjects[i], texts[i] = c.subject, c.change
	}
	rows, _ := tx.Query(ctx, `insert into audit (actor, key_id, action, subject, change)
		select $1, (select case when expires_at is null then id else parent end from api_key where id = $2), $3, * from unnest($4::text[], $5::text[])`,
		a.User, a.Key, a.action, subjects, texts)
	rows.Close()
	return rows.Err()
}

var numberOrBoolean = regexp.MustCompile(`^(-?[0-9][0-9.eE+-]{0,40}|true|false)$`)

// settingChange leaves out text and lists, where someone may have put a password.
func settingChange(name string, before, after value.Document) audited {
	change := "changed"
	if plain := numberOrBoolean.MatchString(string(after)); plain && numberOrBoolean.MatchString(string(before)) {
		change = string(before) + " → " + string(after)
	} else if plain {
		change = string(after)
	}
	return audited{"setting " + name, change}
}

// audited leaves the users to putAccounts, which says more of them.
func (p *Plan) audited(project string) (changes []audited) {
	if len(p.Changes) > 0 {
		changes = append(changes, audited{"project " + project, "deployed"})
	}
	for _, line := range p.Changes {
		subject, change, _ := strings.Cut(line, ": ")
		switch kind, name, _ := strings.Cut(subject, " "); {
		case kind == "setting" && p.Project.Shared.Settings[name].First != "":
			changes = append(changes, settingChange(name, p.Before.Shared.Settings[name].Value, p.Project.Shared.Settings[name].First))
		case kind != "user":
			changes = append(changes, audited{subject, change})
		}
	}
	return changes
}

// AuditEntry is one thing that was changed.
type AuditEntry struct {
	ID int64
	At time.Time
	// Actor is "" for a command that was run on the database, and Key nil unless an API key was used.
	Actor                   string
	Key                     *int64
	Action, Subject, Change string
}

// AuditFilter keeps the entries that have each of its values which is not "".
type AuditFilter struct{ Actor, Action, Subject string }

// Audit returns the entries before the one with an id, newest first.
func (s *Store) Audit(ctx context.Context, f AuditFilter, before int64, limit int) ([]AuditEntry, error) {
	rows, _ := s.planned.Query(ctx, `select id, at, actor, key_id, action, subject, change from audit
		where id < $4 and ($1 = '' or actor = $1) and ($2 = '' or action = $2) and ($3 = '' or subject = $3) order by id desc limit $5`,
		f.Actor, f.Action, f.Subject, before, limit)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[AuditEntry])
}
