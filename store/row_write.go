package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/definition"
	"github.com/routeslip/routeslip/engine/fault"
	"github.com/routeslip/routeslip/engine/machine"
	"github.com/routeslip/routeslip/engine/query"
	"github.com/routeslip/routeslip/engine/value"
	"github.com/routeslip/routeslip/store/sqlb"
)

// RowWrite creates, updates or deletes one row of a SmartObject.
type RowWrite struct {
	Object string
	Method definition.Method
	// Key picks the row to update or delete. Both are input by column.
	Key, Values map[string]any
}

// WriteRow returns the row as the write left it or, for a delete, as it was.
// In Routeslip's own database its event commits with it, and otherwise just after.
func (v *View) WriteRow(ctx context.Context, w RowWrite) (row *Row, err error) {
	o := v.Shared.Objects[w.Object]
	if o == nil || !o.Has(w.Method) {
		return nil, fault.New(fault.NotFound, "%s no longer has the method %s", w.Object, w.Method)
	}
	pool, err := v.store.database(o.Connection)
	if err != nil {
		return nil, err
	}
	writer := &rowWriter{View: v, RowWrite: w, object: o}
	writer.begin()
	var g *group
	var foreign foreignWrite
	ctx = context.WithoutCancel(ctx) // so that a caller who leaves cannot part a row from its event
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) (err error) {
		writer.db = tx
		if row, err = writer.write(ctx); err != nil || writer.event == nil {
			return err
		}
		if o.Connection != "" {
			foreign, err = v.store.beforeCommit(ctx, tx, writer)
			return err
		}
		if _, err := tx.Exec(ctx, ownSearchPath.Local()); err != nil {
			return err
		}
		g = v.store.newGroup(ctx, tx.Conn())
		g.snapshot, g.events = v.snapshot, []machine.Event{*writer.event}
		if err := g.write(ctx); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, toUsersSearchPath) // for deferred triggers
		return err
	})
	switch {
	case stale(err):
		return v.WriteRow(ctx, w)
	case rolledBack(err) == codeOutOfDate: // it is judged again by the rights that hold now
		if err = v.refresh(ctx); err == nil {
			v.User = v.Directory.Describe(v.User.ID)
			return v.WriteRow(ctx, w)
		}
	case err != nil:
		return nil, writer.scope.unreachable(writer.refusal(ctx, pool, err))
	case g != nil:
		g.announce()
	default:
		_ = v.store.afterCommit(ctx, foreign) // or its job does it
	}
	return row, err
}

// rowWriter carries out a RowWrite within a transaction.
type rowWriter struct {
	*View
	RowWrite
	object *definition.SmartObject
	db     querier
	// trusted is set for a process, whose definition has given the right.
	trusted bool
	depth   int // of its event

	// scope is that of the last statement, and bound holds the column of each of its first parameters.
	scope *rowScope
	bound []*definition.Column
	// event is nil if nothing changed.
	event *machine.Event
}

func (w *rowWriter) begin() *rowScope {
	w.scope, w.bound = (&frame{statement: &statement{View: w.View}, trusted: w.trusted}).rowOf(w.object), nil
	return w.scope
}

func (w *rowWriter) write(ctx context.Context) (after *Row, err error) {
	var before *Row
	if w.Method != definition.CreateRow {
		if before, err = w.lock(ctx); err != nil || w.Method == definition.UpdateRow && len(w.Values) == 0 {
			return before, err
		}
	}
	r := w.begin()
	names, values, err := w.bind()
	if err != nil {
		return nil, err
	}
	switch w.Method {
	case definition.CreateRow:
		given := " (" + sqlb.Join(names, ", ") + ") values (" + sqlb.Join(values, ", ") + ")"
		if names == nil {
			given = " default values"
		}
		after, err = w.one(ctx, "insert into "+r.table()+given+" returning ", "")
	case definition.UpdateRow:
		after, err = w.one(ctx, "update "+r.table()+" set ("+sqlb.Join(names, ", ")+") = row("+sqlb.Join(values, ", ")+") where "+w.picked()+" returning ", "")
	default:
		_, err = w.one(ctx, "delete from "+r.table()+" where "+w.picked()+" returning ", "")
	}
	if err != nil {
		return nil, err
	}
	if w.describe(before, after); after == nil {
		return before, nil
	}
	return after, nil
}

func (w *rowWriter) lock(ctx context.Context) (*Row, error) {
	key := map[string]any{}
	for _, c := range w.object.Key {
		v, err := c.Read(w.Key[c.Name])
		if err == nil && v == nil {
			err = errors.New("is required, since it is part of the key")
		}
		if key[c.Name] = v; err != nil {
			return nil, fault.Within(c.Name, err)
		}
	}
	r, lock := w.begin(), sqlb.SQL(" for update")
	if w.Key = key; !slices.Contains(w.object.Table.Writes, string(definition.UpdateRow)) { // which that right takes
		lock = ""
	}
	return w.one(ctx, "select ", " from "+r.table()+" where "+w.picked()+" and "+r.allows(definition.ReadRow)+lock)
}

// picked holds for the row with the key.
func (w *rowWriter) picked() sqlb.SQL {
	values := make([]sqlb.SQL, len(w.object.Key))
	for i, c := range w.object.Key {
		values[i] = w.scope.args.Bind(value.Text(w.Key[c.Name]), "text")
	}
	return w.scope.matches(w.object.Key, values)
}

func (w *rowWriter) columns() []query.Property {
	all := make([]query.Property, len(w.object.Columns))
	for i, c := range w.object.Columns {
		all[i] = query.Property(c.Name)
	}
	return all
}

// one runs a statement with every column between its two parts. It must give
// one row, to which the caller has the right.
func (w *rowWriter) one(ctx context.Context, head, tail sqlb.SQL) (row *Row, _ error) {
	cells, count, allowed := newRowSelection(w.scope, w.columns()), 0, false
	sql := head + sqlb.Join(cells.list, ", ") + ", (" + w.scope.allows(w.Method) + ") is true" + tail
	rows, _ := w.db.Query(ctx, string(sql), w.scope.args...)
	err := scanRows(rows, func(fields []pgconn.FieldDescription, values [][]byte) {
		if count++; count == 1 {
			row, allowed = cells.scan(fields, values), values[len(cells.list)][0] != 0
		}
	})
	switch {
	case err != nil || cells.changed != nil:
		return nil, errors.Join(err, cells.changed)
	case count == 0:
		return nil, fault.New(fault.NotFound, "there is no such %s", w.Object)
	case count > 1:
		return nil, fault.New(fault.Conflict, "%d rows of %s have this key, so none was changed", count, w.Object)
	case !allowed:
		return nil, fault.New(fault.Forbidden, "you may not %s this %s", w.Method, w.Object)
	}
	return row, nil
}

// bind checks the values, and makes them parameters that take the types of their columns.
func (w *rowWriter) bind() (names, values []sqlb.SQL, _ error) {
	if rows, some := w.object.Rows(w.Method, w.User, w.Shared).(query.Any); !w.trusted && some && len(rows) == 0 {
		return nil, nil, fault.New(fault.Forbidden, "you may not %s this %s", w.Method, w.Object)
	}
	for _, name := range slices.Sorted(maps.Keys(w.Values)) {
		c := w.object.Column(name)
		switch {
		case c == nil || c.Stored.Generated:
			return nil, nil, fault.Input(name, "%s has no such column that can be written", w.Object)
		case !w.trusted && !c.Shows(w.User):
			return nil, nil, &fault.Error{Code: fault.Forbidden, Field: name, Message: "you may not write this field"}
		}
		v, err := c.Accept(w.Values[name])
		if err == nil && v != nil {
			v, err = columnText(c, v)
		}
		if err != nil {
			return nil, nil, err
		}
		w.scope.args, w.bound = append(w.scope.args, v), append(w.bound, c)
		names, values = append(names, sqlb.Ident(c.Stored.Name)), append(values, "$"+sqlb.Int(len(w.bound)))
	}
	return names, values, nil
}

func columnText(c *definition.Column, v any) (_ string, err error) {
	if items, isList := v.([]any); isList {
		texts := make([]string, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			texts[i], err = columnText(c, items[i])
		}
		return sqlb.Array(texts), err
	}
	if c.Stored.Type != "bytea" {
		return value.Text(v), nil
	}
	raw, err := base64.StdEncoding.DecodeString(v.(string))
	if err != nil {
		return "", fault.Input(c.Name, "must be base64")
	}
	return `\x` + hex.EncodeToString(raw), nil
}

// describe makes the event. One of the rows may be nil. Large values are only said to have changed.
func (w *rowWriter) describe(before, after *Row) {
	cell := func(r *Row, c *definition.Column) []byte {
		if r == nil || len(r.JSON(query.Property(c.Name))) == 0 {
			return []byte("null")
		}
		return r.JSON(query.Property(c.Name))
	}
	key, changes := []byte{'{'}, []byte{'{'}
	for _, c := range w.object.Key {
		key = append(value.AppendKey(key, c.Name), cell(cmp.Or(after, before), c)...)
	}
	for _, c := range w.object.Columns {
		was, is := cell(before, c), cell(after, c)
		switch {
		case bytes.Equal(was, is):
		case len(was)+len(is) > 4*largeBytes:
			changes = append(value.AppendKey(changes, c.Name), "{}"...)
		default:
			changes = fmt.Appendf(value.AppendKey(changes, c.Name), `{"before":%s,"after":%s}`, was, is)
		}
	}
	if len(changes) > 1 || w.Method != definition.UpdateRow {
		w.event = &machine.Event{
			Kind: machine.ObjectChanged, At: time.Now(), Process: definition.ObjectPrefix + w.Object, Actor: w.User.ID, Depth: w.depth,
			Data: fmt.Appendf(nil, `{"object":"%s","method":"%s","key":%s},"changes":%s}}`, w.Object, w.Method, key, changes),
		}
	}
}
