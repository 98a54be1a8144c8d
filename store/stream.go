package store

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/routeslip/routeslip/store/sqlb"
)

// Limits on the rows that a stream hands over at once.
const (
	streamRows  = 250
	streamBytes = 4 << 20
)

// stream runs a statement for as long as its reader takes, so on a connection
// that it takes out of the pool. It stops at the first error of row.
func (s *statement) stream(ctx context.Context, pool *pgxpool.Pool, sql sqlb.SQL, row func([]pgconn.FieldDescription, [][]byte) error) error {
	pooled, err := pool.Acquire(ctx)
	if err != nil {
		return err
	}
	conn := pooled.Hijack()
	defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
	s.store.options.OnRead(string(sql))
	ctx, cancel := context.WithCancel(ctx) // to keep the rest from being sent
	batch := &pgx.Batch{}
	batch.Queue(unhurried.Local())
	batch.Queue(string(sql), s.args...)
	results := conn.SendBatch(ctx, batch)
	defer func() { _ = results.Close() }() // the rows have had its error
	defer cancel()
	if _, err := results.Exec(); err != nil {
		return s.explain(err)
	}
	rows, _ := results.Query()
	for err == nil && rows.Next() {
		err = row(rows.FieldDescriptions(), rows.RawValues())
	}
	if err == nil {
		err = s.explain(rows.Err())
	}
	return err
}

// streamRecords hands over all but the last of the list's records, which stay in cells.
func (p *pager) streamRecords(ctx context.Context, sql sqlb.SQL, cells *selection) error {
	return p.stream(ctx, p.store.planned, sql, func(fields []pgconn.FieldDescription, row [][]byte) error {
		if cells.scan(p.View, fields, row); len(cells.records) < streamRows && len(cells.sheet.text) < streamBytes {
			return nil
		}
		records, err := cells.finish(ctx, p.View)
		if cells.records, cells.unresolved, cells.sheet = make([]Record, 0, streamRows), nil, (&sheet{columns: cells.sheet.columns}); err != nil {
			return err
		}
		return p.Stream(&Page{Records: records})
	})
}

// streamRows hands over all but the last of the list's rows, which stay in last.
func (p *rowPager) streamRows(ctx context.Context, sql sqlb.SQL, cells *rowSelection, last *RowPage) error {
	pool, err := p.store.database(p.Object.Connection)
	if err != nil {
		return err
	}
	err = p.stream(ctx, pool, sql, func(fields []pgconn.FieldDescription, row [][]byte) error {
		if last.Rows = append(last.Rows, cells.scan(fields, row)); cells.changed != nil || len(last.Rows) < streamRows && len(cells.sheet.text) < streamBytes {
			return cells.changed
		}
		full := &RowPage{Rows: last.Rows}
		last.Rows, cells.sheet = nil, &sheet{columns: cells.sheet.columns, ends: []int{0}}
		return p.Stream(full)
	})
	return p.unreachable(err)
}
