package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/store/sqlb"
)

// MaxSubscriptions bounds a user's subscriptions by mail.
const MaxSubscriptions = 50

// ErrNoSubscription also refuses one that is another user's.
var ErrNoSubscription = fault.New(fault.NotFound, "there is no such subscription")

// Subscription is a user's wish to get events by mail.
type Subscription struct {
	ID   ident.ID
	User string
	bus.Interest
	// Where is a filter as JSON, and Digest a duration. Either may be empty.
	Where, Digest string
	// Problem is why it could not be applied the last time, or "".
	Problem string

	cursor bus.Cursor
}

const (
	subscriptionColumns = "id, account, subject, kinds, filter, digest, problem, cursor"
	selectSubscriptions = "select " + subscriptionColumns + " from mail_subscription where "
)

func (s *Store) readSubscriptions(ctx context.Context, sql string, args ...any) ([]*Subscription, error) {
	rows, _ := s.planned.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*Subscription, error) {
		sub := &Subscription{}
		var kinds []string
		err := row.Scan((*int64)(&sub.ID), &sub.User, &sub.Process, &kinds, &sub.Where, &sub.Digest, &sub.Problem, (*int64)(&sub.cursor))
		for _, kind := range kinds {
			sub.Kinds = append(sub.Kinds, machine.Kind(kind))
		}
		return sub, err
	})
}

// Subscriptions returns a user's, oldest first.
func (s *Store) Subscriptions(ctx context.Context, user string) ([]*Subscription, error) {
	return s.readSubscriptions(ctx, selectSubscriptions+"account = $1 order by id", user)
}

// Subscribe gives a subscription its id, and stores it at the end of the log. Its mail waits for pause after an event.
func (s *Store) Subscribe(ctx context.Context, sub *Subscription, pause time.Duration) error {
	if kept := s.options.LogRetention; kept > 0 && pause >= kept {
		return fault.Input("digest", "must be shorter than the %g hours for which the log keeps events", kept.Hours())
	}
	sub.ID = s.newID()
	return s.betweenScans(ctx, func(tx pgx.Tx, _ bus.Cursor) error {
		added, err := tx.Exec(ctx, `insert into mail_subscription (id, account, subject, kinds, filter, digest, pause, cursor)
			select $1, $2, $3, $4, $5, $6, $7, `+headSQL+" where (select count(*) from mail_subscription where account = $2) < $8",
			int64(sub.ID), sub.User, sub.Process, sub.Kinds, sub.Where, sub.Digest, pause, MaxSubscriptions)
		if err == nil && added.RowsAffected() == 0 {
			return fault.New(fault.LimitExceeded, "a user may have at most %d subscriptions", MaxSubscriptions)
		}
		return err
	})
}

// Unsubscribe ends a user's subscription, with the mail of it that has not gone yet.
func (s *Store) Unsubscribe(ctx context.Context, user string, id ident.ID) (*Subscription, error) {
	subs, err := s.readSubscriptions(ctx, "delete from mail_subscription where account = $1 and id = $2 returning "+subscriptionColumns, user, int64(id))
	if err != nil {
		return nil, err
	} else if len(subs) == 0 {
		return nil, ErrNoSubscription
	}
	return subs[0], nil
}

// EventsBetween returns the first entries in (after, upTo] that the caller may
// see. If the log no longer goes back that far, they begin with its oldest.
func (v *View) EventsBetween(ctx context.Context, i bus.Interest, after, upTo bus.Cursor, limit int) ([]*bus.Entry, error) {
	s := &statement{View: v}
	return s.visibleEvents(ctx, i, isRetained+" and e.seq > "+s.args.Bind(after, "bigint")+" and e.seq <= "+s.args.Bind(upTo, "bigint"), limit)
}

// EventsAt returns the entries with the cursors that the caller may see.
func (v *View) EventsAt(ctx context.Context, cursors []bus.Cursor) ([]*bus.Entry, error) {
	s := &statement{View: v}
	return s.visibleEvents(ctx, bus.Interest{}, "e.seq = any("+s.args.Bind(cursors, "bigint[]")+")", len(cursors))
}

func (s *statement) visibleEvents(ctx context.Context, i bus.Interest, where sqlb.SQL, limit int) ([]*bus.Entry, error) {
	visible := sqlb.Join(s.visibleBranches("e", s.audienceOf()...), " or ")
	return collectEntries(s.query(ctx, "select "+entryColumns+" from event e where "+where+" and "+s.wanted(i)+" and ("+visible+") order by seq limit "+sqlb.Int(limit)))
}
