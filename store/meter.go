package store

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/routeslip/routeslip/engine/budget"
)

const (
	// rowBytes is what a row takes beside its values.
	rowBytes = 128
	// meterStep keeps an ordinary page from touching the budget.
	meterStep = 32 << 10
)

// meter counts the rows that a request reads against its share of the node's memory.
type meter struct {
	ctx     context.Context
	pending int
	refusal error
}

// admits tells whether there is room for a row.
func (m *meter) admits(values [][]byte) bool {
	for _, v := range values {
		m.pending += len(v)
	}
	if m.pending += rowBytes; m.pending >= meterStep && m.refusal == nil {
		m.refusal, m.pending = budget.Take(m.ctx, m.pending), 0
	}
	return m.refusal == nil
}

// before passes on the rows for which there is room.
func (m *meter) before(row rowFunc) rowFunc {
	return func(fields []pgconn.FieldDescription, values [][]byte) {
		if m.admits(values) {
			row(fields, values)
		}
	}
}

// meteredRows end, with the refusal, where there is no more room.
type meteredRows struct {
	pgx.Rows
	meter
}

func metered(ctx context.Context, rows pgx.Rows) pgx.Rows { return &meteredRows{rows, meter{ctx: ctx}} }

func (r *meteredRows) Next() bool { return r.Rows.Next() && r.admits(r.RawValues()) }

func (r *meteredRows) Err() error { return cmp.Or(r.refusal, r.Rows.Err()) }
