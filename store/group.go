package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
)

// maxGroupBytes bounds the history that several commands write together.
const maxGroupBytes = 32 << 20

// usualEvents is about how many a command records.
const usualEvents = 4

// errSplit marks a failure of a group that its halves may not have.
var errSplit = errors.New("the commands cannot commit together")

// ErrNoInstance refuses a command on an instance that does not exist.
var ErrNoInstance = fault.New(fault.NotFound, "there is no such instance")

// group is the commands of one transaction, and the state that they share. It
// implements machine.Instances.
type group struct {
	stateReader
	ctx   context.Context
	store *Store
	conn  *pgx.Conn

	keys    map[idempotencyKey]*remembered
	newKeys []idempotencyKey
	events  []machine.Event
	jobs    []job
	// raised holds the place in events of each that a caller has raised.
	raised map[*bus.Entry]int
	// pending reports that a lane has new work.
	pending bool
	dirty   bool
	bytes   int
	// shared reports that it has several commands, and begun that a call has opened its transaction.
	shared, begun bool
	// dryRun is set if it will not be written, so that no call may be made.
	dryRun bool
}

type idempotencyKey struct{ user, key string }

type remembered struct {
	ident.Ref
	fingerprint string
	// raised is set for an event. In the table, its cursor stands for the task.
	raised *bus.Entry
}

func (s *Store) newGroup(ctx context.Context, conn *pgx.Conn) *group {
	return &group{stateReader: stateReader{s.current.Load(), conn, map[ident.ID]*entry{}}, ctx: ctx, store: s, conn: conn}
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
	g := s.newGroup(ctx, conn.Conn())
	g.shared, g.events = len(requests) > 1, make([]machine.Event, 0, usualEvents*len(requests))
	defer func() {
		if g.begun && err != nil {
			_, _ = conn.Exec(ctx, "rollback") // the pool drops a connection on which this fails
		}
	}()
	if err := g.prepare(requests); err != nil {
		return err
	}
	for _, r := range requests {
		r.record, r.err = g.run(r)
		if r.err != nil && fault.CodeOf(r.err) == fault.Internal {
			return errors.Join(errSplit, r.err)
		}
		if g.bytes > maxGroupBytes && len(requests) > 1 {
			return errSplit
		}
	}
	if !g.dirty && len(g.newKeys) == 0 {
		return nil
	}
	if err := g.write(ctx); err != nil {
		return err
	}
	g.announce()
	return nil
}

// announce wakes those on this node who have something to do about what has committed.
func (g *group) announce() {
	if g.store.signal(); g.pending {
		wake(g.store.pending)
	}
}

// prepare reads keys after instances. The other way round, a repeat could miss
// the key of a first attempt that commits in between, and then find its task done.
func (g *group) prepare(requests []*request) error {
	var refs []ident.Ref
	var users, keys []string
	for _, r := range requests {
		if r.Ref.Instance != 0 {
			refs = append(refs, r.Ref)
		}
		if r.Key != "" {
			users, keys = append(users, r.session.User), append(keys, r.Key)
		}
	}
	if err := g.read(g.ctx, usualTasksSQL, refs...); err != nil || len(keys) == 0 {
		return err
	}
	rows, _ := g.conn.Query(g.ctx, `select account, key, fingerprint, instance_id, task_id
		from unnest($1::text[], $2::text[]) n(account, key) join idempotency using (account, key)`, users, keys)
	g.keys = map[idempotencyKey]*remembered{}
	var key idempotencyKey
	var first remembered
	found, err := pgx.ForEachRow(rows, []any{&key.user, &key.key, &first.fingerprint, &first.Instance, &first.Task}, func() error {
		if g.keys[key] = new(first); first.Instance == 0 {
			g.keys[key].raised = &bus.Entry{Cursor: bus.Cursor(first.Task)}
		} else {
			refs = append(refs, first.Ref)
		}
		return nil
	})
	if err != nil || found.RowsAffected() == 0 {
		return err
	}
	clear(g.entries)
	return g.read(g.ctx, usualTasksSQL, refs...)
}

func (s *Store) newID() ident.ID { return s.ids.Next(time.Now()) }

func secret(name string) string { return os.Getenv("ROUTESLIP_SECRET_" + strings.ToUpper(name)) }

func (s *Store) env(now *snapshot, caller *directory.User) machine.Env {
	return machine.Env{Catalog: now.Catalog, Shared: now.Shared, Directory: now.Directory, Caller: caller, Now: s.newID().Time(), NewID: s.newID, Secret: secret}
}

func (g *group) run(r *request) (_ *Record, err error) {
	var caller *directory.User
	if r.session != system {
		if caller, err = g.Caller(r.session); err != nil {
			return nil, err
		}
	}
	key := idempotencyKey{r.session.User, r.Key}
	if first := g.keys[key]; first != nil {
		if first.fingerprint != r.fingerprint {
			return nil, &fault.Error{Code: fault.Conflict, Field: "idempotencyKey", Message: "was already used for a different request"}
		}
		if r.raised = first.raised; r.raised != nil {
			return nil, nil
		}
		if g.entries[first.Instance] == nil { // it has just been removed
			return nil, ErrNoInstance
		}
		return g.record(first.Ref), nil
	}
	in, err := g.instanceFor(r)
	if err != nil {
		return nil, err
	}
	if err := machine.Run(g.store.env(g.snapshot, caller), g, in, r.Command); err != nil {
		return nil, err
	}
	ref := ident.Ref{Instance: in.ID, Task: r.Ref.Task}
	if _, raises := r.Command.(machine.Raise); raises {
		r.raised = g.raise()
	}
	if r.Key != "" {
		g.keys[key], g.newKeys = &remembered{ref, r.fingerprint, r.raised}, append(g.newKeys, key)
	}
	if in.Transient() {
		return nil, nil
	}
	return g.record(ref), nil
}

func (g *group) instanceFor(r *request) (*machine.Instance, error) {
	if _, raises := r.Command.(machine.Raise); raises {
		if g.Shared.EventOf(r.Process) == nil {
			return nil, ErrNoEvent
		}
		return machine.NewTransient(g.Shared.Transient(r.Process), g.store.newID()), nil
	}
	if _, starts := r.Command.(machine.Start); starts {
		if g.Catalog[r.Process] == nil {
			return nil, fault.New(fault.NotFound, "the process %s has just been removed", r.Process)
		}
		return machine.New(g.Catalog[r.Process], g.store.newID()), nil
	}
	e := g.entries[r.Ref.Instance]
	switch {
	case e != nil && (r.Process == "" || r.Process == e.after.Process):
		return e.after, nil
	case r.Ref.Task != 0:
		return nil, machine.ErrNoTask
	}
	return nil, ErrNoInstance
}

func (g *group) record(ref ident.Ref) *Record {
	in := g.entries[ref.Instance].after
	task := in.Task(ref.Task)
	r := liveRecord(g.Catalog[in.Process], in, task)
	if task != nil {
		r.ClientEvent = r.Process.ClientEventOn(r.Version, task.ClientEvent)
	}
	return r
}

func (g *group) Get(id ident.ID) (_ *machine.Instance, err error) {
	if g.entries[id] == nil {
		err = g.read(g.ctx, usualTasksSQL, ident.Ref{Instance: id})
	}
	if g.entries[id] == nil || err != nil {
		return nil, err
	}
	return g.entries[id].after, nil
}

func (g *group) Supply(in *machine.Instance, need *machine.Need) (*machine.Instance, error) {
	return g.supply(g.ctx, g.entries[in.ID], need)
}

func (g *group) Put(result *machine.Result) {
	in := result.Instance
	e := g.entries[in.ID]
	if e == nil {
		e = &entry{}
		g.entries[in.ID] = e
	}
	e.after, e.written, e.dirty = in, append(e.written, result.Written...), e.dirty || result.Changed
	e.attached = append(e.attached, result.Attached...)
	g.events, g.dirty = append(g.events, result.Events...), g.dirty || result.Changed
	for _, event := range result.Events {
		g.bytes += len(event.Data)
	}
	for _, effect := range result.Effects {
		switch t := in.Flow.Trigger; {
		case t != nil && !effect.Alarm.IsZero(): // in the policy's own lane
			e.tries = append(e.tries, effect.Alarm)
		case t != nil && effect.Mail != nil: // whose summary is that of the event's instance
			g.jobs = append(g.jobs, jobFor(t.Ref.Instance, effect))
		default:
			g.jobs = append(g.jobs, jobFor(in.ID, effect))
		}
	}
}
