package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/store/sqlb"
)

// Each look-up is one statement, however many keys it has. What does not
// exist, or is not for the caller to see, is absent from its result.

func (v *View) byKey(keys int) *statement {
	return &statement{View: v, pinned: true, long: keys > 2*query.DefaultPageSize}
}

// lookUp reads records from a table by key.
func (v *View) lookUp(ctx context.Context, base sqlb.SQL, wants []query.Property, expected int, where func(*statement) sqlb.SQL) ([]*Record, error) {
	s, from := v.byKey(expected), &source{base: base}
	cells := newSelection(from, wants, expected)
	err := s.each(ctx, "select "+cells.sql()+" from "+from.table()+from.joins(true)+where(s), func(fields []pgconn.FieldDescription, row [][]byte) {
		cells.scan(v, fields, row)
	})
	if err != nil {
		return nil, err
	}
	return cells.finish(ctx, v)
}

func (s *statement) bindIDs(ids []ident.ID) sqlb.SQL {
	return s.args.Bind(sqlb.Numbers(ids), "bigint[]")
}

// amongIDs follows a column. An index is searched for one value faster than for a list of one.
func (s *statement) amongIDs(ids []ident.ID) sqlb.SQL {
	if len(ids) == 1 {
		return " = " + s.args.Bind(int64(ids[0]), "bigint")
	}
	return " = any(" + s.bindIDs(ids) + ")"
}

func (s *statement) whereVisible(ids []ident.ID) sqlb.SQL {
	return " where i.instance_id" + s.amongIDs(ids) + " and (i.originator = " + s.args.Bind(s.User.ID, "text") + " or " + s.visible(inInstance) + ")"
}

// InstancesByID returns the instances that the caller may view.
func (v *View) InstancesByID(ctx context.Context, ids []ident.ID, wants []query.Property) (map[ident.ID]*Record, error) {
	records, err := v.lookUp(ctx, inInstance, wants, len(ids), func(s *statement) sqlb.SQL { return s.whereVisible(ids) })
	byID := make(map[ident.ID]*Record, len(records))
	for _, r := range records {
		byID[r.Instance] = r
	}
	return byID, err
}

// InstancesWithTasks is InstancesByID for records that also know their open
// tasks, unless those are many: each repeats its instance. The wants are those of both.
func (v *View) InstancesWithTasks(ctx context.Context, ids []ident.ID, wants []query.Property) (map[ident.ID]*Record, error) {
	type openTask struct {
		id          ident.ID
		clientEvent string
		unread      bool
	}
	var tasks []openTask
	s, cells := v.byKey(len(ids)), newSelection(&source{base: inInstance}, wants, len(ids))
	err := s.each(ctx, "select "+cells.sql()+", coalesce(t.task_id, 0), t.client_event, i.wide from instance i"+
		" left join task t on t.instance_id = i.instance_id and t.finished_at is null and not i.wide"+s.whereVisible(ids),
		func(fields []pgconn.FieldDescription, row [][]byte) {
			cells.scan(v, fields, row)
			row = row[len(row)-3:]
			tasks = append(tasks, openTask{ident.ID(integer(row[0])), string(row[1]), row[2][0] != 0})
		})
	if err != nil {
		return nil, err
	}
	rows, err := cells.finish(ctx, v)
	byID := make(map[ident.ID]*Record, len(ids))
	for i, r := range rows {
		in := byID[r.Instance]
		if in == nil {
			in = new(*r)
			if byID[r.Instance] = in; !tasks[i].unread {
				in.open = new([]*Record)
			}
		}
		if r.Task = tasks[i].id; r.Task != 0 {
			r.ClientEvent, *in.open = r.Process.ClientEventOn(r.Version, tasks[i].clientEvent), append(*in.open, r)
		}
	}
	return byID, err
}

// TasksByRef returns the tasks whose instances the caller may view.
func (v *View) TasksByRef(ctx context.Context, refs []ident.Ref, wants []query.Property) (map[ident.Ref]*Record, error) {
	instances, tasks := make([]ident.ID, len(refs)), make([]ident.ID, len(refs))
	for i, ref := range refs {
		instances[i], tasks[i] = ref.Instance, ref.Task
	}
	records, err := v.lookUp(ctx, inTask, wants, len(refs), func(s *statement) sqlb.SQL {
		return ", unnest(" + s.bindIDs(instances) + ", " + s.bindIDs(tasks) + ") n(instance_id, task_id)" +
			" where t.instance_id = n.instance_id and t.task_id = n.task_id and " + s.visible(inInstance)
	})
	byRef := make(map[ident.Ref]*Record, len(records))
	for _, r := range records {
		byRef[r.Ref] = r
	}
	return byRef, err
}

// OpenTasks returns the open tasks, oldest first, of instances that the caller has already been given.
func (v *View) OpenTasks(ctx context.Context, ids []ident.ID, wants []query.Property) (map[ident.ID][]*Record, error) {
	records, err := v.lookUp(ctx, inTask, wants, len(ids), func(s *statement) sqlb.SQL {
		return " where t.instance_id" + s.amongIDs(ids) + " and t.finished_at is null order by t.instance_id, t.task_id"
	})
	byID := make(map[ident.ID][]*Record, len(records))
	for _, r := range records {
		byID[r.Instance] = append(byID[r.Instance], r)
	}
	return byID, err
}

// Matching returns which instances of a process pass a filter.
func (v *View) Matching(ctx context.Context, process string, ids []ident.ID, filter query.Filter) (map[ident.ID]bool, error) {
	s, from := &statement{View: v}, &source{layout: v.layouts[process], base: inIndex}
	from.frame = &frame{statement: s}
	where := s.filter(from, filter) + " and x.instance_id = any(" + s.bindIDs(ids) + ")"
	matching := map[ident.ID]bool{}
	return matching, s.explain(s.each(ctx, "select x.instance_id from "+from.table()+from.joins(false)+" where "+where, func(_ []pgconn.FieldDescription, row [][]byte) {
		matching[ident.ID(integer(row[0]))] = true
	}))
}

// FieldKey names one datafield of one instance.
type FieldKey struct {
	Instance ident.ID
	Field    string
}

// LargeValues returns the JSON of datafields that records gave as Apart. A
// value that has shrunk since is taken from its instance.
func (v *View) LargeValues(ctx context.Context, keys []FieldKey) (map[FieldKey][]byte, error) {
	ids, fields := make([]ident.ID, len(keys)), make([]string, len(keys))
	for i, key := range keys {
		ids[i], fields[i] = key.Instance, key.Field
	}
	s := &statement{View: v}
	return readLarge(ctx, s, `select n.instance_id, n.field, coalesce(l.value, (select (data->n.field)::text from instance i where i.instance_id = n.instance_id))
		from unnest(`+s.bindIDs(ids)+", "+s.args.Bind(fields, "text[]")+`) n(instance_id, field) left join large_value l using (instance_id, field)`,
		func(id int64, field string) FieldKey { return FieldKey{ident.ID(id), field} })
}

// MaxLargeBytes bounds the large values that one statement may return.
const MaxLargeBytes = 128 << 20

var errTooLarge = fault.New(fault.LimitExceeded, "the answer would hold more than %d MB of large values; ask for a smaller page", MaxLargeBytes>>20)

// readLarge reads rows of a number, a name and a large text, and stops at MaxLargeBytes.
func readLarge[K comparable](ctx context.Context, s *statement, sql sqlb.SQL, keyOf func(int64, string) K) (map[K][]byte, error) {
	ctx, cancel := context.WithCancel(ctx) // to keep the rest from being sent
	defer cancel()
	values, total := map[K][]byte{}, 0
	var number int64
	var name string
	var text []byte
	_, err := pgx.ForEachRow(s.query(ctx, sql), []any{&number, &name, &text}, func() error {
		if total += len(text); total > MaxLargeBytes {
			cancel()
			return errTooLarge
		}
		values[keyOf(number, name)] = text
		return nil
	})
	return values, err
}
