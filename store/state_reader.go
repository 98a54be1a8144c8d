package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// These are what lock_log and must raise, for a reader that finds out earlier.
var (
	errOutOfDate = &pgconn.PgError{SeverityUnlocalized: "ERROR", Code: codeOutOfDate, Message: "the node is out of date"}
	errChanged   = &pgconn.PgError{SeverityUnlocalized: "ERROR", Code: codeLostUpdate, Message: "another node changed the instance"}
)

// entry is an instance as it was read, and as a group's commands have left it.
type entry struct {
	before, after *machine.Instance // before is nil for a new one
	step          int64
	dirty         bool
	written       []string
	attached      []machine.Attachment
	tries         []time.Time // of a policy's run
	// apart holds the fields that were in large_value.
	apart map[string]bool
}

// stateReader reads instances for the state machine. It takes no locks: a
// later read or write fails with errChanged if the instance has moved on.
type stateReader struct {
	*snapshot
	db      querier
	entries map[ident.ID]*entry
}

func statesWith(tasks string) string {
	return `select (select epoch from head), i.instance_id, step, i.process, version, state, folio, originator, i.finished_at, revision, wide, data, flow, errors,
		coalesce(task_id, 0), coalesce(branch, 0), coalesce(priority, 0), t.finished_at, due_at,
		activity, client_event, status, owner, instructions, action, comment, assignees, excluded, platforms, urls, routing, task_data
		from instance i left join lateral (` + tasks + `) t on true where i.instance_id = any($1)`
}

const (
	itsTasks   = "select * from task where instance_id = i.instance_id"
	namedTasks = " union all " + itsTasks + " and task_id = any($2)"
)

// The statements differ in the tasks that they add to those named.
var (
	usualTasksSQL = statesWith(itsTasks + " and not i.wide and finished_at is null" + namedTasks)
	openTasksSQL  = statesWith(itsTasks + " and finished_at is null" + namedTasks)
	allTasksSQL   = statesWith(itsTasks + namedTasks)
)

func splitRefs(refs []ident.Ref) (instances, tasks []ident.ID) {
	instances = make([]ident.ID, len(refs))
	for i, ref := range refs {
		if instances[i] = ref.Instance; ref.Task != 0 {
			tasks = append(tasks, ref.Task)
		}
	}
	return instances, tasks
}

func (r *stateReader) read(ctx context.Context, sql string, refs ...ident.Ref) error {
	if len(refs) == 0 {
		return nil
	}
	instances, tasks := splitRefs(refs)
	if slices.Min(instances) < 0 {
		if err := r.readRuns(ctx, instances); err != nil {
			return err
		}
	}
	rows, _ := r.db.Query(ctx, sql, sqlb.Numbers(instances), sqlb.Numbers(tasks))
	defer rows.Close()
	for rows.Next() {
		if err := r.scan(rows, sql == usualTasksSQL, tasks); err != nil {
			return err
		}
	}
	rows.Close()
	return rows.Err()
}

func (r *stateReader) scan(rows pgx.Rows, mayBePartial bool, named []ident.ID) error {
	var (
		in                          machine.Instance
		t                           machine.Task
		epoch, step                 int64
		finished, taskFinished, due pgtype.Timestamptz
		data, flow                  pgtype.DriverBytes
		ofTask                      [5]pgtype.DriverBytes
		texts                       [7]pgtype.Text
	)
	err := rows.Scan(&epoch, (*int64)(&in.ID), &step, &in.Process, &in.Version, (*string)(&in.State), &in.Folio, &in.Originator,
		&finished, &in.Revision, &in.Partial, &data, &flow, &in.Errors,
		(*int64)(&t.ID), &t.Branch, &t.Priority, &taskFinished, &due,
		&texts[0], &texts[1], &texts[2], &texts[3], &texts[4], &texts[5], &texts[6],
		&ofTask[0], &ofTask[1], &ofTask[2], &ofTask[3], &ofTask[4], (*[]byte)(&t.Data))
	for i, into := range [...]any{&t.Assignees, &t.Excluded, &t.Platforms, &t.URLs, &t.Routing} {
		if ofTask[i] != nil && err == nil {
			err = value.Unmarshal(ofTask[i], into)
		}
	}
	if err != nil {
		return err
	}
	if epoch != r.Epoch {
		return errOutOfDate
	}
	e := r.entries[in.ID]
	if e == nil {
		in.FinishedAt, in.Partial = finished.Time, in.Partial && mayBePartial
		e = &entry{before: &in, after: &in, step: step}
		if err := errors.Join(value.Unmarshal(flow, &in.Flow), r.decodeData(e, data)); err != nil {
			return fmt.Errorf("%w: instance %s: %w", errSplit, in.ID, err)
		}
		r.entries[in.ID] = e
	}
	if t.ID != 0 && (!slices.Contains(named, t.ID) || e.before.Task(t.ID) == nil) { // a named task may come twice
		t.Activity, t.ClientEvent, t.Status, t.Owner = texts[0].String, texts[1].String, machine.Status(texts[2].String), texts[3].String
		t.Instructions, t.Action, t.Comment, t.FinishedAt, t.DueAt = texts[4].String, texts[5].String, texts[6].String, taskFinished.Time, due.Time
		e.before.Tasks = append(e.before.Tasks, &t)
	}
	return nil
}

func (r *stateReader) decodeData(e *entry, data []byte) (err error) {
	in := e.before
	if err := value.Unmarshal(data, &in.Data); err != nil {
		return err
	}
	for _, f := range r.Catalog[in.Process].Version(in.Version).Fields {
		raw, stored := in.Data[f.Name]
		switch {
		case !stored:
		case raw == nil:
			if e.apart == nil {
				e.apart = map[string]bool{}
			}
			in.Data[f.Name], e.apart[f.Name] = machine.Unloaded{}, true
		default:
			if in.Data[f.Name], err = f.Stored(raw); err != nil {
				return fmt.Errorf("%s %w", f.Name, err)
			}
		}
	}
	return nil
}

// supply gives the entry an instance with what a step needs. It is a copy,
// since an earlier command's record may show the one before.
func (r *stateReader) supply(ctx context.Context, e *entry, need *machine.Need) (*machine.Instance, error) {
	in := new(*e.after)
	err := r.readApart(ctx, e, in, need.Fields)
	if need.Tasks && err == nil {
		err = r.readOpenTasks(ctx, e, in)
	}
	if err == nil {
		e.after = in
	}
	return in, err
}

func (r *stateReader) readOpenTasks(ctx context.Context, e *entry, in *machine.Instance) error {
	whole := &stateReader{r.snapshot, r.db, map[ident.ID]*entry{}}
	if err := whole.read(ctx, openTasksSQL, ident.Ref{Instance: in.ID}); err != nil {
		return err
	}
	if now := whole.entries[in.ID]; now == nil || now.step != e.step {
		return errChanged
	}
	known := *e.before
	e.before = &known
	missing := slices.DeleteFunc(whole.entries[in.ID].before.Tasks, func(t *machine.Task) bool { return known.Task(t.ID) != nil })
	known.Tasks, in.Tasks, in.Partial = slices.Concat(known.Tasks, missing), slices.Concat(missing, in.Tasks), false
	return nil
}

func (r *stateReader) readApart(ctx context.Context, e *entry, in *machine.Instance, fields []string) error {
	if len(fields) == 0 {
		return nil
	}
	in.Data = maps.Clone(in.Data)
	definitions := r.Catalog[in.Process].Version(in.Version).Fields
	rows, _ := r.db.Query(ctx, `select field, value from large_value join instance using (instance_id)
		where instance_id = $1 and step = $2 and field = any($3)`, int64(in.ID), e.step, fields)
	var name string
	var text pgtype.DriverBytes
	found, err := pgx.ForEachRow(rows, []any{&name, &text}, func() (err error) {
		var raw any
		if err = value.Unmarshal(text, &raw); err == nil {
			in.Data[name], err = definitions.Get(name).Stored(raw)
		}
		return err
	})
	if err == nil && found.RowsAffected() == 0 {
		return errChanged
	}
	return err
}

// inspect calls look with each of the instances, with all its tasks, for a
// function of the machine that changes nothing.
func (s *Store) inspect(ctx context.Context, ids []ident.ID, look func(machine.Env, *machine.Instance) error) error {
	refs := make([]ident.Ref, len(ids))
	for i, id := range ids {
		refs[i].Instance = id
	}
	return s.inspectWith(ctx, allTasksSQL, refs, look)
}

// inspectWith is inspect with the tasks that one of the statements reads.
func (s *Store) inspectWith(ctx context.Context, sql string, refs []ident.Ref, look func(machine.Env, *machine.Instance) error) (err error) {
	for range maxAttempts {
		r := &stateReader{s.current.Load(), s.pinned, map[ident.ID]*entry{}}
		s.options.OnRead(sql)
		err = r.read(ctx, sql, refs...)
		for _, e := range r.entries {
			env := s.env(r.snapshot, nil)
			for need := (&machine.Need{}); err == nil; {
				if err = look(env, e.after); !errors.As(err, &need) {
					break
				}
				_, err = r.supply(ctx, e, need)
			}
		}
		if errors.Is(err, errOutOfDate) {
			err = errors.Join(err, s.Sync(ctx))
		} else if !errors.Is(err, errChanged) {
			break
		}
	}
	return err
}

// Slips returns the routing slips of instances that the caller has already been given.
func (v *View) Slips(ctx context.Context, ids []ident.ID) (map[ident.ID][]machine.SlipEntry, error) {
	slips := make(map[ident.ID][]machine.SlipEntry, len(ids))
	return slips, v.store.inspect(ctx, ids, func(env machine.Env, in *machine.Instance) (err error) {
		slips[in.ID], err = machine.Slip(env, in)
		return err
	})
}
