package store

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/world"
)

// The nodes together scan the log once for all subscriptions by mail, and make
// those due whose user may see an event of their subject and kinds. The others
// are neither read nor written. One that is due reads the log from its own cursor.
const (
	scanStride = 20_000
	collectors = 2
	claimBatch = 16
	// claimLease is when a subscription is due again if its node fails at it.
	claimLease = 30 * time.Second
)

// Findings are what one mail of a subscription is to tell.
type Findings struct {
	Events []bus.Cursor `json:"events,omitempty"`
	// More counts the events for which it has no room.
	More int `json:"more,omitempty"`
	// Problem is why the subscription cannot be applied, or "".
	Problem string `json:"problem,omitempty"`
}

// Collector returns what a subscription finds in the events in (after, upTo].
type Collector func(ctx context.Context, sub *Subscription, after, upTo bus.Cursor) (Findings, error)

// FollowSubscriptions queues the mail of subscriptions until ctx ends.
func (s *Store) FollowSubscriptions(ctx context.Context, collect Collector) {
	var collecting errgroup.Group
	collecting.SetLimit(collectors)
	defer func() { _ = collecting.Wait() }()
	for failing := false; pause(ctx, jobPoll) == nil; {
		due, err := s.scanLog(ctx)
		for due && err == nil && ctx.Err() == nil {
			var subs []*Subscription
			subs, err = s.readSubscriptions(ctx, `update mail_subscription set due = now() + $1 where id = any(array(
				select id from mail_subscription where due <= now() order by due limit $2 for update skip locked)) returning `+subscriptionColumns, claimLease, claimBatch)
			due = len(subs) == claimBatch
			for _, sub := range subs {
				collecting.Go(func() error {
					if err := s.advance(ctx, sub, collect); err != nil && ctx.Err() == nil {
						slog.Error("a subscription's events could not be collected", "subscription", sub.ID.String(), "error", err)
					}
					return nil
				})
			}
		}
		if err != nil && !failing && ctx.Err() == nil {
			slog.Error("cannot follow the subscriptions by mail", "error", err)
		}
		failing = err != nil
	}
}

// betweenScans runs a transaction during which the scan stands still. So a
// subscription that it leaves idle is seen by the scan of every later event.
func (s *Store) betweenScans(ctx context.Context, do func(tx pgx.Tx, scanned bus.Cursor) error) error {
	return pgx.BeginFunc(ctx, s.planned, func(tx pgx.Tx) error {
		var scanned bus.Cursor
		if err := tx.QueryRow(ctx, "select scanned from post for update").Scan(&scanned); err != nil {
			return err
		}
		return do(tx, scanned)
	})
}

// scanLog reports whether a subscription may be due. While the log stands still, that is one statement.
func (s *Store) scanLog(ctx context.Context) (due bool, err error) {
	var head, reached bus.Cursor
	var epoch int64
	err = s.internal.QueryRow(ctx, "select "+headSQL+", scanned, epoch, exists (select from mail_subscription where due <= now()) from post, head").
		Scan(&head, &reached, &epoch, &due)
	if err == nil {
		err = s.syncTo(ctx, epoch)
	}
	for err == nil && reached < head {
		err = s.betweenScans(ctx, func(tx pgx.Tx, scanned bus.Cursor) error {
			if reached = min(head, scanned+scanStride); reached <= scanned { // another node was first
				return nil
			}
			woken, err := s.wakeSubscriptions(ctx, tx, scanned, reached)
			if due = due || woken; err == nil {
				_, err = tx.Exec(ctx, "update post set scanned = $1", int64(reached))
			}
			return err
		})
	}
	return due, err
}

func (s *Store) wakeSubscriptions(ctx context.Context, tx pgx.Tx, after, upTo bus.Cursor) (woken bool, _ error) {
	rows, _ := tx.Query(ctx, `select process, kind, array(select distinct principal from viewer where instance_id = any(instances))
		from (select process, kind, array_agg(distinct instance_id) instances from event
			where seq > $1 and seq <= $2 and exists (select from mail_subscription where due is null) group by 1, 2) e
		where exists (select from mail_subscription where due is null and subject in ('', process) and (kinds is null or kind = any(kinds)))`, int64(after), int64(upTo))
	var subject, kind string
	var takingPart []string
	w, batch := s.World(), &pgx.Batch{}
	admins := sync.OnceValue(func() []string { return administrators(w) })
	_, err := pgx.ForEachRow(rows, []any{&subject, &kind, &takingPart}, func() error {
		if machine.Kind(kind).Public() {
			batch.Queue(`update mail_subscription set due = now() + pause, cursor = greatest(cursor, $1)
				where due is null and cursor < $2 and subject in ('', $3) and (kinds is null or $4 = any(kinds)) and account = any($5)`,
				int64(after), int64(upTo), subject, kind, append(mayView(w, subject, takingPart), admins()...))
		}
		return nil
	})
	if err != nil || batch.Len() == 0 {
		return false, err
	}
	return true, tx.SendBatch(ctx, batch).Close()
}

// mayView returns at least those who, beside administrators, may see some events of a subject. It grants nothing.
func mayView(w *world.World, subject string, takingPart []string) (users []string) {
	principals := slices.Concat(takingPart, w.Audience(subject))
	if process := w.Catalog[subject]; process != nil {
		principals = slices.Concat(principals, process.Access().View, process.Access().Manage)
	}
	for _, principal := range principals {
		for _, u := range w.Directory.Members(strings.TrimPrefix(principal, machine.AsleepPrefix)) {
			users = append(users, u.ID)
		}
	}
	return users
}

func administrators(w *world.World) (users []string) {
	for _, u := range w.Directory.Administrators() {
		users = append(users, u.ID)
	}
	return users
}

// advance queues a subscription's mail in the transaction that moves its
// cursor. If another node has moved that meanwhile, it does neither.
func (s *Store) advance(ctx context.Context, sub *Subscription, collect Collector) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v\n%s", cause, debug.Stack())
		}
	}()
	head, err := s.Head(ctx)
	if err != nil {
		return err
	}
	found, err := collect(ctx, sub, sub.cursor, head)
	if err != nil {
		return err
	}
	return s.betweenScans(ctx, func(tx pgx.Tx, scanned bus.Cursor) error {
		// A scan that has gone further passed this one over, since it was due.
		moved, err := tx.Exec(ctx, "update mail_subscription set cursor = $3, problem = $4, due = case when $5 then now() + pause end where id = $1 and cursor = $2",
			int64(sub.ID), int64(sub.cursor), int64(head), found.Problem, scanned > head)
		if err != nil || moved.RowsAffected() == 0 || found.Events == nil && (found.Problem == "" || sub.Problem != "") {
			return err
		}
		return enqueue(ctx, tx.Conn(), job{args: digestJob{s.newID(), sub.ID, found}})
	})
}
