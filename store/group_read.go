package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/routeslip/routeslip/engine/ident"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// errOutOfDate is what lock_log raises, for a writer that finds out earlier.
var errOutOfDate = &pgconn.PgError{SeverityUnlocalized: "ERROR", Code: codeOutOfDate, Message: "the node is out of date"}

// read takes no locks: write fails if an instance has changed since.
//
// Keys are read after instances. The other way round, a repeat could miss the
// key of a first attempt that commits in between, and then find its task done.
func (g *group) read(ctx context.Context, requests []*request) error {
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
	if err := g.readInstances(ctx, refs); err != nil || len(keys) == 0 {
		return err
	}
	rows, _ := g.conn.Query(ctx, `select account, key, fingerprint, instance_id, task_id
		from unnest($1::text[], $2::text[]) n(account, key) join idempotency using (account, key)`, users, keys)
	g.keys = map[idempotencyKey]*remembered{}
	var key idempotencyKey
	var first remembered
	found, err := pgx.ForEachRow(rows, []any{&key.user, &key.key, &first.fingerprint, &first.Instance, &first.Task}, func() error {
		g.keys[key], refs = new(first), append(refs, first.Ref)
		return nil
	})
	if err != nil || found.RowsAffected() == 0 {
		return err
	}
	clear(g.entries)
	return g.readInstances(ctx, refs)
}

const readInstancesSQL = `
	select (select epoch from head), i.instance_id, step, process, version, state, folio, originator, i.finished_at, revision, data, flow, errors,
		coalesce(task_id, 0), coalesce(branch, 0), coalesce(priority, 0), t.finished_at,
		activity, client_event, status, owner, instructions, action, comment, assignees, excluded, platforms, urls, task_data
	from instance i left join task t on t.instance_id = i.instance_id and (t.finished_at is null or t.task_id = any($2))
	where i.instance_id = any($1)`

func (g *group) readInstances(ctx context.Context, refs []ident.Ref) error {
	if len(refs) == 0 {
		return nil
	}
	instances, tasks := splitRefs(refs)
	rows, _ := g.conn.Query(ctx, readInstancesSQL, sqlb.Numbers(instances), sqlb.Numbers(tasks))
	defer rows.Close()
	for rows.Next() {
		if err := g.scanInstance(rows); err != nil {
			return err
		}
	}
	if rows.Close(); rows.Err() != nil {
		return rows.Err()
	}
	// An index column may copy a value that an older version stored apart.
	for _, e := range g.entries {
		for _, c := range g.layouts[e.after.Process].kept {
			if e.apart[c.Field] {
				if err := g.readApart(ctx, e, []string{c.Field}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func splitRefs(refs []ident.Ref) (instances, tasks []ident.ID) {
	instances, tasks = make([]ident.ID, len(refs)), make([]ident.ID, len(refs))
	for i, ref := range refs {
		instances[i], tasks[i] = ref.Instance, ref.Task
	}
	return instances, tasks
}

func (g *group) scanInstance(rows pgx.Rows) error {
	var (
		in                     machine.Instance
		t                      machine.Task
		epoch, step            int64
		finished, taskFinished pgtype.Timestamptz
		data, flow             pgtype.DriverBytes
		texts                  [7]pgtype.Text
	)
	err := rows.Scan(&epoch, (*int64)(&in.ID), &step, &in.Process, &in.Version, (*string)(&in.State), &in.Folio, &in.Originator,
		&finished, &in.Revision, &data, &flow, &in.Errors,
		(*int64)(&t.ID), &t.Branch, &t.Priority, &taskFinished,
		&texts[0], &texts[1], &texts[2], &texts[3], &texts[4], &texts[5], &texts[6],
		&t.Assignees, &t.Excluded, &t.Platforms, &t.URLs, (*[]byte)(&t.Data))
	if err != nil {
		return err
	}
	if epoch != g.Epoch {
		return errOutOfDate
	}
	e := g.entries[in.ID]
	if e == nil {
		in.FinishedAt = finished.Time
		e = &entry{before: &in, after: &in, step: step}
		if err := errors.Join(json.Unmarshal(flow, &in.Flow), g.decodeData(e, data)); err != nil {
			return fmt.Errorf("%w: instance %s: %w", errSplit, in.ID, err)
		}
		g.entries[in.ID] = e
	}
	if t.ID != 0 {
		t.Activity, t.ClientEvent, t.Status, t.Owner = texts[0].String, texts[1].String, machine.Status(texts[2].String), texts[3].String
		t.Instructions, t.Action, t.Comment, t.FinishedAt = texts[4].String, texts[5].String, texts[6].String, taskFinished.Time
		e.before.Tasks = append(e.before.Tasks, &t)
	}
	return nil
}

func (g *group) decodeData(e *entry, data []byte) (err error) {
	in := e.before
	if err := value.Unmarshal(data, &in.Data); err != nil {
		return err
	}
	for _, f := range g.Catalog[in.Process].Version(in.Version).Fields {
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

// readApart puts values from large_value into the entry's instance.
func (g *group) readApart(ctx context.Context, e *entry, fields []string) error {
	in := *e.after // an earlier command's record may show e.after
	in.Data = maps.Clone(in.Data)
	definitions := g.Catalog[in.Process].Version(in.Version).Fields
	rows, _ := g.conn.Query(ctx, `select field, value from large_value join instance using (instance_id)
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
	e.after = &in
	return err
}

// errChanged is what must raises, for a writer that finds out earlier.
var errChanged = &pgconn.PgError{SeverityUnlocalized: "ERROR", Code: codeLostUpdate, Message: "another node changed the instance"}
