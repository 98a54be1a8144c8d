package store

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/world"
	"github.com/routeslip/routeslip/store/sqlb"
)

// View reads the database as one caller may see it. It serves one request.
//
// It decides which rows the caller gets. Fields with visibleTo are for its
// user to keep out of filters and answers.
type View struct {
	*snapshot
	User  *directory.User
	store *Store
}

// View returns a view with the rights that the session has now.
func (s *Store) View(session world.Session) (*View, error) {
	now := s.current.Load()
	user, err := now.Caller(session)
	return &View{snapshot: now, User: user, store: s}, err
}

// Require makes sure that the view knows a process, which another node may
// have deployed a moment ago.
func (v *View) Require(ctx context.Context, process string) error {
	if v.Catalog[process] == nil {
		if err := v.refresh(ctx); err != nil {
			return err
		}
	}
	if v.Catalog[process] == nil {
		return &fault.Error{Code: fault.NotFound, Field: "process", Message: fmt.Sprintf("there is no process %s", fault.Quote(process))}
	}
	return nil
}

func (v *View) refresh(ctx context.Context) error {
	err := v.store.Sync(ctx)
	v.snapshot = v.store.current.Load()
	return err
}

// statement is a read that is being built.
type statement struct {
	*View
	args sqlb.Args
	// pinned is set if the statement has one right plan, whatever its values.
	pinned bool
	// long is set if it may take long enough to hold up others in a pipeline.
	long       bool
	principals sqlb.SQL
	joined
}

// fromReplica returns nil if the primary must answer. Each statement asks anew,
// so that it sees what its own request has written or already read.
func (s *statement) fromReplica(ctx context.Context, sql sqlb.SQL) pgx.Rows {
	if s.store.replica == nil {
		return nil
	}
	return s.store.replica.read(ctx, s.pinned, string(sql), s.args)
}

func (s *statement) query(ctx context.Context, sql sqlb.SQL) pgx.Rows {
	s.store.options.OnRead(string(sql))
	if rows := s.fromReplica(ctx, sql); rows != nil {
		return metered(ctx, rows)
	}
	pool := s.store.planned
	if s.pinned {
		pool = s.store.pinned
	}
	rows, _ := pool.Query(ctx, string(sql), s.args...) // rows.Err has the error
	return metered(ctx, rows)
}

// each calls row for every row.
func (s *statement) each(ctx context.Context, sql sqlb.SQL, row rowFunc) (err error) {
	if !s.pinned || s.long {
		return scanRows(s.query(ctx, sql), row)
	}
	s.store.options.OnRead(string(sql))
	if rows := s.fromReplica(ctx, sql); rows != nil {
		return scanRows(metered(ctx, rows), row)
	}
	_, span := traceStatement(ctx, string(sql))
	defer func() { endStatement(span, err) }()
	m := &meter{ctx: ctx}
	r := &read{string(sql), s.args, m.before(row), make(chan error, 1)}
	select {
	case s.store.reads <- r:
	default:
		return fault.New(fault.Unavailable, "too many reads are waiting; try again")
	}
	select {
	case err := <-r.done:
		return cmp.Or(err, m.refusal)
	case <-s.store.closed:
		return errStopping
	}
}
