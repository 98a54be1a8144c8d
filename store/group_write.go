package store

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/routeslip/routeslip/engine/bus"
	"github.com/routeslip/routeslip/engine/machine"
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
	instanceState = "instance_id bigint, step bigint, state text, folio text, finished_at timestamptz, revision bigint, data jsonb, flow text, errors json, wide boolean, version integer"
	taskKey       = "instance_id bigint, task_id bigint"
	taskState     = "status text, owner text, urls json, instructions text, task_data jsonb, action text, comment text, finished_at timestamptz, " +
		"due_at timestamptz, assignees json, excluded json, routing json"
	viewerKey = "instance_id bigint, principal text, task_id bigint"
	// lostUpdate raises codeLostUpdate.
	lostUpdate = "must(false)"
)

var (
	insertInstance = sqlb.Insert("instance", columnList(instanceState+", process text, originator text"), "")
	updateInstance = sqlb.UpdateIf("instance", instanceKey, columnList(instanceState)[1:],
		`step = o.step + 1, state = n.state, folio = n.folio, finished_at = n.finished_at, revision = n.revision,
		data = coalesce(n.data, o.data), flow = n.flow, errors = n.errors, wide = n.wide, version = n.version`, "o.step = n.step").OrElse(lostUpdate)
	putLarge = sqlb.Insert("large_value", columnList("instance_id bigint, field text, value text"),
		"on conflict (instance_id, field) do update set value = excluded.value")
	deleteLarge = sqlb.Delete("large_value", columnList("instance_id bigint, field text"))
	insertTask  = sqlb.Insert("task", columnList(taskKey+", "+taskState+
		", branch integer, priority integer, process text, activity text, client_event text, platforms jsonb"), "")
	updateTask   = sqlb.Update("task", columnList(taskKey), columnList(taskState))
	insertViewer = sqlb.Insert("viewer", columnList(viewerKey+", process text, unless text[], due_at timestamptz, priority integer"), "on conflict do nothing")
	deleteViewer = sqlb.Delete("viewer", columnList(viewerKey))
	insertKey    = sqlb.Insert("idempotency", columnList("account text, key text, fingerprint text, "+taskKey), "")
	insertEvent  = sqlb.Insert("event", columnList(taskKey+
		", at timestamptz, kind text, process text, actor text, had text[], has text[], excluded text[], data text"), "")
	insertLink = sqlb.Insert("file_link", columnList("file_id text, instance_id bigint, client_event text, field text, process text"), "on conflict do nothing")
	markUsed   = sqlb.Update("process_version", columnList("process text, version integer"), columnList("used boolean"))
)

// The phases of a group's transaction.
const (
	// Instances are locked first, so a group that has lost does nothing more.
	locking = iota
	deleting
	inserting
	// tidying sees the rows as the group leaves them.
	tidying
	// logging runs under the log's lock, which other writers wait for.
	logging
	// logged is for rows that refer to the events.
	logged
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
		if e.after.Transient() {
			if e.dirty {
				t.addTransient(g.Shared.Transient(e.after.Process), e)
			}
			continue
		}
		if e.dirty {
			if err := g.supplyIndexed(e); err != nil {
				return err
			}
			t.addInstance(g.layouts[e.after.Process], e)
		}
		if key := (versionKey{e.after.Process, e.after.Version}); (e.before == nil || e.migrated()) && !slices.Contains(started, key) {
			// A version stops being used only with a new epoch.
			if marked, _ := g.store.used.Load(key); marked != g.Epoch {
				started = append(started, key)
				t.add(logging, markUsed, key.Process, int64(key.Version), "true")
			}
		}
	}
	for _, j := range g.jobs {
		t.add(inserting, insertJobs, j.row()...)
	}
	g.addEvents(&t)
	if err := g.send(ctx, &t); err != nil {
		return err
	}
	for _, key := range started {
		g.store.used.Store(key, g.Epoch)
	}
	return nil
}

// supplyIndexed reads the values for index columns that an older version stored apart.
func (g *group) supplyIndexed(e *entry) (err error) {
	for _, c := range g.layouts[e.after.Process].kept {
		if e.after.Data[c.Field] == (machine.Unloaded{}) && err == nil {
			_, err = g.supply(g.ctx, e, &machine.Need{Fields: []string{c.Field}})
		}
	}
	return err
}

func (g *group) send(ctx context.Context, t *transaction) (err error) {
	var batch pgconn.Batch
	queue := func(sql string, params [][]byte, format int16) {
		if g.store.primary.Pooled() { // a name would stay behind in some session
			batch.ExecParams(sql, params, nil, []int16{format}, nil)
		} else if err == nil {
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
			sql, params := rows.Statement()
			queue(sql, params, pgtype.BinaryFormatCode)
		}
	}
	if g.raised != nil {
		queue("select "+lastSeq, nil, pgtype.TextFormatCode)
	}
	if g.begun { // last, so that any error means that nothing was written
		queue("commit", nil, pgtype.TextFormatCode)
	}
	if err != nil {
		return err
	}
	if g.raised == nil {
		return g.conn.PgConn().ExecBatch(ctx, &batch).Close()
	}
	results, err := g.conn.PgConn().ExecBatch(ctx, &batch).ReadAll()
	if err != nil {
		return err
	}
	if g.begun {
		results = results[:len(results)-1]
	}
	last, err := strconv.ParseInt(string(results[len(results)-1].Rows[0][0]), 10, 64)
	for entry, place := range g.raised {
		entry.Cursor = bus.Cursor(last - int64(len(g.events)-1-place))
	}
	return err
}
