package store

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// maxHeldBytes bounds an answer from the replica. A larger one streams from the primary.
const maxHeldBytes = 16 << 20

// read returns the statement's rows from the replica, or nil if the primary must
// be asked. A replica can fail halfway, so nothing is handed on before the last row.
func (r *replica) read(ctx context.Context, pinned bool, sql string, args []any) pgx.Rows {
	c := r.clear()
	if c == nil {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.answering, cancel)()
	pool := r.planned
	if pinned {
		pool = r.pinned
	}
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return nil
	}
	defer conn.Release()
	// This connection may lead to another server than the probe's did, or to one that has restarted.
	batch := &pgx.Batch{}
	batch.Queue("select must("+followsPrimary+" and "+hasReplayed+")", c.lsn, c.history)
	batch.Queue(sql, args...)
	began, results := time.Now(), conn.SendBatch(ctx, batch)
	defer func() { _ = results.Close() }() // each statement has had its error
	if _, err := results.Exec(); err != nil {
		return nil
	}
	rows, _ := results.Query()
	defer rows.Close()
	held := &heldRows{Rows: rows, fields: slices.Clone(rows.FieldDescriptions())}
	for size := 0; rows.Next(); {
		row := slices.Clone(rows.RawValues())
		for i, raw := range row {
			const sliceHeader = 24
			row[i], size = bytes.Clone(raw), size+len(raw)+sliceHeader
		}
		if held.rest = append(held.rest, row); size > maxHeldBytes {
			cancel()
			return nil
		}
	}
	switch err := rows.Err(); {
	case err == nil:
		return held
	case rolledBack(err) == codeTimeout && time.Since(began) >= r.statementTimeout:
		return &heldRows{Rows: rows} // the primary would only spend that time again
	}
	return nil
}

// heldRows are rows in memory. The embedded ones are closed, and give the error.
type heldRows struct {
	pgx.Rows
	fields []pgconn.FieldDescription
	row    [][]byte
	rest   [][][]byte
	types  *pgtype.Map
}

func (h *heldRows) Next() bool {
	if len(h.rest) == 0 {
		return false
	}
	h.row, h.rest = h.rest[0], h.rest[1:]
	return true
}

func (h *heldRows) FieldDescriptions() []pgconn.FieldDescription { return h.fields }
func (h *heldRows) RawValues() [][]byte                          { return h.row }
func (h *heldRows) Conn() *pgx.Conn                              { return nil }

// TypeMap is not the connection's, which serves another read by now.
func (h *heldRows) TypeMap() *pgtype.Map {
	if h.types == nil {
		h.types = pgtype.NewMap()
	}
	return h.types
}

func (h *heldRows) Scan(into ...any) error {
	if len(into) == 1 {
		if scanner, ok := into[0].(pgx.RowScanner); ok {
			return scanner.ScanRow(h)
		}
	}
	return pgx.ScanRow(h.TypeMap(), h.fields, h.row, into...)
}

func (h *heldRows) Values() ([]any, error) {
	values, into := make([]any, len(h.row)), make([]any, len(h.row))
	for i := range values {
		into[i] = &values[i]
	}
	return values, h.Scan(into...)
}
