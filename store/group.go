package store

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// maxGroupBytes bounds the history that several commands write together.
const maxGroupBytes = 32 << 20

// errSplit marks a failure of a group that its halves may not have.
var errSplit = errors.New("the commands cannot commit together")

// ErrNoInstance refuses a command on an instance that does not exist.
var ErrNoInstance = fault.New(fault.NotFound, "there is no such instance")

// group is the commands of one transaction, and the state that they share.
type group struct {
	*snapshot
	store *Store
	conn  *pgx.Conn

	entries map[ident.ID]*entry
	keys    map[idempotencyKey]*remembered
	newKeys []idempotencyKey
	events  []machine.Event
	bytes   int
}

// entry is an instance as it was read, and as the group's commands have left it.
type entry struct {
	before, after *machine.Instance // before is nil for a new one
	step          int64
	dirty         bool
	written       []string
	// apart holds the fields that were in large_value.
	apart map[string]bool
}

type idempotencyKey struct{ user, key string }

type remembered struct {
	ident.Ref
	fingerprint string
}

// commit reads what the requests need, runs them in order, and stores the result.
func (s *Store) commit(ctx context.Context, requests []*request) (err error) {
	conn, err := s.internal.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", errSplit, cause, debug.Stack())
		}
	}()
	g := &group{snapshot: s.current.Load(), store: s, conn: conn.Conn(), entries: map[ident.ID]*entry{}}
	if err := g.read(ctx, requests); err != nil {
		return err
	}
	for _, r := range requests {
		r.record, r.err = g.run(ctx, r)
		if r.err != nil && fault.CodeOf(r.err) == fault.Internal {
			return errors.Join(errSplit, r.err)
		}
		if g.bytes > maxGroupBytes && len(requests) > 1 {
			return errSplit
		}
	}
	if len(g.events) == 0 && len(g.newKeys) == 0 {
		return nil
	}
	if err := g.write(ctx); err != nil {
		return err
	}
	s.signal()
	return nil
}

func (g *group) newID() ident.ID { return g.store.ids.Next(time.Now()) }

func (g *group) run(ctx context.Context, r *request) (*Record, error) {
	caller, err := g.Caller(r.session)
	if err != nil {
		return nil, err
	}
	key := idempotencyKey{caller.ID, r.Key}
	if first := g.keys[key]; first != nil {
		if first.fingerprint != r.fingerprint {
			return nil, &fault.Error{Code: fault.Conflict, Field: "idempotencyKey", Message: "was already used for a different request"}
		}
		return g.record(g.entries[first.Instance].after, first.Task), nil
	}
	now := g.newID()
	e, err := g.entryFor(r, now)
	if err != nil {
		return nil, err
	}
	env := machine.Env{Process: g.Catalog[e.after.Process], Directory: g.Directory, Caller: caller, Now: now.Time(), NewID: g.newID}
	result, err := machine.Step(env, e.after, r.Command)
	for need := (*machine.Need)(nil); errors.As(err, &need); {
		if err = g.readApart(ctx, e, need.Fields); err == nil {
			result, err = machine.Step(env, e.after, r.Command)
		}
	}
	if err != nil {
		return nil, err
	}
	in := result.Instance
	e.after, e.written, e.dirty = in, append(e.written, result.Written...), e.dirty || len(result.Events) > 0
	g.entries[in.ID], g.events = e, append(g.events, result.Events...)
	for _, event := range result.Events {
		g.bytes += len(event.Data)
	}
	if r.Key != "" {
		g.keys[key] = &remembered{ident.Ref{Instance: in.ID, Task: r.Ref.Task}, r.fingerprint}
		g.newKeys = append(g.newKeys, key)
	}
	return g.record(in, r.Ref.Task), nil
}

func (g *group) entryFor(r *request, id ident.ID) (*entry, error) {
	if _, starts := r.Command.(machine.Start); starts {
		return &entry{after: machine.New(g.Catalog[r.Process], id)}, nil
	}
	e := g.entries[r.Ref.Instance]
	switch {
	case e != nil && (r.Process == "" || r.Process == e.after.Process):
		return e, nil
	case r.Ref.Task != 0:
		return nil, machine.ErrNoTask
	}
	return nil, ErrNoInstance
}

func (g *group) record(in *machine.Instance, task ident.ID) *Record {
	return liveRecord(g.Catalog[in.Process], in, in.Task(task))
}
