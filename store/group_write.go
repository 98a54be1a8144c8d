package store

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// largeBytes is the size from which a value is stored apart even without onDemand.
const largeBytes = 2048

// columnList reads "name type, name type".
func columnList(list sqlb.SQL) (columns []sqlb.Column) {
	for column := range strings.SplitSeq(string(list), ",") {
		words := strings.Fields(column)
		columns = append(columns, sqlb.Column{Name: sqlb.SQL(words[0]), Type: sqlb.SQL(words[1])})
	}
	return columns
}

const (
	instanceState = "instance_id bigint, step bigint, state text, folio text, finished_at timestamptz, revision bigint, data jsonb, flow text, errors json"
	taskKey       = "instance_id bigint, task_id bigint"
	taskState     = "status text, owner text, urls json, instructions text, task_data jsonb, action text, comment text, finished_at timestamptz"
	viewerKey     = taskKey + ", principal text"
)

var (
	insertInstance = sqlb.Insert("instance", columnList(instanceState+", process text, version integer, originator text"), "")
	updateInstance = sqlb.NewBulk(columnList(instanceState), func(_, from sqlb.SQL) sqlb.SQL {
		return `with changed as (
			update instance o set step = o.step + 1, state = n.state, folio = n.folio, finished_at = n.finished_at,
				revision = n.revision, data = coalesce(n.data, o.data), flow = n.flow, errors = n.errors
			from ` + from + ` where o.instance_id = n.instance_id and o.step = n.step returning 1)
			select must(count(*) = cardinality($1)) from changed`
	})
	putLarge = sqlb.Insert("large_value", columnList("instance_id bigint, field text, value text"),
		"on conflict (instance_id, field) do update set value = excluded.value")
	deleteLarge = sqlb.Delete("large_value", columnList("instance_id bigint, field text"))
	insertTask  = sqlb.Insert("task", columnList(taskKey+", "+taskState+
		", branch integer, priority integer, activity text, client_event text, assignees json, excluded json, platforms jsonb"), "")
	updateTask   = sqlb.Update("task", columnList(taskKey), columnList(taskState))
	insertViewer = sqlb.Insert("viewer", columnList(viewerKey+", process text, unless text[]"), "on conflict do nothing")
	deleteViewer = sqlb.Delete("viewer", columnList(viewerKey))
	insertKey    = sqlb.Insert("idempotency", columnList("account text, key text, fingerprint text, "+taskKey), "")
	insertEvent  = sqlb.Insert("event", columnList(taskKey+
		", at timestamptz, kind text, process text, actor text, had text[], has text[], excluded text[], data text"), "")
	markUsed = sqlb.Update("process_version", columnList("process text, version integer"), columnList("used boolean"))
)

// The phases of a group's transaction.
const (
	// Instances are locked first, so a group that has lost does nothing more.
	locking = iota
	deleting
	inserting
	// logging runs under the log's lock, which other writers wait for.
	logging
	phases
)

// transaction is the statements of a group: one for each table and verb.
type transaction [phases][]*sqlb.Rows

func (t *transaction) add(phase int, statement *sqlb.Bulk, row ...any) {
	i := slices.IndexFunc(t[phase], func(r *sqlb.Rows) bool { return r.Bulk == statement })
	if i < 0 {
		i, t[phase] = len(t[phase]), append(t[phase], statement.Rows())
	}
	t[phase][i].Add(row...)
}

// write sends the group's changes as one pipeline, which is one transaction
// and one round trip.
func (g *group) write(ctx context.Context) error {
	var t transaction
	var started []versionKey
	for _, id := range slices.Sorted(maps.Keys(g.entries)) { // rows are locked in id order
		e := g.entries[id]
		if e.dirty {
			t.addInstance(g.layouts[e.after.Process], e)
		}
		if key := (versionKey{e.after.Process, e.after.Version}); e.before == nil && !slices.Contains(started, key) {
			if _, known := g.store.used.Load(key); !known {
				started = append(started, key)
				t.add(logging, markUsed, key.Process, int64(key.Version), "true")
			}
		}
	}
	for _, key := range g.newKeys {
		first := g.keys[key]
		t.add(inserting, insertKey, key.user, key.key, first.fingerprint, int64(first.Instance), int64(first.Task))
	}
	for _, e := range g.events {
		t.add(logging, insertEvent, int64(e.Instance), int64(e.Task), e.At, string(e.Kind), e.Process, e.Actor,
			array(e.Had), array(e.Has), array(e.Excluded), []byte(e.Data))
	}
	if err := g.send(ctx, &t); err != nil {
		return err
	}
	for _, key := range started {
		g.store.used.Store(key, true)
	}
	return nil
}

func (g *group) send(ctx context.Context, t *transaction) (err error) {
	var batch pgconn.Batch
	queue := func(sql string, params [][]byte, format int16) {
		if err == nil {
			var prepared *pgconn.StatementDescription
			if prepared, err = g.conn.Prepare(ctx, sql, sql); err == nil {
				batch.ExecPrepared(prepared.Name, params, []int16{format}, nil)
			}
		}
	}
	for phase, statements := range t {
		if phase == logging {
			queue("select lock_log($1)", [][]byte{strconv.AppendInt(nil, g.Epoch, 10)}, pgtype.TextFormatCode)
		}
		for _, rows := range statements {
			queue(rows.SQL, rows.Params(), pgtype.BinaryFormatCode)
		}
	}
	if err != nil {
		return err
	}
	return g.conn.PgConn().ExecBatch(ctx, &batch).Close()
}

func (t *transaction) addInstance(l *layout, e *entry) {
	in, id := e.after, int64(e.after.ID)
	var data, failures []byte
	if e.before == nil || len(e.written) > 0 {
		data = t.addData(l, e)
	}
	if len(in.Errors) > 0 {
		failures, _ = json.Marshal(in.Errors)
	}
	flow, _ := json.Marshal(in.Flow)
	row := []any{id, e.step, string(in.State), in.Folio, in.FinishedAt, in.Revision, data, flow, failures}
	fields := l.values(in)
	indexRow := append([]any{id, int64(in.Version), string(in.State)}, fields...)
	if e.before == nil {
		t.add(inserting, insertInstance, append(row, in.Process, int64(in.Version), in.Originator)...)
		t.add(inserting, l.insertIndex, indexRow...)
		t.add(inserting, insertViewer, id, int64(0), in.Originator, in.Process, nil)
	} else {
		t.add(locking, updateInstance, row...)
		if in.State != e.before.State || slices.ContainsFunc(l.kept, func(c indexColumn) bool { return slices.Contains(e.written, c.Field) }) {
			t.add(inserting, l.updateIndex, indexRow...)
		}
	}
	for _, task := range in.Tasks {
		var before *machine.Task
		if e.before != nil {
			before = e.before.Task(task.ID)
		}
		if task != before {
			t.addTask(in, before, task)
		}
		if task != before || len(e.written) > 0 {
			t.addOpenRows(l, in, before, task, fields)
		}
	}
}

// addData returns the instance's data column, and writes what is stored apart from it.
func (t *transaction) addData(l *layout, e *entry) []byte {
	in, data := e.after, append(make([]byte, 0, 256), '{')
	for _, f := range l.Version(in.Version).Fields {
		v := in.Data[f.Name]
		_, apart := v.(machine.Unloaded)
		if v != nil {
			data = value.AppendKey(data, f.Name)
			start := len(data)
			if data = f.Append(data, v); !apart && (f.OnDemand || len(data)-start > largeBytes && !f.Indexed) {
				if apart = true; !e.apart[f.Name] || slices.Contains(e.written, f.Name) {
					t.add(inserting, putLarge, int64(in.ID), f.Name, data[start:])
				}
				data = append(data[:start], "null"...)
			}
		}
		if e.apart[f.Name] && !apart {
			t.add(deleting, deleteLarge, int64(in.ID), f.Name)
		}
	}
	return append(data, '}')
}

func (t *transaction) addTask(in *machine.Instance, before, task *machine.Task) {
	id, taskID := int64(in.ID), int64(task.ID)
	row := []any{
		id, taskID, string(task.Status), text(task.Owner), encodeURLs(task), text(task.Instructions),
		[]byte(task.Data), text(task.Action), text(task.Comment), task.FinishedAt,
	}
	if before == nil {
		t.add(inserting, insertTask, append(row, int64(task.Branch), task.Priority, task.Activity, task.ClientEvent,
			value.AppendStrings(nil, task.Assignees), value.AppendStrings(nil, task.Excluded), value.AppendStrings(nil, task.Platforms))...)
	} else {
		t.add(inserting, updateTask, row...)
	}
	if task.Status == machine.Done {
		t.add(inserting, insertViewer, id, int64(0), task.Owner, in.Process, nil)
	}
	if slices.Equal(before.Holders(), task.Holders()) {
		return
	}
	for _, principal := range before.Holders() {
		t.add(deleting, deleteViewer, id, taskID, principal)
	}
	for _, offer := range task.Offers() {
		t.add(inserting, insertViewer, id, taskID, offer.Principal, in.Process, array(offer.Unless))
	}
}

func (t *transaction) addOpenRows(l *layout, in *machine.Instance, before, task *machine.Task, fields []any) {
	for _, principal := range before.Holders() {
		t.add(deleting, l.deleteOpen, principal, int64(task.ID))
	}
	for _, offer := range task.Offers() {
		t.add(inserting, l.insertOpen, append([]any{
			offer.Principal, int64(task.ID), int64(in.ID), array(offer.Unless), int64(in.Version), in.Folio,
			task.Activity, task.ClientEvent, string(task.Status), text(task.Owner),
			value.AppendStrings(nil, task.Assignees), value.AppendStrings(nil, task.Platforms), task.Priority,
		}, fields...)...)
	}
}

func encodeURLs(t *machine.Task) []byte {
	if len(t.URLs) == 0 {
		return nil
	}
	out := []byte{'{'}
	for _, platform := range t.Platforms {
		if url := t.URLs[platform]; url != "" {
			out = value.AppendString(value.AppendKey(out, platform), url)
		}
	}
	return append(out, '}')
}

// text is null for "".
func text(s string) any {
	if s == "" {
		return nil
	}
	return s
}

// array is null for no items.
func array(items []string) any {
	if len(items) == 0 {
		return nil
	}
	return sqlb.Array(items)
}
