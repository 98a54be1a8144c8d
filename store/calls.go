package store

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/directory"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

const (
	// callSettings give a table what it has on a connection of its own. A deferred
	// constraint is checked at once, or it would fail the step and not the call.
	callSettings = `savepoint call; set constraints all immediate; set local timezone to default;
		set local plan_cache_mode to default; set local enable_seqscan to default; set local enable_bitmapscan to default;
		set local enable_sort to default; set local enable_hashjoin to default; set local statement_timeout = '5s';`
)

var afterCall = "release call;" + pinnedSettings.Local()

// Call begins the group's transaction early, for a table of Routeslip's own
// database, and leaves one of another to a job. A command waits for a locked row
// only when it is alone in its group.
func (g *group) Call(call machine.Call) (*machine.Finish, error) {
	if g.Shared.Objects[call.Object].Connection != "" || g.dryRun {
		g.jobs = append(g.jobs, job{args: callJob{call}})
		return nil, nil
	}
	settings := callSettings + toUsersSearchPath
	if g.conn.PgConn().TxStatus() == 'I' {
		g.begun, settings = true, "begin;"+settings
	}
	if g.shared {
		settings += "set local lock_timeout = '20ms';"
	}
	if err := g.conn.PgConn().Exec(g.ctx, settings).Close(); err != nil {
		return nil, err
	}
	w := g.store.callWriter(g.snapshot, call, g.conn)
	result, failure := w.call(g.ctx)
	ending := afterCall
	switch code := rolledBack(failure); {
	case code == codeLockTimeout || code == codeDeadlock || code == codeLostUpdate || code == "" && failure != nil && fault.CodeOf(failure) == fault.Internal:
		return nil, failure
	case failure != nil:
		ending = "rollback to call;" + ending
	case w.event != nil:
		g.events = append(g.events, *w.event)
	}
	err := g.conn.PgConn().Exec(g.ctx, ending).Close()
	if err == nil && stale(failure) {
		return g.Call(call)
	}
	return w.finish(g.ctx, g.conn, call, result, failure), err
}

func (s *Store) callWriter(now *snapshot, call machine.Call, db querier) *rowWriter {
	w := &rowWriter{
		View:     &View{snapshot: now, User: directory.NewUser(directory.Account{ID: call.Actor}), store: s},
		RowWrite: RowWrite{Object: call.Object, Method: call.Method}, object: now.Shared.Objects[call.Object], db: db, trusted: true, depth: call.Depth,
	}
	_ = value.Unmarshal(call.With, &w.Key) // a step wrote it
	w.Values = maps.Clone(w.Key)
	if w.Method != definition.CreateRow {
		maps.DeleteFunc(w.Values, func(name string, _ any) bool {
			return w.Method == definition.DeleteRow || w.object.IsKey(w.object.Column(name))
		})
	}
	w.begin()
	return w
}

func (w *rowWriter) writes() bool {
	return w.Method != definition.ReadRow && w.Method != definition.ListRows
}

// call returns a row as an object, nil if a read finds none, or the rows of a list.
func (w *rowWriter) call(ctx context.Context) (any, error) {
	if w.writes() {
		row, err := w.write(ctx)
		if err != nil {
			return nil, err
		}
		return w.decode(row.JSON), nil
	}
	where := map[string]any{}
	for name, v := range w.Key {
		if where[name] = map[string]any{"eq": v}; v == nil {
			return nil, fault.Input(name, "is empty")
		}
	}
	filter, err := query.ReadFilter(w.object, where, nil)
	if err != nil {
		return nil, err
	}
	cells, order, list := newRowSelection(w.scope, w.columns()), sqlb.SQL("true::bool"), []any{}
	for _, c := range w.object.Key {
		order += ", " + w.scope.column(c)
	}
	sql := "select " + sqlb.Join(cells.list, ", ") + " from " + w.scope.table() + " where " + w.scope.filter(w.scope, filter) + " order by " + order + " limit " + sqlb.Int(query.MaxPageSize+1)
	rows, _ := w.db.Query(ctx, string(sql), w.scope.args...)
	err = scanRows(rows, func(fields []pgconn.FieldDescription, row [][]byte) {
		list = append(list, w.decode(cells.scan(fields, row).JSON))
	})
	switch {
	case err != nil || cells.changed != nil:
		return nil, cmp.Or(err, cells.changed)
	case len(list) > query.MaxPageSize:
		return nil, fault.New(fault.LimitExceeded, "it finds more than %d rows", query.MaxPageSize)
	case w.Method == definition.ListRows:
		return list, nil
	case len(list) == 0:
		return nil, nil
	}
	return list[0], nil
}

// decode keeps a value that no datafield could hold, such as NaN, as it is shown.
func (w *rowWriter) decode(cell func(query.Property) []byte) map[string]any {
	object := map[string]any{}
	for _, c := range w.object.Columns {
		var raw any
		_ = value.Unmarshal(cell(query.Property(c.Name)), &raw) // an empty cell is null
		v, err := c.Type.Stored(raw)
		if object[c.Name] = v; err != nil {
			object[c.Name] = value.Text(raw)
		}
	}
	return object
}

// finish words a failure for everyone who views the instance.
func (w *rowWriter) finish(ctx context.Context, db querier, call machine.Call, result any, failure error) *machine.Finish {
	if failure == nil {
		return &machine.Finish{Wait: call.Wait, Result: result}
	}
	refusal, ok := errors.AsType[*fault.Error](w.refusal(ctx, db, failure))
	switch {
	case ok:
	case rolledBack(failure) == codeTimeout:
		refusal = fault.New(fault.Unavailable, "it did not end in time; another program may have locked the row")
	default:
		slog.Warn("a call failed", "object", call.Object, "instance", call.Instance.String(), "error", failure)
		refusal = fault.New(fault.Unavailable, "the database cannot be reached, or has refused it; the node's log has the cause")
	}
	return &machine.Finish{Wait: call.Wait, Error: refusal.Error()}
}
