package store

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/outbound"
	"github.com/routeslip/routeslip/engine/world"
)

// These jobs write their mail as they send it. So it follows the rights of
// that moment, however long the mail server was away, and no link is stored.

// noticeJob mails User or, if that is empty, makes such a job for each recipient.
type noticeJob struct {
	Instance ident.ID       `json:"instance"`
	Notice   machine.Notice `json:"notice"`
	User     string         `json:"user,omitempty"`
}

type digestJob struct {
	ID           ident.ID `json:"id"`
	Subscription ident.ID `json:"subscription"`
	Findings
}

func (noticeJob) Kind() string { return noticeKind }
func (digestJob) Kind() string { return digestKind }

func (e *effects) addNotifications(workers *river.Workers, queues map[string]river.QueueConfig) {
	river.AddWorker(workers, river.WorkFunc(e.notice))
	river.AddWorker(workers, river.WorkFunc(e.digest))
	if e.Mailer != nil { // otherwise they wait for a node that can send them
		queues[noticeKind], queues[digestKind] = river.QueueConfig{MaxWorkers: 8}, river.QueueConfig{MaxWorkers: 4}
	}
}

func (e *effects) notice(ctx context.Context, j *river.Job[noticeJob]) error {
	if err := e.post.awaitOpen(ctx); err != nil {
		return err
	}
	n, ref := j.Args.Notice, ident.Ref{Instance: j.Args.Instance, Task: j.Args.Notice.Task}
	var each []job
	var mail *outbound.Mail
	err := e.inspectTask(ctx, ref, func(env machine.Env, in *machine.Instance) error {
		if j.Args.User != "" {
			mail = n.Mail(env, in, j.Args.User, func(action string) string {
				return e.post.URL(Link{User: j.Args.User, Task: ref.String(), Action: action, Expires: time.Now().Add(actionLinkLife).Unix()})
			})
			return nil
		}
		for _, u := range n.Recipients(env.Directory, in) {
			each = append(each, job{args: noticeJob{ref.Instance, n, u.ID}})
		}
		return nil
	})
	switch {
	case errors.Is(err, machine.ErrNoTask):
		return nil
	case mail != nil:
		return e.deliver(ctx, *mail, j.Attempt, slog.String("task", ref.String()))
	case each == nil:
		return err
	}
	return pgx.BeginFunc(ctx, e.pool, func(tx pgx.Tx) error { // so that a node that dies makes no job twice
		if _, err := river.JobCompleteTx[*riverpgxv5.Driver](ctx, tx, j); err != nil {
			return err
		}
		return enqueue(ctx, tx.Conn(), each...)
	})
}

func (e *effects) digest(ctx context.Context, j *river.Job[digestJob]) error {
	if err := errors.Join(e.post.awaitOpen(ctx), e.Sync(ctx)); err != nil {
		return err
	}
	subs, err := e.readSubscriptions(ctx, selectSubscriptions+"id = $1", int64(j.Args.Subscription))
	if len(subs) == 0 {
		return err
	}
	link := Link{User: subs[0].User, Subscription: subs[0].ID, Expires: time.Now().Add(unsubscribeLinkLife).Unix()}
	mail, err := e.post.write(ctx, subs[0], j.Args.Findings, e.post.URL(link))
	if mail == nil {
		return err
	}
	mail.ID = j.Args.ID.String()
	return e.deliver(ctx, *mail, j.Attempt, slog.String("subscription", subs[0].ID.String()))
}

// inspectTask is inspect for one task, which does not read the others of a large vote.
func (s *Store) inspectTask(ctx context.Context, ref ident.Ref, look func(machine.Env, *machine.Instance) error) error {
	return s.retrying(ctx, func() error {
		r := &stateReader{s.current.Load(), s.pinned, map[ident.ID]*entry{}}
		err := r.read(ctx, usualTasksSQL, ref)
		e := r.entries[ref.Instance]
		if err == nil && e == nil {
			return machine.ErrNoTask
		}
		for err == nil {
			err = look(s.env(r.snapshot, nil), e.after)
			need, needs := errors.AsType[*machine.Need](err)
			if !needs {
				break
			}
			_, err = r.supply(ctx, e, need)
		}
		return err
	})
}

// Propose returns what a user would confirm by an action, by the rights that they have now on any node.
func (s *Store) Propose(ctx context.Context, user string, ref ident.Ref, action string) (p *machine.Proposal, err error) {
	err = s.inspectTask(ctx, ref, func(env machine.Env, in *machine.Instance) (err error) {
		if env.Caller = env.Directory.User(user); env.Caller == nil || env.Caller.Disabled {
			return world.ErrSignedOut
		}
		p, err = machine.Propose(env, in, ref.Task, action)
		return err
	})
	return p, err
}
