package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"golang.org/x/sync/errgroup"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
)

const (
	refreshBatch = 2000
	// refreshBackstop is when the job runs that finishes a refresh which its own node could not.
	refreshBackstop = time.Minute
)

// refreshJob sends machine.Refresh to the instances of a process, or to those
// in which one of the users or their stand-ins has a task, from an id on.
type refreshJob struct {
	Process string   `json:"process,omitempty"`
	Users   []string `json:"users,omitempty"`
	After   ident.ID `json:"after,omitempty"`
}

func (refreshJob) Kind() string { return refreshKind }

// holdersFor returns the principals that a task of the users can be with. One
// that a stand-in has taken is with that stand-in alone, even after the absence.
func holdersFor(d *directory.Directory, users []string) (principals []string) {
	seen := map[string]bool{}
	for _, id := range users {
		for !seen[id] {
			seen[id], principals = true, append(principals, id, machine.AsleepPrefix+id)
			if u := d.User(id); u != nil && u.Absence != nil {
				id = u.Absence.StandIn
			}
		}
	}
	return principals
}

// refreshSome does one batch, and reports whether there may be more.
func (s *Store) refreshSome(ctx context.Context, j *refreshJob) (more bool, _ error) {
	sql, which := "select instance_id from instance where process = $1 and instance_id > $2 order by 1 limit $3", any(j.Process)
	if j.Process == "" {
		sql, which = "select distinct instance_id from viewer where principal = any($1) and task_id > 0 and instance_id > $2 order by 1 limit $3",
			holdersFor(s.World().Directory, j.Users)
	}
	rows, _ := s.planned.Query(ctx, sql, which, j.After, refreshBatch)
	ids, err := pgx.CollectRows(rows, pgx.RowTo[ident.ID])
	if err != nil {
		return false, err
	}
	var refreshing errgroup.Group
	refreshing.SetLimit(maxGroup / 2)
	for _, id := range ids {
		j.After = id
		refreshing.Go(func() error { return s.tell(id, machine.Refresh{}) })
	}
	return len(ids) == refreshBatch, refreshing.Wait()
}

func (s *Store) refreshAll(ctx context.Context, j refreshJob) (err error) {
	for more := true; more && err == nil; {
		more, err = s.refreshSome(ctx, &j)
	}
	return err
}

func (e *effects) refresh(ctx context.Context, j *river.Job[refreshJob]) error {
	if err := e.Sync(ctx); err != nil {
		return err
	}
	// The job may be for the start of an absence, which this node's clock must have reached.
	if err := pause(ctx, time.Until(j.ScheduledAt)); err != nil {
		return err
	}
	if more, err := e.refreshSome(ctx, &j.Args); !more || err != nil {
		return err
	}
	return e.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error { return enqueue(ctx, conn.Conn(), job{args: j.Args}) })
}

// SetAbsence sets a user's absence or, for nil, ends it. Tasks that they already have follow it.
func (s *Store) SetAbsence(ctx context.Context, session world.Session, user string, absence *directory.Absence) error {
	theirs := refreshJob{Users: []string{user}}
	err := s.change(ctx, func(c *control) error {
		if me, err := c.world.Caller(session); err != nil {
			return err
		} else if user != me.ID && !me.Admin {
			return ErrNoAdministrator
		}
		u := c.world.Directory.User(user)
		if u == nil {
			return fault.Input("user", "there is no such user")
		}
		if u.Absence != nil {
			theirs.Users = append(theirs.Users, u.Absence.StandIn)
		}
		account, jobs := u.Account, []job{{theirs, time.Now().Add(refreshBackstop)}}
		if account.Absence = absence; absence != nil {
			jobs = append(jobs, job{theirs, absence.From}, job{theirs, absence.Until})
		}
		if err := enqueue(ctx, c.Conn(), jobs...); err != nil {
			return err
		}
		return c.putAccounts(ctx, author{session, "outOfOfficeSet"}, []directory.Account{account})
	})
	if err != nil {
		return err
	}
	return s.refreshAll(ctx, theirs)
}
