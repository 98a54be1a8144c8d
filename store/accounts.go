package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
)

// ChangeAccounts stores the accounts that edit returns. No other change to the
// directory comes between what edit is given and what is stored.
func (s *Store) ChangeAccounts(ctx context.Context, editor world.Session, edit func(*directory.Directory) ([]directory.Account, error)) error {
	by := author{editor, "userSet"}
	return s.administer(ctx, by, func(c *control) error {
		accounts, err := edit(c.world.Directory)
		if err != nil {
			return err
		}
		return c.putAccounts(ctx, by, accounts)
	})
}

// putAccounts also audits the changes, revokes the keys of disabled users, and tells
// the worklists of those whose principals changed. It may take the log's lock.
func (c *control) putAccounts(ctx context.Context, by author, accounts []directory.Account) error {
	if len(accounts) == 0 {
		return nil
	}
	var ids, moved []string
	var profiles []directory.Profile
	var disabled, manual []bool
	var absences []*directory.Absence
	var losers []string
	for _, a := range accounts {
		ids, profiles = append(ids, a.ID), append(profiles, a.Profile)
		disabled, manual = append(disabled, a.Disabled), append(manual, a.Manual)
		absences = append(absences, a.Absence)
		old, now := c.world.Directory.User(a.ID), directory.NewUser(a)
		if old != nil && !slices.Equal(old.Principals, now.Principals) {
			moved = append(moved, a.ID)
		}
		if old != nil && (a.Disabled && !old.Disabled || slices.ContainsFunc(old.Principals, func(p string) bool { return !now.Holds(p) })) {
			losers = append(losers, a.ID)
		}
	}
	if losers != nil { // tasks that they have opened go back to the others
		if err := enqueue(ctx, c.Conn(), job{args: refreshJob{Users: losers}}); err != nil {
			return err
		}
	}
	if err := by.record(ctx, c, accountChanges(c.world.Directory, accounts)...); err != nil {
		return err
	}
	batch := &pgx.Batch{}
	batch.Queue(`insert into account select *, $5 from unnest($1::text[], $2::jsonb[], $3::boolean[], $4::boolean[], $6::jsonb[])
		on conflict (id) do update set profile = excluded.profile, disabled = excluded.disabled, manual = excluded.manual, absence = excluded.absence, epoch = $5`,
		ids, profiles, disabled, manual, c.epoch, absences)
	batch.Queue(`update api_key k set revoked_at = now(), revoked_epoch = $1
		from account a where a.epoch = $1 and a.disabled and k.account = a.id and k.revoked_at is null`, c.epoch)
	if len(moved) > 0 {
		batch.Queue("select lock_log($1)", c.epoch)
		batch.Queue(`insert into event (at, instance_id, task_id, kind, process, actor, has, data)
			select $1, 0, 0, $2, '', $3, array[id], '{}' from unnest($4::text[]) id`, time.Now(), machine.PrincipalsChanged, by.User, moved)
	}
	return c.SendBatch(ctx, batch).Close()
}

func accountChanges(d *directory.Directory, accounts []directory.Account) (changes []audited) {
	for _, a := range accounts {
		parts := a.Changes(d.Account(a.ID))
		if d.User(a.ID) == nil {
			parts = slices.Insert(parts, 0, "added")
		}
		if len(parts) > 0 {
			changes = append(changes, audited{"user " + a.ID, strings.Join(parts, ", ")})
		}
	}
	return changes
}

type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}
